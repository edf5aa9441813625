//! Arrays of other types and layouts, converted a tile of rows at a time.

use std::fmt::Display;

use num_traits::AsPrimitive;
use numpy::ndarray::{ArrayView2, Axis, s};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;
use rosenblatt::{Decimal, Error, Matrix, Result, Wording};

use crate::errors::digits_lost;
use crate::table::Table;
use crate::threads::Threads;

/// A tile has about this many values, so that it stays in the cache.
const TILE: usize = 1 << 15;
/// A column-ordered array is read this many rows at a time: several whole cache lines a column.
pub const BAND: usize = 128;
const STRIP: usize = 8;
/// Every whole number below this is a double.
const LONG: f64 = (1u64 << 53) as f64;

/// A type of array element, and the narrowest float that holds it.
pub trait Value: Element + AsPrimitive<Self::Float> + Sync + Display {
    type Float: Value + Default + Send + Into<f64>;
    /// Whether a value can have more digits than the float.
    const CAN_ROUND: bool = false;

    /// The values as a matrix, if the library reads this type.
    fn matrix(_values: &[Self], _columns: usize) -> Option<Result<Matrix<'_>>> {
        None
    }
}

impl Value for f64 {
    type Float = f64;
    fn matrix(values: &[f64], columns: usize) -> Option<Result<Matrix<'_>>> {
        Some(Matrix::dense(values, columns))
    }
}
impl Value for f32 {
    type Float = f32;
    fn matrix(values: &[f32], columns: usize) -> Option<Result<Matrix<'_>>> {
        Some(Matrix::dense_f32(values, columns))
    }
}
impl Value for i64 {
    type Float = f64;
    const CAN_ROUND: bool = true;
}
impl Value for i32 {
    type Float = f64;
}
impl Value for u8 {
    type Float = f32;
}

/// Evaluates `$body` with a view of a two-dimensional array of any [`Value`].
macro_rules! with_view {
    ($array:expr, $view:ident => $body:expr, else $other:block) => {
        $crate::layout::with_view!($array, $view => $body, else $other; f64 f32 i64 i32 u8)
    };
    ($array:expr, $view:ident => $body:expr, else $other:block; $($value:ty)*) => {
        $(if let Ok(array) = $array.cast::<numpy::PyArray2<$value>>() {
            let array = numpy::PyArrayMethods::readonly(array);
            let $view = &array.as_array();
            $body
        } else)* $other
    };
}
pub(crate) use with_view;

pub fn rows_per_tile(columns: usize) -> usize {
    (TILE / columns.max(1)).max(1).next_multiple_of(BAND)
}

/// Fills `tile` with the rows from `first` on, unless a float would mean another number.
pub fn copy_rows<T: Value>(
    view: &ArrayView2<T>,
    first: usize,
    tile: &mut [T::Float],
) -> Result<()> {
    let columns = view.ncols();
    let view = view.slice(s![first..first + tile.len() / columns, ..]);
    if let Some(values) = view.as_slice() {
        tile.iter_mut().zip(values).for_each(|(to, from)| *to = from.as_());
    } else if view.strides()[1].abs() <= view.strides()[0].abs() {
        for (row, to) in view.rows().into_iter().zip(tile.chunks_mut(columns)) {
            to.iter_mut().zip(row).for_each(|(to, from)| *to = from.as_());
        }
    } else {
        let bands = view.axis_chunks_iter(Axis(0), BAND);
        bands.zip(tile.chunks_mut(BAND * columns)).for_each(|(band, to)| transpose(band, to));
    }
    let is_long = |float: &T::Float| (*float).into().abs() >= LONG;
    if !(T::CAN_ROUND && tile.iter().fold(false, |any, float| any | is_long(float))) {
        return Ok(());
    }
    for ((row, column), whole) in view.indexed_iter().filter(|(_, whole)| is_long(&whole.as_())) {
        let (given, read) = (whole.to_string(), Decimal::of(whole.as_().into()).to_string());
        if given != read {
            // Python shows only the English.
            let message = Wording::verbatim(digits_lost(first + row, column, &given, &read));
            return Err(Error::Shape(message));
        }
    }
    Ok(())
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
                to[..STRIP].copy_from_slice(&from.map(|column| column[row].as_()));
            }
        } else {
            for (row, to) in rows {
                for (column, to) in to[..strip.ncols()].iter_mut().enumerate() {
                    *to = strip[[row, column]].as_();
                }
            }
        }
    }
}

/// `rows` itself if the library can read it in place, and otherwise a copy that it can.
#[pyfunction]
pub fn in_row_order<'py>(rows: Bound<'py, PyAny>, n_jobs: Threads) -> PyResult<Bound<'py, PyAny>> {
    with_view!(rows, view => match view.is_read_in_place() {
        true => Ok(rows.clone()),
        false => copy(rows.py(), view, n_jobs),
    }, else { Ok(rows) })
}

fn copy<'py, T: Value>(
    py: Python<'py>,
    view: &ArrayView2<T>,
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
        let fault = tiles.find_map_first(|(at, tile)| copy_rows(view, at * rows, tile).err());
        fault.map_or(Ok(()), Err)
    })?;
    drop(writable);
    Ok(copy)
}
