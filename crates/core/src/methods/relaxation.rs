//! Relaxation (Agmon; Motzkin and Schoenberg, 1954): wherever a·y < b, move a toward the plane
//! a·y = b. A step of 1 lands on it, and a step of 2 as far beyond.

use super::{Corrects, Measured, Takes, tame};
use crate::data::number::Number;

pub(super) const TAKES: Takes = &[
    "rule",
    "init",
    "step",
    "decay",
    "order",
    "restart",
    "margin",
    "bias",
    "limits",
    "all_passes",
    "keep",
    "standardize",
];

pub(crate) struct Relaxation;

impl<W: Measured> Corrects<W> for Relaxation {
    type Correction = W::Number;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<W::Number> {
        let (shortfall, zero) = (weights.margin() - weights.product(row), W::Number::zero());
        if shortfall <= zero {
            return None;
        }
        let length = weights.squared_length(row);
        // Nothing can put a row of zeros right.
        tame(if length > zero { shortfall / length } else { zero })
    }
}

/// A row's share of the criterion.
pub(super) fn loss(shortfall: f64, squared_length: f64) -> f64 {
    if squared_length > 0.0 { shortfall.max(0.0).powi(2) / (2.0 * squared_length) } else { 0.0 }
}
