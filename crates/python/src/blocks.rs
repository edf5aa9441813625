//! Training in blocks. Rounds and replies travel as bytes, which Dask can send anywhere.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use rosenblatt::blocks::{Coordinator, Reply, Round};

use crate::data::{Data, Kept};
use crate::results::fitted;
use crate::settings::Settings;
use crate::threads::Threads;

/// Coordinates a run on so many rows, features and classes. `ask` takes a round to the blocks and
/// returns their replies; `rule_out` returns the parts against which some block has a witness.
///
/// Returns the estimator's attributes, but for the errors and witnesses, which the blocks know.
#[pyfunction]
pub fn train_in_blocks<'py>(
    settings: Settings,
    size: (u64, usize, usize),
    ask: Bound<'py, PyAny>,
    rule_out: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, (rows, features, classes)) = (ask.py(), size);
    let mut coordinator =
        alone(py, || Coordinator::new(&settings.options, rows, features, classes))?;
    while let Some(round) = alone(py, || coordinator.round())? {
        let round = postcard::to_stdvec(&round).map_err(garbled)?;
        let replies: Vec<PyBackedBytes> = ask.call1((round,))?.extract()?;
        let replies = replies.iter().map(|reply| postcard::from_bytes(reply).map_err(garbled));
        let replies: Vec<Reply> = replies.collect::<PyResult<_>>()?;
        alone(py, || coordinator.combine(&replies))?;
        if coordinator.wants_witness() {
            let parts: Vec<usize> = rule_out.call0()?.extract()?;
            parts.into_iter().for_each(|part| coordinator.rule_out(part));
        }
    }
    fitted(py, alone(py, || coordinator.finish(0))?, &Kept::default())
}

/// Even the coordinator's small jobs must stay off Rayon's global pool.
fn alone<T: Send>(py: Python, job: impl FnOnce() -> rosenblatt::Result<T> + Send) -> PyResult<T> {
    Threads::ONE.run(py, 0, |_| job())
}

/// One block's reply to a round.
#[pyfunction]
pub fn run_round(index: u64, data: Data, settings: Settings, round: &[u8]) -> PyResult<Vec<u8>> {
    let round: Round = postcard::from_bytes(round).map_err(garbled)?;
    let (reply, _) = data.run(&settings, |block, _, _| round.run(&block, index))?;
    postcard::to_stdvec(&reply).map_err(garbled)
}

fn garbled(error: postcard::Error) -> PyErr {
    PyRuntimeError::new_err(format!(
        "A message between the client and a worker is unreadable ({error}). Install the same \
         version of rosenblatt on all of them."
    ))
}
