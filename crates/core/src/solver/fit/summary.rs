//! Sums over each column's values, which add up over blocks of rows.

use serde::{Deserialize, Serialize};

use crate::parallel::{PARALLEL_WORK, map_ranges};
use crate::{Matrix, Row};

/// The values of a column that count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window {
    pub low: f64,
    pub high: f64,
}

/// Of the values of one column that are inside a window.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub window: Window,
    /// The lowest and highest.
    pub range: Window,
    /// How many there are, and how many are not zero.
    pub count: f64,
    pub filled: f64,
    /// With the window mapped onto −1 to 1, so that nothing overflows or cancels.
    sum: f64,
    squares: f64,
    middle: f64,
    scale: f64,
}

/// Gives each column's summary, wherever the rows are.
pub(crate) type Summarise<'a> = &'a dyn Fn(&[Window]) -> crate::Result<Vec<Summary>>;

impl Window {
    pub const EVERYTHING: Self = Self { low: f64::MIN, high: f64::MAX };

    pub fn radius(self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }
}

impl Summary {
    fn empty(window: Window) -> Self {
        let range = Window { low: f64::MAX, high: f64::MIN };
        let scale = Some(1.0 / window.radius()).filter(|it| it.is_normal()).unwrap_or(0.0);
        let middle = window.low / 2.0 + window.high / 2.0;
        Self { window, range, count: 0.0, filled: 0.0, sum: 0.0, squares: 0.0, middle, scale }
    }

    pub fn of(matrix: &Matrix, windows: &[Window]) -> Vec<Self> {
        let share = matrix.rows().div_ceil(2).max(PARALLEL_WORK / (4 * matrix.mean_stored() + 8));
        let parts = map_ranges(matrix.rows(), share, |rows| {
            let mut all = Vec::from_iter(windows.iter().copied().map(Self::empty));
            let mut unstored = vec![if matrix.is_sparse() { rows.len() } else { 0 }; all.len()];
            for row in rows {
                match matrix.row(row) {
                    Row::Doubles(row) => {
                        all.iter_mut().zip(row).for_each(|(it, &x)| it.take(x, 1.0))
                    }
                    Row::Singles(row) => {
                        all.iter_mut().zip(row).for_each(|(it, &x)| it.take(x.into(), 1.0))
                    }
                    Row::Sparse(columns, values) => {
                        for (&column, &x) in columns.iter().zip(values) {
                            all[column as usize].take(x, 1.0);
                            unstored[column as usize] -= 1;
                        }
                    }
                }
            }
            let zeros = all.iter_mut().zip(unstored).filter(|&(_, times)| times > 0);
            zeros.for_each(|(summary, times)| summary.take(0.0, times as f64));
            all
        });
        parts.into_iter().reduce(Self::added).expect("a range")
    }

    /// Of every column's whole range.
    pub fn whole(columns: usize, summarise: Summarise) -> crate::Result<Vec<Self>> {
        let first = summarise(&vec![Window::EVERYTHING; columns])?;
        summarise(&Vec::from_iter(first.into_iter().map(|summary| summary.range)))
    }

    #[inline(always)]
    fn take(&mut self, value: f64, times: f64) {
        if self.window.low <= value && value <= self.window.high {
            let Window { low, high } = self.range;
            self.range.low = if value < low { value } else { low };
            self.range.high = if value > high { value } else { high };
            self.count += times;
            self.filled += f64::from(value != 0.0);
            let place = (value - self.middle) * self.scale;
            self.sum += times * place;
            self.squares += times * place * place;
        }
    }

    pub fn added(mut all: Vec<Self>, others: Vec<Self>) -> Vec<Self> {
        for (summary, other) in all.iter_mut().zip(others) {
            summary.range.low = summary.range.low.min(other.range.low);
            summary.range.high = summary.range.high.max(other.range.high);
            summary.count += other.count;
            summary.filled += other.filled;
            summary.sum += other.sum;
            summary.squares += other.squares;
        }
        all
    }

    pub fn mean(&self) -> f64 {
        self.middle + self.window.radius() * (self.sum / self.count)
    }

    pub fn deviation(&self) -> f64 {
        let (mean, square) = (self.sum / self.count, self.squares / self.count);
        self.window.radius() * (square - mean * mean).max(0.0).sqrt()
    }

    /// Whether every value is at one end of the window or the other.
    pub fn has_two_values(&self) -> bool {
        self.squares > (1.0 - 1e-6) * self.count
    }
}
