//! The fast code. Nothing here decides a close call: a vector sum only settles rows whose score is
//! further from the threshold than its rounding error, so no result depends on the processor.

mod aligned;
mod anchor;
pub(crate) mod by_columns;
mod coarse;
mod draft;
mod panel;
mod sketch;
mod suspects;
#[cfg(test)]
pub(crate) mod tests;
mod vector;

pub(crate) use aligned::Aligned;
pub(crate) use anchor::{Anchor, Level};
pub(crate) use coarse::Coarse;
pub(crate) use draft::Draft;
pub(crate) use panel::{LINES_AT_ONCE, Panel};
pub(crate) use sketch::{Rounded, Sketch};
pub(crate) use suspects::Suspects;
pub(crate) use vector::{
    Value, add_row, add_scaled, dot, dot_row, dot_short, magnitude, prefetch, prefetch_row, rotate,
    sparse_lookahead, squared_row_length,
};

/// Runs an expression with the best vector instructions of this processor.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::fast::level(), $simd => $body)
    };
}
pub(crate) use vectorised;

#[cfg(test)]
thread_local! {
    pub(crate) static FORCED: std::cell::Cell<Option<fearless_simd::Level>> =
        const { std::cell::Cell::new(None) };
}

#[inline(always)]
pub(crate) fn level() -> fearless_simd::Level {
    #[cfg(test)]
    if let Some(level) = FORCED.get() {
        return level;
    }
    fearless_simd::Level::new()
}

/// How far two sums of the same `terms` products can differ, whatever their order, and whether the
/// factors are read as doubles or as the decimals they print as.
///
/// With u = ε/2, one sum errs by at most about `terms`·u times the sum of the terms' magnitudes
/// (Higham, *Accuracy and Stability of Numerical Algorithms*, section 3.1), and two sums by twice
/// that. Reading a weight as a decimal adds u, and a product of up to 20 features 39u. The remainder
/// covers second-order terms, the rounding of `magnitude` and of the comparison, and underflow.
#[inline(always)]
pub(crate) fn rounding_bound(terms: usize, magnitude: f64) -> f64 {
    (terms as f64 + 28.0) * (1.01 * f64::EPSILON) * magnitude + f64::MIN_POSITIVE
}
