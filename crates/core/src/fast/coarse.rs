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

use fearless_simd::{i16x16, i32x8, prelude::*};

use super::vector::{Value, dot, load};
use super::vectorised;
use crate::Row;
use crate::model::line::{Estimate, Line};

pub(super) const LANES: usize = 16;
pub(super) const LENGTH: f64 = 32_000.0;
/// A half, and room for the trip through a single and for the rounding of the bound itself.
pub(super) const ROUNDING: f64 = 0.51;
/// Adding this to a small single leaves the nearest integer in its low bits.
const NO_FRACTION: f32 = (3 << 22) as f32;

/// One vector rounded to 16 bits: weights, or a row that is not worth keeping.
#[derive(Clone, Default)]
pub(crate) struct Coarse {
    blocks: Vec<Block>,
    bias: f64,
    unit: f64,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block([i16; LANES]);

impl Coarse {
    pub fn of(lines: &[Line]) -> Vec<Self> {
        let mut all = vec![Self::default(); lines.len()];
        vectorised!(simd => for (coarse, line) in all.iter_mut().zip(lines) {
            coarse.set(simd, line.bias, line.slopes);
        });
        all
    }

    #[inline(always)]
    pub fn set<S: Simd, T: Value>(&mut self, simd: S, bias: f64, values: &[T]) {
        // The floor covers squares that underflow. Overflow gives estimates that settle nothing.
        let length = dot(simd, values, values).sqrt().max(1e-140);
        (self.bias, self.unit) = (bias, length * (1.0 / LENGTH));
        self.blocks.resize(values.len().div_ceil(LANES), Block::default());
        round(simd, values, LENGTH / length, self.blocks.iter_mut().map(|block| &mut block.0));
    }

    #[inline(always)]
    pub fn set_to_row<S: Simd>(&mut self, simd: S, row: Row) {
        match row {
            Row::Doubles(values) => self.set(simd, 0.0, values),
            Row::Singles(values) => self.set(simd, 0.0, values),
            Row::Sparse(..) => unreachable!("sparse rows are not rounded"),
        }
    }

    /// These weights' score on a row.
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: &Self) -> Estimate {
        let error = rounded_row_error(row.blocks.len() * LANES) * row.unit;
        self.score(simd, &row.blocks, |block| block.0, row.unit, error)
    }

    /// `error` is the bound for this row at v = 1.
    #[inline(always)]
    pub(super) fn score<S: Simd, B>(
        &self,
        simd: S,
        row: &[B],
        widen: impl Fn(&B) -> [i16; LANES],
        unit: f64,
        error: f64,
    ) -> Estimate {
        let (pairs, rest) = row.as_chunks::<2>();
        let (weight_pairs, weight_rest) = self.blocks.as_chunks::<2>();
        let mut sums = [i32x8::splat(simd, 0); 2];
        for (blocks, weights) in pairs.iter().zip(weight_pairs) {
            sums[0] += products(simd, widen(&blocks[0]), weights[0].0);
            sums[1] += products(simd, widen(&blocks[1]), weights[1].0);
        }
        if let ([block], [weights]) = (rest, weight_rest) {
            sums[0] += products(simd, widen(block), weights.0);
        }
        let product = f64::from((sums[0] + sums[1]).reduce_sum());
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
fn products<S: Simd>(simd: S, a: [i16; LANES], b: [i16; LANES]) -> i32x8<S> {
    i16x16::from_slice(simd, &a).pairwise_dot_product(i16x16::from_slice(simd, &b))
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
pub(super) trait Cell: Value + bytemuck::Pod + Send {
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
