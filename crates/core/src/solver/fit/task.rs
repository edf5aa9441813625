//! What one line is fitted to do.

use serde::{Deserialize, Serialize};

use super::loss::Demand;
use crate::fast::{dot_row, vectorised};
use crate::{Matrix, Samples};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Score 1 on a class and −1 on the rest.
    AgainstRest(usize),
    /// The same with no weights on the rows, and perhaps without one of them.
    Evenly { class: usize, without: Option<usize> },
    /// Given every class's line, score 1 more than each of the others on a class's rows, and 1 less
    /// than the right one on the rest (Weston and Watkins, 1999).
    AmongRivals(usize, Vec<Vec<f64>>),
}

impl Task {
    /// `scaled` holds the samples' rows. Their weights count in proportion to `mean_weight`.
    pub fn demands(&self, samples: &Samples, scaled: &Matrix, mean_weight: f64) -> Vec<Demand> {
        let mut demands = Vec::with_capacity(samples.rows());
        let mut demand = |row: usize, class: usize, target: f64, weight: f64| {
            if weight.is_normal() {
                demands.push(Demand { row, sign: samples.sign(row, class), target, weight });
            }
        };
        let rows = 0..samples.rows();
        match *self {
            Self::AgainstRest(class) => rows.for_each(|row| {
                demand(row, class, 1.0, samples.weight_in_line(row, class) / mean_weight);
            }),
            Self::Evenly { class, without } => {
                rows.filter(|&row| Some(row) != without)
                    .for_each(|row| demand(row, class, 1.0, 1.0));
            }
            Self::AmongRivals(class, ref lines) => vectorised!(simd => for row in rows {
                let (own, weight) = (samples.labels()[row] as usize, samples.weight(row) / mean_weight);
                let (others, sign) = if own == class { (0..lines.len(), 1.0) } else { (own..own + 1, -1.0) };
                for other in others.filter(|&other| other != class) {
                    demand(row, class, 1.0 + sign * dot_row(simd, scaled.row(row), &lines[other]), weight);
                }
            }),
        }
        demands
    }
}

/// The mean of the rows' weights, or 1 if that cannot be divided by.
pub(crate) fn mean_weight(samples: &Samples) -> f64 {
    let mean = |all: &[f64]| all.iter().map(|weight| weight / all.len() as f64).sum::<f64>();
    samples.weights().map(mean).filter(|mean| mean.is_normal()).unwrap_or(1.0)
}
