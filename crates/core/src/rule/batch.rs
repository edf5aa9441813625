//! The batch rule's pass: find every mistake under the same weights, then correct for their sum.

use std::ops::Range;

use rayon::prelude::*;

use super::Plan;
use super::step::{Correction, Values};
use super::weights::Weights;
use crate::Row;
use crate::kernel::{Aligned, PARALLEL_WORK, map_blocks, prefetch_row, vectorised};

/// How many mistakes ahead of the one being summed to start fetching.
const LOOKAHEAD: usize = 8;
/// A thread should read several cache lines of each row.
const FEWEST_COLUMNS: usize = 32;

impl Weights {
    /// Every mistake under the present weights: its row, a line to correct, and the sign.
    pub fn mistakes(&self, plan: &Plan, class: usize) -> Vec<Vec<(usize, usize, f64)>> {
        let (samples, matrix, sketch) = (plan.samples, plan.samples.matrix(), self.sketch(plan));
        map_blocks(samples.rows(), matrix.mean_stored() * plan.lines, |rows| {
            let (mut found, mut scores, mut blamed) = (Vec::new(), Vec::new(), Vec::new());
            vectorised!(simd => for index in rows {
                let sign = samples.sign(index, class);
                if plan.lines > 1 {
                    self.blame(simd, plan, index, &mut scores, &mut blamed);
                    found.extend(blamed.iter().map(|&(line, sign)| (index, line, sign)));
                } else if self.is_mistake(simd, sketch, index, || matrix.row(index), sign) {
                    found.push((index, 0, sign));
                }
            });
            found
        })
    }

    /// Σy over `mistakes` in row order, a list for each line, in the units of an exact run.
    pub fn sum_of(&self, plan: &Plan, mistakes: &[Vec<(usize, usize, f64)>]) -> Vec<f64> {
        let (matrix, sketch) = (plan.samples.matrix(), self.sketch(plan));
        let sum_within = |columns: Range<usize>| {
            let correction = |&(index, _, sign): &(usize, usize, f64)| {
                let correction = self.correction(plan, index, matrix.row(index), sign);
                correction.read_from(sketch, index).within(columns.clone())
            };
            let width = 1 + columns.len();
            let mut sums = Aligned::zeros(plan.lines * width);
            let mut ahead = mistakes.iter().flatten().skip(LOOKAHEAD);
            vectorised!(_ => for mistake in mistakes.iter().flatten() {
                if let Some(Values::Stored(row)) = ahead.next().map(|next| correction(next).row) {
                    prefetch_row(row);
                }
                correction(mistake).add_times(&mut sums[mistake.1 * width..][..width], 1.0);
            });
            sums
        };
        // Threads share out the columns, so that each sum keeps its order.
        let (columns, count) = (matrix.columns(), mistakes.iter().map(Vec::len).sum::<usize>());
        if matrix.is_sparse() || count * columns < PARALLEL_WORK {
            return sum_within(0..columns).to_vec();
        }
        let share = columns.div_ceil(rayon::current_num_threads()).max(FEWEST_COLUMNS);
        let firsts = (0..columns).into_par_iter().step_by(share);
        let parts: Vec<_> =
            firsts.map(|first| sum_within(first..columns.min(first + share))).collect();
        let mut sums = Vec::with_capacity(self.values.len());
        for line in 0..plan.lines {
            for (at, part) in parts.iter().enumerate() {
                let width = part.len() / plan.lines;
                // Every part has summed the bias.
                sums.extend(&part[line * width..][usize::from(at > 0)..width]);
            }
        }
        sums
    }

    /// The batch rule's update, after `passes` earlier passes.
    pub fn apply_sums(&mut self, plan: &Plan, sums: &[f64], passes: u64) {
        vectorised!(simd => for (line, sum) in sums.chunks(plan.width()).enumerate() {
            let row = Values::Stored(Row::Doubles(&sum[1..]));
            self.add(plan, line, Correction { lead: sum[0], row, unit: 1.0, factor: 1.0 }, passes);
            self.round_line(simd, plan, line);
        });
    }
}
