//! A rounded copy of dense rows, which scores them from a quarter of the memory. Small integers are
//! held without loss, and bytes, such as pixels, in an eighth.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use memmap2::MmapMut;
use rayon::prelude::*;

use super::aligned::huge_pages;
use super::coarse::{Cell, Coarse, LANES, LENGTH, ROUNDING, round, rounded_row_error};
use super::vector::{Value, add_dense, dot, magnitude_of, prefetch};
use super::vectorised;
use crate::data::survey::Survey;
use crate::model::line::Estimate;
use crate::parallel::PARALLEL_WORK;
use crate::{Matrix, Row};

/// Narrower rows gain nothing; in wider ones, rounding could lengthen a vector past 16 bits.
const WIDTHS: std::ops::RangeInclusive<usize> = 17..=1_000_000;
/// Lengths up to this fit the singles of a [`Gauge`].
const LARGEST_VALUE: f64 = 1e30;

pub(crate) struct Sketch {
    memory: MmapMut,
    bytes_per_row: usize,
    in_bytes: bool,
    gauges: Vec<Gauge>,
    /// How far rounding can move a row of unit 1.
    blur: f64,
    /// Whether every row is held without loss.
    pub lossless: bool,
}

#[derive(Clone, Copy, Default)]
struct Gauge {
    unit: f32,
    length: f32,
    /// The bound on a score's error, for weights of unit 1.
    error: f32,
}

/// A row's integers, with zeros after them.
#[derive(Clone, Copy)]
pub(crate) enum Rounded<'a> {
    Bytes(&'a [u8]),
    Shorts(&'a [i16]),
}

impl Rounded<'_> {
    #[inline(always)]
    pub fn dot<S: Simd>(self, simd: S, weights: &[f64]) -> f64 {
        match self {
            Self::Bytes(values) => dot(simd, weights, values),
            Self::Shorts(values) => dot(simd, weights, values),
        }
    }

    /// As [`add_row`](super::add_row), from the column `first` on.
    #[inline(always)]
    pub fn add_to(self, target: &mut [f64], first: usize, term: impl Fn(usize, f64) -> f64) {
        match self {
            Self::Bytes(values) => add_dense(target, &values[first..], term),
            Self::Shorts(values) => add_dense(target, &values[first..], term),
        }
    }
}

impl Sketch {
    pub fn suits(matrix: &Matrix, largest: f64) -> bool {
        !matrix.is_sparse() && WIDTHS.contains(&matrix.columns()) && largest <= LARGEST_VALUE
    }

    /// `None` if there is no memory to spare.
    pub fn new(matrix: &Matrix, survey: Survey) -> Option<Self> {
        let (whole, columns) = (survey.places == Some(0), matrix.columns());
        // Bytes must be short enough as they are, since they cannot be scaled down.
        let in_bytes = whole
            && !survey.negative
            && survey.largest <= f64::from(u8::MAX).min(LENGTH / (columns as f64).sqrt());
        let bytes_per_row = columns.next_multiple_of(LANES) * if in_bytes { 1 } else { 2 };
        let mut memory = huge_pages(matrix.rows() * bytes_per_row)?;
        let mut gauges = vec![Gauge::default(); matrix.rows()];
        let rows_per_task = (PARALLEL_WORK / columns).max(1);
        let tasks = memory
            .par_chunks_mut(rows_per_task * bytes_per_row)
            .zip(gauges.par_chunks_mut(rows_per_task));
        tasks.enumerate().for_each(|(task, (memory, gauges))| {
            let rows = memory.chunks_exact_mut(bytes_per_row).zip(gauges).enumerate();
            vectorised!(simd => for (at, (memory, gauge)) in rows {
                *gauge = match (matrix.row(task * rows_per_task + at), in_bytes) {
                    (Row::Doubles(values), true) => copy::<_, _, u8>(simd, values, memory, whole),
                    (Row::Singles(values), true) => copy::<_, _, u8>(simd, values, memory, whole),
                    (Row::Doubles(values), _) => copy::<_, _, i16>(simd, values, memory, whole),
                    (Row::Singles(values), _) => copy::<_, _, i16>(simd, values, memory, whole),
                    (Row::Sparse(..), _) => unreachable!("a sketch does not suit sparse rows"),
                };
            });
        });
        let lossless = in_bytes || whole && gauges.iter().all(|gauge| gauge.unit == 1.0);
        let blur = ROUNDING * (columns as f64).sqrt();
        Some(Self { memory, bytes_per_row, in_bytes, gauges, blur, lossless })
    }

    #[inline(always)]
    fn bytes(&self, row: usize) -> &[u8] {
        &self.memory[row * self.bytes_per_row..][..self.bytes_per_row]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> Rounded<'_> {
        let bytes = self.bytes(row);
        if self.in_bytes { Rounded::Bytes(bytes) } else { Rounded::Shorts(cast_slice(bytes)) }
    }

    /// Of a sketch that is not lossless: a row's integers, their unit, and how far they can be from it.
    #[inline(always)]
    pub(super) fn blurred(&self, row: usize) -> (&[[i16; LANES]], f64, f64) {
        let unit = self.gauges[row].unit.into();
        (cast_slice(self.bytes(row)).as_chunks().0, unit, unit * self.blur)
    }

    /// At least the row's length.
    #[inline(always)]
    pub fn length(&self, row: usize) -> f64 {
        self.gauges[row].length.into()
    }

    #[inline(always)]
    pub fn estimate<S: Simd>(&self, simd: S, row: usize, weights: &Coarse) -> Estimate {
        let (unit, error) = (self.gauges[row].unit.into(), self.gauges[row].error.into());
        match self.row(row) {
            Rounded::Bytes(row) => weights.score(simd, row, unit, error),
            Rounded::Shorts(row) => weights.score(simd, row, unit, error),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch(self.bytes(row));
        prefetch(&self.gauges[row..=row]);
    }
}

#[inline(always)]
fn copy<S: Simd, T: Value, C: Cell>(
    simd: S,
    values: &[T],
    memory: &mut [u8],
    whole: bool,
) -> Gauge {
    let length = dot(simd, values, values).sqrt().max(1e-30);
    let (unit, error) = if whole && length <= LENGTH {
        (1.0, ROUNDING * magnitude_of(simd, values))
    } else {
        let unit = (length / LENGTH) as f32;
        (unit, rounded_row_error(values.len()) * f64::from(unit))
    };
    let blocks = cast_slice_mut::<_, C>(memory).as_chunks_mut().0;
    round(simd, values, 1.0 / f64::from(unit), blocks.iter_mut());
    Gauge { unit, length: (1.001 * length) as f32, error: error as f32 }
}
