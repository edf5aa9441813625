//! Quick views of the weights, for the loops in [`passes`]. Each settles a row only if its estimate
//! is further from the bar than it can err, and otherwise asks the weights themselves.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::hint::black_box;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Simd;

use crate::Row;
use crate::data::matrix::Storage;
use crate::data::samples::sign;
use crate::fast::{Coarse, Sketch, Value, dot_row, dot_short, prefetch, prefetch_row, vectorised};
use crate::methods::passes::{self, Visits};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Bar, Correction, OneLine, Scores, Trainable, with_perceptron};
use crate::rule::weights::Weights;

/// How many rows ahead of a scattered visit to start fetching.
const LOOKAHEAD: usize = 16;

/// Rows for the single-sample rule to visit.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub rows: &'a [u32],
    pub most_updates: u64,
    /// Whether the processor could not foresee the rows, and might not have them at hand.
    pub scattered: bool,
    /// If rows are being skipped, how many visits precede each of these.
    pub places: Option<&'a [u32]>,
}

/// The sketch of the rows while it is in use, and the weights rounded to match it.
#[derive(Default)]
pub(super) struct Sketched<'a> {
    pub sketch: Option<&'a Sketch>,
    lines: Vec<Coarse>,
    /// How many rows it has failed to settle lately.
    pub left_open: AtomicU64,
}

impl Sketched<'_> {
    pub fn round_all(&mut self, weights: &Weights) {
        self.lines.resize(self.sketch.map_or(0, |_| weights.classes()), Coarse::default());
        vectorised!(simd => for line in 0..self.lines.len() {
            self.round(simd, weights, line);
        });
    }

    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S, weights: &Weights, line: usize) {
        if let Some(coarse) = self.lines.get_mut(line) {
            coarse.set(simd, weights.line(line)[0], &weights.line(line)[1..]);
        }
    }

    /// Starts fetching what a visit to this row will read first.
    #[inline(always)]
    fn prefetch<'r>(&self, weights: &Weights, row: usize, values: impl FnOnce() -> Row<'r>) {
        prefetch(&weights.plan.samples().labels()[row..=row]);
        match self.sketch {
            Some(sketch) => sketch.prefetch(row),
            None => prefetch_row(values()),
        }
    }

    /// Starts fetching the rows that a loop would otherwise meet before its lookahead.
    pub fn prefetch_first(&self, weights: &Weights, rows: &[u32]) {
        for row in rows.iter().take(LOOKAHEAD).map(|&row| row as usize) {
            self.prefetch(weights, row, || weights.plan.samples().matrix().row(row));
        }
    }
}

/// Runs the single-sample loop on the view that suits the rows.
pub(super) fn single_sample(
    weights: &mut Weights,
    sketched: &mut Sketched,
    stretch: Stretch,
) -> Visits {
    let plan = weights.plan;
    let (matrix, options) = (plan.samples().matrix(), plan.options);
    let picked = matrix.picked.as_deref();
    let place = |row: usize| picked.map_or(row, |picked| picked[row] as usize);
    let is_plain = weights.step.len() == 1 && weights.lag.is_none() && plan.standardizer.is_none();
    // A copy of the loop for each storage, and for each of the shortest widths.
    macro_rules! wide {
        ($method:expr, $row_at:expr) => {
            vectorised!(simd => {
                let view = &mut Wide::new(simd, weights, sketched, $row_at, Some(stretch));
                passes::single_sample($method, view, stretch.rows, stretch.most_updates)
            })
        };
    }
    macro_rules! dense {
        ($all:expr, $form:expr; $($short:literal)*) => {{
            let (all, method) = (&$all[..], &Perceptron::new(options));
            match (matrix.columns(), is_plain) {
                $(($short, true) => narrow::<$short, { $short + 1 }, _>(method, weights, stretch, all, place, |row| $form(row)),)*
                (width, _) => wide!(method, |row| $form(&all[place(row) * width..][..width])),
            }
        }};
        ($all:expr, $form:expr) => {
            dense!($all, $form; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
        };
    }
    match (&matrix.storage, plan.layout.lines) {
        (Storage::Doubles(all), 1) => dense!(all, Row::Doubles),
        (Storage::Singles(all), 1) => dense!(all, Row::Singles),
        (_, lines) => {
            with_perceptron!(options, lines, method => wide!(method, |row| matrix.row(row)))
        }
    }
}

/// The side of `bar` on which a number lies, if it is known to within `error` and that settles it.
#[inline(always)]
fn side(value: f64, error: f64, bar: f64) -> Option<Ordering> {
    if value > bar + error {
        Some(Ordering::Greater)
    } else {
        (value < bar - error).then_some(Ordering::Less)
    }
}

/// With few features, the weights can stay in registers.
struct Narrow<'a, const WEIGHTS: usize, R, F> {
    weights: &'a Weights<'a>,
    line: [f64; WEIGHTS],
    labels: &'a [u32],
    /// Copies of what every visit reads, which the loop can then keep in registers.
    class: usize,
    doubt: f64,
    margin: f64,
    scattered: bool,
    values_of: R,
    as_row: F,
}

