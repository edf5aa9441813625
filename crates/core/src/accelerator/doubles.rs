//! The view of the weights for methods that measure a·y. Their run in floating point is defined by
//! its vector sums, which give the same bits on every processor.

use std::ops::Deref;

use fearless_simd::Simd;

use crate::Row;
use crate::data::samples::sign;
use crate::fast::{dot_row, prefetch_row};
use crate::methods::{Correction, Measured, OneLine, Trainable};
use crate::rule::weights::Weights;

pub(crate) struct Doubles<S, W, R> {
    pub simd: S,
    pub weights: W,
    pub row_at: R,
    /// See [`Stretch::lookahead`](super::Stretch::lookahead).
    pub lookahead: usize,
}

impl<'w, 'r, S: Simd, W: Deref<Target = Weights<'w>>, R: Fn(usize) -> Row<'r>> Measured
    for Doubles<S, W, R>
{
    type Number = f64;

    #[inline(always)]
    fn product(&self, row: usize) -> f64 {
        let line = &self.weights.values[..];
        sign(self.is_positive(row)) * (line[0] + dot_row(self.simd, (self.row_at)(row), &line[1..]))
    }

    #[inline(always)]
    fn squared_length(&self, row: usize) -> f64 {
        self.weights.plan.squared_length(self.simd, (self.row_at)(row))
    }

    #[inline(always)]
    fn margin(&self) -> f64 {
        self.weights.margin
    }

    #[inline(always)]
    fn target(&self, row: usize) -> f64 {
        self.weights.plan.options.target(row)
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.weights.is_positive(row)
    }
}

impl<'r, S: Simd, R: Fn(usize) -> Row<'r>> Trainable<f64> for Doubles<S, &mut Weights<'_>, R> {
    #[inline(always)]
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, place: usize) {
        for (line, times) in correction.by_line(sign(self.is_positive(row))) {
            self.weights.add(line, self.weights.change(row, (self.row_at)(row), times), place);
        }
    }

    #[inline(always)]
    fn expect(&mut self, rows: &[u32]) {
        if let Some(&row) = rows.get(self.lookahead) {
            prefetch_row((self.row_at)(row as usize));
        }
    }
}
