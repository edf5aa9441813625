//! Skipping the rows that lie far from the line, once the weights only wobble about one direction.
//!
//! Fix a unit vector n, the anchor, and note each sample's cosine c = n·y/‖y‖. Any weights are
//! a = αn + δ with α = a·n, and by the Cauchy–Schwarz inequality
//!
//!   a·y = αc‖y‖ + δ·y ≥ (αc − ‖δ‖)·‖y‖.
//!
//! Counting the bias's 1, ‖y‖ ≥ 1. So a·y > b for every row with c > (‖δ‖ + b)/α, the drift.

use fearless_simd::{prelude::*, u16x32};

use super::vector::squared_row_length;
use super::{Coarse, Sketch, dot, dot_row, rounding_bound, vectorised};
use crate::Samples;
use crate::model::line::Line;
use crate::parallel::fill_blocks;

/// The top half of a single's bits. Levels order as the numbers do, and round down.
pub(crate) type Level = u16;

pub(crate) struct Anchor {
    direction: Vec<f64>,
    /// The level of each row's cosine; 0 if that is not positive.
    levels: Vec<Level>,
}

impl Anchor {
    /// Anchors at `weights`, bias first. With a `stride` above 1 it samples the rows, which is only
    /// good for [`share_within`](Self::share_within).
    pub fn new(
        samples: &Samples,
        sketch: Option<&Sketch>,
        class: usize,
        weights: &[f64],
        stride: usize,
    ) -> Option<Self> {
        let square = vectorised!(simd => dot(simd, weights, weights));
        if !(1e-200..1e200).contains(&square) {
            return None;
        }
        let direction: Vec<f64> = weights.iter().map(|weight| weight / square.sqrt()).collect();
        let matrix = samples.matrix();
        let coarse = Coarse::of(&[Line::new(&direction, true)]);
        let levels = fill_blocks(samples.rows() / stride, matrix.columns(), |first, levels| {
            vectorised!(simd => for (at, slot) in (first..).zip(levels) {
                let (index, sign) = (at * stride, samples.sign(at * stride, class));
                let (product, square) = match sketch {
                    Some(sketch) => {
                        let score = sketch.estimate(simd, index, &coarse[0]);
                        (sign * score.value - score.error, sketch.length(index).powi(2))
                    }
                    None => {
                        let row = matrix.row(index);
                        let score = direction[0] + dot_row(simd, row, &direction[1..]);
                        (sign * score, squared_row_length(simd, row))
                    }
                };
                *slot = level((product / (1.0 + square).sqrt()) as f32);
            });
        });
        Some(Self { direction, levels })
    }

    /// Every row above this level has a·y > `margin`.
    pub fn drift(&self, weights: &[f64], margin: f64) -> Level {
        let (along, square) =
            vectorised!(simd => (dot(simd, weights, &self.direction), dot(simd, weights, weights)));
        // Rounding touches ‖δ‖² through both sums and n's length, and each cosine as well.
        let across =
            (square - along * along).max(0.0) + 8.0 * rounding_bound(weights.len(), square);
        let drift = (across.sqrt() + margin) / along + 4.0 * rounding_bound(weights.len(), 1.0);
        if drift > 0.0 && along > 0.0 { level(drift.min(2.0) as f32) + 1 } else { level(2.0) }
    }

    pub fn share_within(&self, drift: Level) -> f64 {
        self.levels.iter().filter(|&&level| level <= drift).count() as f64
            / self.levels.len() as f64
    }

    /// The places in `rows` of those at or below the level `drift`. `in_order` promises that each
    /// row follows the one before, except where a pass starts again.
    pub fn shortlist(&self, rows: &[u32], in_order: bool, drift: Level, places: &mut Vec<u32>) {
        places.clear();
        let (runs, rest) = rows.as_chunks::<32>();
        vectorised!(simd => for (first, run) in (0..).step_by(32).zip(runs) {
            let levels = if in_order && run[31] == run[0] + 31 {
                u16x32::from_slice(simd, &self.levels[run[0] as usize..][..32])
            } else {
                u16x32::from_slice(simd, &run.map(|row| self.levels[row as usize]))
            };
            let mut near = levels.simd_le(drift).to_bitmask();
            while near != 0 {
                places.push(first + near.trailing_zeros());
                near &= near - 1;
            }
        });
        let last = rows.len() - rest.len()..rows.len();
        places
            .extend(last.filter(|&at| self.levels[rows[at] as usize] <= drift).map(|at| at as u32));
    }
}

#[inline(always)]
fn level(cosine: f32) -> Level {
    // The bits of a negative number are negative too.
    let bits = (cosine.to_bits() as i32).max(0);
    if cosine.is_nan() { 0 } else { (bits >> 16) as Level }
}
