//! A finding appears when the runs bear it out, and only then.

use rosenblatt::{Options, train};
use rosenblatt_report::{Block, Format, Narrator, Report};
use rosenblatt_runner::{Study, Subject};
use rosenblatt_text::Lang;

fn findings(data: &str, experiment: &str) -> String {
    let study = Study::parse(&format!("data = '{data}'\n[[experiment]]\n{experiment}")).unwrap();
    let subjects = [Subject::new(study.data[0].request.load(None).unwrap(), None).unwrap()];
    let report = Report::new(&study, &subjects, Lang::En, None).unwrap();
    let Some(Block::List(findings)) = report.blocks(Format::Text).pop() else { panic!() };
    findings.join("\n")
}

#[track_caller]
fn assert_only_first(phrase: &str, first: &str, second: &str) {
    assert!(first.contains(phrase), "{first}");
    assert!(!second.contains(phrase), "{second}");
}

#[test]
fn the_step_only_scales_from_zero() {
    let from_afar = findings("square", "step = [0.2, 2, 4]\ninit = [-1, -2, 0]");
    assert_only_first("only scales", &findings("square", "step = [0.2, 2, 4]"), &from_afar);
    assert_only_first(
        "overshot",
        &from_afar,
        &findings("square", "step = [0.2, 2]\ninit = [-1, -2, 0]"),
    );
}

#[test]
fn the_rules_are_compared_by_their_counts() {
    let rules = "rule = ['single', 'batch']";
    assert!(
        findings("square", rules)
            .contains("fewer checks (16 against 20) and more updates (5 against 4)")
    );
    assert!(findings("fruit", rules).contains("fewer updates (87,776 against 121,375)"));
}

#[test]
fn the_nearest_start_is_not_always_the_quickest() {
    let batch = |starts| findings("square", &format!("rule = 'batch'\ninit = {starts}"));
    let (upheld, upset) =
        (batch("[[-1, -1, 0], [-1, -3, 0]]"), batch("[[-1, -1, 0], [-1, -2, 0]]"));
    assert_only_first("also points nearest", &upheld, &upset);
    assert_only_first("Nearness did not decide", &upset, &upheld);
}

#[test]
fn the_bias_creeps_only_until_it_is_cured() {
    let history = |more| findings("fruit", &format!("figures = 'history'\n{more}"));
    assert_only_first(
        "moved by at most 1 at an update",
        &history(""),
        &history("standardize = true"),
    );
}

#[test]
fn a_limit_is_told_from_a_proof() {
    let (xor, fruit) = (findings("xor", "max-updates = 50"), findings("fruit", "max-updates = 50"));
    assert_only_first("No solution exists", &xor, &fruit);
    assert_only_first("only too slow", &fruit, &xor);
    assert!(!findings("xor", "degree = [1, 2]").contains("No solution exists"));
}

#[test]
fn a_large_sweep_gets_a_few_sentences() {
    let many = findings(
        "fruit",
        "standardize = true\norder = ['shuffle', 'shuffle-once']\nmax-passes = '101..150'",
    );
    assert!(many.contains("In 50 comparisons by order") && many.len() < 1000, "{many}");
}

#[test]
fn a_tie_for_quickest_is_a_tie() {
    let steps = findings("square", "init = [-1, -2, 0]\nstep = [0.5, 1, 3, 8]");
    assert!(steps.contains("Step 0.5, step 3 and step 8 tied for quickest"), "{steps}");
    let starts = findings("square", "init = [[-1, -2, -1], [-1, -3, 0], [-1, -1, 0]]");
    assert!(starts.contains("Start (−1, −3, 0) also points nearest"), "{starts}");
}

#[test]
fn a_step_that_dies_away_is_not_only_too_slow() {
    let decaying = |more| {
        findings("square", &format!("init = [-5, -2, 0]\ndecay = 'exp'\nmax-updates = 100\n{more}"))
    };
    let (dying, floored) = (decaying(""), decaying("min-step = 0.001"));
    assert_only_first("only too slow", &floored, &dying);
    assert_only_first(
        "the step died away.\nTo keep a decaying step alive, set a minimum",
        &dying,
        &floored,
    );
    let unlimited = findings("square", "init = [-5, -2, 0]\ndecay = 'exp'");
    assert!(
        unlimited.contains("the solver separated") && unlimited.contains("died away"),
        "{unlimited}"
    );
}

#[test]
fn a_run_that_is_cut_short_says_so_first() {
    let cut = findings("fruit", "max-updates = 50000\nfigures = 'history'");
    assert!(
        cut.starts_with("The perceptron reached the limit after 50,000 updates, with 4 errors.")
    );
    assert!(cut.contains("as far as −9656") && !cut.contains("had to go"), "{cut}");
}

#[test]
fn exclusive_or_goes_round_in_four_updates() {
    for zoom in ["[0, 40]", "[10, 30]", "[101, 150]"] {
        let cycle = findings("xor", &format!("max-updates = 200\nzoom = {zoom}"));
        assert!(cycle.contains("a cycle of 4 updates") && cycle.contains("no drift"), "{cycle}");
    }
}

#[test]
fn a_finding_of_runs_that_are_no_grid_names_what_they_share() {
    let runs =
        findings("fruit", "runs = [{ step = [0.1, 1] }, { step = 0.1, arithmetic = 'float' }]");
    assert!(runs.contains("Step 0.1: exact arithmetic took 87,776 updates"), "{runs}");
}

#[test]
fn a_class_that_finished_adds_no_second_name_for_the_last_weights() {
    let study = Study::parse("[data]\nfile = ['(0,0)', '(1,0)', '(2,0)']\n[[experiment]]").unwrap();
    let data = study.data[0].request.load(None).unwrap();
    let options = Options { max_updates: Some(50), ..Options::default() };
    let run = train(&data.samples, &options).unwrap();
    assert_ne!(run.parts[0].outcome, run.parts[1].outcome);
    let (_, whose) = Narrator::of(&data, Lang::En).whose(&run, &options).unwrap();
    assert_eq!(whose, "the perceptron's last weights");
}
