//! The arithmetic of one correction, a ← a + ρ∘y.

use std::ops::Range;

use super::units::in_units;
use crate::data::columns::{Columns, mean_squares};
use crate::data::survey::nearest_whole;
use crate::data::terms::Terms;
use crate::fast::{Rounded, Sketch, add_row, add_scaled, dot, vectorised};
use crate::solver::fit::summary::Summary;
use crate::{Matrix, Row};

/// What is added to a list of weights: `factor` × (`bias_input`, `row` × `unit`), before the step.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    /// The bias's input: 1 for a sample, 0 with no bias, in the data's unit.
    pub bias_input: f64,
    pub row: Values<'a>,
    pub unit: f64,
    pub factor: f64,
}

/// A row's values, from wherever they are quickest to read.
#[derive(Clone, Copy)]
pub(crate) enum Values<'a> {
    Stored(Row<'a>),
    /// From this column on.
    Sketched(Rounded<'a>, usize),
}

impl Values<'_> {
    #[inline(always)]
    fn add_to(self, target: &mut [f64], term: impl Fn(usize, f64) -> f64) {
        match self {
            Self::Stored(row) => add_row(target, row, term),
            Self::Sketched(row, first) => row.add_to(target, first, term),
        }
    }
}

impl<'a> Change<'a> {
    /// A sum of changes, laid out as a list of weights is.
    #[inline(always)]
    pub fn by(sum: &'a [f64]) -> Self {
        Self {
            bias_input: sum[0],
            row: Values::Stored(Row::Doubles(&sum[1..])),
            unit: 1.0,
            factor: 1.0,
        }
    }

    /// The same change, read from a sketch if that loses nothing. It spares a trip to memory.
    #[inline(always)]
    pub fn read_from(self, sketch: Option<&'a Sketch>, index: usize) -> Self {
        match sketch {
            Some(sketch) if sketch.lossless => {
                Self { row: Values::Sketched(sketch.row(index), 0), ..self }
            }
            _ => self,
        }
    }

    /// The part of a dense row's change that concerns these columns.
    #[inline(always)]
    pub fn within(self, columns: Range<usize>) -> Self {
        let row = match self.row {
            Values::Stored(Row::Doubles(values)) => Values::Stored(Row::Doubles(&values[columns])),
            Values::Stored(Row::Singles(values)) => Values::Stored(Row::Singles(&values[columns])),
            Values::Sketched(row, _) => Values::Sketched(row, columns.start),
            sparse => sparse,
        };
        Self { row, ..self }
    }

    #[inline(always)]
    pub fn add_to(self, line: &mut [f64], step: &[f64], standardizer: Option<&Standardizer>) {
        match (step, standardizer) {
            (&[step], None) => self.add_times(line, step),
            _ => self.add_unevenly(line, step, standardizer),
        }
    }

    #[inline(always)]
    pub fn add_times(self, line: &mut [f64], step: f64) {
        let gain = step * self.factor;
        let (bias, slopes) = line.split_first_mut().expect("a place for the bias");
        *bias += gain * self.bias_input;
        if self.unit == 1.0 {
            self.row.add_to(slopes, |_, x| gain * x);
        } else {
            self.row.add_to(slopes, |_, x| gain * nearest_whole(x * self.unit));
        }
    }

    #[inline(never)]
    fn add_unevenly(self, line: &mut [f64], step: &[f64], standardizer: Option<&Standardizer>) {
        let gain = |weight: usize| step[weight.min(step.len() - 1)] * self.factor;
        let (bias, slopes) = line.split_first_mut().expect("a place for the bias");
        *bias += gain(0) * self.bias_input;
        match standardizer {
            None => self.row.add_to(slopes, |at, x| gain(at + 1) * in_units(x, self.unit)),
            Some(Standardizer { centre: None, precision }) => {
                self.row.add_to(slopes, |at, x| gain(at + 1) * x * precision[at]);
            }
            Some(Standardizer { centre: Some(centre), precision }) => {
                let mut change: Vec<f64> =
                    centre.iter().map(|mean| -mean * self.bias_input).collect();
                self.row.add_to(&mut change, |_, x| x);
                vectorised!(simd => {
                    for (at, (change, precision)) in change.iter_mut().zip(precision).enumerate() {
                        *change = gain(at + 1) * *change * precision;
                    }
                    add_scaled(slopes, &change, 1.0);
                    *bias -= dot(simd, &change, centre);
                });
            }
        }
    }
}

/// The rule on z = (x − μ)/σ, carried out in the data's own units so that no copy is made: a
/// correction adds (x − μ)/σ² to a weight, and takes μ times that from the bias.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Standardizer {
    centre: Option<Vec<f64>>,
    /// 1/σ², or 0 for a column that never varies.
    precision: Vec<f64>,
}

impl Standardizer {
    pub fn new(matrix: &Matrix, centred: bool) -> Self {
        let width = matrix.columns();
        let centre = centred.then(|| Columns::of(matrix).mean);
        let squares = mean_squares(matrix, centre.as_deref().unwrap_or(&vec![0.0; width]));
        Self::of(centre, squares)
    }

    /// The same for rows that are elsewhere.
    pub fn from_summaries(columns: &[Summary], centred: bool) -> Self {
        let offset = |column: &Summary| if centred { 0.0 } else { column.mean() };
        let squares = columns.iter().map(|it| it.deviation().powi(2) + offset(it).powi(2));
        Self::of(centred.then(|| columns.iter().map(Summary::mean).collect()), squares.collect())
    }

    fn of(centre: Option<Vec<f64>>, squares: Vec<f64>) -> Self {
        let inverse = |square: f64| if square.is_normal() { 1.0 / square } else { 0.0 };
        Self { centre, precision: squares.into_iter().map(inverse).collect() }
    }

    /// For just the columns that are in use.
    pub fn narrowed(&self, terms: &Terms) -> Self {
        let centre = self.centre.as_ref().map(|centre| terms.narrowed(centre));
        Self { centre, precision: terms.narrowed(&self.precision) }
    }

    /// ‖z‖².
    pub fn squared_length(&self, row: Row) -> f64 {
        let mean = |at: usize| self.centre.as_ref().map_or(0.0, |centre| centre[at]);
        let square = |at: usize, x: f64| (x - mean(at)).powi(2) * self.precision[at];
        match (row, &self.centre) {
            (Row::Sparse(..), Some(centre)) => {
                (0..centre.len()).map(|at| square(at, row.get(at))).sum()
            }
            _ => row.entries().map(|(at, x)| square(at, x)).sum(),
        }
    }

    /// The most that a row of values up to `largest` can move any weight, at step 1.
    pub fn reach(&self, largest: f64) -> f64 {
        let mut bias = 1.0;
        let mut slope: f64 = 0.0;
        for (at, precision) in self.precision.iter().enumerate() {
            let mean = self.centre.as_ref().map_or(0.0, |centre| centre[at].abs());
            let change = (largest + mean) * precision;
            slope = slope.max(change);
            bias += mean * change;
        }
        slope.max(bias)
    }
}
