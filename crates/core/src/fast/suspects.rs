//! Turning weights away from the pocket without counting all their errors.
//!
//! Weights are no better than the pocket's once as many rows are known to fail them. The rows most
//! likely to are those that the mean weights like least, so these are tried first. They are held as
//! y rounded to 16 bits, with many rows' values side by side, and count only if they fail by more than
//! the rounding can explain.

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::coarse::rounded_row_error;
use super::{Aligned, Coarse, dot_row, vectorised};
use crate::Samples;

/// Rows that are scored together, in vectors of 16.
const VECTORS: usize = 4;
const GROUP: usize = 16 * VECTORS;

pub(crate) struct Suspects {
    /// For each group and each pair of columns, the pair of each row.
    cells: Aligned<i16>,
    pairs: usize,
    /// What each row's error counts for, unless that is 1 for all.
    costs: Option<Vec<f64>>,
    /// The bias's input, chosen like the other values so that rounding is fair to both.
    bias_input: f64,
    list: Vec<f64>,
    coarse: Coarse,
}

impl Suspects {
    /// At most `most` rows, for the line of `class`. `mean` has its bias first.
    pub fn new(samples: &Samples, class: usize, mean: &[f64], most: usize) -> Self {
        let (matrix, bias_input) = (samples.matrix(), samples.survey.largest.max(1e-100));
        let mut ranked = Vec::with_capacity(samples.rows());
        vectorised!(simd => for row in 0..samples.rows() {
            let score = mean[0] + dot_row(simd, matrix.row(row), &mean[1..]);
            ranked.push((samples.sign(row, class) * score, row));
        });
        let failing = ranked.iter().filter(|(product, _)| *product <= 0.0).count();
        let count = (8 * failing + 1024).min(most).min(ranked.len());
        ranked.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0));
        ranked.truncate(count);
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let pairs = mean.len().div_ceil(2);
        let mut cells = Aligned::zeros_at(0, count.next_multiple_of(GROUP) * 2 * pairs);
        let (mut list, mut coarse) = (Vec::new(), Coarse::default());
        let groups = ranked.chunks(GROUP).zip(cells.chunks_mut(GROUP * 2 * pairs));
        vectorised!(simd => for (group, cells) in groups {
            for (place, &(_, row)) in group.iter().enumerate() {
                let (sign, values) = (samples.sign(row, class), matrix.row(row).entries());
                list.clear();
                list.push(sign * bias_input);
                list.extend(values.map(|(_, x)| sign * x));
                coarse.set(simd, 0.0, &list);
                for (cells, pair) in cells.chunks_mut(2 * GROUP).zip(coarse.pairs()) {
                    cells[2 * place..][..2].copy_from_slice(pair);
                }
            }
        });
        let cost = |&(_, row): &(f64, usize)| samples.weight_in_line(row, class);
        let costs = samples.all_weights().next().map(|_| ranked.iter().map(cost).collect());
        Self { cells, pairs, costs, bias_input, list, coarse }
    }

    /// Whether the errors of these weights are sure to count for `enough`.
    pub fn reach(&mut self, weights: &[f64], enough: f64) -> bool {
        weights.clone_into(&mut self.list);
        self.list[0] /= self.bias_input;
        if !self.list[0].is_finite() {
            return false;
        }
        let bar = -(rounded_row_error(weights.len()).ceil() as i32);
        // Costs that are added in another order may round another way.
        let enough = if self.costs.is_some() { enough * (1.0 + 1e-6) } else { enough };
        vectorised!(simd => {
            self.coarse.set(simd, 0.0, &self.list);
            let mut found = 0.0;
            for (first, cells) in (0..).step_by(GROUP).zip(self.cells.chunks(GROUP * 2 * self.pairs)) {
                let mut sums = [i32x16::splat(simd, 0); VECTORS];
                for (cells, &pair) in cells.as_chunks::<{ 2 * GROUP }>().0.iter().zip(self.coarse.pairs()) {
                    let pair: i16x32<_> = i32x16::splat(simd, bytemuck::cast(pair)).bitcast();
                    for (sum, cells) in sums.iter_mut().zip(cells.as_chunks::<32>().0) {
                        *sum += i16x32::from_slice(simd, cells).pairwise_dot_product(pair);
                    }
                }
                let mut failing = 0;
                for (at, sum) in sums.iter().enumerate() {
                    failing |= sum.simd_lt(bar).to_bitmask() << (16 * at);
                }
                match &self.costs {
                    None => found += f64::from(failing.count_ones()),
                    Some(costs) => while failing != 0 {
                        found += costs[first + failing.trailing_zeros() as usize];
                        failing &= failing - 1;
                    },
                }
                if found >= enough {
                    return true;
                }
            }
            false
        })
    }
}
