//! Observers: trace, progress and cancellation.

use std::ops::ControlFlow;

use crate::Counts;

/// One update, or with `counts.updates == 0` the start.
#[derive(Debug, Clone, Copy)]
pub struct Update<'a> {
    /// The index of the [`Part`](crate::Part) being trained: the class, against the rest.
    pub part: usize,
    /// The part's counts so far, this update included.
    pub counts: Counts,
    /// The rows that were corrected for.
    pub mistakes: &'a [usize],
    /// The step used: one number, or one for each weight. Empty at the start.
    pub step: &'a [f64],
    /// The weights afterwards in the data's units, bias first. Under a one-score-a-class rule, each
    /// class's list in turn.
    pub weights: &'a [f64],
}

/// A sign of life, sent every few milliseconds' worth of work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The rule is running.
    Rule {
        /// The index of the part being trained.
        part: usize,
        /// That part's counts so far.
        counts: Counts,
    },
    /// The solver is looking for a proof.
    Solver,
}

/// Sees every update, and may stop the run.
pub type OnUpdate<'a> = &'a mut dyn FnMut(&Update) -> ControlFlow<()>;
/// Hears of progress from any thread, and may stop the run.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// The observers of a run. An absent one costs nothing.
#[derive(Default)]
pub struct Watch<'a> {
    /// Called on the calling thread; parts are then trained one after another.
    pub on_update: Option<OnUpdate<'a>>,
    /// Once it has asked to stop it should keep asking, since several threads may be listening.
    pub on_progress: Option<OnProgress<'a>>,
}
