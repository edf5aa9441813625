//! The slopes of dense rows, which all pay the L1 penalty at every visit.

use fearless_simd::Simd;

use super::Slopes;
use crate::Row;
use crate::fast::{Aligned, add_row, dot, dot_row, magnitude};
use crate::methods::penalty::{Norms, pay};

pub(super) struct Eager {
    /// After an unused place for the bias.
    values: Aligned,
    /// How far the penalty has moved each. Empty if it has no L1 part.
    moved: Vec<f64>,
    charged: f64,
}

impl Eager {
    pub fn new(start: &[f64], has_l1: bool) -> Self {
        let mut values = Aligned::zeros(1 + start.len());
        values[1..].copy_from_slice(start);
        Self { values, moved: vec![0.0; if has_l1 { start.len() } else { 0 }], charged: 0.0 }
    }
}

impl Slopes for Eager {
    #[inline(always)]
    fn get(&self, column: usize) -> f64 {
        self.values[1 + column]
    }

    #[inline(always)]
    fn dot<S: Simd>(&self, simd: S, row: Row) -> f64 {
        dot_row(simd, row, &self.values[1..])
    }

    #[inline(always)]
    fn add(&mut self, row: Row, factor: f64) {
        add_row(&mut self.values[1..], row, |_, x| x * factor);
    }

    #[inline(always)]
    fn norms<S: Simd>(&self, simd: S) -> Norms {
        let values = &self.values[1..];
        Norms {
            squares: dot(simd, values, values),
            magnitudes: magnitude(simd, Row::Doubles(values)),
        }
    }

    #[inline(always)]
    fn charge(&mut self, charge: f64, scale: f64) {
        if self.moved.is_empty() {
            return;
        }
        self.charged += charge;
        let (charged, pairs) = (self.charged, self.values[1..].iter_mut().zip(&mut self.moved));
        // A copy of the loop with no division.
        if scale == 1.0 {
            for (value, moved) in pairs {
                pay(value, moved, charged, 1.0);
            }
        } else {
            for (value, moved) in pairs {
                pay(value, moved, charged, scale);
            }
        }
    }

    fn multiply(&mut self, factor: f64) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }
}
