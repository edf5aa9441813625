//! A fit whose ridge and scaling are chosen by cross-validation.

use rayon::prelude::*;

use super::in_memory::InMemory;
use super::loss::CAP;
use super::scaling::Scaling;
use super::task::Task;
use super::{Minimiser, RIDGE, Rows, TOLERANCE, refit_among_rivals};
use crate::algebra::rows::products;
use crate::watch::Pulse;
use crate::{Result, Samples, Tuning};

const FOLDS: usize = 5;
/// On large data, only as many folds are held out as it takes to judge by this many rows.
const ENOUGH_ROWS: usize = 1000;
/// The ridges to try, which fall by a factor of 4. The search stops at the first that is no better.
const RIDGES: [f64; 7] = [16.0, 4.0, 1.0, RIDGE, RIDGE / 4.0, RIDGE / 16.0, RIDGE / 64.0];
/// Fits that are only compared need not be as close.
const ROUGH: f64 = 10.0 * TOLERANCE;
/// A ridge or a scaling must lower the held-out loss by this share to be worth it.
const WORTHWHILE: f64 = 0.01;

/// What cross-validation chose, and the weights for each class (with two, for the first).
pub(crate) struct Tuned {
    pub lists: Vec<Vec<f64>>,
    pub tuning: Tuning,
}

pub(crate) fn tuned(samples: &Samples, bias: bool, pulse: &Pulse) -> Result<Tuned> {
    let lines = if samples.classes() == 2 { 1 } else { samples.classes() };
    let folds = folds(samples);
    let mut rows = InMemory::new(samples, Scaling::of(samples.matrix(), bias), pulse);
    // Lines against the rest gain little from a small ridge, but their refit does.
    let first = if lines > 1 && samples.features() <= 4 * lines { 3 } else { 0 };
    let (mut best, loss) = best_ridge(&rows, lines, &folds, first)?;
    let mut scaled = true;
    if let Some(scaling) = rows.scaling.as_given() {
        let other = InMemory::new(samples, scaling, pulse);
        let (ridge, other_loss) =
            best_ridge(&other, lines, &folds, best.saturating_sub(1).max(first))?;
        if other_loss < (1.0 - WORTHWHILE) * loss {
            (rows, best, scaled) = (other, ridge, false);
        }
    }
    let ridge = RIDGES[best];
    let fit = |class| {
        Ok(rows.minimiser(Task::AgainstRest(class), &[])?.minimise(ridge, TOLERANCE)?.direction)
    };
    let mut directions = (0..lines).into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
    if lines > 1 {
        refit_among_rivals(&rows, &mut directions, 0..lines, ridge)?;
    }
    let lists = directions.iter().map(|direction| rows.scaling.weights(direction, 4)).collect();
    Ok(Tuned { lists, tuning: Tuning { penalty: ridge, scaled } })
}

/// Each row's fold. Every class is dealt out in turn.
fn folds(samples: &Samples) -> Vec<usize> {
    let mut dealt = Vec::from_iter(0..samples.classes());
    let deal = |&label: &u32| {
        dealt[label as usize] += 1;
        dealt[label as usize] % FOLDS
    };
    samples.labels().iter().map(deal).collect()
}

/// The place in [`RIDGES`] of the best from `first` on, and its loss on the rows held out.
fn best_ridge(
    rows: &InMemory,
    lines: usize,
    folds: &[usize],
    first: usize,
) -> Result<(usize, f64)> {
    let used = (ENOUGH_ROWS * FOLDS).div_ceil(folds.len()).min(FOLDS);
    let held_out = |fold| (0..folds.len()).filter(move |&row| folds[row] == fold);
    let held_out = Vec::from_iter((0..used).map(|fold| Vec::from_iter(held_out(fold))));
    let minimiser = |at: usize| {
        let mut demands = rows.demands(&Task::AgainstRest(at % lines));
        demands.retain(|demand| folds[demand.row] != at / lines);
        rows.minimiser_of(demands, &[])
    };
    let mut minimisers = Vec::from_iter((0..used * lines).map(minimiser));
    let mut best = (first, f64::INFINITY);
    for (place, &ridge) in RIDGES.iter().enumerate().skip(first) {
        let scores = minimisers.par_iter_mut().enumerate().map(|(at, minimiser)| {
            let direction = minimiser.minimise(ridge, ROUGH)?.direction;
            let held_out = &held_out[at / lines];
            Ok(products(&rows.scaled, held_out.len(), |at| (held_out[at], 1.0), &direction))
        });
        let scores = scores.collect::<Result<Vec<_>>>()?;
        let mut margins = Vec::new();
        for (held_out, scores) in held_out.iter().zip(scores.chunks(lines)) {
            for (at, &row) in held_out.iter().enumerate() {
                let own = rows.samples.labels()[row] as usize;
                margins.push((
                    margin(own, |class| scores[class][at], lines),
                    rows.samples.weight(row),
                ));
            }
        }
        let loss = loss_at_best_scale(&margins);
        if loss >= (1.0 - WORTHWHILE) * best.1 {
            break;
        }
        best = (place, loss);
    }
    Ok(best)
}

/// How far a row is on its own class's side.
fn margin(own: usize, score: impl Fn(usize) -> f64, lines: usize) -> f64 {
    if lines == 1 {
        return if own == 0 { score(0) } else { -score(0) };
    }
    let rivals = (0..lines).filter(|&class| class != own).map(&score);
    (score(own) - rivals.fold(f64::MIN, f64::max)) / 2.0
}

/// A count of errors is too coarse to choose by, so the loss of the margins stands in for it. A large
/// ridge shrinks every score, which changes no prediction, so they are first stretched as suits them.
fn loss_at_best_scale(margins: &[(f64, f64)]) -> f64 {
    let loss = |stretch: f64| {
        let of_row = |&(margin, weight): &(f64, f64)| {
            let shortfall = (1.0 - stretch * margin).max(0.0);
            weight * shortfall.min(CAP) * (2.0 * shortfall - shortfall.min(CAP))
        };
        margins.iter().map(of_row).sum::<f64>()
    };
    [0.5, 0.7, 1.0, 1.4, 2.0, 2.8].map(loss).into_iter().fold(f64::MAX, f64::min)
}
