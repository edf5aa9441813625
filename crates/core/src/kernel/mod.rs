//! The fast code. Nothing here decides a close call: a vector sum only settles rows whose score is
//! further from the threshold than its rounding error, so no result depends on the processor.

mod aligned;
mod anchor;
mod coarse;
mod sketch;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use aligned::Aligned;
pub(crate) use anchor::{Anchor, Level};
pub(crate) use coarse::Coarse;
pub(crate) use sketch::{Rounded, Sketch};
pub(crate) use vector::{
    Value, add_row, add_scaled, dot, dot_row, dot_short, magnitude, prefetch, prefetch_row, rotate,
};

/// Runs an expression with the best vector instructions of this processor.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::kernel::level(), $simd => $body)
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
/// (Higham, *Accuracy and Stability of Numerical Algorithms*, section 3.1), two sums by twice that,
/// and reading both factors as decimals adds 2u. The remainder covers second-order terms, the
/// rounding of `magnitude` and of the comparison, and underflow.
#[inline(always)]
pub(crate) fn rounding_bound(terms: usize, magnitude: f64) -> f64 {
    (terms as f64 + 8.0) * (1.01 * f64::EPSILON) * magnitude + f64::MIN_POSITIVE
}

/// Below this many multiply-adds, waking another thread costs more than it saves.
pub(crate) const PARALLEL_WORK: usize = 200_000;

/// Splits `rows` into ranges worth a task each and maps them in order, in parallel if there are
/// several. The ranges do not depend on the number of threads.
pub(crate) fn map_blocks<T: Send>(
    rows: usize,
    work_per_row: usize,
    task: impl Fn(std::ops::Range<usize>) -> T + Sync,
) -> Vec<T> {
    use rayon::prelude::*;
    let length = (PARALLEL_WORK / (work_per_row + 8)).max(8);
    if rows <= length {
        return vec![task(0..rows)];
    }
    let block = |index: usize| task(index * length..rows.min((index + 1) * length));
    (0..rows.div_ceil(length)).into_par_iter().map(block).collect()
}
