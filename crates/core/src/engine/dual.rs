//! The engine of the dual form. It keeps every row's score, so a check is a look-up, and an update
//! adds a column of the Gram matrix to them all.
//!
//! Updates wait in a short queue and are then added together, so that a tile of rows is fetched once
//! for many columns. Signs are exact, so none of this can change a run.

use std::cell::Cell;
use std::cmp::Ordering;

use rayon::prelude::*;

use super::{Engine, Position};
use crate::accelerator::Stretch;
use crate::fast::{add_scaled, vectorised};
use crate::kernel::support::Support;
use crate::kernel::tile::{Lanes, TILE, Tile};
use crate::kernel::tiled::Tiled;
use crate::methods::passes::{self, Visits};
use crate::methods::perceptron::Perceptron;
use crate::methods::{Correction, OneLine, Trainable};
use crate::model::exact::NO_LINE;
use crate::model::line::Estimate;
use crate::parallel::PARALLEL_WORK;
use crate::rule::plan::Plan;
use crate::{Decimal, Inexact, Outcome, Result, Ties};

/// The most updates that wait.
const QUEUE: usize = 16;
/// The columns that all parts keep between them take at most 256 MB.
const CACHED_VALUES: usize = 1 << 25;
const NOT_CACHED: u32 = u32::MAX;

pub(super) struct Dual<'a> {
    plan: &'a Plan<'a>,
    tiled: &'a Tiled,
    part: usize,
    /// The bias, and then each row's αt.
    weights: Vec<f64>,
    /// Σ (visits before a change) × (the change), from which the mean weights follow.
    lag: Vec<f64>,
    clock: u64,
    /// For each tile, its rows' scores without the bias or the queue, and its part of each column.
    tiles: Vec<(Lanes, Vec<Lanes>)>,
    /// Where each row's column is kept.
    slots: Vec<u32>,
    /// Rows with what their αt has gained, and whether that is their first gain.
    queue: Vec<(usize, f64, bool)>,
    /// How many kernel values the queue has cost since it was last emptied.
    queue_cost: Cell<usize>,
    updates: u64,
    /// Σ α·m(x), for the bound on a score's error.
    size: f64,
    close_call_work: Cell<u64>,
}

impl<'a> Dual<'a> {
    pub fn new(plan: &'a Plan<'a>, tiled: &'a Tiled, part: usize) -> Self {
        Self {
            plan,
            tiled,
            part,
            weights: vec![0.0; plan.width()],
            lag: vec![0.0; plan.width()],
            clock: 0,
            tiles: vec![([0.0; TILE], Vec::new()); tiled.tiles.len()],
            slots: vec![NOT_CACHED; plan.samples().rows()],
            queue: Vec::new(),
            queue_cost: Cell::new(0),
            updates: 0,
            size: 0.0,
            close_call_work: Cell::new(0),
        }
    }

    fn empty_queue(&mut self) {
        let Support { likeness, rows, .. } = &*self.tiled.support;
        let (kept, room) = (
            self.tiles[0].1.len(),
            CACHED_VALUES / self.plan.layout.parts / (self.tiles.len() * TILE),
        );
        // Many rows are mistakes only once, so a column is kept from its second use.
        let mut count = kept;
        for &(row, _, is_first) in &self.queue {
            if !is_first && self.slots[row] == NOT_CACHED && count < room {
                (self.slots[row], count) = (count as u32, count + 1);
            }
        }
        let (queue, slots) = (&self.queue, &self.slots);
        let add = |(tile, (scores, columns)): (&Tile, &mut (Lanes, Vec<Lanes>))| {
            // Room that is never used costs nothing, and growing would copy them all.
            columns.reserve_exact(if count > 0 {
                room.min(rows.rows()) - columns.len()
            } else {
                0
            });
            vectorised!(simd => for &(row, gain, _) in queue {
                let slot = slots[row] as usize;
                let column = match columns.get(slot) {
                    Some(column) => *column,
                    None => tile.likeness_to(simd, rows.row(row), likeness, rows),
                };
                if slot == columns.len() {
                    columns.push(column);
                }
                add_scaled(scores, &column, gain);
            });
        };
        if queue.len() as u64 * self.tiled.work_per_update() < PARALLEL_WORK as u64 {
            self.tiled.tiles.iter().zip(&mut self.tiles).for_each(add);
        } else {
            self.tiled.tiles.par_iter().zip(&mut self.tiles).with_min_len(16).for_each(add);
        }
        self.queue.clear();
        self.queue_cost.set(0);
    }

