//! Rows of fractions or of doubles, and the few products that least squares needs of them.

use rayon::prelude::*;

use super::least_squares::sum;
use super::{Gram, rows};
use crate::data::number::{Fraction, Number};
use crate::fast::{Aligned, add_row, dot_row, vectorised};
use crate::parallel::{PARALLEL_WORK, map_each, share_length};
use crate::watch::Pulse;
use crate::{Matrix, Result};

/// The rows x, with no 1 before them. Symmetric matrices are given by their lower triangles.
pub(crate) trait Table<N>: Send + Sync {
    fn columns(&self) -> usize;
    fn row(&self, row: usize) -> Vec<N>;
    /// x·w for each row.
    fn times(&self, slopes: &[N]) -> Vec<N>;
    /// Σ factor × x.
    fn combination(&self, factors: &[N]) -> Vec<N>;
    /// Gives `task` each row's x·w. It makes a note and a factor, and this gives Σ factor and
    /// Σ factor × x.
    fn times_and_combination(
        &self,
        slopes: &[N],
        notes: &mut [N],
        task: impl Fn(usize, N) -> (N, N) + Sync,
    ) -> (N, Vec<N>);
    /// Σ weight × (x − centre)(x − centre)ᵀ.
    fn scatter(&self, weights: &[N], centre: &[N], pulse: &Pulse) -> Result<Vec<Vec<N>>>;
    /// (xᵢ − centre)·(xⱼ − centre) for each pair of rows.
    fn gram(&self, centre: &[N], pulse: &Pulse) -> Result<Vec<Vec<N>>>;
    /// The share of weight × centre² that rounding can leave in a constant column's scatter.
    fn centring_noise(&self) -> f64;
}

pub(crate) struct FractionTable(pub Vec<Vec<Fraction>>);

impl FractionTable {
    pub fn of(matrix: &Matrix) -> Self {
        let row = |row| {
            let mut values = vec![Fraction::ZERO; matrix.columns()];
            matrix
                .exact_row(row)
                .into_iter()
                .for_each(|(column, x)| values[column] = x.to_fraction());
            values
        };
        Self((0..matrix.rows()).map(row).collect())
    }

    fn centred(&self, centre: &[Fraction]) -> Vec<Vec<Fraction>> {
        self.0.iter().map(|row| row.iter().zip(centre).map(|(x, m)| x - m).collect()).collect()
    }
}

impl Table<Fraction> for FractionTable {
    fn columns(&self) -> usize {
        self.0[0].len()
    }

    fn row(&self, row: usize) -> Vec<Fraction> {
        self.0[row].clone()
    }

    fn times(&self, slopes: &[Fraction]) -> Vec<Fraction> {
        self.0.iter().map(|row| Number::dot(row, slopes)).collect()
    }

    fn combination(&self, factors: &[Fraction]) -> Vec<Fraction> {
        let mut sum = vec![Fraction::ZERO; self.columns()];
        let used = self.0.iter().zip(factors).filter(|(_, factor)| !factor.is_zero());
        used.for_each(|(row, factor)| Number::add_scaled(&mut sum, row, factor));
        sum
    }

    fn times_and_combination(
        &self,
        slopes: &[Fraction],
        notes: &mut [Fraction],
        task: impl Fn(usize, Fraction) -> (Fraction, Fraction) + Sync,
    ) -> (Fraction, Vec<Fraction>) {
        let mut factors = self.times(slopes);
        for (row, (note, factor)) in notes.iter_mut().zip(&mut factors).enumerate() {
            (*note, *factor) = task(row, factor.clone());
        }
        (sum(&factors), self.combination(&factors))
    }

