//! What lets `partial_fit` train on the columns of a sparse batch alone.

use std::num::NonZeroU64;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::settings::Settings;

type Columns<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<u32>>);

/// The distinct column indices in rising order, and each index's place among them.
#[pyfunction]
pub fn columns_in_use(indices: PyReadonlyArray1<u32>) -> PyResult<Columns> {
    let mut entries = Vec::from_iter(indices.as_slice()?.iter().copied().zip(0u32..));
    radsort::sort_by_key(&mut entries, |&(column, _)| column);
    let (mut used, mut places) = (Vec::with_capacity(entries.len()), vec![0; entries.len()]);
    for (column, at) in entries {
        if used.last() != Some(&(column as isize)) {
            used.push(column as isize);
        }
        places[at as usize] = used.len() as u32 - 1;
    }
    Ok((used.into_pyarray(indices.py()), places.into_pyarray(indices.py())))
}

/// Does to `coef`, in place, what the penalty does in so many visits to rows of zeros.
#[pyfunction]
pub fn penalise(
    mut coef: PyReadwriteArray2<f64>,
    settings: Settings,
    visits: NonZeroU64,
) -> PyResult<()> {
    settings.options.penalise(coef.as_slice_mut()?, visits);
    Ok(())
}
