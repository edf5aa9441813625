//! What an entry in the table of training options holds, and its value as text.

use std::fmt;

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_text::number::exact;
use rosenblatt_text::phrase::Unit;
use rosenblatt_text::{Message, message};

use super::value::{Value, number, numbers, plain, switch, whole};
use super::{SETTINGS, Words};
use crate::{Error, Result};

/// One training option. Its range is the library's to state, in [`Options::validate`].
///
/// ```
/// use rosenblatt_runner::{Setting, command_words};
///
/// let mut options = rosenblatt::Options::default();
/// Setting::named("init")?.apply(&mut options, "-1,-2,0")?;
/// assert_eq!(command_words(&options), ["--init", "-1,-2,0"]);
/// # Ok::<(), rosenblatt_runner::Error>(())
/// ```
#[derive(Debug)]
pub struct Setting {
    /// Its flag without the dashes. A switch called `no-…` turns its field off.
    pub name: &'static str,
    /// Its name in Python, where scikit-learn has another.
    pub(super) python: Option<&'static str>,
    pub(super) field: Field,
    pub shape: Shape,
    /// The word that leaves it unset, if it may be.
    pub unset: Option<&'static str>,
    /// The commands that have its flag. Study files and the playground take every option.
    pub commands: &'static [&'static str],
    /// Its section of the help.
    pub heading: Words,
    /// What stands for its value in the help, unless that is a word or a switch.
    pub placeholder: &'static str,
    /// Serves as Python's docstring too, so it names no flag.
    pub help: Words,
    /// The heading of its column, and the label of its control.
    pub label: Words,
    /// Values with words of their own: the value as typed, in Chinese, and within a sentence.
    pub(super) wordings: &'static [(&'static str, &'static str, Words)],
    /// What it counts, if it is a limit.
    pub limit_of: Option<Unit>,
    /// Whether the playground shows it before "More options".
    pub prominent: bool,
    /// Whether the other options leave it any effect, under a method that takes it.
    pub(super) has_effect: fn(&Options) -> bool,
    /// Why training batch by batch cannot honour its value, if so.
    pub needs_whole_run: fn(&Options) -> Option<&'static str>,
}

/// Reads and writes one field of [`Options`].
#[derive(Debug)]
pub(super) struct Field {
    pub name: &'static str,
    pub get: fn(&Options) -> Value,
    pub set: fn(&mut Options, Value) -> Option<()>,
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

impl Setting {
    /// The setting of this name; `_` may stand for `-`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let flag = name.replace('_', "-");
        SETTINGS.iter().find(|setting| setting.name == flag).ok_or_else(|| {
            let known = Message::list(SETTINGS.iter().map(|setting| setting.name));
            message!(
                "there is no setting `{name}`; use one of {}",
                "没有名为 `{name}` 的设置；可用的有 {}",
                known
            )
            .into()
        })
    }

