//! The highest of several lines' scores on sparse rows.

use rayon::prelude::*;

use super::line::Estimate;
use super::predict::{Predictor, each_row, fetch_ahead};
use crate::fast::{LINES_AT_ONCE, Panel, sparse_lookahead, vectorised};
use crate::parallel::PARALLEL_WORK;
use crate::{Result, Row};

#[derive(Clone, Copy)]
struct Race {
    /// At least the row's Σ|x|.
    size: f64,
    /// The first class with the highest score so far, and that score.
    leader: Option<(usize, Estimate)>,
}

impl Predictor<'_> {
    pub(super) fn highest_on_sparse_rows(&self) -> Result<Vec<u32>> {
        let matrix = self.exact.matrix();
        let mut races = self.map_rows(|rows| {
            let mut races = Vec::with_capacity(rows.len());
            let enter = |_, size| races.push(Race { size, leader: None });
            vectorised!(simd => each_row(simd, matrix, rows, enter)).map(|()| races)
        })?;
        let length = (PARALLEL_WORK / (4 * matrix.mean_stored() + 8)).max(8);
        for classes in self.contenders().chunks(LINES_AT_ONCE) {
            let slopes = Vec::from_iter(classes.iter().map(|&class| self.lines[class].slopes));
            let pays = Panel::pays(slopes.len(), matrix.columns(), matrix.stored() as u64);
            let panel = pays.then(|| Panel::new(&slopes));
            let run = |(block, races)| self.run(classes, panel.as_ref(), block * length, races);
            match races.len() > length {
                true => races.par_chunks_mut(length).enumerate().for_each(run),
                false => run((0, &mut races)),
            }
        }
        Ok(races.iter().map(|race| race.leader.map_or(0, |(class, _)| class as u32)).collect())
    }

    /// A run that was stopped early leaves many classes with no slopes, of which few can ever lead.
    fn contenders(&self) -> Vec<usize> {
        let mut highest_flat = f64::NEG_INFINITY;
        let contends = |&class: &usize| {
            let (line, bar) = (self.lines[class], highest_flat);
            if line.is_flat() {
                highest_flat = bar.max(line.bias);
            }
            !line.is_flat() || line.bias > bar
        };
        (0..self.lines.len()).filter(contends).collect()
    }

    /// Lets these classes into the races of the rows from `first` on.
    fn run(&self, classes: &[usize], panel: Option<&Panel>, first: usize, races: &mut [Race]) {
        let (matrix, mut scores) = (self.exact.matrix(), vec![Estimate::default(); classes.len()]);
        let ahead = sparse_lookahead(matrix.mean_stored());
        vectorised!(simd => for (row, Race { size, leader }) in (first..).zip(races) {
            fetch_ahead(matrix, row, ahead);
            let (values, lines) = (matrix.row(row), classes.iter().map(|&class| &self.lines[class]));
            match (panel, values, matrix.row((row + 1).min(matrix.rows() - 1))) {
                (Some(panel), Row::Sparse(columns, stored), Row::Sparse(next, _)) => {
                    panel.estimate((columns, stored), next, &mut scores);
                    for (score, line) in scores.iter_mut().zip(lines) {
                        score.value += line.bias;
                        score.error += line.rounding(columns.len(), *size);
                    }
                }
                _ => for (score, line) in scores.iter_mut().zip(lines) {
                    *score = line.estimate(simd, values, *size);
                },
            }
            let scores = &scores[..classes.len()];
            let lowest = scores.iter().map(|score| score.value - score.error);
            let floor = lowest.filter(|low| low.is_finite()).fold(f64::NEG_INFINITY, f64::max);
            for (&class, &score) in classes.iter().zip(scores) {
                let is_beaten = score.value + score.error < floor && score.value.is_finite();
                let beats = |&(other, best): &(usize, Estimate)| match score.compare(best) {
                    Some(order) => order.is_gt(),
                    None => self.outscores(class, other, row),
                };
                if !is_beaten && leader.as_ref().is_none_or(beats) {
                    *leader = Some((class, score));
                }
            }
        });
    }
}
