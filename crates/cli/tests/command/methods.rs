//! The perceptron's relatives, and the books' conventions.

use serde_json::json;

use crate::{Desk, assert_has, clusters};

const EVERY_METHOD: [&str; 9] = [
    "--method absolute",
    "--method relaxation",
    "--method lms --max-passes 300",
    "--method mse",
    "--method ho-kashyap",
    "--method fisher",
    "--kernel linear",
    "--kernel poly --degree 2",
    "--kernel gauss",
];

fn desk() -> Desk {
    Desk::new()
        .with("six.csv", "u,v,class\n0,2,a\n1,2,a\n2,1,a\n-3,1,b\n-2,-1,b\n-3,-2,b\n")
        .with("three.csv", "u,v,class\n3,3,a\n4,3,a\n1,1,b\n")
        .with("cross.csv", "u,v,class\n0,1,a\n0,-1,a\n1,0,b\n-1,0,b\n")
        .with("line.csv", "u,v,class\n1,1,a\n2,2,a\n3,3,b\n5,5,b\n")
        .with("animals.csv", &clusters())
}

/// The output with single spaces, so that a row of a table can be quoted.
fn squeezed(desk: &Desk, words: &str) -> String {
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    desk.text(words).lines().map(line).collect()
}

#[test]
fn the_working_is_the_hand_calculation() {
    let desk = desk();
    for (words, parts) in [
        (
            "six.csv --method mse",
            &["bias 3/44 29/176", "a = (5/22, 17/44, 25/132)", "Ya = (20/33,"][..],
        ),
        (
            "six.csv --method fisher",
            &["m₁ = (1, 5/3)", "u 8/3 -4/3", "w = (51/28, 25/28)", "θ = -15/14"],
        ),
        ("square --method fisher", &["S is singular"]),
        ("line.csv --method fisher", &["w = (-1/2, -1/2), the shortest solution", "S is singular"]),
        (
            "xor --method ho-kashyap",
            &["bias 3/4 -1/4", "0 (0, 0, 0) (1, 1, 1, 1) (-1, -1, -1, -1)", "Proof"],
        ),
        ("three.csv --method absolute", &["2 1 3 -7 3 (-2, 0, 0)"]),
        (
            "three.csv --method relaxation --max-passes 1",
            &["margin 1", "2 1 3 -7/19 1 26/57 (-23/57, -17/57, -17/57)"],
        ),
        (
            "six.csv --method lms --step 0.1 --init 1,0,0 --max-passes 1",
            &["5 1 5 0.2 0.1 0.08 (0.72, 0.76, -0.12)"],
        ),
        ("three.csv --kernel linear", &["1 18 21 6", "(2, 0, 5) (-3, 1, 1)", "-3 + u + v > 0"]),
        ("cross.csv --kernel hermite --degree 2 --no-bias", &["1 45 5 9 9", "-32·u² + 32·v² > 0"]),
    ] {
        assert_has(&squeezed(&desk, &format!("train {words} --trace")), parts);
    }
    let fit = desk.json("train six.csv --method mse");
    assert_eq!(fit["working"]["weights"], json!([["5/22", "17/44", "25/132"]]));
    let dual = desk.json("train three.csv --kernel linear --trace");
    assert_eq!((&dual["alpha"], &dual["bias"]), (&json!([2, 0, 5]), &json!(-3)));
    assert_eq!(dual["trace"][2]["alpha"], json!([1, 0, 1]));
    assert!(desk.text("train three.csv --kernel linear --trace --format latex").is_ascii());
}

#[test]
fn an_ending_says_no_more_than_is_known() {
    let desk = desk();
    assert_eq!(desk.json("train xor --method mse")["outcome"], "fitted");
    assert!(!desk.text("train xor --method mse").contains("not linearly"));
    assert_has(&desk.text("train six.csv --method lms --step 1"), &["LMS diverged", "smaller"]);
    assert_has(
        &desk.text("train xor --kernel poly"),
        &["not separable under this kernel", "midpoint"],
    );
    assert_has(&desk.text("train six.csv --method lms"), &["went on in floating point"]);
}

#[test]
fn what_was_chosen_is_printed_and_repeats_the_run() {
    let desk = desk();
    let words = "train six.csv --method lms --max-passes 3";
    let first = desk.json(&format!("{words} --init random --seed 4"));
    let list = |key: &str| first["settings"][key].to_string();
    let again = desk.json(&format!("{words} --init {} --step {}", list("init"), list("step")));
    assert_eq!(first["weights"], again["weights"]);
    assert_has(&squeezed(&desk, words), &["Chosen step 0.009"]);
    assert_has(&squeezed(&desk, "train xor --kernel gauss"), &["Chosen γ = 2"]);
}

#[test]
fn an_option_is_refused_only_if_no_run_takes_it() {
    let desk = desk();
    desk.refuses("train square --method mse --step 2", &["--step does not apply", "mse"]);
    desk.refuses("train square --method fisher --no-bias", &["--no-bias does not apply"]);
    desk.refuses("sweep square --method mse,fisher --step 2", &["--step does not apply"]);
    let runs = desk.json("sweep square --step 1 --step 2 --method perceptron,mse,relaxation");
    let settings = runs.as_array().unwrap().iter().map(|run| &run["settings"]);
    let settings: Vec<_> =
        settings.map(|it| json!([it["method"], it["step"][0], it["margin"]])).collect();
    let wanted = json!([
        ["perceptron", 1.0, 0.0],
        ["mse", null, null],
        ["relaxation", 1.0, 1.0],
        ["perceptron", 2.0, 0.0],
        ["relaxation", 2.0, 1.0]
    ]);
    assert_eq!(json!(settings), wanted);
    let fractional =
        desk.json("train square --margin 0 --init 1,1,1 --method relaxation --max-passes 1");
    assert_eq!(fractional["settings"]["margin"], 0.0);
}

