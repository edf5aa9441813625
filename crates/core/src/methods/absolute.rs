//! Absolute correction (Nilsson, 1965): at a mistake, add y just often enough to put it right.

use super::perceptron::Perceptron;
use super::{Corrects, Measured, Takes, tame};
use crate::data::number::Number;

pub(super) const TAKES: Takes = &[
    "init",
    "order",
    "restart",
    "ties",
    "margin",
    "bias",
    "limits",
    "all_passes",
    "keep",
    "standardize",
];

pub(crate) struct Absolute(pub Perceptron);

impl<W: Measured> Corrects<W> for Absolute {
    type Correction = W::Number;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<W::Number> {
        let (zero, one) = (W::Number::zero(), W::Number::of(1.0));
        let shortfall = weights.margin() - weights.product(row);
        if !self.0.is_mistake(zero.partial_cmp(&shortfall)?, || weights.is_positive(row)) {
            return None;
        }
        let length = weights.squared_length(row);
        // Nothing can put a row of zeros right.
        tame(if length > zero { (shortfall / length).floor() + one } else { one })
    }
}
