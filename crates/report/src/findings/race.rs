//! Findings about runs that all separated the data: which was quickest, and why.

use std::cmp::Ordering;

use itertools::Itertools;
use rosenblatt::{Counts, Method};
use rosenblatt_runner::{Subject, Trial, weighs_rows};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{UPDATES, and_list, capitalized, counted, measure};
use rosenblatt_text::{Lang, say};

use super::{Contest, extremes};

/// Directions closer than this many degrees differ only by rounding.
const SAME_DIRECTION: f64 = 1e-5;

fn updates(trial: &Trial) -> u64 {
    trial.run.counts.updates
}

impl Contest<'_> {
    pub(super) fn race(&self, subject: &Subject) -> String {
        if let Some(pair) = self.rules() {
            return rules(pair, self.lang);
        }
        if self.trials.iter().map(|trial| updates(trial)).all_equal() {
            return self.tie();
        }
        let lang = self.lang;
        let (quick, slow) = extremes(&self.trials, updates);
        let (fewest, most) = (counted(updates(quick), UPDATES, lang), count(updates(slow)));
        let ratio = match updates(slow) as f64 / updates(quick) as f64 {
            large @ 10.0..f64::INFINITY => {
                say!(
                    lang,
                    ", about {} times as many",
                    "，约为前者的 {} 倍",
                    count(large.round() as u64)
                )
            }
            _ => String::new(),
        };
        let (best, worst) = (self.name(quick), self.name(slow));
        let result = match self.trials.len() {
            2 => say!(
                lang,
                "{best} took {fewest}, and {worst} took {most}{ratio}.",
                "{best}用了 {fewest}，{worst}用了 {most} 次{ratio}。"
            ),
            _ => say!(
                lang,
                "{best} was quickest, with {fewest}; {worst} was slowest, with {most}{ratio}.",
                "{best}最快，只用 {fewest}；{worst}最慢，用了 {most} 次{ratio}。"
            ),
        };
        let reason = match self.settings[..] {
            _ if quick.options.method != Method::Perceptron || quick.options.kernel.is_some() => {
                None
            }
            [only] if only.name == "step" => self.creep_and_overshoot(quick),
            [only] if only.name == "init" => self.nearness(subject, quick),
            _ => None,
        };
        lang.paragraph(&[result].into_iter().chain(reason).collect_vec())
    }

    fn tie(&self) -> String {
        let (lang, all) = (self.lang, self.names(&self.trials));
        let each = counted(updates(self.trials[0]), UPDATES, lang);
        let ends = self.trials.iter().map(|trial| Some(trial.weights()?.concat()));
        // Under a kernel, each run's weights may belong to other rows.
        let is_comparable = !weighs_rows(&self.trials[0].options);
        let Some(ends) = ends.collect::<Option<Vec<_>>>().filter(|_| is_comparable) else {
            return say!(lang, "{all} each took {each}.", "{all}都用了 {each}。");
        };
        let parallel =
            ends.iter().all(|end| angle(end, &ends[0]).is_some_and(|it| it < SAME_DIRECTION));
        let from_zero = self.trials[0].resolved().init.iter().all(|&weight| weight == 0.0);
        let only_scales = from_zero && self.trials[0].options.method == Method::Perceptron;
        let ending = match (ends.iter().all_equal(), parallel) {
            (true, _) => lang.pick("and ended at the same weights", "得到的权向量也相同"),
            (_, true) if self.is_of("step") && only_scales => lang.pick(
                "and ended at the same boundary: from zero, the step only scales the answer",
                "得到的分界面也相同：从零向量出发时，步长只是把解向量按比例缩放",
            ),
            (_, true) => lang.pick("and ended at the same boundary", "得到的分界面也相同"),
            _ => lang.pick("but ended at different weights", "但得到的权向量不同"),
        };
        say!(lang, "{all} each took {each}, {ending}.", "{all}都用了 {each}，{ending}。")
    }

    fn creep_and_overshoot(&self, quick: &Trial) -> Option<String> {
        let step = |trial: &Trial| trial.options.step.iter().copied().exactly_one().ok();
        let steps: Vec<_> =
            self.trials.iter().map(|&it| Some((step(it)?, it))).collect::<Option<_>>()?;
        let ((_, smallest), (_, largest)) =
            steps.into_iter().minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option()?;
        let slower = |trial: &Trial| updates(trial) > updates(quick);
        let lang = self.lang;
        let crept =
            slower(smallest).then(|| say!(lang, "the smallest step crept", "步长太小，前进缓慢"));
        let overshot = distance(largest).zip(distance(quick)).filter(|(far, near)| slower(largest) && far > near).map(|(far, near)| {
            let each = counted(updates(largest), UPDATES, lang);
            let [far, near] = [far, near].map(measure);
            say!(
                lang,
                "the largest overshot: it took {each} and ended {far} from the start, where {near} was enough",
                "步长太大，则会越过解区：用了 {each}，终点距起点 {far}，而其实走 {near} 就够了"
            )
        });
        let both = crept.into_iter().chain(overshot).join(lang.pick(", and ", "；"));
        (!both.is_empty()).then(|| say!(lang, "{}.", "{}。", capitalized(&both)))
    }

    /// The widest separator runs through the solution cone, so the angle to it measures a start.
    fn nearness(&self, subject: &Subject, quick: &Trial) -> Option<String> {
        let axis = subject.widest(&quick.options)?.separator.to_f64();
        let angles = self
            .trials
            .iter()
            .filter_map(|&trial| Some((angle(&trial.resolved().init, &axis)?, trial)));
        let angles = angles.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let [(least, nearest), (next, _), ..] = angles[..] else { return None };
        let (lang, name) = (self.lang, self.name(nearest));
        let degrees = |angle: f64| {
            if angle < 10.0 { format!("{angle:.1}°") } else { format!("{angle:.0}°") }
        };
        let (least, next) = (degrees(least), degrees(next));
        (least != next).then_some(())?;
        Some(match std::ptr::eq(nearest, quick) {
            true => say!(
                lang,
                "The quickest also points nearest the solution cone: {least} from the widest separator, against {next} for the next.",
                "最快的这个初始权向量也最靠近解区：它与最大间隔解的夹角为 {least}，其次的是 {next}。"
            ),
            false => say!(
                lang,
                "Nearness did not decide: {name} points nearest the solution cone, {least} from the widest separator.",
                "快慢并不取决于远近：最靠近解区的是{name}，它与最大间隔解的夹角为 {least}。"
            ),
        })
    }

    /// The counts of the rule that corrects row by row and of the one that does not, if that is the comparison.
    fn rules(&self) -> Option<[Counts; 2]> {
        let of = |by_row| {
            self.trials
                .iter()
                .find(|it| it.options.supports().row_order == by_row && it.converged())
        };
        self.is_of("rule").then_some(())?;
        Some([of(true)?.run.counts, of(false)?.run.counts])
    }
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

/// Several comparisons of the two rules in one sentence, if that is what `groups` are.
pub(super) fn rules_overall(groups: &[Contest], lang: Lang) -> Option<String> {
    let pairs: Vec<_> = groups.iter().map(Contest::rules).collect::<Option<_>>()?;
    let all = Some(pairs.len()).filter(|&pairs| pairs > 1)?;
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
    Some(length(trial.weights()?.iter().flatten().zip(start).map(|(end, start)| end - start)))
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
