//! How the runs ended.

use itertools::Itertools;
use rosenblatt::{Outcome, Question, StoppedBy};
use rosenblatt_runner::{Trial, ends_at_once};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{ERRORS, UPDATES, capitalized, counted};
use rosenblatt_text::say;

use super::{Runs, updates};
use crate::Narrator;

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ending {
    Separated,
    BySolver,
    Refuted,
    Fitted,
    Limit,
    /// It had no limit, and used up what such a run is allowed.
    Unfinished,
    DiedAway,
    Diverged,
}

impl Ending {
    pub fn of(trial @ Trial { run, options, .. }: &Trial) -> Self {
        match run.outcome {
            Outcome::Separated if trial.converged() || ends_at_once(options) => Self::Separated,
            Outcome::Separated => Self::BySolver,
            Outcome::NotSeparable => Self::Refuted,
            _ if run.parts.iter().any(|part| part.diverged) => Self::Diverged,
            Outcome::Fitted => Self::Fitted,
            _ if died_away(trial) => Self::DiedAway,
            _ if options.has_limit() => Self::Limit,
            _ => Self::Unfinished,
        }
    }

    /// Whether it leaves errors that are worth counting.
    pub fn has_errors(self) -> bool {
        !matches!(self, Self::Separated | Self::BySolver | Self::Diverged)
    }
}

impl Runs<'_> {
    /// The runs by how they ended.
    fn endings(&self) -> Vec<(Ending, Vec<&Trial>)> {
        let endings = self.trials.iter().map(|trial| Ending::of(trial)).unique();
        endings.map(|ending| (ending, self.such_that(|it| Ending::of(it) == ending))).collect()
    }

    /// One sentence for each way in which runs ended.
    pub(super) fn outcome(&self) -> String {
        let sentence =
            |(ending, some): (Ending, Vec<&Trial>)| capitalized(&self.ended(ending, &some));
        self.lang.paragraph(&self.endings().into_iter().map(sentence).collect_vec())
    }

    fn ended(&self, ending: Ending, some: &[&Trial]) -> String {
        let (lang, who, data) = (self.lang, self.those(some), self.data());
        // A limit on updates is in the run's name, if that is what varies.
        let is_named =
            |it: &Trial| self.trials.len() > 1 && it.options.max_updates == Some(updates(it));
        let after = match some {
            [only] if updates(only) > 0 && !is_named(only) => {
                say!(lang, " after {}", "在 {}后", counted(updates(only), UPDATES, lang))
            }
            _ => String::new(),
        };
        let errors = self.errors_left(some);
        let with =
            errors.as_ref().map_or(String::new(), |it| say!(lang, ", with {it}", "，留下 {it}"));
        match ending {
            Ending::Separated => {
                say!(lang, "{who} separated {data}{after}.", "{who}{after}分开了{data}。")
            }
            Ending::BySolver => say!(
                lang,
                "{who} had not finished{after}, and the solver separated {data}.",
                "{who}{after}未能完成，由求解器分开了{data}。"
            ),
            Ending::Refuted => {
                let whose = match some.iter().all(|it| is_solvers(it)) {
                    true => lang.pick("the solver's fit", "求解器的拟合结果"),
                    false => lang.pick("the weights returned", "返回的权向量"),
                };
                let left = errors.map(|it| say!(lang, "; {whose} left {it}", "；{whose}留下 {it}"));
                let (proved, left) = (self.proved(some), left.unwrap_or_default());
                say!(
                    lang,
                    "{who} ended{after} with proof that {proved}{left}.",
                    "{who}{after}结束，并证明了{proved}{left}。"
                )
            }
            Ending::Fitted => say!(
                lang,
                "{who} ended{after} without separating {data}{with}.",
                "{who}{after}完成了拟合，但没有分开{data}{with}。"
            ),
            Ending::Limit => say!(
                lang,
                "{who} reached the limit{after}{with}.",
                "{who}{after}达到了上限{with}。"
            ),
            Ending::Unfinished => say!(
                lang,
                "{who} had not come to an end{after}{with}.",
                "{who}{after}用完了计算限额而仍未结束{with}。"
            ),
            Ending::DiedAway => say!(
                lang,
                "{who} came to a halt{after}{with}: the step died away.",
                "{who}{after}停滞不前{with}：步长已衰减殆尽。"
            ),
            Ending::Diverged => say!(
                lang,
                "{who} diverged{after}: the step is too large.",
                "{who}{after}发散了：步长过大。"
            ),
        }
    }

    /// "4 errors" or "3 to 12 errors", unless a later finding gives each run's.
    fn errors_left(&self, some: &[&Trial]) -> Option<String> {
        (!self.are_one_contest() || self.uneven_endings().is_empty()).then_some(())?;
        let (fewest, most) = some.iter().map(|it| it.run.errors as u64).minmax().into_option()?;
        let (lang, errors) = (self.lang, counted(most, ERRORS, self.lang));
        Some(match some.len() {
            1 => errors,
            _ if fewest == most => say!(lang, "{errors} each", "{errors}"),
            _ => say!(lang, "{} to {errors}", "{} 至 {errors}", count(fewest)),
        })
    }

    /// The endings whose runs differ in their errors.
    pub(super) fn uneven_endings(&self) -> Vec<Ending> {
        let is_uneven = |(ending, some): &(Ending, Vec<&Trial>)| {
            ending.has_errors() && !some.iter().map(|it| it.run.errors).all_equal()
        };
        self.endings().into_iter().filter(is_uneven).map(|(ending, _)| ending).collect()
    }

    fn proved(&self, some: &[&Trial]) -> String {
        let (lang, data) = (self.lang, self.data());
        let is_plain = |Trial { options, .. }: &&Trial| {
            Question::from(options) == Question::default() && !options.weighs_rows()
        };
        let boundary = match some.iter().all(is_plain) {
            true => Narrator::of(&self.subject.data, lang).boundary(1),
            false => say!(lang, "boundary of that kind", "这类分界面"),
        };
        match some.iter().all(|it| it.run.parts.len() == 1) {
            true if self.subject.data.samples.classes() > 2 => {
                say!(lang, "no such scores separate {data}", "不存在能分开{data}的判别函数")
            }
            true => say!(lang, "no {boundary} separates {data}", "不存在能分开{data}的{boundary}"),
            false => {
                let classes = |it: &&Trial| {
                    it.run.parts.iter().positions(|part| part.witness.is_some()).collect_vec()
                };
                let names =
                    some.iter().map(classes).all_equal_value().ok().filter(|it| it.len() <= 3);
                let name = |&class: &usize| self.subject.data.names.class(class);
                let which = match names {
                    Some(all) => say!(
                        lang,
                        "{}",
                        " {} ",
                        all.iter().map(name).join(lang.pick(" or ", " 或 "))
                    ),
                    None => say!(lang, "one of the classes", "某一类"),
                };
                say!(
                    lang,
                    "no {boundary} separates {which} from the rest",
                    "不存在能把{which}与其余各类分开的{boundary}"
                )
            }
        }
    }
}

pub(super) fn is_solvers(trial: &Trial) -> bool {
    trial.run.parts.iter().any(|part| part.source.is_solvers())
}

pub(super) fn died_away(trial: &Trial) -> bool {
    trial.run.parts.iter().any(|part| part.stopped_by == Some(StoppedBy::Step))
}
