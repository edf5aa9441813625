//! Prediction from whatever weights the estimator holds now.

use numpy::ndarray::{ArrayView1, ArrayView2};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use rosenblatt::{Matrix, Model, Options, Result};

use crate::errors::relocated;
use crate::labels::swapped;
use crate::layout::{Value, copy_rows, rows_per_tile, with_view};
use crate::options::Settings;
use crate::rows::{Rows, Slices};
use crate::threads::Threads;

/// Prediction reads a value once, so it takes this many times a fit's data to be worth a thread.
const LIGHTER: usize = 10;
/// Sparse rows that can touch at most one column in this many get a model of those columns alone.
const FEW_COLUMNS: usize = 32;

/// `coef_`, `intercept_`, and the parameters that prediction depends on.
#[derive(FromPyObject)]
pub struct Weights<'py>(PyReadonlyArray2<'py, f64>, PyReadonlyArray1<'py, f64>, Settings<'py>);

/// Each row's class.
#[pyfunction]
pub fn classify<'py>(
    rows: Bound<'py, PyAny>,
    weights: Weights<'py>,
    n_jobs: Threads,
) -> PyResult<Bound<'py, PyArray1<isize>>> {
    let task = |model: &Model, matrix: &Matrix| {
        let classes = model.predict(matrix)?.into_iter();
        Ok(classes.map(|class| swapped(class, model.classes()) as isize).collect())
    };
    Ok(apply(&rows, &weights, n_jobs, task)?.into_pyarray(rows.py()))
}

/// Each row's scores, in row order.
#[pyfunction]
pub fn scores<'py>(
    rows: Bound<'py, PyAny>,
    weights: Weights<'py>,
    n_jobs: Threads,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    Ok(apply(&rows, &weights, n_jobs, Model::scores)?.into_pyarray(rows.py()))
}

fn apply<T: Clone + Send>(
    rows: &Bound<PyAny>,
    Weights(coef, intercept, settings): &Weights,
    threads: Threads,
    task: impl Fn(&Model, &Matrix) -> Result<Vec<T>> + Sync,
) -> PyResult<Vec<T>> {
    let lines = Lines {
        coef: coef.as_array(),
        intercept: intercept.as_array(),
        options: settings.options()?,
    };
    let size = |stored: usize| stored * lines.coef.nrows() / LIGHTER;
    let py = rows.py();
    if let Some(rows) = Rows::in_place(rows)? {
        let rows = rows.slices()?;
        return threads.run(py, size(rows.stored()), |_| in_place(rows, &lines, &task));
    }
    with_view!(rows, view => threads.run(py, size(view.len()), |_| by_tiles(view, &lines, &task)))
}

struct Lines<'a> {
    coef: ArrayView2<'a, f64>,
    intercept: ArrayView1<'a, f64>,
    options: Options,
}

impl Lines<'_> {
    /// A model of `inputs` columns, whose slopes `pick` adds to each list.
    fn model(&self, inputs: usize, pick: impl Fn(&mut Vec<f64>, ArrayView1<f64>)) -> Result<Model> {
        let lists = self.coef.rows().into_iter().zip(self.intercept).map(|(slopes, &bias)| {
            let mut list = vec![bias];
            pick(&mut list, slopes);
            list
        });
        Model::new(lists.collect(), inputs, &self.options)
    }

    fn whole_model(&self, inputs: usize) -> Result<Model> {
        self.model(inputs, |list, slopes| match slopes.as_slice() {
            Some(slopes) => list.extend_from_slice(slopes),
            None => list.extend(slopes),
        })
    }
}

fn in_place<T>(
    rows: Slices,
    lines: &Lines,
    task: impl Fn(&Model, &Matrix) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let matrix = rows.matrix()?;
    match rows {
        Slices::Sparse { starts, indices, values, columns }
            if (1..columns / FEW_COLUMNS).contains(&indices.len())
                && (lines.options.degree, lines.coef.ncols()) == (1, columns) =>
        {
            let mut used = indices.to_vec();
            used.sort_unstable();
            used.dedup();
            let place = |index: &u32| used.partition_point(|other| other < index) as u32;
            let indices: Vec<u32> = indices.iter().map(place).collect();
            let model = lines.model(used.len(), |list, slopes| {
                list.extend(used.iter().map(|&column| slopes[column as usize]));
            })?;
            task(&model, &Matrix::sparse(starts, indices, values, used.len())?)
                .map_err(|error| relocated(error, |row, column| (row, used[column] as usize)))
        }
        _ => task(&lines.whole_model(matrix.columns())?, &matrix),
    }
}

/// Converts each tile just before it is scored, so that no copy of the whole is made.
fn by_tiles<V: Value, T: Clone + Send>(
    view: ArrayView2<V>,
    lines: &Lines,
    task: impl Fn(&Model, &Matrix) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let (rows, columns) = view.dim();
    let (model, length) = (lines.whole_model(columns)?, rows_per_tile(columns));
    let firsts = (0..rows).into_par_iter().step_by(length);
    let tiles = firsts.map_init(Vec::new, |tile, first| {
        tile.resize(length.min(rows - first) * columns, V::Float::default());
        copy_rows(view, first, tile);
        task(&model, &V::slices(tile, columns).matrix()?)
            .map_err(|error| relocated(error, |row, column| (first + row, column)))
    });
    // Collected before any error is taken, so that it is always the first row's.
    Ok(tiles.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?.concat())
}
