//! Training options as names and text: the one spelling that flags, sweeps, study files and the
//! playground's address share.

use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use rosenblatt::{Arithmetic, Decay, Keep, Multiclass, Options, Order, Rule, Ties, VariantNames};
use strum::VariantArray;

use rosenblatt_text::number::exact;

/// One of the choices in [`Options`]. It prints and parses as its flag, without the dashes.
///
/// ```
/// use rosenblatt_runner::{Setting, command_words};
///
/// let mut options = rosenblatt::Options::default();
/// Setting::named("init")?.apply(&mut options, "-1,-2,0")?;
/// assert_eq!(command_words(&options), ["--init", "-1,-2,0"]);
/// # Ok::<(), rosenblatt_runner::Error>(())
/// ```
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    Rule,
    Init,
    Step,
    Decay,
    DecayRate,
    MinStep,
    Order,
    Restart,
    Seed,
    Ties,
    Margin,
    NoBias,
    Arithmetic,
    MaxUpdates,
    MaxPasses,
    Multiclass,
    Keep,
    Standardize,
    Degree,
}

/// The kind of text that a [`Setting`] takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One of these words.
    Word(&'static [&'static str]),
    /// `true` or `false`; as a flag it needs no value.
    Switch,
    /// A whole number.
    Whole,
    /// Any number.
    Number,
    /// Numbers with commas between them.
    Numbers,
}

/// Leaves an optional setting unset, so that a sweep can compare with and without it.
const NONE: &str = "none";
/// Leaves the choice to the run.
const AUTO: &str = "auto";
const ZERO: &str = "zero";

impl Setting {
    /// Every setting, in the order in which tables show them.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The setting of this name; `_` may stand for `-`.
    pub fn named(name: &str) -> crate::Result<Self> {
        name.replace('_', "-").parse().map_err(|_| {
            let known = Self::ALL.iter().join(", ");
            crate::Error::Refused(format!("there is no setting `{name}`; use one of {known}"))
        })
    }

    /// Its flag without the dashes.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it takes.
    pub fn shape(self) -> Shape {
        match self {
            Self::Rule => Shape::Word(Rule::VARIANTS),
            Self::Decay => Shape::Word(Decay::VARIANTS),
            Self::Order => Shape::Word(Order::VARIANTS),
            Self::Ties => Shape::Word(Ties::VARIANTS),
            Self::Arithmetic => Shape::Word(Arithmetic::VARIANTS),
            Self::Multiclass => Shape::Word(Multiclass::VARIANTS),
            Self::Keep => Shape::Word(Keep::VARIANTS),
            Self::Restart | Self::NoBias | Self::Standardize => Shape::Switch,
            Self::Seed | Self::MaxUpdates | Self::MaxPasses | Self::Degree => Shape::Whole,
            Self::DecayRate | Self::MinStep | Self::Margin => Shape::Number,
            Self::Init | Self::Step => Shape::Numbers,
        }
    }

    /// Sets it from `text`. Whether the value suits the data is for the run to say.
    pub fn apply(self, options: &mut Options, text: &str) -> crate::Result<()> {
        self.assign(options, &plain(text)).ok_or_else(|| self.refusal(text))
    }

    fn assign(self, options: &mut Options, text: &str) -> Option<()> {
        match self {
            Self::Rule => options.rule = text.parse().ok()?,
            Self::Init if text == ZERO || text == "0" => options.init.clear(),
            Self::Init => options.init = numbers(text)?,
            Self::Step => options.step = numbers(text)?,
            Self::Decay => options.decay = unless(NONE, text, word)?,
            Self::DecayRate => options.decay_rate = number(text)?,
            Self::MinStep => options.min_step = number(text)?,
            Self::Order => options.order = text.parse().ok()?,
            Self::Restart => options.restart = switch(text)?,
            Self::Seed => options.seed = whole(text)?,
            Self::Ties => options.ties = text.parse().ok()?,
            Self::Margin => options.margin = number(text)?,
            Self::NoBias => options.bias = !switch(text)?,
            Self::Arithmetic => options.arithmetic = unless(AUTO, text, word)?,
            Self::MaxUpdates => options.max_updates = unless(NONE, text, whole)?,
            Self::MaxPasses => options.max_passes = unless(NONE, text, whole)?,
            Self::Multiclass => options.multiclass = text.parse().ok()?,
            Self::Keep => options.keep = unless(AUTO, text, word)?,
            Self::Standardize => options.standardize = switch(text)?,
            Self::Degree => options.degree = whole(text)?.try_into().ok()?,
        }
        Some(())
    }

