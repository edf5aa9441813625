//! The perceptron's engine: exact in scaled integers, and through the accelerator.

use super::{Engine, Loss, Position};
use crate::accelerator::{Accelerator, Stretch};
use crate::methods::passes::{self, Visits};
use crate::methods::with_perceptron;
use crate::rule::errors::weighted_errors;
use crate::rule::plan::Plan;
use crate::rule::weights::Weights;
use crate::{Inexact, Outcome, Result};

pub(super) struct Accelerated<'a> {
    weights: Weights<'a>,
    accelerator: Accelerator<'a>,
    /// The loss so far, if it is tallied. Updates are then made one by one.
    shortfall: Option<f64>,
}

impl<'a> Accelerated<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize, keeps_mean: bool) -> Self {
        let shortfall = plan.options.tallies_loss(plan.layout.lines).then_some(0.0);
        Self {
            weights: Weights::new(plan, part, keeps_mean),
            accelerator: Accelerator::default(),
            shortfall,
        }
    }
}

impl Engine for Accelerated<'_> {
    fn prepare(&mut self, Position { counts, updates, ahead }: Position) -> Result<u64> {
        let decays = self.weights.plan.options.decay.is_some();
        if self.weights.headroom == 0 {
            self.weights.renew_bounds(updates)?;
            self.accelerator.catch_up(&self.weights);
        } else if decays {
            self.weights.set_step(updates);
        }
        self.accelerator.choose_shortcuts(&self.weights, counts, ahead);
        // Once close calls are exact they are slow, and an allowance must see each one's work.
        Ok(if decays || self.weights.strict || self.shortfall.is_some() {
            1
        } else {
            self.weights.headroom
        })
    }

    fn visit(&mut self, stretch: Stretch, clock: u64) -> Visits {
        let (plan, weights) = (self.weights.plan, &mut self.weights);
        weights.clock = clock;
        let visits = match plan.accelerated {
            true => self.accelerator.single_sample(weights, stretch),
            false => with_perceptron!(plan.options, plan.layout.lines, rule => {
                passes::single_sample(rule, weights, stretch.rows, stretch.most_updates)
            }),
        };
        weights.headroom -= visits.updates;
        if let Some(shortfall) = self.shortfall.as_mut().filter(|_| visits.updates > 0) {
            *shortfall +=
                weights.shortfall_before(stretch.rows[visits.at_last_update - 1] as usize);
        }
        visits
    }

    fn batch(&mut self, clock: u64, wanted: bool) -> Option<Vec<usize>> {
        let (plan, samples, weights) =
            (self.weights.plan, self.weights.plan.samples(), &self.weights);
        let terms = match plan.accelerated {
            true => self.accelerator.batch(weights),
            false => with_perceptron!(plan.options, plan.layout.lines, rule => {
                vec![passes::batch(rule, weights, 0..samples.rows(), |row| samples.sign(row, weights.part))]
            }),
        };
        let rows = passes::rows_of(&terms, wanted)?;
        self.weights.add_sums(&self.accelerator.sum(&self.weights, &terms), clock);
        self.weights.headroom -= 1;
        self.accelerator.catch_up(&self.weights);
        Some(rows)
    }

    fn clean_pass(&mut self) -> Option<Outcome> {
        let weights = &mut self.weights;
        let is_suspect = *weights.passed_narrowly.get_mut() && !weights.strict;
        if is_suspect && !weights.separate() {
            weights.strict = true;
            return None;
        }
        Some(Outcome::Separated)
    }

    fn take_loss(&mut self) -> Loss {
        Loss { shortfall: self.shortfall.as_mut().map_or(0.0, std::mem::take), penalty: 0.0 }
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        self.weights.write_to(weights);
    }

    fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        self.weights.mean(visits)
    }

    fn errors(&mut self, weights: &[f64], enough: f64) -> f64 {
        weighted_errors(self.weights.plan, self.weights.part, weights, enough, &self.weights.exact)
    }

    fn extra_work(&self) -> u64 {
        self.weights.exact.work()
    }

    fn inexact(&self) -> Option<Inexact> {
        self.weights.inexact
    }

    #[cfg(test)]
    fn accelerator(&self) -> Option<&Accelerator<'_>> {
        Some(&self.accelerator)
    }
}
