//! The plainest witness there is: two equal rows of different classes.

use rayon::prelude::*;

use super::Solver;
use crate::fast::{dot_row, vectorised};
use crate::parallel::fill_blocks;
use crate::{Matrix, Witness};

impl Solver<'_> {
    /// The first row that repeats one of the other class, with that row.
    pub fn identical_pair(&self, class: usize) -> Option<Witness> {
        let (problem, matrix) = (self.problem(class), self.samples.matrix());
        // Threads must not wait here for one that has gone on to help with their own work.
        let repeats = self.repeats.get().unwrap_or_else(|| {
            let repeats = repeats(matrix);
            self.repeats.get_or_init(|| repeats)
        });
        let conflicts =
            repeats.iter().filter(|&&(row, first)| problem.sign(row) != problem.sign(first));
        let &(second, first) = conflicts.min()?;
        // With no bias a row of zeros is a witness by itself.
        let is_alone = !self.bias && used(matrix, first).next().is_none();
        let rows = if is_alone { vec![first] } else { vec![first, second] };
        let multipliers = vec![1u8.into(); rows.len()];
        problem.witness(rows, multipliers)
    }
}

/// Each row that equals an earlier one, with the first of those.
fn repeats(matrix: &Matrix) -> Vec<(usize, usize)> {
    // Equal rows have equal scores under any weights, and under these few others do.
    let probe = Vec::from_iter((0..matrix.columns()).map(|at| libm::sin(at as f64 + 1.0)));
    let mut keys = fill_blocks(matrix.rows(), matrix.mean_stored(), |first, keys| {
        vectorised!(simd => for (row, key) in (first..).zip(keys) {
            let score = (dot_row(simd, matrix.row(row), &probe) + 0.0).to_bits();
            // Half of the score's bits and the row make one number, which is quick to sort.
            *key = (score ^ score << 32) >> 32 << 32 | row as u64;
        });
    });
    keys.par_sort_unstable();
    let row = |key: &u64| *key as u32 as usize;
    let order = |a: &u64, b: &u64| {
        used(matrix, row(a)).partial_cmp(used(matrix, row(b))).expect("finite values")
    };
    let mut repeats = Vec::new();
    for alike in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() > 1) {
        alike.sort_by(order);
        for equal in alike.chunk_by(|a, b| order(a, b).is_eq()) {
            repeats.extend(equal[1..].iter().map(|key| (row(key), row(&equal[0]))));
        }
    }
    repeats
}

fn used<'m>(matrix: &'m Matrix, row: usize) -> impl Iterator<Item = (usize, f64)> + 'm {
    matrix.row(row).entries().filter(|&(_, value)| value != 0.0)
}
