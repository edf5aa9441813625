//! What an experiment's runs show. Every sentence is chosen by the numbers that it quotes.

mod methods;
mod motion;
mod race;

use itertools::Itertools;
use rosenblatt::{Keep, Method, Options, Outcome, Source, Ties, Verdict};
use rosenblatt_runner::{SETTINGS, Setting, Subject, Trial, ends_at_once, method_name};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{ERRORS, UPDATES, and_list, capitalized, counted, percent};
use rosenblatt_text::{Lang, say};

pub(crate) use motion::Motion;

use crate::{Narrator, mean_of_trials};

/// More comparisons of one setting than this are summed up in one sentence.
const MOST_COMPARISONS: usize = 3;

/// The runs of one experiment on one set of data.
pub(crate) struct Findings<'a> {
    pub subject: &'a Subject,
    pub trials: Vec<&'a Trial>,
    pub lang: Lang,
}

/// Runs that differ in nothing but `settings`.
struct Contest<'a> {
    settings: Vec<&'static Setting>,
    trials: Vec<&'a Trial>,
    lang: Lang,
}

impl Findings<'_> {
    pub fn sentences(&self) -> Vec<String> {
        if !self.trials.iter().map(|it| (it.options.method, it.options.kernel)).all_equal() {
            return self.methods();
        }
        if let Some(sentence) = self.no_solution() {
            return [sentence]
                .into_iter()
                .chain(self.comparisons(|group| !group.errors_tell_nothing()))
                .chain(self.diverged())
                .collect();
        }
        let mut sentences = self.comparisons(|_| true);
        if sentences.is_empty() {
            let Trial { run, options, .. } = self.trials[0];
            sentences.push(Narrator::of(&self.subject.data, self.lang).ending(run, options));
        }
        sentences.splice(0..0, self.diverged().filter(|_| self.trials.len() > 1));
        sentences.extend(self.cut_short());
        sentences
    }

    fn comparisons(&self, worth_telling: fn(&Contest) -> bool) -> Vec<String> {
        let mut settings = Setting::varying(self.trials.iter().map(|trial| &trial.options));
        // The setting with the most values is what the experiment is about.
        let values =
            |it: &Setting| self.trials.iter().map(|trial| it.text(&trial.options)).unique().count();
        settings.sort_by_cached_key(|setting| std::cmp::Reverse(values(setting)));
        let mut sentences = Vec::new();
        let mut compared = vec![false; self.trials.len()];
        for &setting in &settings {
            let groups = self.groups(setting);
            groups.iter().flatten().for_each(|&at| compared[at] = true);
            let groups = groups.iter().map(|group| self.comparison(vec![setting], group));
            sentences.extend(self.tell(&groups.filter(worth_telling).collect_vec()));
        }
        // A run that differs from all others in several ways is set against the first.
        for at in compared.iter().positions(|&compared| !compared).take(MOST_COMPARISONS) {
            let settings = Setting::varying([0, at].map(|at| &self.trials[at].options));
            let pair = (!settings.is_empty()).then(|| self.comparison(settings, &[0, at]));
            sentences.extend(
                pair.filter(worth_telling).map(|pair| capitalized(&pair.sentence(self.subject))),
            );
        }
        sentences
    }

    fn comparison(&self, settings: Vec<&'static Setting>, places: &[usize]) -> Contest<'_> {
        Contest {
            settings,
            trials: places.iter().map(|&at| self.trials[at]).collect(),
            lang: self.lang,
        }
    }

    /// The places of the runs that differ in `setting` alone.
    fn groups(&self, setting: &Setting) -> Vec<Vec<usize>> {
        let others = |options: &Options| {
            SETTINGS
                .iter()
                .filter(|&other| other != setting)
                .map(|other| other.text(options))
                .join(" ")
        };
        let groups =
            (0..self.trials.len()).into_group_map_by(|&at| others(&self.trials[at].options));
        let distinct = |group: Vec<usize>| {
            group.into_iter().unique_by(|&at| setting.text(&self.trials[at].options)).collect_vec()
        };
        groups.into_values().map(distinct).filter(|group| group.len() > 1).sorted().collect()
    }

    fn tell(&self, groups: &[Contest]) -> Vec<String> {
        let lang = self.lang;
        let context = Setting::varying(groups.iter().map(|group| &group.trials[0].options));
        let context =
            context.into_iter().filter(|it| !groups[0].settings.contains(it)).collect_vec();
        if let Some(tally) = race::rules_overall(groups, lang) {
            return vec![tally];
        }
        if groups.len() > MOST_COMPARISONS {
            return vec![winners(groups, lang)];
        }
        let sentence = |group: &Contest| {
            let finding = group.sentence(self.subject);
            match Setting::phrases(&context, &group.trials[0].options, lang) {
                none if none.is_empty() => capitalized(&finding),
                context => say!(lang, "{}: {finding}", "{}：{finding}", capitalized(&context)),
            }
        };
        groups.iter().map(sentence).collect()
    }

    /// If no run could have succeeded, why.
    fn no_solution(&self) -> Option<String> {
        let verdicts: Vec<_> = self
            .trials
            .iter()
            .map(|it| self.subject.verdict(&it.options))
            .collect::<Option<_>>()?;
        let Verdict::NotSeparable(witness) = verdicts[0] else { return None };
        // Under another convention a row on the line passes, and the proof is about strict sides.
        self.trials.iter().all(|trial| trial.options.ties == Ties::Mistake).then_some(())?;
        let (lang, narrator) = (self.lang, Narrator::of(&self.subject.data, self.lang));
        let longest = self.trials.iter().map(|trial| trial.run.counts.updates).max()?;
        let (updates, why) = (counted(longest, UPDATES, lang), narrator.gist(witness));
        if ends_at_once(&self.trials[0].options) {
            return Some(say!(lang, "No solution exists. {why}", "解不存在。{why}"));
        }
        Some(say!(
            lang,
            "No solution turned up in {updates}, and none exists. {why}",
            "经过 {updates}也没有找到解，而且解根本不存在。{why}"
        ))
    }

    fn cut_short(&self) -> Option<String> {
        let separable =
            |trial: &Trial| self.subject.verdict(&trial.options).is_some_and(Verdict::is_separable);
        // Only these methods are sure to get there in the end.
        let is_sure = |options: &Options| {
            matches!(options.method, Method::Perceptron | Method::Absolute) && !options.all_passes
        };
        let stopped = self
            .trials
            .iter()
            .any(|it| it.run.outcome == Outcome::Limit && is_sure(&it.options) && separable(it));
        stopped.then(|| {
            say!(
                self.lang,
                "The data is separable, so a run that met its limit was only too slow.",
                "数据是线性可分的，所以达到上限的训练只是收敛太慢。"
            )
        })
    }
}

