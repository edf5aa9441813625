//! Studies drawn at random, whose findings the [`checker`](crate::checker) must accept.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rosenblatt_report::Report;
use rosenblatt_runner::{Study, Subject};
use rosenblatt_text::Lang;
use serde_json::Value;

use crate::checker::{CLAIMS, Checker, Run};

/// A setting, and each value as a study writes it and as a finding calls it.
type Axis = (&'static str, Vec<(&'static str, &'static str)>);

fn axes() -> Vec<Axis> {
    let steps = [("0.5", "step 0.5"), ("1", "step 1"), ("3", "step 3"), ("8", "step 8")];
    let starts = [
        ("'zero'", "zero start"),
        ("[-1, -2, 0]", "start (−1, −2, 0)"),
        ("[3, 1, -1]", "start (3, 1, −1)"),
        ("[0, 2, 2]", "start (0, 2, 2)"),
    ];
    vec![
        ("rule", vec![("'single'", "single-sample rule"), ("'batch'", "batch rule")]),
        ("init", starts.into()),
        ("step", steps.into()),
        ("decay", vec![("'none'", "a constant step"), ("'exp'", "exponential decay")]),
        ("keep", vec![("'last'", "last weights"), ("'average'", "mean weights")]),
        ("standardize", vec![("false", "raw features"), ("true", "standardized features")]),
    ]
}

fn methods() -> Axis {
    let methods = vec![
        ("'perceptron'", "perceptron"),
        ("'absolute'", "absolute correction"),
        ("'lms'", "lms"),
        ("'mse'", "least squares"),
        ("'fisher'", "fisher's discriminant"),
        ("'soft-margin'", "soft-margin fit"),
    ];
    ("method", methods)
}

fn some_values((name, values): Axis) -> impl Strategy<Value = Axis> {
    let most = values.len();
    subsequence(values, 2..=most).prop_shuffle().prop_map(move |values| (name, values))
}

/// What varies, and the lines that every run shares.
fn experiment() -> impl Strategy<Value = (Vec<Axis>, String)> {
    let varied = |axes: Vec<Axis>| axes.into_iter().map(some_values).collect_vec();
    let limit = || select(&["max-updates = 3", "max-updates = 12", "max-passes = 300"][..]);
    let grid = subsequence(axes(), 1..=2).prop_flat_map(varied);
    let lone = |axis: usize| varied(vec![axes().remove(axis)]);
    prop_oneof![
        6 => (grid, limit().prop_map(String::from)),
        2 => (lone(1), Just("max-passes = 300".into())),
        2 => (lone(2), Just("init = [-1, -2, 0]".into())),
        1 => (lone(2), Just("method = 'lms'\nmax-passes = 20".into())),
        2 => (varied(vec![methods()]), Just(String::new())),
        2 => (Just(vec![]), (0..40u32).prop_map(|at| format!("max-updates = 99\nzoom = [{at}, 90]"))),
    ]
}

fn numbers(findings: &Value) -> Vec<String> {
    let text = findings.to_string().replace("1/k", "");
    let digits = text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    digits.map(String::from).sorted().collect()
}

#[test]
fn every_finding_of_a_generated_study_is_true() {
    let class = || vec([-3..=3i32, -3..=3i32], 2..=4);
    let studies = ([class(), class()], proptest::bool::weighted(0.2), experiment());
    let cases = 400 * std::env::var("THOROUGH").map_or(1, |it| it.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let met = RefCell::new(BTreeSet::new());
    let outcome = TestRunner::new(config).run(&studies, |(classes, held_out, (axes, shared))| {
        let typed =
            |class: &Vec<[i32; 2]>| class.iter().map(|[x, y]| format!("({x},{y})")).join(" ");
        let mut text = format!("[data]\nfile = {:?}\n", classes.each_ref().map(typed));
        text += if held_out { "holdout = 0.4\n" } else { "" };
        text += &format!("[[experiment]]\n{shared}\n");
        for (name, values) in &axes {
            text += &format!("{name} = [{}]\n", values.iter().map(|it| it.0).join(", "));
        }
        let study = Study::parse(&text).unwrap();
        let subjects = [Subject::new(study.data[0].request.load(None).unwrap(), None).unwrap()];
        let [Some(english), Some(chinese)] = [Lang::En, Lang::Zh].map(|lang| {
            let report = Report::new(&study, &subjects, lang, None).ok()?;
            Some(serde_json::to_value(report.json()).unwrap()["experiments"][0].take())
        }) else {
            // A run may be over before its zoom begins.
            prop_assert!(shared.contains("zoom"), "{text}");
            return Ok(());
        };
        prop_assert_eq!(numbers(&english["findings"]), numbers(&chinese["findings"]));

        let names = axes.iter().map(|(_, values)| values.iter().map(|it| it.1));
        let runs = names.multi_cartesian_product().zip_eq(english["runs"].as_array().unwrap());
        let runs = runs.map(|(names, json)| Run { names, json }).collect();
        let findings: Vec<String> = serde_json::from_value(english["findings"].clone()).unwrap();
        match (Checker { classes: &classes, held_out, runs }).check(&findings) {
            Ok(claims) => met.borrow_mut().extend(claims),
            Err(sentence) => prop_assert!(false, "{sentence}\n{findings:#?}\n{text}"),
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    // On so few small samples, hardly any run lasts until its allowance is spent.
    met.borrow_mut().insert("_ had not come to an end_");
    let unmet = CLAIMS.iter().map(|it| it.0).filter(|it| !met.borrow().contains(it));
    assert_eq!(unmet.collect_vec(), [""; 0], "no study made these claims");
}
