//! A sensible study of any data.

use std::fmt::Write;

use itertools::Itertools;

use crate::{Check, DataRequest, Study, Subject, Takes};

/// A run gets about this many multiplications, so that the whole report takes seconds.
const WORK: usize = 300_000_000;
/// On separable data a run should have time to finish; otherwise it only goes round.
const MOST_PASSES_SEPARABLE: usize = 200_000;
const MOST_PASSES_OTHERWISE: usize = 100;
const MOST_POCKET_UPDATES: usize = 1000;
/// Curved boundaries are tried only where the expansion stays small.
const MOST_FEATURES_EXPANDED: usize = 6;
const MOST_ROWS_EXPANDED: usize = 20_000;
const MOST_ROWS_TRACED: usize = 12;
const MOST_FEATURES_TRACED: usize = 1000;

impl Study {
    /// The text of the standard study of `subject`, which was read from `request`.
    pub fn standard(request: &DataRequest, subject: &Subject) -> String {
        let samples = &subject.data.samples;
        let separable = subject.check.as_ref().is_ok_and(Check::is_separable);
        let lines = if samples.classes() == 2 { 1 } else { samples.classes() };
        let affordable = WORK / ((samples.matrix().stored() + samples.rows()) * lines);
        let passes = affordable
            .clamp(3, if separable { MOST_PASSES_SEPARABLE } else { MOST_PASSES_OTHERWISE });

        let mut parts = vec![include_str!("standard.toml")];
        if !separable {
            parts.push(include_str!("standard-keep.toml"));
            if samples.features() <= MOST_FEATURES_EXPANDED && samples.rows() <= MOST_ROWS_EXPANDED
            {
                parts.push(include_str!("standard-degree.toml"));
            }
        }
        let traced =
            samples.rows() <= MOST_ROWS_TRACED && samples.features() <= MOST_FEATURES_TRACED;
        let name = &subject.data.name;
        let fill = |line: &str| match line.split_once('$') {
            Some((key, "TITLE_EN")) => {
                format!("{key}{}", quoted(&format!("The perceptron on {name}")))
            }
            Some((key, "TITLE_ZH")) => {
                format!("{key}{}", quoted(&format!("{name} 的感知器实验报告")))
            }
            Some((_, "DATA")) => declaration(request),
            Some((key, "PASSES")) => format!("{key}{passes}"),
            Some((key, "UPDATES")) => format!("{key}{}", affordable.clamp(10, MOST_POCKET_UPDATES)),
            Some((key, "TRACE")) => format!("{key}{traced}"),
            _ => line.into(),
        };
        parts.join("\n").lines().map(|line| fill(line) + "\n").collect()
    }
}

fn declaration(request: &DataRequest) -> String {
    let files = request.arguments().map(|path| quoted(&path.display().to_string())).collect_vec();
    let mut lines = match &files[..] {
        [file] => format!("file = {file}"),
        classes => format!("file = [{}]", classes.join(", ")),
    };
    for (setting, items) in &request.given {
        let items = items.iter().map(|item| quoted(item)).join(", ");
        let value = if setting.takes == Takes::List { format!("[{items}]") } else { items };
        let _ = write!(lines, "\n{} = {value}", setting.name);
    }
    lines
}

/// JSON's strings are TOML's too, but for one character that TOML forbids.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
