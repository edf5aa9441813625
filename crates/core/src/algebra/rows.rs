//! Sums over chosen rows of a matrix.

use crate::Matrix;
use crate::fast::{add_row, add_scaled, dot, dot_row, vectorised};
use crate::parallel::{PARALLEL_WORK, map_blocks, map_ranges};

/// A row of some matrix, and a factor for it.
pub(crate) type Scaled = (usize, f64);

pub(crate) fn inner(a: &[f64], b: &[f64]) -> f64 {
    vectorised!(simd => dot(simd, a, b))
}

/// The product of each scaled row with `weights`.
pub(crate) fn products(matrix: &Matrix, rows: &[Scaled], weights: &[f64]) -> Vec<f64> {
    let blocks = map_blocks(rows.len(), matrix.mean_stored(), |span| {
        let mut products = Vec::with_capacity(span.len());
        vectorised!(simd => for &(row, factor) in &rows[span] {
            products.push(factor * dot_row(simd, matrix.row(row), weights));
        });
        products
    });
    blocks.concat()
}

/// The sum of the scaled rows.
pub(crate) fn sum(matrix: &Matrix, rows: &[Scaled]) -> Vec<f64> {
    let share = rows.len().div_ceil(4).max(PARALLEL_WORK / (matrix.mean_stored() + 8));
    let mut sums = map_ranges(rows.len(), share, |span| {
        let mut sum = vec![0.0; matrix.columns()];
        vectorised!(_ => for &(row, factor) in &rows[span] {
            add_row(&mut sum, matrix.row(row), |_, x| factor * x);
        });
        sum
    });
    let mut total = sums.pop().expect("a range");
    sums.iter().for_each(|sum| add_scaled(&mut total, sum, 1.0));
    total
}
