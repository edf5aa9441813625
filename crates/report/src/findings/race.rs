//! Claims about the work that a contest's runs did: which was quickest, and why.

use std::cmp::Ordering;

use itertools::Itertools;
use rosenblatt::{Counts, Method, Source};
use rosenblatt_runner::{Trial, ends_at_once};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{UPDATES, and_list, counted, measure};
use rosenblatt_text::{Lang, say};

use super::outcome::Ending;
use super::{Runs, extremes, updates};

/// Directions closer than this many degrees differ only by rounding.
const SAME_DIRECTION: f64 = 1e-5;

impl<'a> Runs<'a> {
    /// The runs that separated the data by themselves, if their updates can be compared.
    fn finishers(&self) -> Vec<&'a Trial> {
        let can_race = self.are_alike() && !ends_at_once(&self.trials[0].options);
        self.such_that(|trial| can_race && trial.converged())
    }

    /// The quickest runs, if only this setting varies and the plain perceptron finished them all,
    /// not in a tie.
    fn quickest_by(&self, setting: &str) -> Option<Vec<&'a Trial>> {
        let options = &self.trials[0].options;
        let is_plain = options.method == Method::Perceptron && options.kernel.is_none();
        let [quickest, _] = extremes(&self.trials, updates).filter(|_| self.are_of(setting))?;
        (is_plain && self.finishers().len() == self.trials.len()).then_some(quickest)
    }

    /// Runs finished, and not all after equally many updates.
    pub(super) fn race(&self) -> Option<String> {
        let (lang, finishers) = (self.lang, self.finishers());
        let [quick, slow] = extremes(&finishers, updates)?;
        let (fewest, most) = (counted(updates(quick[0]), UPDATES, lang), count(updates(slow[0])));
        let ratio = match updates(slow[0]) as f64 / updates(quick[0]) as f64 {
            large @ 10.0..f64::INFINITY => {
                let times = count(large.round() as u64);
                say!(lang, ", about {times} times as many", "，约为前者的 {times} 倍")
            }
            _ => String::new(),
        };
        let (best, worst) = (self.names(&quick), self.names(&slow));
        if finishers.len() == 2 {
            return Some(say!(
                lang,
                "{best} took {fewest}, and {worst} took {most}{ratio}.",
                "{best}用了 {fewest}，{worst}用了 {most} 次{ratio}。"
            ));
        }
        let [first, last] = [quick, slow].map(|some| match some.len() {
            1 => lang.pick("was", ""),
            _ => lang.pick("tied for", "并列"),
        });
        let scope = match finishers.len() < self.trials.len() {
            true => lang.pick("of those that finished, ", "在完成的训练中，"),
            false => "",
        };
        Some(say!(
            lang,
            "{scope}{best} {first} quickest, with {fewest}; {worst} {last} slowest, with {most}{ratio}.",
            "{scope}{best}{first}最快，只用 {fewest}；{worst}{last}最慢，用了 {most} 次{ratio}。"
        ))
    }

    /// Every run made equally many updates, and either all finished or all reached one boundary.
    pub(super) fn tie(&self) -> Option<String> {
        let (lang, first) = (self.lang, self.trials[0]);
        let is_tie = self.trials.iter().map(|it| (Ending::of(it), updates(it))).all_equal();
        let has_updates = self.are_alike() && !ends_at_once(&first.options);
        (is_tie && has_updates && self.trials.len() > 1).then_some(())?;
        let (who, each) = (self.names(&self.trials), counted(updates(first), UPDATES, lang));
        let ends = self.trials.iter().map(|it| own_weights(it)).collect::<Option<Vec<_>>>();
        let Some(ends) = ends.filter(|ends| ends.iter().map(Vec::len).all_equal()) else {
            let claim = say!(lang, "{who} each took {each}.", "{who}都用了 {each}。");
            return first.converged().then_some(claim);
        };
        let is_parallel =
            |end: &Vec<f64>| angle(end, &ends[0]).is_some_and(|it| it < SAME_DIRECTION);
        let only_scales = self.are_of("step") && self.trials.iter().all(|it| is_scale_free(it));
        let ending = match (ends.iter().all_equal(), ends.iter().all(is_parallel)) {
            (true, _) => lang.pick("and ended at the same weights", "得到的权向量也相同"),
            (_, true) if only_scales => lang.pick(
                "and ended at the same boundary: from zero, the step only scales the answer",
                "得到的分界面也相同：从零向量出发时，步长只是把权向量按比例缩放",
            ),
            (_, true) => lang.pick("and ended at the same boundary", "得到的分界面也相同"),
            _ if first.converged() => {
                lang.pick("but ended at different weights", "但得到的权向量不同")
            }
            _ => return None,
        };
        Some(say!(lang, "{who} each took {each}, {ending}.", "{who}都用了 {each}，{ending}。"))
    }

    /// The smallest step was not among the quickest; or the largest was not, and went farther than
    /// any that was.
    pub(super) fn creep_and_overshoot(&self) -> Option<String> {
        let (lang, quick) = (self.lang, self.quickest_by("step")?);
        let step = |trial: &Trial| trial.options.step.iter().copied().exactly_one().ok();
        let steps: Vec<_> =
            self.trials.iter().map(|&it| Some((step(it)?, it))).collect::<Option<_>>()?;
        let ((_, smallest), (_, largest)) =
            steps.into_iter().minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option()?;
        let is_slower = |trial: &Trial| updates(trial) > updates(quick[0]);
        let crept = is_slower(smallest)
            .then(|| say!(lang, "the smallest step crept", "最小的步长前进缓慢"));
        let enough = quick.iter().filter_map(|it| distance(it)).reduce(f64::max);
        let ends = distance(largest).zip(enough).filter(|(far, near)| far > near);
        let overshot = ends.filter(|_| is_slower(largest)).map(|(far, near)| {
            let [far, near] = [far, near].map(measure);
            say!(
                lang,
                "the largest step overshot: it ended {far} from the start, where {near} was enough",
                "最大的步长走过了头：终点距起点 {far}，而其实走 {near} 就够了"
            )
        });
        let both = crept.into_iter().chain(overshot).join(lang.pick(", and ", "；"));
        (!both.is_empty()).then(|| say!(lang, "{both}.", "{both}。"))
    }

    /// One start is nearer the solution cone than any other. The widest separator runs through the
    /// cone, so the angle to it measures a start; the zero start has none.
    pub(super) fn nearness(&self) -> Option<String> {
        let (lang, quick) = (self.lang, self.quickest_by("init")?);
        let axis = self.subject.widest(&quick[0].options)?.separator.to_f64();
        let angle_of = |trial: &Trial| angle(&trial.resolved().init, &axis);
        quick.iter().find_map(|trial| angle_of(trial))?;
        let angles = self.trials.iter().filter_map(|&trial| Some((angle_of(trial)?, trial)));
        let angles = angles.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let [(least, nearest), (next, _), ..] = angles[..] else { return None };
        let [least, next] = [least, next].map(|it| format!("{it:.*}°", usize::from(it < 10.0)));
        (least != next).then_some(())?;
        let name = self.name(nearest);
        if updates(nearest) > updates(quick[0]) {
            return Some(say!(
                lang,
                "nearness did not decide: {name} points nearest the solution cone, {least} from the widest separator.",
                "快慢并不取决于远近：最靠近解区的是{name}，它与最大间隔解的夹角为 {least}。"
            ));
        }
        let quickest = lang.pick("the quickest", "最快的这个初始权向量");
        let who = if quick.len() == 1 { quickest } else { &name };
        Some(say!(
            lang,
            "{who} also points nearest the solution cone: {least} from the widest separator, against {next} for the next.",
            "{who}也最靠近解区：它与最大间隔解的夹角为 {least}，其次的是 {next}。"
        ))
    }

    /// The two rules were set against each other, and both finished.
    pub(super) fn rules(&self) -> Option<String> {
        Some(rules(self.counts_by_rule()?, self.lang))
    }

    /// The counts of the rule that corrects row by row, and of the one that does not.
    fn counts_by_rule(&self) -> Option<[Counts; 2]> {
        let finishers = self.are_of("rule").then(|| self.finishers())?;
        let of = |by_row| finishers.iter().find(|it| it.options.supports().row_order == by_row);
        Some([of(true)?.run.counts, of(false)?.run.counts])
    }
}