    fn scatter(
        &self,
        weights: &[Fraction],
        centre: &[Fraction],
        _: &Pulse,
    ) -> Result<Vec<Vec<Fraction>>> {
        let mut sums =
            Vec::from_iter((1..=self.columns()).map(|length| vec![Fraction::ZERO; length]));
        for (row, weight) in self.centred(centre).iter().zip(weights) {
            sums.iter_mut()
                .zip(row)
                .for_each(|(sums, x)| Number::add_scaled(sums, row, &(weight * x)));
        }
        Ok(sums)
    }

    fn gram(&self, centre: &[Fraction], _: &Pulse) -> Result<Vec<Vec<Fraction>>> {
        let rows = self.centred(centre);
        let products =
            |at: usize| rows[..=at].iter().map(|other| Number::dot(&rows[at], other)).collect();
        Ok((0..rows.len()).map(products).collect())
    }

    fn centring_noise(&self) -> f64 {
        0.0
    }
}

impl Table<f64> for Matrix<'_> {
    fn columns(&self) -> usize {
        self.columns()
    }

    fn row(&self, row: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.columns()];
        add_row(&mut values, self.row(row), |_, x| x);
        values
    }

    fn times(&self, slopes: &[f64]) -> Vec<f64> {
        rows::products(self, self.rows(), |row| (row, 1.0), slopes)
    }

    fn combination(&self, factors: &[f64]) -> Vec<f64> {
        rows::sum(self, self.rows(), |row| (row, factors[row]))
    }

    fn times_and_combination(
        &self,
        slopes: &[f64],
        notes: &mut [f64],
        task: impl Fn(usize, f64) -> (f64, f64) + Sync,
    ) -> (f64, Vec<f64>) {
        let length = share_length(self.rows(), self.mean_stored());
        let shares = Vec::from_iter((0..).step_by(length).zip(notes.chunks_mut(length)));
        let sums = map_each(shares, PARALLEL_WORK, |(first, notes): (usize, &mut [f64])| {
            let (mut total, mut sum) = (0.0, Aligned::zeros_at(0, self.columns()));
            let cells = &mut sum[..];
            vectorised!(simd => for (row, note) in (first..).zip(notes) {
                let values = self.row(row);
                let (noted, factor) = task(row, dot_row(simd, values, slopes));
                (*note, total) = (noted, total + factor);
                add_row(cells, values, |_, x| factor * x);
            });
            (total, sum)
        });
        let mut all = vec![0.0; self.columns()];
        sums.iter().for_each(|(_, sum)| f64::add_scaled(&mut all, sum, &1.0));
        (sums.iter().map(|(total, _)| total).sum(), all)
    }

    fn scatter(&self, weights: &[f64], centre: &[f64], pulse: &Pulse) -> Result<Vec<Vec<f64>>> {
        let rows = Vec::from_iter(weights.iter().map(|weight| weight.sqrt()).enumerate());
        if !self.is_sparse() {
            return Ok(Gram::about(centre, self, &rows, pulse)?.into_triangle());
        }
        // Centring the rows would fill them, so the sums are centred instead. That holds at the
        // mean, and at 0.
        let (mut gram, centre) =
            (Gram::of(self, &rows, pulse)?, Matrix::dense(centre, centre.len())?);
        gram.add_rows(&centre, &[(0, sum(weights).sqrt())], -1.0, pulse)?;
        Ok(gram.into_triangle())
    }

    fn gram(&self, centre: &[f64], pulse: &Pulse) -> Result<Vec<Vec<f64>>> {
        let products = |row: usize| {
            pulse.searching()?;
            let mut centred = Table::row(self, row);
            f64::add_scaled(&mut centred, centre, &-1.0);
            let (shift, mut products) = (f64::dot(&centred, centre), Vec::with_capacity(row + 1));
            vectorised!(simd => for other in 0..=row {
                products.push(dot_row(simd, self.row(other), &centred) - shift);
            });
            Ok(products)
        };
        (0..self.rows()).into_par_iter().map(products).collect()
    }

    fn centring_noise(&self) -> f64 {
        if self.is_sparse() { 1e-13 } else { 1e-24 }
    }
}
