//! Classes and scores for a block of rows: quick where that is plain, exact where it is not.

use std::ops::Range;

use fearless_simd::Simd;

use super::exact::ExactScorer;
use super::line::{Estimate, Line, size_of_row};
use crate::data::survey::require_finite;
use crate::fast::{Coarse, Sketch, vectorised};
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
    /// Applies `task` to all the rows in blocks, on every core, and joins the results.
    pub fn map_rows<T: Clone + Send>(
        &self,
        task: impl Fn(&Self, Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let (matrix, lines) = (self.exact.matrix(), self.lines.len());
        // A block is long enough to spread the cost of fetching and preparing every line for it.
        let values = matrix.mean_stored().max(1);
        let mut length = (PARALLEL_WORK / (values * lines.isqrt() / 2 + 8)).max(8);
        if matrix.is_sparse() && lines > 1 {
            let share = matrix.rows().div_ceil(rayon::current_num_threads());
            length = length.max(share.min(matrix.columns() / values));
        }
        let blocks = map_ranges(matrix.rows(), length, |rows| task(self, rows));
        Ok(blocks.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn classes(&self, rows: Range<usize>) -> Result<Vec<u32>> {
        let (lines, matrix) = (self.lines, self.exact.matrix());
        if matrix.is_sparse() && lines.len() > 1 {
            return self.highest_line_by_line(rows);
        }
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

    /// Sparse rows look up weights at random, so each line meets all the rows while it is in cache.
    fn highest_line_by_line(&self, rows: Range<usize>) -> Result<Vec<u32>> {
        let matrix = self.exact.matrix();
        let mut leaders = Vec::with_capacity(rows.len());
        vectorised!(simd => {
            each_row(simd, matrix, rows, |row, size| {
                leaders.push((row, size, 0, self.lines[0].estimate(simd, matrix.row(row), size)));
            })?;
            let mut highest_flat = f64::NEG_INFINITY;
            for (class, line) in self.lines.iter().enumerate().skip(1) {
                // A run that was stopped early leaves many classes with no weights at all.
                if line.is_flat() {
                    if line.bias <= highest_flat {
                        continue;
                    }
                    highest_flat = line.bias;
                }
                for (row, size, leader, best) in &mut leaders {
                    let score = line.estimate(simd, matrix.row(*row), *size);
                    let order = score.compare(*best);
                    if order.map_or_else(|| self.outscores(class, *leader, *row), |it| it.is_gt()) {
                        (*leader, *best) = (class, score);
                    }
                }
            }
            Ok(leaders.iter().map(|&(_, _, leader, _)| leader as u32).collect())
        })
    }

    pub fn scores(&self, rows: Range<usize>) -> Result<Vec<f64>> {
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

    pub fn exact_scores(&self, rows: Range<usize>) -> Result<Vec<f64>> {
        let mut scores = Vec::new();
        for row in rows {
            require_finite(self.exact.matrix(), row)?;
            scores.extend(self.lines.iter().map(|line| self.exact.rounded_once(line.parts(), row)));
        }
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

    fn outscores(&self, class: usize, other: usize, row: usize) -> bool {
        self.exact.compare([class, other].map(|at| self.lines[at].parts()), 0.0, row).is_gt()
    }
}

/// Visits each row with a bound on its Σ|x|, and refuses one that is not finite.
#[inline(always)]
fn each_row<S: Simd>(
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
            visit(row, size);
        }
    }
    Ok(())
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
