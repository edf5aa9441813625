//! Labelled rows from Python.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use rosenblatt::{OnProgress, Result, Samples};

use crate::labels::swapped;
use crate::rows::Rows;
use crate::threads::Threads;

/// The rows, each one's class, the number of classes, and the rows' weights.
#[derive(FromPyObject)]
pub struct Data<'py>(
    Rows<'py>,
    PyReadonlyArray1<'py, u32>,
    usize,
    Option<PyReadonlyArray1<'py, f64>>,
);

/// The caller's number of each row that the library was given, if some were left out.
#[derive(Clone, Default)]
pub struct Kept(Option<Vec<usize>>);

impl Kept {
    pub fn original(&self, row: usize) -> usize {
        self.0.as_ref().map_or(row, |kept| kept[row])
    }
}

impl Data<'_> {
    /// Runs a job on the rows whose weight is not zero.
    pub fn run<T: Send>(
        &self,
        threads: Threads,
        degree: u32,
        job: impl FnOnce(Samples, &Kept, OnProgress) -> Result<T> + Send,
    ) -> PyResult<(T, Kept)> {
        let &Self(ref rows, ref labels, classes, ref weights) = self;
        let (py, rows, labels) = (labels.py(), rows.slices()?, labels.as_slice()?);
        let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let growth = rows.columns().saturating_pow(degree.saturating_sub(1));
        let size = rows.stored().saturating_mul(classes.saturating_sub(1)).saturating_mul(growth);
        threads.run(py, size, |on_progress| {
            let labels = labels.iter().map(|&label| swapped(label, classes)).collect();
            let (samples, kept) =
                weighted(Samples::new(rows.matrix()?, labels, classes)?, weights)?;
            Ok((job(samples, &kept, on_progress)?, kept))
        })
    }
}

fn weighted<'a>(samples: Samples<'a>, weights: Option<&[f64]>) -> Result<(Samples<'a>, Kept)> {
    let Some(weights) = weights else { return Ok((samples, Kept(None))) };
    if weights.len() != samples.rows() || !weights.contains(&0.0) {
        return Ok((samples.with_weights(weights.to_vec())?, Kept(None)));
    }
    let kept: Vec<usize> = (0..weights.len()).filter(|&row| weights[row] != 0.0).collect();
    let weights = kept.iter().map(|&row| weights[row]).collect();
    Ok((samples.select(&kept)?.with_weights(weights)?, Kept(Some(kept))))
}
