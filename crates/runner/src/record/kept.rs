//! An update that outlives the call that showed it.

use rosenblatt::{Counts, Inspector, Update, Worked};
use smallvec::{Array, SmallVec};

/// A copy of an [`Update`]. A small one needs no allocation, since a run may keep 100,000.
#[derive(Debug, Clone, Default)]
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
        let mut kept = Self::default();
        kept.overwrite(update, listed, weights);
        kept
    }

    /// As [`abridged`](Self::abridged), in the room that this one has. A run may call it at every
    /// update, so it does as little as it can.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, update: &Update, listed: usize, weights: &[f64]) {
        #[inline(always)]
        fn copy<A: Array<Item: Copy>>(list: &mut SmallVec<A>, values: &[A::Item]) {
            list.clear();
            list.extend(values.iter().copied());
        }
        let &Update { part, counts, mistakes, passed, step, alpha, working, .. } = update;
        (self.part, self.counts, self.mistaken, self.passed) =
            (part, counts, mistakes.len(), passed);
        copy(&mut self.mistakes, &mistakes[..listed.min(mistakes.len())]);
        copy(&mut self.step, &step[..listed.min(step.len())]);
        copy(&mut self.weights, weights);
        if !(alpha.is_empty() && working.is_empty() && self.working.is_empty()) {
            alpha[..listed.min(alpha.len())].clone_into(&mut self.alpha);
            working.clone_into(&mut self.working);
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
