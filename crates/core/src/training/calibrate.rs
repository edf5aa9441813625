//! Making the classes' scores comparable.
//!
//! A line is the same line at any positive scale, and the rule and the solver leave theirs at
//! unrelated ones, yet prediction takes the highest score. The first guess makes each score a
//! distance from its line. Then each class's factor moves toward the one under which the softmax of
//! the scores best explains the training labels.

use super::ending::Ending;
use super::learner::separates;
use crate::data::columns::Columns;
use crate::data::survey::Survey;
use crate::fast::{dot_row, vectorised};
use crate::model::line::{Line, largest};
use crate::rule::plan::Plan;
use crate::watch::Pulse;
use crate::{Decimal, Outcome, Progress, Source};

/// A handful of factors need no more rows than this.
const ENOUGH_ROWS: usize = 4000;
/// Many classes want more rows, but no more scores than this are held.
const MOST_SCORES: usize = 4_000_000;
const ROUNDS: usize = 12;
/// How firmly a factor is held to its first guess, in rows' worth of evidence.
const LOOSE: f64 = 2.0;
/// A separated class's training scores say little about new rows, which do cross its line.
const FIRM: f64 = 100.0;
/// The first guesses put a class's mean score about this far above the others'.
const GAP: f64 = 8.0;

/// Leaves weights as they are if every class has the rule's own, to match a hand calculation.
pub(crate) fn calibrate(plan: &Plan, endings: &mut [Ending], pulse: &Pulse) {
    let is_by_hand = |ending: &Ending| ending.part.source == Source::Last;
    if endings.len() == 1 || endings.iter().all(is_by_hand) {
        return;
    }
    let factors = Evidence::new(plan, endings, pulse).and_then(|evidence| evidence.factors(pulse));
    for (class, (ending, factor)) in endings.iter_mut().zip(factors.unwrap_or_default()).enumerate()
    {
        if !factor.is_normal() {
            continue;
        }
        // Two digits, so that short decimal weights stay short and pass the rows as before.
        let (exact_factor, list) = (Decimal::of(factor).rounded(2), &ending.lists[0]);
        let (factor, is_short) = (exact_factor.to_f64(), Survey::of_values(list).places.is_some());
        let scale = |&weight: &f64| match weight != 0.0
            && (is_short || ending.part.source == Source::Solver)
        {
            true => (&Decimal::of(weight) * &exact_factor).to_f64(),
            false => weight * factor,
        };
        let scaled: Vec<f64> = list.iter().map(scale).collect();
        let must_pass = ending.part.outcome == Outcome::Separated;
        if largest(&scaled).is_finite() && (!must_pass || separates(plan, class, [&scaled[..]])) {
            (ending.lists[0], ending.part.scale) = (scaled, factor);
        }
        if !pulse.report(Progress::Solver) {
            break;
        }
    }
    // Scores that are not yet comparable are no finished model.
    if pulse.is_stopped() && endings.iter().all(|ending| ending.part.outcome != Outcome::Stopped) {
        endings[0].part.outcome = Outcome::Stopped;
    }
}

struct Evidence {
    /// Each chosen row's class and weight.
    rows: Vec<(usize, f64)>,
    /// For each class, its score on each chosen row.
    scores: Vec<Vec<f64>>,
    /// For each class, the length of its slopes with each feature measured by its range.
    steepness: Vec<f64>,
    priors: Vec<f64>,
}

