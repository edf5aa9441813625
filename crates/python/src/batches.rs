//! What lets `partial_fit` train on the columns of a sparse batch alone.

use std::num::NonZeroU64;

use numpy::{IntoPyArray, PyArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use rosenblatt::Matrix;

use crate::settings::Settings;
use crate::table::CsrArrays;
use crate::threads::Threads;

type Columns<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<u32>>);

/// The columns in use in rising order, and each value's place among them, if few are in use.
#[pyfunction]
pub fn columns_in_use<'py>(py: Python<'py>, rows: CsrArrays) -> PyResult<Option<Columns<'py>>> {
    let (starts, indices, values) = (rows.0.as_slice()?, rows.1.as_slice()?, rows.2.as_slice()?);
    let columns = rows.3;
    let found = Threads::ONE.run(py, 0, |_| {
        let narrowed = Matrix::sparse(starts, indices, values, columns)?.without_empty_columns([]);
        Ok(narrowed.map(|(narrow, used)| {
            let mut places = Vec::with_capacity(indices.len());
            for row in 0..narrow.rows() {
                places.extend(narrow.row(row).entries().map(|(place, _)| place as u32));
            }
            (Vec::from_iter(used.into_iter().map(|column| column as isize)), places)
        }))
    })?;
    Ok(found.map(|(used, places)| (used.into_pyarray(py), places.into_pyarray(py))))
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
