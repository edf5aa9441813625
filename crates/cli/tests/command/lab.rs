//! The figures of the lab study, from `train` and from the report.

use serde_json::{Value, json};

use crate::{Desk, assert_has};

/// The run, its updates and passes, and its weights.
const FIGURES: &[(&str, u64, u64, [f64; 3])] = &[
    ("square --rule batch --init -1,-1,0", 3, 4, [1., -3., 1.]),
    ("square --init -1,-1,0", 6, 4, [1., -3., 0.]),
    ("square --rule batch --init -1,-2,0", 4, 5, [1., -4., 0.]),
    ("square --init -1,-2,0", 4, 3, [1., -3., 0.]),
    ("square --rule batch --init -1,-3,0", 1, 2, [1., -3., 1.]),
    ("square --init -1,-3,0", 2, 2, [1., -3., 1.]),
    ("square --init -1,-2,0 --step 0.2", 6, 5, [0.2, -2., 0.4]),
    ("square --init -1,-2,0 --step 2", 1, 2, [1., -2., 0.]),
    ("square --init -1,-2,0 --step 4", 3, 3, [3., -6., 0.]),
    ("square --init -1,-2,0 --order reverse", 4, 3, [1., -3., 1.]),
    ("square --rule batch --init -5,-2,0", 5, 6, [1., -3., 1.]),
    (
        "square --rule batch --init -5,-2,0 --step 10 --decay exp --min-step 0.1",
        3,
        4,
        [0.1487538423752321, -4.7067056647322545, 2.325441579348296],
    ),
    ("fruit --step 0.1", 87_776, 34_567, [-1558.8, 4., 9.5]),
    ("fruit --step 0.1 --arithmetic float", 87_871, 34_618, [-1558.8999999996777, 4., 9.5]),
    ("fruit", 87_776, 34_567, [-15588., 40., 95.]),
    ("fruit --step 10", 87_776, 34_567, [-155880., 400., 950.]),
    ("fruit --init 100,0,0", 88_250, 34_738, [-15588., 40., 95.]),
    ("fruit --init 0,100,0", 87_788, 34_569, [-15588., 40., 95.]),
    ("fruit --init 0,0,98", 85_938, 33_792, [-15338., 40., 93.]),
    ("fruit --init -20000,0,0", 88, 39, [-20012., -10., 150.]),
    ("fruit --step 100,1,1", 1103, 451, [-18700., 0., 135.]),
    ("xor --max-updates 100000", 100_000, 25_001, [0., -1., -1.]),
];

#[test]
fn train_and_the_report_give_every_figure() {
    let desk = Desk::new();
    let report = desk.json("report");
    let experiments = report["experiments"].as_array().unwrap();
    let runs: Vec<&Value> =
        experiments.iter().flat_map(|it| it["runs"].as_array().unwrap()).collect();
    let page = desk.read("report/index.html");
    assert_eq!(experiments.len(), 9);
    assert!(page.len() < 5_000_000);

    for &(words, updates, passes, weights) in FIGURES {
        let run = desk.json(&format!("train {words}"));
        assert_eq!([&run["updates"], &run["passes"]], [&json!(updates), &json!(passes)], "{words}");
        for (got, want) in run["weights"].as_array().unwrap().iter().zip(weights) {
            assert!((got.as_f64().unwrap() - want).abs() <= 1e-12 * want.abs(), "{words}: {got}");
        }
        assert!(runs.contains(&&run), "the report lacks {words}");
        assert_has(&page, &[&format!("<code>rosenblatt train {words}</code>")]);
    }
    assert_has(
        &page,
        &["(−18700, 0, 135)", "87,871", "-1558.8999999996777", "midpoint of rows 1 and 2"],
    );
    assert!(!page.to_lowercase().contains("iteration"));
}

#[test]
fn the_printed_study_is_the_one_that_runs() {
    let desk = Desk::new();
    let study = desk.text("report --print");
    assert!(!desk.path("report").exists());
    let desk = desk.with("mine.toml", &study);
    let printed = desk.text("report mine.toml --lang zh -o mine");
    assert_eq!(printed, desk.text("report --lang zh"));
    assert!(desk.read("mine/index.html") == desk.read("report/index.html"));
    assert_has(&printed, &["单样本修正法", "全样本修正法", "步长", "权向量", "解区", "87,776"]);
}
