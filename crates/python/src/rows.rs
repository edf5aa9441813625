//! Arrays that the library reads in place.

use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rosenblatt::Matrix;

pub enum Rows<'py> {
    Doubles(PyReadonlyArray2<'py, f64>),
    Singles(PyReadonlyArray2<'py, f32>),
    Sparse(Csr<'py>),
}

/// Row starts, column indices, values and the number of columns.
type Csr<'py> =
    (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>, usize);

/// [`Rows`] that no longer need the GIL.
#[derive(Clone, Copy)]
pub enum Slices<'a> {
    Doubles(&'a [f64], usize),
    Singles(&'a [f32], usize),
    Sparse { starts: &'a [usize], indices: &'a [u32], values: &'a [f64], columns: usize },
}

impl<'py> Rows<'py> {
    /// `None` for an array of another type or layout.
    pub fn in_place(rows: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        // A slice of a Fortran-ordered array would silently be in column order.
        Ok(if let Ok(array) = rows.cast::<PyArray2<f64>>() {
            array.is_c_contiguous().then(|| Self::Doubles(array.readonly()))
        } else if let Ok(array) = rows.cast::<PyArray2<f32>>() {
            array.is_c_contiguous().then(|| Self::Singles(array.readonly()))
        } else if rows.is_instance_of::<pyo3::types::PyTuple>() {
            Some(Self::Sparse(rows.extract()?))
        } else {
            None
        })
    }

    pub fn slices(&self) -> PyResult<Slices<'_>> {
        Ok(match self {
            Self::Doubles(array) => Slices::Doubles(array.as_slice()?, array.shape()[1]),
            Self::Singles(array) => Slices::Singles(array.as_slice()?, array.shape()[1]),
            Self::Sparse((starts, indices, values, columns)) => Slices::Sparse {
                starts: starts.as_slice()?,
                indices: indices.as_slice()?,
                values: values.as_slice()?,
                columns: *columns,
            },
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Rows<'py> {
    type Error = PyErr;

    fn extract(rows: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let unready =
            || pyo3::exceptions::PyTypeError::new_err("pass X through in_row_order first");
        Self::in_place(&rows)?.ok_or_else(unready)
    }
}

impl<'a> Slices<'a> {
    pub fn matrix(self) -> rosenblatt::Result<Matrix<'a>> {
        match self {
            Self::Doubles(values, columns) => Matrix::dense(values, columns),
            Self::Singles(values, columns) => Matrix::dense_f32(values, columns),
            Self::Sparse { starts, indices, values, columns } => {
                Matrix::sparse(starts, indices, values, columns)
            }
        }
    }

    pub fn stored(self) -> usize {
        match self {
            Self::Doubles(values, _) | Self::Sparse { values, .. } => values.len(),
            Self::Singles(values, _) => values.len(),
        }
    }

    pub fn columns(self) -> usize {
        match self {
            Self::Doubles(_, columns)
            | Self::Singles(_, columns)
            | Self::Sparse { columns, .. } => columns,
        }
    }
}
