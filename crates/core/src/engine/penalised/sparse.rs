//! The slopes of sparse rows: those of the dense rows, at the cost of the values alone.
//!
//! A slope that is not zero owes nothing, so at each visit all such lose the same amount. Each is
//! stored as a level above a tide, and only the tide moves. A queue tells which it reaches next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;

use super::Slopes;
use crate::Row;
use crate::fast::dot_row;
use crate::methods::penalty::{Norms, pay};

pub(super) struct Lazy {
    /// With the slope's sign, or 0 if that is 0.
    levels: Vec<f64>,
    tide: f64,
    /// How many levels are not 0, and their norms.
    count: f64,
    norms: Norms,
    /// Every column whose level is not 0 and some others, each once.
    listed: Vec<u32>,
    is_listed: Vec<bool>,
    /// The bits of each level's magnitude, with its column. Some are out of date.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The slopes that this visit has corrected, which have no level until they have paid.
    corrected: Vec<(usize, f64)>,
    /// How far the penalty has moved each slope that has no level. Empty if it has no L1 part.
    moved: Vec<f64>,
    charged: f64,
}

impl Lazy {
    pub fn new(start: &[f64], has_l1: bool) -> Self {
        let mut slopes = Self {
            levels: vec![0.0; start.len()],
            tide: 0.0,
            count: 0.0,
            norms: Norms::default(),
            listed: Vec::new(),
            is_listed: vec![false; start.len()],
            queue: BinaryHeap::new(),
            corrected: Vec::new(),
            moved: vec![0.0; if has_l1 { start.len() } else { 0 }],
            charged: 0.0,
        };
        start.iter().enumerate().for_each(|(column, &value)| slopes.put(column, value));
        slopes
    }

    fn has_l1(&self) -> bool {
        !self.moved.is_empty()
    }

    #[inline(always)]
    fn above_tide(&self, level: f64) -> f64 {
        // Without a branch, which the signs would defeat.
        let value = level.abs() - self.tide;
        (if value > 0.0 { value } else { 0.0 }).copysign(level)
    }

    /// Gives a level to a column that has none.
    #[inline(always)]
    fn put(&mut self, column: usize, value: f64) {
        if value == 0.0 {
            return;
        }
        let level = value + self.tide.copysign(value);
        self.levels[column] = level;
        (self.count, self.norms) = (self.count + 1.0, self.norms.with(1.0, level));
        if !std::mem::replace(&mut self.is_listed[column], true) {
            self.listed.push(column as u32);
        }
        if self.has_l1() {
            self.queue.push(Reverse((level.abs().to_bits(), column as u32)));
        }
    }

    /// Takes a column's level away, and gives its slope. It has paid all that it was charged, but
    /// for what is `unpaid`.
    #[inline(always)]
    fn take(&mut self, column: usize, unpaid: f64) -> f64 {
        let level = std::mem::take(&mut self.levels[column]);
        if level != 0.0 {
            (self.count, self.norms) = (self.count - 1.0, self.norms.with(-1.0, level));
            if let Some(moved) = self.moved.get_mut(column) {
                *moved = (self.charged - unpaid).copysign(-level);
            }
        }
        self.above_tide(level)
    }
}

impl Slopes for Lazy {
    #[inline(always)]
    fn get(&self, column: usize) -> f64 {
        self.above_tide(self.levels[column])
    }

    #[inline(always)]
    fn dot<S: Simd>(&self, simd: S, row: Row) -> f64 {
        match self.has_l1() {
            true => row.entries().map(|(column, x)| self.get(column) * x).sum(),
            false => dot_row(simd, row, &self.levels),
        }
    }

    #[inline(always)]
    fn add(&mut self, row: Row, factor: f64) {
        for (column, x) in row.entries() {
            let value = self.take(column, 0.0) + x * factor;
            match self.has_l1() {
                true => self.corrected.push((column, value)),
                false => self.put(column, value),
            }
        }
    }

    #[inline(always)]
    fn norms<S: Simd>(&self, _: S) -> Norms {
        let (Norms { squares, magnitudes }, tide) = (self.norms, self.tide);
        let above = magnitudes - self.count * tide;
        let norms = Norms { squares: squares - tide * (magnitudes + above), magnitudes: above };
        self.corrected.iter().fold(norms, |norms, &(_, value)| norms.with(1.0, value))
    }

    #[inline(always)]
    fn charge(&mut self, charge: f64, scale: f64) {
        if !self.has_l1() {
            return;
        }
        (self.charged, self.tide) = (self.charged + charge, self.tide + charge / scale);
        while let Some(&Reverse((bits, column))) = self.queue.peek()
            && f64::from_bits(bits) <= self.tide
        {
            self.queue.pop();
            if self.levels[column as usize].abs().to_bits() == bits {
                self.take(column as usize, scale * (self.tide - f64::from_bits(bits)));
            }
        }
        while let Some((column, mut value)) = self.corrected.pop() {
            pay(&mut value, &mut self.moved[column], self.charged, scale);
            self.put(column, value);
        }
        // Mostly entries that are out of date.
        if self.queue.len() > 4 * self.listed.len() {
            self.multiply(1.0);
        }
    }

    #[inline(never)]
    fn multiply(&mut self, factor: f64) {
        let listed = std::mem::take(&mut self.listed);
        let take = |column: u32| {
            self.is_listed[column as usize] = false;
            (column as usize, self.take(column as usize, 0.0))
        };
        let slopes = Vec::from_iter(listed.into_iter().map(take));
        (self.tide, self.norms) = (0.0, Norms::default());
        self.queue.clear();
        slopes.into_iter().for_each(|(column, value)| self.put(column, value * factor));
    }
}
