//! A trace as JSON.

use rosenblatt::Update;
use rosenblatt_runner::record::Trace;
use rosenblatt_text::Names;
use serde::Serialize;

use crate::json::{Lists, Numbers, row_numbers};

/// One update as a JSON object.
pub fn trace_entry(trace: &Trace, names: &Names, update: &Update) -> serde_json::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(skip_serializing_if = "Option::is_none")]
        class: Option<String>,
        update: u64,
        pass: u64,
        mistakes: Vec<usize>,
        step: Numbers<'a>,
        weights: Lists<Numbers<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        scores: Option<Numbers<'a>>,
    }
    let standing = trace.standing(update.part, update.weights);
    serde_json::to_vec(&Entry {
        class: trace.class(update.part),
        update: update.counts.updates,
        pass: update.counts.passes,
        mistakes: row_numbers(update.mistakes, names),
        step: Numbers(update.step),
        weights: Lists(update.weights.chunks(trace.width).map(Numbers).collect()),
        scores: standing.as_ref().map(|standing| Numbers(&standing.products)),
    })
}
