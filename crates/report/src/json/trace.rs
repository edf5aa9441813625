//! One update of a trace.

use rosenblatt::{Options, Update};
use rosenblatt_runner::record::Trace;
use rosenblatt_text::Names;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::parts::{Lists, Number, Numbers, Working, row_numbers, working};

pub fn trace_entry(
    trace: &Trace,
    names: &Names,
    options: &Options,
    update: &Update,
) -> serde_json::Result<Vec<u8>> {
    #[skip_serializing_none]
    #[derive(Serialize)]
    struct Entry<'a> {
        class: Option<String>,
        update: u64,
        pass: u64,
        mistakes: Vec<usize>,
        passed: Option<usize>,
        step: Numbers<'a>,
        weights: Option<Lists<Numbers<'a>>>,
        alpha: Option<Numbers<'a>>,
        bias: Option<Number>,
        working: Option<Working>,
        scores: Option<Numbers<'a>>,
    }
    let standing = trace.standing(update.part, update.weights);
    serde_json::to_vec(&Entry {
        class: trace.class(update.part),
        update: update.counts.updates,
        pass: update.counts.passes,
        mistakes: row_numbers(update.mistakes, names),
        step: Numbers(update.step),
        passed: update.passed.map(|row| names.row(row)),
        weights: (!options.weighs_rows())
            .then(|| Lists(update.weights.chunks(trace.width).map(Numbers).collect())),
        alpha: options.kernel.map(|_| Numbers(update.alpha)),
        bias: options.kernel.map(|_| Number(if options.bias { update.weights[0] } else { 0.0 })),
        working: working(update.working),
        scores: standing.as_ref().map(|standing| Numbers(&standing.products)),
    })
}
