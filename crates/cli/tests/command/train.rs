use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::{Desk, Ran, assert_has};

#[test]
fn the_result_reads_at_a_glance() {
    let desk = Desk::new().with("pets.csv", "height,weight,cat\n3,3,yes\n4,3,yes\n1,1,no\n");
    assert_eq!(
        desk.text("train pets.csv"),
        "\
Data      pets.csv: 3 rows, 2 features (height, weight)
Classes   yes (positive, 2 rows), no (negative, 1 row)
Label     column 3 (cat)
Settings  single-sample rule, zero start, step 1

The perceptron separated the data after 7 updates.

Counts      7 updates, 6 passes, 18 checks, 0 errors
Arithmetic  exact, as by hand
Weights     (-3, 1, 1), bias first
Predict     yes if -3 + height + weight > 0, otherwise no
"
    );
}

#[test]
fn the_trace_is_the_hand_calculation() {
    assert_eq!(
        Desk::new()
            .text("train square --rule batch --init -1,-2,-0 --step 0.2 --trace --format csv"),
        "\
update,pass,mistakes,step,a0,a1,a2,a.y1,a.y2,a.y3,a.y4,J(a)
0,,,,-1,-2,0,-1,-1,3,3,2
1,1,1 2,0.2,-0.6,-2,0.2,-0.6,-0.4,2.6,2.4,1
2,2,1 2,0.2,-0.2,-2,0.4,-0.2,0.2,2.2,1.8,0.2
3,3,1,0.2,0,-2,0.4,0,0.4,2,1.6,0
4,4,1,0.2,0.2,-2,0.4,0.2,0.6,1.8,1.4,0
"
    );
}

#[test]
fn no_format_prints_a_negative_zero() {
    for format in ["text", "json", "csv", "markdown", "latex"] {
        let out =
            Desk::new().text(&format!("train square --init -0,-0,-0 --trace --format {format}"));
        assert!(!out.replace("{-}$", "-").contains("-0"), "{out}");
    }
}

#[test]
fn a_pipe_gets_the_whole_trace() {
    let run = Desk::new().json("train fruit --step 100,1,1 --trace");
    let trace = run["trace"].as_array().unwrap();
    assert_eq!((trace.len(), &trace[1103]["weights"]), (1104, &run["weights"]));
    let text = Desk::new().text("train fruit --step 100,1,1 --trace");
    assert_eq!(text.matches("(100, 1, 1)").count(), 1 + 1103);
}

#[test]
fn rows_keep_the_numbers_they_have_in_the_file() {
    let desk =
        Desk::new().with("gaps.csv", "u,v,class\n?,5,1\n0,0,1\n1,1,1\n5,?,2\n1,0,2\n0,1,2\n");
    let run = desk.json("train gaps.csv --missing drop --trace");
    assert_eq!(run["witness"]["rows"], json!([2, 3, 5, 6]));
    assert_eq!(
        [&run["trace"][1]["mistakes"], &run["trace"][2]["mistakes"]],
        [&json!([2]), &json!([5])]
    );
    let text = desk.text("train gaps.csv --missing drop --trace");
    assert_has(&text, &["dropped 2 rows", "a·y₂  a·y₃  a·y₅  a·y₆", "midpoint of rows 5 and 6"]);
}

#[test]
fn the_solver_gets_the_credit_for_its_work() {
    let desk = Desk::new().with("thin.csv", "x,class\n1000000,a\n1000001,b\n");
    assert_eq!(desk.json("train thin.csv")["finished_by"], "solver");
    assert_eq!(desk.json("train thin.csv")["weights_from"], "widest");
    let text = desk.text("train thin.csv");
    assert_has(&text, &["The solver separated the data", "the solver, not the perceptron"]);
    assert_has(&desk.text("sweep thin.csv"), &["separated by solver"]);
}

#[test]
fn wide_sparse_data_prints_briefly() {
    let row = |at: usize| format!("{} {}:1 {}:2\n", ["+1", "-1"][at % 2], at + 1, 1_000_000 - at);
    let desk = Desk::new().with("wide.svm", &(0..300).map(row).collect::<String>());
    let text = desk.text("train wide.svm --keep last");
    assert_has(&text, &["1,000,000 features", "Of 1,000,001 weights, 600 are not zero"]);
    assert!(text.lines().count() < 40);
}

#[test]
fn the_language_follows_the_locale_unless_given() {
    let desk = Desk::new();
    let in_china =
        |words| Ran::from(desk.command(words).env("LC_ALL", "zh_CN.UTF-8").output().unwrap());
    assert_has(&in_china("train square --lang en").out, &["separated the data"]);
    assert_has(&desk.text("train square --lang zh"), &["感知器经过 5 次修正"]);
    if cfg!(target_os = "linux") {
        assert_has(&in_china("train square").out, &["感知器"]);
    }
}

const ENDLESS: &str = "train xor --max-updates 1e15 --trace --format csv";

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::new();
    let mut child = desk.command(ENDLESS).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

#[test]
fn a_closed_pipe_does_not_cost_the_model() {
    let desk = Desk::new();
    let mut child = desk.command("train fruit --trace -o model.json").spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.json("predict model.json fruit")["accuracy"], 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_state_reached_and_spares_an_earlier_model() {
    let desk = Desk::new().with("model.json", "earlier");
    let mut child = desk.command(&format!("{ENDLESS} -o model.json")).spawn().unwrap();
    let mut trace = BufReader::new(child.stdout.take().unwrap());
    trace.read_line(&mut String::new()).unwrap();
    let signal =
        std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(signal.unwrap().success());
    std::io::copy(&mut trace, &mut std::io::sink()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, 130);
    assert_has(&ran.err, &["Interrupted after", "left as it was"]);
    assert_eq!(desk.read("model.json"), "earlier");
}

#[test]
fn plot_writes_the_format_that_its_name_says() {
    let desk = Desk::new();
    for (name, start) in [("a.svg", "<svg"), ("a.html", "<!doctype"), ("a.png", "\u{fffd}PNG")] {
        desk.text(&format!("plot square --kind history --range 1..4 -o {name}"));
        assert!(
            String::from_utf8_lossy(&std::fs::read(desk.path(name)).unwrap()).starts_with(start)
        );
    }
}

#[test]
fn every_result_says_whose_weights_it_has() {
    let study = "data = 'fruit'\n[[experiment]]\nkeep = ['last', 'average']";
    let desk = Desk::new().with("study.toml", study);
    for command in ["train", "plot -o a.svg"] {
        let text = desk.text(&format!("{command} fruit --keep average"));
        assert_has(&text, &["Weights from", "last weights, since their mean does not pass"]);
    }
    assert_has(&desk.text("train fruit --keep average --lang zh"), &["感知器最后的权向量，因为"]);
    assert!(desk.text("train fruit --keep average --format csv").ends_with(",last\n"));
    assert_has(
        &desk.text("sweep fruit --keep last,average"),
        &["Weights from", "perceptron's last"],
    );
    assert_has(&desk.text("report study.toml"), &["Weights from", "returned the last weights"]);
    assert_has(&desk.text("train xor"), &["the solver's soft-margin fit"]);
}

#[test]
fn wide_data_gets_the_solvers_weights_and_a_word_on_what_they_are_worth() {
    let zeros = ",0".repeat(1099);
    let row = |at| if at < 1000 { format!("101{zeros},a\n") } else { format!("100{zeros},b\n") };
    let desk = Desk::new().with("sorted.csv", &(0..2000).map(row).collect::<String>());
    let text = desk.text("train sorted.csv");
    assert_has(&text, &["The solver separated the data", "alone separates", "give the label away"]);
}
