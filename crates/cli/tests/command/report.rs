use crate::{Desk, assert_has, clusters};

const STEPS: &str =
    "data = 'square'\n[[experiment]]\ninit = [-1, -2, 0]\nstep = [0.2, 2]\nfigures = 'boundary'\n";

#[test]
fn every_link_leads_to_a_file() {
    let desk = Desk::new().with("steps.toml", &format!("{STEPS}trace = true"));
    desk.text("report steps.toml -o deep/out");
    let page = desk.read("deep/out/index.html");
    let links = page.split("<a href=\"").skip(1).map(|rest| rest.split_once('"').unwrap().0);
    let files: Vec<_> = links.filter(|link| !link.starts_with('#')).collect();
    assert!(files.iter().all(|file| !desk.read(&format!("deep/out/{file}")).is_empty()));
    assert_has(
        &files.join(" "),
        &["figures/run-1-2-boundary.svg", "tables/experiment-1.tex", "tables/run-1-1-trace.csv"],
    );
    let sweep = desk.text("sweep square --init -1,-2,0 --step 0.2 --step 2 --format csv");
    assert_eq!(desk.read("deep/out/tables/experiment-1.csv"), sweep);
}

#[test]
fn a_new_report_replaces_only_the_old_one() {
    let desk = Desk::new()
        .with("two.toml", &STEPS.replace("2]", "2, 4]"))
        .with("one.toml", &STEPS.replace("[0.2, 2]", "2"))
        .with("report/notes.txt", "mine")
        .with("report/figures/photo.svg", "mine");
    desk.text("report two.toml");
    let desk = desk.with("report/figures/run-1-2-boundary.svg", "mine");
    desk.text("report one.toml");
    for kept in ["notes.txt", "figures/photo.svg", "figures/run-1-2-boundary.svg"] {
        assert_eq!(desk.read(&format!("report/{kept}")), "mine");
    }
    assert!(!desk.path("report/figures/run-1-3-boundary.svg").exists());
}

#[test]
fn a_file_in_the_way_stops_the_report_before_it_writes() {
    let desk = Desk::new().with("steps.toml", STEPS).with("site/index.html", "mine");
    desk.refuses("report steps.toml -o site", &["index.html", "--force"]);
    assert_eq!(std::fs::read_dir(desk.path("site")).unwrap().count(), 1);
    assert_eq!(desk.read("site/index.html"), "mine");

    desk.text("report steps.toml -o site --force");
    let desk = desk.with("site/tables/experiment-1.md", "edited");
    desk.refuses("report steps.toml -o site", &["experiment-1.md", "edited"]);
}

#[test]
fn data_gets_a_standard_study_that_can_be_printed() {
    let desk = Desk::new().with("zoo.csv", &clusters());
    let words = "report zoo.csv --classes ant,cow --holdout 0.2";
    let direct = desk.text(words);
    assert_has(&direct, &["Standardized features", "Test accuracy"]);
    assert_has(
        &desk.read("report/index.html"),
        &["The perceptron on zoo.csv", "train zoo.csv --classes ant,cow --holdout 0.2"],
    );
    let study = desk.text(&format!("{words} --print"));
    assert_eq!(desk.with("zoo.toml", &study).text("report zoo.toml"), direct);
}

#[test]
fn the_standard_study_suits_several_classes_and_data_that_is_not_separable() {
    let desk = Desk::new().with("zoo.csv", &clusters());
    desk.text("report zoo.csv");
    assert_has(&desk.read("report/index.html"), &["Every class is linearly separable"]);
    assert_has(
        &desk.text("report xor"),
        &["No solution exists", "Which weights to keep", "degree 2"],
    );
}

#[test]
fn a_page_does_not_give_away_the_folders_of_its_author() {
    let desk = Desk::new().with("private/zoo.csv", &clusters());
    let data = desk.path("private/zoo.csv");
    let ran = desk.command("report").arg(&data).arg("--test").arg(&data).output().unwrap();
    assert!(ran.status.success());
    let page = desk.read("report/index.html");
    assert!(page.contains("train zoo.csv --test zoo.csv") && !page.contains("private"));
}

