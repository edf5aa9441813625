//! Saved models, prediction and testing.

use serde_json::json;

use crate::{Desk, assert_has, clusters};

fn zoo() -> Desk {
    let desk = Desk::new().with("zoo.csv", &clusters());
    desk.text("train zoo.csv -o model.json");
    desk
}

#[test]
fn columns_are_matched_by_name() {
    let desk = zoo()
        .with("new.csv", "width,note,length\n11,x,1\n1,y,1\n0,z,11\n")
        .with("short.csv", "width\n1\n");
    let ran = desk.run("predict model.json new.csv");
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("cow\nant\nbee\n", ""));
    assert!(desk.json("predict model.json new.csv").get("accuracy").is_none());
    desk.refuses("predict model.json short.csv", &["length"]);
    desk.refuses("predict model.json new.csv --summary", &["true labels"]);
    desk.refuses("predict new.csv new.csv", &["model"]);
}

#[test]
fn labelled_rows_give_the_accuracy_and_the_confusion_matrix() {
    let desk =
        zoo().with("test.csv", "length,width,animal\n1,1,ant\n11,1,ant\n1,11,cow\n1,11,elk\n");
    let result = desk.json("predict model.json test.csv");
    assert_eq!(result["labels"], json!(["ant", "bee", "cow", "cow"]));
    assert_eq!(result["accuracy"], 0.5);
    assert_eq!(result["confusion"]["counts"], json!([[1, 1, 0], [0, 0, 0], [0, 0, 1], [0, 0, 1]]));
    assert_eq!(
        desk.json("train zoo.csv --test test.csv")["test"]["confusion"],
        result["confusion"]
    );

    let ran = desk.run("predict model.json test.csv");
    assert_eq!(ran.out, "ant\nbee\ncow\ncow\n");
    assert_has(&ran.err, &["50.0% (2 of 4 rows)", "no class for elk"]);
    assert_has(&desk.text("predict model.json test.csv --summary"), &["50.0%", "True class"]);
}

#[test]
fn scores_and_dropped_rows_keep_their_places() {
    let desk = Desk::new().with("new.csv", "x1,x2\n0,5\n?,1\n2,0\n");
    desk.text("train square -o model.json");
    let words = "predict model.json new.csv --missing drop";
    assert_eq!(desk.text(words), "1\n\n2\n");
    assert_eq!(
        desk.text(&format!("{words} --scores --format csv")),
        "row,label,score\n1,1,1\n3,2,-3\n"
    );
    let result = desk.json(&format!("{words} --scores"));
    assert_eq!(
        json!([result["labels"], result["scores"]]),
        json!([["1", null, "2"], [1.0, null, -3.0]])
    );
}

#[test]
fn a_model_remembers_its_transform() {
    let desk = Desk::new();
    desk.text("train xor --degree 2 --standardize -o model.json");
    assert_eq!(desk.json("predict model.json xor")["labels"], json!(["1", "1", "2", "2"]));
    assert_eq!(desk.json("train xor --from model.json")["updates"], 0);
    desk.refuses("train xor --from model.json --degree 3", &["--degree", "--from"]);
}

#[test]
fn training_continues_where_it_stopped() {
    let desk = Desk::new();
    let first = desk.json("train fruit --max-passes 1000 -o model.json");
    let rest = desk.json("train fruit --from model.json -o model.json");
    assert_eq!(first["updates"].as_u64().unwrap() + rest["updates"].as_u64().unwrap(), 87_776);
    assert_eq!(rest["weights"], json!([-15588, 40, 95]));
}

#[test]
fn a_holdout_is_stratified_and_seeded() {
    let desk = zoo();
    let run = |seed: u32| desk.json(&format!("train zoo.csv --holdout 0.3 --seed {seed}"));
    let sizes: Vec<Vec<u64>> =
        serde_json::from_value(run(1)["test"]["confusion"]["counts"].clone()).unwrap();
    assert_eq!(sizes.iter().map(|row| row.iter().sum()).collect::<Vec<u64>>(), [3, 3, 3]);
    assert_eq!(run(1)["rows"], 21);
    assert_eq!(run(1), run(1));
    assert_ne!(run(1)["weights"], run(2)["weights"]);
    assert_eq!(desk.json("sweep zoo.csv --holdout 0.3 --seed 1..2"), json!([run(1), run(2)]));
}

#[test]
fn class_and_sample_weights_scale_the_corrections() {
    let desk = Desk::new().with("few.csv", "x,w,class\n2,5,a\n4,1,b\n6,1,b\n8,1,b\n");
    let first =
        |flags| desk.json(&format!("train few.csv --max-updates 1 {flags}"))["weights"].clone();
    assert_eq!(first("--ignore w --class-weight a=3"), json!([3, 6]));
    assert_eq!(first("--ignore w --class-weight balanced"), json!([2, 4]));
    assert_eq!(first("--weight w --class-weight a=3"), json!([15, 30]));
}

#[test]
fn a_model_goes_on_as_it_was_trained_unless_told_otherwise() {
    let desk = zoo();
    desk.text("train zoo.csv --multiclass top --step 0.5 --max-updates 2 -o model.json");
    let settings = |flags| {
        let all = &desk.json(&format!("train zoo.csv --from model.json {flags}"))["settings"];
        json!([all["multiclass"], all["step"], all["max_updates"]])
    };
    assert_eq!(settings(""), json!(["top", [0.5], null]));
    assert_eq!(settings("--multiclass rest --step 2"), json!(["rest", [2.0], null]));
    let swept = desk.text("sweep zoo.csv --from model.json --step 1 --step 2");
    assert_has(&swept, &["taken from the model: multiclass top\n", "start ("]);

    let mut older: serde_json::Value = serde_json::from_str(&desk.read("model.json")).unwrap();
    older.as_object_mut().unwrap().remove("training").unwrap();
    let desk = desk.with("model.json", &older.to_string());
    assert_has(&desk.text("train zoo.csv --from model.json"), &["does not say how it was trained"]);
    assert!(
        !desk.text("train zoo.csv --from model.json --multiclass top").contains("does not say")
    );
}

#[test]
fn against_the_rest_a_class_weight_acts_on_its_own_line_alone() {
    let desk = zoo();
    let run =
        |flags| desk.json(&format!("train zoo.csv --max-passes 3 {flags}"))["weights"].clone();
    let (plain, weighted) = (run(""), run("--class-weight bee=3"));
    assert_eq!([&plain[0], &plain[2]], [&weighted[0], &weighted[2]]);
    assert_ne!(plain[1], weighted[1]);
}