impl Contest<'_> {
    /// Whether the runs differ in the setting of this name alone.
    fn is_of(&self, name: &str) -> bool {
        matches!(self.settings[..], [only] if only.name == name)
    }

    /// What sets one run apart: "step 0.2".
    fn name(&self, trial: &Trial) -> String {
        let (options, changed) = (trial.as_run(), Setting::changed(&trial.options));
        // Among several differences, those left at their defaults go without saying.
        let telling = |it: &&&Setting| changed.contains(it) || **it == self.settings[0];
        let phrases = self
            .settings
            .iter()
            .filter(telling)
            .map(|it| it.phrase(&options, self.lang))
            .collect_vec();
        match (&phrases[..], self.lang) {
            ([only], Lang::En) if only.ends_with("rule") || only.ends_with("start") => {
                format!("the {only}")
            }
            ([first, rest @ ..], Lang::En) if !rest.is_empty() => {
                format!("{first} with {}", and_list(rest, Lang::En))
            }
            (_, Lang::En) => phrases.concat(),
            (_, Lang::Zh) => format!("“{}”", phrases.join("，")),
        }
    }

    fn names(&self, trials: &[&Trial]) -> String {
        and_list(&trials.iter().map(|trial| self.name(trial)).collect_vec(), self.lang)
    }

    /// Whether the runs are alike in their errors and untested, or differ only in when they stop.
    fn errors_tell_nothing(&self) -> bool {
        let limits_only = self.settings.iter().all(|it| it.limit_of.is_some());
        let unlimited = self.trials.iter().any(|trial| !trial.options.has_limit());
        limits_only && unlimited
            || self.trials.iter().map(|it| (it.run.errors, &it.test)).all_equal()
    }

    fn sentence(&self, subject: &Subject) -> String {
        let finding = match self.trials.iter().filter(|trial| trial.converged()).count() {
            0 => self.errors(),
            _ if ends_at_once(&self.trials[0].options) => self.errors(),
            all if all == self.trials.len() => self.race(subject),
            _ => self.some_finished(),
        };
        let mean = mean_of_trials(self.trials.iter().copied(), self.lang);
        let more = [self.unaveraged(), self.accuracy(), mean].into_iter().flatten();
        self.lang.paragraph(&[finding].into_iter().chain(more).collect_vec())
    }

    /// Owns up to runs that were to return their mean weights, and returned their last.
    fn unaveraged(&self) -> Option<String> {
        let unaveraged = |Trial { options, run, .. }: &Trial| {
            options.keep == Some(Keep::Average)
                && run.parts.iter().any(|it| it.source == Source::Last)
        };
        self.trials.iter().copied().any(unaveraged).then(|| {
            say!(
                self.lang,
                "Where the mean weights did not pass every row, the last weights were returned.",
                "平均权向量不能满足每一行时，返回的是最后的权向量。"
            )
        })
    }

    fn some_finished(&self) -> String {
        let (lang, (done, rest)) =
            (self.lang, self.trials.iter().partition::<Vec<&Trial>, _>(|it| it.converged()));
        // Under a limit, some methods run on whether or not their weights separate the data.
        if !self.trials[0].options.ends_at_a_clean_pass()
            && rest.iter().any(|it| it.run.errors == 0)
        {
            return self.errors();
        }
        let quickest = done.iter().map(|trial| trial.run.counts.updates).min().unwrap_or(0);
        let as_few = if done.len() > 1 { lang.pick("as few as ", "最少") } else { "" };
        let (done, rest, updates) =
            (self.names(&done), self.names(&rest), counted(quickest, UPDATES, lang));
        let who = method_name(&self.trials[0].options, lang);
        say!(
            lang,
            "{who} separated the data with {done}, in {as_few}{updates}, but not with {rest}.",
            "采用{done}时{who}分开了数据，{as_few}用了 {updates}；采用{rest}时则没有。"
        )
    }

    fn errors(&self) -> String {
        let lang = self.lang;
        let (best, worst) = extremes(&self.trials, |trial| trial.run.errors as u64);
        let (fewest, most) =
            (counted(best.run.errors as u64, ERRORS, lang), count(worst.run.errors as u64));
        let solver =
            |trial: &&Trial| trial.run.parts.iter().any(|part| part.source == Source::Solver);
        let credit = match self.trials.iter().copied().filter(solver).collect_vec() {
            none if none.is_empty() => String::new(),
            helped => say!(
                lang,
                " The solver gave weights for {}.",
                "其中{}用到了求解器给出的权向量。",
                self.names(&helped)
            ),
        };
        if best.run.errors == worst.run.errors {
            let all = self.names(&self.trials);
            return say!(
                lang,
                "{all} each left {fewest}.{credit}",
                "{all}都留下 {fewest}。{credit}"
            );
        }
        let (best, worst) = (self.name(best), self.name(worst));
        say!(
            lang,
            "{best} left {fewest}, against {most} with {worst}.{credit}",
            "{best}留下 {fewest}，而{worst}留下 {most} 个。{credit}"
        )
    }

    fn accuracy(&self) -> Option<String> {
        let share = |trial: &Trial| Some(trial.test.as_ref()?.accuracy());
        let (worst, best) = extremes(&self.trials, |trial| share(trial).map(f64::to_bits));
        let (lang, low, high) = (self.lang, percent(share(worst)?), percent(share(best)?));
        if low == high {
            return Some(say!(
                lang,
                "Test accuracy was {high} in each case.",
                "测试正确率都是 {high}。"
            ));
        }
        let (worst, best) = (self.name(worst), self.name(best));
        Some(say!(
            lang,
            "Test accuracy ran from {low} with {worst} to {high} with {best}.",
            "测试正确率最低为{worst}的 {low}，最高为{best}的 {high}。"
        ))
    }
}

