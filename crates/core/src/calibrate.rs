//! Making the classes' scores comparable.
//!
//! A line is the same line at any positive scale, and the rule and the solver leave theirs at
//! unrelated ones, yet prediction takes the highest score. So each class's weights get the factor
//! under which the softmax of the scores best explains the training labels.

use crate::kernel::{dot_row, vectorised};
use crate::proof::Problem;
use crate::rule::Plan;
use crate::train::Ending;
use crate::{Decimal, Outcome, Source};

/// A handful of factors need no more rows than this.
const ENOUGH_ROWS: usize = 4000;
const ROUNDS: usize = 12;
/// How firmly each factor is held to its first guess, in rows' worth of evidence.
const PRIOR: f64 = 2.0;
/// The first guess puts a class's mean score this far above the others'.
const GAP: f64 = 8.0;

/// Leaves weights as they are if every class has the rule's own, to match a hand calculation.
pub(crate) fn calibrate(plan: &Plan, endings: &mut [Ending]) {
    let is_stopped = |ending: &Ending| ending.part.outcome == Outcome::Stopped;
    let is_by_hand = |ending: &Ending| ending.part.source == Source::Last;
    if endings.len() == 1 || endings.iter().all(is_by_hand) || endings.iter().any(is_stopped) {
        return;
    }
    let factors = Evidence::new(plan, endings).factors();
    for (class, (ending, factor)) in endings.iter_mut().zip(factors).enumerate() {
        if !factor.is_normal() {
            continue;
        }
        // Two digits, so that short decimal weights stay short and pass the rows as before.
        let factor = Decimal::of(factor).rounded(2);
        let scale = |&weight: &f64| (&Decimal::of(weight) * &factor).to_f64();
        let scaled: Vec<f64> = ending.lists[0].iter().map(scale).collect();
        let problem = Problem { samples: plan.samples, class, bias: plan.options.bias };
        let sound = match ending.part.outcome {
            Outcome::Separated => problem.is_passed_by(&scaled, plan.options.margin),
            _ => scaled.iter().all(|weight| weight.is_finite()),
        };
        if sound {
            (ending.lists[0], ending.part.scale) = (scaled, factor.to_f64());
        }
    }
}

struct Evidence {
    /// Each chosen row's class and weight.
    rows: Vec<(usize, f64)>,
    /// For each class, its score on each chosen row.
    scores: Vec<Vec<f64>>,
}

impl Evidence {
    fn new(plan: &Plan, endings: &[Ending]) -> Self {
        let samples = plan.samples;
        let count = samples.rows().min(ENOUGH_ROWS.max(50 * endings.len()));
        // A stride of the golden ratio falls in step with no pattern in the labels.
        let spread =
            |at: usize| (at as f64 * 0.618_033_988_749_895).fract() * samples.rows() as f64;
        let chosen =
            (0..count).map(|at| if count == samples.rows() { at } else { spread(at) as usize });
        let mut evidence = Self { rows: Vec::new(), scores: vec![Vec::new(); endings.len()] };
        vectorised!(simd => for row in chosen {
            evidence.rows.push((samples.labels()[row] as usize, samples.weight(row)));
            for (scores, ending) in evidence.scores.iter_mut().zip(endings) {
                let (bias, slopes) = ending.lists[0].split_at(plan.options.bias.into());
                scores.push(bias.iter().sum::<f64>() + dot_row(simd, samples.matrix().row(row), slopes));
            }
        });
        evidence
    }

    /// Damped Newton steps on the logarithm of each factor in turn.
    fn factors(&self) -> Vec<f64> {
        let guesses: Vec<f64> =
            (0..self.scores.len()).map(|class| self.first_guess(class)).collect();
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
            let mut totals: Vec<f64> =
                (0..self.rows.len()).map(|at| odds.iter().map(|odds| odds[at]).sum()).collect();
            for (class, log) in logs.iter_mut().enumerate() {
                let factor = guesses[class] * libm::exp(*log);
                let (mut slope, mut curvature) = (PRIOR * *log, PRIOR);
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
        guesses.iter().zip(logs).map(|(guess, log)| guess * libm::exp(log)).collect()
    }

    fn first_guess(&self, class: usize) -> f64 {
        let mean = |inside: bool| {
            let chosen = self
                .rows
                .iter()
                .zip(&self.scores[class])
                .filter(|(row, _)| (row.0 == class) == inside);
            let (sum, count) =
                chosen.fold((0.0, 0.0), |(sum, count), (_, score)| (sum + score, count + 1.0));
            sum / f64::max(count, 1.0)
        };
        // A line that tells little has a small gap, which must not blow up its scores.
        let (inside, outside) = (mean(true), mean(false));
        let guess = GAP / (inside - outside).max(outside.abs());
        if guess.is_normal() { guess } else { 1.0 }
    }
}
