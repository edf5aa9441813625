//! Visiting rows: find the mistakes and correct for them.

use fearless_simd::Simd;

use super::Plan;
use super::plan::in_units;
use super::step::Correction;
use super::weights::Weights;
use crate::kernel::{dot_row, map_blocks, prefetch_row, vectorised};
use crate::matrix::Storage;
use crate::{Multiclass, Row};

/// How many rows ahead of a scattered visit to start fetching.
const LOOKAHEAD: usize = 8;

/// A stretch of the single-sample rule.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub rows: &'a [u32],
    /// Visits made before this stretch.
    pub clock: u64,
    /// Stop after this many updates.
    pub quota: u64,
    pub scattered: bool,
}

/// What a stretch did.
#[derive(Default)]
pub(super) struct Swept {
    pub updates: u64,
    /// How many rows had been visited at the last update.
    pub last_update: usize,
}

impl Weights {
    pub fn sweep(&mut self, plan: &Plan, class: usize, stretch: Stretch) -> Swept {
        let matrix = plan.samples.matrix();
        if plan.lines > 1 {
            return vectorised!(simd => self.sweep_scores(simd, plan, stretch));
        }
        // A copy of the loop for each storage, and for the widths that textbooks use.
        macro_rules! over {
            ($row:expr) => {
                vectorised!(simd => self.sweep_line(simd, plan, class, stretch, $row))
            };
        }
        match (&matrix.storage, matrix.columns()) {
            (Storage::Doubles(all), 2) => over!(|at| Row::Doubles(&all.as_chunks::<2>().0[at])),
            (Storage::Doubles(all), width) => over!(|at| Row::Doubles(&all[at * width..][..width])),
            _ => over!(|at| matrix.row(at)),
        }
    }

