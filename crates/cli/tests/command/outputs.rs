//! Where results go, and what a job may cost.

use std::process::Command;

use crate::{Desk, Ran, assert_has};

const TABLE: &str = "u,class\n1,a\n2,b\n";
/// Two values, one of them in the last column that a file may have.
const EMPTY_COLUMNS: &str = "+1 1:1\n-1 16777216:1\n";

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_data_is_read() {
    let desk = Desk::new().with("file", "").with("folder.svg/file", "");
    for command in ["train", "plot"] {
        desk.refuses(&format!("{command} absent.csv -o none/a.svg"), &["folder does not exist"]);
        desk.refuses(&format!("{command} absent.csv -o folder.svg"), &["cannot write folder.svg"]);
        desk.refuses(&format!("{command} absent.csv -o file/a.svg"), &["cannot write file/a.svg"]);
    }
    desk.refuses("report absent.csv -o file/report", &["file is not a folder"]);
    for command in ["train", "plot", "report"] {
        desk.refuses(&format!("{command} square -o -"), &["-o -"]);
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn no_input_is_overwritten_under_any_name() {
    let desk = Desk::new().with("data.csv", TABLE);
    std::fs::hard_link(desk.path("data.csv"), desk.path("link.svg")).unwrap();
    for words in [
        "train data.csv",
        "plot data.csv",
        "train square --test data.csv",
        "plot square --from data.csv",
    ] {
        desk.refuses(&format!("{words} -o link.svg"), &["overwrite"]);
    }
    let data = std::fs::File::open(desk.path("data.csv")).unwrap();
    let ran = Ran::from(desk.command("train - -o data.csv").stdin(data).output().unwrap());
    assert_has(&ran.err, &["overwrite the data"]);
    assert_eq!(desk.read("data.csv"), TABLE);
}

#[test]
fn a_report_spares_its_input_even_if_a_report_wrote_it() {
    let desk = Desk::new();
    let (first, second) = ("out/tables/data-1-samples.csv", "out/tables/data-2-samples.csv");
    let study = "data = ['xor', 'square']\n[[experiment]]";
    let desk = desk.with("study.toml", study);
    desk.text("report study.toml -o out");
    let before = [first, second].map(|name| desk.read(name));
    desk.refuses(&format!("report {first} --features x1 -o out --force"), &["overwrite its input"]);
    assert_eq!(desk.read(first), before[0]);
    desk.text(&format!("report {second} --ignore row -o out"));
    assert_eq!(desk.read(second), before[1]);
}

/// Runs with an address space of so many megabytes, on two threads.
#[cfg(target_os = "linux")]
fn confined(desk: &Desk, megabytes: u32, words: &str) -> Ran {
    let binary = env!("CARGO_BIN_EXE_rosenblatt");
    let script = format!("ulimit -v {}; exec \"$0\" {words} --lang en", megabytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, binary]).current_dir(desk.path(""));
    shell.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1").output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_cannot_fit_is_refused() {
    let rows =
        (0..100).map(|class| format!("{class} {}:1\n", 2_000_000 - class)).collect::<String>();
    let desk = Desk::new().with("many.svm", &rows);
    for words in
        ["train many.svm", "sweep many.svm --seed 1..3", "plot many.svm -o a.svg", "check many.svm"]
    {
        let ran = confined(&desk, 600, words);
        assert_eq!(ran.status, 2, "{words}: {}", ran.err);
        assert_has(&ran.err, &["the memory needed"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn empty_columns_get_no_names_and_no_place_in_a_model() {
    let desk = Desk::new().with("two.svm", EMPTY_COLUMNS);
    let trained = confined(&desk, 600, "train two.svm -o model.json");
    assert_has(&trained.out, &["16,777,216 features (x1, x2, …, x16777216)", "x16777216 >"]);
    assert!(desk.read("model.json").len() < 2000);
    assert_has(&confined(&desk, 600, "predict model.json two.svm").err, &["100.0%"]);
}

#[cfg(target_os = "linux")]
#[test]
fn sweeps_and_studies_let_go_of_the_weights() {
    // Together these runs' weights take 480 MB.
    let study = "data = 'wide.svm'\n[[experiment]]\nseed = '1..60'\nmax-passes = 2";
    let desk = Desk::new().with("wide.svm", "+1 1:1\n-1 1000000:1\n").with("study.toml", study);
    let swept = confined(&desk, 400, "sweep wide.svm --seed 1..60 --max-passes 2");
    assert_has(&swept.out, &["Mean over 60 seeds"]);
    assert_has(&confined(&desk, 400, "report study.toml").out, &["too many to keep"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_saving_leaves_no_hidden_file() {
    // Just few enough weights to be written in full, which takes a while.
    let desk = Desk::new().with("wide.svm", "+1 1:1\n-1 2000000:1\n");
    let mut child = desk.command("train wide.svm -o model.json").spawn().unwrap();
    let hidden = || {
        let files = std::fs::read_dir(desk.path("")).unwrap().flatten();
        let mut hidden = files.filter(|file| file.file_name().to_string_lossy().starts_with('.'));
        hidden.any(|file| file.metadata().is_ok_and(|it| it.len() > 0))
    };
    while !hidden() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    child.wait().unwrap();
    assert!(!hidden());
}
