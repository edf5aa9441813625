//! One look at every value: is it finite, how large, and how many decimal places?

use rayon::prelude::*;

use crate::data::decimal::ten_to;
use crate::fast::vectorised;
use crate::{Error, Matrix, Result, Row};

/// Decimals of up to fifteen digits survive the trip through a double.
pub(crate) const SHORT: f64 = 1e15;
const MOST_PLACES: u32 = 15;
/// Small enough to stay in the nearest cache while it is tried at more places.
const CHUNK: usize = 2048;
const CHUNKS_PER_TASK: usize = 64;

/// What training needs to know about a list of numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Survey {
    /// The largest magnitude; not finite if some value is not.
    pub largest: f64,
    /// Whether some value has a minus sign.
    pub negative: bool,
    /// The fewest decimal places that write every value, if all are short decimals.
    pub places: Option<u32>,
    /// Of a matrix, the most values that any row stores.
    pub longest_row: usize,
}

impl Survey {
    const EMPTY: Self = Self { largest: 0.0, negative: false, places: Some(0), longest_row: 0 };

    pub fn of(matrix: &Matrix) -> Result<Self> {
        let pieces = matrix.values_of(0..matrix.rows()).map(|values| match values {
            Row::Doubles(values) | Row::Sparse(_, values) => Self::of_values(values),
            Row::Singles(values) => Self::of_values(values),
        });
        let mut survey = pieces.fold(Self::EMPTY, Self::merged);
        // A rounded value can look short by chance.
        survey.places = survey.places.filter(|_| !matrix.is_rounded());
        survey.longest_row = match matrix.is_sparse() {
            true => (0..matrix.rows()).map(|row| matrix.row(row).stored()).max().unwrap_or(0),
            false => matrix.columns(),
        };
        if !survey.largest.is_finite() {
            (0..matrix.rows()).try_for_each(|row| require_finite(matrix, row))?;
        }
        Ok(survey)
    }

    pub fn of_values<T: Copy + Into<f64> + Sync>(values: &[T]) -> Self {
        let task = |values: &[T]| {
            vectorised!(_ => {
                let mut survey = Self::EMPTY;
                for chunk in values.chunks(CHUNK) {
                    survey = survey.extended(chunk);
                }
                survey
            })
        };
        if values.len() <= CHUNK * CHUNKS_PER_TASK {
            return task(values);
        }
        values.par_chunks(CHUNK * CHUNKS_PER_TASK).map(task).reduce(|| Self::EMPTY, Self::merged)
    }

    #[inline(always)]
    fn extended<T: Copy + Into<f64>>(self, chunk: &[T]) -> Self {
        // The bits of a magnitude order as it does, with NaN on top.
        let (mut top, mut signs) = (0, 0);
        for &value in chunk {
            top = top.max(value.into().abs().to_bits() as i64);
            signs |= value.into().to_bits() as i64;
        }
        let mut places = self.places;
        while let Some(tried) = places
            && !fits_places(chunk, tried)
        {
            places = (tried < MOST_PLACES).then_some(tried + 1);
        }
        let largest = f64::from_bits(top as u64);
        self.merged(Self { largest, negative: signs < 0, places, ..self })
    }

    fn merged(self, other: Self) -> Self {
        let largest = f64::from_bits(self.largest.to_bits().max(other.largest.to_bits()));
        let places = self.places.zip(other.places).map(|(a, b)| a.max(b));
        Self {
            largest,
            negative: self.negative || other.negative,
            places: places.filter(|&places| largest * ten_to(places) < SHORT),
            ..self
        }
    }
}

#[inline(always)]
fn fits_places<T: Copy + Into<f64>>(values: &[T], places: u32) -> bool {
    let scale = ten_to(places);
    // The first value alone rules out most candidates.
    for part in [&values[..1], values] {
        let mut fits = true;
        for &value in part {
            let value: f64 = value.into();
            let whole = nearest_whole(value * scale);
            fits &= if places == 0 { whole == value } else { whole / scale == value };
        }
        if !fits {
            return false;
        }
    }
    true
}

/// Rounds a number below 2⁵¹ in two additions, which every instruction set vectorises.
#[inline(always)]
pub(crate) fn nearest_whole(value: f64) -> f64 {
    const NO_FRACTION: f64 = (3u64 << 51) as f64;
    (value + NO_FRACTION) - NO_FRACTION
}

pub(crate) fn require_finite(matrix: &Matrix, row: usize) -> Result<()> {
    match matrix.row(row).entries().find(|(_, value)| !value.is_finite()) {
        Some((column, value)) => Err(Error::NotFinite { row, column, value }),
        None => Ok(()),
    }
}
