//! Several classes' lines taken over the same sparse rows together. A [`Panel`] scores a row for all
//! of them at once, and each line then meets the rule by itself.

use std::cmp::Ordering;

use super::views::{Stretch, side};
use crate::Row;
use crate::data::samples::sign;
use crate::fast::{Panel, dot_row, prefetch_row, vectorised};
use crate::methods::passes::Visits;
use crate::methods::perceptron::Perceptron;
use crate::methods::{Correction, Corrects, OneLine};
use crate::rule::plan::Plan;
use crate::rule::weights::Weights;

/// The weights of one class against the rest, whatever they borrow from.
pub(crate) trait LoneLine {
    fn weights(&self) -> &Weights<'_>;
    /// Adds so many times a row's (1, x), after so many visits in all.
    fn add(&mut self, row: usize, times: f64, clock: u64);
}

impl LoneLine for Weights<'_> {
    fn weights(&self) -> &Weights<'_> {
        self
    }

    fn add(&mut self, row: usize, times: f64, clock: u64) {
        (self.clock, self.headroom) = (clock, self.headroom - 1);
        self.add_row(row, 0, times, 0);
    }
}

/// A line that takes part in a stretch.
pub(crate) struct Member<'m> {
    line: &'m mut dyn LoneLine,
    /// Its place in the panel.
    lane: usize,
    most_updates: u64,
    pub visits: Visits,
    /// Copies of what every visit reads.
    class: usize,
    bias: f64,
    doubt: f64,
    margin: f64,
}

impl<'m> Member<'m> {
    pub fn new(line: &'m mut dyn LoneLine, lane: usize, most_updates: u64) -> Self {
        let &Weights { part: class, doubt, margin, ref values, .. } = line.weights();
        let (bias, visits) = (values[0], Visits::default());
        Self { line, lane, most_updates, visits, class, bias, doubt, margin }
    }

    #[cold]
    fn against_margin(&self, row: usize, values: Row, sign: f64) -> Ordering {
        let weights = self.line.weights();
        let score = self.bias + vectorised!(simd => dot_row(simd, values, &weights.values[1..]));
        side(sign * score, self.doubt, self.margin).unwrap_or_else(|| weights.against_margin(row))
    }
}

/// What one line makes of the row at hand.
struct Seen(Ordering, bool);

impl OneLine for Seen {
    fn against_margin(&self, _: usize) -> Ordering {
        self.0
    }

    fn is_positive(&self, _: usize) -> bool {
        self.1
    }
}

/// The single-sample loop for every member, after `clock` visits. It returns how many rows it
/// visited, which is fewer than all if a member has made its most updates.
pub(crate) fn single_sample(
    plan: &Plan,
    panel: &mut Panel,
    members: &mut [Member],
    stretch: Stretch,
    clock: u64,
) -> usize {
    let (method, samples) = (Perceptron::new(plan.options), plan.samples());
    let (rows, lookahead) = (stretch.rows, stretch.lookahead(samples.matrix()));
    let (row_at, mut scores) =
        (|place: usize| samples.matrix().row(rows[place] as usize), Vec::new());
    for (place, row) in rows.iter().map(|&row| row as usize).enumerate() {
        if place + lookahead < rows.len() {
            prefetch_row(row_at(place + lookahead));
        }
        let (values, next) = (row_at(place), row_at((place + 1).min(rows.len() - 1)));
        let (Row::Sparse(columns, stored), Row::Sparse(next, _)) = (values, next) else {
            unreachable!("only sparse rows are taken abreast")
        };
        panel.estimate((columns, stored), next, &mut scores);
        let (label, mut is_full) = (samples.labels()[row] as usize, false);
        for member in members.iter_mut() {
            let (score, is_positive) = (scores[member.lane], label == member.class);
            let sign = sign(is_positive);
            let product = sign * (member.bias + score.value);
            let order = side(product, score.error + member.doubt, member.margin)
                .unwrap_or_else(|| member.against_margin(row, values, sign));
            let Some(correction) = method.correction(&Seen(order, is_positive), row) else {
                continue;
            };
            for (_, times) in correction.by_line(sign) {
                member.line.add(row, times, clock + place as u64);
            }
            let line = &member.line.weights().values;
            panel.renew(member.lane, &line[1..], columns);
            member.bias = line[0];
            member.visits =
                Visits { updates: member.visits.updates + 1, at_last_update: place + 1 };
            is_full |= member.visits.updates == member.most_updates;
        }
        if is_full {
            return place + 1;
        }
    }
    rows.len()
}
