//! When a run with a penalty or a stopping rule ends. What is left open is as in scikit-learn.

use super::{Method, Options};

const USUAL_TOL: f64 = 1e-3;
const USUAL_PASSES: u64 = 1000;

impl Options {
    /// Whether the perceptron has a penalty or a stopping rule. Its run is then scikit-learn's, down
    /// to the order in which a score is summed.
    pub(crate) fn is_like_scikit_learn(&self) -> bool {
        self.penalty.is_some() || self.stopping_tol().is_some()
    }

    /// Whether a run ends as soon as its weights have passed every row. Otherwise one that reaches
    /// its limit may have separated the data long before.
    pub fn ends_at_a_clean_pass(&self) -> bool {
        let has_another_goal = self.method == Method::Lms || self.tol.is_some() || self.all_passes;
        !has_another_goal && !self.is_like_scikit_learn()
    }

    /// The least improvement that keeps the perceptron going, if it has a stopping rule.
    pub fn stopping_tol(&self) -> Option<f64> {
        let is_unlimited = self.max_passes.is_none() && self.max_updates.is_none();
        let is_implied = self.early_stopping || self.penalty.is_some() && is_unlimited;
        self.tol.or(is_implied.then_some(USUAL_TOL)).filter(|_| self.method == Method::Perceptron)
    }

    /// The limit on passes. A run that no clean pass ends needs one.
    pub(crate) fn most_passes(&self) -> Option<u64> {
        self.max_passes.or(self.is_like_scikit_learn().then_some(USUAL_PASSES))
    }

    /// Whether each pass's loss is wanted and can be had.
    pub(crate) fn tallies_loss(&self, lines: usize) -> bool {
        let is_wanted = self.every_pass || self.stopping_tol().is_some() && !self.early_stopping;
        let is_plain = self.method == Method::Perceptron && self.supports().row_order;
        is_wanted && is_plain && lines == 1 && self.step.len() == 1
    }
}
