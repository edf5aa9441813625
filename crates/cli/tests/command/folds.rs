//! `--cv`, against files that hold one fold each.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{Desk, assert_has, clusters};

const HEADER: &str = "x,y,ink,w,class";

/// Overlapping classes of unequal sizes, one after another, with gaps, drifting values, and
/// categories that only one row has.
fn rows(classes: &[usize]) -> Vec<(usize, String)> {
    let mut state = 7u64;
    let mut random = |below: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % below
    };
    let mut rows = Vec::new();
    for (class, &size) in classes.iter().enumerate() {
        for at in 0..size {
            let x = (at + 4 * class) as u64 + random(9);
            let x = if random(4) == 0 { "?".into() } else { x.to_string() };
            let y = (random(40) + 12 * class as u64) as f64 / 10.0;
            let ink = match at % 4 {
                1 => format!("rare{class}{at}"),
                _ => ["red", "blue"][random(2) as usize].into(),
            };
            rows.push((class, format!("{x},{y},{ink},{},c{class}", 1 + random(3))));
        }
    }
    rows
}

fn file<'a>(rows: impl Iterator<Item = &'a (usize, String)>) -> String {
    format!("{HEADER}\n{}\n", rows.map(|(_, row)| row).join("\n"))
}

/// A fold takes from each class as many rows as every `folds`-th row would, but in one piece.
fn fold_of(rows: &[(usize, String)], folds: usize) -> Vec<usize> {
    let classes = (0..rows.len()).chunk_by(|&row| rows[row].0);
    classes.into_iter().flat_map(|(_, rows)| rows.map(|row| row % folds).sorted()).collect()
}