#[inline(never)]
fn narrow<const FEATURES: usize, const WEIGHTS: usize, T: Value>(
    method: &Perceptron,
    weights: &mut Weights,
    Stretch { rows, most_updates, scattered, .. }: Stretch,
    all: &[T],
    place: impl Fn(usize) -> usize,
    as_row: impl Fn(&[T]) -> Row,
) -> Visits {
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
    fn expect(&self, rows: &[u32]) {
        if self.scattered
            && let Some(&row) = rows.get(LOOKAHEAD)
        {
            prefetch((self.values_of)(row as usize));
            prefetch(&self.labels[row as usize..][..1]);
        }
    }
}

/// Tries the sketch, and then a vector sum. It can correct the weights if it has them to itself.
pub(super) struct Wide<'s, S, W, K, R> {
    simd: S,
    weights: W,
    sketched: K,
    row_at: R,
    stretch: Option<Stretch<'s>>,
    /// Room for a row's scores.
    scores: RefCell<Vec<f64>>,
}

impl<'s, 'r, S, W, K, R: Fn(usize) -> Row<'r>> Wide<'s, S, W, K, R> {
    #[inline(always)]
    pub fn new(simd: S, weights: W, sketched: K, row_at: R, stretch: Option<Stretch<'s>>) -> Self {
        Self { simd, weights, sketched, row_at, stretch, scores: RefCell::default() }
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
        let (mut scores, mut error) = (self.scores.borrow_mut(), 0f64);
        scores.clear();
        for class in 0..self.classes() {
            let line = self.weights.line(class);
            scores.push(match self.sketched.sketch {
                Some(sketch) => {
                    let score = sketch.estimate(self.simd, row, &self.sketched.lines[class]);
                    error = error.max(score.error);
                    score.value
                }
                None => line[0] + dot_row(self.simd, (self.row_at)(row), &line[1..]),
            });
        }
        let (error, margin) = (2.0 * (error + self.weights.doubt), self.weights.margin);
        move |class, other, bar| {
            side(scores[class] - scores[other], error, bar.height(margin)).unwrap_or_else(|| {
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
        let places = self.stretch.and_then(|stretch| stretch.places);
        let place = places.map_or(place, |places| places[place] as usize);
        for (line, times) in correction.by_line(sign(self.is_positive(row))) {
            let change = self.weights.change(row, (self.row_at)(row), times);
            self.weights.add(line, change.read_from(self.sketched.sketch, row), place);
            self.sketched.round(self.simd, self.weights, line);
        }
    }

    #[inline(always)]
    fn expect(&self, rows: &[u32]) {
        if self.stretch.is_some_and(|stretch| stretch.scattered)
            && let Some(&row) = rows.get(LOOKAHEAD)
        {
            self.sketched.prefetch(self.weights, row as usize, || (self.row_at)(row as usize));
        }
    }
}