    #[inline(always)]
    fn sweep_line<'r, S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        class: usize,
        stretch: Stretch,
        row_at: impl Fn(usize) -> Row<'r>,
    ) -> Swept {
        let mut swept = Swept::default();
        for (visit, &index) in stretch.rows.iter().enumerate() {
            if stretch.scattered
                && let Some(&ahead) = stretch.rows.get(visit + LOOKAHEAD)
            {
                prefetch_row(row_at(ahead as usize));
            }
            let (row, sign) = (row_at(index as usize), plan.samples.sign(index as usize, class));
            if self.is_mistake(simd, row, sign) {
                let correction = self.correction(plan, index as usize, row, sign);
                self.apply(plan, 0, correction, stretch.clock + visit as u64);
                swept = Swept { updates: swept.updates + 1, last_update: visit + 1 };
                if swept.updates == stretch.quota {
                    break;
                }
            }
        }
        swept
    }

    #[inline(always)]
    fn sweep_scores<S: Simd>(&mut self, simd: S, plan: &Plan, stretch: Stretch) -> Swept {
        let mut swept = Swept::default();
        let (mut scores, mut blamed) = (Vec::new(), Vec::new());
        for (visit, &index) in stretch.rows.iter().enumerate() {
            let row = plan.samples.matrix().row(index as usize);
            self.blame(simd, plan, index as usize, &mut scores, &mut blamed);
            for &(line, sign) in &blamed {
                let correction = self.correction(plan, index as usize, row, sign);
                self.apply(plan, line, correction, stretch.clock + visit as u64);
            }
            if !blamed.is_empty() {
                swept = Swept { updates: swept.updates + 1, last_update: visit + 1 };
                if swept.updates == stretch.quota {
                    break;
                }
            }
        }
        swept
    }

    /// Every mistake under the present weights: its row, a line to correct, and the sign.
    pub fn mistakes(&self, plan: &Plan, class: usize) -> Vec<Vec<(usize, usize, f64)>> {
        let (samples, matrix) = (plan.samples, plan.samples.matrix());
        map_blocks(samples.rows(), matrix.mean_stored() * plan.lines, |rows| {
            let (mut found, mut scores, mut blamed) = (Vec::new(), Vec::new(), Vec::new());
            vectorised!(simd => for index in rows {
                let sign = samples.sign(index, class);
                if plan.lines > 1 {
                    self.blame(simd, plan, index, &mut scores, &mut blamed);
                    found.extend(blamed.iter().map(|&(line, sign)| (index, line, sign)));
                } else if self.is_mistake(simd, matrix.row(index), sign) {
                    found.push((index, 0, sign));
                }
            });
            found
        })
    }

    /// Σy over `mistakes` in row order, a list for each line, in the units of an exact run.
    pub fn sum_of(&self, plan: &Plan, mistakes: &[Vec<(usize, usize, f64)>]) -> Vec<f64> {
        let mut sums = vec![0.0; self.values.len()];
        vectorised!(_ => for &(index, line, sign) in mistakes.iter().flatten() {
            let row = plan.samples.matrix().row(index);
            let sum = &mut sums[line * plan.width()..];
            self.correction(plan, index, row, sign).add_times(sum, 1.0);
        });
        sums
    }

    /// The batch rule's update, after `passes` earlier passes.
    pub fn apply_sums(&mut self, plan: &Plan, sums: &[f64], passes: u64) {
        for (line, sum) in sums.chunks(plan.width()).enumerate() {
            let row = Row::Doubles(&sum[1..]);
            self.apply(
                plan,
                line,
                Correction { lead: sum[0], row, unit: 1.0, factor: 1.0 },
                passes,
            );
        }
    }

    #[inline(always)]
    fn is_mistake<S: Simd>(&self, simd: S, row: Row, sign: f64) -> bool {
        let line = &self.values[..];
        let lead = sign * (line[0] + dot_row(simd, row, &line[1..])) - self.referee.margin;
        lead <= self.doubt && (lead < -self.doubt || self.referee.is_mistake(line, row, sign))
    }

    /// Under a rule with one score a class, lists the lines to correct for a row, with their signs.
    #[inline(always)]
    fn blame<S: Simd>(
        &self,
        simd: S,
        plan: &Plan,
        index: usize,
        scores: &mut Vec<f64>,
        blamed: &mut Vec<(usize, f64)>,
    ) {
        let row = plan.samples.matrix().row(index);
        let truth = plan.samples.labels()[index] as usize;
        scores.clear();
        for line in self.values.chunks_exact(plan.width()) {
            scores.push(line[0] + dot_row(simd, row, &line[1..]));
        }
        let leads = |class: usize, other: usize, margin: f64, wins_tie: bool| {
            let lead = scores[class] - scores[other] - margin;
            if lead.abs() > 2.0 * self.doubt {
                return lead > 0.0;
            }
            let lines = [class, other].map(|line| self.values.chunks(plan.width()).nth(line));
            self.referee.leads(lines, row, margin, wins_tie)
        };
        let top = plan.options.multiclass == Multiclass::Top;
        let others = (0..plan.lines).filter(|&other| other != truth);
        let is_rival =
            |&other: &usize| !leads(truth, other, self.referee.margin, top && truth < other);
        blamed.clear();
        blamed.extend(others.clone().filter(is_rival).map(|other| (other, -1.0)));
        let Some(&first) = blamed.first() else { return };
        match plan.options.multiclass {
            Multiclass::Top => {
                let higher = |best: (usize, f64), &next: &(usize, f64)| {
                    if leads(next.0, best.0, 0.0, false) { next } else { best }
                };
                let highest = blamed[1..].iter().fold(first, higher);
                blamed.clear();
                blamed.push(highest);
            }
            Multiclass::All => {
                blamed.clear();
                blamed.extend(others.map(|other| (other, -1.0)));
            }
            Multiclass::Rivals | Multiclass::Rest => {}
        }
        blamed.push((truth, 1.0));
    }

    #[inline(always)]
    fn correction<'r>(&self, plan: &Plan, index: usize, row: Row<'r>, sign: f64) -> Correction<'r> {
        let units = self.units();
        let factor = match plan.samples.weights() {
            Some(weights) => sign * in_units(weights[index], units.sample_weight),
            None => sign,
        };
        let lead = if plan.options.bias { units.data } else { 0.0 };
        Correction { lead, row, unit: units.data, factor }
    }

    #[inline(always)]
    fn apply(&mut self, plan: &Plan, line: usize, correction: Correction, visits_before: u64) {
        let (start, standardizer) = (line * plan.width(), plan.standardizer.as_ref());
        correction.add_to(&mut self.values[start..], &self.step, standardizer);
        if let Some(lag) = &mut self.lag {
            let factor = correction.factor * visits_before as f64;
            Correction { factor, ..correction }.add_to(&mut lag[start..], &self.step, standardizer);
        }
    }
}
