//! Labelled rows from Python.

use std::borrow::Cow;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use rosenblatt::{OnProgress, Options, Result, Samples};
use rosenblatt_runner::{require_memory, weigh, with_targets_of};

use crate::labels::swapped;
use crate::settings::Settings;
use crate::table::{Table, with_table};

/// The rows, each one's class, the number of classes, and the rows' weights.
#[derive(FromPyObject)]
pub struct Data<'py>(
    Bound<'py, PyAny>,
    PyReadonlyArray1<'py, u32>,
    usize,
    Option<PyReadonlyArray1<'py, f64>>,
);

/// The caller's number of each row that the library was given, if some were left out.
#[derive(Default)]
pub struct Kept(Option<Vec<usize>>);

impl Kept {
    pub fn of(numbers: Vec<usize>) -> Self {
        Self(Some(numbers))
    }

    pub fn original(&self, row: usize) -> usize {
        self.0.as_ref().map_or(row, |kept| kept[row])
    }

    /// The options without the targets of the rows that were left out.
    pub fn narrow<'a>(&self, options: &'a Options) -> Cow<'a, Options> {
        let rows = self.0.as_ref().map(|kept| kept.iter().copied());
        rows.map_or(Cow::Borrowed(options), |rows| with_targets_of(rows, options))
    }

    /// A number for each of the caller's `rows`: 0 for those that were left out.
    pub fn widen(&self, values: &[f64], rows: usize) -> Vec<f64> {
        let mut all = vec![0.0; rows];
        values.iter().enumerate().for_each(|(row, &value)| all[self.original(row)] = value);
        all
    }
}

impl Data<'_> {
    pub fn rows(&self) -> usize {
        self.1.as_array().len()
    }

    /// Runs a job on the rows that have weight, unless it cannot fit in memory.
    pub fn run<T: Send>(
        &self,
        settings: &Settings,
        job: impl FnOnce(Samples, &Kept, OnProgress) -> Result<T> + Send,
    ) -> PyResult<(T, Kept)> {
        let &Self(ref rows, ref labels, classes, ref weights) = self;
        let labels = labels.as_slice()?;
        let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let factors = settings.class_weights.as_ref().map(|factors| {
            (0..classes as u32).map(|class| factors[swapped(class, classes) as usize]).collect()
        });
        with_table!(rows, table => {
            let (count, columns, stored) = table.size();
            let growth = columns.saturating_pow(settings.options.degree.saturating_sub(1));
            // One line is trained by one thread, which leaves the others little to share.
            let size = if classes > 2 { stored.saturating_mul(classes - 1) } else { stored / 4 };
            let size = size.saturating_mul(growth);
            // A kernel meets each row with the others.
            let size = size.saturating_mul(settings.options.kernel.map_or(1, |_| count));
            settings.threads.run(rows.py(), size, |on_progress| {
                let room = &mut Default::default();
                let labels = labels.iter().map(|&label| swapped(label, classes)).collect();
                let samples = Samples::new(table.matrix(0..count, room)?, labels, classes)?;
                let (samples, kept) = weigh(samples, weights, Option::<Vec<_>>::as_deref(&factors))?;
                require_memory(&samples, &settings.options)?;
                let kept = Kept(kept);
                Ok((job(samples, &kept, on_progress)?, kept))
            })
        })
    }
}

/// Class weights that give every class the same say, from each one's number of rows.
#[pyfunction]
pub fn balanced(counts: Vec<u64>) -> Vec<f64> {
    rosenblatt_runner::balanced(&counts)
}
