//! Every update of a run, as arrays.

use std::ops::ControlFlow;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rosenblatt::{Options, Update};

use crate::data::Kept;

/// Two gigabytes' worth.
const MOST_NUMBERS: usize = 250_000_000;

#[derive(Default)]
pub struct Trace {
    step_width: usize,
    /// For each entry: its part, updates, passes, checks and number of mistakes.
    counts: Vec<i64>,
    mistakes: Vec<i64>,
    steps: Vec<f64>,
    weights: Vec<f64>,
}

/// The counts, mistakes, steps and weights.
pub type TraceArrays<'py> = (
    Bound<'py, PyArray2<i64>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray2<f64>>,
    Bound<'py, PyArray2<f64>>,
);

const COUNTS: usize = 5;

impl Trace {
    pub fn new(options: &Options) -> Self {
        Self { step_width: options.step.len(), ..Self::default() }
    }

    pub fn record(&mut self, update: &Update, kept: &Kept) -> ControlFlow<()> {
        let &Update { part, counts, mistakes, step, weights, .. } = update;
        let counts: [u64; COUNTS] =
            [part as u64, counts.updates, counts.passes, counts.checks, mistakes.len() as u64];
        self.counts.extend(counts.map(|count| count as i64));
        self.mistakes.extend(mistakes.iter().map(|&row| kept.original(row) as i64));
        self.steps.extend(step.iter().chain(std::iter::repeat(&0.0)).take(self.step_width));
        self.weights.extend(weights);
        if self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn is_full(&self) -> bool {
        self.counts.len() + self.mistakes.len() + self.steps.len() + self.weights.len()
            > MOST_NUMBERS
    }

    pub fn finish(self, py: Python) -> PyResult<TraceArrays> {
        let entries = self.counts.len() / COUNTS;
        if self.is_full() {
            return Err(PyValueError::new_err(format!(
                "The trace passed its limit of 2 GB after {entries} updates. Set max_updates or \
                 max_iter, or use record(), which draws a run of any length."
            )));
        }
        let width = self.weights.len() / entries.max(1);
        Ok((
            self.counts.into_pyarray(py).reshape([entries, COUNTS])?,
            self.mistakes.into_pyarray(py),
            self.steps.into_pyarray(py).reshape([entries, self.step_width])?,
            self.weights.into_pyarray(py).reshape([entries, width])?,
        ))
    }
}