impl Evidence {
    /// `None` if the run is stopped, as in [`factors`](Self::factors).
    fn new(plan: &Plan, endings: &[Ending], pulse: &Pulse) -> Option<Self> {
        let (samples, classes) = (plan.samples(), endings.len());
        let count = samples.rows().min(ENOUGH_ROWS.max((50 * classes).min(MOST_SCORES / classes)));
        // A stride of the golden ratio falls in step with no pattern in the labels.
        let spread =
            |at: usize| (at as f64 * 0.618_033_988_749_895).fract() * samples.rows() as f64;
        let row_at = |at: usize| if count == samples.rows() { at } else { spread(at) as usize };
        let chosen: Vec<usize> = (0..count).map(row_at).collect();
        let matrix = samples.matrix().subset(&chosen);
        let Columns { low, high, .. } = Columns::of(&matrix);
        let lines = endings.iter().map(|ending| Line::new(&ending.lists[0], true));
        let scores = |line: Line| {
            pulse.report(Progress::Solver).then_some(())?;
            let mut scores = Vec::with_capacity(count);
            vectorised!(simd => for at in 0..count {
                scores.push(line.bias + dot_row(simd, matrix.row(at), line.slopes));
            });
            Some(scores)
        };
        let steepness = |line: Line| {
            let rises =
                line.slopes.iter().enumerate().map(|(at, slope)| slope * (high[at] - low[at]));
            rises.map(|rise| rise * rise).sum::<f64>().sqrt()
        };
        let prior =
            |ending: &Ending| if ending.part.outcome == Outcome::Separated { FIRM } else { LOOSE };
        Some(Self {
            rows: chosen
                .iter()
                .map(|&row| (samples.labels()[row] as usize, samples.weight(row)))
                .collect(),
            scores: lines.clone().map(scores).collect::<Option<_>>()?,
            steepness: lines.map(steepness).collect(),
            priors: endings.iter().map(prior).collect(),
        })
    }

    /// Damped Newton steps on the logarithm of each factor in turn.
    fn factors(&self, pulse: &Pulse) -> Option<Vec<f64>> {
        let guesses = self.first_guesses();
        let mut logs = vec![0.0; guesses.len()];
        let odds_at = |class: usize, factor: f64| -> Vec<f64> {
            self.scores[class]
                .iter()
                .map(|score| libm::exp((factor * score).clamp(-30.0, 30.0)))
                .collect()
        };
        let mut odds: Vec<_> =
            guesses.iter().enumerate().map(|(class, &guess)| odds_at(class, guess)).collect();
        for _ in 0..ROUNDS {
            pulse.report(Progress::Solver).then_some(())?;
            let mut totals: Vec<f64> =
                (0..self.rows.len()).map(|at| odds.iter().map(|odds| odds[at]).sum()).collect();
            for (class, log) in logs.iter_mut().enumerate() {
                let factor = guesses[class] * libm::exp(*log);
                let (mut slope, mut curvature) = (self.priors[class] * *log, self.priors[class]);
                for (at, &(label, weight)) in self.rows.iter().enumerate() {
                    let chance = (odds[class][at] / totals[at]).clamp(0.0, 1.0);
                    let score = factor * self.scores[class][at];
                    slope += weight * (chance - f64::from(label == class)) * score;
                    curvature += weight * chance * (1.0 - chance) * score * score;
                }
                *log -= (slope / curvature).clamp(-0.5, 0.5);
                let new = odds_at(class, guesses[class] * libm::exp(*log));
                for ((total, new), old) in totals.iter_mut().zip(&new).zip(&odds[class]) {
                    *total = (*total - old).max(0.0) + new;
                }
                odds[class] = new;
            }
        }
        Some(guesses.iter().zip(logs).map(|(guess, log)| guess * libm::exp(log)).collect())
    }

    fn first_guesses(&self) -> Vec<f64> {
        let mean = |class: usize, inside: bool| {
            let scores = self.rows.iter().zip(&self.scores[class]);
            let chosen =
                scores.filter(|(row, _)| (row.0 == class) == inside).map(|(_, score)| score);
            chosen.clone().sum::<f64>() / chosen.count().max(1) as f64
        };
        let classes = 0..self.scores.len();
        // A line that tells little can be all but flat, which must not blow up its scores.
        let units: Vec<f64> = classes
            .clone()
            .map(|class| self.steepness[class].max(mean(class, false).abs() / 2.0))
            .collect();
        let gaps = classes.map(|class| (mean(class, true) - mean(class, false)) / units[class]);
        let common = GAP * units.len() as f64 / gaps.filter(|gap| *gap > 0.0).sum::<f64>();
        units
            .iter()
            .map(|unit| common / unit)
            .map(|guess| if guess.is_normal() { guess } else { 1.0 })
            .collect()
    }
}
