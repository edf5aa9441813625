//! The engine of the methods that go by how far a·y falls short: in fractions while those stay
//! short, and then in doubles.

use super::{Engine, Position};
use crate::accelerator::{self, Doubles, Stretch};
use crate::algebra::table::Table;
use crate::data::matrix::Storage;
use crate::data::number::Number;
use crate::fast::vectorised;
use crate::methods::passes::{self, Visits};
use crate::methods::{RUNAWAY, with_measuring_rule};
use crate::model::line::{Line, largest};
use crate::parallel::map_blocks;
use crate::rule::by_hand::ByHand;
use crate::rule::errors::weighted_errors;
use crate::rule::fractions::Fractions;
use crate::rule::plan::Plan;
use crate::rule::weights::Weights;
use crate::{Arithmetic, Error, Inexact, Method, Outcome, Result, Row, Worked};

/// A product of fractions takes about as long as this many multiply-adds of doubles.
const WORK_PER_FRACTION: u64 = 50;
/// With no limit and no tolerance, `lms` ends when a pass moves a by this share of its length.
const SETTLED: f64 = 1e-6;

pub(super) struct Stepwise<'a> {
    /// While there are fractions, these are their roundings.
    weights: Weights<'a>,
    fractions: Option<Fractions<'a>>,
    fraction_work: u64,
    start: Vec<f64>,
    /// The weights when this pass began, and how far the first pass moved them.
    pass_start: Vec<f64>,
    first_move: Option<f64>,
    /// A row that failed when the weights were last tested, and so probably still does.
    failing: usize,
}

impl<'a> Stepwise<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize, keeps_mean: bool) -> Self {
        let weights = Weights::new(plan, part, keeps_mean);
        let start = weights.values.to_vec();
        let fractions = plan.is_exact().then(|| Fractions::new(plan, part, &start));
        Self {
            weights,
            fractions,
            fraction_work: 0,
            pass_start: start.clone(),
            start,
            first_move: None,
            failing: 0,
        }
    }

    /// Relaxation that never overshoots may correct for ever, so with no limit it does not wait.
    fn ends_once_separated(&self) -> bool {
        let options = self.weights.plan.options;
        options.method == Method::Relaxation
            && !options.has_limit()
            && largest(&options.step) <= 1.0
    }

    fn is_separated(&mut self) -> bool {
        let (plan, rows) = (self.weights.plan, self.weights.plan.samples().rows());
        let line = vec![Line::new(&self.weights.values, true)];
        let by_hand = ByHand::new(plan.samples(), plan.options, self.weights.part, line);
        let failing =
            (self.failing..rows).chain(0..self.failing).find(|&row| by_hand.is_mistake(row));
        self.failing = failing.unwrap_or(0);
        failing.is_none()
    }

    fn ending(&self) -> Outcome {
        match self.has_diverged() {
            true => Outcome::Limit,
            false if self.weights.separate() => Outcome::Separated,
            false => Outcome::Fitted,
        }
    }

    /// Follows an update of the fractions. The doubles make it too, for the sake of their mean.
    fn follow_fractions(&mut self, clock: u64) {
        let Some(fractions) = &self.fractions else { return };
        self.weights
            .add_sums(&accelerator::sum(&self.weights, None, &[fractions.last_terms()]), clock);
        self.weights
            .values
            .iter_mut()
            .zip(&fractions.weights)
            .for_each(|(value, exact)| *value = exact.double());
    }

    fn charge_for(&mut self, checks: usize) {
        self.fraction_work += WORK_PER_FRACTION * (checks * self.weights.values.len()) as u64;
    }

    /// Σ c·(a·y − b)².
    fn squared_error(&self, weights: &[f64]) -> f64 {
        let (plan, part) = (self.weights.plan, self.weights.part);
        let scores = Table::times(plan.samples().matrix(), &weights[1..]);
        let error = |row: usize| {
            plan.samples().sign(row, part) * (weights[0] + scores[row]) - plan.options.target(row)
        };
        (0..scores.len()).map(|row| plan.row_weight(row, part) * error(row).powi(2)).sum()
    }
}

