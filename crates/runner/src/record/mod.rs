//! Watching a run, and keeping its updates for figures and traces.

mod columns;
mod kept;
mod kind;
mod passes;
pub mod tape;
mod trace;
pub mod working;

use std::ops::{ControlFlow, RangeInclusive};

use rosenblatt::{Method, Multiclass, OnProgress, Options, Run, Samples, Source, Update, Watch};

use crate::{Error, Result};
pub use columns::UsedColumns;
pub use kept::KeptUpdate;
pub use kind::Kind;
pub use passes::{Passes, Tally};
use tape::Tape;
pub use trace::{HeadAndTail, Trace};

/// How many classes have their updates drawn; more could not be told apart.
pub const CLASSES_FOLLOWED: usize = 10;
/// The most updates and the most weights that a recording holds.
const MOST_UPDATES: usize = 1 << 17;
const MOST_WEIGHTS: usize = 1 << 24;
/// A number in the working, with its fraction, takes the room of about this many weights.
const WEIGHTS_A_QUANTITY: usize = 8;
/// Past this width, reading every weight would cost far more than a sparse update does.
const WIDEST_READ: usize = 4096;

/// How the classes are trained.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// One line between two classes.
    Two,
    /// One line for each class, against the rest.
    Rest,
    /// One score a class, trained together.
    Scores,
}

impl Scheme {
    /// The scheme of a run.
    pub fn of(samples: &Samples, options: &Options) -> Self {
        match (samples.classes(), options.multiclass) {
            (2, _) => Scheme::Two,
            _ if options.method == Method::Mse => Scheme::Scores,
            (_, Multiclass::Rest) => Scheme::Rest,
            _ => Scheme::Scores,
        }
    }
}

/// A finished run, and as many of its updates as fit in bounded memory.
#[derive(Debug, Clone)]
pub struct Recording {
    pub options: Options,
    pub run: Run,
    /// One for each part that is followed.
    pub tapes: Vec<Tape>,
    /// Of those parts' whole runs, whatever the range.
    pub passes: Passes,
    /// Whether only a range of the updates was asked for.
    pub ranged: bool,
    /// The columns whose weights the tapes hold, if not all.
    pub columns: Option<UsedColumns>,
}

impl Recording {
    /// Trains, and records every update or a range of them.
    pub fn train(
        samples: &Samples,
        options: &Options,
        range: Option<RangeInclusive<u64>>,
        on_progress: Option<OnProgress>,
    ) -> Result<Self> {
        let mut recorder = Recorder::new(samples, options, range);
        let mut on_update = |update: &Update| {
            recorder.record(update);
            ControlFlow::Continue(())
        };
        let on_progress = on_progress.map(|listener| listener as OnProgress);
        let watch = Watch { on_update: Some(&mut on_update), on_progress };
        let run = crate::train(samples, options, watch)?;
        recorder.finish(options, run)
    }
}

/// Makes a [`Recording`] of a run that is watched in other ways too.
#[derive(Debug)]
pub struct Recorder {
    range: Option<RangeInclusive<u64>>,
    /// How many of the run's parts are followed.
    parts: usize,
    sparse: bool,
    columns: Option<UsedColumns>,
    /// Empty until the first update shows how many weights there are.
    tapes: Vec<Tape>,
    passes: Passes,
}

impl Recorder {
    /// A recorder for a whole run, or for a range of its updates, 0 being the start.
    pub fn new(samples: &Samples, options: &Options, range: Option<RangeInclusive<u64>>) -> Self {
        let parts = match Scheme::of(samples, options) {
            Scheme::Rest => samples.classes().min(CLASSES_FOLLOWED),
            Scheme::Two | Scheme::Scores => 1,
        };
        let columns = UsedColumns::of(samples, options).map(|(columns, _)| columns);
        let sparse = samples.matrix().is_sparse() && !options.weighs_rows();
        Self { range, parts, sparse, columns, tapes: Vec::new(), passes: Passes::default() }
    }

    /// Takes note of one update, from [`Watch::on_update`].
    pub fn record(&mut self, update: &Update) {
        let (number, columns) = (update.counts.updates, self.columns.as_ref());
        if update.part >= self.parts || update.passed.is_some() {
            return;
        }
        self.passes.record(update);
        if self.range.as_ref().is_some_and(|range| !range.contains(&number)) {
            return;
        }
        if self.tapes.is_empty() {
            let width = columns.map_or(update.weights.len(), |it| it.pick(update.weights).count());
            let worked = update.working.iter().flat_map(|it| &it.rows).flatten().count();
            let capacity =
                MOST_UPDATES.min(MOST_WEIGHTS / (width + WEIGHTS_A_QUANTITY * worked)) / self.parts;
            let reads_all = !self.sparse || width <= WIDEST_READ;
            self.tapes = vec![Tape::new(number, capacity, reads_all); self.parts];
        }
        self.tapes[update.part].record(update, columns);
    }

    /// Joins the updates to the run that they came from.
    pub fn finish(self, options: &Options, run: Run) -> Result<Recording> {
        let Self { range, parts, columns, mut tapes, passes, .. } = self;
        if tapes.is_empty() {
            let updates = run.parts[..parts].iter().map(|part| part.counts.updates).max();
            let first = range.map_or(0, |range| *range.start());
            return Err(Error::EmptyRange { first, updates: updates.unwrap_or(0) });
        }
        let lists = run.model.weights().chunks(run.model.weights().len() / run.parts.len());
        for ((tape, part), lists) in tapes.iter_mut().zip(&run.parts).zip(lists) {
            let recorded = |list: &Vec<f64>| match &columns {
                Some(columns) => columns.pick(list).collect(),
                None => list.clone(),
            };
            let last = || lists.iter().flat_map(recorded).collect();
            tape.close(|number| {
                (part.source == Source::Last && number == part.counts.updates).then(last)
            });
        }
        Ok(Recording {
            options: options.clone(),
            run,
            tapes,
            passes,
            ranged: range.is_some(),
            columns,
        })
    }
}
