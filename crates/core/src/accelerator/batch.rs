//! The batch rule's pass on every core.

use std::ops::Range;

use rayon::prelude::*;

use super::views::Sketched;
use super::wide::Wide;
use crate::fast::{Aligned, Sketch, prefetch_row, vectorised};
use crate::methods::passes::{self, Term};
use crate::methods::with_perceptron;
use crate::parallel::{PARALLEL_WORK, map_blocks};
use crate::rule::change::Values;
use crate::rule::weights::Weights;

/// How many terms ahead of the one being summed to start fetching.
const LOOKAHEAD: usize = 8;
/// A thread should read several cache lines of each row.
const FEWEST_COLUMNS: usize = 32;

/// The terms of the next update, in blocks of rows.
pub(super) fn terms(weights: &Weights, sketched: &Sketched) -> Vec<Vec<Term<f64>>> {
    let (plan, samples) = (weights.plan, weights.plan.samples());
    let (matrix, lines) = (samples.matrix(), plan.layout.lines);
    map_blocks(samples.rows(), matrix.mean_stored() * lines, |rows| {
        with_perceptron!(plan.options, lines, method => vectorised!(simd => {
            let view = &Wide::new(simd, weights, sketched, |row| matrix.row(row));
            passes::batch(method, view, rows, |row| samples.sign(row, weights.part))
        }))
    })
}

/// The sum of the terms in row order, a list for each line, in the units of an exact run.
pub(crate) fn sum(weights: &Weights, sketch: Option<&Sketch>, terms: &[Vec<Term<f64>>]) -> Aligned {
    let (matrix, lines) = (weights.plan.samples().matrix(), weights.plan.layout.lines);
    let sum_within = |columns: Range<usize>| {
        let change = |&Term { row, times, .. }: &Term<f64>| {
            let change = weights.change(row, matrix.row(row), times);
            change.read_from(sketch, row).within(columns.clone())
        };
        let width = 1 + columns.len();
        let mut sums = Aligned::zeros(lines * width);
        let mut ahead = terms.iter().flatten().skip(LOOKAHEAD);
        vectorised!(_ => for term in terms.iter().flatten() {
            if let Some(Values::Stored(row)) = ahead.next().map(|next| change(next).row) {
                prefetch_row(row);
            }
            change(term).add_times(&mut sums[term.line * width..][..width], 1.0);
        });
        sums
    };
    // Threads share out the columns, so that each sum keeps its order.
    let (columns, count) = (matrix.columns(), terms.iter().map(Vec::len).sum::<usize>());
    if matrix.is_sparse() || count * columns < PARALLEL_WORK {
        return sum_within(0..columns);
    }
    let share = columns.div_ceil(rayon::current_num_threads()).max(FEWEST_COLUMNS);
    let firsts = (0..columns).into_par_iter().step_by(share);
    let parts: Vec<_> = firsts.map(|first| sum_within(first..columns.min(first + share))).collect();
    let of_line = |line: usize| {
        parts.iter().enumerate().flat_map(move |(at, part)| {
            let width = part.len() / lines;
            // Every part has summed the bias.
            &part[line * width..][usize::from(at > 0)..width]
        })
    };
    let mut sums = Aligned::zeros(weights.values.len());
    sums.iter_mut().zip((0..lines).flat_map(of_line)).for_each(|(sum, part)| *sum = *part);
    sums
}
