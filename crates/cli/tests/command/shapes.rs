//! Data as coursework has it, through every command.

use serde_json::json;

use crate::{Desk, assert_has};

fn desk() -> Desk {
    Desk::new()
        .with("tall.txt", "17 6\n18 7\n")
        .with("short.txt", "15 4\n16 5\n")
        .with("X.txt", "17 6\n18 7\n15 4\n16 5\n")
        .with("y.txt", "tall\ntall\nshort\nshort\n")
        .with("columns.txt", "17 18 15 16\n6 7 4 5\ntall tall short short\n")
}

#[test]
fn every_shape_gives_the_same_run_and_names_its_labels() {
    let desk = desk();
    let weights = &desk.json("train [17,6;18,7] (15,4)(16,5)")["weights"];
    for (data, label, words) in [
        ("tall.txt short.txt", json!({"from": "arguments"}), "one class an argument"),
        ("X.txt --labels y.txt", json!({"from": "file", "name": "y.txt"}), "y.txt"),
        (
            "columns.txt --transpose",
            json!({"from": "column", "number": 3, "name": null}),
            "column 3",
        ),
    ] {
        let run = desk.json(&format!("train {data} -o model.json"));
        assert_eq!((&run["weights"], &run["label"]), (weights, &label));
        assert_has(&desk.text(&format!("check {data}")), &[&format!("Label    {words}")]);
        assert_eq!(desk.json(&format!("predict model.json {data}"))["accuracy"], 1.0);
        assert_eq!(desk.text("predict model.json (18,7)(15,4)"), "tall\nshort\n");
    }
    let tested = desk.json("train tall.txt short.txt --test X.txt --test-labels y.txt");
    assert_eq!(tested["test"]["accuracy"], 1.0);
    desk.refuses("train tall.txt short.txt -o short.txt", &["short.txt"]);
    desk.refuses("train X.txt --labels y.txt -o y.txt", &["y.txt"]);
}

#[test]
fn a_study_takes_them_too() {
    let study = "[data.files]\nfile = ['../tall.txt', '../short.txt']\n\
                 [data.apart]\nfile = '../X.txt'\nlabels = '../y.txt'\n\
                 [data.typed]\nfile = ['(0,0) (0,1/2)', '(1,0)']\n\
                 [[experiment]]\nstep = '1/2'\n";
    let desk = desk().with("lab/study.toml", study);
    desk.text("report lab/study.toml");
    assert_has(&desk.read("report/index.html"), &["y.txt", "one class an argument"]);
    assert_has(&desk.text("report tall.txt short.txt --print"), &["[\"tall.txt\", \"short.txt\"]"]);
}

#[test]
fn fractions_never_give_a_false_verdict() {
    let desk = Desk::new();
    assert_eq!(desk.json("train (0,0)(0,1) (1,0)(1,1) --step 1/2")["weights"], json!([0.5, -1, 0]));
    // The middle point lies between the others, but its nearest doubles do not.
    for command in ["check", "train"] {
        desk.refuses(&format!("{command} (0,0)(3,1) (1,1/3)"), &["common denominator"]);
    }
    assert_eq!(desk.json("check (0)(1) (1/3)")["separable"], false);
    let weights = &desk.json("check (1/2) (1/3)")["weights"];
    let [bias, slope] = [0, 1].map(|at| weights[at].as_f64().unwrap());
    assert!(2.0 * bias + slope > 0.0 && 3.0 * bias + slope < 0.0);
}

#[test]
fn held_out_rows_have_no_say_in_the_fills() {
    let desk = Desk::new().with("gaps.csv", "x,y,class\n1,?,a\n2,?,a\n10,3,b\n20,5,b\n");
    let medians = |more: &str| {
        desk.text(&format!("train gaps.csv --missing fill -o model.json {more}"));
        let model: serde_json::Value = serde_json::from_str(&desk.read("model.json")).unwrap();
        model["input"]["table"]["fill"]["medians"][1].as_f64().unwrap()
    };
    assert_eq!(medians(""), 4.0);
    assert!([3.0, 5.0].contains(&medians("--holdout 1/2")));
    assert_eq!(desk.json("predict model.json gaps.csv")["rows"], 4);
}
