//! The single-sample rule on a stretch of rows: correct for each mistake as it is met.

use std::hint::black_box;

use fearless_simd::Simd;

use super::Plan;
use super::step::Correction;
use super::weights::Weights;
use crate::Row;
use crate::kernel::{Value, dot_short, prefetch, prefetch_row, vectorised};
use crate::matrix::Storage;

/// How many rows ahead of a scattered visit to start fetching.
const LOOKAHEAD: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub rows: &'a [u32],
    /// If rows are being skipped, how many visits precede each of these.
    pub places: Option<&'a [u32]>,
    /// Visits made before this stretch.
    pub clock: u64,
    /// Stop after this many updates.
    pub quota: u64,
    pub scattered: bool,
}

impl Stretch<'_> {
    #[inline(always)]
    fn visits_before(&self, at: usize) -> u64 {
        self.clock + self.places.map_or(at as u64, |places| places[at].into())
    }

    /// The row to start fetching, unless the processor can see it coming.
    #[inline(always)]
    fn ahead(&self, at: usize) -> Option<usize> {
        if self.scattered { self.rows.get(at + LOOKAHEAD).map(|&row| row as usize) } else { None }
    }

    /// Calls `visit` with each row's place and index. It says whether it made an update.
    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(usize, usize) -> bool) -> Swept {
        let mut swept = Swept::default();
        for (at, &index) in self.rows.iter().enumerate() {
            if visit(at, index as usize) {
                swept = Swept { updates: swept.updates + 1, last_update: at + 1 };
                if swept.updates == self.quota {
                    break;
                }
            }
        }
        swept
    }
}

/// What a stretch did.
#[derive(Default)]
pub(super) struct Swept {
    pub updates: u64,
    /// How many rows had been visited at the last update.
    pub last_update: usize,
}

impl Weights {
    pub fn sweep(&mut self, plan: &Plan, class: usize, stretch: Stretch) -> Swept {
        let matrix = plan.samples.matrix();
        if plan.lines > 1 {
            return vectorised!(simd => self.sweep_scores(simd, plan, stretch));
        }
        let plain = self.step.len() == 1 && self.lag.is_none() && plan.standardizer.is_none();
        // A copy of the loop for each storage, and for each of the shortest widths.
        macro_rules! long {
            ($row:expr) => {
                vectorised!(simd => self.sweep_line(simd, plan, class, stretch, $row))
            };
        }
        macro_rules! dense {
            ($all:expr, $form:expr; $($short:literal)*) => {
                match (matrix.columns(), plain) {
                    $(($short, true) => self.sweep_short::<$short, { $short + 1 }, _>(plan, class, stretch, $all, |row| $form(row)),)*
                    (width, _) => long!(|at| $form(&$all[at * width..][..width])),
                }
            };
            ($all:expr, $form:expr) => {
                dense!($all, $form; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
            };
        }
        match &matrix.storage {
            Storage::Doubles(all) => dense!(&all[..], Row::Doubles),
            Storage::Singles(all) => dense!(&all[..], Row::Singles),
            Storage::Sparse { .. } => long!(|at| matrix.row(at)),
        }
    }

    /// With few features, the weights can stay in registers.
    #[inline(never)]
    fn sweep_short<const FEATURES: usize, const WEIGHTS: usize, T: Value>(
        &mut self,
        plan: &Plan,
        class: usize,
        stretch: Stretch,
        values: &[T],
        as_row: impl Fn(&[T]) -> Row,
    ) -> Swept {
        let rows = values.as_chunks::<FEATURES>().0;
        let mut line: [f64; WEIGHTS] = self.values[..].try_into().expect("a weight a feature");
        let (this, step) = (&*self, self.step[0]);
        let swept = stretch.each(
            #[inline(always)]
            |at, index| {
                if let Some(ahead) = stretch.ahead(at) {
                    prefetch(&rows[ahead]);
                    prefetch(&plan.samples.labels()[ahead..=ahead]);
                }
                let (row, sign) = (as_row(&rows[index]), plan.samples.sign(index, class));
                let mistake =
                    match this.judge(sign * dot_short(line[0], &rows[index], &line[1..]), 0.0) {
                        Some(verdict) => verdict,
                        // A true copy, or the weights would have to live in memory.
                        None => this.referee.is_mistake(&black_box(line), row, sign),
                    };
                if mistake {
                    this.correction(plan, index, row, sign).add_times(&mut line, step);
                }
                mistake
            },
        );
        self.values.copy_from_slice(&line);
        swept
    }

    #[inline(always)]
    fn sweep_line<'r, S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        class: usize,
        stretch: Stretch,
        row_at: impl Fn(usize) -> Row<'r>,
    ) -> Swept {
        let sketch = self.sketch(plan);
        stretch.each(
            #[inline(always)]
            |at, index| {
                if let Some(ahead) = stretch.ahead(at) {
                    prefetch(&plan.samples.labels()[ahead..=ahead]);
                    match sketch {
                        Some(sketch) => sketch.prefetch(ahead),
                        None => prefetch_row(row_at(ahead)),
                    }
                }
                let sign = plan.samples.sign(index, class);
                let mistake = self.is_mistake(simd, sketch, index, || row_at(index), sign);
                if mistake {
                    let correction = self.correction(plan, index, row_at(index), sign);
                    self.correct(simd, plan, 0, index, correction, stretch.visits_before(at));
                }
                mistake
            },
        )
    }

    #[inline(always)]
    fn sweep_scores<S: Simd>(&mut self, simd: S, plan: &Plan, stretch: Stretch) -> Swept {
        let (mut scores, mut blamed) = (Vec::new(), Vec::new());
        stretch.each(
            #[inline(always)]
            |at, index| {
                self.blame(simd, plan, index, &mut scores, &mut blamed);
                for &(line, sign) in &blamed {
                    let correction =
                        self.correction(plan, index, plan.samples.matrix().row(index), sign);
                    self.correct(simd, plan, line, index, correction, stretch.visits_before(at));
                }
                !blamed.is_empty()
            },
        )
    }

    /// Starts fetching the rows that a sweep would otherwise meet before its lookahead.
    pub fn prefetch_first(&self, plan: &Plan, rows: &[u32]) {
        for &row in rows.iter().take(LOOKAHEAD) {
            prefetch(&plan.samples.labels()[row as usize..][..1]);
            match self.sketch(plan) {
                Some(sketch) => sketch.prefetch(row as usize),
                None => prefetch_row(plan.samples.matrix().row(row as usize)),
            }
        }
    }

    #[inline(always)]
    fn correct<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        line: usize,
        index: usize,
        correction: Correction,
        visits_before: u64,
    ) {
        let correction = correction.read_from(self.sketch(plan), index);
        self.add(plan, line, correction, visits_before);
        self.round_line(simd, plan, line);
    }
}
