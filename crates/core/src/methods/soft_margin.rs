//! The soft margin: a minimises Σ h(1 − a·y) + λ‖a‖², where h is 0 below 0, then a square, and then a
//! straight line. Cross-validation chooses λ, and whether the columns are scaled.

use super::Takes;
use crate::Result;
use crate::rule::plan::Plan;
use crate::solver::fit::tuning::{Tuned, tuned};
use crate::watch::Pulse;

pub(super) const TAKES: Takes = &["bias"];

pub(crate) fn fit(plan: &Plan, pulse: &Pulse) -> Result<Tuned> {
    tuned(plan.samples(), plan.options.bias, pulse)
}
