//! An update that outlives the call that showed it.

use rosenblatt::{Counts, Inspector, Update};
use smallvec::SmallVec;

/// A copy of an [`Update`]. A small one needs no allocation, since a run may keep 100,000.
#[derive(Debug, Clone)]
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
    /// A copy of an update, with at most `listed` of its mistakes and steps, and these weights.
    pub(super) fn abridged(update: &Update, listed: usize, weights: &[f64]) -> Self {
        let &Update { part, counts, mistakes, step, .. } = update;
        Self {
            part,
            counts,
            mistaken: mistakes.len(),
            mistakes: SmallVec::from_slice(&mistakes[..listed.min(mistakes.len())]),
            step: SmallVec::from_slice(&step[..listed.min(step.len())]),
            weights: SmallVec::from_slice(weights),
        }
    }

    /// A whole copy of an update.
    pub fn of(update: &Update) -> Self {
        Self::abridged(update, usize::MAX, update.weights)
    }

    /// The update again, to be asked about itself.
    pub fn revived<'a>(&'a self, before: &'a Self, inspector: &'a Inspector<'a>) -> Update<'a> {
        let &Self { part, counts, ref mistakes, ref step, ref weights, .. } = self;
        Update {
            part,
            counts,
            mistakes,
            step,
            before: &before.weights,
            weights,
            inspector,
            passed: None,
            alpha: &[],
            working: &[],
        }
    }

    /// How many updates its part had made by then; 0 is the start.
    pub fn number(&self) -> u64 {
        self.counts.updates
    }
}
