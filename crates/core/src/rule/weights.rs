//! The weights while they are being trained, and the bounds that keep their arithmetic honest.

use std::sync::atomic::{AtomicBool, AtomicU64};

use fearless_simd::Simd;

use super::Plan;
use super::plan::{Units, in_units};
use super::referee::Referee;
use super::step::{Correction, Values};
use crate::kernel::{Aligned, Coarse, Sketch, rounding_bound, vectorised};
use crate::score::largest;
use crate::survey::SHORT;
use crate::{Arithmetic, Error, Inexact, Result, Row, Rule};

const NO_UNITS: Units = Units { data: 1.0, sample_weight: 1.0, step: 1.0, weight: 1.0 };
/// The bounds are renewed at most once in this many updates.
const UPDATES_PER_REVIEW: usize = 1024;

pub(super) struct Weights {
    /// The lists in turn, each with its bias first, in the unit `units().weight`.
    pub values: Aligned,
    /// Σ (visits before a change) × (the change), from which the mean weights follow.
    pub lag: Option<Aligned>,
    /// The next update's step, in the unit `units().step`.
    pub step: Vec<f64>,
    pub referee: Referee,
    /// A score further than this from the margin needs no referee.
    pub doubt: f64,
    /// For how many more updates `doubt` holds and no weight can outgrow its arithmetic.
    pub headroom: u64,
    pub inexact: Option<Inexact>,
    /// Each list rounded for the sketch, while that is in use.
    pub coarse: Vec<Coarse>,
    /// How many rows the sketch has failed to settle lately.
    pub left_open: AtomicU64,
    /// The most that one update at step 1 can move a weight, in the data's units.
    reach: f64,
}

impl Weights {
    pub fn new(plan: &Plan, part: usize, average: bool) -> Self {
        let Plan { samples, options, units, inexact, .. } = *plan;
        let unit = units.unwrap_or(NO_UNITS);
        let mut values = Aligned::zeros(plan.lines * plan.width());
        values
            .iter_mut()
            .zip(plan.start(part))
            .for_each(|(value, start)| *value = in_units(start, unit.weight));
        let referee = Referee {
            units,
            margin: in_units(options.margin, unit.weight),
            ties: options.ties,
            passed_narrowly: AtomicBool::new(false),
            strict: false,
        };
        let row_weights = match (options.rule, samples.weights()) {
            (Rule::Single, weights) => weights.map_or(1.0, largest),
            (Rule::Batch, weights) => weights.map_or(samples.rows() as f64, |all| all.iter().sum()),
        };
        let row_reach = match &plan.standardizer {
            Some(standardizer) => standardizer.reach(samples.survey.largest),
            None => samples.survey.largest.max(options.bias.into()),
        };
        Self {
            lag: average.then(|| Aligned::zeros(values.len())),
            values,
            step: plan.step_at(1).map(|step| in_units(step, unit.step)).collect(),
            referee,
            doubt: 0.0,
            headroom: 0,
            inexact,
            coarse: Vec::new(),
            left_open: AtomicU64::new(0),
            reach: row_weights * row_reach,
        }
    }

    #[inline(always)]
    pub fn units(&self) -> Units {
        self.referee.units.unwrap_or(NO_UNITS)
    }

    /// Renews `doubt` and `headroom`. Leaves exact arithmetic if the next update could outgrow it.
    pub fn review(&mut self, plan: &Plan, updates: u64) -> Result<()> {
        let matrix = plan.samples.matrix();
        let step = plan.step_at(updates + 1).fold(0.0, f64::max);
        let growth = 1.001 * self.reach * step * self.units().weight;
        let now = largest(&self.values);
        let row_size = 1.0 + plan.row_size();
        let ceiling = if self.referee.units.is_some() { SHORT } else { f64::MAX / 8.0 / row_size };
        let room = ((ceiling - now) / growth) as u64;
        if room == 0 && now + growth >= ceiling || now.is_nan() {
            return self.leave_exact(plan, updates, now + growth);
        }
        let between_reviews = match plan.options.rule {
            Rule::Single => {
                UPDATES_PER_REVIEW.max(8 * matrix.columns() / matrix.mean_stored().max(1))
            }
            Rule::Batch => UPDATES_PER_REVIEW / matrix.rows(),
        };
        self.headroom = room.min(between_reviews as u64).max(1);
        let bound = now + self.headroom as f64 * growth + f64::MIN_POSITIVE;
        self.doubt = rounding_bound(matrix.columns(), bound * row_size + self.referee.margin);
        Ok(())
    }

