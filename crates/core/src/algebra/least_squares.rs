//! The pseudo-inverse, kept as the factors of a matrix of inner products: those of the columns or
//! those of the rows, whichever are fewer.

use super::symmetric::{Complement, Factors};
use super::table::Table;
use crate::data::number::Number;
use crate::watch::Pulse;
use crate::{Error, Result, wording};

/// That matrix takes at most 256 MB.
const LARGEST: usize = 8000;
/// With a pivot weaker than this, a solution is improved by solving for what it leaves over.
const ILL_CONDITIONED: f64 = 1e-5;

/// What part the bias plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bias {
    None,
    /// It counts in the length of a, as any other weight does.
    Counted,
    /// Only the slopes are to be short.
    Free,
}

/// Finds the shortest a that minimises Σ c·(a·(1, x) − t)², for any targets t.
pub(crate) struct LeastSquares<N, T> {
    pub table: T,
    /// Each row's c.
    pub weights: Vec<N>,
    pub bias: Bias,
    total: N,
    /// The mean row, where centring on it takes care of the bias. Otherwise 0.
    centre: Vec<N>,
    by_rows: bool,
    factors: Factors<N>,
    complement: Complement<N>,
}

impl<N: Number, T: Table<N>> LeastSquares<N, T> {
    pub fn new(table: T, weights: Vec<N>, bias: Bias, pulse: &Pulse) -> Result<Self> {
        let (rows, columns) = (weights.len(), table.columns());
        if rows.min(columns) > LARGEST {
            let what = wording!(
                "the side of the Gram matrix (the fewer of rows and columns)",
                "Gram 矩阵的阶数（行数与列数中的较小者）"
            );
            let remedy = wording!(
                "use fewer features, or a method that takes a row at a time, such as lms",
                "请减少特征，或改用 LMS 等逐个处理样本的算法"
            );
            return Err(Error::TooLarge {
                what,
                size: rows.min(columns) as u128,
                limit: LARGEST as u128,
                remedy,
            });
        }
        let (by_rows, total) = (rows < columns, sum(&weights));
        let centre = match (bias, by_rows) {
            (Bias::None, _) | (Bias::Counted, true) => vec![N::zero(); columns],
            _ => table.combination(&weights).into_iter().map(|sum| sum / total.clone()).collect(),
        };
        let mut products = match by_rows {
            true => table.gram(&centre, pulse)?,
            false => table.scatter(&weights, &centre, pulse)?,
        };
        if by_rows && bias == Bias::Counted {
            products
                .iter_mut()
                .flatten()
                .for_each(|product| *product = product.clone() + N::of(1.0));
        }
        if let Some(wild) =
            products.iter().flat_map(|row| row.last()).find(|it| !it.double().is_finite())
        {
            return Err(Error::Overflow { value: f64::MAX.sqrt(), weight: wild.double() });
        }
        let noise = |at: usize| match by_rows {
            true => 0.0,
            false => table.centring_noise() * total.double() * centre[at].double().powi(2),
        };
        let factors = Factors::new(products, noise, pulse)?;

        // By rows, the targets lose what no a can fit. By columns, a loses what changes no score.
        let mut idle = factors.null_space();
        let complement = if by_rows {
            Complement::new(idle, |row| N::of(weights[row].double().max(1e-30)), pulse)?
        } else {
            for slopes in &mut idle {
                slopes.insert(
                    0,
                    if bias == Bias::Counted { -N::dot(slopes, &centre) } else { N::zero() },
                );
            }
            Complement::new(idle, |_| N::of(1.0), pulse)?
        };
        Ok(Self { table, weights, bias, total, centre, by_rows, factors, complement })
    }

    /// The a for these targets, with a place for the bias.
    pub fn solve(&self, targets: &[N]) -> Vec<N> {
        let mut solution = self.solve_once(targets);
        if self.is_ill_conditioned() {
            let mut left = targets.to_vec();
            N::add_scaled(&mut left, &self.scores(&solution), &N::of(-1.0));
            N::add_scaled(&mut solution, &self.solve_once(&left), &N::of(1.0));
        }
        solution
    }

    /// Gives `task` each row's a·(1, x). It makes a note, and a target, for which this solves. Tall
    /// data is read only once for both.
    pub fn score_and_solve(
        &self,
        a: &[N],
        notes: &mut [N],
        task: impl Fn(usize, N) -> (N, N) + Sync,
    ) -> Vec<N> {
        if self.by_rows || self.is_ill_conditioned() {
            let mut targets = self.scores(a);
            for (row, (note, target)) in notes.iter_mut().zip(&mut targets).enumerate() {
                (*note, *target) = task(row, target.clone());
            }
            return self.solve(&targets);
        }
        let (total, combination) =
            self.table.times_and_combination(&a[1..], notes, |row, product| {
                let (note, target) = task(row, a[0].clone() + product);
                (note, target * self.weights[row].clone())
            });
        self.solve_by_columns(total, combination)
    }

    fn is_ill_conditioned(&self) -> bool {
        N::NOISE > 0.0 && self.factors.weakest < ILL_CONDITIONED
    }

    /// From Σ c·t and Σ c·t·x.
    fn solve_by_columns(&self, total: N, combination: Vec<N>) -> Vec<N> {
        let (mean, slopes) =
            (self.mean(total.clone()), self.factors.solve(self.centred(total, combination)));
        let mut solution = self.complement.project(self.with_bias(&mean, slopes));
        if self.bias == Bias::Free {
            self.with_bias(&mean, solution.split_off(1))
        } else {
            solution
        }
    }

    /// The targets' mean, from Σ c·t, if a bias is to take it up.
    fn mean(&self, total: N) -> N {
        if self.bias == Bias::None { N::zero() } else { total / self.total.clone() }
    }

    fn with_bias(&self, mean: &N, mut slopes: Vec<N>) -> Vec<N> {
        slopes.insert(0, mean.clone() - N::dot(&slopes, &self.centre));
        slopes
    }

    fn solve_once(&self, targets: &[N]) -> Vec<N> {
        let weighted =
            Vec::from_iter(targets.iter().zip(&self.weights).map(|(t, c)| t.clone() * c.clone()));
        if !self.by_rows {
            return self.solve_by_columns(sum(&weighted), self.table.combination(&weighted));
        }
        let mean = self.mean(sum(&weighted));
        let shift = if self.bias == Bias::Free { mean.clone() } else { N::zero() };
        let centred = targets.iter().map(|target| target.clone() - shift.clone()).collect();
        let factors = self.factors.solve(self.complement.project(centred));
        let slopes = self.centred(sum(&factors), self.table.combination(&factors));
        let mut solution = self.with_bias(&mean, slopes);
        if self.bias == Bias::Counted {
            solution[0] = sum(&factors);
        }
        solution
    }

    /// Σ factor × (x − centre), from Σ factor and Σ factor × x.
    fn centred(&self, total: N, mut combination: Vec<N>) -> Vec<N> {
        N::add_scaled(&mut combination, &self.centre, &-total);
        combination
    }

    /// a·(1, x) for each row.
    pub fn scores(&self, weights: &[N]) -> Vec<N> {
        self.table
            .times(&weights[1..])
            .into_iter()
            .map(|product| weights[0].clone() + product)
            .collect()
    }
}

pub(crate) fn sum<N: Number>(values: &[N]) -> N {
    values.iter().cloned().fold(N::zero(), N::add)
}
