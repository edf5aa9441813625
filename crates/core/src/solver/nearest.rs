//! The point of the samples' convex hull nearest the origin, in floating point.
//!
//! This is Wolfe's algorithm (1976) in the form of Lawson and Hanson's non-negative least squares:
//! minimise ‖Σλy‖² + (Σλ − 1)² over λ ≥ 0. With residual r = (−Σλy, 1 − Σλ), the rows in use score
//! exactly 1 under a = Σλy / ‖r‖². A row that scores less is brought in; rows whose λ would turn
//! negative go out. Rows come from a small pool, refilled by an occasional pass over the data.

use super::basis::Basis;
use super::frame::Frame;
use super::{Goal, Solver};
use crate::Result;
use crate::kernel::{dot, dot_row, map_blocks, vectorised};
use crate::proof::Problem;
use crate::score::largest;

/// A squared residual below this is indistinguishable from zero.
const CONTACT: f64 = 1e-29;
/// Rounding can make the search cycle; it never needs nearly this many steps a column.
const STEPS_PER_COLUMN: usize = 200;

/// Where floating point got to. It proves nothing.
pub(super) struct Nearest {
    pub support: Vec<usize>,
    /// In the data's units, unless the hull seems to hold the origin.
    pub weights: Option<Vec<f64>>,
}

struct Search<'a> {
    problem: Problem<'a>,
    frame: &'a Frame,
    basis: Basis,
    support: Vec<usize>,
    shares: Vec<f64>,
    /// Rows that may come in, each with its column (y, 1).
    pool: Vec<(usize, Vec<f64>)>,
}

impl Solver<'_> {
    pub(super) fn nearest(&self, problem: Problem, frame: &Frame, goal: Goal) -> Result<Nearest> {
        let rows = self.samples.rows();
        let basis = Basis::new(frame.width() + 1);
        let (support, shares, pool) = (Vec::new(), Vec::new(), Vec::new());
        let mut search = Search { problem, frame, basis, support, shares, pool };
        let pool_size = (2 * rows.isqrt()).clamp(32, 2000).min(rows);
        let mut entrants: Vec<usize> = (0..pool_size).map(|at| at * rows / pool_size).collect();
        let mut steps_left = STEPS_PER_COLUMN * (frame.width().min(rows) + 5);
        let mut refined_at = 1.0;
        loop {
            search.pool = entrants.iter().map(|&row| (row, search.column(row))).collect();
            let steps_before = steps_left;
            while steps_left > 0 && search.admit_worst(goal.aim) {
                self.pulse()?;
                steps_left -= 1;
                if search.basis.gap() < 1e-6 * refined_at {
                    search.basis.refine();
                    refined_at = search.basis.gap();
                }
                if search.basis.gap() < CONTACT || search.support.len() > frame.width() {
                    return Ok(Nearest { support: search.support, weights: None });
                }
            }
            search.basis.refine();
            let weights = search.weights();
            entrants = search.worst_rows(&weights, goal.aim, pool_size);
            if entrants.is_empty() || steps_left == steps_before {
                return Ok(Nearest {
                    support: search.support,
                    weights: Some(frame.visible(weights)),
                });
            }
        }
    }
}

impl Search<'_> {
    fn column(&self, row: usize) -> Vec<f64> {
        self.frame.sample(self.problem, row).chain([1.0]).collect()
    }

    /// The present a, in the data's units.
    fn weights(&self) -> Vec<f64> {
        let residual = &self.basis.residual[..self.frame.width()];
        let (gap, noise) = (self.basis.gap(), 4.0 * f64::EPSILON * largest(residual));
        let component = |&value: &f64| if value.abs() > noise { -value / gap } else { 0.0 };
        self.frame.weights(&residual.iter().map(component).collect::<Vec<_>>())
    }

    /// Brings in the pool's lowest scorer, if it scores below `aim` and rounding allows.
    fn admit_worst(&mut self, aim: f64) -> bool {
        let residual = &self.basis.residual[..self.frame.width()];
        let (mut worst, mut lowest) = (None, aim * self.basis.gap());
        vectorised!(simd => for (at, (_, column)) in self.pool.iter().enumerate() {
            let score = -dot(simd, residual, column);
            if score < lowest {
                (worst, lowest) = (Some(at), score);
            }
        });
        let Some((row, column)) = worst.map(|at| self.pool.swap_remove(at)) else { return false };
        if !self.basis.push(column) {
            return false;
        }
        self.support.push(row);
        self.shares.push(0.0);
        self.settle();
        self.support.last() == Some(&row)
    }

    /// Moves the shares toward the least-squares solution, dropping each that reaches zero.
    fn settle(&mut self) {
        loop {
            let target = self.basis.solve();
            let falling =
                target.iter().zip(&self.shares).enumerate().filter(|(_, (to, _))| **to <= 0.0);
            let stops = falling.map(|(at, (to, from))| (at, (from / (from - to)).max(0.0)));
            let Some((dropped, part)) = stops.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                self.shares = target;
                return;
            };
            self.shares.iter_mut().zip(&target).for_each(|(from, to)| *from += part * (to - *from));
            self.shares.remove(dropped);
            self.basis.remove(dropped);
            let row = self.support.remove(dropped);
            self.pool.push((row, self.column(row)));
        }
    }

    /// Up to `count` of the rows outside the support that score lowest, all below `aim`.
    fn worst_rows(&self, weights: &[f64], aim: f64, count: usize) -> Vec<usize> {
        let matrix = self.problem.samples.matrix();
        let lowest = |mut found: Vec<(f64, usize)>| {
            if found.len() > count {
                found.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                found.truncate(count);
            }
            found
        };
        let mut support = self.support.clone();
        support.sort_unstable();
        let blocks = map_blocks(matrix.rows(), matrix.mean_stored(), |rows| {
            let mut found = Vec::new();
            vectorised!(simd => for row in rows {
                let score = weights[0] + dot_row(simd, matrix.row(row), &weights[1..]);
                let lead = self.problem.sign(row) * score;
                if lead < aim && support.binary_search(&row).is_err() {
                    found.push((lead, row));
                }
            });
            lowest(found)
        });
        let mut rows: Vec<usize> =
            lowest(blocks.concat()).into_iter().map(|(_, row)| row).collect();
        rows.sort_unstable();
        rows
    }
}
