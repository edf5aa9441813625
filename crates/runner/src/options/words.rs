//! Settings in words.

use itertools::Itertools;
use rosenblatt::{Kernel, Method, Options};
use rosenblatt_text::number::{count, typeset};
use rosenblatt_text::phrase::{counted, vector};
use rosenblatt_text::{Lang, Message, say};

use super::{DataSetting, SETTINGS, Setting, Value, Words};

/// A hand calculation begins with these, so they are named even at their defaults.
const ALWAYS_NAMED: [&str; 3] = ["rule", "init", "step"];

/// The rule, start and step, and every other setting that is not at its default.
pub fn describe_options(options: &Options, lang: Lang) -> String {
    shared_settings(options, &[], lang)
}

/// The same, without the settings that vary from run to run.
pub fn shared_settings(options: &Options, varying: &[&Setting], lang: Lang) -> String {
    let changed = Setting::changed(options);
    // Defaults differ from method to method, and Ho–Kashyap's own start is not zero.
    let has_defaults = !varying.iter().any(|it| ["method", "kernel"].contains(&it.name));
    let is_named = |it: &Setting| match (it.name, options.method) {
        ("init", Method::HoKashyap) => false,
        ("margin", Method::Relaxation) => true,
        (name, _) => ALWAYS_NAMED.contains(&name),
    };
    let notable = |it: &&Setting| {
        has_defaults && is_named(it) && it.is_taken(options) || changed.contains(it)
    };
    let shared = SETTINGS.iter().filter(notable).filter(|it| !varying.contains(it));
    Setting::phrases(&shared.collect_vec(), options, lang)
}

/// The method as the subject of a sentence: "the perceptron", "least squares".
pub fn method_name(options: &Options, lang: Lang) -> String {
    match options.kernel {
        None | Some(Kernel::Linear) => {
            Setting::of_field("method").expect("a setting").phrase(options, lang)
        }
        Some(_) => say!(lang, "the kernel perceptron", "核感知器"),
    }
}

/// A message as a form shows it: `--missing drop` becomes “Missing values: drop”.
pub fn labelled(message: &Message, lang: Lang) -> String {
    message.reworded(lang, |name, after| {
        let next = after.strip_prefix(' ').unwrap_or_default();
        let end = next.find(|c: char| !(c.is_ascii_alphanumeric() || c == '-'));
        let (word, rest) = next.split_at(end.unwrap_or(next.len()));
        let (label, choice) = match DataSetting::named(name) {
            Some(setting) => (setting.label, setting.choice(word, lang)),
            None => Setting::named(name).map(|it| (it.label, it.choice(word, lang))).ok()?,
        };
        let label = lang.of(label);
        Some(match choice {
            Some(choice) => (say!(lang, "“{label}: {choice}”", "“{label}：{choice}”"), rest),
            None => (format!("“{label}”"), after),
        })
    })
}

impl Setting {
    /// How a form shows the choice that is typed as `word`.
    pub(crate) fn choice(&self, word: &str, lang: Lang) -> Option<&'static str> {
        let &(typed, chinese, _) = self.wordings.iter().find(|(typed, ..)| *typed == word)?;
        Some(lang.pick(typed, chinese))
    }

    fn wording(&self, options: &Options) -> Option<&(&str, &str, Words)> {
        let is_list = matches!(self.get(options), Value::Numbers(_));
        let text = (!is_list).then(|| self.text(options))?;
        self.wordings.iter().find(|(typed, ..)| *typed == text)
    }

    /// Its value, under its label.
    pub fn value(&self, options: &Options, lang: Lang) -> String {
        match (self.get(options), self.wording(options)) {
            (_, Some(&(_, chinese, _))) if lang == Lang::Zh => chinese.into(),
            (Value::Switch(on), _) => if on { "yes" } else { "no" }.into(),
            (Value::Whole(most), _) if self.limit_of.is_some() => count(most),
            (Value::Numbers(numbers), _) if numbers.len() > 1 => vector(&numbers),
            (Value::Numbers(_), _) => typeset(&self.text(options)),
            _ => self.text(options),
        }
    }

    /// Its value as part of a sentence: "step 0.2".
    pub fn phrase(&self, options: &Options, lang: Lang) -> String {
        match (self.wording(options), self.get(options), self.limit_of) {
            (Some(&(.., phrase)), ..) => lang.of(phrase).into(),
            (_, Value::Whole(most), Some(unit)) => {
                say!(lang, "at most {}", "至多 {}", counted(most, unit, lang))
            }
            _ => format!("{} {}", lang.of(self.label).to_lowercase(), self.value(options, lang)),
        }
    }

    /// The phrases of several settings, as a list.
    pub fn phrases(settings: &[&Self], options: &Options, lang: Lang) -> String {
        settings.iter().map(|setting| setting.phrase(options, lang)).join(lang.pick(", ", "，"))
    }
}
