//! A few rows laid out by column, so that one kernel value is worked out in each vector lane.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};

use super::Likeness;
use crate::fast::{Aligned, dot};
use crate::{Kernel, Matrix, Row};

/// How many rows a tile has: as many as the registers hold sums for.
pub(crate) const TILE: usize = 32;
pub(crate) type Lanes = [f64; TILE];

pub(crate) struct Tile {
    pub rows: Range<usize>,
    /// Empty where the rows are better taken one by one.
    columns: Aligned,
    /// Each row's ‖x‖².
    squares: Lanes,
}

impl Tile {
    /// The tile with this index, for meeting the rows of `centres`.
    pub fn new(matrix: &Matrix, index: usize, likeness: &Likeness, centres: &Matrix) -> Self {
        let rows = index * TILE..matrix.rows().min((index + 1) * TILE);
        let mut columns = Aligned::default();
        if !centres.is_sparse() && likeness.kernel != Kernel::Hermite {
            columns = Aligned::zeros_at(0, matrix.columns() * TILE);
            for (lane, row) in rows.clone().enumerate() {
                matrix.row(row).entries().for_each(|(column, x)| columns[column * TILE + lane] = x);
            }
        }
        let squares =
            std::array::from_fn(|lane| columns.chunks(TILE).map(|it| it[lane] * it[lane]).sum());
        Self { rows, columns, squares }
    }

    pub fn is_vectorised(&self) -> bool {
        !self.columns.is_empty()
    }

    /// K(centre, x) for each of its rows x in `matrix`. Lanes past the last row mean nothing.
    #[inline(always)]
    pub fn likeness_to<S: Simd>(
        &self,
        simd: S,
        centre: Row,
        likeness: &Likeness,
        matrix: &Matrix,
    ) -> Lanes {
        let mut values = [0.0; TILE];
        match centre {
            Row::Doubles(centre) if self.is_vectorised() => {
                if likeness.kernel == Kernel::Gauss {
                    if likeness.by_products {
                        let (products, square) =
                            (self.sums(simd, centre, |x, c| x * c), dot(simd, centre, centre));
                        for at in 0..TILE {
                            values[at] = (self.squares[at] + square) - 2.0 * products[at];
                        }
                    } else {
                        values = self.sums(simd, centre, |x, c| (x - c) * (x - c));
                    }
                    values.iter_mut().for_each(|value| *value *= -likeness.gamma);
                    values = exp(values);
                } else {
                    let products = self.sums(simd, centre, |x, c| x * c);
                    values.fill(1.0);
                    for _ in 0..likeness.degree {
                        values
                            .iter_mut()
                            .zip(products)
                            .for_each(|(value, product)| *value *= 1.0 + product);
                    }
                }
            }
            _ => {
                let lanes = values.iter_mut().zip(self.rows.clone());
                lanes.for_each(|(value, row)| *value = likeness.between(centre, matrix.row(row)));
            }
        }
        values
    }

    #[inline(always)]
    fn sums<S: Simd>(
        &self,
        simd: S,
        centre: &[f64],
        term: impl Fn(f64x8<S>, f64x8<S>) -> f64x8<S>,
    ) -> Lanes {
        let mut sums = [f64x8::splat(simd, 0.0); TILE / 8];
        for (column, &centre) in self.columns.as_chunks::<TILE>().0.iter().zip(centre) {
            let centre = f64x8::splat(simd, centre);
            for (sum, values) in sums.iter_mut().zip(column.as_chunks::<8>().0) {
                *sum += term(f64x8::from_slice(simd, values), centre);
            }
        }
        let mut lanes = [0.0; TILE];
        for (sum, lanes) in sums.iter().zip(lanes.as_chunks_mut::<8>().0) {
            sum.store_slice(lanes);
        }
        lanes
    }
}

/// eˣ for each x, to within 4ε or 10⁻²⁹⁰, where x is at most a little above 0. Each step is taken in
/// every lane before the next, so that they overlap.
#[inline(always)]
fn exp(lanes: Lanes) -> Lanes {
    const NO_FRACTION: f64 = (3u64 << 51) as f64;
    /// ln 2, split so that the first part times a whole number is exact.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const INVERSE_FACTORIALS: [f64; 13] = {
        let (mut all, mut n) = ([1.0; 13], 1);
        while n < all.len() {
            (all[n], n) = (all[n - 1] / n as f64, n + 1);
        }
        all
    };
    let (mut shifted, mut rest, mut series) = (lanes, lanes, [INVERSE_FACTORIALS[12]; TILE]);
    for at in 0..TILE {
        let x = if lanes[at] > -670.0 { lanes[at] } else { -670.0 };
        shifted[at] = x * std::f64::consts::LOG2_E + NO_FRACTION;
        let halvings = shifted[at] - NO_FRACTION;
        rest[at] = (x - halvings * LN_2[0]) - halvings * LN_2[1];
    }
    for coefficient in INVERSE_FACTORIALS[..12].iter().rev() {
        for at in 0..TILE {
            series[at] = series[at] * rest[at] + coefficient;
        }
    }
    for at in 0..TILE {
        series[at] = f64::from_bits(series[at].to_bits().wrapping_add(shifted[at].to_bits() << 52));
    }
    series
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_is_as_close_as_it_says() {
        for x in (0..200_000).map(|step| f64::from(step) * -0.004_1) {
            let miss = super::exp([x; super::TILE])[0] - x.exp();
            assert!(miss.abs() <= 4.0 * f64::EPSILON * x.exp() + 1e-290, "{x}");
        }
    }
}
