//! A sum of outer products, Σ yyᵀ.

use fearless_simd::{f64x8, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::rows::Scaled;
use crate::fast::{add_row, add_scaled, vectorised};
use crate::parallel::{map_ranges, share_length};
use crate::watch::Pulse;
use crate::{Matrix, Result, Row};

/// The height of a panel.
pub(super) const LANES: usize = 8;
/// How many outer products are added at once. Two panels of this length fit the nearest cache.
pub(super) const DEPTH: usize = 128;
const SPARSE_DEPTH: usize = 2048;
/// From this many panels on, the work is worth sharing among threads.
const MANY_PANELS: usize = 24;

/// Eight rows of a matrix, column by column.
pub(super) type Panel = Vec<[f64; LANES]>;

/// The lower triangle of a symmetric matrix. Each panel reaches as far as the diagonal.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Gram {
    pub(super) size: usize,
    pub(super) panels: Vec<Panel>,
}

impl Gram {
    pub fn zero(size: usize) -> Self {
        let panel = |count: usize| vec![[0.0; LANES]; count * LANES];
        Self { size, panels: (1..=size.div_ceil(LANES)).map(panel).collect() }
    }

    pub fn of(matrix: &Matrix, rows: &[Scaled], pulse: &Pulse) -> Result<Self> {
        Self::about(&[], matrix, rows, pulse)
    }

    /// Of dense rows less a `centre`, if that is not empty.
    pub fn about(centre: &[f64], matrix: &Matrix, rows: &[Scaled], pulse: &Pulse) -> Result<Self> {
        let mut gram = Self::zero(matrix.columns());
        gram.add_about(centre, matrix, rows, 1.0, pulse)?;
        Ok(gram)
    }

    /// Each row as far as the diagonal.
    pub fn into_triangle(self) -> Vec<Vec<f64>> {
        let rows = self.panels.into_iter().flat_map(|panel| {
            let corner = panel.len() - LANES;
            (0..LANES).map(move |lane| panel[..=corner + lane].iter().map(|it| it[lane]).collect())
        });
        rows.take(self.size).collect()
    }

    /// The entry in a `row` that is not before its `column`.
    #[inline(always)]
    pub fn entry(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.panels[row / LANES][column][row % LANES]
    }

    pub fn diagonal(&self) -> Vec<f64> {
        (0..self.size).map(|at| self.panels[at / LANES][at][at % LANES]).collect()
    }

    pub fn add(&mut self, other: &Self) {
        for (panel, other) in self.panels.iter_mut().zip(&other.panels) {
            let pairs = panel.as_flattened_mut().iter_mut().zip(other.as_flattened());
            pairs.for_each(|(sum, term)| *sum += term);
        }
    }

    /// Adds each scaled row's outer product, or with a `sign` of −1 takes it away.
    pub fn add_rows(
        &mut self,
        matrix: &Matrix,
        rows: &[Scaled],
        sign: f64,
        pulse: &Pulse,
    ) -> Result<()> {
        self.add_about(&[], matrix, rows, sign, pulse)
    }

    fn add_about(
        &mut self,
        centre: &[f64],
        matrix: &Matrix,
        rows: &[Scaled],
        sign: f64,
        pulse: &Pulse,
    ) -> Result<()> {
        if 8 * matrix.mean_stored() < self.size {
            return rows.chunks(SPARSE_DEPTH).try_for_each(|rows| {
                self.add_sparse(matrix, rows, sign);
                pulse.searching()
            });
        }
        let add_to = |gram: &mut Self, rows: &[Scaled]| {
            let mut packed = vec![Panel::new(); gram.panels.len()];
            rows.chunks(DEPTH).try_for_each(|rows| {
                pack(&mut packed, centre, matrix, rows);
                add_products(&mut gram.panels, 0, &packed, sign);
                pulse.searching()
            })
        };
        // Threads share out the panels of a wide matrix, and the rows of a narrow one.
        let (size, length) = (self.size, share_length(rows.len(), self.size * self.panels.len()));
        if self.panels.len() >= MANY_PANELS || rows.len() <= length {
            return add_to(self, rows);
        }
        let shares = map_ranges(rows.len(), length, |span| {
            let mut share = Self::zero(size);
            add_to(&mut share, &rows[span]).map(|()| share)
        });
        shares.into_iter().try_for_each(|share| share.map(|share| self.add(&share)))
    }

