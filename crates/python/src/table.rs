//! The caller's X, whatever its type and layout, as the library's matrices.

use std::borrow::Cow;
use std::ops::Range;

use numpy::PyReadonlyArray1;
use numpy::ndarray::{ArrayView2, s};
use rosenblatt::{Matrix, Result};

use crate::layout::{Value, copy_rows};

pub trait Table: Sync {
    /// Room for rows that cannot be read in place.
    type Room: Default;

    /// The numbers of rows, of columns and of stored values.
    fn size(&self) -> (usize, usize, usize);
    fn is_read_in_place(&self) -> bool;
    fn matrix<'a>(&'a self, rows: Range<usize>, room: &'a mut Self::Room) -> Result<Matrix<'a>>;
}

/// Evaluates `$body` with a reference to X as a [`Table`].
macro_rules! with_table {
    ($rows:expr, $table:ident => $body:expr) => {
        $crate::layout::with_view!($rows, $table => $body, else {
            let (starts, indices, values, columns): $crate::table::CsrArrays = $rows.extract()?;
            let $table = &(starts.as_slice()?, indices.as_slice()?, values.as_slice()?, columns);
            $body
        })
    };
}
pub(crate) use with_table;

impl<T: Value> Table for ArrayView2<'_, T> {
    type Room = Vec<T::Float>;

    fn size(&self) -> (usize, usize, usize) {
        (self.nrows(), self.ncols(), self.len())
    }

    fn is_read_in_place(&self) -> bool {
        self.as_slice().is_some_and(|values| T::matrix(values, self.ncols()).is_some())
    }

    fn matrix<'a>(&'a self, rows: Range<usize>, room: &'a mut Self::Room) -> Result<Matrix<'a>> {
        let values = self.slice(s![rows.clone(), ..]).to_slice();
        if let Some(in_place) = values.and_then(|values| T::matrix(values, self.ncols())) {
            return in_place;
        }
        room.resize(rows.len() * self.ncols(), T::Float::default());
        copy_rows(self, rows.start, room)?;
        T::Float::matrix(room, self.ncols()).expect("the library reads floats")
    }
}

/// Row starts, column indices, values and the number of columns.
pub type CsrArrays<'py> =
    (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>, usize);

impl Table for (&[usize], &[u32], &[f64], usize) {
    type Room = ();

    fn size(&self) -> (usize, usize, usize) {
        let &(starts, _, values, columns) = self;
        (starts.len() - 1, columns, values.len())
    }

    fn is_read_in_place(&self) -> bool {
        true
    }

    fn matrix(&self, rows: Range<usize>, _: &mut ()) -> Result<Matrix<'_>> {
        let &(starts, indices, values, columns) = self;
        let span = starts[rows.start]..starts[rows.end];
        let mut starts = Cow::from(&starts[rows.start..=rows.end]);
        if span.start > 0 {
            starts = starts.iter().map(|start| start.wrapping_sub(span.start)).collect();
        }
        // Starts that make no sense are for the library to refuse.
        let (indices, values) = indices.get(span.clone()).zip(values.get(span)).unwrap_or_default();
        Matrix::sparse(starts, indices, values, columns)
    }
}
