//! Where data comes from, and all that the user says about it.

use std::path::{Path, PathBuf};

use rosenblatt_input::ReadOptions;

use crate::{DataSetting, Error, Result, Takes};

/// A file, `-` or a built-in name, with its data options. [`load`](Self::load) reads it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DataRequest {
    pub path: PathBuf,
    pub read: ReadOptions,
    /// Whether classes are weighted in inverse proportion to their sizes.
    pub(crate) balanced: bool,
    pub(crate) class_weights: Vec<(String, f64)>,
    /// The file of test rows.
    pub test: Option<PathBuf>,
    pub(crate) holdout: Option<f64>,
    /// The options as they were typed, in order to repeat them.
    pub given: Vec<(&'static DataSetting, Vec<String>)>,
}

impl DataRequest {
    /// With everything left to be worked out from the content.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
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
        store(self, text).ok_or_else(|| {
            Error::Refused(format!("--{name} is `{text}`, but it must be {legal}"))
        })?;
        if self.test.is_some() && self.holdout.is_some() {
            return Err(Error::Refused(
                "--test and --holdout both choose the test rows; give one".into(),
            ));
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
        [self.path.as_path()].into_iter().chain(self.test.as_deref())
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
        [shown(&self.path)].into_iter().chain(self.given.iter().flat_map(flag)).collect()
    }
}
