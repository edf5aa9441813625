//! One pass of the rule over one block.

use serde::{Deserialize, Serialize};

use crate::rule::change::Standardizer;
use crate::rule::plan::Plan;
use crate::training::ending::Ending;
use crate::training::learner::{Learner, Until};
use crate::training::side_by_side::advance;
use crate::watch::Pulse;
use crate::{Counts, Error, Keep, Options, Result, Samples};

/// One pass, as every block is to make it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    /// With the present weights as the start.
    pub(super) options: Options,
    /// The features and classes that every block must have.
    pub(super) shape: (usize, usize),
    /// For each part, whether it is still being trained.
    pub(super) open: Vec<bool>,
    pub(super) passes_before: u64,
    pub(super) wants_mean: bool,
    pub(super) standardizer: Option<Standardizer>,
}

/// What one block made of a [`Round`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    pub(super) rows: u64,
    pub(super) exact: bool,
    /// One for each open part.
    pub(super) passes: Vec<Pass>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Pass {
    pub updates: u64,
    pub weights: Vec<f64>,
    pub mean: Option<Vec<f64>>,
}

impl Round {
    /// Makes the pass over one block. Its `index` gives it shuffles of its own.
    pub fn run(&self, block: &Samples, index: u64) -> Result<Reply> {
        let shape = (block.features(), block.classes());
        if shape != self.shape {
            return Err(Error::other_shape(shape, self.shape));
        }
        let options = Options { seed: self.options.seed ^ (index << 40), ..self.options.clone() };
        let mut plan = Plan::new(block, &options)?;
        plan.standardizer = self.standardizer.as_ref().map(|all| all.narrowed(&plan.terms));
        let plan = &plan;
        // Only a step that decays counts updates, and an open part has then made one at each pass.
        let earlier = Counts { updates: self.passes_before, passes: self.passes_before, checks: 0 };
        let passes = |passes| Until { passes, ..Until::NEVER };
        let open = (0..plan.layout.parts).filter(|&part| self.open.get(part) == Some(&true));
        let mut learners: Vec<_> = open
            .map(|part| Learner::new(plan, part, passes(2), self.wants_mean, earlier))
            .collect();
        advance(&mut learners, passes(1), None, &Pulse::new(None))?;

        let mut reply = Reply { rows: block.rows() as u64, exact: true, passes: Vec::new() };
        for learner in &mut learners {
            // Rounding faked a clean pass, which the learner has noticed and now makes exactly.
            if learner.outcome.is_none() && learner.counts().updates == 0 {
                learner.advance(Until::NEVER, None)?;
            }
            let kept = |keep| {
                let lists = Ending::keeping(learner, keep).lists.into_iter();
                lists.flat_map(|list| plan.outer(list)).collect()
            };
            reply.exact &= learner.inexact().is_none();
            reply.passes.push(Pass {
                updates: learner.counts().updates,
                weights: kept(Keep::Last),
                mean: self.wants_mean.then(|| kept(Keep::Average)),
            });
        }
        Ok(reply)
    }
}
