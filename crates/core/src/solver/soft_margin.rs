//! Good weights for data that no line separates.
//!
//! Newton's method minimises Σ c·max(0, 1 − a·y)² + ridge·‖a‖²: the squared hinge loss of a
//! soft-margin support vector machine. Its linear systems are solved by conjugate gradients (Keerthi and DeCoste, 2005), so
//! it only ever multiplies by the data, and sparse rows stay sparse.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::{ANY_SEPARATOR, Solver, rough_product, shortened};
use crate::fast::{add_row, add_scaled, dot, vectorised};
use crate::parallel::{PARALLEL_WORK, map_blocks};
use crate::proof::checker::Problem;
use crate::{Decimal, Result, Separator};

const RIDGE: f64 = 0.02;
/// Scores aim at ±1, so a part of one this small is rounding.
const NOISE: f64 = 1e-9;
const NEWTON_STEPS: usize = 30;
const GRADIENT_STEPS: usize = 60;
/// The multiply-adds after which a fit takes no further Newton step.
const ALLOWANCE: f64 = 1.5e9;
/// A random sample of this many rows, or of 100 a column, fits as well as all of them.
const ENOUGH_ROWS: usize = 100_000;
/// How many times the worst mistakes are set aside and the rest fitted again.
const TRIMS: usize = 6;

struct Fit<'a> {
    solver: &'a Solver<'a>,
    problem: Problem<'a>,
    /// The rows being fitted, each with its weight.
    rows: Vec<(usize, f64)>,
    /// In the solver's frame.
    direction: Vec<f64>,
    work: f64,
}

impl Solver<'_> {
    /// Weights whose scores aim at ±1, so that those of different classes can be compared.
    pub fn soft_margin(&self, class: usize) -> Result<Vec<f64>> {
        let mut fit = Fit::new(self, self.problem(class), ENOUGH_ROWS);
        fit.minimise(RIDGE)?;
        Ok(fit.weights())
    }

    /// Weights with few errors. Squares give far-off mistakes too much say, so these are dropped.
    pub fn fewest_errors(&self, class: usize) -> Result<Vec<f64>> {
        let mut fit = Fit::new(self, self.problem(class), ENOUGH_ROWS);
        let all = fit.rows.clone();
        let mut best = (f64::INFINITY, Vec::new());
        for _ in 0..=TRIMS {
            fit.minimise(RIDGE)?;
            let products = fit.products(&all, &fit.direction);
            // Rounding the weights must not be able to turn a row that counts as right.
            let is_wrong = |product: f64| product < 1e-3;
            let wrong = all.iter().zip(products).filter(|&(_, product)| is_wrong(product));
            let errors: f64 = wrong.map(|(&(row, _), _)| fit.problem.weight(row)).sum();
            if errors < best.0 {
                best = (errors, fit.weights());
            }
            let products = fit.products(&fit.rows, &fit.direction);
            let mut wrong: Vec<usize> =
                (0..products.len()).filter(|&at| is_wrong(products[at])).collect();
            wrong.sort_by(|&a, &b| products[a].total_cmp(&products[b]));
            wrong.truncate(wrong.len().div_ceil(4));
            if wrong.is_empty() || fit.work > ALLOWANCE {
                break;
            }
            wrong.into_iter().for_each(|at| fit.rows[at].1 = 0.0);
            fit.rows.retain(|&(_, weight)| weight > 0.0);
        }
        Ok(best.1)
    }

    /// A separator, if a fit happens to be one, as it usually is with more columns than rows.
    pub(super) fn separate_by_fitting(&self, problem: Problem) -> Result<Option<Separator>> {
        let mut fit = Fit::new(self, problem, usize::MAX);
        fit.rows.iter_mut().for_each(|row| row.1 = 1.0);
        for ridge in [RIDGE, 1e-4, 1e-8] {
            fit.work = 0.0;
            fit.minimise(ridge)?;
            if fit.products(&fit.rows, &fit.direction).iter().all(|&product| product > 0.0) {
                let frame = self.frame();
                let weights = Decimal::all_of(&frame.visible(frame.weights(&fit.direction)));
                return Ok(weights
                    .and_then(|weights| shortened(problem, &weights, &[], ANY_SEPARATOR, 17)));
            }
        }
        Ok(None)
    }
}

impl<'a> Fit<'a> {
    fn new(solver: &'a Solver<'a>, problem: Problem<'a>, enough: usize) -> Self {
        let (samples, width) = (problem.samples, solver.frame().width());
        let wanted = enough.max(100 * width);
        let mut rows: Vec<usize> = if samples.rows() > wanted {
            rand::seq::index::sample(&mut Pcg64Mcg::seed_from_u64(0), samples.rows(), wanted)
                .into_vec()
        } else {
            (0..samples.rows()).collect()
        };
        rows.sort_unstable();
        let mean = rows.iter().map(|&row| problem.weight(row) / rows.len() as f64).sum::<f64>();
        // Squares would let one wild row outvote all the others, so it counts as if scaled down.
        let (frame, mut axes) = (solver.frame(), vec![(0.0, 0.0); samples.features()]);
        frame.axes.iter().for_each(|axis| axes[axis.column] = (axis.origin, axis.scale));
        let say = |row: usize| {
            let used = samples.matrix().row(row).entries().filter(|&(_, x)| x != 0.0);
            let sizes = used.map(|(at, x)| ((x - axes[at].0) * axes[at].1).abs());
            problem.weight(row) / mean / (sizes.fold(2.0, f64::max) / 2.0).powi(2)
        };
        let rows = rows.into_iter().map(|row| (row, say(row))).collect();
        Self { solver, problem, rows, direction: vec![0.0; width], work: 0.0 }
    }

