//! Recorded runs, drawn on demand.

use std::ops::ControlFlow;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rosenblatt::{Samples, Update, Watch, train_with};
use rosenblatt_figures::{Error, Figures, Format, Kind};
use rosenblatt_runner::record::{Recorder, Recording};
use rosenblatt_text::{Lang, Names};

use crate::data::Data;
use crate::fit::Fitted;
use crate::labels::swapped;
use crate::options::{Settings, choose};
use crate::threads::Threads;
use crate::trace::{Trace, TraceArrays};

/// All that [`Figures`] borrow. The rows are a copy, since the caller may change theirs.
#[pyclass(module = "rosenblatt._native", frozen)]
pub struct Recorded {
    samples: Samples<'static>,
    names: Names,
    recording: Recording,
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
        first_index: None,
    };
    let trace = trace.map(|trace| trace.finish(py)).transpose()?;
    let fitted = Fitted::new(py, &run, &kept)?;
    let recording = recorder.finish(&options, run).map_err(refusal)?;
    Ok((fitted, trace, Recorded { samples, names, recording, threads: n_jobs }))
}

#[pymethods]
impl Recorded {
    /// One figure as a file of the given type.
    fn render(&self, kind: &Bound<PyAny>, format: &str, lang: &str) -> PyResult<Vec<u8>> {
        let (py, kind, lang) = (kind.py(), choose("kind", kind)?, language(lang)?);
        let format: Format = format.parse().map_err(refusal)?;
        self.draw(py, lang, |figures| figures.render(kind, format))
    }

    fn caption(&self, kind: &Bound<PyAny>, lang: &str) -> PyResult<String> {
        let (py, kind, lang) = (kind.py(), choose("kind", kind)?, language(lang)?);
        self.draw(py, lang, |figures| Ok(figures.figure(kind).caption))
    }

    /// A whole page that replays the run in these figures.
    fn page(&self, py: Python, kinds: Vec<Bound<PyAny>>, lang: &str) -> PyResult<String> {
        let kinds = kinds.iter().map(|kind| choose("kind", kind));
        let (kinds, lang): (Vec<Kind>, _) = (kinds.collect::<PyResult<_>>()?, language(lang)?);
        self.draw(py, lang, |figures| Ok(figures.page(&kinds)))
    }
}

impl Recorded {
    fn draw<T: Send>(
        &self,
        py: Python,
        lang: Lang,
        task: impl FnOnce(&Figures) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Self { samples, names, recording, threads } = self;
        let drawn = threads.run(py, samples.matrix().stored(), |_| {
            Ok(Figures::new(recording, samples, names, lang).and_then(|figures| task(&figures)))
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
