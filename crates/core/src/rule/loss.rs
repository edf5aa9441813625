//! The loss of a visit, worked out after its update so that the fast loops need not keep it.

use super::weights::Weights;
use crate::fast::{dot_row, vectorised};

impl Weights<'_> {
    /// How far this row's a·y was from the margin before the last update, which was for it. That
    /// added the step times ‖y‖² to a·y.
    pub fn shortfall_before(&self, row: usize) -> f64 {
        let (plan, line) = (self.plan, self.line(0));
        let values = plan.samples().matrix().row(row);
        let (score, length) = vectorised!(simd => (line[0] + dot_row(simd, values, &line[1..]), plan.squared_length(simd, values)));
        let product = plan.samples().sign(row, self.part) * score / self.units.weight;
        let gain = self.step[0] / self.units.step * plan.row_weight(row, self.part);
        (plan.options.margin - (product - gain * length)).max(0.0)
    }
}
