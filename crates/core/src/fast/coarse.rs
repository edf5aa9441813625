//! Scores from vectors rounded to 16 bits, with a bound on the error.
//!
//! A row is x = u·(q + e) and the weights are w = v·(p + f), where q and p are integers, the units u
//! and v make both vectors at most LENGTH long, and no component of e or f passes ROUNDING. Then
//!
//!   w·x − uv(p·q) = uv(f·q + (p + f)·e),
//!
//! and by the Cauchy–Schwarz inequality that is at most uv · ROUNDING·√d · (‖q‖ + LENGTH). If the
//! row needs no rounding, e = 0 and it is at most v · ROUNDING · Σ|x|. The same inequality keeps p·q inside an
//! `i32`, and partial sums may wrap without harm. The bound leaves out the rounding of doubles,
//! which callers already allow for.

use bytemuck::cast_slice;
use fearless_simd::{i16x16, i16x32, i32x8, i32x16, prelude::*};

use super::vector::{Value, dot, load};
use super::{Aligned, vectorised};
use crate::Row;
use crate::model::line::{Estimate, Line};

pub(super) const LANES: usize = 16;
pub(super) const LENGTH: f64 = 32_000.0;
/// A half, and room for the trip through a single and for the rounding of the bound itself.
pub(super) const ROUNDING: f64 = 0.51;
/// Adding this to a small single leaves the nearest integer in its low bits.
const NO_FRACTION: f32 = (3 << 22) as f32;

/// One vector rounded to 16 bits: weights, or a row that is not worth keeping.
#[derive(Default)]
pub(crate) struct Coarse {
    cells: Aligned<i16>,
    bias: f64,
    unit: f64,
}

impl Coarse {
    pub fn of(lines: &[Line]) -> Vec<Self> {
        let mut all = Vec::from_iter(lines.iter().map(|_| Self::default()));
        vectorised!(simd => for (coarse, line) in all.iter_mut().zip(lines) {
            coarse.set(simd, line.bias, line.slopes);
        });
        all
    }

    /// Every vector that it is set to must have the same length.
    #[inline(always)]
    pub fn set<S: Simd, T: Value>(&mut self, simd: S, bias: f64, values: &[T]) {
        // The floor covers squares that underflow. Overflow gives estimates that settle nothing.
        let length = dot(simd, values, values).sqrt().max(1e-140);
        (self.bias, self.unit) = (bias, length * (1.0 / LENGTH));
        if self.cells.is_empty() {
            self.cells = Aligned::zeros_at(0, values.len().next_multiple_of(LANES));
        }
        round(simd, values, LENGTH / length, self.cells.as_chunks_mut().0.iter_mut());
    }

    #[inline(always)]
    pub fn set_to_row<S: Simd>(&mut self, simd: S, row: Row) {
        match row {
            Row::Doubles(values) => self.set(simd, 0.0, values),
            Row::Singles(values) => self.set(simd, 0.0, values),
            Row::Sparse(..) => unreachable!("sparse rows are not rounded"),
        }
    }

    /// The integers two by two, with zeros after them.
    #[inline(always)]
    pub(super) fn pairs(&self) -> &[[i16; 2]] {
        cast_slice(&self.cells)
    }

    /// These weights' score on a row.
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: &Self) -> Estimate {
        self.score(simd, &row.cells, row.unit, rounded_row_error(row.cells.len()) * row.unit)
    }

    /// `error` is the bound for this row at v = 1.
    #[inline(always)]
    pub(super) fn score<S: Simd, C: Cell>(
        &self,
        simd: S,
        row: &[C],
        unit: f64,
        error: f64,
    ) -> Estimate {
        let (runs, rest) = row.as_chunks::<{ 2 * LANES }>();
        let (weight_runs, weight_rest) = self.cells.as_chunks::<{ 2 * LANES }>();
        let mut sums = i32x16::splat(simd, 0);
        for (run, weights) in runs.iter().zip(weight_runs) {
            let run = i16x32::from_slice(simd, &widened(run));
            sums += run.pairwise_dot_product(i16x32::from_slice(simd, weights));
        }
        let (low, high) = sums.split();
        let mut sums = low + high;
        if let (Some(run), Some(weights)) = (rest.first_chunk(), weight_rest.first_chunk::<LANES>())
        {
            let run = i16x16::from_slice(simd, &widened::<_, LANES>(run));
            sums += run.pairwise_dot_product(i16x16::from_slice(simd, weights));
        }
        let product = f64::from(sums.reduce_sum());
        Estimate { value: self.bias + product * (unit * self.unit), error: error * self.unit }
    }
}

/// The bound for u = v = 1, where rounding may have lengthened q.
#[inline(always)]
pub(super) fn rounded_row_error(values: usize) -> f64 {
    let spread = ROUNDING * (values as f64).sqrt();
    spread * (2.0 * LENGTH + spread)
}

#[inline(always)]
fn widened<C: Cell, const COUNT: usize>(cells: &[C; COUNT]) -> [i16; COUNT] {
    let mut wide = [0; COUNT];
    wide.iter_mut().zip(cells).for_each(|(wide, &cell)| *wide = cell.into());
    wide
}

/// Rounds `values` × `scale`, which must fit the blocks' type. The last block's padding is left.
#[inline(always)]
pub(super) fn round<'a, S: Simd, T: Value, C: Cell>(
    simd: S,
    values: &[T],
    scale: f64,
    mut blocks: impl Iterator<Item = &'a mut [C; LANES]>,
) {
    let (runs, tail) = values.as_chunks::<LANES>();
    for (run, block) in runs.iter().zip(&mut blocks) {
        let quads = run.as_chunks::<4>().0;
        let low = (load(simd, &quads[0]) * scale).narrow(load(simd, &quads[1]) * scale);
        let high = (load(simd, &quads[2]) * scale).narrow(load(simd, &quads[3]) * scale);
        let [low, high]: [i32x8<S>; 2] =
            [(low + NO_FRACTION).bitcast(), (high + NO_FRACTION).bitcast()];
        let whole = low.narrow(high);
        *block = std::array::from_fn(|at| C::of(whole[at]));
    }
    if let Some(block) = blocks.next() {
        for (cell, &value) in block.iter_mut().zip(tail) {
            *cell = C::of(((value.into() * scale) as f32 + NO_FRACTION).to_bits() as i16);
        }
    }
}

/// What a rounded value is kept in.
pub(super) trait Cell: Value + Into<i16> + bytemuck::Pod + Send {
    fn of(value: i16) -> Self;
}

impl Cell for i16 {
    #[inline(always)]
    fn of(value: i16) -> Self {
        value
    }
}

impl Cell for u8 {
    #[inline(always)]
    fn of(value: i16) -> Self {
        value as u8
    }
}
