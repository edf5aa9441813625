//! Classes and scores for a block of rows: quick where that is plain, exact where it is not.

use std::ops::Range;

use fearless_simd::Simd;

use super::exact::ExactScorer;
use super::line::{Estimate, Line, size_of_row};
use crate::data::survey::require_finite;
use crate::fast::{Coarse, Sketch, prefetch_row, vectorised};
use crate::parallel::{PARALLEL_WORK, map_ranges};
use crate::{Matrix, Result};

/// Short rows share one bound on their size, taken over about this many values.
const VALUES_PER_GROUP: usize = 512;
/// Rounding a row to 16 bits pays if it has this many values and meets this many lines.
const WORTH_ROUNDING: (usize, usize) = (64, 4);

/// Lines at work on the rows of one matrix.
pub(crate) struct Predictor<'a> {
    pub lines: &'a [Line<'a>],
    pub ties_positive: bool,
    pub exact: &'a ExactScorer<'a>,
}

impl Predictor<'_> {
    pub fn classes(&self) -> Result<Vec<u32>> {
        match self.exact.matrix().is_sparse() && self.lines.len() > 1 {
            true => self.highest_on_sparse_rows(),
            false => self.map_rows(|rows| self.classes_of(rows)),
        }
    }

    pub fn scores(&self) -> Result<Vec<f64>> {
        self.map_rows(|rows| self.scores_of(rows))
    }

    pub fn exact_scores(&self) -> Result<Vec<f64>> {
        self.map_rows(|rows| {
            let mut scores = Vec::new();
            for row in rows {
                require_finite(self.exact.matrix(), row)?;
                scores.extend(
                    self.lines.iter().map(|line| self.exact.rounded_once(line.parts(), row)),
                );
            }
            Ok(scores)
        })
    }

    /// Applies `task` to all the rows in blocks, on every core, and joins the results.
    pub(super) fn map_rows<T: Clone + Send>(
        &self,
        task: impl Fn(Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let (matrix, lines) = (self.exact.matrix(), self.lines.len());
        // A block is long enough to spread the cost of fetching and preparing every line for it.
        let values = matrix.mean_stored().max(1);
        let length = (PARALLEL_WORK / (values * lines.isqrt() / 2 + 8)).max(8);
        let blocks = map_ranges(matrix.rows(), length, task);
        Ok(blocks.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn classes_of(&self, rows: Range<usize>) -> Result<Vec<u32>> {
        let (lines, matrix) = (self.lines, self.exact.matrix());
        let mut classes = Vec::with_capacity(rows.len());
        let rounds = Sketch::suits(matrix, 0.0)
            && matrix.columns() >= WORTH_ROUNDING.0
            && lines.len() >= WORTH_ROUNDING.1
            && rows.len() > lines.len();
        let (coarse, mut coarse_row) =
            (Coarse::of(if rounds { lines } else { &[] }), Coarse::default());
        vectorised!(simd => each_row(
            simd,
            matrix,
            rows,
            #[inline(always)]
            |row, size| {
                let mut quick = None;
                if rounds {
                    coarse_row.set_to_row(simd, matrix.row(row));
                    quick = settled_class(
                        lines.len(),
                        #[inline(always)]
                        |class| coarse[class].estimate(simd, &coarse_row).widened(lines[class].rounding(matrix.columns(), size)),
                    );
                }
                classes.push(match quick {
                    Some(class) => class,
                    None => self.class(simd, row, size),
                });
            },
        ))?;
        Ok(classes)
    }

    fn scores_of(&self, rows: Range<usize>) -> Result<Vec<f64>> {
        let matrix = self.exact.matrix();
        let mut scores = Vec::with_capacity(rows.len() * self.lines.len());
        vectorised!(simd => each_row(
            simd,
            matrix,
            rows,
            #[inline(always)]
            |row, size| {
                let values = matrix.row(row);
                for line in self.lines {
                    let estimate = line.estimate(simd, values, size);
                    scores.push(match estimate.compare(Estimate::default()) {
                        Some(_) => estimate.value,
                        None => self.exact.signed(line.parts(), row),
                    });
                }
            },
        ))?;
        Ok(scores)
    }

    /// The class of one row, whose Σ|x| is at most `size`.
    #[inline(always)]
    pub fn class<S: Simd>(&self, simd: S, row: usize, size: f64) -> u32 {
        let values = self.exact.matrix().row(row);
        let quick = settled_class(
            self.lines.len(),
            #[inline(always)]
            |class| self.lines[class].estimate(simd, values, size),
        );
        quick.unwrap_or_else(|| self.close_call(row))
    }

    #[cold]
    fn close_call(&self, row: usize) -> u32 {
        if let [line] = self.lines {
            let score = self.exact.signed(line.parts(), row);
            return u32::from(score < 0.0 || (score == 0.0 && !self.ties_positive));
        }
        let higher = |best, next| if self.outscores(next, best, row) { next } else { best };
        (1..self.lines.len()).fold(0, higher) as u32
    }

    pub(super) fn outscores(&self, class: usize, other: usize, row: usize) -> bool {
        self.exact.compare([class, other].map(|at| self.lines[at].parts()), 0.0, row).is_gt()
    }
}

/// Visits each row with a bound on its Σ|x|, and refuses one that is not finite.
#[inline(always)]
pub(super) fn each_row<S: Simd>(
    simd: S,
    matrix: &Matrix,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, f64),
) -> Result<()> {
    let length = (VALUES_PER_GROUP / matrix.mean_stored().max(1)).max(1);
    for first in rows.clone().step_by(length) {
        let (group, mut size) = (first..rows.end.min(first + length), 0.0);
        for values in matrix.values_of(group.clone()) {
            size += size_of_row(simd, values);
        }
        if !size.is_finite() {
            group.clone().try_for_each(|row| require_finite(matrix, row))?;
        }
        for row in group {
            fetch_ahead(matrix, row, 2 * length);
            visit(row, size);
        }
    }
    Ok(())
}

/// For sparse rows that are taken in order.
#[inline(always)]
pub(crate) fn fetch_ahead(matrix: &Matrix, row: usize, ahead: usize) {
    if matrix.is_sparse() && row + ahead < matrix.rows() {
        prefetch_row(matrix.row(row + ahead));
    }
}

/// The class that estimates of each line's score point to, if their errors leave no doubt.
#[inline(always)]
pub(crate) fn settled_class(lines: usize, score: impl Fn(usize) -> Estimate) -> Option<u32> {
    if lines == 1 {
        let Estimate { value, error } = score(0);
        return (value.abs() > error && value.is_finite()).then_some((value < 0.0).into());
    }
    let (mut leader, mut best) = (0, score(0));
    let (mut rival, mut finite) = (f64::NEG_INFINITY, best.value.is_finite());
    for class in 1..lines {
        let mut other = score(class);
        finite &= other.value.is_finite();
        if other.value > best.value {
            (leader, best, other) = (class, other, best);
        }
        rival = rival.max(other.value + other.error);
    }
    (finite && best.value - best.error > rival).then_some(leader as u32)
}
