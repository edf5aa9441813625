//! The columns on a comparable scale, as a fit sees them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::summary::{Summarise, Summary, Window};
use crate::algebra::rows::inner;
use crate::data::decimal::ten_to;
use crate::data::matrix::Builder;
use crate::fast::vectorised;
use crate::model::line::largest;
use crate::parallel::PARALLEL_WORK;
use crate::{Decimal, Matrix, Result, Row};

/// Values beyond this many deviations are wild, if the rest fit in [`WILD`] times less room.
const FAR: f64 = 4.0;
const WILD: f64 = 20.0;
/// With fewer than this share of its values filled, a table is like a bag of words.
const MOSTLY_EMPTY: f64 = 0.1;
/// A rare word counts as if its deviation were this share of a usual word's value.
const RARE: f64 = 0.125;
/// Columns may have one unit if the quartiles of their spreads are within this factor.
const ONE_UNIT: f64 = 10.0;
/// A column is dead if its spread is below this share of the usual one; or below the second share,
/// among many columns that have one unit.
const DEAD: [f64; 2] = [1e-12, 1e-6];
/// Rows have a mean squared length of 1. Beside that, this is the bias's input, and a row is shrunk
/// if it is longer than this.
const BIAS_INPUT: f64 = 0.5;
const LONGEST_ROW: f64 = 4.0;
/// Scores aim at ±1, so a part of one this small is rounding.
const NOISE: f64 = 1e-7;

/// A row becomes (the bias's input or 0, (x − origin) × scale) over the columns that are alive.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Scaling {
    bias_input: f64,
    axes: Vec<Axis>,
    features: usize,
    sparse: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Axis {
    column: usize,
    origin: f64,
    scale: f64,
    /// The root mean square of x − origin.
    size: f64,
}

impl Scaling {
    pub fn of(matrix: &Matrix, bias: bool) -> Self {
        let summarise = |windows: &[Window]| Ok(Summary::of(matrix, windows));
        Self::from_sums(matrix.columns(), bias, &summarise).expect("rows at hand")
    }

    /// Columns are centred, if there is a bias, and divided by their deviation, wild values aside.
    /// That would make much of a rare value, so a column of two values is divided by half its
    /// range, and the rare words of a text share one unit.
    pub fn from_sums(features: usize, bias: bool, summarise: Summarise) -> Result<Self> {
        let summaries = without_wild_values(features, summarise)?;
        let varies = |range: Window| range.radius() > 0.0 || !bias && range.low != 0.0;
        let used = Vec::from_iter((0..features).filter(|&at| varies(summaries[at].range)));
        let share_filled = |at: usize| summaries[at].filled / summaries[at].count;
        let sparse =
            used.iter().map(|&at| share_filled(at)).sum::<f64>() < MOSTLY_EMPTY * used.len() as f64;
        let is_rare = |at: usize| sparse && share_filled(at) < 0.5;
        let axis = |&column: &usize| {
            let (mean, deviation) = (summaries[column].mean(), summaries[column].deviation());
            let (origin, size) = match bias && !is_rare(column) {
                true => (mean, deviation),
                false => (0.0, libm::hypot(mean, deviation)),
            };
            Axis { column, origin, scale: 0.0, size }
        };
        let mut axes = Vec::from_iter(used.iter().map(axis));

        let values = axes.iter().map(|axis| axis.size / share_filled(axis.column).sqrt());
        let floor = RARE * quartiles(values.collect())[1];
        let spread = |axis: &Axis| match &summaries[axis.column] {
            _ if is_rare(axis.column) => axis.size.max(floor),
            summary if summary.has_two_values() => axis.size.max(summary.range.radius()),
            _ => axis.size,
        };
        let [low, usual, high] = quartiles(axes.iter().map(spread).collect());
        let dead = usual * DEAD[usize::from(axes.len() >= 32 && high < ONE_UNIT * low)];
        axes.retain(|axis| spread(axis) > dead.max(1e-300));
        axes.iter_mut().for_each(|axis| axis.scale = 1.0 / spread(axis));
        let bias_input = if bias { BIAS_INPUT } else { 0.0 };
        Ok(Self { bias_input, axes, features, sparse }.with_unit_rows())
    }

