//! An update that outlives the call that showed it.

use rosenblatt::{Counts, Inspector, Update};
use smallvec::SmallVec;

/// A copy of an [`Update`]. A small one needs no allocation, since a run may keep 100,000.
#[derive(Debug, Clone, Default)]
pub struct KeptUpdate {
    pub part: usize,
    pub counts: Counts,
    /// How many rows were corrected for.
    pub mistaken: usize,
    /// Those rows, or the first of them.
    pub mistakes: SmallVec<[usize; 2]>,
    /// The step, or its first components.
    pub step: SmallVec<[f64; 2]>,
    pub weights: SmallVec<[f64; 4]>,
}

impl KeptUpdate {
    /// Becomes a copy of an update with no weights, and at most `listed` of its mistakes and steps.
    pub(super) fn copy_outline(&mut self, update: &Update, listed: usize) {
        (self.part, self.counts) = (update.part, update.counts);
        self.mistaken = update.mistakes.len();
        self.mistakes.clear();
        self.mistakes.extend(update.mistakes.iter().copied().take(listed));
        self.step.clear();
        self.step.extend(update.step.iter().copied().take(listed));
        self.weights.clear();
    }

    /// Becomes a whole copy of an update.
    pub fn copy(&mut self, update: &Update) {
        self.copy_outline(update, usize::MAX);
        self.weights.extend_from_slice(update.weights);
    }

    /// The update again, to be asked about itself.
    pub fn revived<'a>(&'a self, before: &'a Self, inspector: &'a Inspector<'a>) -> Update<'a> {
        let &Self { part, counts, ref mistakes, ref step, ref weights, .. } = self;
        Update { part, counts, mistakes, step, before: &before.weights, weights, inspector }
    }

    /// How many updates its part had made by then; 0 is the start.
    pub fn number(&self) -> u64 {
        self.counts.updates
    }
}
