//! Penalties, as in scikit-learn's perceptron. The run descends the loss plus
//! α((1 − r)·½Σw² + r·Σ|w|), where r is the share of L1 and the bias is left out.
//!
//! At every visit to a row, right or wrong, w ← (1 − ρα(1 − r))w before any correction, and after it
//! each weight moves ραr toward zero. None crosses zero: what it could not pay it owes, and pays when
//! it can (Tsuruoka, Tsujii and Ananiadou, 2009).

use std::num::NonZeroU64;

use crate::fast::vectorised;
use crate::{Options, Penalty};

/// What a penalty does at one visit.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    /// What every weight is multiplied by.
    pub factor: f64,
    /// How far every weight then moves toward zero.
    pub charge: f64,
    /// −ln `factor`.
    pub rate: f64,
}

impl Pull {
    /// The sum of so many charges, each shrunk by the visits after it. The count need not be whole.
    fn charges(self, visits: f64) -> f64 {
        match self.factor {
            1.0 => self.charge * visits,
            _ => self.charge * libm::expm1(-self.rate * visits) / (self.factor - 1.0),
        }
    }

    /// After how many visits the charges have used up a weight of this size, if it is left alone.
    #[inline(always)]
    pub fn visits_to_zero(self, size: f64) -> f64 {
        match self.factor {
            _ if self.charge == 0.0 || self.factor == 0.0 => f64::INFINITY,
            1.0 => size / self.charge,
            _ => libm::log1p(size / self.charge * (1.0 - self.factor)) / self.rate,
        }
    }

    /// What a weight that lasted for a `lifetime` of visits owes after so many.
    #[inline(always)]
    pub fn unpaid(self, lifetime: f64, visits: f64) -> f64 {
        let last = (lifetime as u64 + 1) as f64;
        self.charges(last - lifetime) + self.charge * (visits - last)
    }
}

/// Σw² and Σ|w|.
#[derive(Clone, Copy, Default)]
pub(crate) struct Norms {
    pub squares: f64,
    pub magnitudes: f64,
}

impl Norms {
    #[inline(always)]
    pub fn times(self, factor: f64) -> Self {
        Self { squares: self.squares * (factor * factor), magnitudes: self.magnitudes * factor }
    }

    /// With one more weight, or if `count` is −1 without it.
    #[inline(always)]
    pub fn with(self, count: f64, weight: f64) -> Self {
        let squares = self.squares + count * weight * weight;
        Self { squares, magnitudes: self.magnitudes + count * weight.abs() }
    }
}

impl Options {
    fn share_of_l1(&self) -> f64 {
        match self.penalty {
            Some(Penalty::L1) => 1.0,
            Some(Penalty::ElasticNet) => self.l1_ratio,
            Some(Penalty::L2) | None => 0.0,
        }
    }

    pub(crate) fn pull(&self) -> Pull {
        let (share, alpha) = (self.share_of_l1(), self.penalty.map_or(0.0, |_| self.alpha));
        let step = self.step.first().copied().unwrap_or(0.0);
        let factor = (1.0 - (1.0 - share) * step * alpha).max(0.0);
        Pull { factor, charge: share * step * alpha, rate: libm::log(factor).abs() }
    }

    /// What the penalty adds to the loss.
    pub(crate) fn cost(&self, Norms { squares, magnitudes }: Norms) -> f64 {
        let share = self.share_of_l1();
        self.alpha * ((1.0 - share) * 0.5 * squares + share * magnitudes)
    }

    /// Does to weights what the penalty does in so many visits to rows that are zero in their
    /// columns. A batch can then be trained on its own columns alone.
    pub fn penalise(&self, weights: &mut [f64], visits: NonZeroU64) {
        let (pull, visits) = (self.pull(), visits.get() as f64);
        let (factor, charge) = (libm::exp(-pull.rate * visits), pull.charges(visits));
        vectorised!(_ => for weight in weights.iter_mut() {
            *weight = (factor * weight.abs() - charge).max(0.0).copysign(*weight) + 0.0;
        });
    }
}

/// The weight `scale` × `value` pays what it can. It has been `charged` so much in all, and `moved`
/// adds up how far its payments have moved it.
#[inline(always)]
pub(crate) fn pay(value: &mut f64, moved: &mut f64, charged: f64, scale: f64) {
    let (old, sign) = (*value, 1f64.copysign(*value));
    let left = old.abs() - (charged + sign * *moved) / scale;
    *value = if left > 0.0 && old != 0.0 { sign * left } else { 0.0 };
    *moved += scale * (*value - old);
}