#[test]
fn paths_start_from_the_study_file() {
    let study = "[data]\nfile = 'zoo.csv'\ntest = 'zoo.csv'\n[[experiment]]";
    let desk = Desk::new().with("course/zoo.csv", &clusters()).with("course/zoo.toml", study);
    assert_eq!(
        desk.json("report course/zoo.toml")["experiments"][0]["runs"][0]["test"]["accuracy"],
        1
    );
}

#[test]
fn a_fault_in_a_study_is_refused_with_its_line() {
    let desk = Desk::new()
        .with("typo.toml", &STEPS.replace("step", "stepp"))
        .with("short.toml", &STEPS.replace(", 0]", "]"))
        .with("lost.toml", &STEPS.replace("square", "lost.csv"));
    desk.refuses("report typo.toml", &["typo.toml: line 4", "did you mean `step`"]);
    desk.refuses("report short.toml", &["short.toml: line 2", "3 numbers"]);
    desk.refuses("report lost.toml", &["lost.toml: line 1", "lost.csv"]);
    assert!(!desk.path("report").exists());
}

/// Three classes of two features, of which the last two overlap in one row.
fn overlapping() -> String {
    let row =
        |at: usize| format!("{},{},{}\n", at / 8 * 9 + at % 4, at % 7, ["a", "b", "c"][at / 8]);
    format!("u,v,class\n{}19,3,b\n", (0..24).map(row).collect::<String>())
}

#[test]
fn a_limit_on_each_class_is_told_from_their_sum() {
    let desk = Desk::new().with("three.csv", &overlapping());
    let text = desk.text("report three.csv");
    assert_has(&text, &["at most 1,000 updates", "a limit of its own, and the table adds up"]);
    assert!(!desk.text("report three.csv --positive c").contains("a limit of its own"));
}

#[test]
fn a_run_with_rows_held_out_separates_only_the_training_rows() {
    let desk = Desk::new().with("three.csv", &overlapping());
    let seen = desk.text("report three.csv --positive c --holdout 0.8");
    let page = desk.read("report/index.html");
    assert_has(&page, &["The data is not linearly separable.", "separated the training rows"]);
    assert!(!page.contains("separated the data") && !seen.contains("separated the data"));
}

#[test]
fn the_summary_has_each_result_and_the_findings_have_the_proof_once() {
    let desk = Desk::new();
    assert_eq!(desk.text("report xor").matches("midpoint of rows 1 and 2").count(), 1);
    let page = desk.read("report/index.html");
    let summary = page.split_once("<nav").unwrap().1.split_once("</nav>").unwrap().0;
    assert!(summary.split("<li>").skip(1).all(|item| item.contains(" error")), "{summary}");
    assert!(!summary.contains("midpoint"));
}

#[test]
fn a_table_of_the_last_report_can_be_the_data_of_the_next() {
    let desk = Desk::new().with("two.toml", "data = ['xor', 'square']\n[[experiment]]");
    desk.text("report two.toml -o out");
    let table = desk.read("out/tables/data-2-samples.csv");
    for _ in 0..2 {
        desk.text("report out/tables/data-2-samples.csv --ignore row -o out");
        assert_eq!(desk.read("out/tables/data-2-samples.csv"), table);
    }
}

#[test]
fn figures_come_as_pdf_too() {
    let desk = Desk::new().with("steps.toml", STEPS);
    desk.text("report steps.toml --pdf --lang zh");
    desk.text("plot square -o lines.pdf");
    assert_has(&desk.read("report/index.html"), &["figures/run-1-2-boundary.pdf"]);
    for path in ["report/figures/run-1-2-boundary.pdf", "lines.pdf"] {
        assert!(std::fs::read(desk.path(path)).unwrap().starts_with(b"%PDF"));
    }
}
