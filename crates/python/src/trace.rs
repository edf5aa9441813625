//! Every update of a run, as arrays.

use std::ops::ControlFlow;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use rosenblatt::{Options, Update};

use crate::data::Kept;
use crate::errors::refusal;
use crate::results::{Object, fields};

/// Two gigabytes' worth.
const MOST_NUMBERS: usize = 250_000_000;

#[derive(Default)]
pub struct Trace {
    step_width: usize,
    /// Each entry's part, updates, passes, checks, first mistake and number of mistakes.
    counts: [Vec<i64>; 6],
    mistakes: Vec<i64>,
    steps: Vec<f64>,
    weights: Vec<f64>,
}

impl Trace {
    pub fn new(options: &Options) -> Self {
        Self { step_width: options.step.len(), ..Self::default() }
    }

    pub fn record(&mut self, update: &Update, kept: &Kept) -> ControlFlow<()> {
        let &Update { part, counts, mistakes, step, weights, .. } = update;
        let mistakes = mistakes.iter().map(|&row| kept.original(row) as i64);
        let (row, size) = (mistakes.clone().next().unwrap_or(-1), mistakes.len() as i64);
        let [updates, passes, checks] =
            [counts.updates, counts.passes, counts.checks].map(|n| n as i64);
        let entry = [part as i64, updates, passes, checks, row, size];
        self.counts.iter_mut().zip(entry).for_each(|(column, count)| column.push(count));
        self.mistakes.extend(mistakes);
        self.steps.extend(step.iter().chain(std::iter::repeat(&0.0)).take(self.step_width));
        self.weights.extend(weights);
        if self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn is_full(&self) -> bool {
        let counts = self.counts.len() * self.counts[0].len();
        counts + self.mistakes.len() + self.steps.len() + self.weights.len() > MOST_NUMBERS
    }

    pub fn finish(self, py: Python) -> Object {
        let entries = self.counts[0].len();
        if self.is_full() {
            return Err(refusal(format!(
                "The trace passed its limit of 2 GB after {entries} updates. Set max_updates or \
                 max_iter, or use record(), which draws a run of any length."
            )));
        }
        let width = self.weights.len() / entries.max(1);
        let [part, updates, passes, checks, row, sizes] =
            self.counts.map(|all| all.into_pyarray(py));
        fields!(
            py,
            Trace {
                part: part,
                updates: updates,
                passes: passes,
                checks: checks,
                row: row,
                step: self.steps.into_pyarray(py).reshape([entries, self.step_width])?,
                weights: self.weights.into_pyarray(py).reshape([entries, width])?,
                _mistakes: self.mistakes.into_pyarray(py),
                _sizes: sizes,
            }
        )
    }
}
