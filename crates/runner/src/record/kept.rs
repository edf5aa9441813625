//! An update that outlives the call that showed it.

use rosenblatt::{Counts, Inspector, Update, Worked};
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
    /// The row, if this is a visit that corrected nothing.
    pub passed: Option<usize>,
    /// The step, or its first components.
    pub step: SmallVec<[f64; 2]>,
    pub weights: SmallVec<[f64; 4]>,
    /// In the dual form each row's α, or the first of them.
    pub alpha: Vec<f64>,
    pub working: Vec<Worked>,
}

impl KeptUpdate {
    /// A copy of an update, with at most `listed` of its mistakes, steps and α, and these weights.
    pub(super) fn abridged(update: &Update, listed: usize, weights: &[f64]) -> Self {
        let &Update { part, counts, mistakes, passed, step, alpha, .. } = update;
        Self {
            part,
            counts,
            mistaken: mistakes.len(),
            mistakes: SmallVec::from_slice(&mistakes[..listed.min(mistakes.len())]),
            step: SmallVec::from_slice(&step[..listed.min(step.len())]),
            weights: SmallVec::from_slice(weights),
            passed,
            alpha: alpha[..listed.min(alpha.len())].to_vec(),
            working: update.working.to_vec(),
        }
    }

    /// A whole copy of an update.
    pub fn of(update: &Update) -> Self {
        Self::abridged(update, usize::MAX, update.weights)
    }

    /// The update again, to be asked about itself.
    pub fn revived<'a>(&'a self, before: &'a Self, inspector: &'a Inspector<'a>) -> Update<'a> {
        let &Self {
            part,
            counts,
            ref mistakes,
            ref step,
            ref weights,
            passed,
            ref alpha,
            ref working,
            ..
        } = self;
        Update {
            part,
            counts,
            mistakes,
            step,
            before: &before.weights,
            weights,
            inspector,
            passed,
            alpha,
            working,
        }
    }

    /// How many updates its part had made by then; 0 is the start.
    pub fn number(&self) -> u64 {
        self.counts.updates
    }
}
