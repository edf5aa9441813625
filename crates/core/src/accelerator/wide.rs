//! The view for any rows and any number of lines.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;

use super::views::{Sketched, Stretch, Tell, side};
use crate::Row;
use crate::data::samples::sign;
use crate::fast::dot_row;
use crate::methods::{Bar, Correction, OneLine, Scores, Trainable};
use crate::model::line::Estimate;
use crate::rule::weights::Weights;

/// Tries the sketch, and then a vector sum. It can correct the weights if it has them to itself.
pub(super) struct Wide<'s, S, W, K, R> {
    simd: S,
    weights: W,
    sketched: K,
    row_at: R,
    /// If rows are being skipped, how many visits precede each.
    places: Option<&'s [u32]>,
    lookahead: usize,
    tell: Option<Tell<'s>>,
    /// The row after the present one.
    next: usize,
    /// Room for a row's scores.
    scores: RefCell<Vec<Estimate>>,
}

impl<'s, 'r, S, W, K, R: Fn(usize) -> Row<'r>> Wide<'s, S, W, K, R> {
    #[inline(always)]
    pub fn new(simd: S, weights: W, sketched: K, row_at: R) -> Self {
        let (places, lookahead, tell, next, scores) = Default::default();
        Self { simd, weights, sketched, row_at, places, lookahead, tell, next, scores }
    }

    /// For the single-sample loop.
    #[inline(always)]
    pub fn along(self, stretch: Stretch<'s>, lookahead: usize, tell: Option<Tell<'s>>) -> Self {
        Self { places: stretch.places, lookahead, tell, ..self }
    }
}

impl<'w, 'k, 'r, S: Simd, W, K, R> OneLine for Wide<'_, S, W, K, R>
where
    W: Deref<Target = Weights<'w>>,
    K: Deref<Target = Sketched<'k>>,
    R: Fn(usize) -> Row<'r>,
{
    #[inline(always)]
    fn against_margin(&self, row: usize) -> Ordering {
        let (weights, sketched, sign) =
            (&*self.weights, &*self.sketched, sign(self.is_positive(row)));
        if let Some(sketch) = sketched.sketch {
            let score = sketch.estimate(self.simd, row, &sketched.lines[0]);
            if let Some(side) =
                side(sign * score.value, score.error + weights.doubt, weights.margin)
            {
                return side;
            }
            sketched.left_open.fetch_add(1, Relaxed);
        }
        let line = &weights.values[..];
        let score = line[0]
            + match sketched.sketch {
                Some(sketch) if sketch.lossless => sketch.row(row).dot(self.simd, &line[1..]),
                _ => dot_row(self.simd, (self.row_at)(row), &line[1..]),
            };
        side(sign * score, weights.doubt, weights.margin)
            .unwrap_or_else(|| weights.line_against_margin(line, row))
    }

    #[inline(always)]
    fn is_positive(&self, row: usize) -> bool {
        self.weights.is_positive(row)
    }
}

impl<'w, 'k, 'r, S: Simd, W, K, R> Scores for Wide<'_, S, W, K, R>
where
    W: Deref<Target = Weights<'w>>,
    K: Deref<Target = Sketched<'k>>,
    R: Fn(usize) -> Row<'r>,
{
    #[inline(always)]
    fn classes(&self) -> usize {
        self.weights.classes()
    }

    #[inline(always)]
    fn class_of(&self, row: usize) -> usize {
        self.weights.class_of(row)
    }

    #[inline(always)]
    fn gaps(&self, row: usize) -> impl Fn(usize, usize, Bar) -> Ordering {
        let (weights, mut scores) = (&*self.weights, self.scores.borrow_mut());
        match (&self.sketched.panel, (self.row_at)(row), (self.row_at)(self.next)) {
            (Some(panel), Row::Sparse(columns, values), Row::Sparse(next, _)) => {
                panel.estimate((columns, values), next, &mut scores);
                for (score, line) in
                    scores.iter_mut().zip(weights.values.chunks(weights.plan.width()))
                {
                    score.value += line[0];
                }
            }
            (_, values, _) => {
                scores.clear();
                for class in 0..self.classes() {
                    let line = weights.line(class);
                    scores.push(match self.sketched.sketch {
                        Some(sketch) => {
                            sketch.estimate(self.simd, row, &self.sketched.lines[class])
                        }
                        None => Estimate {
                            value: line[0] + dot_row(self.simd, values, &line[1..]),
                            error: 0.0,
                        },
                    });
                }
            }
        }
        let (doubt, margin) = (2.0 * weights.doubt, weights.margin);
        #[inline(always)]
        move |class, other, bar| {
            let gap = scores[class].minus(scores[other]);
            side(gap.value, gap.error + doubt, bar.height(margin)).unwrap_or_else(|| {
                // It goes back to the true row for two lines, without vectors.
                self.sketched.left_open.fetch_add(4, Relaxed);
                self.weights.gaps(row)(class, other, bar)
            })
        }
    }
}

impl<'r, S: Simd, R: Fn(usize) -> Row<'r>> Trainable<f64>
    for Wide<'_, S, &mut Weights<'_>, &mut Sketched<'_>, R>
{
    #[inline(always)]
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, place: usize) {
        let place = self.places.map_or(place, |places| places[place] as usize);
        for (line, times) in correction.by_line(sign(self.is_positive(row))) {
            let values = (self.row_at)(row);
            self.weights.tally(self.simd, row, values);
            let change = self.weights.change(row, values, times);
            self.weights.add(line, change.read_from(self.sketched.sketch, row), place);
            self.sketched.follow(self.simd, self.weights, line, values);
        }
    }

    #[inline(always)]
    fn goes_on(&mut self, place: usize) -> bool {
        self.tell.as_mut().is_none_or(|tell| tell(place, self.weights.held()))
    }

    #[inline(always)]
    fn expect(&mut self, rows: &[u32]) {
        if let Some(&row) = rows.get(self.lookahead) {
            self.sketched.prefetch(self.weights, row as usize, || (self.row_at)(row as usize));
        }
        self.next = rows[1.min(rows.len() - 1)] as usize;
    }
}
