//! Sweeps over seeds: means, spreads, histograms and the best setting.

use itertools::Itertools;
use serde_json::json;

use crate::{Desk, assert_has};

const SWEEP: &str = "sweep fruit --standardize --order shuffle --seed 1..60";

#[test]
fn the_summary_is_true_of_the_runs() {
    let (desk, sweep) = (Desk::new(), format!("{SWEEP} --init 1,-2,0 --step 1 --step 0.1"));
    let (runs, summary) = (desk.json(&sweep), desk.json(&format!("{sweep} --summary")));
    let edges = summary["histogram"]["edges"].as_array().unwrap();
    for (place, step) in [1.0, 0.1].into_iter().enumerate() {
        let own = runs.as_array().unwrap().iter().filter(|run| run["settings"]["step"][0] == step);
        let updates = own.map(|run| run["updates"].as_u64().unwrap()).sorted().collect_vec();
        let mean = updates.iter().sum::<u64>() as f64 / 60.0;
        let variance = updates.iter().map(|&it| (it as f64 - mean).powi(2)).sum::<f64>() / 59.0;
        let median = (updates[29] + updates[30]) as f64 / 2.0;

        let group = &summary["groups"][place];
        assert_eq!((&group["seeds"], &group["settings"]["step"]), (&json!(60), &json!([step])));
        let (min, max) = (updates[0] as f64, updates[59] as f64);
        for (key, value) in [
            ("mean", mean),
            ("sd", variance.sqrt()),
            ("min", min),
            ("median", median),
            ("max", max),
        ] {
            assert!((group["updates"][key].as_f64().unwrap() - value).abs() < 1e-9, "{key}");
        }
        let bins = edges.iter().map(|edge| edge.as_u64().unwrap()).tuple_windows();
        let counts =
            bins.map(|(low, high)| updates.iter().filter(|it| (low..high).contains(it)).count());
        let counts = counts.collect_vec();
        assert_eq!(counts.iter().sum::<usize>(), 60);
        assert_eq!(summary["histogram"]["counts"][place], json!(counts));
    }
}

#[test]
fn many_seeds_are_summed_up_and_each_run_can_still_be_had() {
    let desk = Desk::new();
    let text = desk.text(SWEEP);
    assert!(text.lines().count() < 30, "{text}");
    assert_has(&text, &["█", "Mean over 60 seeds:", "(SD "]);
    assert_has(
        &desk.text(&format!("{SWEEP} --lang zh")),
        &["█", "60 个随机种子的平均值", "标准差"],
    );
    assert_eq!(desk.text(&format!("{SWEEP} --runs")).matches("separated").count(), 60);
    assert_eq!(desk.text(&format!("{SWEEP} --format csv")).lines().count(), 61);
    let means = desk.text(&format!("{SWEEP} --rule single,batch --summary --format csv"));
    assert_eq!(means.lines().count(), 3);
    assert_has(&means, &["rule,seeds,separated,updates_mean,updates_sd,", ",best\n"]);
}

#[test]
fn ties_are_called_ties() {
    let desk = Desk::new();
    // From zero, the step only scales the weights.
    assert_has(&desk.text(&format!("{SWEEP} --step 1 --step 0.5")), &["The 2 settings tie"]);
    let steps = "sweep square --init -1,-2,0 --step 0.2 --step 2";
    assert_has(&desk.text(steps), &["Best setting (1 update): step 2."]);
    let tied = desk.text(&format!("{steps} --step 1.5"));
    assert_has(&tied, &["2 settings tie for best (1 update): step 2; step 1.5."]);
}

#[test]
fn the_histogram_is_drawn_in_a_file() {
    let desk = Desk::new();
    desk.text(&format!("{SWEEP} --rule single,batch --histogram passes -o passes.svg"));
    assert_has(&desk.read("passes.svg"), &["Passes", "Batch rule", "mean ", "120 runs"]);
    desk.refuses("sweep fruit --step 1 --step 2 -o none.svg", &["--seed"]);
    desk.refuses(&format!("{SWEEP} -o none.gif"), &[".svg"]);
    desk.refuses(&format!("{SWEEP} --histogram cv-accuracy"), &["--cv"]);
}

#[test]
fn a_report_has_the_summary_of_the_sweep_and_keeps_every_run() {
    let study =
        "data = 'fruit'\n[[experiment]]\nstandardize = true\norder = 'shuffle'\nseed = '1..60'
                 step = [1, 0.5]";
    let desk = Desk::new().with("study.toml", study);
    let summary = desk.json(&format!("{SWEEP} --step 1 --step 0.5 --summary"));
    assert_eq!(desk.json("report study.toml")["experiments"][0]["summary"], summary);
    let page = desk.read("report/index.html");
    assert_has(&page, &["Mean updates", "The 2 settings tie", "aria-label=\"Histogram\""]);
    assert!(page.matches("<tr>").count() < 60);
    assert_eq!(desk.read("report/tables/experiment-1.csv").lines().count(), 121);
    assert_has(&desk.read("report/tables/experiment-1-histogram.csv"), &["step 1,step 0.5"]);
    assert_has(&desk.read("report/figures/experiment-1-histogram.svg"), &["Step 0.5"]);
}
