//! Reads findings as a reader would, and tests each sentence against the runs' JSON and the
//! samples. It shares no code with the findings, and refuses a sentence that it cannot read.

mod by_hand;
mod claims;

use itertools::Itertools;
use serde_json::Value;

use by_hand::{degrees, distance, widest};
pub use claims::CLAIMS;
use claims::{OUTCOMES, Test};

pub struct Run<'a> {
    /// What each of its varying settings is called.
    pub names: Vec<&'static str>,
    pub json: &'a Value,
}

pub struct Checker<'a> {
    pub classes: &'a [Vec<[i32; 2]>; 2],
    pub held_out: bool,
    pub runs: Vec<Run<'a>>,
}

/// The runs that a sentence is about.
pub struct Scope<'a> {
    all: &'a Checker<'a>,
    runs: Runs<'a>,
}

type Runs<'a> = Vec<&'a Run<'a>>;

impl<'a> Checker<'a> {
    /// The claims that were made, or the first fault.
    pub fn check(&'a self, findings: &[String]) -> Result<Vec<&'static str>, String> {
        let (mut claims, mut endings) = (Vec::new(), 0);
        if !findings.iter().all_unique() {
            return Err("a finding is given twice".into());
        }
        for (place, finding) in findings.iter().enumerate() {
            let finding = finding.to_lowercase();
            // A finding may begin with the other setting's value: "Batch rule: …".
            let (context, rest) = finding.split_once(": ").unwrap_or_default();
            let within = self.runs.iter().filter(|run| run.is_called(context)).collect_vec();
            let (runs, mut text) = match within.is_empty() {
                true => (self.runs.iter().collect(), finding.as_str()),
                false => (within, rest),
            };
            // The proof that follows is the library's, and is tested there.
            if text.starts_with("no solution exists") {
                text = "no solution exists";
            }
            let scope = Scope { all: self, runs };
            for sentence in text.trim_end_matches('.').split(". ") {
                let read = |(at, (pattern, _)): (usize, &(&str, Test))| {
                    Some((at, gaps(pattern, sentence)?))
                };
                let skipped = if place == 0 { 0 } else { OUTCOMES };
                let (at, gaps) =
                    CLAIMS.iter().enumerate().skip(skipped).find_map(read).ok_or(sentence)?;
                if !CLAIMS[at].1(&scope, &gaps) || (place == 0) != (at < OUTCOMES) {
                    return Err(format!("untrue or out of place: {sentence}"));
                }
                endings += usize::from(at < OUTCOMES);
                claims.push(CLAIMS[at].0);
            }
        }
        let ending = |run: &Run| (run.json["outcome"].to_string(), run.diverged(), run.met_limit());
        match self.runs.iter().map(ending).unique().count() == endings {
            true => Ok(claims),
            false => Err("the outcome leaves a run out".into()),
        }
    }
}

impl<'a> Scope<'a> {
    fn those(&self, condition: impl Fn(&Run<'a>) -> bool) -> Runs<'a> {
        self.runs.iter().copied().filter(|run| condition(run)).collect()
    }

    /// Whether some words name just these runs.
    fn are(&self, words: &str, runs: Runs) -> bool {
        let [some, all] = [runs.len(), self.runs.len()];
        let words = words.rsplit_once("of those that finished, ").map_or(words, |it| it.1);
        let words = words.rsplit_once("of those that left errors, ").map_or(words, |it| it.1);
        let words = words.trim_end_matches(" was").trim_end_matches(" tied for");
        if words == "every run"
            || words == "both runs" && all == 2
            || words == format!("all {all} runs")
            || all == 1
        {
            return some == all;
        } else if let Some(value) = words.strip_prefix("every run with ") {
            return some == self.those(|run| run.is_called(value)).len()
                && runs.iter().all(|run| run.is_called(value));
        } else if words.ends_with(&format!(" of the {all} runs")) {
            return figure(words) == some as f64;
        }
        let names =
            items(words.trim_start_matches("the runs with ").trim_start_matches("the run with "));
        let fits = |name: &String, run: &Run| {
            let whole = format!("{} ({})", run.names[0], run.names[run.names.len() - 1]);
            run.is_called(name) || name.replace("the ", "") == whole
        };
        names.len() == some
            && names.iter().zip(runs).all(|(name, run)| {
                fits(name, run) && self.those(|other| fits(name, other)).len() == 1
            })
    }

    fn is_one(&self, words: &str) -> bool {
        self.are(words, self.by_updates()[0][..1].to_vec())
    }

    /// The subject is the runs that ended so, and any counts that follow are theirs.
    fn ended(&self, gaps: &[&str], ending: fn(&Run<'a>) -> bool) -> bool {
        let (runs, rest) = (self.those(ending), gaps[1..].concat());
        let counts = |key| runs.iter().map(move |run| run.count(key));
        let after = rest.split_once(" after ").map(|it| figure(it.1));
        let errors = rest.split_once(", with ").or(rest.split_once(" left ")).map(|it| it.1);
        let errors = errors.map(|it| (figure(it), figure(it.rsplit(" to ").next().unwrap())));
        !runs.is_empty()
            && after.is_none_or(|after| counts("updates").all(|it| it == after))
            && errors.is_none_or(|told| counts("errors").minmax().into_option() == Some(told))
            && self.are(gaps[0], runs)
    }

    fn is_data(&self, words: &str) -> bool {
        words.starts_with(if self.all.held_out { "the training rows" } else { "the data" })
    }

    /// Of rows that are held out at random the checker knows nothing, and takes the runs' word.
    fn is_separable(&self) -> bool {
        match self.all.held_out {
            true => self.all.runs.iter().any(|run| run.is("separated")),
            false => widest(self.all.classes).is_some(),
        }
    }

    /// The gaps are the least runs, their value, the greatest runs and theirs.
    fn ranks(&self, runs: Runs<'a>, value: impl Fn(&Run<'a>) -> f64, gaps: &[&str]) -> bool {
        let ends = ends(&runs, &value);
        value(ends[0][0]) < value(ends[1][0])
            && ends
                .into_iter()
                .zip(gaps.chunks(2))
                .all(|(runs, gaps)| value(runs[0]) == figure(gaps[1]) && self.are(gaps[0], runs))
    }

    fn by_updates(&self) -> [Runs<'a>; 2] {
        ends(&self.those(Run::finished), |run| run.count("updates"))
    }

    fn fewest_updates(&self) -> f64 {
        self.by_updates()[0][0].count("updates")
    }

    fn race(&self, gaps: &[&str]) -> bool {
        let ratio = gaps[3].split_once("about ").map(|it| figure(it.1));
        ratio.is_none_or(|ratio| ratio == (figure(gaps[3]) / figure(gaps[1])).round())
            && self.runs.iter().map(|run| run.set("method")).all_equal()
            && self.ranks(self.those(Run::finished), |run| run.count("updates"), gaps)
    }

    fn tie(&self, gaps: &[&str]) -> bool {
        self.are(gaps[0], self.those(|run| run.count("updates") == figure(gaps[1])))
    }

    fn parallel(&self) -> bool {
        self.runs.iter().all(|run| degrees(&run.weights(), &self.runs[0].weights()) < 1e-4)
    }

    fn crept(&self) -> bool {
        ends(&self.runs, Run::step)[0][0].count("updates") > self.fewest_updates()
    }

    fn overshot(&self, gaps: &[&str]) -> bool {
        let gone = |run: &Run| distance(&run.weights(), &run.start());
        let (largest, [quickest, _]) = (ends(&self.runs, Run::step)[1][0], self.by_updates());
        let enough = gone(ends(&quickest, gone)[1][0]);
        let is_near = |value: f64, gap| (value - figure(gap)).abs() <= 1e-3 * value;
        largest.count("updates") > self.fewest_updates()
            && gone(largest) > enough
            && is_near(gone(largest), gaps[0])
            && is_near(enough, gaps[1])
    }

    /// The start nearest the widest separator, which must be at the angle given.
    fn nearest(&self, told: &str) -> Runs<'a> {
        let axis = widest(self.all.classes).unwrap();
        let angle = |run: &Run| degrees(&run.start(), &axis);
        let [nearest, _] = ends(&self.those(|run| angle(run).is_finite()), angle);
        assert!((angle(nearest[0]) - figure(told)).abs() <= 0.501 && nearest.len() == 1);
        nearest
    }

    /// Each single-sample run with its batch partner.
    fn pairs(&self) -> Vec<[&'a Run<'a>; 2]> {
        let of = |rule: &str| self.those(|run| run.set("rule") == rule && run.finished());
        of("single").into_iter().zip_eq(of("batch")).map(Into::into).collect()
    }

    fn open(&self) -> Runs<'a> {
        self.those(|run| !run.is("separated") && !run.diverged())
    }

