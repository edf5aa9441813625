//! The perceptron (Rosenblatt, 1958): at a mistake, a ← a + ρy.
//!
//! y is the row with a 1 before it, negated in the negative class, so the weights a are right about
//! a row when a·y > 0. If any weights are right about every row, the rule finds some after at most
//! (R/γ)² updates (Novikoff, 1962).

use std::cmp::Ordering;

use super::{Method, OneLine, Supports};
use crate::{Options, Rule, Ties};

pub(crate) struct Perceptron {
    ties: Ties,
}

impl Perceptron {
    pub fn new(options: &Options) -> Self {
        // A positive margin leaves no tie to give.
        Self { ties: if options.margin == 0.0 { options.ties } else { Ties::Mistake } }
    }

    pub fn supports(rule: Rule) -> Supports {
        Supports { row_order: rule == Rule::Single, sums_over_blocks: rule == Rule::Batch }
    }
}

impl<W: OneLine> Method<W> for Perceptron {
    type Correction = f64;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<f64> {
        let is_mistake = match weights.against_margin(row) {
            Ordering::Greater => false,
            Ordering::Equal => !self.ties.favours(weights.is_positive(row)),
            Ordering::Less => true,
        };
        is_mistake.then_some(1.0)
    }
}
