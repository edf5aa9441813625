//! The point of the samples' convex hull nearest the origin, in floating point.
//!
//! This is Wolfe's algorithm (1976) in the form of Lawson and Hanson's non-negative least squares:
//! minimise ‖Σλy‖² + (Σλ − 1)² over λ ≥ 0. With residual r = (−Σλy, 1 − Σλ), the rows in use score
//! exactly 1 under a = Σλy / ‖r‖². A row that scores less is brought in; rows whose λ would turn
//! negative go out. Rows come from a small pool, refilled by an occasional pass over the data.
//!
//! A row that may tie is left out of Σλ. In use it then scores 0, and it comes in if it scores less.

use super::frame::Frame;
use super::qr::Qr;
use super::{Goal, Solver, rough_product};
use crate::Result;
use crate::fast::{dot, vectorised};
use crate::model::line::largest;
use crate::parallel::map_blocks;
use crate::proof::checker::Problem;

/// A squared residual below this is indistinguishable from zero.
const CONTACT: f64 = 1e-29;
/// A column with less than this share of its length outside the span counts as inside it.
const DEPENDENT: f64 = 1e-14;
/// Rounding can make the search cycle; it never needs nearly this many steps a column.
const STEPS_PER_COLUMN: usize = 200;
/// A share below this part of the mean share is too faint for doubles to resolve what it does.
const FAINT: f64 = 1e-4;
/// A row that may tie is taken to do so if it scores no less than this.
const TIED: f64 = -1e-9;

/// What floating point finds. It proves nothing.
pub(super) struct Search<'a> {
    solver: &'a Solver<'a>,
    problem: Problem<'a>,
    frame: &'a Frame,
    aim: f64,
    qr: Qr,
    pub support: Vec<usize>,
    shares: Vec<f64>,
    /// Rows that may come in, each with its column (y, 1).
    pool: Vec<(usize, Vec<f64>)>,
    /// Rows that may not.
    barred: Vec<usize>,
    /// The search gives up once more rows than this are in use.
    pub most_rows: usize,
}

impl<'a> Search<'a> {
    pub fn new(solver: &'a Solver, problem: Problem<'a>, frame: &'a Frame, goal: Goal) -> Self {
        let qr = Qr::new(frame.width() + 1);
        let (support, shares, pool, barred) = Default::default();
        let mut search = Self {
            solver,
            problem,
            frame,
            aim: goal.aim,
            qr,
            support,
            shares,
            pool,
            barred,
            most_rows: frame.width(),
        };
        let (rows, count) = (problem.samples.rows(), search.pool_size());
        search.fill_pool((0..count).map(|at| at * rows / count));
        search
    }

    /// The nearest point as weights in the data's units, or `None` if it seems to be the origin.
    pub fn run(&mut self) -> Result<Option<Vec<f64>>> {
        let mut steps_left =
            STEPS_PER_COLUMN * (self.frame.width().min(self.problem.samples.rows()) + 5);
        let mut refined_at = 1.0;
        let mut steps_at_refill = None;
        loop {
            while steps_left > 0 && self.admit_worst() {
                self.solver.pulse.searching()?;
                steps_left -= 1;
                if self.qr.gap() < 1e-6 * refined_at {
                    self.qr.refine();
                    refined_at = self.qr.gap();
                }
                if self.qr.gap() < CONTACT || self.support.len() > self.most_rows {
                    return Ok(None);
                }
            }
            self.qr.refine();
            let weights = self.weights();
            let entrants = self.worst_rows(&weights);
            if entrants.is_empty() || steps_at_refill.replace(steps_left) == Some(steps_left) {
                return Ok(Some(self.frame.visible(weights)));
            }
            self.fill_pool(entrants.into_iter());
        }
    }

