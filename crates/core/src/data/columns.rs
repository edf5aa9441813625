//! Each column's range, mean and spread. Dense and sparse forms of a table give the same bits.

use crate::fast::{add_row, vectorised};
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
            mean[column] =
                (mean[column] / (rows as f64 * shrink)).max(low[column]).min(high[column]);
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

/// The values other than zero in a few evenly spaced rows, by column.
pub(crate) struct Glimpse {
    rows: usize,
    values: Vec<Vec<f64>>,
}

impl Glimpse {
    const ROWS: usize = 47;

    pub fn of(matrix: &Matrix) -> Self {
        let rows = matrix.rows().min(Self::ROWS);
        let mut values = vec![Vec::new(); matrix.columns()];
        for at in 0..rows {
            let entries = matrix.row(at * matrix.rows() / rows).entries();
            entries.filter(|&(_, x)| x != 0.0).for_each(|(column, x)| values[column].push(x));
        }
        Self { rows, values }
    }

    /// A column's median (0 unless `centred`), and the median distance from it of the values that
    /// differ, if there are enough of those to tell.
    pub fn median_and_spread(&mut self, column: usize, centred: bool) -> Option<(f64, f64)> {
        let median_of =
            |values: &mut [f64]| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1;
        let mut values = std::mem::take(&mut self.values[column]);
        if values.is_empty() {
            return None;
        }
        values.resize(self.rows, 0.0);
        let median = if centred { median_of(&mut values) } else { 0.0 };
        values.retain(|&value| value != median);
        values.iter_mut().for_each(|value| *value = (*value - median).abs());
        (values.len() >= 5).then(|| (median, median_of(&mut values)))
    }
}
