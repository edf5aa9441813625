//! The two ways to take a method through the rows. All training runs these loops, but for
//! `accelerator/abreast.rs`, which runs the first for several classes at once.

use std::ops::Range;

use super::{Correction, Corrects, Trainable};

/// What a stretch of visits did.
#[derive(Default)]
pub(crate) struct Visits {
    pub updates: u64,
    /// How many rows had been visited at the last update.
    pub at_last_update: usize,
}

/// The single-sample rule: visit the rows in turn, and correct for each one at once. It stops early
/// after `most_updates`.
#[inline(always)]
pub(crate) fn single_sample<N, W: Trainable<N>>(
    method: &impl Corrects<W, Correction: Correction<N>>,
    weights: &mut W,
    rows: &[u32],
    most_updates: u64,
) -> Visits {
    let mut visits = Visits::default();
    for (place, &row) in rows.iter().enumerate() {
        weights.expect(&rows[place..]);
        if let Some(correction) = method.correction(weights, row as usize) {
            weights.correct(row as usize, correction, place);
            weights.after_visit();
            visits = Visits { updates: visits.updates + 1, at_last_update: place + 1 };
            if !weights.goes_on(place) || visits.updates == most_updates {
                break;
            }
        } else {
            weights.after_visit();
        }
    }
    visits
}

/// One term of a batch correction: so many times a row's (1, x), for one line.
#[derive(Clone, Copy)]
pub(crate) struct Term<N> {
    pub row: usize,
    pub line: usize,
    pub times: N,
}

/// The batch rule: find what every row calls for under the same weights. The update is their sum.
#[inline(always)]
pub(crate) fn batch<N, W>(
    method: &impl Corrects<W, Correction: Correction<N>>,
    weights: &W,
    rows: Range<usize>,
    sign: impl Fn(usize) -> f64,
) -> Vec<Term<N>> {
    let mut terms = Vec::new();
    for row in rows {
        if let Some(correction) = method.correction(weights, row) {
            terms.extend(correction.by_line(sign(row)).map(|(line, times)| Term {
                row,
                line,
                times,
            }));
        }
    }
    terms
}

/// `None` if there are no terms. Otherwise their rows, if those are `wanted`.
pub(crate) fn rows_of<N>(terms: &[Vec<Term<N>>], wanted: bool) -> Option<Vec<usize>> {
    terms.iter().any(|block| !block.is_empty()).then(|| {
        let mut rows = Vec::new();
        if wanted {
            rows.extend(terms.iter().flatten().map(|term| term.row));
            rows.dedup();
        }
        rows
    })
}
