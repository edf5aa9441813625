//! Running learners side by side, with progress reports.

use rayon::prelude::*;

use super::ending::Ending;
use super::learner::{Abreast, Learner, Until};
use super::observer::Observer;
use crate::parallel::{PARALLEL_WORK, map_each};
use crate::rule::layout::parts_at_once;
use crate::rule::plan::{FITS_IN_CACHE, Plan};
use crate::watch::Pulse;
use crate::{Counts, Outcome, Progress, Result};

/// Multiply-adds between two progress reports.
const PULSE_WORK: f64 = 8e6;

/// Trains each of these parts from the start to `limit`.
pub(crate) fn train_parts(
    plan: &Plan,
    parts: &[usize],
    limit: Until,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    let mut endings = Vec::new();
    for group in parts.chunks(parts_at_once(plan.width())) {
        let learner = |&part| Learner::new(plan, part, limit, false, Counts::default());
        let mut learners = map_each(group.iter().collect(), plan.width(), learner);
        advance(&mut learners, Until::NEVER, observer.as_deref_mut(), pulse)?;
        endings.extend(map_each(learners, plan.width(), |learner| Ending::of(&learner)));
    }
    Ok(endings)
}

/// Advances every learner to its outcome, its limit or the pause.
pub(crate) fn advance(
    learners: &mut [Learner],
    pause: Until,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<()> {
    if observer.is_some() {
        return learners
            .chunks_mut(1)
            .try_for_each(|one| take_turns(one, pause, observer.as_deref_mut(), pulse));
    }
    let values: usize =
        learners.iter().map(|learner| learner.plan.samples().matrix().stored()).sum();
    if learners.len() == 1 || values < PARALLEL_WORK / 8 {
        return take_turns(learners, pause, None, pulse);
    }
    let share = learners.len().div_ceil(rayon::current_num_threads());
    learners.par_chunks_mut(share).try_for_each(|group| take_turns(group, pause, None, pulse))
}

/// The learners take turns on a few rows at a time, which stay in the cache for all of them.
fn take_turns(
    learners: &mut [Learner],
    pause: Until,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<()> {
    let Some(plan) = learners.first().map(|learner| learner.plan) else { return Ok(()) };
    let between_pulses = (PULSE_WORK / plan.work_per_check()) as u64 + 1;
    if let Some(abreast) = Abreast::new(learners, pause).filter(|_| observer.is_none()) {
        return go_abreast(abreast, learners, pause, between_pulses, pulse);
    }
    let tile = (FITS_IN_CACHE / plan.samples().matrix().mean_stored().max(1)).max(16) as u64;
    // With wide weights it is those that fill the cache, so each learner had better keep them there.
    let shares_rows = learners.len() > 1 && plan.width() < FITS_IN_CACHE;
    let turn = if shares_rows { tile.min(between_pulses) } else { between_pulses };
    let work = |learner: &Learner| {
        learner.counts().checks as f64 * plan.work_per_check() + learner.exact_work() as f64
    };
    let (mut turn_ends, mut unreported) = (turn, 0.0);
    loop {
        for learner in learners.iter_mut().filter(|learner| learner.outcome.is_none()) {
            if pulse.is_stopped() && learner.can_advance(pause) {
                learner.outcome = Some(Outcome::Stopped);
                continue;
            }
            let exact_work = learner.exact_work() + PULSE_WORK as u64;
            unreported -= work(learner);
            let turn = Until { checks: turn_ends, exact_work, ..Until::NEVER };
            learner.advance(pause.or(turn), observer.as_deref_mut())?;
            unreported += work(learner);
            if learner.outcome == Some(Outcome::Stopped) {
                pulse.stop();
            } else if unreported >= PULSE_WORK {
                unreported = 0.0;
                pulse.report(Progress::Rule { part: learner.part(), counts: learner.counts() });
            }
        }
        let running = learners.iter().filter(|learner| learner.can_advance(pause));
        let Some(slowest) = running.map(|learner| learner.counts().checks).min() else {
            return Ok(());
        };
        turn_ends = slowest + turn;
    }
}

fn go_abreast(
    mut abreast: Abreast,
    learners: &mut [Learner],
    pause: Until,
    turn: u64,
    pulse: &Pulse,
) -> Result<()> {
    loop {
        let running = learners.iter_mut().filter(|learner| learner.can_advance(pause));
        if pulse.is_stopped() {
            running.for_each(|learner| learner.outcome = Some(Outcome::Stopped));
            return Ok(());
        }
        let Some(slowest) = running.min_by_key(|learner| learner.counts().checks) else {
            return Ok(());
        };
        let (part, counts) = (slowest.part(), slowest.counts());
        let exact_work = slowest.exact_work() + PULSE_WORK as u64;
        if counts.checks == 0 || pulse.report(Progress::Rule { part, counts }) {
            let turn = Until { checks: counts.checks + turn, exact_work, ..Until::NEVER };
            abreast.advance(learners, pause.or(turn))?;
        }
    }
}
