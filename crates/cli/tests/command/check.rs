use serde_json::json;

use crate::{Desk, assert_has, clusters};

#[test]
fn the_exit_status_is_the_verdict() {
    let desk = Desk::new();
    let statuses = ["check fruit", "check xor", "check xor --degree 2", "train xor"];
    assert_eq!(statuses.map(|words| desk.run(words).status), [0, 1, 0, 0]);
}

#[test]
fn the_verdict_outlives_a_closed_pipe() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(desk.command("check xor").stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn xor_is_explained_by_its_midpoints() {
    let desk = Desk::new();
    assert_has(
        &desk.text("check xor"),
        &[
            "The midpoint of rows 1 and 2 (class 1) is also the midpoint of rows 3 and 4 (class 2)",
            "1/2·(0, 0) + 1/2·(1, 1) = 1/2·(1, 0) + 1/2·(0, 1) = (0.5, 0.5)",
        ],
    );
    let witness = &desk.json("check xor")["witness"];
    assert_eq!(witness["rows"], json!([1, 2, 3, 4]));
    assert_eq!(witness["weights"], json!([0.5, 0.5, 0.5, 0.5]));
    assert_eq!(witness["point"], json!([0.5, 0.5]));
}

#[test]
fn identical_rows_are_named_as_such() {
    let desk = Desk::new().with("same.csv", "u,v,class\n1,2,a\n5,1,b\n1,2,b\n");
    assert_has(&desk.text("check same.csv"), &["Rows 1 and 3 are identical"]);
}

#[test]
fn a_proof_with_no_bias_speaks_of_the_origin() {
    let desk = Desk::new().with("ray.csv", "u,v,class\n1,1,a\n2,2,b\n");
    assert_has(&desk.text("check ray.csv --no-bias"), &["No line through the origin", "same sum"]);
    assert_has(&desk.text("check square --no-bias"), &["Row 1 is the origin"]);
}

#[test]
fn a_separator_passes_as_printed() {
    let desk = Desk::new().with("gap.csv", "x,class\n0.3,a\n0.300000000001,b\n7,b\n");
    let text = desk.text("check gap.csv");
    let printed =
        text.split_once("Weights  (").unwrap().1.split_once(')').unwrap().0.replace(' ', "");
    let run = desk.json(&format!("train gap.csv --init {printed} --max-passes 1"));
    assert_eq!([&run["outcome"], &run["updates"]], [&json!("separated"), &json!(0)]);
}

#[test]
fn the_widest_separator_comes_with_its_bound() {
    let desk = Desk::new();
    let verdict = desk.json("check square --widest");
    assert_eq!(verdict["weights"], json!([1, -2, 0]));
    assert!((verdict["widest"]["margin"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    assert_has(&desk.text("check square --widest"), &["(R/γ)² ≈ 15 updates"]);
}

#[test]
fn each_of_several_classes_gets_a_verdict() {
    let desk =
        Desk::new().with("line.csv", "x,class\n-1,a\n0,b\n1,c\n").with("zoo.csv", &clusters());
    let verdict = desk.json("check line.csv");
    let each: Vec<_> =
        verdict["per_class"].as_array().unwrap().iter().map(|it| &it["separable"]).collect();
    assert_eq!(json!([verdict["separable"], each]), json!([false, [true, false, true]]));
    assert_eq!(verdict["witness"]["class"], "b");
    assert_eq!(desk.json("check zoo.csv")["weights"].as_array().unwrap().len(), 3);
}
