//! Quick views of the weights, for the loops in [`passes`]. Each settles a row only if its estimate
//! is further from the bar than it can err, and otherwise asks the weights themselves.

use std::cmp::Ordering;
use std::sync::atomic::AtomicU64;

use fearless_simd::Simd;

use super::narrow::narrow;
use super::wide::Wide;
use crate::data::matrix::Storage;
use crate::fast::{Coarse, Panel, Sketch, prefetch, prefetch_row, sparse_lookahead, vectorised};
use crate::methods::passes::{self, Visits};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Scores, with_perceptron};
use crate::rule::weights::{Held, Weights};
use crate::{Matrix, Row};

/// How many rows ahead of a scattered visit to start fetching.
pub(super) const LOOKAHEAD: usize = 16;

/// Hears of each update: its place in the stretch and the weights after it. It says whether to go on.
pub(crate) type Tell<'a> = &'a mut dyn FnMut(usize, Held) -> bool;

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

impl Stretch<'_> {
    /// How many of its rows were visited.
    pub fn visited(&self, visits: &Visits) -> usize {
        if visits.updates == self.most_updates { visits.at_last_update } else { self.rows.len() }
    }

    /// The row of the last update, or else the first.
    pub fn last_row(&self, visits: &Visits) -> usize {
        self.rows[visits.at_last_update.saturating_sub(1)] as usize
    }

    /// How many rows ahead to start fetching; more than there are if the processor needs no help.
    pub fn lookahead(&self, matrix: &Matrix) -> usize {
        match (matrix.is_sparse(), self.scattered) {
            (true, _) => sparse_lookahead(matrix.mean_stored()),
            (false, true) => LOOKAHEAD,
            (false, false) => usize::MAX,
        }
    }
}

/// The rounded copies that are in use: the sketch of dense rows with the weights rounded to match it,
/// or for sparse rows the panel of the lines.
#[derive(Default)]
pub(super) struct Sketched<'a> {
    pub sketch: Option<&'a Sketch>,
    pub lines: Vec<Coarse>,
    pub panel: Option<Panel>,
    /// How many rows it has failed to settle lately.
    pub left_open: AtomicU64,
}

impl Sketched<'_> {
    pub fn round_all(&mut self, weights: &Weights) {
        self.lines.resize_with(self.sketch.map_or(0, |_| weights.classes()), Coarse::default);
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

    /// To be called when a line has been corrected for a row.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, weights: &Weights, line: usize, values: Row) {
        match (&mut self.panel, values) {
            (Some(panel), Row::Sparse(columns, _)) => {
                panel.renew(line, &weights.line(line)[1..], columns)
            }
            _ => self.round(simd, weights, line),
        }
    }

    /// Starts fetching what a visit to this row will read first.
    #[inline(always)]
    pub fn prefetch<'r>(&self, weights: &Weights, row: usize, values: impl FnOnce() -> Row<'r>) {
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
    tell: Option<Tell>,
) -> Visits {
    let plan = weights.plan;
    let (matrix, options) = (plan.samples().matrix(), plan.options);
    let picked = matrix.picked.as_deref();
    let place = |row: usize| picked.map_or(row, |picked| picked[row] as usize);
    let is_plain = plan.is_stepped_evenly() && weights.lag.is_none() && weights.shortfall.is_none();
    // A copy of the loop for each storage, and for each of the shortest widths.
    macro_rules! wide {
        ($method:expr, $row_at:expr) => {
            vectorised!(simd => {
                let view = &mut Wide::new(simd, weights, sketched, $row_at).along(stretch, stretch.lookahead(matrix), tell.map(|tell| tell as Tell));
                passes::single_sample($method, view, stretch.rows, stretch.most_updates)
            })
        };
    }
    macro_rules! dense {
        ($all:expr, $form:expr; $($short:literal)*) => {{
            let all = &$all[..];
            match (matrix.columns(), is_plain) {
                $(($short, true) => narrow::<$short, { $short + 1 }, _>(weights, stretch, tell, all, |row| $form(row)),)*
                (width, _) => wide!(&Perceptron::new(options), |row| $form(&all[place(row) * width..][..width])),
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
            with_perceptron!(options, lines, method => wide!(method, #[inline(always)] |row| matrix.row(row)))
        }
    }
}

/// The side of `bar` on which a number lies, if it is known to within `error` and that settles it.
#[inline(always)]
pub(super) fn side(value: f64, error: f64, bar: f64) -> Option<Ordering> {
    if value > bar + error {
        Some(Ordering::Greater)
    } else {
        (value < bar - error).then_some(Ordering::Less)
    }
}
