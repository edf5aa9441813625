//! Watching a run, and keeping its updates for figures.

mod kind;
pub mod tape;

use std::ops::RangeInclusive;

use rosenblatt::{Multiclass, Options, Samples, Update};

pub use kind::Kind;
use tape::Tape;

/// How many classes have their updates drawn; more could not be told apart.
pub const CLASSES_FOLLOWED: usize = 10;
/// The most updates and the most weights that a recording holds.
const MOST_FRAMES: usize = 1 << 17;
const MOST_WEIGHTS: usize = 1 << 24;
/// Past this width, reading every weight would cost far more than a sparse update does.
const WIDEST_FOLLOWED: usize = 4096;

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
            (_, Multiclass::Rest) => Scheme::Rest,
            _ => Scheme::Scores,
        }
    }
}

/// Keeps a run's updates in bounded memory. Feed it from [`rosenblatt::Watch::on_update`].
#[derive(Debug, Clone)]
pub struct Recorder {
    /// The updates that were asked for, if not all.
    pub range: Option<RangeInclusive<u64>>,
    /// How many of the run's parts are followed.
    pub parts: usize,
    sparse: bool,
    /// One for each part that is followed, once an update has come.
    pub tapes: Vec<Tape>,
}

impl Recorder {
    /// A recorder for a whole run, or for a range of its updates, 0 being the start.
    pub fn new(samples: &Samples, options: &Options, updates: Option<RangeInclusive<u64>>) -> Self {
        let parts = match Scheme::of(samples, options) {
            Scheme::Rest => samples.classes().min(CLASSES_FOLLOWED),
            Scheme::Two | Scheme::Scores => 1,
        };
        Self { range: updates, parts, sparse: samples.matrix().is_sparse(), tapes: Vec::new() }
    }

    /// Takes note of one update.
    pub fn record(&mut self, update: &Update) {
        let wanted = self.range.as_ref().is_none_or(|range| range.contains(&update.counts.updates));
        if !wanted || update.part >= self.parts {
            return;
        }
        if self.tapes.is_empty() {
            let width = update.weights.len();
            let capacity = MOST_FRAMES.min(MOST_WEIGHTS / width) / self.parts;
            let follows_all = !self.sparse || width <= WIDEST_FOLLOWED;
            self.tapes = vec![Tape::new(width, self.first(), capacity, follows_all); self.parts];
        }
        self.tapes[update.part].record(update);
    }

    /// The first update that was asked for.
    pub fn first(&self) -> u64 {
        self.range.as_ref().map_or(0, |range| *range.start())
    }
}