    /// The same columns in the proportions in which they were given, if those are different and the
    /// columns may have one unit.
    pub fn as_given(&self) -> Option<Self> {
        let scales = || self.axes.iter().map(|axis| axis.scale);
        let (scale, highest) = (scales().fold(f64::MAX, f64::min), scales().fold(0.0, f64::max));
        let [low, _, high] = quartiles(scales().collect());
        let axes = self.axes.iter().map(|&axis| Axis { scale, ..axis }).collect();
        (highest > 2.0 * scale && high < ONE_UNIT * low)
            .then(|| Self { axes, ..*self }.with_unit_rows())
    }

    fn with_unit_rows(mut self) -> Self {
        let squares = self.axes.iter().map(|axis| (axis.size * axis.scale).powi(2));
        let length = squares.sum::<f64>().sqrt();
        self.axes.iter_mut().for_each(|axis| axis.scale /= length);
        self
    }

    pub fn width(&self) -> usize {
        self.axes.len() + 1
    }

    /// A scaled copy. Singles are precise enough for a fit, and quicker to read.
    pub fn apply(&self, matrix: &Matrix) -> Matrix<'static> {
        if self.sparse {
            return self.apply_sparsely(matrix);
        }
        let (width, mut singles) = (self.width(), vec![0.0; matrix.rows() * self.width()]);
        let rows_at_once = PARALLEL_WORK.div_ceil(width);
        let fill = |(chunk, singles): (usize, &mut [f32])| {
            let mut values = vec![self.bias_input; width];
            vectorised!(_ => for (at, singles) in singles.chunks_mut(width).enumerate() {
                match matrix.row(chunk * rows_at_once + at) {
                    Row::Doubles(row) => self.place(&mut values, |column| row[column]),
                    Row::Singles(row) => self.place(&mut values, |column| row[column].into()),
                    row => self.place(&mut values, |column| row.get(column)),
                }
                let shrink = shrink_for(&values);
                singles.iter_mut().zip(&values).for_each(|(to, x)| *to = (x * shrink) as f32);
            });
        };
        match matrix.rows() <= rows_at_once {
            true => fill((0, &mut singles)),
            false => singles.par_chunks_mut(rows_at_once * width).enumerate().for_each(fill),
        }
        Matrix::dense_f32(singles, width).expect("whole rows")
    }

    #[inline(always)]
    fn place(&self, values: &mut [f64], get: impl Fn(usize) -> f64) {
        let pairs = values[1..].iter_mut().zip(&self.axes);
        pairs.for_each(|(value, axis)| *value = axis.place(get(axis.column)));
    }

    fn apply_sparsely(&self, matrix: &Matrix) -> Matrix<'static> {
        let (mut places, mut centred) = (vec![0; self.features], Vec::new());
        for (place, axis) in (1..).zip(&self.axes) {
            match axis.origin == 0.0 {
                true => places[axis.column] = place,
                false => centred.push(place),
            }
        }
        let mut builder = Builder::new(self.width(), true);
        let (mut used, mut values) = (Vec::new(), Vec::new());
        for row in (0..matrix.rows()).map(|row| matrix.row(row)) {
            let mut add = |place: usize, x: f64| {
                used.push(place);
                values.push(place.checked_sub(1).map_or(x, |at| self.axes[at].place(x)));
            };
            add(0, self.bias_input);
            let mut centred = centred.iter().map(|&at| (at, self.axes[at - 1].column)).peekable();
            for (column, x) in row.entries().filter(|&(at, x)| x != 0.0 && places[at] != 0) {
                while let Some((place, earlier)) = centred.next_if(|&(_, other)| other < column) {
                    add(place, row.get(earlier));
                }
                add(places[column], x);
            }
            centred.for_each(|(place, later)| add(place, row.get(later)));
            let shrink = shrink_for(&values);
            builder.push(used.drain(..).zip(values.drain(..).map(|x| x * shrink)));
        }
        builder.finish(None)
    }

    /// The weights in the data's units that score as `direction` does here, with a place for the
    /// bias. They have the digits that it takes to keep scores to about `places` places.
    pub fn weights(&self, direction: &[f64], places: usize) -> Vec<f64> {
        let (mut weights, noise) = (vec![0.0; self.features + 1], NOISE * largest(direction));
        let without_noise = |value: f64| if value.abs() <= noise.max(1e-12) { 0.0 } else { value };
        // The bias makes up for the rounding of the slopes, so only it needs more digits.
        let mut bias = direction[0] * self.bias_input;
        for (axis, &component) in self.axes.iter().zip(&direction[1..]) {
            let slope = rounded(without_noise(component) * axis.scale, places + 1);
            weights[axis.column + 1] = slope;
            bias -= slope * axis.origin;
        }
        let whole_digits = libm::log10(bias.abs().max(1.0)) as usize;
        weights[0] = rounded(without_noise(bias), places + 1 + whole_digits);
        weights
    }

    /// The reverse of [`weights`](Self::weights).
    pub fn direction(&self, weights: &[f64]) -> Vec<f64> {
        let slope = |axis: &Axis| weights[axis.column + 1];
        let bias = weights[0] + self.axes.iter().map(|axis| slope(axis) * axis.origin).sum::<f64>();
        let slopes = self.axes.iter().map(|axis| slope(axis) / axis.scale);
        std::iter::once(bias / BIAS_INPUT).chain(slopes).collect()
    }

    /// The length here of the slopes of some weights in the data's units.
    pub fn steepness(&self, weights: &[f64]) -> f64 {
        let slopes = &self.direction(weights)[1..];
        inner(slopes, slopes).sqrt()
    }
}

