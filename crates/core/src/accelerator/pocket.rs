//! When to line up [`Suspects`] for the pocket.

use crate::fast::{Suspects, add_scaled};
use crate::rule::plan::Plan;

/// Fewer rows are counted in less time than it takes to round the weights.
const FEWEST_ROWS: usize = 64;
/// Lining up costs about twenty counts of the errors, so it is done at this offer, and again whenever
/// their number has grown [`GROWTH`] times.
const FIRST_OFFER: u64 = 32;
const GROWTH: u64 = 8;

#[derive(Default)]
pub(crate) struct Screen {
    offers: u64,
    /// The number of offers when the suspects were chosen, and the sum of the weights offered since.
    chosen_at: u64,
    sum: Vec<f64>,
    pub(super) suspects: Option<Suspects>,
}

impl Screen {
    /// Whether these weights are sure to have errors that count for `enough`.
    pub fn turns_away(&mut self, plan: &Plan, part: usize, weights: &[f64], enough: f64) -> bool {
        let (samples, layout) = (plan.samples(), plan.layout);
        if layout.lines > 1 || samples.matrix().is_sparse() || samples.rows() < FEWEST_ROWS {
            return false;
        }
        self.sum.resize(weights.len(), 0.0);
        add_scaled(&mut self.sum, weights, 1.0);
        self.offers += 1;
        if self.offers == FIRST_OFFER.max(GROWTH * self.chosen_at) {
            // All parts' suspects together take at most half the room of the rows.
            let most = (2 * samples.rows() / layout.parts).max(FEWEST_ROWS);
            self.suspects = Some(Suspects::new(samples, part, &self.sum, most));
            self.chosen_at = self.offers;
            self.sum.fill(0.0);
        }
        self.suspects.as_mut().is_some_and(|suspects| suspects.reach(weights, enough))
    }
}
