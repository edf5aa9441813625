//! The factor L of a symmetric matrix LLᵀ, leaving out the columns that depend on earlier ones.

use super::gram::{DEPTH, Gram, LANES, Panel, add_products, add_tile, for_each_panel};
use crate::Result;
use crate::fast::vectorised;
use crate::watch::Pulse;

pub(crate) struct Cholesky {
    panels: Vec<Panel>,
    /// One over each entry of L's diagonal, or 0 for a column that was left out.
    inverses: Vec<f64>,
    size: usize,
}

impl Cholesky {
    /// Leaves a column out unless its pivot is more than the share `thin` of its diagonal entry.
    pub fn new(gram: Gram, thin: f64, pulse: &Pulse) -> Result<Self> {
        let floors: Vec<f64> = gram.diagonal().iter().map(|entry| thin * entry.abs()).collect();
        let Gram { size, mut panels } = gram;
        let mut inverses = vec![0.0; panels.len() * LANES];
        for first in (0..size).step_by(DEPTH) {
            pulse.searching()?;
            let rest = &mut panels[first / LANES..];
            let (block, below) = rest.split_at_mut((DEPTH / LANES).min(rest.len()));
            for at in 0..block.len() {
                let (done, panel) = block[..=at].split_at_mut(at);
                eliminate(&mut panel[0], first, done, &inverses);
                let corner = first + at * LANES;
                factor_corner(&mut panel[0][first..], &floors[corner..], &mut inverses[corner..]);
            }
            for_each_panel(below, |_, panel| eliminate(panel, first, block, &inverses));
            let packed = Vec::from_iter(below.iter().map(|panel| panel[first..][..DEPTH].to_vec()));
            add_products(below, first + DEPTH, &packed, -1.0);
        }
        Ok(Self { panels, inverses, size })
    }

    /// The columns that were left out. With none, the matrix is positive definite up to rounding.
    pub fn dependent(&self) -> impl Iterator<Item = usize> {
        (0..self.size).filter(|&column| self.inverses[column] == 0.0)
    }

    /// Solves LLᵀx = b, with 0 for the columns that were left out.
    pub fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x = Vec::with_capacity(self.inverses.len());
        vectorised!(_ => for panel in &self.panels {
            let mut known = [0.0; LANES];
            for (column, &x) in panel.iter().zip(&x) {
                add_lanes(&mut known, column, x);
            }
            for lane in 0..LANES {
                let at = x.len();
                x.push((b.get(at).unwrap_or(&0.0) - known[lane]) * self.inverses[at]);
                add_lanes(&mut known, &panel[at], x[at]);
            }
        });
        self.back_substitute(x)
    }

    /// The combination of earlier columns that comes nearest to this one.
    pub fn combination(&self, column: usize) -> Vec<f64> {
        let mut row = vec![0.0; self.inverses.len()];
        (0..column).for_each(|at| row[at] = self.panels[column / LANES][at][column % LANES]);
        self.back_substitute(row)
    }

    /// Solves Lᵀx = b.
    fn back_substitute(&self, mut x: Vec<f64>) -> Vec<f64> {
        vectorised!(_ => for panel in self.panels.iter().rev() {
            let (corner, mut solved) = (panel.len() - LANES, [0.0; LANES]);
            for at in (0..panel.len()).rev() {
                let pairs: [f64; 4] = std::array::from_fn(|lane| {
                    panel[at][lane] * solved[lane] + panel[at][lane + 4] * solved[lane + 4]
                });
                x[at] -= (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
                if at >= corner {
                    x[at] *= self.inverses[at];
                    solved[at - corner] = x[at];
                }
            }
        });
        x.truncate(self.size);
        x
    }
}

#[inline(always)]
fn add_lanes(sums: &mut [f64; LANES], values: &[f64; LANES], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}

/// Finishes a panel's columns from `first` on, under the diagonal of some panels that are `done`.
fn eliminate(panel: &mut Panel, first: usize, done: &[Panel], inverses: &[f64]) {
    vectorised!(simd => for other in done {
        let corner = other.len() - LANES;
        let (before, tile) = panel[first..other.len()].split_at_mut(corner - first);
        let halves = tile.as_chunks_mut().0;
        add_tile::<_, 0>(simd, &mut halves[0], before, &other[first..], -1.0);
        add_tile::<_, 4>(simd, &mut halves[1], before, &other[first..], -1.0);
        for at in 0..LANES {
            let column = tile[at].map(|value| value * inverses[corner + at]);
            tile[at] = column;
            for later in at + 1..LANES {
                add_lanes(&mut tile[later], &column, -other[corner + at][later]);
            }
        }
    });
}

/// Finishes the last eight of a panel's `columns`, which hold its part of the diagonal.
fn factor_corner(columns: &mut [[f64; LANES]], floors: &[f64], inverses: &mut [f64]) {
    let (before, tile) = columns.split_at_mut(columns.len() - LANES);
    vectorised!(simd => {
        let halves = tile.as_chunks_mut().0;
        add_tile::<_, 0>(simd, &mut halves[0], before, before, -1.0);
        add_tile::<_, 4>(simd, &mut halves[1], before, before, -1.0);
    });
    for at in 0..LANES {
        let pivot = tile[at][at];
        let is_kept = pivot.is_finite() && floors.get(at).is_some_and(|&floor| pivot > floor);
        inverses[at] = if is_kept { 1.0 / pivot.sqrt() } else { 0.0 };
        let under = |lane: usize| if lane > at { tile[at][lane] * inverses[at] } else { 0.0 };
        let column = std::array::from_fn(under);
        tile[at] = column;
        for later in at + 1..LANES {
            add_lanes(&mut tile[later], &column, -column[later]);
        }
    }
}