impl Axis {
    #[inline(always)]
    fn place(&self, x: f64) -> f64 {
        ((x - self.origin) * self.scale).clamp(-1e100, 1e100)
    }
}

/// A row's length has no bearing on which side it is on, and one wild row must not outvote the rest.
#[inline(always)]
fn shrink_for(values: &[f64]) -> f64 {
    (LONGEST_ROW / inner(values, values).sqrt()).min(1.0)
}

/// Each column's summary without its wild values, such as 999999 for "unknown".
fn without_wild_values(features: usize, summarise: Summarise) -> Result<Vec<Summary>> {
    let near = |summary: &Summary| {
        let (mean, reach) = (summary.mean(), FAR * summary.deviation());
        let Window { low, high } = summary.window;
        Window { low: low.max(mean - reach), high: high.min(mean + reach) }
    };
    let narrowed = |(all, near): (&Summary, Summary)| {
        let (radius, left_out) = (near.range.radius(), all.count - near.count);
        let is_wild =
            radius > 0.0 && WILD * radius < all.range.radius() && 10.0 * left_out < near.filled;
        if is_wild { near.range } else { all.window }
    };
    let mut summaries = Summary::whole(features, summarise)?;
    // Wilder values can hide wild ones.
    for _ in 0..3 {
        let is_new = |windows: &[Window]| !summaries.iter().map(|it| &it.window).eq(windows);
        let windows = Vec::from_iter(summaries.iter().map(near));
        if !is_new(&windows) {
            break;
        }
        let windows = Vec::from_iter(summaries.iter().zip(summarise(&windows)?).map(narrowed));
        if !is_new(&windows) {
            break;
        }
        summaries = summarise(&windows)?;
    }
    Ok(summaries)
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    [1, 2, 3].map(|quarter| match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by(count * quarter / 4, f64::total_cmp).1,
    })
}

/// To about so many significant digits, or 0 if it is not finite.
fn rounded(value: f64, digits: usize) -> f64 {
    if !value.is_normal() {
        return 0.0;
    }
    let exponent = f64::from((value.abs().to_bits() >> 52) as i32 - 1023);
    match digits as i32 - 1 - (exponent * std::f64::consts::LOG10_2).floor() as i32 {
        places @ 0..=22 if digits < 15 => {
            let unit = ten_to(places as u32);
            (value * unit).round() / unit
        }
        _ => Decimal::of(value).rounded(digits).to_f64().clamp(f64::MIN, f64::MAX),
    }
}
