//! Rows from the `ndarray` crate.

use std::borrow::Cow;

use ndarray::ArrayView2;

use crate::{Error, Matrix, Result};

/// An array in row order is read in place, and any other is copied.
///
/// ```
/// let array = ndarray::array![[1.0, 2.0], [3.0, 4.0]];
/// assert_eq!(rosenblatt::Matrix::try_from(array.view())?.row(1).get(0), 3.0);
/// assert_eq!(rosenblatt::Matrix::try_from(array.t())?.row(1).get(0), 2.0);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
impl<'a> TryFrom<ArrayView2<'a, f64>> for Matrix<'a> {
    type Error = Error;

    fn try_from(array: ArrayView2<'a, f64>) -> Result<Self> {
        Self::dense(in_row_order(array), array.ncols())
    }
}

impl<'a> TryFrom<ArrayView2<'a, f32>> for Matrix<'a> {
    type Error = Error;

    fn try_from(array: ArrayView2<'a, f32>) -> Result<Self> {
        Self::dense_f32(in_row_order(array), array.ncols())
    }
}

fn in_row_order<T: Clone>(array: ArrayView2<'_, T>) -> Cow<'_, [T]> {
    array.to_slice().map_or_else(|| array.iter().cloned().collect(), Cow::Borrowed)
}
