//! The pocket algorithm (Gallant, 1990): keep the first weights with the fewest errors.

use super::Plan;

pub(super) struct Pocket {
    pub weights: Vec<f64>,
    errors: f64,
}

impl Pocket {
    pub fn new(plan: &Plan, part: usize) -> Self {
        let weights = plan.start(part);
        Self { errors: plan.weighted_errors(part, &weights, f64::INFINITY), weights }
    }

    pub fn offer(&mut self, plan: &Plan, part: usize, weights: Vec<f64>) {
        let errors = plan.weighted_errors(part, &weights, self.errors);
        if errors < self.errors {
            *self = Self { weights, errors };
        }
    }
}
