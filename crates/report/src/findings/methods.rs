//! Findings about runs of several methods. Their updates are not alike, so they are not raced.

use itertools::Itertools;
use rosenblatt::{Finisher, Outcome};
use rosenblatt_runner::{Setting, Trial};
use rosenblatt_text::phrase::{ERRORS, and_list, capitalized, counted, percent};
use rosenblatt_text::say;

use super::Findings;

impl Findings<'_> {
    /// Which runs separated the data, which could not, and how many errors the others left.
    pub(super) fn methods(&self) -> Vec<String> {
        let lang = self.lang;
        let ended = |outcome, finisher| {
            self.those(|Trial { run, .. }| (run.outcome, run.finished_by) == (outcome, finisher))
        };
        let separated = ended(Outcome::Separated, Finisher::Perceptron)
            .map(|names| say!(lang, "{names} separated the data.", "{names}分开了数据。"));
        let helped = ended(Outcome::Separated, Finisher::Solver).map(|names| {
            say!(
                lang,
                "The solver separated the data for {names}.",
                "{names}未能完成，由求解器分开了数据。"
            )
        });
        let refuted = self.those(|it| it.run.outcome == Outcome::NotSeparable).map(|names| {
            say!(
                lang,
                "{names} ended with proof that no weights of that kind separate the data.",
                "{names}结束时得到证明：同类的权向量都不能分开数据。"
            )
        });
        let mut sentences = [separated, helped, refuted].into_iter().flatten().collect_vec();
        for errors in self.trials.iter().map(|trial| trial.run.errors).sorted().dedup() {
            let is_open = |it: &Trial| {
                matches!(it.run.outcome, Outcome::Fitted | Outcome::Limit) && !has_diverged(it)
            };
            let names = self.those(|trial| is_open(trial) && trial.run.errors == errors);
            let errors = counted(errors as u64, ERRORS, lang);
            sentences.extend(
                names.map(|names| say!(lang, "{names} left {errors}.", "{names}留下 {errors}。")),
            );
        }
        sentences.extend(self.diverged().into_iter().chain(self.best_tested()));
        sentences.iter().map(|sentence| capitalized(sentence)).collect()
    }

    pub(super) fn diverged(&self) -> Option<String> {
        let names = self.those(has_diverged)?;
        Some(capitalized(&say!(
            self.lang,
            "{names} diverged: the step is too large.",
            "{names}发散了：步长过大。"
        )))
    }

    fn best_tested(&self) -> Option<String> {
        let share = |trial: &Trial| Some(trial.test.as_ref()?.accuracy());
        let best = self.trials.iter().filter_map(|trial| share(trial)).reduce(f64::max)?;
        let (names, best) = (self.those(|trial| share(trial) == Some(best))?, percent(best));
        Some(say!(
            self.lang,
            "The best test accuracy was {best}, by {names}.",
            "测试正确率最高为 {best}，来自{names}。"
        ))
    }

    /// The runs that meet a condition, if any do, each by its method and what else sets it apart.
    fn those(&self, condition: impl Fn(&Trial) -> bool) -> Option<String> {
        let (lang, varying) =
            (self.lang, Setting::varying(self.trials.iter().map(|it| &it.options)));
        let name = |Trial { options, .. }: &Trial| {
            let method = Setting::of_field("method").expect("a setting");
            let is_shared = |it: &Setting| {
                let takers = self.trials.iter().filter(|trial| it.is_taken(&trial.options));
                it.name != "kernel" && takers.map(|trial| it.get(&trial.options)).all_equal()
            };
            let mut own = Setting::changed(options);
            own.retain(|it| varying.contains(it) && *it != method && !is_shared(it));
            match (method.phrase(options, lang), Setting::phrases(&own, options, lang)) {
                (method, none) if none.is_empty() => method,
                (method, own) => say!(lang, "{method} ({own})", "{method}（{own}）"),
            }
        };
        let names =
            self.trials.iter().copied().filter(|trial| condition(trial)).map(name).collect_vec();
        (!names.is_empty()).then(|| and_list(&names, lang))
    }
}

fn has_diverged(trial: &Trial) -> bool {
    trial.run.parts.iter().any(|part| part.diverged)
}