    fn errors(&self, gaps: &[&str]) -> bool {
        self.ranks(self.open(), |run| run.count("errors"), gaps)
    }

    /// "step 3 in 2", for each value that did best alone in some of so many comparisons.
    fn wins_over(&self, axis: usize) -> (usize, Vec<String>) {
        let groups = self.runs.iter().copied().into_group_map_by(|run| run.names[1 - axis]);
        let merit = |run: &Run| {
            if run.finished() { run.count("updates") } else { 1e9 + run.count("errors") }
        };
        let winners = groups
            .values()
            .filter_map(|runs| ends(runs, merit)[0].iter().copied().exactly_one().ok());
        let wins = winners.counts_by(|run| run.names[axis]);
        (
            groups.len(),
            wins.iter().map(|(name, wins)| format!("{name} in {wins}")).sorted().collect(),
        )
    }

    fn wins(&self, comparisons: &str, title: &str) -> Vec<String> {
        let stem = if title == "keep" { "weights" } else { title };
        let is_about = |&axis: &usize| self.runs.iter().any(|run| run.names[axis].contains(stem));
        let mut about = (0..2).filter(is_about).map(|axis| self.wins_over(axis));
        about.find(|(groups, _)| *groups as f64 == figure(comparisons)).unwrap().1
    }
}

impl Run<'_> {
    fn is_called(&self, name: &str) -> bool {
        self.names.contains(&name.trim_start_matches("the "))
    }

