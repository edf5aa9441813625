//! One list of weights, and quick estimates of its scores with a bound on their error.

use std::cmp::Ordering;

use fearless_simd::Simd;

use crate::Row;
use crate::fast::{dot_row, magnitude, rounding_bound, vectorised};

/// A score in doubles, and how far the true one can be from it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    /// A double that stands for the decimal it prints as.
    pub fn of(value: f64) -> Self {
        let error = if value == 0.0 { 0.0 } else { value.abs() * f64::EPSILON + f64::MIN_POSITIVE };
        Self { value, error }
    }

    #[inline(always)]
    pub fn widened(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    /// The difference of two scores. Their bounds have room for its rounding.
    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { value: self.value - other.value, error: self.error + other.error }
    }

    /// How the true scores compare, if the estimates settle it.
    #[inline(always)]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let Self { value: gap, error } = self.minus(other);
        let settled = gap.is_finite() && (gap.abs() > error || error == 0.0);
        if settled { gap.partial_cmp(&0.0) } else { None }
    }
}

/// One list of finite weights, read as the decimals they print as.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    pub bias: f64,
    pub slopes: &'a [f64],
    pub steepest: f64,
}

impl<'a> Line<'a> {
    pub fn new(weights: &'a [f64], has_bias: bool) -> Self {
        Self::of_parts(if has_bias { (weights[0], &weights[1..]) } else { (0.0, weights) })
    }

    pub fn of_parts((bias, slopes): (f64, &'a [f64])) -> Self {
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

    /// Whether every row scores just the bias.
    pub fn is_flat(&self) -> bool {
        self.steepest == 0.0
    }

    /// The bias and the slopes, for scoring that needs no bound.
    pub fn parts(&self) -> (f64, &'a [f64]) {
        (self.bias, self.slopes)
    }
}

/// Σ|x|, padded because a subnormal double is further from its decimal than ε says.
#[inline(always)]
pub(crate) fn size_of_row<S: Simd>(simd: S, row: Row) -> f64 {
    magnitude(simd, row) + row.stored() as f64 * f64::MIN_POSITIVE
}

/// The largest magnitude, or NaN if there is one. The bits of a magnitude order as it does.
pub(crate) fn largest(values: &[f64]) -> f64 {
    let top =
        vectorised!(_ => values.iter().fold(0, |top, value| top.max(value.abs().to_bits() as i64)));
    f64::from_bits(top as u64)
}
