//! The pocket algorithm (Gallant, 1990): keep the first weights with the fewest errors.

use super::errors::weighted_errors;
use crate::rule::weights::Weights;

pub(super) struct Pocket {
    pub weights: Vec<f64>,
    errors: f64,
}

impl Pocket {
    pub fn new(start: &Weights) -> Self {
        let mut pocket = Self { weights: Vec::new(), errors: f64::INFINITY };
        pocket.offer(start);
        pocket
    }

    pub fn offer(&mut self, offered: &Weights) {
        let weights: Vec<f64> = offered.current().collect();
        let errors =
            weighted_errors(offered.plan, offered.part, &weights, self.errors, &offered.exact);
        if errors < self.errors || self.weights.is_empty() {
            *self = Self { weights, errors };
        }
    }
}
