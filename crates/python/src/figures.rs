//! Recorded runs, drawn on demand.

use std::ops::ControlFlow;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rosenblatt::{Options, Run, Samples, Update, Watch, train_with};
use rosenblatt_figures::{Error, Format, Kind, Recording};
use rosenblatt_runner::record::Recorder;
use rosenblatt_text::{Lang, Names};

use crate::data::Data;
use crate::fit::Fitted;
use crate::labels::swapped;
use crate::options::{Settings, choose};
use crate::threads::Threads;
use crate::trace::{Trace, TraceArrays};

/// All that a [`Recording`] borrows. The rows are a copy, since the caller may change theirs.
#[pyclass(module = "rosenblatt._native", frozen)]
pub struct Recorded {
    samples: Samples<'static>,
    names: Names,
    options: Options,
    recorder: Recorder,
    run: Run,
    threads: Threads,
}

/// The names of the features and of the classes, and the first and last update to draw.
#[derive(FromPyObject)]
pub struct Subject(Vec<String>, Vec<String>, Option<(u64, u64)>);

/// As `train`, with a recording.
#[pyfunction]
pub fn record<'py>(
    py: Python<'py>,
    data: Data<'py>,
    settings: Settings<'py>,
    n_jobs: Threads,
    trace: bool,
    subject: Subject,
) -> PyResult<(Fitted<'py>, Option<TraceArrays<'py>>, Recorded)> {
    let (options, Subject(features, labels, updates)) = (settings.options()?, subject);
    let mut trace = trace.then(|| Trace::new(&options));
    let (made, kept) = data.run(n_jobs, options.degree, |samples, kept, on_progress| {
        let range = updates.map(|(first, last)| first..=last);
        let mut recorder = Recorder::new(&samples, &options, range);
        let mut on_update = |update: &Update| {
            recorder.record(update);
            trace.as_mut().map_or(ControlFlow::Continue(()), |trace| trace.record(update, kept))
        };
        let watch = Watch { on_update: Some(&mut on_update), on_progress: Some(on_progress) };
        let run = train_with(&samples, &options, watch)?;
        Ok((samples.select(&(0..samples.rows()).collect::<Vec<_>>())?, recorder, run))
    })?;
    let (samples, recorder, run) = made;
    let label = |class: usize| labels[swapped(class as u32, labels.len()) as usize].clone();
    let names = Names {
        features,
        classes: (0..labels.len()).map(label).collect(),
        rows: (0..samples.rows()).map(|row| kept.original(row) + 1).collect(),
    };
    let trace = trace.map(|trace| trace.finish(py)).transpose()?;
    let fitted = Fitted::new(py, &run, &kept)?;
    let recorded = Recorded { samples, names, options, recorder, run, threads: n_jobs };
    // An empty range of updates is refused now, not when a notebook first shows a figure.
    recorded.draw(py, |_| Ok(()))?;
    Ok((fitted, trace, recorded))
}

#[pymethods]
impl Recorded {
    /// One figure as a file of the given type.
    fn render(&self, kind: &Bound<PyAny>, format: &str, lang: &str) -> PyResult<Vec<u8>> {
        let (py, kind, lang) = (kind.py(), choose("kind", kind)?, language(lang)?);
        let format: Format = format.parse().map_err(refusal)?;
        self.draw(py, |recording| recording.render(kind, format, lang))
    }

    fn caption(&self, kind: &Bound<PyAny>, lang: &str) -> PyResult<String> {
        let (py, kind, lang) = (kind.py(), choose("kind", kind)?, language(lang)?);
        self.draw(py, |recording| Ok(recording.figure(kind, lang).caption))
    }

    /// A whole page that replays the run in these figures.
    fn page(&self, py: Python, kinds: Vec<Bound<PyAny>>, lang: &str) -> PyResult<String> {
        let kinds = kinds.iter().map(|kind| choose("kind", kind));
        let (kinds, lang): (Vec<Kind>, _) = (kinds.collect::<PyResult<_>>()?, language(lang)?);
        self.draw(py, |recording| Ok(recording.page(&kinds, lang)))
    }
}

impl Recorded {
    fn draw<T: Send>(
        &self,
        py: Python,
        task: impl FnOnce(&Recording) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Self { samples, names, options, recorder, run, threads } = self;
        let drawn = threads.run(py, samples.matrix().stored(), |_| {
            let recording = Recording::new(recorder.clone(), samples, names, options, run.clone());
            Ok(recording.and_then(|recording| task(&recording)))
        });
        drawn?.map_err(refusal)
    }
}

fn language(name: &str) -> PyResult<Lang> {
    name.parse().map_err(refusal)
}

fn refusal(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
