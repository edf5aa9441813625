//! Training.

use numpy::PyArray2;
use pyo3::prelude::*;
use rosenblatt::{Arithmetic, Part, Run, Update, Watch, train_with};

use crate::data::{Data, Kept};
use crate::options::Settings;
use crate::proof::Evidence;
use crate::threads::Threads;
use crate::trace::{Trace, TraceArrays};

/// A [`Run`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Fitted<'py> {
    weights: Bound<'py, PyArray2<f64>>,
    exact: bool,
    errors: usize,
    parts: Vec<FittedPart<'py>>,
}

#[derive(IntoPyObject)]
struct FittedPart<'py> {
    outcome: String,
    finished_by: String,
    source: String,
    updates: u64,
    passes: u64,
    checks: u64,
    scale: f64,
    witness: Option<Evidence<'py>>,
}

impl<'py> Fitted<'py> {
    pub fn new(py: Python<'py>, run: &Run, kept: &Kept) -> PyResult<Self> {
        let part = |part: &Part| FittedPart {
            outcome: part.outcome.to_string(),
            finished_by: part.finished_by.to_string(),
            source: part.source.to_string(),
            updates: part.counts.updates,
            passes: part.counts.passes,
            checks: part.counts.checks,
            scale: part.scale,
            witness: part.witness.as_ref().map(|witness| Evidence::new(py, witness, kept)),
        };
        Ok(Self {
            weights: PyArray2::from_vec2(py, run.model.weights())?,
            exact: run.arithmetic == Arithmetic::Exact,
            errors: run.errors,
            parts: run.parts.iter().map(part).collect(),
        })
    }
}

#[pyfunction]
pub fn train<'py>(
    py: Python<'py>,
    data: Data<'py>,
    settings: Settings<'py>,
    n_jobs: Threads,
    trace: bool,
) -> PyResult<(Fitted<'py>, Option<TraceArrays<'py>>)> {
    let options = settings.options()?;
    let mut trace = trace.then(|| Trace::new(&options));
    let (run, kept) = data.run(n_jobs, options.degree, |samples, kept, on_progress| {
        let mut record = trace.as_mut().map(|trace| |update: &Update| trace.record(update, kept));
        let on_update = record.as_mut().map(|record| record as _);
        train_with(&samples, &options, Watch { on_update, on_progress: Some(on_progress) })
    })?;
    Ok((Fitted::new(py, &run, &kept)?, trace.map(|trace| trace.finish(py)).transpose()?))
}
