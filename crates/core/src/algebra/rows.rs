//! Sums over chosen rows of a matrix.

use crate::Matrix;
use crate::fast::{add_row, add_scaled, dot, dot_row, vectorised};
use crate::parallel::{fill_blocks, map_ranges, share_length};

/// A row of some matrix, and a factor for it.
pub(crate) type Scaled = (usize, f64);

pub(crate) fn inner(a: &[f64], b: &[f64]) -> f64 {
    vectorised!(simd => dot(simd, a, b))
}

/// The product with `weights` of each of so many scaled rows.
pub(crate) fn products(
    matrix: &Matrix,
    count: usize,
    scaled: impl Fn(usize) -> Scaled + Sync,
    weights: &[f64],
) -> Vec<f64> {
    fill_blocks(count, matrix.mean_stored(), |first, products| {
        vectorised!(simd => for (at, product) in (first..).zip(products) {
            let (row, factor) = scaled(at);
            *product = factor * dot_row(simd, matrix.row(row), weights);
        });
    })
}

/// The sum of so many scaled rows.
pub(crate) fn sum(
    matrix: &Matrix,
    count: usize,
    scaled: impl Fn(usize) -> Scaled + Sync,
) -> Vec<f64> {
    let mut sums = map_ranges(count, share_length(count, matrix.mean_stored()), |span| {
        let mut sum = vec![0.0; matrix.columns()];
        vectorised!(_ => for at in span {
            let (row, factor) = scaled(at);
            if factor != 0.0 {
                add_row(&mut sum, matrix.row(row), |_, x| factor * x);
            }
        });
        sum
    });
    let mut total = sums.pop().expect("a range");
    sums.iter().for_each(|sum| add_scaled(&mut total, sum, 1.0));
    total
}