    pub(crate) fn refusal(self, text: &str) -> crate::Error {
        let legal = match self.shape() {
            Shape::Word(words) => format!("one of {}", words.join(", ")),
            Shape::Switch => "true or false".into(),
            Shape::Whole => "a whole number that is not negative".into(),
            Shape::Number => "a finite number, such as 0.5".into(),
            Shape::Numbers if self == Self::Step => {
                "a number such as 0.2, or a list: 100,1,1".into()
            }
            Shape::Numbers => "finite numbers with commas between them, such as -1,-2,0".into(),
        };
        let value = format!("`{text}`");
        rosenblatt::Error::BadOption { option: self.name(), value, legal }.into()
    }

    /// Its value in `options`, as [`apply`](Self::apply) reads it.
    pub fn text(self, options: &Options) -> String {
        fn or<T: Display>(value: Option<T>, unset: &str) -> String {
            value.map_or(unset.into(), |value| value.to_string())
        }
        let list = |values: &[f64]| values.iter().map(|&value| exact(value)).join(",");
        match self {
            Self::Rule => options.rule.to_string(),
            Self::Init if options.init.is_empty() => ZERO.into(),
            Self::Init => list(&options.init),
            Self::Step => list(&options.step),
            Self::Decay => or(options.decay, NONE),
            Self::DecayRate => exact(options.decay_rate),
            Self::MinStep => exact(options.min_step),
            Self::Order => options.order.to_string(),
            Self::Restart => options.restart.to_string(),
            Self::Seed => options.seed.to_string(),
            Self::Ties => options.ties.to_string(),
            Self::Margin => exact(options.margin),
            Self::NoBias => (!options.bias).to_string(),
            Self::Arithmetic => or(options.arithmetic, AUTO),
            Self::MaxUpdates => or(options.max_updates, NONE),
            Self::MaxPasses => or(options.max_passes, NONE),
            Self::Multiclass => options.multiclass.to_string(),
            Self::Keep => or(options.keep, AUTO),
            Self::Standardize => options.standardize.to_string(),
            Self::Degree => options.degree.to_string(),
        }
    }

    /// The settings on which two sets of options disagree.
    pub fn differing(a: &Options, b: &Options) -> Vec<Self> {
        Self::ALL.iter().copied().filter(|setting| setting.text(a) != setting.text(b)).collect()
    }

    /// The settings that are not at their defaults.
    pub fn changed(options: &Options) -> Vec<Self> {
        Self::differing(options, &Options::default())
    }

    /// The flag that it needs in order to have any effect, if `options` lack that.
    pub fn idle_without(self, options: &Options) -> Option<&'static str> {
        match self {
            Self::DecayRate if options.decay != Some(Decay::Exp) => Some("--decay exp"),
            Self::MinStep if options.decay.is_none() => Some("--decay"),
            Self::Order | Self::Restart if options.rule == Rule::Batch => Some("--rule single"),
            _ => None,
        }
    }
}

/// The flags that give `options`, one word each.
pub fn command_words(options: &Options) -> Vec<String> {
    let words = |setting: Setting| {
        let value = (setting.shape() != Shape::Switch).then(|| setting.text(options));
        std::iter::once(format!("--{setting}")).chain(value)
    };
    Setting::changed(options).into_iter().flat_map(words).collect()
}

/// The command that repeats a run, for a shell. `data` is DATA with any flags that read it.
pub fn command_line(command: &str, data: &[impl AsRef<str>], options: &Options) -> String {
    let flags = command_words(options);
    let words = data.iter().map(AsRef::as_ref).chain(flags.iter().map(String::as_str));
    let quoted = words.map(|word| {
        let plain = |c: char| c.is_alphanumeric() || "-_.,/+=:".contains(c);
        if !word.is_empty() && word.chars().all(plain) {
            word.into()
        } else {
            shlex::try_quote(word).unwrap_or_default()
        }
    });
    ["rosenblatt".into(), command.into()].into_iter().chain(quoted).join(" ")
}

/// Values get pasted from books and from our own tables, and typed on Chinese keyboards.
pub(crate) fn plain(text: &str) -> String {
    text.trim().replace(['−', '－'], "-").replace('，', ",").to_lowercase()
}

fn unless<T>(unset: &str, text: &str, parse: fn(&str) -> Option<T>) -> Option<Option<T>> {
    if text == unset { Some(None) } else { parse(text).map(Some) }
}

fn word<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

pub(crate) fn switch(text: &str) -> Option<bool> {
    match text {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

pub(crate) fn number(text: &str) -> Option<f64> {
    // Adding zero turns −0 into 0.
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).map(|value| value + 0.0)
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.trim_matches(['(', ')', '[', ']', '（', '）']).split(',').map(number).collect()
}

/// Also takes `100_000` and `1e5`.
pub(crate) fn whole(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    let exactly_whole = |value: &f64| value.fract() == 0.0 && (0.0..1e19).contains(value);
    text.parse().ok().or_else(|| number(&text).filter(exactly_whole).map(|value| value as u64))
}
