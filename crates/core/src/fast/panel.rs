//! Many lines' slopes as singles, with those of one column side by side. A sparse row then finds
//! what all the lines make of a value in one or two cache lines, instead of one for each.
//!
//! With u = 2⁻²⁴, a sum of n products of rounded factors errs by at most about (n + 2)·u·Σ|w·x|, and
//! that sum is made beside it. Underflow loses at most u·TINY in each factor and each product.

use fearless_simd::{f32x8, prelude::*};
use rayon::prelude::*;

use super::vector::{magnitude_of, prefetch_one};
use super::{Aligned, vectorised};
use crate::model::line::Estimate;
use crate::parallel::PARALLEL_WORK;

const LANES: usize = 8;
/// So many lines' sums fit in the registers.
pub(crate) const LINES_AT_ONCE: usize = 4 * LANES;
/// Past this many values in a row, second-order terms would matter.
const LONGEST_ROW: usize = 1 << 20;
const TINY: f32 = f32::MIN_POSITIVE;

pub(crate) struct Panel {
    cells: Aligned<f32>,
    /// The number of lines, rounded up to whole vectors.
    stride: usize,
}

impl Panel {
    /// Whether so many lines, meeting so many values, repay a copy of their slopes.
    pub fn pays(lines: usize, columns: usize, values: u64) -> bool {
        lines >= 3 && values >= columns as u64
    }

    pub fn new(slopes: &[&[f64]]) -> Self {
        let stride = slopes.len().next_multiple_of(LANES);
        let mut cells = Aligned::zeros_at(0, slopes[0].len() * stride);
        let fill = |first: usize, cells: &mut [f32]| {
            // A few columns at a time, which stay in the cache until every line has come by.
            for (first, cells) in (first..).step_by(64).zip(cells.chunks_mut(64 * stride)) {
                for (line, slopes) in slopes.iter().enumerate() {
                    let pairs = cells.chunks_exact_mut(stride).zip(&slopes[first..]);
                    pairs.for_each(|(cells, &slope)| cells[line] = slope as f32);
                }
            }
        };
        let columns = PARALLEL_WORK.div_ceil(stride);
        let tasks = cells.par_chunks_mut(columns * stride).enumerate();
        tasks.for_each(|(task, cells)| fill(task * columns, cells));
        Self { cells, stride }
    }

    /// Copies one line's slopes again in the columns where they have changed.
    #[inline(always)]
    pub fn renew(&mut self, line: usize, slopes: &[f64], columns: &[u32]) {
        let cells = &mut self.cells[line..];
        for column in columns.iter().map(|&column| column as usize) {
            cells[column * self.stride] = slopes[column] as f32;
        }
    }

    /// Each line's w·x for a row. Meanwhile it fetches what the row after will need.
    #[inline(never)]
    pub fn estimate(
        &self,
        (columns, values): (&[u32], &[f64]),
        next: &[u32],
        scores: &mut Vec<Estimate>,
    ) {
        scores.resize(self.stride, Estimate::default());
        let count = if values.len() <= LONGEST_ROW { values.len() as f64 } else { f64::INFINITY };
        let share = (count + 4.0) * 0.6 * f64::from(f32::EPSILON);
        vectorised!(simd => {
            for (first, scores) in (0..).step_by(LINES_AT_ONCE).zip(scores.chunks_mut(LINES_AT_ONCE)) {
                match scores.len() / LANES {
                    1 => self.sum::<_, 1>(simd, first, columns, values, next, scores),
                    2 => self.sum::<_, 2>(simd, first, columns, values, next, scores),
                    3 => self.sum::<_, 3>(simd, first, columns, values, next, scores),
                    _ => self.sum::<_, 4>(simd, first, columns, values, next, scores),
                }
            }
            let underflow = f64::from(TINY) * (magnitude_of(simd, values) + count);
            scores.iter_mut().for_each(|score| score.error = share * (score.error + underflow));
        });
    }

    /// Gives Σ w·x as each score's value, and Σ|w·x| as its error.
    #[inline(always)]
    fn sum<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        first: usize,
        columns: &[u32],
        values: &[f64],
        next: &[u32],
        scores: &mut [Estimate],
    ) {
        let (cells, stride) = (&self.cells[first..], self.stride);
        let (mut sums, mut sizes) =
            ([f32x8::splat(simd, 0.0); VECTORS], [f32x8::splat(simd, 0.0); VECTORS]);
        let mut next = next.iter();
        for (&column, &value) in columns.iter().zip(values) {
            if let Some(&column) = next.next() {
                for vector in (0..VECTORS).step_by(2) {
                    prefetch_one(cells, column as usize * stride + vector * LANES);
                }
            }
            let cells = &cells[column as usize * stride..][..VECTORS * LANES];
            let (value, size) = (value as f32, (value as f32).abs() + TINY);
            for vector in 0..VECTORS {
                let slopes = f32x8::from_slice(simd, &cells[vector * LANES..][..LANES]);
                sums[vector] += slopes * value;
                sizes[vector] += slopes.abs() * size;
            }
        }
        for (at, score) in scores[..VECTORS * LANES].iter_mut().enumerate() {
            let (vector, lane) = (at / LANES, at % LANES);
            *score =
                Estimate { value: sums[vector][lane].into(), error: sizes[vector][lane].into() };
        }
    }
}
