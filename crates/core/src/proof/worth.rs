//! What "separable" is worth. With few rows and many features, almost any labels are.

use crate::{Matrix, Row, Samples};

/// How likely coin-flip labels are to be separable on so many rows, with so many weights, the bias
/// included (Cover, 1965). It is exact for rows in general position, and otherwise an upper bound.
///
/// ```
/// // Fourteen of the sixteen ways to label a square's corners.
/// assert_eq!(rosenblatt::chance_of_separable(4, 3), 0.875);
/// ```
pub fn chance_of_separable(rows: usize, weights: usize) -> f64 {
    if rows <= weights {
        return 1.0;
    }
    // Σ C(rows − 1, k) / 2^(rows − 1) over k below the weights, with powers of two kept apart.
    let (mut term, mut sum, mut halvings) = (1.0, 0.0, rows as i64 - 1);
    for k in 0..weights {
        sum += term;
        term *= (rows - 1 - k) as f64 / (k + 1) as f64;
        if term > libm::exp2(500.0) {
            (term, sum, halvings) = (libm::scalbn(term, -500), libm::scalbn(sum, -500), halvings - 500);
        }
    }
    libm::scalbn(sum, -halvings.min(5000) as i32).min(1.0)
}

/// How many columns are not the same in every row.
pub fn varying_features(matrix: &Matrix) -> usize {
    let ranges = Ranges::of(matrix, |_| 0);
    ranges.ends.iter().filter(|[ends, _]| ends[0] < ends[1]).count()
}

/// The first feature on which a threshold separates a class from the rest.
pub fn lone_feature(samples: &Samples, class: usize) -> Option<usize> {
    let Ranges { columns, ends } = Ranges::of(samples.matrix(), |row| (samples.sign(row, class) < 0.0).into());
    let is_apart = |[own, rest]: &[[f64; 2]; 2]| own[1] < rest[0] || rest[1] < own[0];
    ends.iter().position(is_apart).map(|at| columns[at])
}

/// The lowest and highest value of each column in use, in each of two groups of rows.
struct Ranges {
    columns: Vec<usize>,
    ends: Vec<[[f64; 2]; 2]>,
}

impl Ranges {
    fn of(matrix: &Matrix, group: impl Fn(usize) -> usize) -> Self {
        // Places count from 1, so that those of empty columns are untouched memory.
        let (mut places, mut columns) = (vec![0u32; matrix.columns()], Vec::new());
        let (mut ends, mut stored, mut sizes) = (Vec::new(), Vec::new(), [0; 2]);
        let widen = |ends: &mut [f64; 2], x: f64| *ends = [ends[0].min(x), ends[1].max(x)];
        for (row, group) in (0..matrix.rows()).map(|row| (matrix.row(row), group(row))) {
            sizes[group] += 1;
            for (column, x) in Row::entries(row) {
                if places[column] == 0 {
                    columns.push(column);
                    ends.push([[f64::INFINITY, f64::NEG_INFINITY]; 2]);
                    stored.push([0; 2]);
                    places[column] = columns.len() as u32;
                }
                let at = places[column] as usize - 1;
                widen(&mut ends[at][group], x);
                stored[at][group] += 1;
            }
        }
        for (ends, stored) in ends.iter_mut().zip(stored) {
            (0..2).filter(|&group| stored[group] < sizes[group]).for_each(|group| widen(&mut ends[group], 0.0));
        }
        Self { columns, ends }
    }
}
