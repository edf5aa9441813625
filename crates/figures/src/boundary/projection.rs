//! A plane for samples of many features, in which the returned boundary is exact as far as two
//! dimensions allow.

use rosenblatt::{Matrix, Model};

use super::SCORES_AT_ONCE;
use crate::geometry::{Point, dot, extent, norm, reject, unit};

/// About how many stored values, and at most how many rows, choose a projection.
const SURVEYED_VALUES: usize = 1 << 20;
const SURVEYED_ROWS: usize = 4000;

/// Maps a point of the plane back to features, by a least-squares fit of the rows to their places.
pub struct Projection {
    /// Evenly spaced rows, and their coordinates on each of the two uncorrelated axes.
    pub rows: Matrix<'static>,
    coordinates: [Vec<f64>; 2],
    /// How many axes come from the model's scores; the others are principal components.
    pub from_scores: usize,
}

impl Projection {
    /// Each row's share in a least-squares guess at a point.
    pub fn shares(&self, point: Point) -> Vec<f64> {
        let mut shares = vec![1.0 / self.rows.rows() as f64; self.rows.rows()];
        for (axis, at) in self.coordinates.iter().zip(point) {
            let (offsets, offset) = (centred(axis.clone()), at - mean(axis));
            let variance = dot(&offsets, &offsets).max(f64::MIN_POSITIVE);
            shares.iter_mut().zip(offsets).for_each(|(share, it)| *share += it / variance * offset);
        }
        shares
    }

    /// The features that a point stands for.
    pub fn mean_row(&self, point: Point) -> Vec<f64> {
        mixture(&self.rows, &self.shares(point))
    }
}

/// Each row's place on the plane.
pub fn project(matrix: &Matrix, model: &Model) -> (Vec<Point>, Projection) {
    let affordable = SURVEYED_VALUES / (matrix.stored() / matrix.rows()).max(1);
    let wanted = affordable.clamp(50, SURVEYED_ROWS).min(matrix.rows());
    let surveyed: Vec<usize> = (0..wanted).map(|at| at * matrix.rows() / wanted).collect();
    let rows = matrix.select(&surveyed);
    // An axis is a value for every row, but only the surveyed rows choose it.
    let survey = |axis: &[f64]| -> Vec<f64> { surveyed.iter().map(|&row| axis[row]).collect() };
    let spread = |axis: &[f64]| norm(&centred(survey(axis)));
    let uncorrelated = |axis: &[f64], other: &[f64]| -> Vec<f64> {
        let shared = slope(&centred(survey(other)), &survey(axis));
        axis.iter().zip(other).map(|(mine, theirs)| mine - shared * theirs).collect()
    };
    let component = |beyond| times(matrix, &principal(&rows, &precisions(&rows), beyond));

    let mut scored = score_axes(matrix, &rows, model).unwrap_or_default().into_iter();
    let first = scored.next().filter(|axis| {
        let [low, high] = extent(survey(axis));
        high - low > 1e-9 * high.abs().max(low.abs())
    });
    let mut from_scores = usize::from(first.is_some());
    let first = first.unwrap_or_else(|| component(None));
    // An axis that is a multiple of the first leaves only rounding, and is no second axis.
    let rest_of = |axis: &[f64], size: f64| {
        Some(uncorrelated(axis, &first)).filter(|rest| spread(rest) > 1e-7 * size)
    };
    let second = scored.next().and_then(|axis| rest_of(&axis, spread(&first)));
    from_scores *= 1 + usize::from(second.is_some());
    let second = second.unwrap_or_else(|| {
        let axis = component(Some(survey(&first)));
        rest_of(&axis, spread(&axis)).unwrap_or_else(|| vec![0.0; matrix.rows()])
    });
    let coordinates = [survey(&first), survey(&second)];
    let points = first.into_iter().zip(second).map(Point::from).collect();
    (points, Projection { rows, coordinates, from_scores })
}

/// Each row's score, or the two mixtures of its scores that differ most among the surveyed rows.
fn score_axes(
    matrix: &Matrix,
    surveyed: &Matrix,
    model: &Model,
) -> rosenblatt::Result<Vec<Vec<f64>>> {
    let classes = model.classes();
    if classes == 2 {
        return Ok(vec![model.scores(matrix)?]);
    }
    let scores = model.scores(surveyed)?;
    let gaps: Vec<f64> = scores.chunks(classes).flat_map(|it| centred(it.to_vec())).collect();
    let (gaps, alike) = (Matrix::dense(gaps, classes)?, vec![1.0; classes]);
    let first = principal(&gaps, &alike, None);
    let second = principal(&gaps, &alike, Some(times(&gaps, &first)));
    let (mixtures, mut axes) = ([first, second].map(centred), vec![Vec::new(); 2]);
    for rows in Vec::from_iter(0..matrix.rows()).chunks((SCORES_AT_ONCE / classes).max(1)) {
        let scores = model.scores(&matrix.subset(rows))?;
        for (axis, mixture) in axes.iter_mut().zip(&mixtures) {
            axis.extend(scores.chunks(classes).map(|scores| dot(scores, mixture)));
        }
    }
    Ok(axes)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn centred(mut values: Vec<f64>) -> Vec<f64> {
    let mean = mean(&values);
    values.iter_mut().for_each(|value| *value -= mean);
    values
}

/// The least-squares slope of some values against centred ones.
fn slope(known: &[f64], values: &[f64]) -> f64 {
    dot(known, values) / dot(known, known).max(f64::MIN_POSITIVE)
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    let product = |row| matrix.row(row).entries().map(|(at, value)| value * vector[at]).sum();
    (0..matrix.rows()).map(product).collect()
}

/// The sum of the rows, each times its share.
fn mixture(matrix: &Matrix, shares: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; matrix.columns()];
    for (row, share) in shares.iter().enumerate() {
        matrix.row(row).entries().for_each(|(at, value)| sum[at] += value * share);
    }
    sum
}

/// One over each column's range, so that no unit of measure dominates.
fn precisions(matrix: &Matrix) -> Vec<f64> {
    let start = if matrix.is_sparse() { [0.0; 2] } else { [f64::INFINITY, f64::NEG_INFINITY] };
    let mut extents = vec![start; matrix.columns()];
    for (at, value) in (0..matrix.rows()).flat_map(|row| matrix.row(row).entries()) {
        extents[at] = [extents[at][0].min(value), extents[at][1].max(value)];
    }
    let precision = |[low, high]: [f64; 2]| if high > low { 1.0 / (high - low) } else { 0.0 };
    extents.into_iter().map(precision).collect()
}

/// The columns' coefficients in the first principal component of the scaled rows, once whatever
/// follows the values `beyond` is taken out. Found by power iteration.
fn principal(matrix: &Matrix, scales: &[f64], beyond: Option<Vec<f64>>) -> Vec<f64> {
    let beyond = beyond.map(centred).and_then(unit);
    let mut component = vec![0.0; matrix.columns()];
    let mut values: Vec<f64> = (1..=matrix.rows()).map(|row| (row as f64).sin()).collect();
    for _ in 0..24 {
        values = centred(values);
        beyond.iter().for_each(|beyond| reject(&mut values, beyond));
        let scaled = |vector: Vec<f64>| vector.iter().zip(scales).map(|(a, b)| a * b).collect();
        let Some(direction) = unit(scaled(mixture(matrix, &values))) else { break };
        component = scaled(direction);
        values = times(matrix, &component);
    }
    component
}