    /// In the data's units, with the digits that it takes to keep scores to about four places.
    fn weights(&self) -> Vec<f64> {
        let frame = self.solver.frame();
        let offsets = frame.axes.iter().map(|axis| (axis.origin * axis.scale).abs());
        let digits = 5 + libm::log10(offsets.fold(1.0, f64::max)) as usize;
        let without_noise = |value: f64| if value.abs() < NOISE { 0.0 } else { value };
        let direction: Vec<f64> = self.direction.iter().copied().map(without_noise).collect();
        let mut weights = frame.weights(&direction);
        weights[0] = without_noise(weights[0]);
        let rounded = Decimal::all_of(&weights).map_or(vec![0.0; weights.len()], |all| {
            all.iter().map(|weight| weight.rounded(digits).to_f64()).collect()
        });
        frame.visible(rounded)
    }

    fn minimise(&mut self, ridge: f64) -> Result<()> {
        let mut products = self.products(&self.rows, &self.direction);
        let mut loss = self.loss(ridge, products.iter().copied(), &self.direction);
        for _ in 0..NEWTON_STEPS {
            let short = self.rows.iter().zip(&products).filter(|(_, product)| **product < 1.0);
            let short: Vec<_> = short.map(|(&row, _)| row).collect();
            let step = self.newton_step(&short, ridge)?;
            let changes = self.products(&self.rows, &step);
            let moved = |by: f64| {
                products.iter().zip(&changes).map(move |(product, change)| product + by * change)
            };
            let better = (0..30).map(|halvings| 0.5f64.powi(halvings)).find_map(|by| {
                let mut direction = self.direction.clone();
                add_scaled(&mut direction, &step, by);
                let trial = self.loss(ridge, moved(by), &direction);
                (trial < loss).then_some((by, direction, trial))
            });
            let Some((by, direction, trial)) = better else { break };
            let settled = trial > loss * (1.0 - 1e-4);
            (products, self.direction, loss) = (moved(by).collect(), direction, trial);
            if settled || self.work > ALLOWANCE {
                break;
            }
        }
        Ok(())
    }

    fn loss(&self, ridge: f64, products: impl Iterator<Item = f64>, direction: &[f64]) -> f64 {
        let shortfalls = self
            .rows
            .iter()
            .zip(products)
            .map(|((_, c), product)| c * (1.0 - product).max(0.0).powi(2));
        shortfalls.sum::<f64>() + ridge * inner(direction, direction)
    }

    /// Roughly solves (Σ c·yyᵀ + ridge) p = −gradient over the rows that fall `short` of 1.
    fn newton_step(&mut self, short: &[(usize, f64)], ridge: f64) -> Result<Vec<f64>> {
        let mut residual = self.gather(short, &self.direction, |product| 1.0 - product);
        add_scaled(&mut residual, &self.direction, -ridge);
        let (mut step, mut along) = (vec![0.0; residual.len()], residual.clone());
        let mut left = inner(&residual, &residual);
        let enough = 1e-3 * left;
        let matrix = self.problem.samples.matrix();
        for _ in 0..GRADIENT_STEPS {
            if left <= enough {
                break;
            }
            self.solver.pulse.searching()?;
            self.work += (short.len() * (matrix.mean_stored() + 20) + 8 * matrix.columns()) as f64;
            let mut curved = self.gather(short, &along, |product| product);
            add_scaled(&mut curved, &along, ridge);
            let length = left / inner(&along, &curved);
            add_scaled(&mut step, &along, length);
            add_scaled(&mut residual, &curved, -length);
            let before = std::mem::replace(&mut left, inner(&residual, &residual));
            along
                .iter_mut()
                .zip(&residual)
                .for_each(|(along, new)| *along = new + left / before * *along);
        }
        Ok(step)
    }

    /// a·y for each of `rows`.
    fn products(&self, rows: &[(usize, f64)], direction: &[f64]) -> Vec<f64> {
        let (matrix, weights) =
            (self.problem.samples.matrix(), self.solver.frame().weights(direction));
        let blocks = map_blocks(rows.len(), matrix.mean_stored(), |span| {
            let mut products = Vec::with_capacity(span.len());
            vectorised!(simd => for &(row, _) in &rows[span] {
                products.push(rough_product(simd, self.problem, &weights, row));
            });
            products
        });
        blocks.concat()
    }

    /// Σ c·`factor`(a·y)·y over `rows`.
    fn gather(&self, rows: &[(usize, f64)], direction: &[f64], factor: fn(f64) -> f64) -> Vec<f64> {
        let (matrix, frame) = (self.problem.samples.matrix(), self.solver.frame());
        let weights = frame.weights(direction);
        let sum_of = |rows: &[(usize, f64)]| {
            let mut sum = vec![0.0; weights.len()];
            vectorised!(simd => for &(index, weight) in rows {
                let (row, sign) = (matrix.row(index), self.problem.sign(index));
                let product = rough_product(simd, self.problem, &weights, index);
                let gain = sign * weight * factor(product);
                sum[0] += gain;
                add_row(&mut sum[1..], row, |_, x| gain * x);
            });
            sum
        };
        if rows.len() * matrix.mean_stored() < PARALLEL_WORK {
            return frame.sum(&sum_of(rows));
        }
        let mut sums: Vec<_> = rows.par_chunks(rows.len().div_ceil(4)).map(sum_of).collect();
        let mut total = sums.pop().expect("some rows");
        sums.iter().for_each(|sum| add_scaled(&mut total, sum, 1.0));
        frame.sum(&total)
    }
}

fn inner(a: &[f64], b: &[f64]) -> f64 {
    vectorised!(simd => dot(simd, a, b))
}
