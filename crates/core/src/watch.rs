//! Observers: trace, progress and cancellation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Counts, Decimal, Error, Inspector, Result, Standing, Worked};

/// One update, or with `counts.updates == 0` the start. What its methods tell is worked out only if
/// they are called. To ask again later, keep the fields and an [`Inspector`].
#[derive(Debug, Clone, Copy)]
pub struct Update<'a> {
    /// The index of the [`Part`](crate::Part) being trained: the class, against the rest.
    pub part: usize,
    /// The part's counts so far, this update included.
    pub counts: Counts,
    /// The rows that were corrected for.
    pub mistakes: &'a [usize],
    /// With [`every_visit`](crate::Options::every_visit), a row that was visited and needed no correction.
    pub passed: Option<usize>,
    /// The step used: one number, or one for each weight. Empty at the start.
    pub step: &'a [f64],
    /// The weights beforehand. Empty at the start. Under a penalty they are those last shown, so the
    /// change includes what it has taken since.
    pub before: &'a [f64],
    /// The weights afterwards in the data's units, bias first. Under a one-score-a-class rule, each
    /// class's list in turn. Under a kernel other than `linear`, the bias and then each row's αt.
    pub weights: &'a [f64],
    /// With a kernel, each row's α afterwards. Otherwise empty.
    pub alpha: &'a [f64],
    /// On small tables, what a student would write out, for methods that work in fractions.
    pub working: &'a [Worked],
    /// The run's samples and rule.
    pub inspector: &'a Inspector<'a>,
}

impl Update<'_> {
    /// The a·y of each row in `mistakes`, which called for this update.
    pub fn products(&self) -> impl Iterator<Item = f64> {
        self.mistakes.iter().map(|&row| self.inspector.product(self.part, self.before, row))
    }

    /// What was added to each weight.
    pub fn correction(&self) -> impl Iterator<Item = f64> {
        let change = |(&new, &old)| (&Decimal::of(new) - &Decimal::of(old)).to_f64();
        self.weights.iter().zip(self.before).map(change)
    }

    /// Every row's a·y afterwards, the mistakes that are left, and the criterion.
    pub fn standing(&self) -> Standing {
        self.inspector.standing(self.part, self.weights)
    }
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
    /// Called from any thread. Asking once is enough to stop them all.
    pub on_progress: Option<OnProgress<'a>>,
}

/// Carries progress out of a run, and a request to stop into all of its threads.
pub(crate) struct Pulse<'a> {
    listener: Option<OnProgress<'a>>,
    stopped: AtomicBool,
}

impl<'a> Pulse<'a> {
    pub fn new(listener: Option<OnProgress<'a>>) -> Self {
        Self { listener, stopped: AtomicBool::new(false) }
    }

    /// Returns whether to go on.
    pub fn report(&self, progress: Progress) -> bool {
        if self.listener.is_some_and(|listener| listener(progress).is_break()) {
            self.stop();
        }
        !self.is_stopped()
    }

    /// A report from the solver, which has nothing to show if it is stopped.
    pub fn searching(&self) -> Result<()> {
        if self.report(Progress::Solver) { Ok(()) } else { Err(Error::Stopped) }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}