#[test]
fn the_bias_may_be_written_last() {
    let desk = desk();
    let first = desk.json("train square --init -1,-2,0 --step 3,1,2 --max-updates 1 -o first.json");
    let words = "train square --bias-last --init -2,0,-1 --step 1,2,3 --max-updates 1 -o last.json";
    assert_eq!(desk.json(words), first);
    assert_eq!(desk.read("last.json"), desk.read("first.json"));
    assert_has(
        &desk.text(&format!("{words} --trace")),
        &["y₁ = (0, 0, 1)", "(-2, 0, 2), bias last", "-2·x1 + 2 > 0"],
    );
    let go_on = "train xor --from first.json --max-updates 3";
    assert_eq!(desk.json(&format!("{go_on} --bias-last")), desk.json(go_on));
}

#[test]
fn a_trace_may_have_a_row_for_each_visit_or_pass() {
    let desk = desk();
    let visits = desk.json("train square --trace=visits");
    assert_eq!(
        visits["trace"].as_array().unwrap().len() as u64,
        1 + visits["checks"].as_u64().unwrap()
    );
    assert_eq!(visits["trace"][2]["passed"], 2);
    assert_has(&squeezed(&desk, "train square --trace=passes"), &["1 2\n2 2\n3 1\n4 0\n"]);
    assert_eq!(desk.json("train square --trace=passes")["per_pass"][2]["most"], 1);
    desk.refuses("train square --rule batch --trace=visits", &["one by one"]);
}

#[test]
fn targets_stay_with_their_rows() {
    let desk = desk()
        .with("gaps.csv", "u,v,class\n0,0,a\n1,,a\n0,1,a\n1,1,a\n5,5,b\n6,5,b\n5,7,b\n,7,b\n");
    let words = "train gaps.csv --missing drop --method mse --targets";
    let targets = |more: &str| {
        desk.json(&format!("{words} 1,2,3,4,5,6,7,8 {more}"))["settings"]["targets"].clone()
    };
    assert_eq!(targets(""), json!([1.0, 3.0, 4.0, 5.0, 6.0, 7.0]));
    assert_eq!(targets("--holdout 0.3"), json!([1.0, 3.0, 6.0, 7.0]));
    desk.refuses(&format!("{words} 1,2,3,4,5,6"), &["each of the 8 rows"]);
}

#[test]
fn every_method_is_saved_and_traced() {
    let desk = desk();
    for (method, data) in EVERY_METHOD.iter().flat_map(|it| [(it, "six.csv"), (it, "animals.csv")])
    {
        let words = format!("train {data} {method}");
        let trained = desk.json(&format!("{words} --test {data} -o model.json"));
        let predicted = desk.json(&format!("predict model.json {data}"));
        assert_eq!((&trained["errors"], &predicted["accuracy"]), (&json!(0), &json!(1)), "{words}");
        assert_eq!(trained["test"]["confusion"], predicted["confusion"]);

        let table = desk.text(&format!("{words} --trace --format csv"));
        let fields = |line: &str| line.split(',').count();
        assert!(
            table.lines().all(|line| fields(line) == fields(table.lines().next().unwrap())),
            "{words}"
        );
    }
    assert_has(&desk.read("model.json"), &["\"version\": 2", "\"gauss\""]);
    desk.refuses("train animals.csv --from model.json", &["kernel model"]);
}

#[test]
fn a_saved_kernel_model_still_predicts() {
    let desk = Desk::new().with("model.json", include_str!("../fixtures/kernel-model-2.json"));
    assert_eq!(
        desk.json("predict model.json xor --scores")["scores"],
        json!([2.0, 4.0, -1.0, -1.0])
    );
}

#[test]
fn a_fit_cannot_go_on_but_may_start_another_method() {
    let desk = desk();
    let fit = desk.json("train six.csv --method mse -o fit.json");
    desk.refuses("train six.csv --from fit.json", &["least squares takes none"]);
    assert_eq!(
        desk.json("train six.csv --from fit.json --method perceptron")["weights"],
        fit["weights"]
    );
}

#[test]
fn the_chapter_study_is_true_of_each_method() {
    // The thin gap takes long in a build for tests, and the lab study has it too.
    let study =
        Desk::new().text("report chapter --print").replace("data = \"fruit\"", "data = \"square\"");
    let desk = Desk::new().with("study.toml", &study);
    let findings = [
        "The perceptron, absolute correction, relaxation and Ho–Kashyap ended with proof",
        "Fisher's discriminant and the soft-margin fit ended without separating the data.",
        "The run with step 1.5 diverged",
    ];
    let text = desk.text("report study.toml");
    assert_has(&text, &findings);
    assert!(!text.contains("only too slow"));
    assert_has(
        &desk.read("report/index.html"),
        &["its pseudo-inverse", "--method lms --step 1.5 --max-passes 10"],
    );
}
