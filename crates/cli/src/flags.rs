//! The flags that several commands share, made from the settings that study files use too.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rosenblatt_runner::{DataSetting, Grid, Setting, Shape, Source};

/// Something that can be given as a flag.
pub trait Flag: Copy + 'static {
    const ALL: &[Self];
    fn name(self) -> &'static str;
    fn arg(self) -> Arg;
}

/// The flags of one kind with their text, in the order typed.
pub struct Given<F, Which = All>(Vec<(F, String)>, PhantomData<Which>);

/// Which flags of a kind a command takes.
pub trait Subset<F> {
    fn has(flag: F) -> bool;
}

pub struct All;
/// What bears on whether data is separable.
pub struct OfCheck;
/// How a file was saved; a model knows the rest.
pub struct OfPredict;

impl<F> Subset<F> for All {
    fn has(_: F) -> bool {
        true
    }
}

impl Subset<Setting> for OfCheck {
    fn has(flag: Setting) -> bool {
        matches!(flag, Setting::NoBias | Setting::Degree)
    }
}

impl Subset<DataSetting> for OfCheck {
    fn has(flag: DataSetting) -> bool {
        !matches!(flag, DataSetting::ClassWeight | DataSetting::Test | DataSetting::Holdout)
    }
}

impl Subset<DataSetting> for OfPredict {
    fn has(flag: DataSetting) -> bool {
        use DataSetting::*;
        matches!(
            flag,
            Label | Ignore | Missing | Sheet | Encoding | Delimiter | Decimal | Header | Skip
        )
    }
}

fn taken<F: Flag, Which: Subset<F>>() -> impl Iterator<Item = F> {
    F::ALL.iter().copied().filter(|&flag| Which::has(flag))
}

