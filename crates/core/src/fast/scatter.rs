//! Σ c·(x − m)(x − m)ᵀ over dense rows. Each sum has a fixed order, whatever the processor.

use std::ops::Range;

use fearless_simd::{f64x4, prelude::*};
use rayon::prelude::*;

use super::vector::load;
use super::vectorised;
use crate::watch::Pulse;
use crate::{Matrix, Result};

/// Columns go in panels this wide, and rows in blocks this long: two panels fit the nearest cache.
const PANEL: usize = 8;
const BLOCK: usize = 192;
/// Up to this width threads share out the rows, each with sums of its own; past it, the sums.
const NARROW: usize = 1024;
const SHARES: usize = 8;

type Panel = [[f64; PANEL]; BLOCK];

/// The lower triangle, a row at a time.
pub(crate) fn scatter(
    matrix: &Matrix,
    weights: &[f64],
    centre: &[f64],
    pulse: &Pulse,
) -> Result<Vec<Vec<f64>>> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let share = if columns <= NARROW { rows.div_ceil(SHARES).max(4 * BLOCK) } else { rows };
    let over =
        |first: usize| sum_over(matrix, first..rows.min(first + share), weights, centre, pulse);
    let mut shares = match rows <= share {
        true => vec![over(0)?],
        false => (0..rows).into_par_iter().step_by(share).map(over).collect::<Result<_>>()?,
    };
    let mut sums = shares.pop().expect("some rows");
    for (row, sums) in sums.iter_mut().enumerate() {
        sums.truncate(row + 1);
        for other in &shares {
            sums.iter_mut().zip(&other[row]).for_each(|(sum, part)| *sum += part);
        }
    }
    sums.truncate(columns);
    Ok(sums)
}

fn sum_over(
    matrix: &Matrix,
    rows: Range<usize>,
    weights: &[f64],
    centre: &[f64],
    pulse: &Pulse,
) -> Result<Vec<Vec<f64>>> {
    let count = matrix.columns().div_ceil(PANEL);
    let mut sums =
        Vec::from_iter((0..count * PANEL).map(|row| vec![0.0; (row / PANEL + 1) * PANEL]));
    let (mut panels, mut values) = (vec![[[0.0; PANEL]; BLOCK]; count], vec![0.0; count * PANEL]);
    for first in rows.clone().step_by(BLOCK) {
        pulse.searching()?;
        let length = BLOCK.min(rows.end - first);
        vectorised!(_ => for at in 0..length {
            let root = weights[first + at].sqrt();
            values.fill(0.0);
            super::add_row(&mut values, matrix.row(first + at), |_, x| x);
            values.iter_mut().zip(centre).for_each(|(value, centre)| *value = root * (*value - centre));
            panels.iter_mut().zip(values.as_chunks().0).for_each(|(panel, values)| panel[at] = *values);
        });
        let add = |(own, sums): (usize, &mut [Vec<f64>])| {
            vectorised!(simd => for (other, panel) in panels[..=own].iter().enumerate() {
                add_products::<_, 0>(simd, &panels[own], &panel[..length], sums, other);
                add_products::<_, 4>(simd, &panels[own], &panel[..length], sums, other);
            });
        };
        match matrix.columns() <= NARROW {
            true => sums.chunks_mut(PANEL).enumerate().for_each(add),
            false => sums.par_chunks_mut(PANEL).enumerate().for_each(add),
        }
    }
    Ok(sums)
}

/// Four columns of one panel against all eight of another, which just fills the registers.
#[inline(always)]
fn add_products<S: Simd, const FIRST: usize>(
    simd: S,
    own: &Panel,
    others: &[[f64; PANEL]],
    sums: &mut [Vec<f64>],
    place: usize,
) {
    let mut block = [[f64x4::splat(simd, 0.0); 2]; 4];
    for (own, other) in own.iter().zip(others) {
        let halves = other.as_chunks::<4>().0;
        let (low, high) = (load(simd, &halves[0]), load(simd, &halves[1]));
        for column in 0..4 {
            let value = f64x4::splat(simd, own[FIRST + column]);
            block[column][0] += low * value;
            block[column][1] += high * value;
        }
    }
    for (sums, block) in sums[FIRST..].iter_mut().zip(block) {
        let sums = &mut sums[place * PANEL..][..PANEL];
        (0..PANEL).for_each(|at| sums[at] += block[at / 4][at % 4]);
    }
}
