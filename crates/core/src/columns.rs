//! Each column's range, mean and spread. Dense and sparse forms of a table give the same bits.

use crate::kernel::{add_row, vectorised};
use crate::{Matrix, Row};

pub(crate) struct Columns {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub mean: Vec<f64>,
}

impl Columns {
    pub fn of(matrix: &Matrix) -> Self {
        let (rows, width) = (matrix.rows(), matrix.columns());
        let (mut low, mut high) = (vec![f64::MAX; width], vec![f64::MIN; width]);
        let mut mean = vec![0.0; width];
        let mut stored = vec![if matrix.is_sparse() { 0 } else { rows }; width];
        // A power of two, so that sums of integers stay exact and sums of huge values finite.
        let shrink = 1.0 / rows.next_power_of_two() as f64;
        vectorised!(_ => for index in 0..rows {
            let row = matrix.row(index);
            add_row(&mut mean, row, |_, value| value * shrink);
            match row {
                Row::Doubles(values) => widen(&mut low, &mut high, values),
                Row::Singles(values) => widen(&mut low, &mut high, values),
                Row::Sparse(..) => for (column, value) in row.entries() {
                    widen(&mut low[column..], &mut high[column..], &[value]);
                    stored[column] += 1;
                },
            }
        });
        for column in 0..width {
            if stored[column] < rows {
                widen(&mut low[column..], &mut high[column..], &[0.0]);
            }
            mean[column] = (mean[column] / (rows as f64 * shrink)).clamp(low[column], high[column]);
        }
        Self { low, high, mean }
    }
}

#[inline(always)]
fn widen<T: Copy + Into<f64>>(low: &mut [f64], high: &mut [f64], values: &[T]) {
    for ((low, high), &value) in low.iter_mut().zip(high).zip(values) {
        let value = value.into();
        *low = if value < *low { value } else { *low };
        *high = if value > *high { value } else { *high };
    }
}

/// The mean of (x − centre)² in each column.
pub(crate) fn mean_squares(matrix: &Matrix, centre: &[f64]) -> Vec<f64> {
    let rows = matrix.rows() as f64;
    let (mut sums, mut used) = (vec![0.0; centre.len()], vec![0.0; centre.len()]);
    vectorised!(_ => for index in 0..matrix.rows() {
        let row = matrix.row(index);
        let square = |value: f64| value * value;
        add_row(&mut sums, row, |at, x| if x == 0.0 { 0.0 } else { square(x - centre[at]) });
        add_row(&mut used, row, |_, x| if x == 0.0 { 0.0 } else { 1.0 });
    });
    let with_zeros = |at: usize| (sums[at] + (rows - used[at]) * centre[at] * centre[at]) / rows;
    (0..centre.len()).map(with_zeros).collect()
}
