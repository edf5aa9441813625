//! The perceptron's engine under a penalty.
//!
//! The weights are a scale times the slopes that are stored, so shrinking them all takes one
//! multiplication. Every operation on them is scikit-learn's, in its order, since rounding settles ties.

mod dense;
mod sparse;

use std::cell::Cell;
use std::cmp::Ordering;

use fearless_simd::Simd;

use super::{Engine, Loss, Position};
use crate::accelerator::Stretch;
use crate::data::samples::sign;
use crate::fast::{prefetch_row, rounding_bound, vectorised};
use crate::methods::passes::{self, Visits};
use crate::methods::penalty::{Norms, Pull};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Correction, OneLine, Trainable};
use crate::model::exact::ExactScorer;
use crate::model::line::largest;
use crate::rule::errors::weighted_errors;
use crate::rule::plan::Plan;
use crate::{Error, Inexact, Outcome, Result, Row};

/// Below this, the scale is multiplied into the slopes.
const SMALLEST_SCALE: f64 = 1e-9;
/// Before it is asked again, the engine makes at most this many updates.
const MOST_UPDATES: u64 = 4096;

/// The weights but for the bias, before their scale.
trait Slopes: Send {
    fn get(&self, column: usize) -> f64;
    /// Their product with a row, summed in any order.
    fn dot<S: Simd>(&self, simd: S, row: Row) -> f64;
    fn add(&mut self, row: Row, factor: f64);
    fn norms<S: Simd>(&self, simd: S) -> Norms;
    /// Ends a visit, with the L1 part of the penalty.
    fn charge(&mut self, charge: f64, scale: f64);
    fn multiply(&mut self, factor: f64);
    /// A hint of a row that comes soon.
    #[inline(always)]
    fn expect(&self, _row: Row) {}
}

pub(super) fn start<'a>(plan: &'a Plan<'a>, part: usize) -> Box<dyn Engine + 'a> {
    let start = plan.layout.lists_of(part, &plan.options.init).next();
    let start = start.map_or_else(|| vec![0.0; plan.width()], |list| plan.inner(list));
    let (pull, slopes) = (plan.options.pull(), &start[1..]);
    if plan.samples().matrix().is_sparse() {
        let slopes = sparse::Lazy::new(slopes, pull, plan.options.tallies_loss(1));
        Box::new(Penalised::new(plan, part, &start, slopes))
    } else {
        Box::new(Penalised::new(plan, part, &start, dense::Eager::new(slopes, pull.charge > 0.0)))
    }
}

struct Penalised<'a, T> {
    plan: &'a Plan<'a>,
    part: usize,
    bias: f64,
    slopes: T,
    scale: f64,
    /// No slope is larger.
    steepest: f64,
    /// The most that one update at step 1 can move a weight.
    reach: f64,
    step: f64,
    pull: Pull,
    /// Those of the weights after the last correction, shrunk since by the L2 part alone.
    norms: Norms,
    /// The sums over this pass of how far rows fell short, and of the norms.
    shortfall: f64,
    summed_norms: Norms,
    tallies: bool,
}

impl<'a, T: Slopes> Penalised<'a, T> {
    fn new(plan: &'a Plan<'a>, part: usize, start: &[f64], slopes: T) -> Self {
        let heaviest = plan.samples().all_weights().map(largest).fold(1.0, f64::max);
        Self {
            plan,
            part,
            bias: start[0],
            norms: vectorised!(simd => slopes.norms(simd)),
            slopes,
            scale: 1.0,
            steepest: largest(&start[1..]),
            reach: heaviest * plan.samples().survey.largest.max(1.0),
            step: plan.step[0],
            pull: plan.options.pull(),
            shortfall: 0.0,
            summed_norms: Norms::default(),
            tallies: plan.options.tallies_loss(1),
        }
    }

    #[cold]
    fn score_in_order(&self, row: Row) -> f64 {
        let sum = row.entries().fold(0.0, |sum, (column, x)| sum + self.slopes.get(column) * x);
        sum * self.scale + self.bias
    }

    /// The L2 part of the penalty.
    #[inline(always)]
    fn shrink(&mut self) {
        self.summed_norms.squares += self.norms.squares;
        self.summed_norms.magnitudes += self.norms.magnitudes;
        self.norms = self.norms.times(self.pull.factor);
        self.scale *= self.pull.factor;
        if self.scale < SMALLEST_SCALE {
            self.slopes.multiply(self.scale);
            (self.steepest, self.scale) = (self.steepest * self.scale, 1.0);
        }
    }

    fn write_with_scale(&self, scale: f64, weights: &mut Vec<f64>) {
        let slopes = (0..self.plan.width() - 1).map(|column| scale * self.slopes.get(column) + 0.0);
        weights.clear();
        weights.extend([self.bias].into_iter().chain(slopes));
    }
}

