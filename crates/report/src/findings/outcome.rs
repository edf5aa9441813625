//! How the runs ended, and why.

use itertools::Itertools;
use rosenblatt::{
    Decay, Keep, Method, Options, Outcome, Question, Source, StoppedBy, Ties, Verdict,
};
use rosenblatt_runner::{Setting, Trial, ends_at_once, weighs_rows};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{ERRORS, UPDATES, capitalized, counted, uncapitalized};
use rosenblatt_text::say;

use super::{Runs, updates};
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
            Ending::Fitted => {
                say!(
                    lang,
                    "{who} ended{after} without separating {data}{with}.",
                    "{who}{after}完成了拟合，但没有分开{data}{with}。"
                )
            }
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
            Ending::Diverged => {
                say!(
                    lang,
                    "{who} diverged{after}: the step is too large.",
                    "{who}{after}发散了：步长过大。"
                )
            }
        }
    }

    /// "4 errors" or "3 to 12 errors", unless one contest of all the runs is to say whose they are.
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
            Question::from(options) == Question::default() && !weighs_rows(options)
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
                let names = names.map(|all| {
                    all.iter()
                        .map(|&it| self.subject.data.names.class(it))
                        .join(lang.pick(" or ", " 或 "))
                });
                let which = names.map_or(say!(lang, "one of the classes", "某一类"), |it| {
                    say!(lang, "{it}", " {it} ")
                });
                say!(
                    lang,
                    "no {boundary} separates {which} from the rest",
                    "不存在能把{which}与其余各类分开的{boundary}"
                )
            }
        }
    }

    /// The solver has proved the very problem of these runs to have no solution, and that is news.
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
    pub(super) fn too_slow(&self) -> Option<String> {
        let limited = self.such_that(|it| Ending::of(it) == Ending::Limit);
        let is_slow = |it: &&Trial| is_sure(&it.options) && self.is_separable(it);
        let slow = limited.iter().copied().filter(is_slow).collect_vec();
        let (lang, who) = match slow.len() {
            0 => return None,
            all if all == limited.len() => (self.lang, None),
            _ => (self.lang, Some(self.those(&slow))),
        };
        Some(match who {
            Some(who) => say!(
                lang,
                "The data is separable, so {who} would have finished with a higher limit.",
                "数据是线性可分的，所以只要提高上限，{who}能完成。"
            ),
            None => say!(
                lang,
                "The data is separable, so a run that met its limit was only too slow.",
                "数据是线性可分的，所以达到上限的训练只是收敛太慢。"
            ),
        })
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

pub(super) fn is_solvers(trial: &Trial) -> bool {
    trial.run.parts.iter().any(|part| part.source == Source::Solver)
}

fn died_away(trial: &Trial) -> bool {
    trial.run.parts.iter().any(|part| part.stopped_by == Some(StoppedBy::Step))
}

fn is_sure(options: &Options) -> bool {
    // Steps that shrink exponentially add up to only so much.
    let goes_on = options.decay != Some(Decay::Exp) || options.min_step > 0.0;
    matches!(options.method, Method::Perceptron | Method::Absolute)
        && goes_on
        && Setting::changed(options).iter().all(|it| HARMLESS.contains(&it.name))
}
