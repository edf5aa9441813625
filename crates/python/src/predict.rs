//! Prediction from whatever weights the estimator holds now.

use numpy::ndarray::{ArrayView1, ArrayView2};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use rosenblatt::{Error, Matrix, Model, Options, Progress, Result, Scorer};

use crate::errors::relocated;
use crate::labels::swapped;
use crate::layout::{BAND, rows_per_tile};
use crate::settings::Settings;
use crate::table::{Table, with_table};
use crate::threads::Threads;

/// Prediction reads a value once, so it takes this many times a fit's data to be worth a thread.
const LIGHTER: usize = 10;
/// About this many multiply-adds pass between two looks for Ctrl-C.
const WORK_AT_ONCE: usize = 1 << 25;
/// Sparse rows with fewer than one value to this many weights get a model of their columns alone.
const FEW_VALUES: usize = 32;
/// A tile has at least this many values for each column, if X has.
const VALUES_PER_COLUMN: usize = 32;
/// Besides its products, a kernel's value takes the time of about this many.
const KERNEL_WORK: usize = 10;

/// `coef_`, `intercept_`, and the parameters that prediction depends on. In the dual form the first
/// is `dual_coef_`, and the support vectors follow.
#[derive(FromPyObject)]
pub struct Weights<'py>(
    PyReadonlyArray2<'py, f64>,
    PyReadonlyArray1<'py, f64>,
    Settings,
    Option<Bound<'py, PyAny>>,
);

impl Weights<'_> {
    /// Each line's weights in turn, as the library takes a start.
    pub fn flattened(&self, bias: bool) -> Vec<f64> {
        let (coef, intercept) = (self.0.as_array(), self.1.as_array());
        let mut all = Vec::with_capacity(coef.len() + intercept.len());
        for (slopes, intercept) in coef.rows().into_iter().zip(intercept) {
            all.extend(bias.then_some(intercept));
            all.extend_from_slice(slopes.as_slice().expect("weights in row order"));
        }
        all
    }

    fn lines(&self) -> PyResult<Lines<'_>> {
        let options = Options { bias: true, ..self.2.options.clone() };
        let (coef, intercept) = (self.0.as_array(), self.1.as_array());
        let mut lines = Lines { coef, intercept, options, dual: None };
        if let Some(support) = &self.3 {
            let model = with_table!(support, table => Threads::ONE.run(support.py(), 0, |_| {
                let room = &mut Default::default();
                let rows = table.matrix(0..table.size().0, room)?;
                Model::with_kernel(lines.lists(|slopes, list| list.extend(slopes)), &rows, &lines.options)
            }));
            lines.dual = Some(model?);
        }
        Ok(lines)
    }
}

/// Each row's class.
#[pyfunction]
pub fn classify<'py>(
    rows: Bound<'py, PyAny>,
    weights: Weights,
) -> PyResult<Bound<'py, PyArray1<isize>>> {
    let task = |scorer: &Scorer, matrix: &Matrix| {
        let classes = scorer.predict(matrix)?.into_iter();
        Ok(classes.map(|class| swapped(class, scorer.classes()) as isize).collect())
    };
    Ok(with_table!(rows, table => by_tiles(rows.py(), table, &weights, task))?
        .into_pyarray(rows.py()))
}

/// Each row's scores, in row order.
#[pyfunction]
pub fn scores<'py>(
    rows: Bound<'py, PyAny>,
    weights: Weights,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let task = |scorer: &Scorer, matrix: &Matrix| scorer.scores(matrix);
    let scores = with_table!(rows, table => by_tiles(rows.py(), table, &weights, task));
    Ok(scores?.into_pyarray(rows.py()))
}

