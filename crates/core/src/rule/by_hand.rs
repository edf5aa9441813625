//! Finished weights, judged as by hand: they mean the decimals they print as, and nothing rounds.
//! Whatever is called `separated` has passed this.

use std::cmp::Ordering;

use crate::fast::vectorised;
use crate::methods::{Bar, Corrects, OneLine, Scores, with_perceptron};
use crate::model::exact::{ExactScorer, NO_LINE};
use crate::model::line::{Estimate, Line, size_of_row};
use crate::parallel::map_blocks;
use crate::{Options, Samples};

pub(crate) struct ByHand<'a> {
    samples: &'a Samples<'a>,
    options: &'a Options,
    part: usize,
    lines: Vec<Line<'a>>,
    exact: ExactScorer<'a>,
}

impl<'a> ByHand<'a> {
    /// A single line stands for the class `part` against the rest.
    pub fn new(
        samples: &'a Samples,
        options: &'a Options,
        part: usize,
        lines: Vec<Line<'a>>,
    ) -> Self {
        Self { samples, options, part, lines, exact: ExactScorer::new(samples.matrix()) }
    }

    /// Whether the method would correct for this row.
    pub fn is_mistake(&self, row: usize) -> bool {
        with_perceptron!(self.options, self.lines.len(), method => method.correction(self, row).is_some())
    }

    pub fn passes_every_row(&self) -> bool {
        let work = self.samples.matrix().mean_stored() * self.lines.len();
        let passes = |mut rows: std::ops::Range<usize>| !rows.any(|row| self.is_mistake(row));
        !map_blocks(self.samples.rows(), work, passes).contains(&false)
    }

    fn estimate(&self, line: usize, row: usize) -> Estimate {
        let values = self.samples.matrix().row(row);
        vectorised!(simd => self.lines[line].estimate(simd, values, size_of_row(simd, values)))
    }
}

impl OneLine for ByHand<'_> {
    fn against_margin(&self, row: usize) -> Ordering {
        let (line, margin) = (self.lines[0].parts(), self.options.margin_to_pass());
        let (score, zero) = (self.estimate(0, row), Estimate::default());
        let (product, lines) = match self.is_positive(row) {
            true => (score, [line, NO_LINE]),
            false => (zero.minus(score), [NO_LINE, line]),
        };
        product
            .compare(Estimate::of(margin))
            .unwrap_or_else(|| self.exact.compare(lines, margin, row))
    }

    fn is_positive(&self, row: usize) -> bool {
        self.class_of(row) == self.part
    }
}

impl Scores for ByHand<'_> {
    fn classes(&self) -> usize {
        self.lines.len()
    }

    fn class_of(&self, row: usize) -> usize {
        self.samples.labels()[row] as usize
    }

    fn gaps(&self, row: usize) -> impl Fn(usize, usize, Bar) -> Ordering {
        let scores: Vec<_> = (0..self.lines.len()).map(|line| self.estimate(line, row)).collect();
        move |class, other, bar| {
            let bar = bar.height(self.options.margin);
            scores[class].minus(scores[other]).compare(Estimate::of(bar)).unwrap_or_else(|| {
                self.exact.compare([class, other].map(|at| self.lines[at].parts()), bar, row)
            })
        }
    }
}
