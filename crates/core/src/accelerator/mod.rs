//! The loops of `methods`, made fast: views of the weights that use the shortcuts in `fast`.
//!
//! None of this can change a run, since it only spares work on rows whose verdict it has proved. So
//! the rules of thumb here, about when each shortcut pays, affect speed alone.

pub(crate) mod abreast;
mod batch;
mod doubles;
mod drafted;
mod narrow;
mod pocket;
#[cfg(test)]
mod tests;
mod views;
mod wide;

pub(crate) use batch::sum;
pub(crate) use doubles::Doubles;
pub(crate) use views::{Stretch, Tell};

use crate::data::matrix::Storage;
use crate::fast::{Aligned, Anchor, Level, Panel, Sketch, add_scaled};
use crate::methods::passes::{Term, Visits};
use crate::rule::plan::{FITS_IN_CACHE, Plan};
use crate::rule::weights::Weights;
use crate::{Counts, Matrix, Order};
use pocket::Screen;
use views::Sketched;

/// The fewest checks on which a rate is judged.
const WINDOW: u64 = 4096;
/// A shortcut costs most of a pass to set up, so this many must lie ahead.
const PASSES_AHEAD: u64 = 3;
/// Above this share of mistakes, the weights move too much for an anchor.
const SETTLED: f64 = 0.03;
/// An anchor is used if it leaves at most this share of the rows to be scored.
const WORTHWHILE: f64 = 0.45;
/// Rows of more bytes than this in all come from memory on every pass.
const LAST_CACHE: f64 = if cfg!(test) { 0.0 } else { 25e6 };
/// About a tenth more drift, so that a shortlist outlasts several updates.
const DRIFT_ALLOWED: Level = 14;

#[derive(Default)]
pub(crate) struct Accelerator<'a> {
    /// The counts when the shortcuts were last chosen.
    chosen_at: Counts,
    sketched: Sketched<'a>,
    /// The share of rows that the sketch last left open, which is forgotten by halves.
    open_rate: f64,
    /// Whether updates are so frequent that they must not wait for their rows.
    drafts: bool,
    /// The unit of the weights in the panel.
    panel_unit: f64,
    pub screen: Screen,
    anchor: Option<Anchor>,
    /// The sum of some recent weights: a better anchor than any one of them.
    recent: Vec<f64>,
    /// When to add the weights to that sum again.
    next_glance: u64,
    /// The rows scored since the anchor was set.
    scored: u64,
    /// The drift that shortlists currently allow for.
    drift: Level,
    /// The rows that the anchor cannot vouch for, and their places in the stretch.
    shortlist: Vec<u32>,
    places: Vec<u32>,
}

impl<'a> Accelerator<'a> {
    /// Chooses anew from time to time. `ahead` is the most checks that may still be made.
    pub fn choose_shortcuts(&mut self, weights: &Weights<'a>, counts: Counts, ahead: u64) {
        let (plan, samples) = (weights.plan, weights.plan.samples());
        let (rows, matrix, lines) = (samples.rows() as u64, samples.matrix(), plan.layout.lines);
        if lines > 1 && self.panel_unit != weights.units.weight {
            let slopes = Vec::from_iter((0..lines).map(|line| &weights.line(line)[1..]));
            self.sketched.panel = suits_panel(plan, lines, ahead).then(|| Panel::new(&slopes));
            self.panel_unit = weights.units.weight;
        }
        let checks = counts.checks - self.chosen_at.checks;
        if matrix.stored() < FITS_IN_CACHE || checks < WINDOW.max(self.chosen_at.checks / 2) {
            return;
        }
        let update_rate = (counts.updates - self.chosen_at.updates) as f64 / checks as f64;
        self.chosen_at = counts;
        let worth_setting_up = ahead.saturating_mul(lines as u64) >= PASSES_AHEAD * rows;

        let left_open = std::mem::take(self.sketched.left_open.get_mut());
        self.open_rate = match self.sketched.sketch {
            Some(_) => left_open as f64 / checks as f64,
            None => self.open_rate / 2.0,
        };
        // An open row costs a wait for memory. So does an update, unless the sketch is lossless, as it
        // may be for whole numbers.
        let whole = samples.survey.places == Some(0);
        let misses = self.open_rate + update_rate * if whole { 0.25 } else { 1.0 };
        let pays = suits_sketch(matrix, misses / (lines as f64).sqrt());
        self.drafts = update_rate >= SETTLED && suits_draft(plan, update_rate + self.open_rate);
        self.sketched.sketch = match (pays || self.drafts, worth_setting_up) {
            (true, true) => plan.make_sketch(),
            (true, false) => plan.sketch(),
            (false, _) => None,
        };
        self.catch_up(weights);

        let visits_in_turn = plan.supports.row_order && !plan.options.restart;
        let affordable =
            lines == 1 && !matrix.is_sparse() && 2 * plan.layout.parts <= matrix.columns();
        let is_stale = self.anchor.is_none() || self.scored > 2 * rows;
        if !(visits_in_turn && affordable && update_rate < SETTLED) {
            self.anchor = None;
        } else if worth_setting_up && counts.checks >= rows && is_stale {
            self.set_anchor(weights);
        }
        self.recent.clear();
        self.recent.resize(if affordable { plan.width() } else { 0 }, 0.0);
    }

    /// To be called when anything but [`single_sample`](Self::single_sample) has changed the weights.
    pub fn catch_up(&mut self, weights: &Weights) {
        self.sketched.round_all(weights);
    }

