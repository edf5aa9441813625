//! The view for a run with many mistakes, on dense rows that the caches cannot hold. It judges rows by
//! the sketch and a [`Draft`], so it reads true rows only for updates, and those a few updates late.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::VecDeque;

use fearless_simd::Simd;

use super::views::{LOOKAHEAD, Stretch, side};
use crate::data::samples::sign;
use crate::fast::{Draft, Sketch, dot_row, prefetch, prefetch_row, vectorised};
use crate::methods::passes::{self, Visits};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Correction, OneLine, Trainable};
use crate::rule::weights::Weights;

/// A row arrives from memory in the time of about this many updates.
const DELAY: usize = 6;

/// An update that the true weights have yet to take.
struct Owed {
    row: usize,
    times: f64,
    place: usize,
}

struct Drafted<'d, 'a, S> {
    simd: S,
    sketch: &'a Sketch,
    labels: &'a [u32],
    class: usize,
    scattered: bool,
    /// A row that the draft leaves open makes the true weights catch up.
    state: RefCell<State<'d, 'a>>,
}

struct State<'d, 'a> {
    weights: &'d mut Weights<'a>,
    draft: Draft,
    owed: VecDeque<Owed>,
    left_open: u64,
}

/// The single-sample loop, and how many rows the draft left open.
pub(super) fn single_sample<'a>(
    weights: &mut Weights<'a>,
    sketch: &'a Sketch,
    Stretch { rows, most_updates, scattered, .. }: Stretch,
) -> (Visits, u64) {
    let (method, samples) = (&Perceptron::new(weights.plan.options), weights.plan.samples());
    let (labels, class, draft) = (samples.labels(), weights.part, Draft::new(samples.features()));
    vectorised!(simd => {
        let mut state = State { weights, draft, owed: VecDeque::with_capacity(DELAY + 1), left_open: 0 };
        state.draft.set(simd, &state.weights.values);
        let mut view = Drafted { simd, sketch, labels, class, scattered, state: state.into() };
        let visits = passes::single_sample(method, &mut view, rows, most_updates);
        let state = view.state.get_mut();
        state.pay_all_but(0);
        (visits, state.left_open)
    })
}

impl State<'_, '_> {
    #[inline(always)]
    fn pay_all_but(&mut self, left: usize) {
        while self.owed.len() > left
            && let Some(Owed { row, times, place }) = self.owed.pop_front()
        {
            self.weights.add_row(row, 0, times, place);
        }
    }
}

impl<S: Simd> OneLine for Drafted<'_, '_, S> {
    #[inline(always)]
    fn against_margin(&self, row: usize) -> Ordering {
        let (state, sign) = (&mut *self.state.borrow_mut(), sign(self.is_positive(row)));
        let (doubt, margin) = (state.weights.doubt, state.weights.margin);
        let score = state.draft.estimate(self.simd, self.sketch, row);
        if let Some(side) = side(sign * score.value, score.error + doubt, margin) {
            return side;
        }
        let values = state.weights.plan.samples().matrix().row(row);
        prefetch_row(values);
        state.left_open += 1;
        state.pay_all_but(0);
        let line = &state.weights.values[..];
        state.draft.set(self.simd, line);
        side(sign * (line[0] + dot_row(self.simd, values, &line[1..])), doubt, margin)
            .unwrap_or_else(|| state.weights.line_against_margin(line, row))
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.labels[row] as usize == self.class
    }
}

impl<S: Simd> Trainable<f64> for Drafted<'_, '_, S> {
    #[inline(always)]
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, place: usize) {
        for (_, times) in correction.by_line(sign(self.is_positive(row))) {
            let state = self.state.get_mut();
            let values = state.weights.plan.samples().matrix().row(row);
            prefetch_row(values);
            let change = state.weights.change(row, values, times);
            let gain = state.weights.step[0] * change.factor;
            state.draft.bias += gain * change.bias_input;
            state.draft.add(self.simd, self.sketch, row, gain * change.unit);
            state.owed.push_back(Owed { row, times, place });
            state.pay_all_but(DELAY);
        }
    }

    #[inline(always)]
    fn expect(&mut self, rows: &[u32]) {
        if let Some(&row) = rows.get(LOOKAHEAD) {
            self.sketch.prefetch(row as usize);
            if self.scattered {
                prefetch(&self.labels[row as usize..][..1]);
            }
        }
    }
}