    fn is(&self, outcome: &str) -> bool {
        self.json["outcome"] == outcome
    }

    fn set(&self, setting: &str) -> &Value {
        &self.json["settings"][setting]
    }

    fn count(&self, key: &str) -> f64 {
        self.json[key].as_f64().unwrap()
    }

    fn finished(&self) -> bool {
        self.is("separated") && self.json["finished_by"] != "solver"
    }

    fn diverged(&self) -> bool {
        self.json["diverged"] == true
    }

    fn died_away(&self) -> bool {
        self.json["stopped_by"] == "step"
    }

    fn limit(&self) -> Option<(&str, f64)> {
        let of = |key| Some((key, self.set(&format!("max_{key}")).as_f64()?));
        of("updates").or(of("passes"))
    }

    fn met_limit(&self) -> bool {
        self.is("limit") && self.limit().is_some() && !self.died_away()
    }

    fn is_sure(&self) -> bool {
        self.set("method") == "perceptron" && self.set("decay") != "exp"
    }

    fn step(&self) -> f64 {
        self.set("step")[0].as_f64().unwrap()
    }

    fn start(&self) -> Vec<f64> {
        (0..3).map(|at| self.set("init")[at].as_f64().unwrap_or(0.0)).collect()
    }

    fn weights(&self) -> Vec<f64> {
        serde_json::from_value(self.json["weights"].clone()).unwrap()
    }

    fn accuracy(&self) -> f64 {
        (self.json["test"]["accuracy"].as_f64().unwrap() * 1000.0).round() / 10.0
    }
}

/// The words that stand in a pattern's gaps, if the sentence has its form.
fn gaps<'s>(pattern: &str, sentence: &'s str) -> Option<Vec<&'s str>> {
    let Some((fixed, pattern)) = pattern.split_once('_') else {
        return (pattern == sentence).then(Vec::new);
    };
    let rest = sentence.strip_prefix(fixed)?;
    let mut cuts = (0..=rest.len()).filter(|&at| rest.is_char_boundary(at));
    cuts.find_map(|at| Some([vec![&rest[..at]], gaps(pattern, &rest[at..])?].concat()))
}

/// The items of "a, b (c, d) and e".
fn items(list: &str) -> Vec<String> {
    let (mut items, mut depth) = (vec![String::new()], 0);
    for letter in list.replace(" and ", ", ").chars() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        match (letter, depth) {
            (',', 0) => items.push(String::new()),
            _ => items.last_mut().unwrap().push(letter),
        }
    }
    items.iter().map(|item| item.trim().into()).collect()
}

/// The number that some words begin with.
fn figure(words: &str) -> f64 {
    let number = words.split([' ', '%', ';']).next().unwrap();
    number.replace(',', "").replace('−', "-").parse().unwrap_or(f64::NAN)
}

/// All the runs with the least value, and all with the greatest.
fn ends<'a>(runs: &[&'a Run<'a>], value: impl Fn(&Run<'a>) -> f64) -> [Runs<'a>; 2] {
    [f64::min, f64::max].map(|pick| {
        let end = runs.iter().map(|run| value(run)).reduce(pick);
        runs.iter().copied().filter(|run| Some(value(run)) == end).collect()
    })
}

fn side([single, batch]: [&Run; 2], key: &str) -> &'static str {
    let order = single.count(key).total_cmp(&batch.count(key));
    ["fewer", "as many", "more"][(order as i32 + 1) as usize]
}
