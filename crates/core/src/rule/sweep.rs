//! The single-sample rule on a stretch of rows: correct for each mistake as it is met.

use fearless_simd::Simd;

use super::Plan;
use super::step::Correction;
use super::weights::Weights;
use crate::Row;
use crate::kernel::{dot_short, prefetch_row, vectorised};
use crate::matrix::Storage;

/// How many rows ahead of a scattered visit to start fetching.
const LOOKAHEAD: usize = 8;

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
        macro_rules! over {
            ($row:expr) => {
                vectorised!(simd => self.sweep_line(simd, plan, class, stretch, $row))
            };
        }
        // A copy of the loop for each storage.
        match (&matrix.storage, matrix.columns()) {
            (Storage::Doubles(all), 1) if plain => {
                self.sweep_short::<1, 2>(plan, class, stretch, all)
            }
            (Storage::Doubles(all), 2) if plain => {
                self.sweep_short::<2, 3>(plan, class, stretch, all)
            }
            (Storage::Doubles(all), 3) if plain => {
                self.sweep_short::<3, 4>(plan, class, stretch, all)
            }
            (Storage::Doubles(all), 4) if plain => {
                self.sweep_short::<4, 5>(plan, class, stretch, all)
            }
            (Storage::Doubles(all), width) => over!(|at| Row::Doubles(&all[at * width..][..width])),
            (Storage::Singles(all), width) => over!(|at| Row::Singles(&all[at * width..][..width])),
            (Storage::Sparse { .. }, _) => over!(|at| matrix.row(at)),
        }
    }

    /// For the few features of a textbook, the weights can stay in registers.
    #[inline(never)]
    fn sweep_short<const FEATURES: usize, const WEIGHTS: usize>(
        &mut self,
        plan: &Plan,
        class: usize,
        stretch: Stretch,
        values: &[f64],
    ) -> Swept {
        let rows = values.as_chunks::<FEATURES>().0;
        let mut line: [f64; WEIGHTS] =
            self.values[..].try_into().expect("a weight for each feature");
        let (this, step) = (&*self, self.step[0]);
        let swept = stretch.each(
            #[inline(always)]
            |at, index| {
                if stretch.scattered
                    && let Some(&ahead) = stretch.rows.get(at + 2 * LOOKAHEAD)
                {
                    prefetch_row(Row::Doubles(&rows[ahead as usize]));
                }
                let (row, sign) = (Row::Doubles(&rows[index]), plan.samples.sign(index, class));
                let score = dot_short(line[0], &rows[index], &line[1..]);
                // The referee gets a copy, or the weights would have to live in memory.
                let verdict = this.judge(sign * score, 0.0);
                let mistake =
                    verdict.unwrap_or_else(|| this.referee.is_mistake(&{ line }, row, sign));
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
                if stretch.scattered
                    && let Some(&ahead) = stretch.rows.get(at + LOOKAHEAD)
                {
                    match sketch {
                        Some(sketch) => sketch.prefetch(ahead as usize),
                        None => prefetch_row(row_at(ahead as usize)),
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
        self.apply(simd, plan, line, correction, visits_before);
    }
}
