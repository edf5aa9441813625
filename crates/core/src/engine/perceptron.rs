//! The perceptron's engine: exact in scaled integers, and through the accelerator.

use super::{Engine, Loss, Position};
use crate::accelerator::abreast::LoneLine;
use crate::accelerator::{Accelerator, Stretch, Tell};
use crate::methods::passes::{self, Visits};
use crate::methods::with_perceptron;
use crate::rule::errors::weighted_errors;
use crate::rule::plan::Plan;
use crate::rule::weights::Weights;
use crate::{Inexact, Outcome, Result};

pub(super) struct Accelerated<'a> {
    weights: Weights<'a>,
    accelerator: Accelerator<'a>,
}

impl<'a> Accelerated<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize, keeps_mean: bool) -> Self {
        Self { weights: Weights::new(plan, part, keeps_mean), accelerator: Accelerator::default() }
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
        Ok(if decays || self.weights.strict { 1 } else { self.weights.headroom })
    }

    fn visit(&mut self, stretch: Stretch, clock: u64) -> Visits {
        let (plan, weights) = (self.weights.plan, &mut self.weights);
        weights.clock = clock;
        let visits = match plan.accelerated {
            true => self.accelerator.single_sample(weights, stretch, None),
            false => with_perceptron!(plan.options, plan.layout.lines, rule => {
                passes::single_sample(rule, weights, stretch.rows, stretch.most_updates)
            }),
        };
        weights.headroom -= visits.updates;
        visits
    }

    fn visit_telling(&mut self, stretch: Stretch, clock: u64, tell: Tell) -> Option<Visits> {
        self.weights.clock = clock;
        let visits = self.accelerator.single_sample(&mut self.weights, stretch, Some(tell));
        self.weights.headroom -= visits.updates;
        Some(visits)
    }

    fn lone_line(&mut self) -> Option<&mut dyn LoneLine> {
        self.weights.plan.accelerated.then_some(&mut self.weights as _)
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
        Loss {
            shortfall: self.weights.shortfall.as_mut().map_or(0.0, std::mem::take),
            penalty: 0.0,
        }
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        self.weights.held().write_to(weights);
    }

    fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        self.weights.mean(visits)
    }

    fn errors(&mut self, weights: &[f64], enough: f64) -> f64 {
        let Weights { plan, part, ref exact, .. } = self.weights;
        if plan.accelerated && self.accelerator.screen.turns_away(plan, part, weights, enough) {
            return enough;
        }
        weighted_errors(plan, part, weights, enough, exact)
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
