use crate::Desk;

#[test]
fn bad_options_name_the_value_and_the_remedy() {
    let desk = Desk::new();
    desk.refuses("train square --init -1,-2", &["--init is -1,-2", "3 numbers"]);
    desk.refuses("train square --step -1", &["--step is -1", "positive"]);
    desk.refuses("train square --step nan", &["`nan`", "0.2"]);
    desk.refuses("train square --rule both", &["`both`", "single, batch"]);
    desk.refuses("train square --step 1 --step 2", &["--step", "sweep"]);
    desk.refuses("train square --step 1e308", &["overflow", "smaller step"]);
    desk.refuses("sweep square --max-updates 100,000", &["`100,000`"]);
    desk.refuses("sweep square --seed 1..1e12", &["limit of 100000"]);
    desk.refuses("sweep square --init 0 --init 1,2", &["the run with --init 1,2"]);
    desk.refuses("train square --holdout 1", &["between 0 and 1"]);
    desk.refuses("train square --holdout 0.5 --test xor", &["give one"]);
    desk.refuses("train square --class-weight 3=2", &["`3`", "1, 2"]);
    desk.refuses("plot square -o figure.bmp", &["figure.bmp", ".svg"]);
    desk.refuses("plot square -o figure.svg --range 9..2", &["9..2", "rising"]);
    desk.refuses("train square --lang fr", &["fr", "en or zh"]);
}

#[test]
fn a_refused_trace_prints_no_heading() {
    for format in ["text", "json", "csv", "latex"] {
        Desk::new()
            .refuses(&format!("train square --init 1,2 --trace --format {format}"), &["--init"]);
    }
}

#[test]
fn bad_data_names_the_place() {
    let desk = Desk::new()
        .with("word.csv", "u,v,class\n1,2,a\n3,4,b\n5,oops,a\n7,8,b\n9,1,a\n")
        .with("one.csv", "u,v,class\n1,2,a\n3,4,a\n");
    desk.refuses("train word.csv", &["line 4", "oops"]);
    desk.refuses("check one.csv", &["class"]);
    desk.refuses("train absent.csv", &["absent.csv", "square"]);
}

#[test]
fn results_never_overwrite_the_data() {
    let table = "u,class\n1,a\n2,b\n";
    let desk = Desk::new().with("data.csv", table);
    desk.refuses("train data.csv -o ./data.csv", &["overwrite the data"]);
    desk.refuses("train data.csv --step 0 -o model.json", &["--step"]);
    assert_eq!(desk.read("data.csv"), table);
    assert!(!desk.path("model.json").exists());
}

#[test]
fn an_option_with_no_effect_is_pointed_out() {
    let desk = Desk::new();
    assert!(desk.run("train square --min-step 1").err.contains("no effect without --decay"));
    assert_eq!(desk.run("sweep square --min-step 1 --decay none,exp").err, "");
}

#[test]
fn ranges_are_checked_before_the_data_is_read() {
    let desk = Desk::new().with("study.toml", "data = 'absent.csv'\n[[experiment]]\nmargin = -1");
    desk.refuses("train absent.csv --step 0", &["--step is 0"]);
    desk.refuses("sweep absent.csv --degree 1,0", &["--degree is 0"]);
    desk.refuses("report study.toml", &["line 2: margin is -1"]);
}
