//! Noticing that a decaying step can no longer change any weight.

use crate::engine::Engine;
use crate::rule::plan::Plan;

/// Once every mistake has been corrected for in vain, the same mistakes follow for ever, with steps
/// that are smaller still.
#[derive(Default)]
pub(super) struct DeadStep {
    /// The weights at the last look, and the checks at which to look again.
    weights: Vec<f64>,
    next_look: u64,
}

impl DeadStep {
    /// To be asked after each update, with that one's `number`.
    pub fn has_died(&mut self, plan: &Plan, engine: &dyn Engine, number: u64, checks: u64) -> bool {
        // Corrections at a step that is still alive can cancel each other.
        let mut steps = plan.options.decayed(&plan.step, number).zip(&plan.step);
        if steps.any(|(now, first)| now > first * f64::EPSILON) {
            return false;
        }
        if plan.options.decayed(&plan.step, number).all(|step| step == 0.0) {
            return true;
        }
        if checks < self.next_look {
            return false;
        }
        // A whole pass lies within this many checks, whatever the order.
        self.next_look = checks + 2 * plan.samples().rows() as u64;
        let earlier = std::mem::take(&mut self.weights);
        engine.write_weights(&mut self.weights);
        self.weights == earlier
    }
}
