//! Runs by name, so that no name fits two of them.

use itertools::Itertools;
use rosenblatt_runner::{Setting, Trial, method_name};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{and_list, comma_list};
use rosenblatt_text::{Lang, say};

use super::Runs;

/// More runs than this are counted, and not named; or twice as many, if a word or two names each.
const MOST_NAMED: usize = 4;

/// The values that a run turned out to have.
pub(super) fn values(settings: &[&Setting], trial: &Trial) -> Vec<String> {
    let options = trial.as_run();
    settings.iter().map(|setting| setting.text(&options)).collect()
}

/// A setting's value as a noun: "step 0.2", "the batch rule".
fn noun(setting: &Setting, trial: &Trial, lang: Lang) -> String {
    match setting.phrase(&trial.as_run(), lang) {
        phrase if ["rule", "start", "kernel"].iter().any(|it| phrase.ends_with(it)) => {
            if phrase.starts_with("no ") { phrase } else { format!("the {phrase}") }
        }
        phrase => phrase,
    }
}

impl Runs<'_> {
    /// The first setting that varies, and in brackets any other that tells this run apart or that
    /// it has changed: "LMS (step 1.5)".
    pub(super) fn name(&self, trial: &Trial) -> String {
        let lang = self.lang;
        let Some((&first, others)) = self.settings.split_first() else {
            return method_name(&trial.options, lang);
        };
        let (options, changed) = (trial.as_run(), Setting::changed(&trial.options));
        let agrees = |it: &Setting, other: &Trial| it.get(&other.options) == it.get(&trial.options);
        let (mut namesakes, mut more) = (self.such_that(|other| agrees(first, other)), Vec::new());
        for &setting in others.iter().filter(|it| it.is_taken(&trial.options)) {
            let is_own =
                |other: &&Trial| setting.is_taken(&other.options) && !agrees(setting, other);
            let is_telling = changed.contains(&setting)
                && (self.trials.iter().any(is_own) || setting.name == "kernel");
            if is_telling || namesakes.iter().any(|other| !agrees(setting, other)) {
                namesakes.retain(|other| agrees(setting, other));
                more.push(setting);
            }
        }
        match (noun(first, trial, lang), Setting::phrases(&more, &options, lang)) {
            (noun, none) if none.is_empty() => self.quoted(noun),
            (noun, more) => self.quoted(say!(lang, "{noun} ({more})", "{noun}（{more}）")),
        }
    }

    /// Chinese puts a name in quotation marks, unless it is a method's.
    fn quoted(&self, name: String) -> String {
        if self.lang == Lang::En || self.go_by_method() { name } else { format!("“{name}”") }
    }

    fn go_by_method(&self) -> bool {
        self.settings.first().is_none_or(|first| first.name == "method")
    }

    fn can_name(&self, some: &[&Trial]) -> bool {
        let are_short = self.settings.len() == 1 || self.go_by_method();
        some.len() <= if are_short { 2 * MOST_NAMED } else { MOST_NAMED }
    }

    /// "step 1 and step 2", or "30 of the 50 runs".
    pub(super) fn names(&self, some: &[&Trial]) -> String {
        if !self.can_name(some) {
            let [some, all] = [some.len(), self.trials.len()].map(|it| count(it as u64));
            return match some == all {
                true => say!(self.lang, "all {all} runs", "全部 {all} 次训练"),
                false => say!(self.lang, "{some} of the {all} runs", "{all} 次训练中的 {some} 次"),
            };
        }
        let names = some.iter().map(|trial| self.name(trial)).collect_vec();
        self.lang.pick(and_list(&names, Lang::En), comma_list(&names, Lang::Zh))
    }

    /// Some runs as the subject of a sentence: "both runs", "the runs with the batch rule".
    pub(super) fn those(&self, some: &[&Trial]) -> String {
        let (lang, many) = (self.lang, count(some.len() as u64));
        // One value may be all that they have in common, and that no other run has.
        let shared = self.settings.iter().find(|setting| {
            let has_it = |it: &&&Trial| setting.get(&it.options) == setting.get(&some[0].options);
            some.iter().all(|it| has_it(&it))
                && self.trials.iter().filter(has_it).count() == some.len()
        });
        match (some.len(), shared) {
            (2, _) if self.trials.len() == 2 => say!(lang, "both runs", "两次训练都"),
            (2.., _) if self.trials.len() == some.len() => {
                say!(lang, "all {many} runs", "{many} 次训练都")
            }
            (2.., Some(setting)) => {
                let value = noun(setting, some[0], lang);
                say!(lang, "every run with {value}", "采用“{value}”的训练都")
            }
            _ if self.go_by_method() || !self.can_name(some) => self.names(some),
            (1, _) => say!(lang, "the run with {}", "采用{}的训练", self.names(some)),
            _ => say!(lang, "the runs with {}", "采用{}的训练", self.names(some)),
        }
    }
}