impl<F: Flag, Which: Subset<F>> Args for Given<F, Which> {
    fn augment_args(command: Command) -> Command {
        command.args(taken::<F, Which>().map(|flag| flag.arg().action(ArgAction::Append)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<F: Flag, Which: Subset<F>> FromArgMatches for Given<F, Which> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for flag in taken::<F, Which>() {
            let places = matches.indices_of(flag.name()).into_iter().flatten();
            let texts = matches.get_many::<String>(flag.name()).into_iter().flatten();
            given.extend(places.zip(texts).map(|(place, text)| (place, flag, text.clone())));
        }
        given.sort_by_key(|&(place, ..)| place);
        Ok(Self(given.into_iter().map(|(_, flag, text)| (flag, text)).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl<Which> Given<Setting, Which> {
    pub fn grid(&self) -> anyhow::Result<Grid> {
        let mut grid = Grid::default();
        self.0.iter().try_for_each(|(setting, text)| grid.add(*setting, text))?;
        Ok(grid)
    }
}

impl<Which> Given<DataSetting, Which> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn source(&self, path: &std::path::Path) -> anyhow::Result<Source> {
        let mut source = Source::new(path);
        self.0.iter().try_for_each(|(setting, text)| source.set(*setting, text))?;
        Ok(source)
    }
}

/// A flag that needs no value, though a sweep may give it one: `--standardize=no,yes`.
fn switch(arg: Arg) -> Arg {
    arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("yes|no")
}

impl Flag for Setting {
    const ALL: &[Self] = Self::ALL;

    fn name(self) -> &'static str {
        self.name()
    }

    fn arg(self) -> Arg {
        let (heading, value, help) = match self {
            Self::Rule => ("Rule", "", "Correct at each mistake, or once a pass [default: single]"),
            Self::Init => ("Rule", "A0,A1,..", "The starting weights, bias first [default: zero]"),
            Self::Order => ("Rule", "", "The order in which rows are visited [default: forward]"),
            Self::Restart => ("Rule", "", "Go back to the first row after each update"),
            Self::Seed => ("Rule", "N", "The seed of shuffles and of --holdout [default: 0]"),
            Self::Ties => ("Rule", "", "What a score of exactly 0 counts as [default: mistake]"),
            Self::Margin => ("Rule", "B", "A row is a mistake while a·y ≤ B [default: 0]"),
            Self::NoBias => {
                ("Rule", "", "Have no bias, so that the line passes through the origin")
            }
            Self::Arithmetic => {
                ("Rule", "", "As by hand, or in doubles [default: exact where it can be]")
            }
            Self::Step => {
                ("Step", "S", "One step such as 0.2, or one for each weight: 100,1,1 [default: 1]")
            }
            Self::Decay => ("Step", "", "At update k, use S·exp(-Rk) or S/k"),
            Self::DecayRate => ("Step", "R", "The rate of --decay exp [default: 1]"),
            Self::MinStep => ("Step", "S", "The floor under a decaying step [default: 0]"),
            Self::MaxUpdates => {
                ("Limit", "N", "Stop after N updates. With a limit, no solver runs")
            }
            Self::MaxPasses => ("Limit", "N", "Stop after N passes"),
            Self::Multiclass => (
                "Classifier",
                "",
                "Each class against the rest, or one score a class and whom a mistake lowers [default: rest]",
            ),
            Self::Keep => (
                "Classifier",
                "",
                "Which weights to return [default: last under a limit, else the best available]",
            ),
            Self::Standardize => (
                "Classifier",
                "",
                "Correct as if each feature had mean 0 and variance 1; weights stay in the data's units",
            ),
            Self::Degree => {
                ("Classifier", "N", "Add every product of up to N features [default: 1]")
            }
        };
        let arg = Arg::new(self.name()).long(self.name()).help(help).help_heading(heading);
        match self.shape() {
            Shape::Switch => switch(arg),
            Shape::Word(words) => arg.value_name(words.join("|")),
            // `--init -1,-2,0` is a value, not another flag.
            _ => arg.value_name(value).allow_hyphen_values(true),
        }
    }
}

impl Flag for DataSetting {
    const ALL: &[Self] = Self::ALL;

    fn name(self) -> &'static str {
        self.name()
    }

    fn arg(self) -> Arg {
        const FILE: &str = "File (each is worked out if not given)";
        let (heading, value, help) = match self {
            Self::Label => ("Data", "COL", "The column of classes, by name or by number from 1"),
            Self::Features => ("Data", "COLS", "Use only these columns: width,height or 2-5"),
            Self::Ignore => ("Data", "COLS", "Leave these columns out"),
            Self::Positive => ("Data", "LABEL", "The positive class; all others are negative"),
            Self::Classes => ("Data", "A,B", "Use only the rows of these classes"),
            Self::Categorical => ("Data", "COLS", "Treat these columns' numbers as categories"),
            Self::KeepCase => {
                ("Data", "", "Tell apart labels and categories that differ only in case")
            }
            Self::Missing => (
                "Data",
                "refuse|drop",
                "What to do with a row that lacks a value [default: refuse]",
            ),
            Self::Weight => ("Data", "COL", "The column of sample weights"),
            Self::ClassWeight => ("Data", "balanced|A=W,..", "Scale the corrections of each class"),
            Self::Test => ("Data", "FILE", "Report the accuracy on this file"),
            Self::Holdout => (
                "Data",
                "F",
                "Report the accuracy on this share of each class, such as 0.25, kept out of training",
            ),
            Self::Sheet => (FILE, "NAME", "The sheet of a workbook, by name or by number"),
            Self::Encoding => (FILE, "NAME", "The text encoding, such as gbk or utf-16le"),
            Self::Delimiter => (FILE, "D", "comma, semicolon, tab, space, or a mark such as |"),
            Self::Decimal => (FILE, "point|comma", "The decimal mark"),
            Self::Header => (FILE, "yes|no", "Whether the first row names the columns"),
            Self::Skip => (FILE, "N", "Lines to pass over before the table"),
        };
        let arg = Arg::new(self.name()).long(self.name()).help(help).help_heading(heading);
        match self {
            Self::KeepCase => switch(arg),
            // A label is often -1.
            Self::Positive | Self::Classes | Self::ClassWeight | Self::Holdout => {
                arg.value_name(value).allow_hyphen_values(true)
            }
            _ => arg.value_name(value),
        }
    }
}