    /// The sketch, if a draft is to be made from it. A lossless one serves for updates as it is.
    fn drafting(&self) -> Option<&'a Sketch> {
        self.sketched.sketch.filter(|sketch| self.drafts && !sketch.lossless)
    }

    fn set_anchor(&mut self, weights: &Weights) {
        let (samples, sketch) = (weights.plan.samples(), self.sketched.sketch);
        let at_stride = |stride| Anchor::new(samples, sketch, weights.part, &self.recent, stride);
        let pays = at_stride((samples.rows() / 500).max(1)).is_some_and(|trial| {
            trial.share_within(drift(&trial, weights) + DRIFT_ALLOWED) < WORTHWHILE
        });
        self.anchor = if pays { at_stride(1) } else { None };
        (self.scored, self.drift) = (0, 0);
    }

    /// The single-sample loop, on only the rows that the anchor cannot vouch for.
    pub fn single_sample(
        &mut self,
        weights: &mut Weights<'a>,
        stretch: Stretch,
        mut tell: Option<Tell>,
    ) -> Visits {
        if !self.recent.is_empty() && weights.clock >= self.next_glance {
            self.next_glance = weights.clock + WINDOW / 4;
            add_scaled(&mut self.recent, &weights.values, 1.0);
        }
        if let Some(sketch) = self.drafting()
            && tell.is_none()
        {
            let (visits, left_open) = drafted::single_sample(weights, sketch, stretch);
            *self.sketched.left_open.get_mut() += left_open;
            self.catch_up(weights);
            return visits;
        }
        let Some(anchor) = &self.anchor else {
            return views::single_sample(weights, &mut self.sketched, stretch, tell);
        };
        let in_order = weights.plan.options.order == Order::Forward && weights.plan.split.is_none();
        let mut visits = Visits::default();
        self.drift = self.drift.saturating_sub(2);
        'shortlist: loop {
            let first = visits.at_last_update;
            self.drift = self.drift.max(drift(anchor, weights) + DRIFT_ALLOWED);
            anchor.shortlist(&stretch.rows[first..], in_order, self.drift, &mut self.places);
            self.places.iter_mut().for_each(|place| *place += first as u32);
            self.shortlist.clear();
            self.shortlist.extend(self.places.iter().map(|&place| stretch.rows[place as usize]));
            self.scored += self.shortlist.len() as u64;
            self.sketched.prefetch_first(weights, &self.shortlist);
            let mut done = 0;
            // One update at a time, since any of them may move the weights too far for the list.
            loop {
                let (rows, places) = (&self.shortlist[done..], Some(&self.places[done..]));
                let rest = Stretch { rows, places, most_updates: 1, scattered: true };
                let one = views::single_sample(weights, &mut self.sketched, rest, None);
                if one.updates == 0 {
                    return visits;
                }
                done += one.at_last_update;
                let at_last_update = self.places[done - 1] as usize + 1;
                visits = Visits { updates: visits.updates + 1, at_last_update };
                let goes_on =
                    tell.as_mut().is_none_or(|tell| tell(at_last_update - 1, weights.held()));
                if !goes_on || visits.updates == stretch.most_updates {
                    return visits;
                }
                if drift(anchor, weights) > self.drift {
                    continue 'shortlist;
                }
            }
        }
    }

    /// The batch loop over all the rows, in blocks.
    pub fn batch(&self, weights: &Weights) -> Vec<Vec<Term<f64>>> {
        batch::terms(weights, &self.sketched)
    }

    pub fn sum(&self, weights: &Weights, terms: &[Vec<Term<f64>>]) -> Aligned {
        batch::sum(weights, self.sketched.sketch, terms)
    }
}

/// The bytes of a dense row, and of its sketch. Costs are told in bytes that stream past meanwhile.
fn row_bytes(matrix: &Matrix) -> (f64, f64) {
    let size = if let Storage::Singles(_) = matrix.storage { 4.0 } else { 8.0 };
    (size * matrix.columns() as f64, 2.0 * matrix.columns() as f64)
}

/// The sketch saves bytes on every row, but this share of the rows must then be waited for.
fn suits_sketch(matrix: &Matrix, share: f64) -> bool {
    let (row, sketch) = row_bytes(matrix);
    sketch + share * (9000.0 + 1.5 * row) < row
}

/// A draft reads the sketch of every row, and this share of the rows themselves, with less waiting.
fn suits_draft(plan: &Plan, share: f64) -> bool {
    let matrix = plan.samples().matrix();
    let (row, sketch) = row_bytes(matrix);
    let is_plain = plan.layout.lines == 1 && plan.is_stepped_evenly() && !plan.goes_one_by_one();
    let costs_less = sketch + 120.0 + share * (500.0 + row) < 0.75 * row;
    is_plain && plan.supports.row_order && row * matrix.rows() as f64 > LAST_CACHE && costs_less
}

/// Whether so many lines, with at most `ahead` checks to come, should be scored through a panel.
pub(crate) fn suits_panel(plan: &Plan, lines: usize, ahead: u64) -> bool {
    let matrix = plan.samples().matrix();
    // An update must change only the weights of its row's columns, and be the only thing that does.
    matrix.is_sparse()
        && plan.standardizer.is_none()
        && plan.supports.row_order
        && Panel::pays(lines, matrix.columns(), ahead.saturating_mul(matrix.mean_stored() as u64))
}

fn drift(anchor: &Anchor, weights: &Weights) -> Level {
    anchor.drift(&weights.values, weights.margin + weights.doubt)
}
