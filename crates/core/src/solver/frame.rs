//! The coordinates in which the solver works. Origins and scales are read as decimals, so floating
//! point and exact arithmetic work on the very same problem.

use crate::data::columns::{Columns, Glimpse};
use crate::proof::checker::Problem;
use crate::{Decimal, Matrix};

/// A column has wild values if its range is this many times its usual spread.
const WILD: f64 = 300.0;
/// The range of a well-behaved column, in the same unit.
const TAME: f64 = 10.0;

/// A sample is y = ±(`bias_input`, (x − origin) × scale), over the columns that matter.
pub(super) struct Frame {
    /// The bias's input, or 0 with no bias.
    pub bias_input: f64,
    pub axes: Vec<Axis>,
    pub features: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub column: usize,
    pub origin: f64,
    pub scale: f64,
}

impl Frame {
    /// Every column centred, if there is a bias to absorb that, and scaled to a range of about 1.
    /// Wild values, such as 999999 for "unknown", are left outside that range.
    pub fn balanced(matrix: &Matrix, bias: bool) -> Self {
        let Columns { low, high, mean } = Columns::of(matrix);
        let mut glimpse = Glimpse::of(matrix);
        let axis = |column: usize| {
            let (low, high) = (low[column], high[column]);
            let mut range = if bias { high - low } else { high.max(-low) };
            // Values that round alike need not be equal.
            if range == 0.0 && matrix.is_rounded() {
                range = high.abs();
            }
            (range > 0.0).then(|| {
                let (centre, range) = match glimpse.median_and_spread(column, bias) {
                    Some((median, spread)) if range > WILD * spread => (median, TAME * spread),
                    _ => (mean[column], range),
                };
                let origin = if bias { rounded_within(centre, range) } else { 0.0 };
                Axis { column, origin, scale: short_inverse(range) }
            })
        };
        let axes = (0..matrix.columns()).filter_map(axis).collect();
        Self { bias_input: bias.into(), axes, features: matrix.columns() }
    }

    /// The length of a sample, which always has a place for the bias.
    pub fn width(&self) -> usize {
        self.axes.len() + 1
    }

    pub fn sample(&self, problem: Problem, index: usize) -> impl Iterator<Item = f64> {
        let (row, sign) = (problem.samples.matrix().row(index), problem.sign(index));
        // Scaling each part first would lose digits; halving them keeps huge values finite.
        let coordinate = move |axis: &Axis| {
            let half = row.get(axis.column) / 2.0 - axis.origin / 2.0;
            sign * half * axis.scale * 2.0
        };
        std::iter::once(sign * self.bias_input).chain(self.axes.iter().map(coordinate))
    }

    pub fn exact_sample(&self, problem: Problem, index: usize) -> Vec<Decimal> {
        let (mut values, sign) = (Decimal::zeros(self.features), problem.sign(index));
        for (column, value) in problem.samples.matrix().exact_row(index) {
            values[column] = value;
        }
        let coordinate = |axis: &Axis| {
            &(&values[axis.column] - &Decimal::of(axis.origin)) * &Decimal::of(sign * axis.scale)
        };
        std::iter::once(Decimal::of(sign * self.bias_input))
            .chain(self.axes.iter().map(coordinate))
            .collect()
    }

    /// The weights in the data's units that score as `direction` does here, with a place for the
    /// bias.
    pub fn weights(&self, direction: &[f64]) -> Vec<f64> {
        let mut weights = vec![0.0; self.features + 1];
        weights[0] = direction[0] * self.bias_input;
        for (axis, component) in self.axes.iter().zip(&direction[1..]) {
            weights[axis.column + 1] = component * axis.scale;
            weights[0] -= component * axis.scale * axis.origin;
        }
        weights
    }

    pub fn exact_weights(&self, direction: &[Decimal]) -> Vec<Decimal> {
        let mut weights = vec![Decimal::ZERO; self.features + 1];
        weights[0] = &direction[0] * &Decimal::of(self.bias_input);
        for (axis, component) in self.axes.iter().zip(&direction[1..]) {
            let weight = component * &Decimal::of(axis.scale);
            weights[0] = &weights[0] - &(&weight * &Decimal::of(axis.origin));
            weights[axis.column + 1] = weight;
        }
        weights
    }

    /// Weights as users see them: with no place for a bias that is not there.
    pub fn visible<T>(&self, mut weights: Vec<T>) -> Vec<T> {
        weights.drain(..usize::from(self.bias_input == 0.0));
        weights
    }
}

/// About 1/`value`, in two digits so that exact arithmetic stays small.
pub(super) fn short_inverse(value: f64) -> f64 {
    Decimal::of((1.0 / value).clamp(1e-308, 1e308)).rounded(2).to_f64()
}

/// `value` with no more digits than it takes to stay within a few percent of `range` of it.
fn rounded_within(value: f64, range: f64) -> f64 {
    let digits = libm::log10(value.abs() / range).clamp(0.0, 15.0) as usize + 2;
    Decimal::of(value).rounded(digits).to_f64().clamp(f64::MIN, f64::MAX)
}
