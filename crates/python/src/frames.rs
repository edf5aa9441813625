//! A data frame's columns, read where they are.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use rosenblatt::Column;

use crate::labels::swapped;
use crate::threads::Threads;

/// So many rows' sums stay in the nearest cache.
const SCORED_AT_ONCE: usize = 1024;
/// So many rows are copied at once, this many columns at a time: a cache line of each row.
const COPIED_AT_ONCE: usize = 256;
const STRIP: usize = 8;
/// Each value is read once, so it takes this many times a fit's data to be worth a thread.
const LIGHTER: usize = 10;

#[derive(FromPyObject)]
pub enum Held<'py> {
    Doubles(PyReadonlyArray1<'py, f64>),
    Singles(PyReadonlyArray1<'py, f32>),
    Integers(PyReadonlyArray1<'py, i64>),
}

fn read<'a>(columns: &'a [Held]) -> PyResult<Vec<Column<'a>>> {
    let column = |held: &'a Held| match held {
        Held::Doubles(values) => values.as_slice().map(Column::Doubles),
        Held::Singles(values) => values.as_slice().map(Column::Singles),
        Held::Integers(values) => values.as_slice().map(Column::Integers),
    };
    Ok(columns.iter().map(column).collect::<Result<_, _>>()?)
}

/// Each row's class under a linear model, or −1 where that needs a closer look.
#[pyfunction]
pub fn plain_classes<'py>(
    columns: Vec<Held>,
    rows: usize,
    coef: PyReadonlyArray2<'py, f64>,
    intercept: PyReadonlyArray1<f64>,
    n_jobs: Threads,
) -> PyResult<Bound<'py, PyArray1<isize>>> {
    let (columns, mut classes) = (read(&columns)?, vec![0; rows]);
    let slopes = coef.as_slice()?.chunks(columns.len());
    let lists = Vec::from_iter(intercept.as_slice()?.iter().copied().zip(slopes));
    let number = |class| swapped(class, lists.len().max(2)) as isize;
    n_jobs.run(coef.py(), rows * columns.len() / LIGHTER, |_| {
        classes.par_chunks_mut(SCORED_AT_ONCE).enumerate().for_each(|(at, classes)| {
            let first = at * SCORED_AT_ONCE;
            let found = Column::classes(&columns, first..first + classes.len(), &lists);
            classes.iter_mut().zip(found).for_each(|(to, class)| *to = class.map_or(-1, number));
        });
        Ok(())
    })?;
    Ok(classes.into_pyarray(coef.py()))
}

/// Fills `rows`, which has as many columns.
#[pyfunction]
pub fn copy_columns(
    columns: Vec<Held>,
    mut rows: PyReadwriteArray2<f64>,
    n_jobs: Threads,
) -> PyResult<()> {
    let (py, columns) = (rows.py(), read(&columns)?);
    let (values, width) = (rows.as_slice_mut()?, columns.len());
    n_jobs.run(py, values.len() / LIGHTER, |_| {
        let tiles = values.par_chunks_mut(COPIED_AT_ONCE * width).enumerate();
        tiles.for_each_init(<[Vec<f64>; STRIP]>::default, |rooms, (at, tile)| {
            let span = at * COPIED_AT_ONCE..at * COPIED_AT_ONCE + tile.len() / width;
            for (first, strip) in (0..).step_by(STRIP).zip(columns.chunks(STRIP)) {
                let from = strip.iter().zip(&mut *rooms);
                let from = Vec::from_iter(from.map(|(it, room)| it.doubles(span.clone(), room)));
                for (row, to) in tile[first..].chunks_mut(width).enumerate() {
                    to.iter_mut().zip(&from).for_each(|(to, column)| *to = column[row]);
                }
            }
        });
        Ok(())
    })
}
