//! The view for rows of few features, whose weights can stay in registers.

use std::cmp::Ordering;
use std::hint::black_box;

use super::views::{LOOKAHEAD, Stretch, Tell, side};
use crate::Row;
use crate::data::samples::sign;
use crate::fast::{Value, dot_short, prefetch};
use crate::methods::passes::{self, Visits};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Correction, OneLine, Trainable};
use crate::rule::weights::{Held, Weights};

struct Narrow<'a, const WEIGHTS: usize, R, F> {
    weights: &'a Weights<'a>,
    line: [f64; WEIGHTS],
    labels: &'a [u32],
    /// Copies of what every visit reads, which the loop can then keep in registers.
    class: usize,
    doubt: f64,
    margin: f64,
    scattered: bool,
    tell: Option<Tell<'a>>,
    values_of: R,
    as_row: F,
}

#[inline(never)]
pub(super) fn narrow<const FEATURES: usize, const WEIGHTS: usize, T: Value>(
    weights: &mut Weights,
    stretch: Stretch,
    tell: Option<Tell>,
    all: &[T],
    as_row: impl Fn(&[T]) -> Row,
) -> Visits {
    let picked = weights.plan.samples().matrix().picked.as_deref();
    // A visit is so short that asking these questions at each one would add a quarter to it.
    if picked.is_none() && tell.is_none() && !stretch.scattered {
        visit::<FEATURES, WEIGHTS, T>(weights, stretch, None, all, None, as_row)
    } else {
        visit::<FEATURES, WEIGHTS, T>(weights, stretch, tell, all, picked, as_row)
    }
}

#[inline(always)]
fn visit<const FEATURES: usize, const WEIGHTS: usize, T: Value>(
    weights: &mut Weights,
    Stretch { rows, most_updates, scattered, .. }: Stretch,
    tell: Option<Tell>,
    all: &[T],
    picked: Option<&[u32]>,
    as_row: impl Fn(&[T]) -> Row,
) -> Visits {
    let method = &Perceptron::new(weights.plan.options);
    let place = |row: usize| picked.map_or(row, |picked| picked[row] as usize);
    let all = all.as_chunks::<FEATURES>().0;
    let mut view = Narrow::<WEIGHTS, _, _> {
        line: weights.values[..].try_into().expect("a weight a feature"),
        labels: weights.plan.samples().labels(),
        class: weights.part,
        doubt: weights.doubt,
        margin: weights.margin,
        values_of: |row| &all[place(row)][..],
        weights,
        scattered,
        tell: tell.map(|tell| tell as Tell),
        as_row,
    };
    let visits = passes::single_sample(method, &mut view, rows, most_updates);
    let line = view.line;
    weights.values.copy_from_slice(&line);
    visits
}

impl<'a, const WEIGHTS: usize, T: Value, R: Fn(usize) -> &'a [T], F> OneLine
    for Narrow<'_, WEIGHTS, R, F>
{
    #[inline(always)]
    fn against_margin(&self, row: usize) -> Ordering {
        let score = dot_short(self.line[0], (self.values_of)(row), &self.line[1..]);
        match side(sign(self.is_positive(row)) * score, self.doubt, self.margin) {
            Some(side) => side,
            // A true copy, or the weights would have to live in memory.
            None => self.weights.line_against_margin(&black_box(self.line), row),
        }
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.labels[row] as usize == self.class
    }
}

impl<'a, const WEIGHTS: usize, T: Value, R, F> Trainable<f64> for Narrow<'_, WEIGHTS, R, F>
where
    R: Fn(usize) -> &'a [T],
    F: Fn(&[T]) -> Row,
{
    #[inline(always)]
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, _: usize) {
        for (_, times) in correction.by_line(sign(self.is_positive(row))) {
            let change = self.weights.change(row, (self.as_row)((self.values_of)(row)), times);
            change.add_times(&mut self.line, self.weights.step[0]);
        }
    }

    #[inline(always)]
    fn goes_on(&mut self, place: usize) -> bool {
        let Some(tell) = &mut self.tell else { return true };
        tell(place, Held { values: &black_box(self.line), unit: self.weights.units.weight })
    }

    #[inline(always)]
    fn expect(&mut self, rows: &[u32]) {
        if self.scattered
            && let Some(&row) = rows.get(LOOKAHEAD)
        {
            prefetch((self.values_of)(row as usize));
            prefetch(&self.labels[row as usize..][..1]);
        }
    }
}
