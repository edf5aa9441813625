//! The rows that a kernel model keeps, and the scores that they give to others.

use std::sync::Arc;

use super::Likeness;
use super::tile::{TILE, Tile};
use crate::data::survey::require_finite;
use crate::fast::{add_scaled, vectorised};
use crate::methods::perceptron::Perceptron;
use crate::model::exact::{NO_LINE, Scoring};
use crate::model::line::Estimate;
use crate::model::predict::settled_class;
use crate::parallel::{PARALLEL_WORK, map_ranges};
use crate::{Decimal, Matrix, Options, Result, Row, Samples};

#[derive(Debug, PartialEq)]
pub(crate) struct Support {
    pub likeness: Likeness,
    /// Doubles, dense or sparse.
    pub rows: Matrix<'static>,
    pub sizes: Vec<f64>,
}

impl Support {
    pub fn new(likeness: Likeness, matrix: &Matrix, rows: &[usize]) -> Result<Self> {
        rows.iter().try_for_each(|&row| require_finite(matrix, row))?;
        let rows = matrix.select(rows);
        let likeness = likeness.suited_to(&rows);
        let sizes =
            (0..rows.rows()).map(|row| likeness.size(rows.row(row))).collect::<Result<_>>()?;
        Ok(Self { likeness, rows, sizes })
    }

    pub fn of_all(likeness: Likeness, matrix: &Matrix) -> Result<Arc<Self>> {
        Self::new(likeness, matrix, &Vec::from_iter(0..matrix.rows())).map(Arc::new)
    }

    /// Each row's score under each line, in row order and with exact signs.
    pub fn scores(&self, lines: &[Scoring], matrix: &Matrix) -> Result<Vec<f64>> {
        self.map_rows(lines, matrix, |row, estimates, scores| {
            let score = |(estimate, &line): (&Estimate, &Scoring)| match estimate
                .compare(Estimate::default())
            {
                Some(_) => estimate.value,
                None => self.gap([line, NO_LINE], 0.0, row).0,
            };
            scores.extend(estimates.iter().zip(lines).map(score));
        })
    }

    pub fn classes(
        &self,
        lines: &[Scoring],
        ties_positive: bool,
        matrix: &Matrix,
    ) -> Result<Vec<u32>> {
        if lines.len() == 1 {
            let class = |score: f64| u32::from(score < 0.0 || (score == 0.0 && !ties_positive));
            return Ok(self.scores(lines, matrix)?.into_iter().map(class).collect());
        }
        self.map_rows(lines, matrix, |row, estimates, classes| {
            let higher = |best: usize, next: usize| {
                let order = estimates[next].compare(estimates[best]);
                let outscores = order.map_or_else(
                    || self.gap([lines[next], lines[best]], 0.0, row).0 > 0.0,
                    |it| it.is_gt(),
                );
                if outscores { next } else { best }
            };
            let quick = settled_class(lines.len(), |class| estimates[class]);
            classes.push(quick.unwrap_or_else(|| (1..lines.len()).fold(0, higher) as u32));
        })
    }

    /// Whether a line passes every sample exactly, for `class` against the rest.
    pub fn separates(
        &self,
        line: Scoring,
        samples: &Samples,
        class: usize,
        options: &Options,
    ) -> bool {
        let Ok(estimates) = self.map_rows(&[line], samples.matrix(), |_, it, all| all.push(it[0]))
        else {
            return false;
        };
        let (perceptron, margin) = (Perceptron::new(options), options.margin);
        estimates.into_iter().enumerate().all(|(row, Estimate { value, error })| {
            let sign = samples.sign(row, class);
            let order = Estimate { value: sign * value, error }
                .compare(Estimate::of(margin))
                .or_else(|| {
                    (sign * self.gap([line, NO_LINE], sign * margin, samples.matrix().row(row)).0)
                        .partial_cmp(&0.0)
                });
            order.is_some_and(|order| !perceptron.is_mistake(order, || sign > 0.0))
        })
    }

    /// The first line's score less the second's and less `margin`, with its true sign. Also gives
    /// the work that took, in multiply-adds.
    pub fn gap(&self, [first, second]: [Scoring; 2], margin: f64, row: Row) -> (f64, u64) {
        let constant = &(&Decimal::of(first.0) - &Decimal::of(second.0)) - &Decimal::of(margin);
        let factors = first
            .1
            .iter()
            .copied()
            .enumerate()
            .chain(second.1.iter().map(|factor| -factor).enumerate());
        let terms = Vec::from_iter(
            factors.filter(|it| it.1 != 0.0).map(|(at, factor)| (factor, self.rows.row(at))),
        );
        let (gap, took_decimals) = self.likeness.signed_score(&constant, &terms, row);
        let work =
            terms.len() * (self.rows.mean_stored() + 10) * if took_decimals { 1000 } else { 8 };
        (gap, (work + first.1.len()) as u64)
    }

    fn map_rows<T: Clone + Send>(
        &self,
        lines: &[Scoring],
        matrix: &Matrix,
        task: impl Fn(Row, &[Estimate], &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>> {
        let used = Vec::from_iter(
            (0..self.sizes.len()).filter(|&at| lines.iter().any(|line| line.1[at] != 0.0)),
        );
        let size =
            |line: &Scoring| used.iter().map(|&at| line.1[at].abs() * self.sizes[at]).sum::<f64>();
        let sizes = Vec::from_iter(lines.iter().map(size));
        let of_tile = |index: usize, results: &mut Vec<T>| {
            let tile = Tile::new(matrix, index, &self.likeness, &self.rows);
            let mut sums = Vec::from_iter(lines.iter().map(|line| [line.0; TILE]));
            vectorised!(simd => for &at in &used {
                let values = tile.likeness_to(simd, self.rows.row(at), &self.likeness, matrix);
                for (sums, line) in sums.iter_mut().zip(lines) {
                    if line.1[at] != 0.0 {
                        add_scaled(sums, &values, line.1[at]);
                    }
                }
            });
            let mut estimates = Vec::new();
            for (lane, row) in tile.rows.enumerate() {
                require_finite(matrix, row)?;
                let own = self.likeness.size(matrix.row(row))?;
                let error = |at: usize| {
                    self.likeness.error(used.len(), lines[at].0.abs() + own * sizes[at])
                };
                estimates.clear();
                estimates.extend(
                    (0..lines.len()).map(|at| Estimate { value: sums[at][lane], error: error(at) }),
                );
                task(matrix.row(row), &estimates, results);
            }
            Ok(())
        };
        let work = TILE * (used.len() + 1) * (self.rows.mean_stored() + 10);
        let blocks =
            map_ranges(matrix.rows().div_ceil(TILE), PARALLEL_WORK.div_ceil(work), |mut tiles| {
                let mut results = Vec::new();
                tiles.try_for_each(|index| of_tile(index, &mut results)).map(|()| results)
            });
        Ok(blocks.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}
