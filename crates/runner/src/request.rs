//! Where data comes from, and all that the user says about it.

use std::path::{Path, PathBuf};

use rosenblatt_input::{BUILT_IN, ReadOptions, is_typed};
use rosenblatt_text::{Message, refuse};

use crate::options::illegal;
use crate::options::value::plain;
use crate::{DataSetting, Result, Takes};

/// DATA, or several that are one class each, with the data options. [`load`](Self::load) reads it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DataRequest {
    pub path: PathBuf,
    pub read: ReadOptions,
    /// Whether classes are weighted in inverse proportion to their sizes.
    pub(crate) balanced: bool,
    pub(crate) class_weights: Vec<(String, f64)>,
    /// The file of test rows.
    pub test: Option<PathBuf>,
    pub(crate) test_labels: Option<PathBuf>,
    pub(crate) holdout: Option<f64>,
    /// How many folds to cross-validate on.
    pub folds: Option<usize>,
    /// The options as they were typed, in order to repeat them.
    pub given: Vec<(&'static DataSetting, Vec<String>)>,
}

impl DataRequest {
    /// With everything left to be worked out from the content.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Sets the DATA arguments.
    pub fn set_arguments(&mut self, arguments: impl IntoIterator<Item = PathBuf>) {
        let mut arguments = arguments.into_iter();
        self.path = arguments.next().unwrap_or_default();
        self.read.more_classes = arguments.collect();
    }

    /// The DATA arguments.
    pub fn arguments(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.read.more_classes)
    }

    /// Takes every path from `folder`.
    pub(crate) fn move_to(&mut self, folder: &Path) {
        let is_path = |path: &&mut PathBuf| {
            let name = path.to_string_lossy();
            !(name == "-" || BUILT_IN.contains(&&*name) || is_typed(&name))
        };
        let data = [&mut self.path]
            .into_iter()
            .chain(&mut self.read.more_classes)
            .chain(&mut self.read.labels);
        for path in data.chain(&mut self.test).chain(&mut self.test_labels).filter(is_path) {
            *path = folder.join(&path);
        }
    }

    /// Applies a flag's text. A list is split at its commas.
    pub fn set(&mut self, setting: &'static DataSetting, text: &str) -> Result<()> {
        if setting.takes != Takes::List {
            return self.add(setting, text);
        }
        text.split([',', '，']).try_for_each(|item| self.add(setting, item.trim()))
    }

    /// Applies one value, or one item of a list.
    pub fn add(&mut self, setting: &'static DataSetting, text: &str) -> Result<()> {
        let DataSetting { name, legal, store, .. } = setting;
        // A name is stored as it was typed, and anything else may be in full-width characters.
        let stored = store(self, text).or_else(|| store(self, &plain(text)));
        stored.ok_or_else(|| illegal(name, text, Message::from(*legal)))?;
        if self.test.is_some() && self.holdout.is_some() {
            refuse!(
                "--test and --holdout both choose the test rows; give one",
                "--test 和 --holdout 都用来指定测试样本，只能用其中一个"
            );
        }
        match self.given.iter_mut().find(|(known, _)| *known == setting) {
            Some((_, items)) if setting.takes == Takes::List => items.push(text.into()),
            Some((_, items)) => *items = vec![text.into()],
            None => self.given.push((setting, vec![text.into()])),
        }
        Ok(())
    }

    /// Everything that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let others = [&self.read.labels, &self.test, &self.test_labels].into_iter().flatten();
        self.arguments().chain(others).map(PathBuf::as_path)
    }

    /// DATA and its flags, for [`command_line`](crate::command_line). An absolute path is cut to
    /// its file's name, since a report is handed to others.
    pub fn words(&self) -> Vec<String> {
        let shown = |path: &Path| match path.file_name() {
            Some(name) if path.is_absolute() => name.display().to_string(),
            _ => path.display().to_string(),
        };
        let flag = |(setting, items): &(&DataSetting, Vec<String>)| {
            let (flag, text) = (format!("--{}", setting.name), items.join(","));
            match setting.takes {
                Takes::Nothing => vec![format!("{flag}={text}")],
                _ if setting.placeholder == "FILE" => vec![flag, shown(Path::new(&text))],
                _ => vec![flag, text],
            }
        };
        self.arguments().map(|path| shown(path)).chain(self.given.iter().flat_map(flag)).collect()
    }
}
