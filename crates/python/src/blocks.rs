//! Training in blocks. Requests and responses travel as bytes, which Dask can send anywhere.

use std::sync::OnceLock;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use rosenblatt::blocks::{self, Ask, Request, Response};
use rosenblatt::{Error, OnProgress};

use crate::data::{Data, Kept};
use crate::results;
use crate::settings::Settings;
use crate::threads::Threads;

/// The estimator's attributes after a run on so many features and classes. `ask` takes a request to
/// the blocks, and returns their responses joined.
#[pyfunction]
pub fn train_in_blocks<'py>(
    settings: Settings,
    shape: (usize, usize),
    ask: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let run =
        asking(&ask, |ask, progress| blocks::train(&settings.options, shape, ask, Some(progress)))?;
    results::fitted(ask.py(), run, &Kept::default())
}

/// One verdict for two classes; with more, one for each against the rest.
#[pyfunction]
pub fn check_in_blocks<'py>(
    settings: Settings,
    shape: (usize, usize),
    ask: Bound<'py, PyAny>,
    classes: Bound<'py, PyAny>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let options = &settings.options;
    let verdicts =
        asking(&ask, |ask, progress| blocks::check(options, shape, ask, Some(progress)))?;
    let verdict =
        |verdict| results::verdict(&classes, verdict, options.bias, None, &Kept::default());
    verdicts.iter().map(verdict).collect()
}

/// Runs a job that calls back into Python. Even its small sums must stay off Rayon's global pool.
fn asking<T: Send>(
    ask: &Bound<PyAny>,
    job: impl FnOnce(Ask, OnProgress) -> rosenblatt::Result<T> + Send,
) -> PyResult<T> {
    let (py, ask, raised) = (ask.py(), ask.as_unbound(), OnceLock::new());
    let call = |py: Python, request: &Request| {
        let request = postcard::to_stdvec(request).map_err(garbled)?;
        let response: PyBackedBytes = ask.bind(py).call1((request,))?.extract()?;
        postcard::from_bytes(&response).map_err(garbled)
    };
    let ask = |request: &Request| {
        Python::attach(|py| call(py, request)).map_err(|error| {
            raised.get_or_init(|| error);
            Error::Stopped
        })
    };
    let result = Threads::ONE.run(py, 0, |progress| job(&ask, progress));
    raised.into_inner().map_or(result, Err)
}

/// The response of the block with this index, whose rows begin at `first`.
#[pyfunction]
pub fn respond(
    index: u64,
    first: usize,
    data: Data,
    settings: Settings,
    request: &[u8],
) -> PyResult<Vec<u8>> {
    let request: Request = postcard::from_bytes(request).map_err(garbled)?;
    let (response, _) = data.run(&settings, |block, kept, _| {
        request.answer(&block, index, &|row| first + kept.original(row))
    })?;
    postcard::to_stdvec(&response).map_err(garbled)
}

/// Several responses as one. A block with no weight has none.
#[pyfunction]
pub fn joined(responses: Vec<Option<PyBackedBytes>>) -> PyResult<Option<Vec<u8>>> {
    let responses = responses.iter().flatten().map(|bytes| postcard::from_bytes(bytes));
    let responses: Vec<Response> = responses.collect::<Result<_, _>>().map_err(garbled)?;
    let all = responses.into_iter().reduce(Response::and);
    all.map(|all| postcard::to_stdvec(&all).map_err(garbled)).transpose()
}

fn garbled(error: postcard::Error) -> PyErr {
    PyRuntimeError::new_err(format!(
        "A message between the client and a worker is unreadable ({error}). Install the same \
         version of rosenblatt on all of them."
    ))
}
