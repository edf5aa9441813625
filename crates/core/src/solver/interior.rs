//! Positive weights r with Σ r·y = 0, by a primal-dual interior-point method (Wright, *Primal-Dual
//! Interior-Point Methods*, 1997).
//!
//! Each row also has a slack s = a·y + r, and Newton's method seeks r·s = 1 while both stay positive.
//! That makes r a smooth form of the shortfall max(0, −a·y). A step takes a whole Gram matrix, but
//! no row changes sides in it, so a few dozen steps are enough however many rows are at the edge.

use super::by_newton::Found;
use super::fit::loss::{Demand, Loss};
use crate::algebra::rows::{products, sum};
use crate::algebra::{Cholesky, Gram};
use crate::fast::add_scaled;
use crate::watch::Pulse;
use crate::{Matrix, Result};

const MOST_STEPS: usize = 60;
/// A step goes at most this share of the way to where a weight or a slack would be zero.
const REACH: f64 = 0.9;
/// A row that no witness can use loses weight at every step. It is let go at this share of the mean.
const FAINT: f64 = 1e-3;
/// Raising the diagonal by this share keeps columns that depend on others from upsetting a step.
const DAMPING: f64 = 1e-11;

struct Point {
    row: usize,
    sign: f64,
    weight: f64,
    slack: f64,
}

/// Starts from the weights `direction`, under which the `loss` stands.
pub(super) fn balance(loss: &Loss, mut direction: Vec<f64>, pulse: &Pulse) -> Result<Found> {
    let start = |(&Demand { row, sign, .. }, &product): (&Demand, &f64)| {
        // The weight and slack with r·s = 1, in a form in which nothing cancels.
        let larger = (libm::hypot(product, 2.0) + product.abs()) / 2.0;
        let weight = if product > 0.0 { 1.0 / larger } else { larger };
        Point { row, sign, weight, slack: 1.0 / weight }
    };
    let (matrix, mut points) =
        (loss.matrix, Vec::from_iter(loss.demands.iter().zip(&loss.products).map(start)));
    for _ in 0..MOST_STEPS {
        let is_full_step = step(matrix, &mut points, &mut direction, pulse)?;
        let least = points.iter().map(|it| it.slack - it.weight).fold(f64::MAX, f64::min);
        if least > 0.0 {
            return Ok(Found::Separating(direction.iter().map(|it| it / least).collect()));
        }
        let (count, floor) = (points.len(), FAINT * mean_weight(&points));
        points.retain(|point| point.weight > floor);
        if is_full_step && points.len() == count {
            break;
        }
    }
    let (mut weights, mean) = (vec![0.0; matrix.rows()], mean_weight(&points));
    points.iter().for_each(|point| weights[point.row] = point.weight / mean);
    Ok(Found::Shortfalls(weights))
}

/// Says whether it was a full step, after which the rows cancel.
fn step(
    matrix: &Matrix,
    points: &mut [Point],
    direction: &mut [f64],
    pulse: &Pulse,
) -> Result<bool> {
    // If a row's a·y gains t, its weight is to gain `rise` − `give`·t.
    let rise = |it: &Point| (1.0 - it.weight * it.slack) / (it.weight + it.slack);
    let give = |it: &Point| it.weight / (it.weight + it.slack);
    let scaled = Vec::from_iter(points.iter().map(|it| (it.row, give(it).sqrt())));
    let mut gram = Gram::of(matrix, &scaled, pulse)?;
    (0..direction.len()).for_each(|at| *gram.entry(at, at) *= 1.0 + DAMPING);
    let unbalanced = sum(matrix, points.len(), |at| {
        let point = &points[at];
        (point.row, point.sign * (point.weight + rise(point)))
    });
    let step = Cholesky::new(gram, 0.0, pulse)?.solve(&unbalanced);
    let gains = products(matrix, points.len(), |at| (points[at].row, points[at].sign), &step);

    let changes = |point: &Point, gain: f64| {
        let weight = rise(point) - give(point) * gain;
        (weight, weight + gain)
    };
    let steepest_fall = points.iter().zip(&gains).fold(0.0, |fall: f64, (point, &gain)| {
        let (weight, slack) = changes(point, gain);
        fall.max(-weight / point.weight).max(-slack / point.slack)
    });
    let length = (REACH / steepest_fall).min(1.0);
    for (point, gain) in points.iter_mut().zip(gains) {
        let (weight, slack) = changes(point, gain);
        point.weight += length * weight;
        point.slack += length * slack;
    }
    add_scaled(direction, &step, length);
    Ok(length == 1.0)
}

fn mean_weight(points: &[Point]) -> f64 {
    points.iter().map(|point| point.weight).sum::<f64>() / points.len() as f64
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::{Question, Samples, check_with};

    /// Half of the columns are rare, so some rows can be cut off even where the rest cannot.
    #[test]
    fn it_agrees_with_the_exact_verdict_and_its_rows_cancel() {
        let mut separable = 0;
        for seed in 0..40 {
            let mut random = Pcg64Mcg::seed_from_u64(seed);
            let mut value = |at: usize| {
                f64::from(random.random_range(-9..=9))
                    * f64::from(at.is_multiple_of(2) || random.random_bool(0.04))
            };
            let rows = 10 + seed as usize;
            let matrix = Matrix::dense(Vec::from_iter((0..rows * 20).map(&mut value)), 20).unwrap();
            let samples =
                Samples::new(matrix, (0..rows as u32).map(|row| row % 2).collect(), 2).unwrap();
            let verdicts = check_with(&samples, Question { bias: false, degree: 1 }, None).unwrap();
            let (matrix, sign) = (samples.matrix(), |row| samples.sign(row, 0));
            let demand = |row| Demand { row, sign: sign(row), target: 1.0, weight: 1.0 };
            let loss = Loss::new(matrix, (0..rows).map(demand).collect(), f64::INFINITY);
            match balance(&loss, vec![0.0; 20], &Pulse::new(None)).unwrap() {
                Found::Separating(direction) => {
                    separable += 1;
                    let products = products(matrix, rows, |row| (row, sign(row)), &direction);
                    assert!(products.iter().all(|&product| product > 0.0), "{seed}");
                }
                Found::Shortfalls(weights) => {
                    let left = sum(matrix, rows, |row| (row, sign(row) * weights[row]));
                    assert!(!verdicts[0].is_separable(), "{seed}");
                    assert!(left.iter().all(|left| left.abs() < 1e-6), "{seed}");
                }
            }
        }
        assert!((5..35).contains(&separable));
    }
}
