//! When to use the kernel's two shortcuts. Neither can change a run: they only skip work on rows
//! whose verdict they have proved. So these rules of thumb affect speed alone.

use super::Plan;
use super::sweep::{Stretch, Swept};
use super::weights::Weights;
use crate::kernel::{Anchor, Level, add_scaled};
use crate::{Order, Rule};

/// Data with fewer values stays in the nearest caches, where plain scoring is as fast.
pub(super) const SMALLEST: usize = 40_000;
/// The fewest checks on which a rate is judged.
const WINDOW: u64 = 4096;
/// A shortcut costs most of a pass to set up, so this many must lie ahead.
const PASSES_AHEAD: u64 = 3;
/// Above this share of mistakes, the weights move too much for an anchor.
const SETTLED: f64 = 0.03;
/// An anchor is used if it leaves at most this share of the rows to be scored.
const WORTHWHILE: f64 = 0.45;
/// About a tenth more drift, so that a shortlist outlasts several updates.
const DRIFT_ALLOWED: Level = 14;

#[derive(Default)]
pub(super) struct Shortcuts {
    /// The checks and updates when the choices were last made.
    reviewed: (u64, u64),
    /// The share of rows that the sketch last left open, which is forgotten by halves.
    open_rate: f64,
    anchor: Option<Anchor>,
    /// The sum of some recent weights: a better anchor than any one of them.
    recent: Vec<f64>,
    /// When to add the weights to that sum again.
    next_glance: u64,
    /// The rows scored since the anchor was set.
    scored: u64,
    /// The drift that shortlists currently allow for.
    drift: Level,
    places: Vec<u32>,
    rows: Vec<u32>,
}

impl Shortcuts {
    /// Chooses anew from time to time. `ahead` is the most checks that may still be made.
    pub fn review(
        &mut self,
        plan: &Plan,
        class: usize,
        weights: &mut Weights,
        counts: (u64, u64),
        ahead: u64,
    ) {
        let (rows, matrix) = (plan.samples.rows() as u64, plan.samples.matrix());
        let (checks, updates) = (counts.0 - self.reviewed.0, counts.1 - self.reviewed.1);
        if matrix.stored() < SMALLEST || checks < WINDOW.max(self.reviewed.0 / 2) {
            return;
        }
        self.reviewed = counts;
        let mistake_rate = updates as f64 / checks as f64;
        let worth_setting_up = ahead.saturating_mul(plan.lines as u64) >= PASSES_AHEAD * rows;

        let left_open = std::mem::take(weights.left_open.get_mut());
        let sketched = !weights.coarse.is_empty();
        self.open_rate =
            if sketched { left_open as f64 / checks as f64 } else { self.open_rate / 2.0 };
        // An open row costs a wait for memory, which weighs less on a long row. So does a mistake,
        // unless the sketch is lossless.
        let width = matrix.columns() as f64;
        let misses = self.open_rate
            + match plan.options.rule {
                Rule::Single if plan.samples.survey.places == Some(0) => mistake_rate / 2.0,
                Rule::Single => mistake_rate,
                Rule::Batch => 0.0,
            };
        let pays = misses / (plan.lines as f64).sqrt() < width / (2.0 * width + 500.0);
        let sketch =
            pays && (plan.sketch().is_some() || worth_setting_up && plan.make_sketch().is_some());
        weights.use_sketch(plan, sketch);

        let settled = mistake_rate < SETTLED && plan.options.rule == Rule::Single;
        let affordable =
            plan.lines == 1 && !matrix.is_sparse() && 2 * plan.parts <= matrix.columns();
        if !settled || !affordable || plan.options.restart {
            self.anchor = None;
        } else if worth_setting_up
            && counts.0 >= rows
            && (self.anchor.is_none() || self.scored > 2 * rows)
        {
            self.set_anchor(plan, class, weights);
        }
        self.recent.clear();
        self.recent.resize(if affordable { plan.width() } else { 0 }, 0.0);
    }

    fn set_anchor(&mut self, plan: &Plan, class: usize, weights: &Weights) {
        let at_stride =
            |stride| Anchor::new(plan.samples, weights.sketch(plan), class, &self.recent, stride);
        let pays = at_stride((plan.samples.rows() / 500).max(1)).is_some_and(|trial| {
            trial.share_within(drift(&trial, weights) + DRIFT_ALLOWED) < WORTHWHILE
        });
        self.anchor = if pays { at_stride(1) } else { None };
        (self.scored, self.drift) = (0, 0);
    }

    /// Does what [`Weights::sweep`] does, visiting only the rows that the anchor cannot vouch for.
    pub fn sweep(
        &mut self,
        plan: &Plan,
        class: usize,
        weights: &mut Weights,
        stretch: Stretch,
    ) -> Swept {
        if !self.recent.is_empty() && stretch.clock >= self.next_glance {
            self.next_glance = stretch.clock + WINDOW / 4;
            add_scaled(&mut self.recent, &weights.values, 1.0);
        }
        let Some(anchor) = &self.anchor else {
            return weights.sweep(plan, class, stretch);
        };
        let in_order = plan.options.order == Order::Forward;
        let mut swept = Swept::default();
        self.drift = self.drift.saturating_sub(2);
        'shortlist: loop {
            let first = swept.last_update;
            self.drift = self.drift.max(drift(anchor, weights) + DRIFT_ALLOWED);
            anchor.shortlist(&stretch.rows[first..], in_order, self.drift, &mut self.places);
            self.rows.clear();
            self.rows.extend(self.places.iter().map(|&place| stretch.rows[first + place as usize]));
            self.scored += self.rows.len() as u64;
            weights.prefetch_first(plan, &self.rows);
            let mut done = 0;
            loop {
                let (rows, places) = (&self.rows[done..], Some(&self.places[done..]));
                let clock = stretch.clock + first as u64;
                let one = weights.sweep(
                    plan,
                    class,
                    Stretch { rows, places, clock, quota: 1, scattered: true },
                );
                if one.updates == 0 {
                    return swept;
                }
                done += one.last_update;
                let last_update = first + self.places[done - 1] as usize + 1;
                swept = Swept { updates: swept.updates + 1, last_update };
                if swept.updates == stretch.quota {
                    return swept;
                }
                if drift(anchor, weights) > self.drift {
                    continue 'shortlist;
                }
            }
        }
    }
}

fn drift(anchor: &Anchor, weights: &Weights) -> Level {
    anchor.drift(&weights.values, weights.referee.margin + weights.doubt)
}
