//! The perceptron (Rosenblatt, 1958): at a mistake, a ← a + ρy.
//!
//! y is the row with a 1 before it, negated in the negative class, so the weights a are right about
//! a row when a·y > 0. If any weights are right about every row, the rule finds some after at most
//! (R/γ)² updates (Novikoff, 1962).

use std::cmp::Ordering;

use super::{Corrects, OneLine, Takes};
use crate::{Options, Ties};

pub(super) const TAKES: Takes = &[
    "rule",
    "proof",
    "init",
    "step",
    "decay",
    "order",
    "restart",
    "ties",
    "margin",
    "bias",
    "limits",
    "all_passes",
    "multiclass",
    "keep",
    "standardize",
    "kernel",
    "tol",
    "early_stopping",
    "penalty",
];

pub(crate) struct Perceptron {
    ties: Ties,
}

impl Perceptron {
    pub fn new(options: &Options) -> Self {
        // A positive margin leaves no tie to give.
        Self { ties: if options.margin == 0.0 { options.ties } else { Ties::Mistake } }
    }

    /// Whether a row is a mistake, given how its a·y compares with the margin.
    #[inline(always)]
    pub fn is_mistake(&self, against_margin: Ordering, is_positive: impl FnOnce() -> bool) -> bool {
        match against_margin {
            Ordering::Greater => false,
            Ordering::Equal => !self.ties.favours(is_positive()),
            Ordering::Less => true,
        }
    }
}

impl<W: OneLine> Corrects<W> for Perceptron {
    type Correction = f64;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<f64> {
        self.is_mistake(weights.against_margin(row), || weights.is_positive(row)).then_some(1.0)
    }
}
