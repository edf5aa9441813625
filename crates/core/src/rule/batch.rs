//! The batch rule's pass: find every mistake under the same weights, then correct for their sum.

use super::Plan;
use super::step::{Correction, Values};
use super::weights::Weights;
use crate::Row;
use crate::kernel::{map_blocks, prefetch_row, vectorised};

/// How many mistakes ahead of the one being summed to start fetching.
const LOOKAHEAD: usize = 4;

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
        let from_memory = !sketch.is_some_and(|sketch| sketch.is_whole());
        let mut ahead = mistakes.iter().flatten().skip(LOOKAHEAD);
        let mut sums = vec![0.0; self.values.len()];
        vectorised!(_ => for &(index, line, sign) in mistakes.iter().flatten() {
            if from_memory && let Some(&(row, ..)) = ahead.next() {
                prefetch_row(matrix.row(row));
            }
            let correction = self.correction(plan, index, matrix.row(index), sign);
            correction.read_from(sketch, index).add_times(&mut sums[line * plan.width()..][..plan.width()], 1.0);
        });
        sums
    }

    /// The batch rule's update, after `passes` earlier passes.
    pub fn apply_sums(&mut self, plan: &Plan, sums: &[f64], passes: u64) {
        vectorised!(simd => for (line, sum) in sums.chunks(plan.width()).enumerate() {
            let row = Values::Stored(Row::Doubles(&sum[1..]));
            self.apply(simd, plan, line, Correction { lead: sum[0], row, unit: 1.0, factor: 1.0 }, passes);
        });
    }
}
