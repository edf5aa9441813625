//! Recorded runs, drawn on demand.

use std::ops::RangeInclusive;

use pyo3::prelude::*;
use rosenblatt::{Samples, VariantNames};
use rosenblatt_figures::{Error, Figures, Format, Kind};
use rosenblatt_runner::record::Recording;
use rosenblatt_text::Names;

use crate::data::Kept;
use crate::errors::refusal;
use crate::labels::swapped;
use crate::settings::bad_choice;
use crate::threads::Threads;

/// The names of the features and of the classes, and the first and last update to draw.
#[derive(FromPyObject)]
pub struct Subject(Vec<String>, Vec<String>, Option<(u64, u64)>);

impl Subject {
    pub fn updates(&self) -> Option<RangeInclusive<u64>> {
        self.2.map(|(first, last)| first..=last)
    }

    pub fn names(self, rows: usize, kept: &Kept) -> Names {
        let Self(features, labels, _) = self;
        let label = |class: usize| labels[swapped(class as u32, labels.len()) as usize].clone();
        let classes = (0..labels.len()).map(label).collect();
        let rows = (0..rows).map(|row| kept.original(row) + 1).collect();
        Names { features, classes, rows, ..Names::default() }
    }
}

/// All that [`Figures`] borrow. The rows are a copy, since the caller may change theirs.
#[pyclass(module = "rosenblatt._native", frozen)]
pub struct Recorded {
    pub samples: Samples<'static>,
    pub names: Names,
    pub recording: Recording,
    pub threads: Threads,
}

#[pymethods]
impl Recorded {
    /// One figure as a file of the given type.
    fn render(&self, kind: &Bound<PyAny>, format: &str, lang: &str) -> PyResult<Vec<u8>> {
        let (py, kind) = (kind.py(), figure(kind)?);
        let format: Format = format.parse().map_err(refusal)?;
        self.draw(py, lang, |figures| figures.render(kind, format))
    }

    fn caption(&self, kind: &Bound<PyAny>, lang: &str) -> PyResult<String> {
        let (py, kind) = (kind.py(), figure(kind)?);
        self.draw(py, lang, |figures| Ok(figures.figure(kind).caption))
    }

    /// A whole page that replays the run in these figures.
    fn page(&self, py: Python, kinds: Vec<Bound<PyAny>>, lang: &str) -> PyResult<String> {
        let kinds: Vec<Kind> = kinds.iter().map(figure).collect::<PyResult<_>>()?;
        self.draw(py, lang, |figures| Ok(figures.page(&kinds)))
    }
}

impl Recorded {
    fn draw<T: Send>(
        &self,
        py: Python,
        lang: &str,
        task: impl FnOnce(&Figures) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (Self { samples, names, recording, threads }, lang) =
            (self, lang.parse().map_err(refusal)?);
        let drawn = threads.run(py, samples.matrix().stored(), |_| {
            Ok(Figures::new(recording, samples, names, lang).and_then(|figures| task(&figures)))
        });
        drawn?.map_err(refusal)
    }
}

fn figure(kind: &Bound<PyAny>) -> PyResult<Kind> {
    let chosen = kind.extract::<&str>().ok().and_then(|name| name.parse().ok());
    chosen.ok_or_else(|| bad_choice("kind", kind, Kind::VARIANTS))
}