/// The least and the greatest of some trials, each the first of its equals.
fn extremes<'a, K: Ord>(trials: &[&'a Trial], key: impl Fn(&Trial) -> K) -> (&'a Trial, &'a Trial) {
    let least = trials.iter().min_by_key(|trial| key(trial));
    let greatest = trials.iter().rev().max_by_key(|trial| key(trial));
    least.copied().zip(greatest.copied()).expect("a comparison has runs")
}

/// Over many comparisons, how often each value did best.
fn winners(groups: &[Contest], lang: Lang) -> String {
    let merit = |trial: &Trial| (!trial.converged(), trial.run.errors, trial.run.counts.updates);
    let winner = |group: &Contest| {
        let best = group.trials.iter().min_set_by_key(|trial| merit(trial));
        best.into_iter().exactly_one().ok().map(|trial| group.name(trial))
    };
    let wins = groups.iter().filter_map(winner).counts();
    let ranked = wins.into_iter().sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let ranked = ranked
        .map(|(name, wins)| say!(lang, "{name} in {wins}", "{name}有 {wins} 组"))
        .collect_vec();
    let (all, title) =
        (count(groups.len() as u64), lang.of(groups[0].settings[0].label).to_lowercase());
    if ranked.is_empty() {
        return say!(
            lang,
            "In {all} comparisons by {title}, no value did best alone.",
            "在 {all} 组关于{title}的比较中，没有哪个取值单独胜出。"
        );
    }
    say!(
        lang,
        "In {all} comparisons by {title}, the best (fewest errors, then fewest updates) was {}.",
        "在 {all} 组关于{title}的比较中，表现最好的（先比错误数，再比修正次数）：{}。",
        and_list(&ranked, lang)
    )
}
