//! What an experiment's runs show.
//!
//! Each finding is a claim: a function that tests its condition on the runs, and gives a sentence
//! only if that holds. The [`outcome`] comes first, then the [`reasons`] for it, and then what each
//! [`contest`] between the runs shows.

mod contest;
mod motion;
mod naming;
mod outcome;
mod race;
mod reasons;
mod scores;

use itertools::Itertools;
use rosenblatt_runner::{Setting, Subject, Trial};
use rosenblatt_text::Lang;

use crate::Summary;

pub(crate) use motion::Motion;

/// Different runs on one set of data.
#[derive(Clone)]
pub(crate) struct Runs<'a> {
    subject: &'a Subject,
    trials: Vec<&'a Trial>,
    /// The settings in which they differ.
    settings: Vec<&'static Setting>,
    lang: Lang,
}

/// The findings on one set of data.
pub(crate) struct Findings {
    pub outcome: String,
    /// Why the runs ended so.
    pub reasons: Vec<String>,
    /// How the runs compare, or how a lone one moved; the chief finding first.
    pub lessons: Vec<String>,
}

impl<'a> Runs<'a> {
    /// A run that was asked for twice counts once.
    pub fn new(subject: &'a Subject, trials: Vec<&'a Trial>, lang: Lang) -> Self {
        let varying = |trials: &[&Trial]| Setting::varying(trials.iter().map(|it| &it.options));
        let settings = varying(&trials);
        let key = |trial: &&Trial| naming::values(&settings, trial);
        let trials = trials.into_iter().unique_by(key).collect_vec();
        Self { subject, settings: varying(&trials), trials, lang }
    }

    /// `is_proved` is set by the finding that gives the verdict on this data, so no later one does.
    pub fn findings(&self, motions: &[(&Trial, &Motion)], is_proved: &mut bool) -> Findings {
        let proof = self.proof(is_proved);
        let trials = self.trials.iter().map(|&trial| (&self.subject.data, trial)).collect_vec();
        let comparisons = match Summary::of_study(&trials, self.lang) {
            // A seed is no merit of a run, so only the means are compared.
            Some(summary) if summary.statistics.is_over_seeds() => summary.sentences(),
            Some(summary) => [summary.sentences(), self.contests()].concat(),
            None => self.contests(),
        };
        let reasons = [proof, self.dead_step(), self.too_slow(is_proved), self.unaveraged()];
        Findings {
            outcome: self.outcome(),
            reasons: reasons.into_iter().flatten().collect(),
            lessons: [comparisons, self.motions(motions)].concat(),
        }
    }

    fn such_that(&self, condition: impl Fn(&Trial) -> bool) -> Vec<&'a Trial> {
        self.trials.iter().copied().filter(|trial| condition(trial)).collect()
    }

    /// Whether they are of one method and kernel, so that their updates are alike.
    fn are_alike(&self) -> bool {
        self.trials.iter().map(|it| (it.options.method, it.options.kernel)).all_equal()
    }

    /// Whether they differ in the setting of this name alone.
    fn are_of(&self, name: &str) -> bool {
        matches!(self.settings[..], [only] if only.name == name)
    }

    fn data(&self) -> &'static str {
        rosenblatt_runner::trained_on(self.subject.data.holdout.is_some(), self.lang)
    }
}

/// All the trials that have the least of something, and all that have the most, unless those are
/// the same.
fn extremes<'a, K: Ord>(
    trials: &[&'a Trial],
    key: impl Fn(&Trial) -> K,
) -> Option<[Vec<&'a Trial>; 2]> {
    let least = trials.iter().copied().min_set_by_key(|trial| key(trial));
    let most = trials.iter().copied().max_set_by_key(|trial| key(trial));
    (least.len() < trials.len()).then_some([least, most])
}

fn updates(trial: &Trial) -> u64 {
    trial.run.counts.updates
}
