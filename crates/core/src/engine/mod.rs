//! What holds a part's weights and applies its method. A learner decides which rows come next and
//! when to stop; an engine does the arithmetic.

mod dual;
mod ho_kashyap;
mod measured;
mod penalised;
mod perceptron;

use crate::accelerator::abreast::LoneLine;
use crate::accelerator::{Stretch, Tell};
use crate::methods::passes::Visits;
use crate::rule::plan::Plan;
use crate::{Counts, Inexact, Method, Outcome, Result, Worked};

/// How far a learner has got.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub counts: Counts,
    /// All the updates that a decaying step counts, those of earlier feeds included.
    pub updates: u64,
    /// The most checks that may still be made.
    pub ahead: u64,
}

/// Sums over the visits of a pass, under the weights that each one met.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    /// How far a·y fell short of the margin, whatever the row's weight.
    pub shortfall: f64,
    pub penalty: f64,
}

/// Weights are given in the run's own form, each list in turn.
pub(crate) trait Engine: Send {
    /// Gets ready, and says how many updates it can make before it must be asked again.
    fn prepare(&mut self, position: Position) -> Result<u64>;

    /// The single-sample loop, after `clock` visits.
    fn visit(&mut self, stretch: Stretch, clock: u64) -> Visits;

    /// The same, telling of each update as it is made. `None` if the engine cannot do that.
    fn visit_telling(&mut self, _stretch: Stretch, _clock: u64, _tell: Tell) -> Option<Visits> {
        None
    }

    /// The weights, if the loop that takes several parts abreast may train them instead.
    fn lone_line(&mut self) -> Option<&mut dyn LoneLine> {
        None
    }

    /// A pass of the batch loop, after `clock` passes. Returns the rows behind an update, if it made
    /// one and they are `wanted`.
    fn batch(&mut self, clock: u64, wanted: bool) -> Option<Vec<usize>>;

    /// What a pass with nothing to correct means. `None` is to go on.
    fn clean_pass(&mut self) -> Option<Outcome>;

    /// Whether it ends here although it would correct more. It is asked after each stretch.
    fn has_settled(&mut self, _at_end_of_pass: bool) -> Option<Outcome> {
        None
    }

    /// Whether no stretch may run on into the next pass.
    fn heeds_passes(&self) -> bool {
        false
    }

    /// The loss since it was last taken, if the options have it tallied.
    fn take_loss(&mut self) -> Loss {
        Loss::default()
    }

    fn write_weights(&self, weights: &mut Vec<f64>);

    /// The weights that early stopping tests.
    fn write_weights_to_validate(&self, weights: &mut Vec<f64>) {
        self.write_weights(weights);
    }

    /// The mean of the weights held after each of `visits` visits, if it was kept.
    fn mean(&self, visits: u64) -> Option<Vec<f64>>;

    /// The total sample weight of the errors of `weights`, the present ones. It may stop at `enough`.
    fn errors(&mut self, weights: &[f64], enough: f64) -> f64;

    /// Multiply-adds that the count of checks does not show, such as those of close calls.
    fn extra_work(&self) -> u64;

    fn inexact(&self) -> Option<Inexact>;

    /// Whether too large a step is carrying the weights away.
    fn has_diverged(&self) -> bool {
        false
    }

    /// The present state as it is written out, with what the last update did.
    fn working(&self) -> Vec<Worked> {
        Vec::new()
    }

    #[cfg(test)]
    fn accelerator(&self) -> Option<&crate::accelerator::Accelerator<'_>> {
        None
    }
}

/// The engine of the plan's method, for one part.
pub(crate) fn start<'a>(plan: &'a Plan<'a>, part: usize, keeps_mean: bool) -> Box<dyn Engine + 'a> {
    match (plan.options.method, &plan.tiled) {
        (_, Some(tiled)) => Box::new(dual::Dual::new(plan, tiled, part)),
        _ if plan.options.penalty.is_some() => penalised::start(plan, part),
        (Method::Perceptron, _) => Box::new(perceptron::Accelerated::new(plan, part, keeps_mean)),
        (Method::HoKashyap, _) => Box::new(ho_kashyap::Iteration::new(plan, part)),
        _ => Box::new(measured::Stepwise::new(plan, part, keeps_mean)),
    }
}