impl Engine for Stepwise<'_> {
    fn prepare(&mut self, Position { updates, .. }: Position) -> Result<u64> {
        let plan = self.weights.plan;
        if self.weights.step.is_empty() {
            let weight =
                RUNAWAY * self.weights.reach * largest(&plan.step) * plan.samples().rows() as f64;
            if !(weight * (1.0 + plan.row_size())).is_finite() {
                return Err(Error::Overflow { value: plan.samples().survey.largest, weight });
            }
        }
        if self.weights.step.is_empty() || plan.options.decay.is_some() {
            self.weights.set_step(updates);
            self.fractions.iter_mut().for_each(|fractions| fractions.set_step(updates));
        }
        if self.fractions.take_if(|it| it.weights.iter().any(Number::is_too_long)).is_some() {
            let why = *self.weights.inexact.insert(Inexact::LongFractions(updates));
            if plan.options.arithmetic == Some(Arithmetic::Exact) {
                return Err(Error::NotExact(why));
            }
        }
        let one_by_one =
            self.fractions.is_some() || plan.options.decay.is_some() || self.ends_once_separated();
        Ok(if one_by_one { 1 } else { u64::MAX })
    }

    fn visit(&mut self, stretch: Stretch, clock: u64) -> Visits {
        let Stretch { rows, most_updates, .. } = stretch;
        let (plan, weights) = (self.weights.plan, &mut self.weights);
        if let Some(fractions) = &mut self.fractions {
            let visits = with_measuring_rule!(plan.options, rule => passes::single_sample(rule, fractions, rows, 1));
            self.charge_for(if visits.updates == 0 { rows.len() } else { visits.at_last_update });
            if visits.updates > 0 {
                self.follow_fractions(clock + visits.at_last_update as u64 - 1);
            }
            return visits;
        }
        weights.clock = clock;
        let (matrix, width) = (plan.samples().matrix(), plan.samples().features());
        let lookahead = stretch.lookahead(matrix);
        macro_rules! with_rows {
            ($row_at:expr) => {
                with_measuring_rule!(plan.options, rule => vectorised!(simd => {
                    let view = &mut Doubles { simd, weights, row_at: $row_at, lookahead };
                    passes::single_sample(rule, view, rows, most_updates)
                }))
            };
        }
        match (&matrix.storage, &matrix.picked) {
            (Storage::Doubles(all), None) => {
                let all = &all[..];
                with_rows!(|row| Row::Doubles(&all[row * width..][..width]))
            }
            _ => with_rows!(|row| matrix.row(row)),
        }
    }

    fn batch(&mut self, clock: u64, wanted: bool) -> Option<Vec<usize>> {
        let (plan, samples, weights) =
            (self.weights.plan, self.weights.plan.samples(), &self.weights);
        let sign = |row| samples.sign(row, weights.part);
        if let Some(fractions) = &mut self.fractions {
            let terms = [
                with_measuring_rule!(plan.options, rule => passes::batch(rule, fractions, 0..samples.rows(), sign)),
            ];
            let rows = passes::rows_of(&terms, wanted)?;
            fractions.apply(terms.concat());
            self.charge_for(samples.rows());
            self.follow_fractions(clock);
            return Some(rows);
        }
        let terms = map_blocks(samples.rows(), samples.matrix().mean_stored(), |rows| {
            with_measuring_rule!(plan.options, rule => vectorised!(simd => {
                let row_at = |row| samples.matrix().row(row);
                passes::batch(rule, &Doubles { simd, weights, row_at, lookahead: 0 }, rows, sign)
            }))
        });
        let rows = passes::rows_of(&terms, wanted)?;
        self.weights.add_sums(&accelerator::sum(&self.weights, None, &terms), clock);
        Some(rows)
    }

    fn clean_pass(&mut self) -> Option<Outcome> {
        Some(self.ending())
    }

    fn has_settled(&mut self, at_end_of_pass: bool) -> Option<Outcome> {
        if self.ends_once_separated() && self.is_separated() {
            return Some(Outcome::Separated);
        }
        if !(at_end_of_pass && self.heeds_passes()) {
            return None;
        }
        let (options, now) = (self.weights.plan.options, &self.weights.values[..]);
        f64::add_scaled(&mut self.pass_start, now, &-1.0);
        let moved = f64::dot(&self.pass_start, &self.pass_start).sqrt();
        self.pass_start.copy_from_slice(now);
        let tolerance = options.tol.unwrap_or(SETTLED * f64::dot(now, now).sqrt());
        let is_growing =
            moved > 2.0 * *self.first_move.get_or_insert(moved) && !options.has_limit();
        (moved < tolerance || moved == 0.0 || is_growing && self.has_diverged())
            .then(|| self.ending())
    }

    fn heeds_passes(&self) -> bool {
        let options = self.weights.plan.options;
        options.method == Method::Lms && (options.tol.is_some() || !options.has_limit())
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        self.weights.held().write_to(weights);
    }

    fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        self.weights.mean(visits)
    }

    fn errors(&mut self, weights: &[f64], enough: f64) -> f64 {
        weighted_errors(self.weights.plan, self.weights.part, weights, enough, &self.weights.exact)
    }

    fn extra_work(&self) -> u64 {
        self.weights.exact.work() + self.fraction_work
    }

    fn inexact(&self) -> Option<Inexact> {
        self.weights.inexact
    }

    /// `lms` has diverged if its step is not plainly safe, and it fits far worse than at the start.
    /// A safe batch step never makes the fit worse at all.
    fn has_diverged(&self) -> bool {
        let (plan, now) = (self.weights.plan, &self.weights.values[..]);
        if largest(now) * (1.0 + plan.row_size()) > RUNAWAY.max(largest(&self.start)) {
            return true;
        }
        let reach = largest(&self.weights.step) * self.weights.reach * (1.0 + plan.row_size());
        if plan.options.method != Method::Lms || reach <= 2.0 && plan.standardizer.is_none() {
            return false;
        }
        let error = self.squared_error(now);
        match plan.supports.row_order {
            false => error > 1.000_001 * self.squared_error(&self.start),
            true => {
                let from_zero = (0..plan.samples().rows()).map(|row| {
                    plan.row_weight(row, self.weights.part) * plan.options.target(row).powi(2)
                });
                error > 4.0 * from_zero.sum::<f64>()
                    && error > 4.0 * self.squared_error(&self.start)
                    && largest(&self.weights.step) * largest(&plan.squared_lengths()) > 2.0
            }
        }
    }

    fn working(&self) -> Vec<Worked> {
        self.fractions.as_ref().map_or(Vec::new(), Fractions::working)
    }
}
