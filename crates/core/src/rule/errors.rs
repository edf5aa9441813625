//! Counting the training rows that some weights predict wrongly, through the sketch if there is one.

use super::Plan;
use crate::kernel::{Coarse, map_blocks, vectorised};
use crate::score::Line;
use crate::scoring::{classify, settled_class};
use crate::{Model, Ties};

impl Plan<'_> {
    pub fn errors(&self, model: &Model) -> usize {
        let lines: Vec<_> =
            model.weights().iter().map(|list| Line::new(list, model.bias())).collect();
        self.tally(&lines, 0, |_| 1.0, f64::INFINITY) as usize
    }

    /// The total sample weight of one part's errors. Counting stops once it reaches `enough`, as it
    /// soon does for most of the weights that a pocket is offered.
    pub fn weighted_errors(&self, part: usize, weights: &[f64], enough: f64) -> f64 {
        let lines: Vec<_> =
            weights.chunks(self.width()).map(|list| Line::new(list, true)).collect();
        self.tally(&lines, part, |row| self.samples.weight(row), enough)
    }

    /// A single line stands for `class` against the rest.
    fn tally(
        &self,
        lines: &[Line],
        class: usize,
        cost: impl Fn(usize) -> f64 + Sync,
        enough: f64,
    ) -> f64 {
        let (samples, matrix, size) = (self.samples, self.samples.matrix(), self.row_size());
        let ties_positive = self.options.ties == Ties::Positive;
        let coarse = Coarse::of(if self.sketch().is_some() { lines } else { &[] });
        let wrong_among = |rows: std::ops::Range<usize>| {
            let mut wrong = 0.0;
            vectorised!(simd => for row in rows {
                let quick = match self.sketch() {
                    Some(sketch) => settled_class(
                        lines.len(),
                        #[inline(always)]
                        |at| sketch.estimate(simd, row, &coarse[at]).widened(lines[at].rounding(matrix.columns(), size)),
                    ),
                    None => None,
                };
                let predicted = match quick {
                    Some(predicted) => predicted,
                    None => classify(simd, lines, ties_positive, matrix.row(row), size),
                };
                let label = samples.labels()[row];
                let wanted = if lines.len() > 1 { label } else { (label as usize != class).into() };
                wrong += f64::from(predicted != wanted) * cost(row);
            });
            wrong
        };
        let stretch = (samples.rows() / 8).max(64);
        let mut errors = 0.0;
        for first in (0..samples.rows()).step_by(stretch) {
            let count = stretch.min(samples.rows() - first);
            let work = matrix.mean_stored() * lines.len();
            let blocks =
                map_blocks(count, work, |rows| wrong_among(first + rows.start..first + rows.end));
            errors += blocks.iter().sum::<f64>();
            if errors >= enough {
                break;
            }
        }
        errors
    }
}
