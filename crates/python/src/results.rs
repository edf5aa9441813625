//! The library's results as the package's own objects.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyTuple};
use rosenblatt::{
    Decimal, Part, PassSummary, Quantity, Run, Separator, Symbol, Verdict, Widest, Witness, Worked,
};

use crate::data::Kept;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// A dictionary of named values; or, after the name of a class of the package, an instance of it.
macro_rules! fields {
    ($py:expr, $class:ident $fields:tt) => {
        $py.import(pyo3::intern!($py, "rosenblatt"))?
            .getattr(pyo3::intern!($py, stringify!($class)))?
            .call((), Some(&fields!($py, $fields)))
    };
    ($py:expr, { $($name:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)*
        fields
    }};
}
pub(crate) use fields;

/// A run, under the names of the estimator's attributes.
pub fn fitted<'py>(py: Python<'py>, run: Run, kept: &Kept) -> PyResult<Bound<'py, PyDict>> {
    let parts = run.parts.iter().map(|each| part(py, each, kept)).collect::<PyResult<Vec<_>>>()?;
    let (first, lists) = (usize::from(run.model.bias()), run.model.into_weights());
    let (lines, width) = (lists.len(), lists[0].len() - first);
    let intercept = Vec::from_iter(lists.iter().map(|list| if first == 0 { 0.0 } else { list[0] }));
    let coef = joined(py, lists, first)?;
    Ok(fields!(py, {
        coef_: coef.into_pyarray(py).reshape([lines, width])?,
        intercept_: intercept.into_pyarray(py),
        outcome_: run.outcome.to_string(),
        finished_by_: run.finished_by.to_string(),
        arithmetic_: run.arithmetic.to_string(),
        n_updates_: run.counts.updates,
        n_checks_: run.counts.checks,
        n_iter_: run.counts.passes,
        n_errors_: run.errors,
        parts_: parts,
        trace_: py.None(),
    }))
}

/// The lists from their places `first` on, in one block of memory.
fn joined(py: Python, mut lists: Vec<Vec<f64>>, first: usize) -> PyResult<Vec<f64>> {
    if let [only] = &mut lists[..] {
        only.drain(..first);
        return Ok(std::mem::take(only));
    }
    let width = lists[0].len() - first;
    let mut all = vec![0.0; lists.len() * width];
    // Each list is freed as it is copied, the last first so that the allocator can hand it back.
    for (list, slopes) in lists.into_iter().zip(all.chunks_mut(width)).rev() {
        py.check_signals()?;
        rosenblatt::copy_over_zeros(slopes, &list[first..]);
    }
    Ok(all)
}

fn part<'py>(py: Python<'py>, part: &Part, kept: &Kept) -> Object<'py> {
    fields!(
        py,
        Part {
            outcome: part.outcome.to_string(),
            finished_by: part.finished_by.to_string(),
            source: part.source.to_string(),
            updates: part.counts.updates,
            passes: part.counts.passes,
            checks: part.counts.checks,
            scale: part.scale,
            witness: part.witness.as_ref().map(|proof| witness(py, proof, kept)).transpose()?,
            diverged: part.diverged,
            stopped_by: part.stopped_by.map(|by| by.to_string()),
            working: (!part.working.is_empty()).then(|| working(py, &part.working)).transpose()?,
        }
    )
}

/// A pass's norm, number of weights that are not zero, bias, checks, loss, objective and accuracy.
type Logged = (f64, usize, f64, u64, Option<f64>, Option<f64>, Option<f64>);

/// Each part's passes, for `verbose`.
pub fn logs(run: &Run) -> Vec<Vec<Logged>> {
    let logged = |it: &PassSummary| {
        (it.norm, it.nonzero, it.bias, it.counts.checks, it.loss, it.objective, it.accuracy)
    };
    run.parts.iter().map(|part| part.log.iter().map(logged).collect()).collect()
}

