//! Every update of a run, as arrays.

use std::ops::ControlFlow;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rosenblatt::{Options, Update, Worked};

use crate::data::Kept;
use crate::errors::refusal;
use crate::results::{self, Object, fields};

/// Two gigabytes' worth.
const MOST_NUMBERS: usize = 250_000_000;
/// A fraction in the working takes the room of about this many plain numbers.
const FRACTION: usize = 30;

#[derive(Default)]
pub struct Trace {
    step_width: usize,
    /// Each entry's part, updates, passes, checks, first mistake and number of mistakes.
    counts: [Vec<i64>; 6],
    mistakes: Vec<i64>,
    steps: Vec<f64>,
    weights: Vec<f64>,
    /// The entries that have any working, and how many numbers that is.
    working: Vec<(usize, Vec<Worked>)>,
    fractions: usize,
}

impl Trace {
    pub fn new(options: &Options) -> Self {
        Self { step_width: options.step.len(), ..Self::default() }
    }

    pub fn record(&mut self, update: &Update, kept: &Kept) -> ControlFlow<()> {
        let &Update { part, counts, mistakes, step, weights, working, .. } = update;
        if !working.is_empty() {
            self.working.push((self.counts[0].len(), working.to_vec()));
            self.fractions += working.iter().flat_map(|it| &it.rows).map(Vec::len).sum::<usize>();
        }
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
        let lists = self.mistakes.len() + self.steps.len() + self.weights.len();
        counts + lists + FRACTION * self.fractions > MOST_NUMBERS
    }

    pub fn finish(self, py: Python) -> Object {
        let entries = self.counts[0].len();
        if self.is_full() {
            return Err(refusal(format!(
                "The trace passed its limit of 2 GB after {entries} updates. Set max_updates or \
                 max_iter, or use record(), which draws a run of any length."
            )));
        }
        let working = PyDict::new(py);
        for (entry, worked) in &self.working {
            py.check_signals()?;
            working.set_item(entry, results::working(py, worked)?)?;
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
                working: working,
            }
        )
    }
}
