//! The weights while they are being trained, and the bounds that keep their arithmetic honest.

use std::sync::atomic::AtomicBool;

use fearless_simd::Simd;

use super::change::{Change, Values};
use super::plan::Plan;
use super::units::{Units, in_units};
use crate::data::survey::SHORT;
use crate::fast::{Aligned, dot_row, rounding_bound, vectorised};
use crate::methods::{Correction, Trainable};
use crate::model::exact::ExactScorer;
use crate::model::line::largest;
use crate::{Arithmetic, Error, Inexact, Result, Row};

/// The bounds are renewed at most once in this many checks.
const CHECKS_PER_RENEWAL: usize = 1024;

pub(crate) struct Weights<'a> {
    pub plan: &'a Plan<'a>,
    pub part: usize,
    /// The lists in turn, in the unit `units.weight`.
    pub values: Aligned,
    /// Σ (visits before a change) × (the change), from which the mean weights follow.
    pub lag: Option<Aligned>,
    /// Visits made before the present stretch of rows.
    pub clock: u64,
    /// The next update's step, in the unit `units.step`.
    pub step: Vec<f64>,
    /// In the unit `units.weight`.
    pub margin: f64,
    pub units: Units,
    pub is_exact: bool,
    pub inexact: Option<Inexact>,
    /// No way of summing a·y in doubles errs by more than this.
    pub doubt: f64,
    /// For how many more updates `doubt` holds and no weight can outgrow its arithmetic.
    pub headroom: u64,
    /// Set once floating point has passed a row by so little that rounding may be the cause.
    pub passed_narrowly: AtomicBool,
    /// Whether a row must also pass exactly, because rounding has faked a clean pass.
    pub strict: bool,
    pub exact: ExactScorer<'a>,
    /// The most that one update at step 1 can move a weight, in the data's units.
    pub reach: f64,
    /// If it is tallied, how far in all the rows corrected for fell short of the margin.
    pub shortfall: Option<f64>,
    rows_are_weighted: bool,
}

/// Weights as they are held, in some unit.
#[derive(Clone, Copy)]
pub(crate) struct Held<'a> {
    pub values: &'a [f64],
    pub unit: f64,
}

impl Held<'_> {
    /// Sets `weights` to these, in the data's units.
    #[inline(always)]
    pub fn write_to(self, weights: &mut Vec<f64>) {
        weights.resize(self.values.len(), 0.0);
        for (weight, value) in weights.iter_mut().zip(self.values) {
            *weight = if self.unit == 1.0 { *value } else { value / self.unit } + 0.0;
        }
    }
}

