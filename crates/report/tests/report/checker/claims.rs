//! Each sentence that a finding may hold, with `_` for its gaps, and what makes it true.

use itertools::Itertools;

use super::by_hand::{distance, path};
use super::{Run, Scope, figure, items, side};

/// Whether a sentence is true, given the words in its gaps.
pub type Test = fn(&Scope, &[&str]) -> bool;

/// How many of the claims, at the head of the list, are outcomes.
pub const OUTCOMES: usize = 7;

pub const CLAIMS: &[(&str, Test)] = &[
    ("_ ended_ without separating _", |it, gaps| {
        it.ended(gaps, |run| run.is("fitted")) && it.is_data(gaps[2])
    }),
    ("_ separated _", |it, gaps| it.ended(gaps, Run::finished) && it.is_data(gaps[1])),
    ("_ ended_ with proof that no line separates _", |it, gaps| {
        it.ended(gaps, |run| run.is("not_separable")) && it.is_data(gaps[2]) && !it.is_separable()
    }),
    ("_ reached the limit_", |it, gaps| it.ended(gaps, |run| run.met_limit() && !run.diverged())),
    ("_ had not come to an end_", |it, gaps| {
        it.ended(gaps, |run| run.is("limit") && run.limit().is_none() && !run.diverged())
    }),
    ("_ diverged_: the step is too large", |it, gaps| it.ended(gaps, Run::diverged)),
    ("_ came to a halt_: the step died away", |it, gaps| {
        it.ended(gaps, |run| run.is("limit") && run.died_away())
    }),
    ("to keep a decaying step alive, set a minimum with min-step", |it, _| {
        it.runs.iter().any(|run| run.died_away()) && (it.all.held_out || it.is_separable())
    }),
    ("no solution exists_", |it, _| !it.is_separable() && !it.all.held_out),
    ("the data is separable, so a run that met its limit was only too slow", |it, _| {
        it.is_separable() && it.those(Run::met_limit).iter().all(|run| run.is_sure())
    }),
    ("the data is separable, so _ would have finished with a higher limit", |it, gaps| {
        it.is_separable() && it.are(gaps[0], it.those(|run| run.met_limit() && run.is_sure()))
    }),
    ("_ returned the last weights, since their mean does not pass every row", |it, gaps| {
        let is_last =
            |run: &Run| run.set("keep") == "average" && run.json["weights_from"] == "last";
        it.are(gaps[0], it.those(|run| run.finished() && is_last(run)))
    }),
    ("_ was quickest, with _; _ slowest, with _", |it, gaps| it.race(gaps) && it.is_one(gaps[0])),
    ("_ tied for quickest, with _; _ slowest, with _", |it, gaps| {
        it.race(gaps) && !it.is_one(gaps[0])
    }),
    ("_ each took _, and ended at the same weights", |it, gaps| {
        it.tie(gaps) && it.runs.iter().map(|run| run.weights()).all_equal()
    }),
    ("_ each took _, but ended at different weights", |it, gaps| it.tie(gaps) && !it.parallel()),
    (
        "_ each took _, and ended at the same boundary: from zero, the step only scales_",
        |it, gaps| {
            let unscaled =
                |run: &&Run| run.weights().iter().map(|it| it / run.step()).collect_vec();
            let ends = it.runs.iter().map(unscaled).collect_vec();
            it.tie(gaps) && ends.iter().all(|end| distance(end, &ends[0]) < 1e-9)
        },
    ),
    ("_ each took _, and ended at the same boundary", |it, gaps| it.tie(gaps) && it.parallel()),
    ("_ took _, and _ took _", |it, gaps| it.race(gaps) && it.those(Run::finished).len() == 2),
    (
        "the smallest step crept, and the largest step overshot: it ended _ from the start, where _",
        |it, gaps| it.crept() && it.overshot(gaps),
    ),
    ("the smallest step crept", |it, _| it.crept()),
    ("the largest step overshot: it ended _ from the start, where _", |it, gaps| it.overshot(gaps)),
    ("nearness did not decide: _ points nearest the solution cone, _°_", |it, gaps| {
        let nearest = it.nearest(gaps[1]);
        it.are(gaps[0], nearest.clone()) && nearest[0].count("updates") > it.fewest_updates()
    }),
    ("_ also points nearest the solution cone: _°_", |it, gaps| {
        let (nearest, [quickest, _]) = (it.nearest(gaps[1]), it.by_updates());
        let is_named =
            gaps[0] == "the quickest" && quickest.len() == 1 || it.are(gaps[0], nearest.clone());
        is_named && nearest[0].count("updates") == it.fewest_updates()
    }),
    (
        "beside the batch rule, the single-sample rule needed _ checks (_ against _) and _ updates (_ against _)",
        |it, gaps| {
            let pair = it.pairs()[0];
            ["checks", "updates"].iter().zip(gaps.chunks(3)).all(|(key, gaps)| {
                gaps[0] == side(pair, key)
                    && [1, 2].map(|at| figure(gaps[at])) == pair.map(|it| it.count(key))
            })
        },
    ),
    (
        "beside the batch rule in _ pairs of runs, the single-sample rule needed _; it needed _",
        |it, gaps| {
            let is_tally = |text: &str, key: &str| {
                let sides = it.pairs().into_iter().map(|pair| side(pair, key)).counts();
                let tally = sides.iter().map(|(side, pairs)| format!("{side} in {pairs}")).sorted();
                items(&text.replace(&format!(" {key}"), "")).into_iter().sorted().eq(tally)
            };
            figure(gaps[0]) == it.pairs().len() as f64
                && is_tally(gaps[1], "checks")
                && is_tally(gaps[2], "updates")
        },
    ),
    ("_ left the fewest errors (_), and _ the most (_)", |it, gaps| it.errors(gaps)),
    ("_ left _, and _ left _", |it, gaps| it.errors(gaps) && it.open().len() == 2),
    ("the solver gave the weights for _", |it, gaps| {
        it.are(
            gaps[0],
            it.those(|run| {
                !run.is("separated")
                    && ["solver", "widest"].iter().any(|&it| run.json["weights_from"] == it)
            }),
        )
    }),
    ("test accuracy ran from _ with _ to _ with _", |it, gaps| {
        it.ranks(it.runs.clone(), Run::accuracy, &[gaps[1], gaps[0], gaps[3], gaps[2]])
    }),
    ("test accuracy was _", |it, gaps| it.runs.iter().all(|run| run.accuracy() == figure(gaps[0]))),
    ("in _ comparisons by _, no value did best alone", |it, gaps| {
        it.wins(gaps[0], gaps[1]).is_empty()
    }),
    ("in _ comparisons by _, the best (_) was _", |it, gaps| {
        let told = items(gaps[3].split(", with a tie").next().unwrap());
        told.iter()
            .map(|it| it.trim_start_matches("the "))
            .sorted()
            .eq(it.wins(gaps[0], gaps[1]).iter())
    }),
    ("the zoom shows a cycle of _ updates, from update _ to _: each time round, _", |it, gaps| {
        let [length, from, to] = [0, 1, 2].map(|at| figure(gaps[at]) as usize);
        let drift = gaps[3].strip_prefix("the bias drifts by ").map_or(0.0, figure) as i32;
        let path = path(it.all.classes, to);
        let repeats = |length: usize, drift: i32| {
            (from..=to - length)
                .all(|at| path[at + length] == [path[at][0] + drift, path[at][1], path[at][2]])
        };
        it.all.held_out || repeats(length, drift) && !(1..length).any(|shorter| repeats(shorter, 0))
    }),
];
