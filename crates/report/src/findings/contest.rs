//! Sorts runs into contests, in each of which one setting varies.

use std::cmp::Reverse;

use itertools::Itertools;
use rosenblatt_runner::{Setting, Trial};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{and_list, capitalized};
use rosenblatt_text::say;

use super::{Runs, race, updates};

/// More contests over one setting than this are summed up in one sentence.
const MOST_CONTESTS: usize = 3;

impl<'a> Runs<'a> {
    /// Several methods have too little in common to be compared setting by setting.
    pub(super) fn are_one_contest(&self) -> bool {
        self.settings.len() <= 1 || self.trials.len() == 2 || !self.are_alike()
    }

    /// One finding for each contest that shows anything.
    pub(super) fn contests(&self) -> Vec<String> {
        if self.are_one_contest() {
            return self.claims(self).iter().map(|it| capitalized(it)).collect();
        }
        // The setting with the most values is what the experiment is about.
        let values =
            |it: &Setting| self.trials.iter().unique_by(|run| it.text(&run.options)).count();
        let mut findings = Vec::new();
        let mut has_rival = vec![false; self.trials.len()];
        for &setting in self.settings.iter().sorted_by_cached_key(|it| Reverse(values(it))) {
            let groups = self.groups(setting);
            groups.iter().flatten().for_each(|&at| has_rival[at] = true);
            findings.extend(self.tell(&groups.iter().map(|it| self.among(it)).collect_vec()));
        }
        // A run that differs from all others in several ways is set against the first.
        for at in (1..self.trials.len()).filter(|&at| !has_rival[at]).take(MOST_CONTESTS) {
            findings.extend(self.tell(&[self.among(&[0, at])]));
        }
        findings
    }

    fn among(&self, places: &[usize]) -> Self {
        Self::new(self.subject, places.iter().map(|&at| self.trials[at]).collect(), self.lang)
    }

    /// The places of the runs that differ in `setting` alone.
    fn groups(&self, setting: &Setting) -> Vec<Vec<usize>> {
        let others = self.settings.iter().filter(|&&other| other != setting);
        let key =
            |&at: &usize| others.clone().map(|it| it.text(&self.trials[at].options)).join(" ");
        let groups = (0..self.trials.len()).into_group_map_by(key).into_values();
        groups.filter(|group| group.len() > 1).sorted().collect()
    }

    /// The findings of the contests over one setting, each headed by its other settings.
    fn tell(&self, contests: &[Self]) -> Vec<String> {
        let lang = self.lang;
        if let Some(tally) = race::rules_overall(contests) {
            return vec![tally];
        }
        if contests.len() > MOST_CONTESTS {
            return winners(contests).into_iter().collect();
        }
        let apart = Setting::varying(contests.iter().map(|it| &it.trials[0].options));
        let finding = |contest: &Self| {
            let (claims, options) = (contest.claims(self)?, &contest.trials[0].options);
            let mut context = self.settings.clone();
            context.retain(|it| apart.contains(it) || Setting::changed(options).contains(it));
            context.retain(|it| !contest.settings.contains(it));
            let context = Setting::phrases(&context, &contest.trials[0].as_run(), lang);
            let placed = say!(lang, "{context}: {claims}", "{context}：{claims}");
            Some(capitalized(if context.is_empty() { &claims } else { &placed }))
        };
        contests.iter().filter_map(finding).collect()
    }

    /// Every claim that holds of this contest, which is part of `all`.
    fn claims(&self, all: &Self) -> Option<String> {
        let claims = [
            self.rules().or_else(|| self.race()),
            self.creep_and_overshoot(),
            self.nearness(),
            self.errors(all),
            self.tie(),
            self.accuracy(),
        ];
        let claims = claims.into_iter().flatten().enumerate();
        let claims =
            claims.map(|(at, it)| if at == 0 { it } else { capitalized(&it) }).collect_vec();
        (!claims.is_empty()).then(|| self.lang.paragraph(&claims))
    }
}

/// Over many contests, how often each value did best.
fn winners(contests: &[Runs]) -> Option<String> {
    let first = &contests[0];
    let (lang, setting) = (first.lang, first.settings.first()?);
    let merit = |it: &Trial| match it.converged() {
        true => (0, updates(it)),
        false => (1, it.run.errors as u64),
    };
    let winner = |contest: &Runs| {
        let best = contest.trials.iter().min_set_by_key(|trial| merit(trial));
        best.into_iter().exactly_one().ok().map(|trial| contest.name(trial))
    };
    let wins = contests.iter().filter_map(winner).counts();
    let ties = count((contests.len() - wins.values().sum::<usize>()) as u64);
    let ranked = wins.into_iter().sorted_by_key(|(name, wins)| (Reverse(*wins), name.clone()));
    let ranked = ranked.map(|(name, wins)| (name, count(wins as u64)));
    let ranked = ranked.map(|(name, wins)| say!(lang, "{name} in {wins}", "{name}有 {wins} 组"));
    let (ranked, all) = (and_list(&ranked.collect_vec(), lang), count(contests.len() as u64));
    let title = lang.of(setting.label).to_lowercase();
    if ranked.is_empty() {
        return Some(say!(
            lang,
            "In {all} comparisons by {title}, no value did best alone.",
            "在 {all} 组关于{title}的比较中，没有哪个取值单独胜出。"
        ));
    }
    let ties = match ties.as_str() {
        "0" => String::new(),
        _ => say!(lang, ", with a tie in {ties}", "；另有 {ties} 组并列"),
    };
    Some(say!(
        lang,
        "In {all} comparisons by {title}, the best (the quickest to finish, or else the one with \
         fewest errors) was {ranked}{ties}.",
        "在 {all} 组关于{title}的比较中，表现最好的（最快完成的；都未完成则取错误最少的）：{ranked}{ties}。"
    ))
}