/// The weights as the loop sees them.
struct View<'v, 'a, S, T> {
    simd: S,
    weights: &'v mut Penalised<'a, T>,
    row_size: f64,
    lookahead: usize,
    /// The a·y of the row being visited, and whether it has been corrected for.
    product: Cell<f64>,
    is_corrected: bool,
}

impl<S: Simd, T: Slopes> OneLine for View<'_, '_, S, T> {
    #[inline(always)]
    fn against_margin(&self, row: usize) -> Ordering {
        let Penalised { plan, bias, ref slopes, scale, steepest, .. } = *self.weights;
        let (values, margin) = (plan.samples().matrix().row(row), plan.options.margin);
        let sign = sign(self.is_positive(row));
        let mut product = sign * (slopes.dot(self.simd, values) * scale + bias);
        let size = steepest * scale * self.row_size + bias.abs() + margin;
        if (product - margin).abs() <= rounding_bound(values.stored(), size) {
            product = sign * self.weights.score_in_order(values);
        }
        self.product.set(product);
        product.partial_cmp(&margin).unwrap_or(Ordering::Less)
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.weights.plan.samples().labels()[row] as usize == self.weights.part
    }
}

impl<S: Simd, T: Slopes> Trainable<f64> for View<'_, '_, S, T> {
    #[inline(always)]
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, _: usize) {
        let (sign, weights) = (sign(self.is_positive(row)), &mut *self.weights);
        let (plan, samples) = (weights.plan, weights.plan.samples());
        weights.shortfall += plan.options.margin - self.product.get();
        weights.shrink();
        self.is_corrected = true;
        for (_, times) in correction.by_line(sign) {
            let gain = weights.step * times * plan.row_weight(row, weights.part);
            weights.slopes.add(samples.matrix().row(row), gain / weights.scale);
            weights.steepest += gain.abs() / weights.scale * samples.survey.largest;
            weights.bias += gain * f64::from(plan.options.bias);
            if weights.tallies && gain != 0.0 {
                weights.norms = weights.slopes.norms(self.simd).times(weights.scale);
            }
        }
    }

    #[inline(always)]
    fn after_visit(&mut self) {
        if !std::mem::take(&mut self.is_corrected) {
            self.weights.shrink();
        }
        self.weights.slopes.charge(self.weights.pull.charge, self.weights.scale);
    }

    #[inline(always)]
    fn expect(&mut self, rows: &[u32]) {
        if let Some(&row) = rows.get(self.lookahead) {
            prefetch_row(self.weights.plan.samples().matrix().row(row as usize));
        }
        if let Some(&row) = rows.get(2) {
            self.weights.slopes.expect(self.weights.plan.samples().matrix().row(row as usize));
        }
    }
}

impl<T: Slopes> Engine for Penalised<'_, T> {
    fn prepare(&mut self, _: Position) -> Result<u64> {
        let (plan, samples) = (self.plan, self.plan.samples());
        let growth = MOST_UPDATES as f64 * self.step * self.reach / SMALLEST_SCALE;
        let weight = self.steepest + self.bias.abs() + growth;
        if !(weight * (1.0 + plan.row_size())).is_finite() {
            return Err(Error::Overflow { value: samples.survey.largest, weight });
        }
        Ok(MOST_UPDATES)
    }

    fn visit(&mut self, stretch: Stretch, _: u64) -> Visits {
        let (rule, row_size) = (&Perceptron::new(self.plan.options), self.plan.row_size());
        let lookahead = stretch.lookahead(self.plan.samples().matrix());
        let (product, is_corrected) = Default::default();
        vectorised!(simd => {
            let view = &mut View { simd, weights: self, row_size, lookahead, product, is_corrected };
            passes::single_sample(rule, view, stretch.rows, stretch.most_updates)
        })
    }

    fn batch(&mut self, _: u64, _: bool) -> Option<Vec<usize>> {
        unreachable!("a penalty is refused under the batch rule")
    }

    fn clean_pass(&mut self) -> Option<Outcome> {
        None
    }

    fn take_loss(&mut self) -> Loss {
        let penalty = self.plan.options.cost(std::mem::take(&mut self.summed_norms));
        Loss { shortfall: std::mem::take(&mut self.shortfall), penalty }
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        self.write_with_scale(self.scale, weights);
    }

    /// scikit-learn leaves the scale out here, and the pass at which it stops depends on that.
    fn write_weights_to_validate(&self, weights: &mut Vec<f64>) {
        self.write_with_scale(1.0, weights);
    }

    fn mean(&self, _: u64) -> Option<Vec<f64>> {
        None
    }

    fn errors(&mut self, weights: &[f64], enough: f64) -> f64 {
        let exact = &ExactScorer::new(self.plan.samples().matrix());
        weighted_errors(self.plan, self.part, weights, enough, exact)
    }

    fn extra_work(&self) -> u64 {
        0
    }

    fn inexact(&self) -> Option<Inexact> {
        self.plan.inexact
    }
}
