//! Which row comes next.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::Order;

/// Rows are handed out in stretches of about this many, long enough to pay for a call.
const STRETCH: usize = 2048;

#[derive(Clone)]
pub(super) struct Schedule {
    order: Order,
    rows: usize,
    /// The rows visited from position `first` of a pass on. A short pass in a fixed order is
    /// repeated, so that one call can sweep many passes.
    window: Vec<u32>,
    first: usize,
    shuffles: u64,
    random: Pcg64Mcg,
}

impl Schedule {
    pub fn new(order: Order, rows: usize, seed: u64) -> Self {
        let random = Pcg64Mcg::seed_from_u64(seed);
        let mut schedule = Self { order, rows, window: Vec::new(), first: 0, shuffles: 0, random };
        match order {
            Order::Forward | Order::Reverse => schedule.slide_to(0),
            Order::Shuffle => schedule.window.extend(0..rows as u32),
            Order::ShuffleOnce => {
                schedule.window.extend(0..rows as u32);
                schedule.window.shuffle(&mut schedule.random);
            }
        }
        if schedule.is_fixed() && 2 * rows <= STRETCH {
            schedule.window = schedule.window.repeat(STRETCH / rows);
        }
        schedule
    }

    /// Whether every pass has the same order.
    pub fn is_fixed(&self) -> bool {
        self.order != Order::Shuffle
    }

    pub fn is_scattered(&self) -> bool {
        matches!(self.order, Order::Shuffle | Order::ShuffleOnce)
    }

    /// At least one of the rows to visit from `position` in `pass` on, both counted from 0.
    pub fn upcoming(&mut self, pass: u64, position: usize) -> &[u32] {
        while self.order == Order::Shuffle && self.shuffles <= pass {
            self.window.shuffle(&mut self.random);
            self.shuffles += 1;
        }
        if !(self.first..self.first + self.window.len()).contains(&position) {
            self.slide_to(position);
        }
        let rest = &self.window[position - self.first..];
        &rest[..rest.len().min(STRETCH)]
    }

    fn slide_to(&mut self, position: usize) {
        let last = self.rows as u32 - 1;
        let positions = position as u32..self.rows.min(position + STRETCH) as u32;
        self.first = position;
        self.window.clear();
        match self.order {
            Order::Reverse => self.window.extend(positions.map(|at| last - at)),
            _ => self.window.extend(positions),
        }
    }
}