/// Takes a tile of rows at a time, so that no copy is made of all of X, and not all the weights
/// are read when the rows are sparse and need few of them.
fn by_tiles<T: Send>(
    py: Python,
    table: &impl Table,
    weights: &Weights,
    task: impl Fn(&Scorer, &Matrix) -> Result<Vec<T>> + Sync,
) -> PyResult<Vec<T>> {
    let ((rows, columns, stored), lines) = (table.size(), weights.lines()?);
    let work = match lines.options.kernel {
        Some(_) => (stored + KERNEL_WORK * rows).saturating_mul(lines.coef.ncols()),
        None => stored * lines.coef.nrows(),
    };
    let mut length = rows.div_ceil(work / WORK_AT_ONCE + 1).next_multiple_of(BAND);
    if !table.is_read_in_place() {
        length = length.min(rows_per_tile(columns));
    }
    // Every tile reads all the weights, which should cost less than its rows do.
    if lines.dual.is_none() {
        length = length.max(VALUES_PER_COLUMN * columns / (stored / rows.max(1)).max(1));
    }
    weights.2.threads.run(py, work / LIGHTER, |on_progress| {
        let one_tile = |room: &mut _, first: usize| {
            // The listener only looks for Ctrl-C, whatever it is told.
            if on_progress(Progress::Solver).is_break() {
                return Err(Error::Stopped);
            }
            let tile = table.matrix(first..rows.min(first + length), room)?;
            lines
                .apply(&tile, &task)
                .map_err(|error| relocated(error, |row, column| (first + row, column)))
        };
        if rows <= length {
            return one_tile(&mut Default::default(), 0);
        }
        let tiles = (0..rows).into_par_iter().step_by(length).map_init(Default::default, one_tile);
        // Collected before any error is taken, so that it is always the first row's.
        let mut tiles = tiles.collect::<Vec<_>>().into_iter();
        let mut all = tiles.next().unwrap_or(Ok(Vec::new()))?;
        tiles.try_for_each(|tile| tile.map(|tile| all.extend(tile))).map(|()| all)
    })
}

struct Lines<'a> {
    coef: ArrayView2<'a, f64>,
    intercept: ArrayView1<'a, f64>,
    options: Options,
    /// Only a kernel's weights have to be copied.
    dual: Option<Model>,
}

impl Lines<'_> {
    fn apply<T>(&self, tile: &Matrix, task: impl Fn(&Scorer, &Matrix) -> Result<T>) -> Result<T> {
        let is_linear = self.options.kernel.is_none()
            && (self.options.degree, self.coef.ncols()) == (1, tile.columns());
        let has_few_values = (1..self.coef.len() / FEW_VALUES).contains(&tile.stored());
        let narrowed = (is_linear && has_few_values).then(|| tile.without_empty_columns([]));
        let Some((narrow, used)) = narrowed.flatten() else {
            return task(&self.scorer(tile.columns())?, tile);
        };
        let lists =
            self.lists(|slopes, list| list.extend(used.iter().map(|&at| slopes[at as usize])));
        task(&Model::new(lists, used.len(), &self.options)?.scorer(), &narrow)
            .map_err(|error| relocated(error, |row, column| (row, used[column] as usize)))
    }

    fn scorer(&self, inputs: usize) -> Result<Scorer<'_>> {
        match &self.dual {
            Some(model) => Ok(model.scorer()),
            None => Scorer::new(self.parts(), inputs, &self.options),
        }
    }

    fn parts(&self) -> impl Iterator<Item = (f64, &[f64])> {
        let slopes = self.coef.rows().into_iter();
        let slopes = slopes.map(|slopes| slopes.to_slice().expect("weights in row order"));
        self.intercept.iter().copied().zip(slopes)
    }

    /// Each line's intercept, followed by what `pick` adds of its slopes.
    fn lists(&self, pick: impl Fn(&[f64], &mut Vec<f64>)) -> Vec<Vec<f64>> {
        let lists = self.parts().map(|(bias, slopes)| {
            let mut list = vec![bias];
            pick(slopes, &mut list);
            list
        });
        lists.collect()
    }
}
