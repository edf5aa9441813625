//! What a·y is in training. The accelerator leaves every close call to this file.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;

use super::units::in_units;
use super::weights::Weights;
use crate::methods::{Bar, OneLine, Scores};
use crate::model::exact::NO_LINE;

impl OneLine for Weights<'_> {
    fn against_margin(&self, row: usize) -> Ordering {
        self.line_against_margin(self.line(0), row)
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.class_of(row) == self.part
    }
}

impl Scores for Weights<'_> {
    fn classes(&self) -> usize {
        self.plan.layout.lines
    }

    #[inline(always)]
    fn class_of(&self, row: usize) -> usize {
        self.plan.samples().labels()[row] as usize
    }

    fn gaps(&self, row: usize) -> impl Fn(usize, usize, Bar) -> Ordering {
        move |class, other, bar| {
            let lines = [Some(self.line(class)), Some(self.line(other))];
            self.compare(lines, bar.height(self.margin), row)
        }
    }
}

impl Weights<'_> {
    /// As [`OneLine::against_margin`], for a working copy of the weights.
    #[cold]
    pub fn line_against_margin(&self, line: &[f64], row: usize) -> Ordering {
        let lines = if self.is_positive(row) { [Some(line), None] } else { [None, Some(line)] };
        self.compare(lines, self.margin, row)
    }

    /// How the first line's score, less the second's, compares with `bar`. An absent line scores 0.
    #[cold]
    fn compare(&self, lines: [Option<&[f64]>; 2], bar: f64, row: usize) -> Ordering {
        let matrix = self.plan.samples().matrix();
        let values = matrix.row(row).entries();
        // From a zero start, the batch rule's whole first pass comes here.
        let is_used = |line: &&[f64]| matrix.is_sparse() || line.iter().any(|&it| it != 0.0);
        let lines = lines.map(|line| line.filter(is_used));
        if self.is_exact {
            // Weights and values are below 10¹⁵ here, and a row has fewer than 10⁸ of them.
            let (whole, unit) = (|value: f64| i128::from(value as i64), self.units.data);
            let score = |line: &[f64]| {
                let terms =
                    values.clone().map(|(at, x)| whole(line[at + 1]) * whole(in_units(x, unit)));
                whole(line[0]) * whole(unit) + terms.sum::<i128>()
            };
            let [first, second] = lines.map(|line| line.map_or(0, score));
            return (first - second).cmp(&(whole(bar) * whole(unit)));
        }
        let sum =
            |start, line: &[f64]| values.clone().fold(start, |sum, (at, x)| sum + line[at + 1] * x);
        let bias_last = self.plan.options.is_like_scikit_learn();
        let score =
            |line: &[f64]| if bias_last { sum(0.0, line) + line[0] } else { sum(line[0], line) };
        let [first, second] = lines.map(|line| line.map_or(0.0, score));
        let in_doubles = (first - second).partial_cmp(&bar).unwrap_or(Ordering::Less);
        if in_doubles.is_lt() {
            return in_doubles;
        }
        if !self.strict {
            self.passed_narrowly.store(true, Relaxed);
            return in_doubles;
        }
        let lines = lines.map(|line| line.map_or(NO_LINE, |line| (line[0], &line[1..])));
        in_doubles.min(self.exact.compare(lines, bar, row))
    }
}
