//! Where data comes from and how it is read: the one spelling that flags and study files share.

use std::path::{Path, PathBuf};

use rosenblatt_input::ReadOptions;

use crate::setting::{number, plain, switch, whole};
use crate::{Error, Result};

/// A choice about the data. It prints and parses as its flag, without the dashes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DataSetting {
    Label,
    Features,
    Ignore,
    Positive,
    Classes,
    Categorical,
    KeepCase,
    Missing,
    Sheet,
    Encoding,
    Delimiter,
    Decimal,
    Header,
    Skip,
    Weight,
    ClassWeight,
    Test,
    Holdout,
}

impl DataSetting {
    /// Every one of them.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Its flag without the dashes.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it takes several items.
    pub fn is_list(self) -> bool {
        use DataSetting::*;
        matches!(self, Features | Ignore | Classes | Categorical | ClassWeight)
    }
}

/// How much each class's mistakes count.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ClassWeights {
    /// In inverse proportion to the class's size.
    pub balanced: bool,
    pub named: Vec<(String, f64)>,
}

/// A file, `-` or a built-in name, with all that the user says about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    pub read: ReadOptions,
    pub(crate) class_weights: ClassWeights,
    /// The file of test rows.
    pub test: Option<PathBuf>,
    pub(crate) holdout: Option<f64>,
    /// What was said, in order to repeat it.
    pub(crate) given: Vec<(DataSetting, Vec<String>)>,
}

impl Source {
    /// With everything left to be worked out from the content.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Applies a flag's text. A list is split at its commas, and adds to what was given before.
    pub fn set(&mut self, setting: DataSetting, text: &str) -> Result<()> {
        if !setting.is_list() {
            return self.add(setting, text);
        }
        text.split([',', '，']).try_for_each(|item| self.add(setting, item.trim()))
    }

    /// Applies one value, or one item of a list.
    pub fn add(&mut self, setting: DataSetting, text: &str) -> Result<()> {
        let must_be = |legal: &str| {
            Error::Refused(format!("--{setting} is `{text}`, but it must be {legal}"))
        };
        let because = |reason: String| Error::Refused(format!("--{setting}: {reason}"));
        let yes_or_no = || switch(&plain(text)).ok_or_else(|| must_be("yes or no"));
        let (read, owned) = (&mut self.read, text.to_owned());
        match setting {
            DataSetting::Label => read.label = Some(owned),
            DataSetting::Features => read.features.push(owned),
            DataSetting::Ignore => read.ignore.push(owned),
            DataSetting::Positive => read.positive = Some(owned),
            DataSetting::Classes => read.classes.push(owned),
            DataSetting::Categorical => read.categorical.push(owned),
            DataSetting::KeepCase => read.keep_case = yes_or_no()?,
            DataSetting::Missing => read.missing = text.parse().map_err(because)?,
            DataSetting::Sheet => read.sheet = Some(owned),
            DataSetting::Encoding => read.encoding = Some(owned),
            DataSetting::Delimiter => read.delimiter = Some(text.parse().map_err(because)?),
            DataSetting::Decimal => read.decimal = Some(text.parse().map_err(because)?),
            DataSetting::Header => read.header = Some(yes_or_no()?),
            DataSetting::Skip => {
                let lines = whole(text).and_then(|lines| lines.try_into().ok());
                read.skip = lines.ok_or_else(|| must_be("a number of lines"))?;
            }
            DataSetting::Weight => read.weight = Some(owned),
            DataSetting::ClassWeight if text == "balanced" => self.class_weights.balanced = true,
            DataSetting::ClassWeight => {
                let pair = text.rsplit_once(['=', ':']).and_then(|(class, weight)| {
                    Some((class.trim().into(), number(weight).filter(|&weight| weight > 0.0)?))
                });
                let legal = "`balanced`, or labels with positive weights such as yes=5,no=1";
                self.class_weights.named.push(pair.ok_or_else(|| must_be(legal))?);
            }
            DataSetting::Test => self.test = Some(owned.into()),
            DataSetting::Holdout => {
                let share =
                    text.strip_suffix('%').map_or(number(text), |rest| Some(number(rest)? / 100.0));
                let share = share.filter(|&share| 0.0 < share && share < 1.0);
                self.holdout = Some(share.ok_or_else(|| must_be("between 0 and 1, such as 0.25"))?);
            }
        }
        if self.test.is_some() && self.holdout.is_some() {
            return Err(Error::Refused(
                "--test and --holdout both choose the test rows; give one".into(),
            ));
        }
        match self.given.iter_mut().find(|(known, _)| *known == setting) {
            Some((_, items)) if setting.is_list() => items.push(text.into()),
            Some((_, items)) => *items = vec![text.into()],
            None => self.given.push((setting, vec![text.into()])),
        }
        Ok(())
    }

    /// DATA and its flags, for [`command_line`](crate::command_line). An absolute path is cut to
    /// its file's name, since a report is handed to others.
    pub fn words(&self) -> Vec<String> {
        let shown = |path: &Path| match path.file_name() {
            Some(name) if path.is_absolute() => name.display().to_string(),
            _ => path.display().to_string(),
        };
        let flag = |(setting, items): &(DataSetting, Vec<String>)| match setting {
            DataSetting::Test => vec![format!("--{setting}"), shown(Path::new(&items[0]))],
            DataSetting::KeepCase => vec![format!("--{setting}={}", items[0])],
            _ => vec![format!("--{setting}"), items.join(",")],
        };
        [shown(&self.path)].into_iter().chain(self.given.iter().flat_map(flag)).collect()
    }
}
