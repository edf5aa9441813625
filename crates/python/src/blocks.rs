//! Training in blocks. Rounds and replies travel as bytes, which Dask can send anywhere.

use numpy::PyArray2;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rosenblatt::blocks::{self, Reply, Round};

use crate::data::{Data, Kept};
use crate::fit::Fitted;
use crate::options::Settings;
use crate::threads::Threads;

#[pyclass(module = "rosenblatt._native")]
pub struct Coordinator(blocks::Coordinator);

#[pymethods]
impl Coordinator {
    #[new]
    fn new(
        py: Python,
        settings: Settings,
        rows: u64,
        inputs: usize,
        classes: usize,
    ) -> PyResult<Self> {
        let options = settings.options()?;
        alone(py, || blocks::Coordinator::new(&options, rows, inputs, classes)).map(Self)
    }

    fn round(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        let round = alone(py, || self.0.round())?;
        round.map(|round| postcard::to_stdvec(&round).map_err(garbled)).transpose()
    }

    fn combine(&mut self, py: Python, replies: Vec<PyBackedBytes>) -> PyResult<()> {
        let replies = replies.iter().map(|reply| postcard::from_bytes(reply).map_err(garbled));
        let replies: Vec<Reply> = replies.collect::<PyResult<_>>()?;
        alone(py, || self.0.combine(&replies))
    }

    fn wants_witness(&self) -> bool {
        self.0.wants_witness()
    }

    fn rule_out(&mut self, part: usize) {
        self.0.rule_out(part);
    }

    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        Ok(PyArray2::from_vec2(py, alone(py, || self.0.model())?.weights())?)
    }

    fn finish<'py>(&self, py: Python<'py>, errors: usize) -> PyResult<Fitted<'py>> {
        Fitted::new(py, &alone(py, || self.0.finish(errors))?, &Kept::default())
    }
}

/// Even the coordinator's small jobs must stay off Rayon's global pool.
fn alone<T: Send>(py: Python, job: impl FnOnce() -> rosenblatt::Result<T> + Send) -> PyResult<T> {
    Threads::ONE.run(py, 0, |_| job())
}

/// One block's reply to a round.
#[pyfunction]
pub fn run_round(data: Data, round: &[u8], index: u64, n_jobs: Threads) -> PyResult<Vec<u8>> {
    let round: Round = postcard::from_bytes(round).map_err(garbled)?;
    let (reply, _) = data.run(n_jobs, 1, |block, _, _| round.run(&block, index))?;
    postcard::to_stdvec(&reply).map_err(garbled)
}

fn garbled(error: postcard::Error) -> PyErr {
    PyRuntimeError::new_err(format!(
        "A message between the client and a worker is unreadable ({error}). Install the same \
         version of rosenblatt on all of them."
    ))
}