#[test]
fn each_fold_is_the_run_on_a_file_without_its_rows() {
    let read = "--label class --missing fill --categorical ink";
    for (sizes, flags) in [
        (&[23, 11][..], "--max-passes 7"),
        (&[23, 11], "--max-passes 7 --standardize --keep average"),
        (&[23, 11], "--max-passes 7 --class-weight balanced"),
        (&[23, 11], "--max-passes 7 --class-weight balanced,c1=2 --weight w --rule batch"),
        (&[23, 11], "--max-passes 7 --degree 2 --order shuffle"),
        (&[23, 11], "--max-passes 7 --method absolute"),
        (&[23, 11], "--max-passes 7 --method relaxation"),
        (&[23, 11], "--max-passes 7 --method lms"),
        (&[23, 11], "--max-passes 7 --method ho-kashyap"),
        (&[23, 11], "--max-passes 7 --kernel gauss"),
        (&[23, 11], "--max-passes 7 --kernel gauss --gamma 2"),
        (&[23, 11], "--max-passes 7 --kernel hermite --degree 2"),
        (&[23, 11], "--method mse --class-weight balanced"),
        (&[23, 11], "--method fisher"),
        (&[23, 11], "--method soft-margin"),
        (&[13, 7, 9], "--max-passes 7 --class-weight balanced"),
        (&[13, 7, 9], "--max-passes 7 --multiclass top"),
    ] {
        let rows = rows(sizes);
        let (folds, positive) =
            (fold_of(&rows, 3), if sizes.len() == 2 { "--positive c0" } else { "" });
        let accuracy = |fold| {
            let part = |held| {
                file(rows.iter().zip(&folds).filter(|it| (*it.1 == fold) == held).map(|it| it.0))
            };
            let desk = Desk::new().with("kept.csv", &part(false)).with("held.csv", &part(true));
            let result =
                desk.json(&format!("train kept.csv --test held.csv {read} {positive} {flags}"));
            result["test"]["accuracy"].as_f64().unwrap()
        };
        let expected = (0..3).map(accuracy).collect_vec();
        let desk = Desk::new().with("all.csv", &file(rows.iter()));
        let cv = &desk.json(&format!("train all.csv --cv 3 {read} {positive} {flags}"))["cv"];
        assert_eq!(numbers(&cv["accuracies"]), expected, "{flags}");
        assert!((cv["mean"].as_f64().unwrap() - expected.iter().sum::<f64>() / 3.0).abs() < 1e-15);
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn desk() -> Desk {
    Desk::new().with("all.csv", &file(rows(&[23, 11]).iter())).with("zoo.csv", &clusters())
}

const NOISY: &str = "all.csv --features y --label class";

#[test]
fn folds_change_nothing_else_in_the_result() {
    let (desk, train) = (desk(), format!("train {NOISY} --holdout 0.25"));
    let mut folded = desk.json(&format!("{train} --cv 4"));
    let cv = folded.as_object_mut().unwrap().shift_remove("cv").unwrap();
    assert_eq!(folded, desk.json(&train));
    // The 25 training rows make folds of 7, 6, 6 and 6.
    for (accuracy, rows) in numbers(&cv["accuracies"]).into_iter().zip([7.0, 6.0, 6.0, 6.0]) {
        assert_eq!((accuracy * rows).round() / rows, accuracy);
    }
    assert_has(
        &desk.text(&format!("{train} --cv 4")),
        &["the test rows are in none", "CV accuracy"],
    );
    assert_has(&desk.text(&format!("{train} --cv 4 --lang zh")), &["分层 4 折", "交叉验证正确率"]);
}

#[test]
fn each_row_keeps_its_target() {
    let desk = Desk::new().with("line.csv", "x,class\n1,a\n2,a\n3,b\n4,b\n");
    // Of two rows, least squares puts the boundary nearer the one with the lower target.
    let cv =
        |targets| desk.json(&format!("train line.csv --method mse --cv 2 --targets {targets}"));
    assert_eq!(cv("1,9,1,1")["cv"]["accuracies"], json!([0.5, 0.5]));
    assert_eq!(cv("2,1,1,2")["cv"]["accuracies"], json!([1, 1]));
}

#[test]
fn a_sweep_has_the_folds_of_train_and_names_the_best() {
    let desk = desk();
    let sweep = format!("sweep {NOISY} --cv 3 --max-passes 3 --keep last,best --seed 5");
    let train =
        |keep| desk.json(&format!("train {NOISY} --cv 3 --max-passes 3 --keep {keep} --seed 5"));
    let [last, best] = ["last", "best"].map(train);
    assert_eq!(desk.json(&sweep), json!([last, best]));
    assert!(best["cv"]["mean"].as_f64() > last["cv"]["mean"].as_f64());
    let summary = desk.json(&format!("{sweep} --summary"));
    assert_eq!(summary["best_by"], "cv_accuracy");
    assert_eq!([&summary["groups"][0]["best"], &summary["groups"][1]["best"]], [false, true]);
    assert_has(&desk.text(&sweep), &["Best setting (CV accuracy", "best weights"]);
    assert_has(&desk.text(&format!("{sweep} --format csv")), &["errors,cv_accuracy,cv_sd,"]);
}

#[test]
fn a_study_takes_folds_with_its_data_or_in_an_experiment() {
    let study =
        "[data]\nfile = 'zoo.csv'\ncv = 2\n[[experiment]]\n[[experiment]]\ncv = 5\nstep = [1, 2]";
    let desk = desk().with("study.toml", study);
    let report = desk.json("report study.toml");
    for (experiment, folds) in [(0, 2), (1, 5)] {
        let cv = &report["experiments"][experiment]["runs"][0]["cv"];
        assert_eq!(*cv, desk.json(&format!("train zoo.csv --cv {folds}"))["cv"]);
    }
    assert_has(&desk.read("report/index.html"), &["CV accuracy", "The 2 settings tie (CV"]);
}

#[test]
fn folds_that_cannot_be_fair_are_refused() {
    let desk = desk().with("study.toml", "data = 'zoo.csv'\n[[experiment]]\ncv = 11");
    desk.text("train zoo.csv -o model.json");
    desk.refuses("train zoo.csv --cv 11", &["class ant has only 10", "at most 10 folds"]);
    desk.refuses("sweep zoo.csv --cv 10 --holdout 0.2", &["only 8 after --holdout"]);
    desk.refuses("report study.toml", &["line 2", "class ant has only 10"]);
    desk.refuses("train zoo.csv --cv 2 --from model.json", &["--cv", "--from"]);
    for folds in ["1", "0", "-2", "2.5", "many"] {
        desk.refuses(&format!("train zoo.csv --cv {folds}"), &["--cv", "2 or more"]);
    }
}