/// The weights that a run reached by itself, unless they belong to rows.
fn own_weights(trial: &Trial) -> Option<Vec<f64>> {
    let is_own = trial.run.parts.iter().all(|part| !part.source.is_solvers());
    Some(trial.weights().filter(|_| is_own && !trial.options.weighs_rows())?.concat())
}

/// Whether nothing but the step gives a run's weights a size.
fn is_scale_free(trial: &Trial) -> bool {
    let options = trial.resolved();
    let has_no_sizes =
        options.init.iter().chain([&options.margin, &options.min_step]).all(|&it| it == 0.0);
    options.method == Method::Perceptron && options.step.len() == 1 && has_no_sizes
}

fn rules([single, batch]: [Counts; 2], lang: Lang) -> String {
    let versus = |single: u64, batch: u64, noun: &str| {
        let how = comparative(single.cmp(&batch), lang);
        let (single, batch) = (count(single), count(batch));
        say!(lang, "{how} {noun} ({single} against {batch})", "{noun}{how}（{single} 对 {batch}）")
    };
    let checks = versus(single.checks, batch.checks, lang.pick("checks", "判别次数"));
    let updates = versus(single.updates, batch.updates, lang.pick("updates", "修正次数"));
    say!(
        lang,
        "beside the batch rule, the single-sample rule needed {checks} and {updates}.",
        "与全样本修正法相比，单样本修正法的{checks}，{updates}。"
    )
}

