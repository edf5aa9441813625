//! Finding mistakes, cheapest test first: the sketch, then a vector sum, then the referee.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;

use super::Plan;
use super::weights::Weights;
use crate::kernel::{Sketch, dot_row};
use crate::{Multiclass, Row};

impl Weights {
    /// Whether a row is a mistake, if a·y known to within `error` and the usual doubt settles it.
    #[inline(always)]
    pub fn judge(&self, lead: f64, error: f64) -> Option<bool> {
        let (margin, doubt) = (self.referee.margin, self.doubt);
        if lead - error > margin + doubt {
            Some(false)
        } else {
            (lead + error < margin - doubt).then_some(true)
        }
    }

    #[inline(always)]
    pub fn is_mistake<'r, S: Simd>(
        &self,
        simd: S,
        sketch: Option<&Sketch>,
        index: usize,
        row: impl Fn() -> Row<'r>,
        sign: f64,
    ) -> bool {
        if let Some(sketch) = sketch {
            let score = sketch.estimate(simd, index, &self.coarse[0]);
            if let Some(verdict) = self.judge(sign * score.value, score.error) {
                return verdict;
            }
            self.left_open.fetch_add(1, Relaxed);
        }
        let line = &self.values[..];
        let score = line[0]
            + match sketch {
                Some(sketch) if sketch.lossless => sketch.row(index).dot(simd, &line[1..]),
                _ => dot_row(simd, row(), &line[1..]),
            };
        self.judge(sign * score, 0.0).unwrap_or_else(|| self.referee.is_mistake(line, row(), sign))
    }

    /// Under a rule with one score a class, lists the lines to correct for a row, with their signs.
    #[inline(always)]
    pub fn blame<S: Simd>(
        &self,
        simd: S,
        plan: &Plan,
        index: usize,
        scores: &mut Vec<f64>,
        blamed: &mut Vec<(usize, f64)>,
    ) {
        let row = plan.samples.matrix().row(index);
        let truth = plan.samples.labels()[index] as usize;
        let sketch = self.sketch(plan);
        let line = |class: usize| &self.values[class * plan.width()..][..plan.width()];
        let mut error: f64 = 0.0;
        scores.clear();
        for class in 0..plan.lines {
            scores.push(match sketch {
                Some(sketch) => {
                    let score = sketch.estimate(simd, index, &self.coarse[class]);
                    error = error.max(score.error);
                    score.value
                }
                None => line(class)[0] + dot_row(simd, row, &line(class)[1..]),
            });
        }
        let leads = |class: usize, other: usize, margin: f64, wins_tie: bool| {
            let lead = scores[class] - scores[other] - margin;
            if lead.abs() > 2.0 * (self.doubt + error) {
                return lead > 0.0;
            }
            self.left_open.fetch_add(4, Relaxed);
            self.referee.leads([Some(line(class)), Some(line(other))], row, margin, wins_tie)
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
}
