//! Weights that predict well: a soft-margin fit on scaled columns.
//!
//! `scaling` puts the columns on one scale, and `loss` says what is minimised. `newton` and `descent`
//! do that, each where it is quicker. This file has what is built from such fits, wherever the rows
//! are; `in_memory` is for rows at hand, and `tuning` chooses a fit by cross-validation.

mod descent;
pub(crate) mod in_memory;
pub(crate) mod loss;
pub(crate) mod newton;
pub(crate) mod scaling;
pub(crate) mod summary;
pub(crate) mod task;
pub(crate) mod tuning;

use crate::Result;
use crate::algebra::rows::inner;
use loss::Standing;
use task::Task;

/// Beside rows whose mean squared length is 1.
pub(crate) const RIDGE: f64 = 0.25;
/// How near to its minimum a fit's objective comes.
pub(crate) const TOLERANCE: f64 = 2e-3;
/// The widest separator gives every row at least 1, and no fit is longer than it. So a fit that
/// gives every row this much has at least this share of the widest margin. Going further
/// takes long, and predicts worse.
const NEAR_WIDEST: f64 = 0.1;
/// Below this, a gap is too narrow for a fit to see.
const LEAST_RIDGE: f64 = 1e-12;
/// On separable data the ridge's part of the objective soon outweighs the loss.
const HOPELESS: f64 = 0.02;

/// Weights in scaled columns.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub direction: Vec<f64>,
    pub standing: Standing,
    pub ridge: f64,
    /// False if an allowance ran out first.
    pub settled: bool,
}

/// Minimises one loss under one ridge after another, each time from where it stopped.
pub(crate) trait Minimiser {
    fn minimise(&mut self, ridge: f64, tolerance: f64) -> Result<Fit>;
}

/// Scaled rows, in one place or in many.
pub(crate) trait Rows: Sync {
    /// `start` may be used, and may be empty.
    fn minimiser(&self, task: Task, start: &[f64]) -> Result<Box<dyn Minimiser + '_>>;
}

impl Fit {
    /// Lowers the ridge until the fit is near the widest separator, and returns the last fit. Unless
    /// the rows are `known` to be separable, it gives up once they look as if they are not.
    pub fn widened(mut self, minimiser: &mut dyn Minimiser, known: bool) -> Result<Self> {
        while self.standing.least < NEAR_WIDEST && self.settled && self.ridge > LEAST_RIDGE {
            let penalty = self.ridge * inner(&self.direction, &self.direction);
            if !known && !self.separates() && penalty < HOPELESS * self.standing.loss {
                break;
            }
            let step = if self.standing.least > -0.2 { 2.0 } else { 4.0 };
            self = minimiser.minimise(self.ridge / step, TOLERANCE)?;
        }
        Ok(self)
    }

    pub fn separates(&self) -> bool {
        self.standing.least > 0.0
    }
}

/// Refits the lines of these classes in turn, each to outscore the others on its own rows alone.
///
/// A class that lies between others cannot be cut from the rest, so its own line says little. It can
/// still have the highest score in the right place.
pub(crate) fn refit_among_rivals(
    rows: &dyn Rows,
    lines: &mut [Vec<f64>],
    classes: impl Iterator<Item = usize> + Clone,
    ridge: f64,
) -> Result<()> {
    // Classes hide one another when there are many of them in few dimensions.
    let count = classes.clone().count();
    let turns = if count > 2 && lines[0].len() <= 4 * count { 3 } else { 1 };
    for class in classes.cycle().take(turns * count) {
        let task = Task::AmongRivals(class, lines.to_vec());
        lines[class] = rows.minimiser(task, &lines[class])?.minimise(ridge, TOLERANCE)?.direction;
    }
    Ok(())
}
