//! Weights in singles that follow the true ones by reading only the sketch, so that no update need
//! wait for its row to arrive from memory.
//!
//! The sketch gives a row x to within a `blur` of its length, and the draft d lies within `slack` of
//! the true slopes w. By the Cauchy–Schwarz inequality, d's score on the sketch then misses w·x by at
//! most slack·‖x‖ + ‖d‖·blur, and adding g times the sketch in place of g·x adds |g|·blur to the slack.

use fearless_simd::{f32x16, prelude::*};

use super::coarse::LANES;
use super::vector::dot;
use super::{Aligned, Sketch};
use crate::model::line::Estimate;

const EPSILON: f64 = f32::EPSILON as f64;
/// Longer than any vector whose squares underflow in singles. It covers all other underflow too.
const SHORTEST: f64 = 1e-15;
/// Up to this length, no score overflows.
const LONGEST: f64 = 1e30;

pub(crate) struct Draft {
    slopes: Aligned<f32>,
    pub bias: f64,
    /// At least ‖d‖.
    length: f64,
    slack: f64,
}

impl Draft {
    pub fn new(columns: usize) -> Self {
        let slopes = Aligned::zeros_at(0, columns.next_multiple_of(LANES));
        Self { slopes, bias: 0.0, length: 0.0, slack: 0.0 }
    }

    /// Starts afresh from the true weights, bias first.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, line: &[f64]) {
        let slopes = &line[1..];
        self.slopes.iter_mut().zip(slopes).for_each(|(own, &slope)| *own = slope as f32);
        (self.bias, self.slack) = (line[0], 0.0);
        self.measure(dot(simd, slopes, slopes), 0.0);
    }

    /// Takes up the squared length, and allows for rounding in singles after a change of this size.
    #[inline(always)]
    fn measure(&mut self, square: f64, change: f64) {
        let length = 1.01 * square.sqrt() + SHORTEST;
        self.length = if length < LONGEST { length } else { f64::INFINITY };
        self.slack += 2.0 * EPSILON * (self.length + change);
    }

    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, sketch: &Sketch, row: usize) -> Estimate {
        let (blocks, unit, blur) = sketch.blurred(row);
        let mut sum = f32x16::splat(simd, 0.0);
        for (block, slopes) in blocks.iter().zip(self.slopes.as_chunks::<LANES>().0) {
            sum += singles(simd, block) * f32x16::from_slice(simd, slopes);
        }
        let (length, rounding) = (sketch.length(row), (blocks.len() + LANES) as f64 * EPSILON);
        Estimate {
            value: self.bias + f64::from(sum.reduce_sum()) * unit,
            error: self.slack * length + self.length * (blur + rounding * (length + blur)),
        }
    }

    /// Adds `gain` times a row to the slopes.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, sketch: &Sketch, row: usize, gain: f64) {
        let (blocks, unit, blur) = sketch.blurred(row);
        let mut squares = f32x16::splat(simd, 0.0);
        for (block, slopes) in blocks.iter().zip(self.slopes.as_chunks_mut::<LANES>().0) {
            let sum =
                f32x16::from_slice(simd, slopes) + singles(simd, block) * (gain * unit) as f32;
            sum.store_slice(slopes);
            squares += sum * sum;
        }
        self.slack += gain.abs() * blur;
        self.measure(squares.reduce_sum().into(), gain.abs() * (sketch.length(row) + blur));
    }
}

#[inline(always)]
fn singles<S: Simd>(simd: S, block: &[i16; LANES]) -> f32x16<S> {
    let mut singles = [0.0; LANES];
    singles.iter_mut().zip(block).for_each(|(single, &whole)| *single = whole.into());
    f32x16::from_slice(simd, &singles)
}