    /// Drops and bars the rows with faint shares, and says whether there were any.
    ///
    /// Rarely used columns, such as an image's corners, chain rows together with ever fainter
    /// shares, past what doubles can follow. A witness can usually do without those rows.
    pub fn bar_faint_rows(&mut self) -> bool {
        let (faint, before) = (FAINT / self.support.len() as f64, self.barred.len());
        while let Some(at) = self.shares.iter().rposition(|&share| share < faint) {
            let row = self.remove(at);
            self.barred.push(row);
        }
        self.settle();
        self.barred.len() > before
    }

    fn pool_size(&self) -> usize {
        let rows = self.problem.samples.rows();
        (2 * rows.isqrt()).clamp(32, 2000).min(rows)
    }

    fn fill_pool(&mut self, rows: impl Iterator<Item = usize>) {
        self.pool = rows.map(|row| (row, self.column(row))).collect();
    }

    fn remove(&mut self, at: usize) -> usize {
        self.shares.remove(at);
        self.qr.remove(at);
        self.support.remove(at)
    }

    fn column(&self, row: usize) -> Vec<f64> {
        self.frame
            .sample(self.problem, row)
            .chain([f64::from(!self.problem.may_tie(row))])
            .collect()
    }

    /// What to add to a row's score before holding it to the aim.
    #[inline(always)]
    fn handicap(&self, row: usize) -> f64 {
        if self.problem.may_tie(row) { self.aim - TIED } else { 0.0 }
    }

    /// The present a, in the data's units.
    fn weights(&self) -> Vec<f64> {
        let residual = &self.qr.residual[..self.frame.width()];
        let (gap, noise) = (self.qr.gap(), 4.0 * f64::EPSILON * largest(residual));
        let component = |&value: &f64| if value.abs() > noise { -value / gap } else { 0.0 };
        self.frame.weights(&residual.iter().map(component).collect::<Vec<_>>())
    }

    /// Brings in the pool's lowest scorer, if it scores below the aim and rounding allows.
    fn admit_worst(&mut self) -> bool {
        let residual = &self.qr.residual[..self.frame.width()];
        let gap = self.qr.gap();
        let (mut worst, mut lowest) = (None, self.aim * gap);
        vectorised!(simd => for (at, (row, column)) in self.pool.iter().enumerate() {
            let score = self.handicap(*row) * gap - dot(simd, residual, column);
            if score < lowest {
                (worst, lowest) = (Some(at), score);
            }
        });
        let Some((row, column)) = worst.map(|at| self.pool.swap_remove(at)) else { return false };
        if self.qr.push(column, DEPENDENT).is_err() {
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
            let target = self.qr.solve();
            let falling =
                target.iter().zip(&self.shares).enumerate().filter(|(_, (to, _))| **to <= 0.0);
            let stops = falling.map(|(at, (to, from))| (at, (from / (from - to)).max(0.0)));
            let Some((dropped, part)) = stops.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                self.shares = target;
                return;
            };
            self.shares.iter_mut().zip(&target).for_each(|(from, to)| *from += part * (to - *from));
            let row = self.remove(dropped);
            self.pool.push((row, self.column(row)));
        }
    }

    /// A poolful of the rows that may come in and score lowest, all below the aim.
    fn worst_rows(&self, weights: &[f64]) -> Vec<usize> {
        let (aim, count) = (self.aim, self.pool_size());
        let matrix = self.problem.samples.matrix();
        let lowest = |mut found: Vec<(f64, usize)>| {
            if found.len() > count {
                found.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                found.truncate(count);
            }
            found
        };
        let mut excluded = [&self.support[..], &self.barred].concat();
        excluded.sort_unstable();
        let blocks = map_blocks(matrix.rows(), matrix.mean_stored(), |rows| {
            let mut found = Vec::new();
            vectorised!(simd => for row in rows {
                let product = self.handicap(row) + rough_product(simd, self.problem, weights, row);
                if product < aim && excluded.binary_search(&row).is_err() {
                    found.push((product, row));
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
