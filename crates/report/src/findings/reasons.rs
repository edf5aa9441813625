//! Claims about why the runs ended as they did.

use itertools::Itertools;
use rosenblatt::{Decay, Keep, Method, Options, Outcome, Question, Source, Ties, Verdict};
use rosenblatt_runner::{Setting, Trial};
use rosenblatt_text::phrase::{capitalized, uncapitalized};
use rosenblatt_text::say;

use super::Runs;
use super::outcome::{Ending, died_away};
use crate::Narrator;

/// A longer proof is left to the account of the data.
const MOST_ROWS_RETOLD: usize = 4;

/// The settings under which the convergence theorem still holds. A decay needs a further test.
const HARMLESS: [&str; 17] = [
    "method",
    "kernel",
    "rule",
    "init",
    "step",
    "decay",
    "decay-rate",
    "min-step",
    "order",
    "restart",
    "seed",
    "bias-last",
    "arithmetic",
    "max-updates",
    "max-passes",
    "keep",
    "standardize",
];

impl Runs<'_> {
    /// The solver has proved that these runs' problem has no solution, which no finding has yet said.
    pub(super) fn proof(&self, is_proved: &mut bool) -> Option<String> {
        let verdicts = self.trials.iter().map(|it| {
            self.subject.verdict(&it.options).filter(|_| it.options.ties == Ties::Mistake)
        });
        let Verdict::NotSeparable(witness) = verdicts.collect::<Option<Vec<_>>>()?[0] else {
            return None;
        };
        let (lang, narrator) = (self.lang, Narrator::of(&self.subject.data, self.lang));
        let is_short = (1..=MOST_ROWS_RETOLD).contains(&witness.rows.len());
        let gist = is_short.then(|| narrator.retell(witness, 0, Question::default(), false));
        (!std::mem::replace(is_proved, true)).then_some(())?;
        match gist.map(|gist| uncapitalized(&gist)) {
            Some(gist) => {
                Some(say!(lang, "No solution exists, because {gist}", "解不存在，因为{gist}"))
            }
            // The outcome has said so.
            None if self.trials.iter().any(|it| Ending::of(it) == Ending::Refuted) => None,
            None => Some(say!(
                lang,
                "No solution exists: the data is not linearly separable.",
                "解不存在：数据线性不可分。"
            )),
        }
    }

    pub(super) fn is_separable(&self, trial: &Trial) -> bool {
        self.subject.verdict(&trial.options).is_some_and(Verdict::is_separable)
    }

    /// Runs met their limit on separable data, by a rule that is sure to get there in the end.
    pub(super) fn too_slow(&self, is_proved: &mut bool) -> Option<String> {
        let limited = self.such_that(|it| Ending::of(it) == Ending::Limit);
        let is_slow = |it: &&Trial| is_sure(&it.options) && self.is_separable(it);
        let slow = limited.iter().copied().filter(is_slow).collect_vec();
        slow.first()?;
        if slow.len() < limited.len() {
            let who = self.those(&slow);
            return Some(say!(
                self.lang,
                "The data is separable, so {who} would have finished with a higher limit.",
                "数据是线性可分的，所以只要提高上限，{who}能完成。"
            ));
        }
        let claim = say!(
            self.lang,
            "The data is separable, so a run that met its limit was only too slow.",
            "数据是线性可分的，所以达到上限的训练只是收敛太慢。"
        );
        (!std::mem::replace(is_proved, true)).then_some(claim)
    }

    /// A step died away on data that is not known to have no solution.
    pub(super) fn dead_step(&self) -> Option<String> {
        let is_hopeless = |it: &Trial| {
            it.run.outcome == Outcome::NotSeparable
                || self.subject.verdict(&it.options).is_some_and(|verdict| !verdict.is_separable())
        };
        let (lang, some) = (self.lang, self.such_that(|it| died_away(it) && !is_hopeless(it)));
        // The outcome has said so, unless the solver took over.
        let helped = self.such_that(|it| died_away(it) && Ending::of(it) == Ending::BySolver);
        let cause = (!helped.is_empty()).then(|| {
            let who = self.those(&helped);
            capitalized(&say!(
                lang,
                "{who} stopped because the step died away.",
                "{who}因步长衰减殆尽而停止。"
            ))
        });
        let cure = say!(
            lang,
            "To keep a decaying step alive, set a minimum with min-step.",
            "要让衰减的步长继续起作用，请用 min-step 设置步长下限。"
        );
        (!some.is_empty()).then(|| lang.paragraph(&cause.into_iter().chain([cure]).collect_vec()))
    }

    /// Runs were to return their mean weights, and returned their last.
    pub(super) fn unaveraged(&self) -> Option<String> {
        let some = self.such_that(|it @ Trial { options, run, .. }| {
            options.keep == Some(Keep::Average)
                && it.converged()
                && run.parts.iter().any(|part| part.source == Source::Last)
        });
        (!some.is_empty()).then(|| {
            capitalized(&say!(
                self.lang,
                "{} returned the last weights, since their mean does not pass every row.",
                "{}返回了最后的权向量，因为平均权向量不能满足每一行。",
                self.those(&some)
            ))
        })
    }
}

fn is_sure(options: &Options) -> bool {
    // Steps that shrink exponentially add up to only so much.
    let goes_on = options.decay != Some(Decay::Exp) || options.min_step > 0.0;
    matches!(options.method, Method::Perceptron | Method::Absolute)
        && goes_on
        && Setting::changed(options).iter().all(|it| HARMLESS.contains(&it.name))
}
