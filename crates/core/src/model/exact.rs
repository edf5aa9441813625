//! Scores as by hand, for the close calls that a quick estimate leaves open.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::line::Estimate;
use crate::data::survey::SHORT;
use crate::fast::rounding_bound;
use crate::{Decimal, Matrix};

/// One product of long decimals takes about as long as this many multiply-adds of doubles.
const WORK_PER_PRODUCT: u64 = 1000;

/// A bias and slopes, read as the decimals they print as. Slopes that are missing are 0.
pub(crate) type Scoring<'a> = (f64, &'a [f64]);
/// Scores 0 everywhere.
pub(crate) const NO_LINE: Scoring = (0.0, &[]);

/// Scores the true values of a matrix, and keeps count of the work so that allowances can too.
pub(crate) struct ExactScorer<'a> {
    matrix: &'a Matrix<'a>,
    work: AtomicU64,
}

impl<'a> ExactScorer<'a> {
    pub fn new(matrix: &'a Matrix<'a>) -> Self {
        Self { matrix, work: AtomicU64::new(0) }
    }

    pub fn matrix(&self) -> &'a Matrix<'a> {
        self.matrix
    }

    /// The work done in long decimals so far, in multiply-adds of doubles.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// The score, rounded once and never to 0.
    #[cold]
    pub fn rounded_once(&self, line: Scoring, row: usize) -> f64 {
        match self.close_estimate(line, row) {
            whole if whole.error == 0.0 => whole.value + 0.0,
            _ => self.exact(line, row).to_f64_keeping_sign(),
        }
    }

    /// The score to within rounding, with the right sign.
    #[cold]
    pub fn signed(&self, line: Scoring, row: usize) -> f64 {
        let close = self.close_estimate(line, row);
        match close.compare(Estimate::default()) {
            Some(_) => close.value + 0.0,
            None => self.exact(line, row).to_f64_keeping_sign(),
        }
    }

    /// How the first line's score, less the second's, compares with `margin`.
    #[cold]
    pub fn compare(&self, [first, second]: [Scoring; 2], margin: f64, row: usize) -> Ordering {
        let gap = self.close_estimate(first, row).minus(self.close_estimate(second, row));
        gap.compare(Estimate::of(margin)).unwrap_or_else(|| {
            (&self.exact(first, row) - &self.exact(second, row)).cmp(&Decimal::of(margin))
        })
    }

    pub fn exact(&self, (bias, slopes): Scoring, row: usize) -> Decimal {
        let values = if slopes.is_empty() { Vec::new() } else { self.matrix.exact_row(row) };
        self.work.fetch_add(WORK_PER_PRODUCT * values.len() as u64, Relaxed);
        let products = values.iter().map(|(column, x)| x * &Decimal::of(slopes[*column]));
        &Decimal::of(bias) + &products.sum()
    }

    /// An estimate that bounds the error term by term, and is exact on small integers.
    fn close_estimate(&self, (bias, slopes): Scoring, row: usize) -> Estimate {
        let is_whole = |value: f64| value as i64 as f64 == value;
        let padded = |value: f64| value.abs() + f64::MIN_POSITIVE;
        let (mut value, mut magnitude, mut terms) = (bias, bias.abs(), 0);
        let mut whole = is_whole(bias);
        let pairs = self.matrix.row(row).entries().map_while(|(at, x)| Some((x, *slopes.get(at)?)));
        for (x, weight) in pairs.filter(|&(x, weight)| x != 0.0 && weight != 0.0) {
            value += weight * x;
            magnitude += padded(weight) * padded(x);
            whole &= is_whole(weight) && is_whole(x) && !self.matrix.is_rounded();
            terms += 1;
        }
        let error = if whole && magnitude < SHORT { 0.0 } else { rounding_bound(terms, magnitude) };
        Estimate { value, error }
    }
}
