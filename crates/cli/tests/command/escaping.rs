//! Names that look like markup or formulas stay text.

use serde_json::json;

use crate::{Desk, assert_has};

const COMMANDS: [&str; 4] = [
    "train odd.csv",
    "train odd.csv --test odd.csv",
    "check odd.csv",
    "predict model.json odd.csv",
];

fn desk() -> Desk {
    let desk = Desk::new()
        .with("odd.csv", "<b>,a&b,50%,class\n1,2,3,=1+1\n2,1,0,<i>|_\n3,3,3,=1+1\n0,0,1,<i>|_\n");
    desk.text("train odd.csv -o model.json");
    desk
}

fn all_output(format: &str) -> String {
    let desk = desk();
    COMMANDS.map(|words| desk.text(&format!("{words} --format {format}"))).concat()
}

#[test]
fn in_text_and_json() {
    assert_has(&all_output("text"), &["(<b>, a&b, 50%)", "\n=1+1\n<i>|_\n"]);
    let run = desk().json("train odd.csv");
    assert_eq!(
        json!([run["features"], run["classes"]]),
        json!([["<b>", "a&b", "50%"], ["=1+1", "<i>|_"]])
    );
}

#[test]
fn in_csv() {
    let out = all_output("csv");
    assert_has(&out, &["bias,<b>,a&b,50%", "\n1,'=1+1\n"]);
    assert!(!out.split([',', '\n']).any(|field| field.starts_with('=')), "{out}");
}

#[test]
fn in_markdown() {
    let out = all_output("markdown");
    assert_has(&out, &["&lt;b&gt;, a&amp;b, 50%", r"&lt;i&gt;\|\_"]);
    assert!(!out.contains('<'), "{out}");
}

#[test]
fn in_latex() {
    let out = all_output("latex");
    assert_has(&out, &[r"$<$b$>$, a\&b, 50\%", r"$<$i$> |$\_"]);
    assert!(!out.replace(r"\%", "").contains('%') && !out.contains("a&b"), "{out}");
}

#[test]
fn in_a_report() {
    let study = "title = '</title><b>'\n[data.'<u>']\nfile = 'odd.csv'\nnote = '<b>'\n[[experiment]]\n\
        title = '<b>'\nnote = '<i>'\nfigures = ['boundary', 'history', 'weight-space']\ntrace = true";
    let desk = desk().with("odd.toml", study);
    desk.text("report odd.toml");
    let page = desk.read("report/index.html");
    // A caption's title is the only bold text of our own.
    let markup = page.replace("<figcaption><b>", "");
    for tag in ["<b>", "<i>", "<u>", "a&b"] {
        assert!(!markup.contains(tag), "{tag}");
    }
    assert_eq!(page.matches("</title>").count(), 1);
    assert_has(&desk.read("report/tables/data-1-samples.csv"), &["1,1,2,3,'=1+1"]);
}

#[test]
fn characters_that_the_embedded_font_lacks_are_left_to_the_browser() {
    let desk = Desk::new().with("odd.toml", "title = '사과 🍎'\ndata = 'square'\n[[experiment]]");
    desk.text("report odd.toml");
    assert_has(&desk.read("report/index.html"), &["<h1>사과 🍎</h1>"]);
}

#[test]
fn a_terminal_is_sent_no_control_codes() {
    let desk = Desk::new().with("codes.csv", "u\x1b[2J,class\n1,a\x1b[31m\n2,b\n");
    let ran = desk.run("train codes.csv --trace");
    assert!(!(ran.out + &ran.err).contains('\x1b'));
}
