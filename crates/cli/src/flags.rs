//! The flags that several commands share, made from the runner's tables of options.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rosenblatt::{Options, VariantNames};
use rosenblatt_runner::{
    DATA_SETTINGS, DataRequest, DataSetting, Grid, Result, SETTINGS, Setting, Shape, Takes, Words,
};
use rosenblatt_text::{Lang, say};

use crate::language;
use crate::language::tr;

pub fn data_help() -> &'static str {
    tr(
        "A file, - for standard input, points such as '(0,0) (0,1)', or square, fruit or xor. \
         Several are one class each, the first positive",
        "文件、-（标准输入）、'(0,0) (0,1)' 这样的样本，或内置数据 square、fruit、xor。\
         给出多个时每个是一类，第一个为正类",
    )
}

/// Parses one of a type's words, which the help then lists.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|word| word.parse::<T>())
}

/// The name and text of each flag, in the order typed.
pub struct Flags(Vec<(&'static str, String)>);

impl Flags {
    /// The training options.
    pub fn grid(&self) -> Result<Grid> {
        let mut grid = Grid::default();
        for (name, text) in &self.0 {
            Setting::named(name).map_or(Ok(()), |setting| grid.add(setting, text))?;
        }
        Ok(grid)
    }

    /// The data options, for these DATA arguments.
    pub fn request(&self, data: &[PathBuf], lang: Lang) -> Result<DataRequest> {
        let mut request = DataRequest::default();
        request.set_arguments(data.iter().cloned());
        request.read.prefers_chinese = lang == Lang::Zh;
        for (name, text) in &self.0 {
            DataSetting::named(name).map_or(Ok(()), |setting| request.set(setting, text))?;
        }
        Ok(request)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        let name = command.get_name().to_owned();
        let training = SETTINGS.iter().filter(|it| it.commands.contains(&name.as_str()));
        let data = DATA_SETTINGS.iter().filter(|it| it.commands.contains(&name.as_str()));
        command.args(training.map(training_flag)).args(data.map(data_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut given = Vec::new();
        for name in SETTINGS.iter().map(|it| it.name).chain(DATA_SETTINGS.iter().map(|it| it.name))
        {
            let Ok(Some(texts)) = matches.try_get_many::<String>(name) else { continue };
            let places = matches.indices_of(name).into_iter().flatten();
            given.extend(places.zip(texts).map(|(place, text)| (place, name, text.clone())));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, name, text)| (name, text)).collect()))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

fn training_flag(setting: &Setting) -> Arg {
    let lang = language::current();
    let default = match setting.text(&Options::default()) {
        text if ["false", "none", "auto"].contains(&text.as_str()) => String::new(),
        text => say!(lang, " [default: {text}]", " [默认：{text}]"),
    };
    let arg =
        flag(setting.name, setting.heading).help(format!("{}{default}", lang.of(setting.help)));
    match setting.shape {
        Shape::Switch => switch(arg),
        Shape::Word(words) => arg.value_name(words.join("|")),
        // `--init -1,-2,0` is a value, not another flag.
        _ => arg.value_name(setting.placeholder).allow_hyphen_values(true),
    }
}

fn data_flag(setting: &DataSetting) -> Arg {
    let arg = flag(setting.name, setting.heading).help(language::current().of(setting.help));
    match setting.takes {
        Takes::Nothing => switch(arg),
        _ => arg.value_name(setting.placeholder).allow_hyphen_values(setting.may_be_negative),
    }
}

fn flag(name: &'static str, heading: Words) -> Arg {
    Arg::new(name)
        .long(name)
        .help_heading(language::current().of(heading))
        .action(ArgAction::Append)
}

/// A flag that needs no value, though a sweep may give it one: `--standardize=no,yes`.
fn switch(arg: Arg) -> Arg {
    arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("yes|no")
}
