use serde_json::json;

use crate::{Desk, assert_has};

#[test]
fn every_combination_runs_with_the_first_flag_slowest() {
    assert_eq!(
        Desk::new()
            .text("sweep square --step 2 --step 4 --init -1,-2,0 --rule single,batch --format csv"),
        "\
rule,step,outcome,finished_by,updates,passes,checks,errors,bias,x1,x2,weights_from
single,2,separated,perceptron,1,2,8,0,1,-2,0,last
batch,2,separated,perceptron,3,4,16,0,3,-6,2,last
single,4,separated,perceptron,3,3,12,0,3,-6,0,last
batch,4,separated,perceptron,4,5,20,0,3,-14,0,last
"
    );
}

#[test]
fn json_is_a_list_of_train_results() {
    let desk = Desk::new();
    let each = ["", "--standardize"].map(|flag| desk.json(&format!("train fruit {flag}")));
    assert_eq!(desk.json("sweep fruit --standardize=no,yes"), json!(each));
    assert_eq!(
        [&each[1]["settings"]["standardize"], &each[1]["updates"]],
        [&json!(true), &json!(7)]
    );
}

#[test]
fn tables_paste_into_a_write_up() {
    let table = |format| {
        Desk::new().text(&format!("sweep fruit --step 1 --step 100,1,1 --format {format}"))
    };
    assert_eq!(
        table("markdown"),
        "\
| Step        | Outcome   | Updates | Passes |  Checks | Errors | Weights          |
|-------------|-----------|--------:|-------:|--------:|-------:|------------------|
| 1           | separated |  87,776 | 34,567 | 276,536 |      0 | (-15588, 40, 95) |
| (100, 1, 1) | separated |   1,103 |    451 |   3,608 |      0 | (-18700, 0, 135) |
"
    );
    let row =
        r"$(100, 1, 1)$ & separated & $1{,}103$ & $451$ & $3{,}608$ & $0$ & $(-18700, 0, 135)$ \\";
    assert_has(&table("latex"), &[r"\begin{tabular}{llrrrrl}", row, r"\end{tabular}"]);
}

#[test]
fn a_separator_is_rounded_only_if_it_still_separates() {
    let desk = Desk::new().with("thin.csv", "x,class\n1,a\n1.0000001,b\n");
    let table = desk.text("sweep thin.csv --init 1.000000123456789,-1.0000001 --format markdown");
    assert_has(&table, &["(1.000000123456789, -1.0000001)"]);
}

#[test]
fn seeds_are_averaged() {
    assert_has(
        &Desk::new().text("sweep xor --order shuffle --seed 1..5 --max-updates 9"),
        &["Mean over 5 seeds: 9.0 updates"],
    );
}
