//! A 16-bit copy of dense rows, which scores them from a quarter of the memory.
//!
//! A row is x = u·(q + e) and the weights are w = v·(p + f), where q and p are integers, the units u
//! and v make both vectors about LENGTH long, and no component of e or f passes ROUNDING. Then
//!
//!   w·x − uv(p·q) = uv(f·q + (p + f)·e),
//!
//! and by the Cauchy–Schwarz inequality that is at most uv · ROUNDING·√d · (‖q‖ + LENGTH). A row of
//! small integers is copied as it is, so e = 0 and the last term drops out. The same inequality
//! keeps p·q inside an `i32`, and partial sums may wrap without harm.

use fearless_simd::{i16x16, i32x8, prelude::*};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::vector::{Value, load, prefetch, squared_length};
use super::{PARALLEL_WORK, vectorised};
use crate::score::{Estimate, Line};
use crate::{Matrix, Row};

const LANES: usize = 16;
const LENGTH: f64 = 32_000.0;
/// A half, and room for the trip through a single and for the rounding of the bound itself.
const ROUNDING: f64 = 0.51;
/// Narrower rows gain nothing; in wider ones, rounding could lengthen q past 16 bits.
const WIDTHS: std::ops::RangeInclusive<usize> = 14..=1_000_000;
/// Lengths up to this fit the singles of a [`Gauge`].
const LARGEST_VALUE: f64 = 1e30;

type Block = [i16; LANES];

pub(crate) struct Sketch {
    memory: MmapMut,
    blocks_per_row: usize,
    gauges: Vec<Gauge>,
    whole: bool,
}

#[derive(Clone, Copy, Default)]
struct Gauge {
    unit: f32,
    /// The bound on the error, for weights with v = 1.
    error: f32,
}

/// One vector rounded to 16 bits: weights, or a row that is not worth keeping.
#[derive(Clone, Default)]
pub(crate) struct Coarse {
    blocks: Vec<Block>,
    bias: f64,
    unit: f64,
}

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
        self.unit = squared_length(simd, values).sqrt().max(1e-140) / LENGTH;
        self.bias = bias;
        self.blocks.resize(values.len().div_ceil(LANES), [0; LANES]);
        round_into(simd, &mut self.blocks, values, 1.0 / self.unit);
    }

    #[inline(always)]
    pub fn set_to_row<S: Simd>(&mut self, simd: S, row: Row) {
        match row {
            Row::Doubles(values) => self.set(simd, 0.0, values),
            Row::Singles(values) => self.set(simd, 0.0, values),
            Row::Sparse(..) => unreachable!("sparse rows are not rounded"),
        }
    }

    /// These weights' score on a row, with an error as in [`Sketch::estimate`].
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: &Self) -> Estimate {
        let error = rounded_row_error(row.blocks.len() * LANES) * row.unit;
        self.score(simd, &row.blocks, row.unit, error)
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, row: &[Block], unit: f64, error: f64) -> Estimate {
        let (pairs, rest) = row.as_chunks::<2>();
        let (weight_pairs, weight_rest) = self.blocks.as_chunks::<2>();
        let mut sums = [i32x8::splat(simd, 0); 2];
        for (blocks, weights) in pairs.iter().zip(weight_pairs) {
            sums[0] += products(simd, &blocks[0], &weights[0]);
            sums[1] += products(simd, &blocks[1], &weights[1]);
        }
        if let ([block], [weights]) = (rest, weight_rest) {
            sums[0] += products(simd, block, weights);
        }
        let product = f64::from((sums[0] + sums[1]).reduce_sum());
        Estimate { value: self.bias + product * (unit * self.unit), error: error * self.unit }
    }
}

/// The bound above for u = v = 1, where rounding may have lengthened q.
#[inline(always)]
fn rounded_row_error(values: usize) -> f64 {
    let spread = ROUNDING * (values as f64).sqrt();
    spread * (2.0 * LENGTH + spread)
}

impl Sketch {
    pub fn suits(matrix: &Matrix, largest: f64) -> bool {
        !matrix.is_sparse() && WIDTHS.contains(&matrix.columns()) && largest <= LARGEST_VALUE
    }

