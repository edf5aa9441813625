//! Penalties, stopping rules, and a step that dies away.

use crate::{Desk, assert_has};

#[test]
fn a_run_that_stops_early_says_why() {
    let desk = Desk::new();
    for (words, outcome, by, reason) in [
        ("fruit --tol 0.001", "fitted", "loss", "mean loss had not fallen by 0.001"),
        ("square --penalty l1", "separated", "loss", "For 5 passes"),
        (
            "fruit --early-stopping --validation-fraction 1/4",
            "fitted",
            "validation",
            "validation rows",
        ),
        ("square --init=-5,-2,0 --decay exp", "separated", "step", "--min-step"),
        ("square --init=-5,-2,0 --decay exp --max-passes 1e9", "limit", "step", "died away"),
    ] {
        let run = desk.json(&format!("train {words}"));
        assert_eq!([&run["outcome"], &run["stopped_by"]], [outcome, by], "{words}");
        assert_has(&desk.text(&format!("train {words}")), &[reason]);
    }
}

#[test]
fn only_a_model_with_a_penalty_needs_a_newer_reader() {
    let desk = Desk::new();
    desk.text("train square -o plain.json");
    assert!(!desk.read("plain.json").contains("alpha"));
    desk.text("train square --penalty l2 --alpha 0.01 -o penalised.json");
    assert_has(&desk.read("penalised.json"), &["\"version\": 3"]);
    assert_has(&desk.text("train square --from penalised.json"), &["an L2 penalty, alpha 0.01"]);
}
