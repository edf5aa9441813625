//! Which row comes next.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::Order;
use crate::accelerator::Stretch;

/// Rows are handed out in stretches of about this many, long enough to pay for a call.
const STRETCH: usize = 2048;

pub(super) struct Schedule<'a> {
    order: Order,
    rows: usize,
    /// The rows visited from position `first` of a pass on. Short passes follow one another in it,
    /// so that one call can visit many.
    window: Vec<u32>,
    first: usize,
    /// How many passes have been shuffled. The window holds the last of them.
    shuffled: u64,
    random: Pcg64Mcg,
    /// The rows to take in turn, if not all.
    chosen: Option<&'a [u32]>,
}

impl<'a> Schedule<'a> {
    /// Training that is resumed after `earlier_passes` does not repeat its first shuffles.
    pub fn new(
        order: Order,
        rows: usize,
        chosen: Option<&'a [u32]>,
        seed: u64,
        earlier_passes: u64,
    ) -> Self {
        let rows = chosen.map_or(rows, <[u32]>::len);
        let all = (0..rows as u32).map(|at| chosen.map_or(at, |chosen| chosen[at as usize]));
        let seed = if order == Order::Shuffle { seed ^ (earlier_passes << 8) } else { seed };
        let random = Pcg64Mcg::seed_from_u64(seed);
        let mut schedule =
            Self { order, rows, window: Vec::new(), first: 0, shuffled: 0, random, chosen };
        match order {
            Order::Forward | Order::Reverse => schedule.slide_to(0),
            Order::Shuffle => schedule.window.extend(all),
            Order::ShuffleOnce => {
                schedule.window.extend(all);
                schedule.window.shuffle(&mut schedule.random);
            }
        }
        if 2 * rows <= STRETCH {
            schedule.window = schedule.window.repeat(STRETCH / rows);
        }
        schedule
    }

    /// How many rows a pass visits.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Whether every pass has the same order.
    pub fn is_fixed(&self) -> bool {
        self.order != Order::Shuffle
    }

    /// At least one and at most `wanted` of the rows to visit from a position in a pass on, both
    /// counted from 0.
    pub fn stretch(
        &mut self,
        (pass, position): (u64, u64),
        wanted: u64,
        most_updates: u64,
    ) -> Stretch<'_> {
        let position = position as usize;
        let start = if self.is_fixed() {
            if !(self.first..self.first + self.window.len()).contains(&position) {
                self.slide_to(position);
            }
            position - self.first
        } else {
            while self.shuffled <= pass {
                self.shuffle_window();
            }
            self.window.len() - (self.shuffled - pass) as usize * self.rows + position
        };
        let end = self.window.len().min(start + wanted.min(STRETCH as u64) as usize);
        let scattered = matches!(self.order, Order::Shuffle | Order::ShuffleOnce) && self.rows > 64;
        Stretch { rows: &self.window[start..end], most_updates, scattered, places: None }
    }

    /// Each pass is a shuffle of the one before.
    fn shuffle_window(&mut self) {
        let mut previous = self.window.len() - self.rows;
        for start in (0..self.window.len()).step_by(self.rows) {
            if start != previous {
                self.window.copy_within(previous..previous + self.rows, start);
            }
            self.window[start..][..self.rows].shuffle(&mut self.random);
            previous = start;
            self.shuffled += 1;
        }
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
        if let Some(chosen) = self.chosen {
            self.window.iter_mut().for_each(|row| *row = chosen[*row as usize]);
        }
    }
}
