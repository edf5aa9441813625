//! The library's refusals as Python exceptions, in scikit-learn's terms.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rosenblatt::Error;

pub fn exception(error: Error) -> PyErr {
    PyValueError::new_err(match error {
        Error::NotFinite { row, column, value } => {
            let what = if value.is_nan() { "NaN" } else { "infinity" };
            format!(
                "Input X contains {what} at X[{row}, {column}]. Every value must be finite: \
                 drop that row, or fill it in with sklearn.impute.SimpleImputer."
            )
        }
        Error::BadOption { option, value, legal } => {
            let option = match option {
                "step" => "eta0",
                "max_passes" => "max_iter",
                "sample weight" => "sample_weight",
                same => same,
            };
            Error::BadOption { option, value, legal }.to_string()
        }
        other => other.to_string(),
    })
}

/// Renumbers the place of a bad value that was found in a piece of the caller's matrix.
pub fn relocated(error: Error, place: impl Fn(usize, usize) -> (usize, usize)) -> Error {
    let Error::NotFinite { row, column, value } = error else { return error };
    let (row, column) = place(row, column);
    Error::NotFinite { row, column, value }
}
