//! The pocket algorithm (Gallant, 1990): keep the first weights with the fewest errors.

use super::Plan;
use crate::Ties;
use crate::kernel::{map_blocks, vectorised};
use crate::model::classify;
use crate::score::Line;

pub(super) struct Pocket {
    pub weights: Vec<f64>,
    errors: f64,
}

impl Pocket {
    pub fn new(plan: &Plan, part: usize) -> Self {
        let weights = plan.start(part);
        Self { errors: plan.errors(part, &weights, f64::INFINITY), weights }
    }

    pub fn offer(&mut self, plan: &Plan, part: usize, weights: Vec<f64>) {
        let errors = plan.errors(part, &weights, self.errors);
        if errors < self.errors {
            *self = Self { weights, errors };
        }
    }
}

impl Plan<'_> {
    /// The total sample weight of the rows that one part's weights predict wrongly. Counting stops
    /// once it reaches `enough`, as it soon does for most of the weights that a pocket is offered.
    pub fn errors(&self, part: usize, weights: &[f64], enough: f64) -> f64 {
        let (samples, matrix) = (self.samples, self.samples.matrix());
        let lines: Vec<_> =
            weights.chunks(self.width()).map(|line| Line::new(line, true)).collect();
        let (ties_positive, size) = (self.options.ties == Ties::Positive, self.row_size());
        let stretch = (samples.rows() / 8).max(64);
        let mut errors = 0.0;
        for first in (0..samples.rows()).step_by(stretch) {
            let count = stretch.min(samples.rows() - first);
            let blocks = map_blocks(count, matrix.mean_stored() * lines.len(), |rows| {
                let mut wrong = 0.0;
                vectorised!(simd => for row in first + rows.start..first + rows.end {
                    let label = samples.labels()[row];
                    let wanted = if lines.len() > 1 { label } else { (label as usize != part).into() };
                    let class = classify(simd, &lines, ties_positive, matrix.row(row), size);
                    wrong += f64::from(class != wanted) * samples.weight(row);
                });
                wrong
            });
            errors += blocks.iter().sum::<f64>();
            if errors >= enough {
                break;
            }
        }
        errors
    }
}
