//! Verdicts and their proofs.

use numpy::{IntoPyArray, PyArray1, ToPyArray};
use pyo3::prelude::*;
use rosenblatt::{Question, Separator, Verdict, Witness, check_with};

use crate::data::{Data, Kept};
use crate::options::Settings;
use crate::threads::Threads;

/// A [`Witness`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Evidence<'py> {
    rows: Bound<'py, PyArray1<i64>>,
    weights: Bound<'py, PyArray1<f64>>,
    point: Bound<'py, PyArray1<f64>>,
    rivals: Bound<'py, PyArray1<i64>>,
    /// Little-endian, since Python refuses to parse very long decimal integers.
    multipliers: Vec<Vec<u8>>,
}

impl<'py> Evidence<'py> {
    pub fn new(py: Python<'py>, witness: &Witness, kept: &Kept) -> Self {
        Self {
            rows: indices(py, witness.rows.iter().map(|&row| kept.original(row))),
            weights: witness.weights.to_pyarray(py),
            point: witness.point.to_pyarray(py),
            rivals: indices(py, witness.rivals.iter().copied()),
            multipliers: witness.multipliers.iter().map(|big| big.to_le_bytes().into()).collect(),
        }
    }
}

fn indices(py: Python, all: impl Iterator<Item = usize>) -> Bound<PyArray1<i64>> {
    all.map(|index| index as i64).collect::<Vec<_>>().into_pyarray(py)
}

/// The answer for one class against the rest, as a dictionary.
#[derive(IntoPyObject, Default)]
pub struct Answer<'py> {
    weights: Option<Vec<String>>,
    witness: Option<Evidence<'py>>,
    widest: Option<Margin<'py>>,
}

#[derive(IntoPyObject)]
struct Margin<'py> {
    margin: f64,
    rows: Bound<'py, PyArray1<i64>>,
    radius: f64,
    gamma: f64,
    mistake_bound: f64,
}

#[pyfunction]
pub fn check<'py>(
    py: Python<'py>,
    data: Data<'py>,
    settings: Settings<'py>,
    n_jobs: Threads,
    widest: bool,
) -> PyResult<Vec<Answer<'py>>> {
    let options = settings.options()?;
    let question = Question::from(&options);
    let (found, kept) = data.run(n_jobs, options.degree, |samples, _, on_progress| {
        let mut found = Vec::new();
        for verdict in check_with(&samples, question, Some(on_progress))? {
            let line = (widest && verdict.is_separable())
                .then(|| rosenblatt::widest(&samples, found.len(), question, Some(on_progress)));
            found.push((verdict, line.transpose()?.flatten()));
        }
        Ok(found)
    })?;
    let digits = |line: &Separator| Some(line.weights.iter().map(ToString::to_string).collect());
    let answers = found.into_iter().map(|found| match found {
        (Verdict::NotSeparable(witness), _) => {
            Answer { witness: Some(Evidence::new(py, &witness, &kept)), ..Answer::default() }
        }
        (Verdict::Separable(line), None) => Answer { weights: digits(&line), ..Answer::default() },
        (_, Some(rosenblatt::Widest { separator, margin, rows, radius, gamma, mistake_bound })) => {
            let rows = indices(py, rows.into_iter());
            let widest = Some(Margin { margin, rows, radius, gamma, mistake_bound });
            Answer { weights: digits(&separator), witness: None, widest }
        }
    });
    Ok(answers.collect())
}