    /// A panel at a time, so that it stays in the cache.
    fn add_sparse(&mut self, matrix: &Matrix, rows: &[Scaled], sign: f64) {
        let mut by_panel = vec![Vec::new(); self.panels.len()];
        for &(row, factor) in rows {
            let Row::Sparse(columns, values) = matrix.row(row) else { unreachable!("few values") };
            for (last, &column) in columns.iter().enumerate() {
                by_panel[column as usize / LANES].push((&columns[..=last], values, factor));
            }
        }
        for_each_panel(&mut self.panels, |at, panel| {
            for &(columns, values, factor) in &by_panel[at] {
                let last = columns.len() - 1;
                let (lane, x) = (columns[last] as usize % LANES, sign * factor * values[last]);
                for (&column, other) in columns.iter().zip(values) {
                    panel[column as usize][lane] += x * (factor * other);
                }
            }
        });
    }
}

/// Lays scaled rows side by side as the columns of some panels.
fn pack(packed: &mut [Panel], centre: &[f64], matrix: &Matrix, rows: &[Scaled]) {
    let mut start = vec![[0.0; LANES]; packed.len()];
    add_scaled(start.as_flattened_mut(), centre, -1.0);
    let mut values = start.clone();
    packed.iter_mut().for_each(|panel| panel.resize(rows.len(), [0.0; LANES]));
    vectorised!(_ => for (at, &(row, factor)) in rows.iter().enumerate() {
        values.copy_from_slice(&start);
        add_row(values.as_flattened_mut(), matrix.row(row), |_, x| x);
        for (panel, lanes) in packed.iter_mut().zip(&values) {
            panel[at] = lanes.map(|x| factor * x);
        }
    });
}

/// Adds `sign` × PPᵀ to the triangle that `panels` hold from the column `first` on.
pub(super) fn add_products(panels: &mut [Panel], first: usize, packed: &[Panel], sign: f64) {
    for_each_panel(panels, |at, panel| {
        let tiles = panel[first..].as_chunks_mut::<{ LANES / 2 }>().0;
        vectorised!(simd => for (tiles, other) in tiles.chunks_mut(2).zip(packed) {
            add_tile::<_, 0>(simd, &mut tiles[0], &packed[at], other, sign);
            add_tile::<_, 4>(simd, &mut tiles[1], &packed[at], other, sign);
        });
    });
}

pub(super) fn for_each_panel(panels: &mut [Panel], task: impl Fn(usize, &mut Panel) + Sync) {
    if panels.len() < MANY_PANELS {
        panels.iter_mut().enumerate().for_each(|(at, panel)| task(at, panel));
    } else {
        panels.par_iter_mut().enumerate().with_max_len(4).for_each(|(at, panel)| task(at, panel));
    }
}

/// The products of eight rows with four others, whose sums stay in registers. Nearly all the time
/// of a wide verdict is spent here.
#[inline(always)]
pub(super) fn add_tile<S: Simd, const FROM: usize>(
    simd: S,
    tile: &mut [[f64; LANES]; LANES / 2],
    rows: &[[f64; LANES]],
    others: &[[f64; LANES]],
    sign: f64,
) {
    let mut sums = [f64x8::splat(simd, 0.0); LANES / 2];
    for (rows, others) in rows.iter().zip(others) {
        let rows: f64x8<S> = (*rows).simd_into(simd);
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum += rows * others[FROM + at];
        }
    }
    for (column, sum) in tile.iter_mut().zip(sums) {
        let before: f64x8<S> = (*column).simd_into(simd);
        *column = (before + sum * sign).into();
    }
}
