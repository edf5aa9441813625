//! Least mean squares (Widrow and Hoff, 1960): at every row, right or wrong, a ← a + η(b − a·y)y.
//!
//! It descends Σ (a·y − b)², so it heads for the weights of `mse` whether or not those separate.

use super::{Corrects, Measured, Takes, tame};
use crate::Decimal;

pub(super) const TAKES: Takes = &[
    "rule",
    "init",
    "step",
    "decay",
    "order",
    "bias",
    "limits",
    "keep",
    "standardize",
    "targets",
    "tol",
];

pub(crate) struct Lms;

impl<W: Measured> Corrects<W> for Lms {
    type Correction = W::Number;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<W::Number> {
        tame(weights.target(row) - weights.product(row))
    }
}

/// A step of one digit that converges, from each row's c‖y‖².
///
/// An update cannot overshoot while the step times the c‖y‖² of its rows is at most 1. Row by row
/// the weights also jitter in proportion to the step, so that one is kept lower still.
pub(crate) fn safe_step(lengths: &[f64], row_by_row: bool) -> f64 {
    let (total, longest) =
        (lengths.iter().sum::<f64>(), lengths.iter().copied().fold(0.0, f64::max));
    let reach = if row_by_row { longest.max(10.0 * total / lengths.len() as f64) } else { total };
    // Rounding to one digit adds at most a third.
    if reach > 0.0 {
        Decimal::of((0.75 / reach).clamp(f64::MIN_POSITIVE, 1e300)).rounded(1).to_f64()
    } else {
        1.0
    }
}