    /// How a row's score times `sign` compares with `margin`.
    fn compare(&self, row: usize, sign: f64, margin: f64) -> Ordering {
        let support @ Support { likeness, rows, sizes } = &*self.tiled.support;
        let queued = self
            .queue
            .iter()
            .map(|&(other, gain, _)| gain * likeness.between(rows.row(other), rows.row(row)));
        self.queue_cost.set(self.queue_cost.get() + self.queue.len());
        let score = self.weights[0] + self.tiles[row / TILE].0[row % TILE] + queued.sum::<f64>();
        let error = likeness
            .error(2 * self.updates as usize, self.weights[0].abs() + sizes[row] * self.size);
        Estimate { value: sign * score, error }.compare(Estimate::of(margin)).unwrap_or_else(|| {
            let lines = [(self.weights[0], &self.weights[1..]), NO_LINE];
            let (gap, work) = support.gap(lines, sign * margin, rows.row(row));
            self.close_call_work.set(self.close_call_work.get() + work);
            (sign * gap).partial_cmp(&0.0).expect("a finite score")
        })
    }
}

impl OneLine for Dual<'_> {
    fn against_margin(&self, row: usize) -> Ordering {
        self.compare(row, self.plan.samples().sign(row, self.part), self.plan.options.margin)
    }

    fn is_positive(&self, row: usize) -> bool {
        self.plan.samples().sign(row, self.part) > 0.0
    }
}

impl Trainable<f64> for Dual<'_> {
    fn correct(&mut self, row: usize, correction: impl Correction<f64>, place: usize) {
        for (_, sign) in correction.by_line(self.plan.samples().sign(row, self.part)) {
            let exact_gain = &Decimal::of(sign * self.plan.step[0])
                * &Decimal::of(self.plan.row_weight(row, self.part));
            let gain = exact_gain.to_f64();
            self.queue.push((row, gain, self.weights[1 + row] == 0.0));
            for at in [0, 1 + row].into_iter().skip((!self.plan.options.bias).into()) {
                self.weights[at] = (&Decimal::of(self.weights[at]) + &exact_gain).to_f64();
                self.lag[at] += (self.clock + place as u64) as f64 * gain;
            }
            self.size += gain.abs() * self.tiled.support.sizes[row];
        }
        self.updates += 1;
    }
}

impl Engine for Dual<'_> {
    fn prepare(&mut self, _: Position) -> Result<u64> {
        Ok(1)
    }

    fn visit(&mut self, Stretch { rows, .. }: Stretch, clock: u64) -> Visits {
        let perceptron = &Perceptron::new(self.plan.options);
        for (first, few) in (0..).step_by(TILE).zip(rows.chunks(TILE)) {
            // A kernel value made on its own takes about as long as a tile of them.
            if self.queue.len() == QUEUE || self.queue_cost.get() > self.tiles.len() {
                self.empty_queue();
            }
            self.clock = clock + first as u64;
            let visits = passes::single_sample(perceptron, self, few, 1);
            if visits.updates > 0 {
                return Visits { at_last_update: first + visits.at_last_update, ..visits };
            }
        }
        Visits::default()
    }

    fn batch(&mut self, _: u64, _: bool) -> Option<Vec<usize>> {
        unreachable!("the dual form takes a row at a time")
    }

    fn clean_pass(&mut self) -> Option<Outcome> {
        Some(Outcome::Separated)
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        weights.clone_from(&self.weights);
    }

    fn mean(&self, visits: u64) -> Option<Vec<f64>> {
        let visits = visits.max(1) as f64;
        Some(
            self.weights
                .iter()
                .zip(&self.lag)
                .map(|(weight, lag)| (weight * visits - lag) / visits)
                .collect(),
        )
    }

    fn errors(&mut self, _: &[f64], _: f64) -> f64 {
        self.empty_queue();
        let ties_positive = self.plan.options.ties == Ties::Positive;
        let is_wrong = |&row: &usize| {
            let order = self.compare(row, 1.0, 0.0);
            (order.is_gt() || order.is_eq() && ties_positive) != self.is_positive(row)
        };
        (0..self.slots.len()).filter(is_wrong).map(|row| self.plan.row_weight(row, self.part)).sum()
    }

    fn extra_work(&self) -> u64 {
        self.updates * self.tiled.work_per_update() + self.close_call_work.get()
    }

    fn inexact(&self) -> Option<Inexact> {
        self.plan.inexact
    }
}
