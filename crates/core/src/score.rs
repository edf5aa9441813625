//! Scores whose sign is that of the hand calculation: fast where that is plain, exact where not.

use std::cmp::Ordering;

use fearless_simd::Simd;

use crate::kernel::{dot_row, magnitude, rounding_bound};
use crate::survey::SHORT;
use crate::{Decimal, Row};

/// A score in doubles, and how far the true one can be from it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    pub fn exactly(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    #[inline(always)]
    pub fn widened(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    /// How the true scores compare, if the estimates settle it.
    #[inline(always)]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let (gap, error) = (self.value - other.value, self.error + other.error);
        let settled = gap.is_finite() && (gap.abs() > error || error == 0.0);
        if settled { gap.partial_cmp(&0.0) } else { None }
    }
}

/// One list of finite weights, read as the decimals they print as.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    pub bias: f64,
    pub slopes: &'a [f64],
    steepest: f64,
}

impl<'a> Line<'a> {
    pub fn new(weights: &'a [f64], has_bias: bool) -> Self {
        let (bias, slopes) = if has_bias { (weights[0], &weights[1..]) } else { (0.0, weights) };
        Self { bias, slopes, steepest: largest(slopes) }
    }

    /// `size` is at least the row's Σ|x|, from [`size_of_row`].
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: Row, size: f64) -> Estimate {
        let value = self.bias + dot_row(simd, row, self.slopes);
        Estimate { value, error: self.rounding(row.stored(), size) }
    }

    /// The most that doubles can err on a row of so many values and such a size.
    #[inline(always)]
    pub fn rounding(&self, values: usize, size: f64) -> f64 {
        rounding_bound(values, self.bias.abs() + (self.steepest + f64::MIN_POSITIVE) * size)
    }

    /// A slower estimate that bounds term by term, and is exact on small integers.
    #[cold]
    pub fn close_estimate(&self, row: Row) -> Estimate {
        let is_whole = |value: f64| value as i64 as f64 == value;
        let padded = |value: f64| value.abs() + f64::MIN_POSITIVE;
        let (mut value, mut magnitude) = (self.bias, self.bias.abs());
        let mut whole = is_whole(self.bias);
        for (x, weight) in self.terms(row) {
            value += weight * x;
            magnitude += padded(weight) * padded(x);
            whole &= is_whole(weight) && is_whole(x);
        }
        if whole && magnitude < SHORT {
            return Estimate::exactly(value);
        }
        Estimate { value, error: rounding_bound(row.stored(), magnitude) }
    }

    #[cold]
    pub fn exact(&self, row: Row) -> Decimal {
        let products = self.terms(row).map(|(x, weight)| &Decimal::of(x) * &Decimal::of(weight));
        &Decimal::of(self.bias) + &products.sum()
    }

    /// The score to within rounding, with the right sign.
    #[inline(always)]
    pub fn signed<S: Simd>(&self, simd: S, row: Row, size: f64) -> f64 {
        let estimate = self.estimate(simd, row, size);
        match estimate.compare(Estimate::default()) {
            Some(_) => estimate.value,
            None => self.signed_closely(row),
        }
    }

    #[cold]
    pub fn signed_closely(&self, row: Row) -> f64 {
        let close = self.close_estimate(row);
        if close.compare(Estimate::default()).is_some() {
            return close.value + 0.0;
        }
        let exact = self.exact(row);
        match (exact.to_f64(), exact.cmp(&Decimal::ZERO)) {
            // Too small for a double, yet not a tie.
            (0.0, side) => f64::from(side as i8) * f64::from_bits(1),
            (value, _) => value,
        }
    }

    /// How this line's score compares with another's.
    #[cold]
    pub fn compare(&self, other: &Self, row: Row) -> Ordering {
        let quick = self.close_estimate(row).compare(other.close_estimate(row));
        quick.unwrap_or_else(|| self.exact(row).cmp(&other.exact(row)))
    }

    fn terms(&self, row: Row) -> impl Iterator<Item = (f64, f64)> {
        let pairs = row.entries().map(|(column, x)| (x, self.slopes[column]));
        pairs.filter(|&(x, weight)| x != 0.0 && weight != 0.0)
    }
}

/// Σ|x|, padded because a subnormal double is further from its decimal than ε says.
#[inline(always)]
pub(crate) fn size_of_row<S: Simd>(simd: S, row: Row) -> f64 {
    magnitude(simd, row) + row.stored() as f64 * f64::MIN_POSITIVE
}

pub(crate) fn largest(values: &[f64]) -> f64 {
    f64::from_bits(values.iter().fold(0, |top, value| value.abs().to_bits().max(top)))
}