/// Each piece by its name, as a matrix, a vector or a number. What is exact is a `Fraction`.
pub fn working<'py>(py: Python<'py>, pieces: &[Worked]) -> PyResult<Bound<'py, PyDict>> {
    let (fraction, all) = (py.import("fractions")?.getattr("Fraction")?, PyDict::new(py));
    let number = |it: &Quantity| match &it.fraction {
        Some(text) => fraction.call1((text,)),
        None => Ok(PyFloat::new(py, it.value).into_any()),
    };
    for Worked { symbol, rows, .. } in pieces {
        let lists = rows.iter().map(|row| row.iter().map(number).collect());
        let lists: Vec<Vec<_>> = lists.collect::<PyResult<_>>()?;
        let array = py.import("numpy")?.call_method1("array", (lists,))?;
        let value = match symbol {
            Symbol::Samples | Symbol::PseudoInverse | Symbol::Scatter | Symbol::Gram => array,
            Symbol::Threshold => array.call_method0("item")?,
            _ if rows.len() == 1 => array.get_item(0)?,
            _ => array,
        };
        all.set_item(symbol.to_string(), value)?;
    }
    Ok(all)
}

pub fn witness<'py>(py: Python<'py>, witness: &Witness, kept: &Kept) -> Object<'py> {
    // As bytes, since Python refuses to parse very long decimal integers.
    let whole = |bytes| py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"));
    let multipliers = witness.multipliers.iter().map(|big| whole(big.to_le_bytes().to_vec()));
    fields!(
        py,
        Witness {
            rows: indices(py, witness.rows.iter().map(|&row| kept.original(row))),
            weights: witness.weights.to_pyarray(py),
            point: witness.point.to_pyarray(py),
            rivals: indices(py, witness.rivals.iter().copied()),
            multipliers: PyTuple::new(py, multipliers.collect::<PyResult<Vec<_>>>()?)?,
        }
    )
}

pub fn verdict<'py>(
    classes: &Bound<'py, PyAny>,
    verdict: &Verdict,
    bias: bool,
    widest: Option<&Widest>,
    kept: &Kept,
) -> Object<'py> {
    let py = classes.py();
    py.check_signals()?;
    match verdict {
        Verdict::Separable(line) => separable(classes, line, bias, widest),
        Verdict::NotSeparable(proof) => {
            fields!(
                py,
                Verdict { separable: false, classes: classes, witness: witness(py, proof, kept)? }
            )
        }
    }
}

/// The verdict on a class that `line` separates, or else the `widest` one if that was found.
fn separable<'py>(
    classes: &Bound<'py, PyAny>,
    line: &Separator,
    bias: bool,
    widest: Option<&Widest>,
) -> Object<'py> {
    let (py, line) = (classes.py(), widest.map_or(line, |widest| &widest.separator));
    let decimal = py.import("decimal")?.getattr("Decimal")?;
    // Empty columns share one zero.
    let zero = decimal.call1((0,))?;
    let exactly = |weight: &Decimal| match weight.is_zero() {
        true => Ok(zero.clone()),
        false => decimal.call1((weight.to_string(),)),
    };
    let exact =
        (!bias).then(|| Ok(zero.clone())).into_iter().chain(line.weights.iter().map(exactly));
    let mut coef = line.to_f64();
    let intercept = if bias { coef.remove(0) } else { 0.0 };
    fields!(
        py,
        Verdict {
            separable: true,
            classes: classes,
            coef: coef.into_pyarray(py),
            intercept: intercept,
            exact: PyTuple::new(py, exact.collect::<PyResult<Vec<_>>>()?)?,
            widest: widest.map(|widest| margin(py, widest)).transpose()?,
        }
    )
}

fn margin<'py>(py: Python<'py>, widest: &Widest) -> Object<'py> {
    fields!(
        py,
        Widest {
            margin: widest.margin,
            rows: indices(py, widest.rows.iter().copied()),
            radius: widest.radius,
            gamma: widest.gamma,
            mistake_bound: widest.mistake_bound,
        }
    )
}

fn indices(py: Python, all: impl Iterator<Item = usize>) -> Bound<PyArray1<i64>> {
    PyArray1::from_iter(py, all.map(|index| index as i64))
}