    /// `whole` says that every value is an integer. `None` if there is no memory to spare.
    pub fn new(matrix: &Matrix, whole: bool) -> Option<Self> {
        let blocks_per_row = matrix.columns().div_ceil(LANES);
        let mut memory =
            MmapMut::map_anon(matrix.rows() * blocks_per_row * size_of::<Block>()).ok()?;
        // Only a hint: small pages cost more to fault in than the copy costs to make.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let mut gauges = vec![Gauge::default(); matrix.rows()];
        let rows_per_task = (PARALLEL_WORK / matrix.columns()).max(1);
        let blocks: &mut [Block] = bytemuck::cast_slice_mut(&mut memory);
        let tasks = blocks
            .par_chunks_mut(rows_per_task * blocks_per_row)
            .zip(gauges.par_chunks_mut(rows_per_task));
        tasks.enumerate().for_each(|(task, (blocks, gauges))| {
            let rows = blocks.chunks_exact_mut(blocks_per_row).zip(gauges).enumerate();
            vectorised!(simd => for (at, (blocks, gauge)) in rows {
                *gauge = match matrix.row(task * rows_per_task + at) {
                    Row::Doubles(values) => copy_row(simd, blocks, values, whole),
                    Row::Singles(values) => copy_row(simd, blocks, values, whole),
                    Row::Sparse(..) => unreachable!("a sketch does not suit sparse rows"),
                };
            });
        });
        Some(Self { memory, blocks_per_row, gauges, whole })
    }

    #[inline(always)]
    fn blocks(&self, row: usize) -> &[Block] {
        &bytemuck::cast_slice(&self.memory)[row * self.blocks_per_row..][..self.blocks_per_row]
    }

    /// The error leaves out the rounding of doubles, which callers already allow for.
    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: usize, weights: &Coarse) -> Estimate {
        let gauge = self.gauges[row];
        weights.score(simd, self.blocks(row), gauge.unit.into(), gauge.error.into())
    }

    /// Whether rows of small integers are held without loss.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    /// The row's very values, if they are held without loss. That spares a trip to main memory.
    #[inline(always)]
    pub fn exact_row(&self, row: usize) -> Option<&[i16]> {
        (self.whole && self.gauges[row].unit == 1.0).then(|| self.blocks(row).as_flattened())
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch(self.blocks(row));
        prefetch(&self.gauges[row..=row]);
    }
}

#[inline(always)]
fn products<S: Simd>(simd: S, a: &Block, b: &Block) -> i32x8<S> {
    i16x16::from_slice(simd, a).pairwise_dot_product(i16x16::from_slice(simd, b))
}

#[inline(always)]
fn copy_row<S: Simd, T: Value>(simd: S, blocks: &mut [Block], values: &[T], whole: bool) -> Gauge {
    let length = squared_length(simd, values).sqrt().max(1e-30);
    let (unit, error) = if whole && length <= LENGTH {
        (1.0, ROUNDING * (values.len() as f64).sqrt() * length)
    } else {
        let unit = (length / LENGTH) as f32;
        (unit, rounded_row_error(values.len()) * f64::from(unit))
    };
    round_into(simd, blocks, values, 1.0 / f64::from(unit));
    Gauge { unit, error: error as f32 }
}

/// Rounds `values` × `scale`, which must fit in 16 bits, padding the last block with zeros.
#[inline(always)]
fn round_into<S: Simd, T: Value>(simd: S, blocks: &mut [Block], values: &[T], scale: f64) {
    let (runs, tail) = values.as_chunks::<LANES>();
    for (block, run) in blocks.iter_mut().zip(runs) {
        round_block(simd, run, scale).store_slice(block);
    }
    for (at, &value) in tail.iter().enumerate() {
        blocks[runs.len()][at] = ((value.into() * scale) as f32 + NO_FRACTION).to_bits() as i16;
    }
}

/// Adding this to a small single leaves the nearest integer in its low bits.
const NO_FRACTION: f32 = (3 << 22) as f32;

#[inline(always)]
fn round_block<S: Simd, T: Value>(simd: S, run: &[T; LANES], scale: f64) -> i16x16<S> {
    let quads = run.as_chunks::<4>().0;
    let low = (load(simd, &quads[0]) * scale).narrow(load(simd, &quads[1]) * scale) + NO_FRACTION;
    let high = (load(simd, &quads[2]) * scale).narrow(load(simd, &quads[3]) * scale) + NO_FRACTION;
    low.bitcast::<i32x8<S>>().narrow(high.bitcast())
}
