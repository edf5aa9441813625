//! The library's refusals as Python exceptions, in scikit-learn's terms.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rosenblatt::Error;
use rosenblatt_runner::Setting;

pyo3::create_exception!(rosenblatt._native, Weightless, PyValueError, "No row has any weight.");

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::NotFinite { row, column, value } => {
            let what = if value.is_nan() { "NaN" } else { "infinity" };
            refusal(format!(
                "Input X contains {what} at X[{row}, {column}]. Every value must be finite: \
                 drop that row, or fill it in with sklearn.impute.SimpleImputer."
            ))
        }
        Error::Weightless => {
            Weightless::new_err("Sample weights must contain at least one non-zero number.")
        }
        other => refusal(other.wording_with(&python_name(other.option().unwrap_or_default()))),
    }
}

fn python_name(option: &str) -> String {
    Setting::of_field(option).map_or(option.into(), Setting::python_name)
}

pub fn refusal(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub fn bad_parameter(name: &str, given: &Bound<PyAny>, legal: &str) -> PyErr {
    refusal(format!("{name} is {given:?}, but it must be {legal}"))
}

/// What to say of a number that a float would change.
#[pyfunction]
pub fn digits_lost(row: usize, column: usize, given: &str, read: &str) -> String {
    format!(
        "X[{row}, {column}] is {given}, which has more digits than a float holds and would be read \
         as {read}. Subtract a common offset from that column, or convert it to float yourself to \
         accept the rounding."
    )
}

/// Renumbers the place of a bad value that was found in a piece of the caller's matrix.
pub fn relocated(error: Error, place: impl Fn(usize, usize) -> (usize, usize)) -> Error {
    let Error::NotFinite { row, column, value } = error else { return error };
    let (row, column) = place(row, column);
    Error::NotFinite { row, column, value }
}