    /// The setting that the library's errors know by the name of its field.
    pub fn of_field(field: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.field.name == field)
    }

    /// Whether the method of `options` has a use for it.
    pub fn is_taken(&self, options: &Options) -> bool {
        options.takes(self.field.name)
    }

    /// Whether it has any effect, given the other options.
    pub fn applies(&self, options: &Options) -> bool {
        self.is_taken(options) && (self.has_effect)(options)
    }

    /// Its name as a parameter of the estimator.
    pub fn python_name(&self) -> String {
        self.python.unwrap_or(self.name).replace('-', "_")
    }

    /// What its field holds.
    pub fn get<'a>(&self, options: &'a Options) -> Value<'a> {
        (self.field.get)(options)
    }

    /// Sets its field. `None` if the value is of the wrong kind.
    pub fn set(&self, options: &mut Options, value: Value) -> Option<()> {
        (self.field.set)(options, value)
    }

    /// Sets it from `text`.
    pub fn apply(&self, options: &mut Options, text: &str) -> Result<()> {
        let done = self.parse(&plain(text)).and_then(|value| self.set(options, value));
        done.ok_or_else(|| self.refusal(text))
    }

    fn parse(&self, text: &str) -> Option<Value<'static>> {
        match self.shape {
            _ if self.unset == Some(text) => Some(Value::Unset),
            // 0 is the zero vector, of whatever length.
            Shape::Numbers if self.unset == Some("zero") && text == "0" => Some(Value::Unset),
            Shape::Numbers if self.wordings.iter().any(|&(word, ..)| word == text) => {
                Some(Value::Word(text.into()))
            }
            Shape::Numbers => Some(Value::Numbers(numbers(text)?.into())),
            Shape::Number => number(text).map(Value::Number),
            Shape::Whole => whole(text).map(Value::Whole),
            Shape::Switch => Some(Value::Switch(switch(text)? != self.name.starts_with("no-"))),
            Shape::Word(_) => Some(Value::Word(text.into())),
        }
    }

    pub(super) fn refusal(&self, text: &str) -> Error {
        let legal = match self.shape {
            Shape::Word(words) => message!("one of {}", " {} 之一", Message::list(words)),
            Shape::Switch => message!("true or false", " true 或 false"),
            Shape::Whole => message!("a whole number that is not negative", "非负整数"),
            Shape::Number => message!("a finite number, such as 0.5", "有限的数，如 0.5"),
            Shape::Numbers => message!(
                "a finite number such as 0.2, or a list with commas: 100,1,1",
                "有限的数（如 0.2），或用逗号隔开的一组数（如 100,1,1）"
            ),
        };
        illegal(self.name, text, legal)
    }

    /// Its value in `options`, as [`apply`](Self::apply) reads it.
    pub fn text(&self, options: &Options) -> String {
        match self.get(options) {
            Value::Unset => self.unset.unwrap_or_default().into(),
            Value::Switch(on) => (on != self.name.starts_with("no-")).to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Number(number) => exact(number),
            Value::Numbers(numbers) => numbers.iter().map(|&number| exact(number)).join(","),
            Value::Word(word) => word,
        }
    }

    /// If it takes only a few values, each one's text and `options` with that value.
    pub fn choices(&self, options: &Options) -> Vec<(&'static str, Options)> {
        let texts = match self.shape {
            Shape::Word(words) => self.unset.iter().chain(words).copied().collect(),
            Shape::Switch => vec!["false", "true"],
            Shape::Whole | Shape::Number | Shape::Numbers => Vec::new(),
        };
        let with = |text| {
            let mut options = options.clone();
            self.apply(&mut options, text).ok().map(|()| (text, options))
        };
        texts.into_iter().filter_map(with).collect()
    }

    /// The choices of other settings that would give it an effect, or take its effect away.
    pub fn switches(&self, options: &Options) -> Vec<(&'static Self, &'static str)> {
        let switches = |(_, other): &(_, Options)| self.applies(other) != self.applies(options);
        let of = |other: &'static Self| {
            other.choices(options).into_iter().filter(switches).map(move |(text, _)| (other, text))
        };
        SETTINGS.iter().flat_map(of).collect()
    }

    /// The flags that would give it an effect, where it has none.
    pub fn needs(&self, options: &Options) -> Message {
        let flag = |(other, text): (&Self, &str)| {
            message!("{} {text}", "{} {text}", Message::flag(other.name))
        };
        Message::joined(self.switches(options).into_iter().map(flag), message!(" or ", " 或 "))
    }

    /// The settings on which some runs disagree, other than by their methods' own defaults.
    pub fn varying<'a>(runs: impl IntoIterator<Item = &'a Options>) -> Vec<&'static Self> {
        let runs = runs.into_iter().collect_vec();
        let differs = |it: &&Self| !runs.iter().map(|run| it.get(run)).all_equal();
        SETTINGS
            .iter()
            .filter(differs)
            .filter(|it| runs.iter().any(|run| it.is_changed(run)))
            .collect()
    }

    /// The method unless it is the perceptron, and the settings that are not at its defaults.
    pub fn changed(options: &Options) -> Vec<&'static Self> {
        SETTINGS.iter().filter(|it| it.is_changed(options)).collect()
    }

    fn is_changed(&self, options: &Options) -> bool {
        let usual =
            if self.name == "method" { Options::default() } else { Options::of(options.method) };
        self.get(options) != self.get(&usual)
    }
}

/// Refuses the `text` that was given for the setting of this name.
pub(crate) fn illegal(name: &str, text: &str, legal: Message) -> Error {
    let flag = Message::flag(name);
    message!("{} is `{text}`, but it must be {}", "{} 为 `{text}`，但必须是{}", flag, legal).into()
}

/// Lays settings, as typed, over `base`. The method goes first, since it brings its own defaults.
pub fn with_settings(base: &Options, given: &[(&Setting, &str)]) -> Result<Options> {
    let mut options = base.clone();
    for (setting, text) in given.iter().sorted_by_key(|(setting, _)| setting.name != "method") {
        setting.apply(&mut options, text)?;
    }
    Ok(options)
}

/// Puts each setting that the method does not take back at its default, but for the `demanded`.
pub fn leave_out_untaken(options: &mut Options, demanded: &[&Setting]) {
    let usual = Options::of(options.method);
    for setting in SETTINGS {
        if !setting.is_taken(options) && !demanded.contains(&setting) {
            setting.set(options, setting.get(&usual));
        }
    }
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The flags that give `options`, one word each.
pub fn command_words(options: &Options) -> Vec<String> {
    let words = |setting: &Setting| {
        let value = (setting.shape != Shape::Switch).then(|| setting.text(options));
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
