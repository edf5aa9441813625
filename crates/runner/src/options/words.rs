//! Settings in words.

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_text::number::{count, typeset};
use rosenblatt_text::phrase::{counted, vector};
use rosenblatt_text::{Lang, say};

use super::{SETTINGS, Setting, Value, Words};

/// A hand calculation begins with these, so they are named even at their defaults.
const ALWAYS_NAMED: [&str; 3] = ["rule", "init", "step"];

/// The rule, start and step, and every other setting that is not at its default.
pub fn describe_options(options: &Options, lang: Lang) -> String {
    shared_settings(options, &[], lang)
}

/// The same, without the settings that vary from run to run.
pub fn shared_settings(options: &Options, varying: &[&Setting], lang: Lang) -> String {
    let changed = Setting::changed(options);
    let notable = |it: &&Setting| ALWAYS_NAMED.contains(&it.name) || changed.contains(it);
    let shared = SETTINGS.iter().filter(notable).filter(|it| !varying.contains(it));
    Setting::phrases(&shared.collect_vec(), options, lang)
}

impl Setting {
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