impl<'a> Weights<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize, keeps_mean: bool) -> Self {
        let (samples, options) = (plan.samples(), plan.options);
        let units = plan.units.unwrap_or(Units::ONES);
        let mut values = Aligned::zeros(plan.layout.lines * plan.width());
        for (line, list) in
            values.chunks_mut(plan.width()).zip(plan.layout.lists_of(part, &options.init))
        {
            let pairs = line.iter_mut().zip(plan.inner(list));
            pairs.for_each(|(value, start)| *value = in_units(start, units.weight));
        }

        let per_update = |weights: &[f64]| match plan.rows_per_update() {
            1 => largest(weights),
            _ => weights.iter().sum(),
        };
        let unweighted = plan.rows_per_update() as f64;
        let row_weights = samples.all_weights().map(per_update).sum::<f64>().max(unweighted);
        let row_reach = match &plan.standardizer {
            Some(standardizer) => standardizer.reach(samples.survey.largest),
            None => samples.survey.largest.max(options.bias.into()),
        };
        Self {
            plan,
            part,
            lag: keeps_mean.then(|| Aligned::zeros(values.len())),
            values,
            clock: 0,
            step: Vec::new(),
            margin: in_units(options.margin, units.weight),
            units,
            is_exact: plan.units.is_some(),
            inexact: plan.inexact,
            doubt: 0.0,
            headroom: 0,
            passed_narrowly: AtomicBool::new(false),
            strict: false,
            exact: ExactScorer::new(samples.matrix()),
            reach: row_weights * row_reach,
            shortfall: options.tallies_loss(plan.layout.lines).then_some(0.0),
            rows_are_weighted: samples.all_weights().next().is_some(),
        }
    }

    /// Takes up the step that follows so many updates.
    pub fn set_step(&mut self, updates: u64) {
        let steps = self.plan.options.decayed(&self.plan.step, updates + 1);
        self.step.clear();
        self.step.extend(steps.map(|step| in_units(step, self.units.step)));
    }

    /// Renews `doubt` and `headroom`. Leaves exact arithmetic if the next update could outgrow it.
    pub fn renew_bounds(&mut self, updates: u64) -> Result<()> {
        let (plan, matrix) = (self.plan, self.plan.samples().matrix());
        self.set_step(updates);
        let growth = 1.001 * self.reach * largest(&self.step) / self.units.step * self.units.weight;
        let now = largest(&self.values);
        let row_size = 1.0 + plan.row_size();
        let ceiling = if self.is_exact { SHORT } else { f64::MAX / 8.0 / row_size };
        let room = ((ceiling - now) / growth) as u64;
        if room == 0 && now + growth >= ceiling || now.is_nan() {
            return self.leave_exact(updates, now + growth);
        }
        // Renewing reads every weight, which should cost less than the updates in between do.
        let checks = CHECKS_PER_RENEWAL.max(8 * matrix.columns() / matrix.mean_stored().max(1));
        self.headroom = room.min((checks / plan.rows_per_update()) as u64).max(1);
        let bound = now + self.headroom as f64 * growth + f64::MIN_POSITIVE;
        let terms = plan.samples().survey.longest_row;
        self.doubt = rounding_bound(terms, bound * row_size + self.margin);
        Ok(())
    }

    fn leave_exact(&mut self, updates: u64, weight: f64) -> Result<()> {
        if !self.is_exact {
            return Err(Error::Overflow { value: self.plan.samples().survey.largest, weight });
        }
        let why = if updates == 0 { Inexact::LongDecimals } else { Inexact::Outgrown(updates) };
        if self.plan.options.arithmetic == Some(Arithmetic::Exact) {
            return Err(Error::NotExact(why));
        }
        let lag = self.lag.iter_mut().flat_map(|lag| lag.iter_mut());
        self.values.iter_mut().chain(lag).for_each(|value| *value /= self.units.weight);
        (self.is_exact, self.inexact) = (false, Some(why));
        (self.units, self.margin) = (Units::ONES, self.plan.options.margin);
        self.renew_bounds(updates)
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[f64] {
        &self.values[line * self.plan.width()..][..self.plan.width()]
    }

    /// So many times a row's (1, x), and times its weight.
    #[inline(always)]
    pub fn change<'r>(&self, row: usize, values: Row<'r>, times: f64) -> Change<'r> {
        let factor = match self.rows_are_weighted {
            true => {
                times * in_units(self.plan.row_weight(row, self.part), self.units.sample_weight)
            }
            false => times,
        };
        let bias_input = if self.plan.options.bias { self.units.data } else { 0.0 };
        Change { bias_input, row: Values::Stored(values), unit: self.units.data, factor }
    }

    /// a ← a + ρ∘change, after so many visits of the present stretch.
    #[inline(always)]
    pub fn add(&mut self, line: usize, change: Change, place: usize) {
        let span = line * self.plan.width()..(line + 1) * self.plan.width();
        let lag = self.lag.as_deref_mut().map(|lag| (lag, (self.clock + place as u64) as f64));
        for (list, times) in [(&mut *self.values, 1.0)].into_iter().chain(lag) {
            let change = Change { factor: change.factor * times, ..change };
            change.add_to(&mut list[span.clone()], &self.step, self.plan.standardizer.as_ref());
        }
    }

    /// To be called before the only line is corrected for a row.
    #[inline(always)]
    pub fn tally<S: Simd>(&mut self, simd: S, row: usize, values: Row) {
        if let Some(shortfall) = &mut self.shortfall {
            let score = dot_row(simd, values, &self.values[1..]) + self.values[0];
            let product = self.plan.samples().sign(row, self.part) * score;
            *shortfall += ((self.margin - product) / self.units.weight).max(0.0);
        }
    }

    /// Adds so many times a row's (1, x) to a line.
    #[inline(never)]
    pub fn add_row(&mut self, row: usize, line: usize, times: f64, place: usize) {
        let values = self.plan.samples().matrix().row(row);
        vectorised!(simd => {
            self.tally(simd, row, values);
            self.add(line, self.change(row, values, times), place);
        });
    }

    /// The batch rule's update, after so many passes.
    pub fn add_sums(&mut self, sums: &[f64], passes: u64) {
        self.clock = passes;
        vectorised!(_ => for (line, sum) in sums.chunks(self.plan.width()).enumerate() {
            self.add(line, Change::by(sum), 0);
        });
    }

    #[inline(always)]
    pub fn held(&self) -> Held<'_> {
        Held { values: &self.values, unit: self.units.weight }
    }

    /// Whether these weights, in floating point, pass every row exactly.
    pub fn separate(&self) -> bool {
        self.plan.separates(self.part, self.values.chunks(self.plan.width()))
    }

    /// The mean of the weights held after each of `visits` visits, if it was kept.
    pub fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        let (visits, unit) = (visits.max(1) as f64, self.units.weight);
        let mean = |(weight, lag): (&f64, &f64)| (weight * visits - lag) / (visits * unit);
        Some(self.values.iter().zip(self.lag.as_deref()?).map(mean).collect())
    }
}

impl Trainable<f64> for Weights<'_> {
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, place: usize) {
        for (line, times) in correction.by_line(self.plan.samples().sign(row, self.part)) {
            self.add_row(row, line, times, place);
        }
    }
}