    fn leave_exact(&mut self, plan: &Plan, updates: u64, weight: f64) -> Result<()> {
        let Some(units) = self.referee.units.take() else {
            return Err(Error::Overflow { value: plan.samples.survey.largest, weight });
        };
        let why = if updates == 0 { Inexact::LongDecimals } else { Inexact::Outgrown(updates) };
        if plan.options.arithmetic == Some(Arithmetic::Exact) {
            return Err(Error::NotExact(why));
        }
        self.inexact = Some(why);
        let scaled =
            self.values.iter_mut().chain(self.lag.iter_mut().flat_map(|lag| lag.iter_mut()));
        scaled.for_each(|value| *value /= units.weight);
        self.referee.margin = plan.options.margin;
        self.step.clone_from(&plan.step);
        self.use_sketch(plan, !self.coarse.is_empty());
        self.review(plan, updates)
    }

    pub fn use_sketch(&mut self, plan: &Plan, wanted: bool) {
        self.coarse.resize(if wanted { plan.lines } else { 0 }, Coarse::default());
        vectorised!(simd => for line in 0..self.coarse.len() {
            self.round_line(simd, plan, line);
        });
    }

    /// Brings a list's rounded form up to date, if there is one.
    #[inline(always)]
    pub fn round_line<S: Simd>(&mut self, simd: S, plan: &Plan, line: usize) {
        if let Some(coarse) = self.coarse.get_mut(line) {
            let weights = &self.values[line * plan.width()..][..plan.width()];
            coarse.set(simd, weights[0], &weights[1..]);
        }
    }

    #[inline(always)]
    pub fn sketch<'p>(&self, plan: &'p Plan) -> Option<&'p Sketch> {
        if self.coarse.is_empty() { None } else { plan.sketch() }
    }

    /// The correction for a mistake on one row, whose class has this `sign`.
    #[inline(always)]
    pub fn correction<'r>(
        &self,
        plan: &Plan,
        index: usize,
        row: Row<'r>,
        sign: f64,
    ) -> Correction<'r> {
        let units = self.units();
        let factor = match plan.samples.weights() {
            Some(weights) => sign * in_units(weights[index], units.sample_weight),
            None => sign,
        };
        let lead = if plan.options.bias { units.data } else { 0.0 };
        Correction { lead, row: Values::Stored(row), unit: units.data, factor }
    }

    #[inline(always)]
    pub fn add(&mut self, plan: &Plan, line: usize, correction: Correction, visits_before: u64) {
        let span = line * plan.width()..(line + 1) * plan.width();
        let lag = self.lag.as_deref_mut().map(|lag| (lag, visits_before as f64));
        for (list, times) in [(&mut *self.values, 1.0)].into_iter().chain(lag) {
            let correction = Correction { factor: correction.factor * times, ..correction };
            correction.add_to(&mut list[span.clone()], &self.step, plan.standardizer.as_ref());
        }
    }

    /// The weights in the data's units.
    pub fn current(&self) -> impl Iterator<Item = f64> {
        let unit = self.units().weight;
        self.values.iter().map(move |weight| weight / unit + 0.0)
    }

    /// The mean of the weights held after each of `visits` visits, if it was kept.
    pub fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        let (visits, unit) = (visits.max(1) as f64, self.units().weight);
        let mean = |(weight, lag): (&f64, &f64)| (weight * visits - lag) / (visits * unit);
        let means: Vec<f64> = self.values.iter().zip(self.lag.as_deref()?).map(mean).collect();
        largest(&means).is_finite().then_some(means)
    }
}
