//! Running learners side by side, with progress reports.

use rayon::prelude::*;

use crate::kernel::PARALLEL_WORK;
use crate::rule::{Learner, Observer, Plan};
use crate::{OnProgress, Outcome, Progress, Result};

/// Multiply-adds between two progress reports.
const PULSE_WORK: f64 = 8e6;
/// Learners take turns on this many values, which stay in the cache for all of them.
const TILE: usize = 40_000;

/// Advances every learner until it has an outcome or has made `until` checks.
pub(crate) fn advance(
    plan: &Plan,
    learners: &mut [Learner],
    until: u64,
    mut observer: Observer,
    on_progress: Option<OnProgress>,
) -> Result<()> {
    if observer.is_some() {
        return learners.chunks_mut(1).try_for_each(|one| {
            take_turns(plan, one, until, observer.as_deref_mut(), on_progress)
        });
    }
    if learners.len() == 1 || plan.samples.matrix().stored() * learners.len() < PARALLEL_WORK / 8 {
        return take_turns(plan, learners, until, None, on_progress);
    }
    let share = learners.len().div_ceil(rayon::current_num_threads());
    learners
        .par_chunks_mut(share)
        .try_for_each(|group| take_turns(plan, group, until, None, on_progress))
}

fn take_turns(
    plan: &Plan,
    learners: &mut [Learner],
    until: u64,
    mut observer: Observer,
    on_progress: Option<OnProgress>,
) -> Result<()> {
    let between_pulses = (PULSE_WORK / plan.work_per_check()) as u64 + 1;
    let tile = (TILE / plan.samples.matrix().mean_stored().max(1)).max(16) as u64;
    let turn = if learners.len() > 1 { tile.min(between_pulses) } else { between_pulses };
    loop {
        let running = learners.iter().filter(|learner| learner.outcome.is_none());
        let Some(clock) = running.map(|learner| learner.counts().checks).min() else {
            return Ok(());
        };
        if clock >= until {
            return Ok(());
        }
        for learner in learners.iter_mut().filter(|learner| learner.outcome.is_none()) {
            let before = learner.counts().checks;
            learner.advance(until.min(clock + turn), observer.as_deref_mut())?;
            let (part, counts) = (learner.part(), learner.counts());
            if learner.outcome.is_none()
                && counts.checks / between_pulses > before / between_pulses
                && on_progress
                    .is_some_and(|listener| listener(Progress::Rule { part, counts }).is_break())
            {
                learner.outcome = Some(Outcome::Stopped);
            }
        }
    }
}