/// Several comparisons of the two rules in one sentence, if that is what `contests` are.
pub(super) fn rules_overall(contests: &[Runs]) -> Option<String> {
    let pairs: Vec<_> = contests.iter().map(Runs::counts_by_rule).collect::<Option<_>>()?;
    let (all, lang) = (Some(pairs.len()).filter(|&pairs| pairs > 1)?, contests[0].lang);
    let tally = |of: fn(&Counts) -> u64, noun: &str| {
        let sides = pairs.iter().map(|[single, batch]| of(single).cmp(&of(batch))).sorted();
        let side = |(at, (pairs, side)): (usize, (usize, Ordering))| {
            let (how, noun) = (comparative(side, lang), if at == 0 { noun } else { "" });
            say!(lang, "{how}{noun} in {pairs}", "{noun}{how}的有 {pairs} 对")
        };
        and_list(&sides.dedup_with_count().enumerate().map(side).collect_vec(), lang)
    };
    let checks = tally(|counts| counts.checks, lang.pick(" checks", "判别次数"));
    let updates = tally(|counts| counts.updates, lang.pick(" updates", "修正次数"));
    Some(say!(
        lang,
        "Beside the batch rule in {all} pairs of runs, the single-sample rule needed {checks}; it needed {updates}.",
        "在 {all} 对训练中，与全样本修正法相比，单样本修正法{checks}；{updates}。"
    ))
}

fn comparative(side: Ordering, lang: Lang) -> &'static str {
    match side {
        Ordering::Less => lang.pick("fewer", "更少"),
        Ordering::Equal => lang.pick("as many", "相同"),
        Ordering::Greater => lang.pick("more", "更多"),
    }
}

/// How far a run ended from its start.
fn distance(trial: &Trial) -> Option<f64> {
    let start = trial.resolved().init.iter().cycle().chain(std::iter::repeat(&0.0));
    let is_last = trial.run.parts.iter().all(|part| part.source == Source::Last);
    let end = own_weights(trial).filter(|_| is_last)?;
    Some(length(end.iter().zip(start).map(|(end, start)| end - start)))
}

fn length(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::hypot)
}

/// In degrees; `None` if either has no direction.
fn angle(a: &[f64], b: &[f64]) -> Option<f64> {
    let [size_a, size_b] = [a, b].map(|values| length(values.iter().copied()));
    let chord = length(a.iter().zip(b).map(|(a, b)| a / size_a - b / size_b));
    (size_a > 0.0 && size_b > 0.0).then(|| 2.0 * (chord / 2.0).min(1.0).asin().to_degrees())
}
