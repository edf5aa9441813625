//! Arrays of other types and layouts, converted a tile of rows at a time.

use numpy::ndarray::{ArrayView2, Axis, s};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::rows::{Rows, Slices};
use crate::threads::Threads;

/// A tile has about this many values, so that it stays in the cache.
const TILE: usize = 1 << 15;
/// A column-ordered array is read this many rows at a time: several whole cache lines a column.
const BAND: usize = 128;
const STRIP: usize = 8;

/// A type of array element, and the narrowest float that holds it.
pub trait Value: Element + Copy + Sync {
    type Float: Element + Copy + Default + Send;

    fn to_float(self) -> Self::Float;
    fn slices(values: &[Self::Float], columns: usize) -> Slices<'_>;
}

macro_rules! values {
    ($($from:ty => $float:ty, $kind:ident;)*) => {$(
        impl Value for $from {
            type Float = $float;

            #[inline(always)]
            fn to_float(self) -> $float {
                self as $float
            }

            fn slices(values: &[$float], columns: usize) -> Slices<'_> {
                Slices::$kind(values, columns)
            }
        }
    )*};
}

values! {
    f64 => f64, Doubles;
    i64 => f64, Doubles;
    i32 => f64, Doubles;
    f32 => f32, Singles;
    u8 => f32, Singles;
}

/// Evaluates `$body` with a view of a two-dimensional array of any [`Value`].
macro_rules! with_view {
    ($array:expr, $view:ident => $body:expr) => {
        with_view!($array, $view => $body; f64 f32 i64 i32 u8)
    };
    ($array:expr, $view:ident => $body:expr; $($value:ty)*) => {
        $(if let Ok(array) = $array.extract::<numpy::PyReadonlyArray2<$value>>() {
            let $view = array.as_array();
            $body
        } else)* {
            Err(pyo3::exceptions::PyTypeError::new_err("X is not a matrix of numbers"))
        }
    };
}
pub(crate) use with_view;

pub fn rows_per_tile(columns: usize) -> usize {
    (TILE / columns.max(1)).max(1).next_multiple_of(BAND)
}

/// Fills `tile` with the rows from `first` on.
pub fn copy_rows<T: Value>(view: ArrayView2<T>, first: usize, tile: &mut [T::Float]) {
    let columns = view.ncols();
    let view = view.slice(s![first..first + tile.len() / columns, ..]);
    if let Some(values) = view.as_slice() {
        tile.iter_mut().zip(values).for_each(|(to, from)| *to = from.to_float());
    } else if view.strides()[1].abs() <= view.strides()[0].abs() {
        for (row, to) in view.rows().into_iter().zip(tile.chunks_mut(columns)) {
            to.iter_mut().zip(row).for_each(|(to, from)| *to = from.to_float());
        }
    } else {
        let bands = view.axis_chunks_iter(Axis(0), BAND);
        bands.zip(tile.chunks_mut(BAND * columns)).for_each(|(band, to)| transpose(band, to));
    }
}

/// Takes several columns at once, so that each cache line of `to` is written in one go.
fn transpose<T: Value>(band: ArrayView2<T>, to: &mut [T::Float]) {
    let columns = band.ncols();
    for (at, strip) in band.axis_chunks_iter(Axis(1), STRIP).enumerate() {
        let rows = to[at * STRIP..].chunks_mut(columns).enumerate();
        if strip.ncols() == STRIP && strip.strides()[0] == 1 {
            let from: [&[T]; STRIP] = std::array::from_fn(|column| {
                strip.index_axis_move(Axis(1), column).to_slice().expect("a stride of 1")
            });
            for (row, to) in rows {
                to[..STRIP].copy_from_slice(&from.map(|column| column[row].to_float()));
            }
        } else {
            for (row, to) in rows {
                for (column, to) in to[..strip.ncols()].iter_mut().enumerate() {
                    *to = strip[[row, column]].to_float();
                }
            }
        }
    }
}

/// `rows` itself if the library can read it in place, and otherwise a copy that it can.
#[pyfunction]
pub fn in_row_order<'py>(rows: Bound<'py, PyAny>, n_jobs: Threads) -> PyResult<Bound<'py, PyAny>> {
    if Rows::in_place(&rows)?.is_some() {
        return Ok(rows);
    }
    with_view!(rows, view => copy(rows.py(), view, n_jobs))
}

fn copy<'py, T: Value>(
    py: Python<'py>,
    view: ArrayView2<T>,
    threads: Threads,
) -> PyResult<Bound<'py, PyAny>> {
    // NumPy asks for huge pages, and raises MemoryError where Rust would abort.
    let empty = numpy::get_array_module(py)?.getattr("empty")?;
    let copy = empty.call1((view.dim(), T::Float::get_dtype(py)))?;
    let mut writable = copy.cast::<PyArray2<T::Float>>()?.readwrite();
    let values = writable.as_slice_mut()?;
    let rows = rows_per_tile(view.ncols());
    threads.run(py, view.len() / 8, |_| {
        let tiles = values.par_chunks_mut(rows * view.ncols().max(1)).enumerate();
        tiles.for_each(|(at, tile)| copy_rows(view, at * rows, tile));
        Ok(())
    })?;
    drop(writable);
    Ok(copy)
}
