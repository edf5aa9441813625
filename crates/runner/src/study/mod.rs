//! Study files: data, and titled experiments that are sweeps.

mod node;
mod parse;
mod run;
mod standard;

use std::ops::RangeInclusive;
use std::path::Path;

use rosenblatt::Options;
use rosenblatt_text::Lang;
use rosenblatt_text::message;

use crate::options::value::{plain, whole};
use crate::record::Kind;
use crate::{DataRequest, DataSetting, Error, Result};

pub use run::StudyRun;

/// The lab study, as a study file.
pub const LAB_STUDY: &str = include_str!("lab.toml");

/// The study of every method.
pub const CHAPTER_STUDY: &str = include_str!("chapter.toml");

/// A study file, read. See [`Study::parse`].
#[derive(Debug, Clone, PartialEq)]
pub struct Study {
    pub title: Text,
    pub intro: Text,
    /// The data that the experiments use.
    pub data: Vec<StudyData>,
    pub experiments: Vec<Experiment>,
    /// The file itself.
    pub text: String,
}

/// Words in English and in Chinese; the same words if the file gives only one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text {
    en: String,
    zh: String,
}

/// One set of data in a study.
#[derive(Debug, Clone, PartialEq)]
pub struct StudyData {
    /// What the experiments call it.
    pub name: String,
    pub note: Text,
    pub request: DataRequest,
    /// Where the file first names it.
    pub line: usize,
}

/// A sweep with a title, and what to show of each run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Experiment {
    pub title: Text,
    pub note: Text,
    /// Places in [`Study::data`]. Every run is made on each.
    pub data: Vec<usize>,
    pub runs: Vec<Options>,
    /// How many folds to cross-validate on, in place of what the data says.
    pub folds: Option<usize>,
    pub figures: Vec<Kind>,
    pub trace: bool,
    /// Updates to look at closely, in a history of their own and in the trace.
    pub zoom: Option<RangeInclusive<u64>>,
    /// Where it begins in the file.
    pub line: usize,
}

impl Text {
    /// The words for a reader of `lang`.
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.en, &self.zh)
    }
}

impl Experiment {
    /// How many runs it makes.
    pub fn size(&self) -> usize {
        self.runs.len() * self.data.len()
    }

    /// Whether each run is drawn or traced, besides its row in the table.
    pub fn is_shown(&self) -> bool {
        self.trace || self.zoom.is_some() || !self.figures.is_empty()
    }
}

impl Study {
    /// DATA and its flags, with which `train` repeats an experiment's runs on one set.
    pub fn data_words(&self, experiment: &Experiment, set: usize) -> Vec<String> {
        let mut request = self.data[set].request.clone();
        if let Some(folds) = experiment.folds {
            request.set(folds_setting(), &folds.to_string()).expect("it was read as one");
        }
        request.words()
    }
}

fn folds_setting() -> &'static DataSetting {
    DataSetting::named("cv").expect("an entry of the table")
}

impl StudyData {
    /// Its request, with paths taken from the study file's `folder`.
    pub fn request_in(&self, folder: &Path) -> DataRequest {
        let mut request = self.request.clone();
        request.move_to(folder);
        request
    }
}

/// Reads a range of updates: `100..200`, `100..` or `..200`.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u64>> {
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { whole(text) };
    let typed = plain(text);
    let ends = typed.split_once("..").or_else(|| typed.split_once([':', '-']));
    let range = ends.and_then(|(first, last)| Some(end(first, 0)?..=end(last, u64::MAX)?));
    range.filter(|range| range.start() < range.end()).ok_or_else(|| {
        Error::Refused(message!(
            "`{text}` is not a rising range of updates, such as 100..200",
            "`{text}` 不是从小到大的修正次数范围；应写成 100..200 这样"
        ))
    })
}
