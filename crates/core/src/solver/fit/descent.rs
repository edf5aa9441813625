//! Coordinate descent on the dual of the loss (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008).
//!
//! The weights are a = Σ share·y. At the minimum, ridge × share is each demand's weight times its
//! capped shortfall, and a visit to a demand makes that true of it. How many sweeps this takes
//! depends on the ridge and the rows' lengths, but not on how many columns there are.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::loss::{Demand, Loss};
use crate::Result;
use crate::algebra::rows::inner;
use crate::fast::{add_row, dot_row, prefetch, prefetch_row, squared_row_length, vectorised};
use crate::rule::plan::FITS_IN_CACHE;
use crate::watch::Pulse;

/// A demand that is met by this much rests until all the rows are scored again.
const WELL_MET: f64 = 0.1;
/// That happens after at most this many sweeps.
const LONGEST_REST: usize = 10;
/// What a visit costs besides its values, in multiply-adds.
const VISIT: usize = 40;
const VISITS_PER_PULSE: usize = 512;

pub(crate) struct Descent<'a> {
    pub loss: Loss<'a>,
    pub direction: Vec<f64>,
    /// The multiply-adds so far.
    pub work: f64,
    shares: Vec<f64>,
    /// 0 until a visit needs it.
    squared_lengths: Vec<f64>,
    random: Pcg64Mcg,
    pulse: &'a Pulse<'a>,
}

impl<'a> Descent<'a> {
    /// It starts from zero, with the demands that the loss's present weights do not meet well.
    pub fn new(loss: Loss<'a>, pulse: &'a Pulse<'a>) -> Self {
        let (count, direction) = (loss.demands.len(), vec![0.0; loss.matrix.columns()]);
        let (shares, squared_lengths) = (vec![0.0; count], vec![0.0; count]);
        let random = Pcg64Mcg::seed_from_u64(0);
        Self { loss, direction, work: 0.0, shares, squared_lengths, random, pulse }
    }

    /// The multiply-adds of a full sweep.
    pub fn sweep_work(&self) -> f64 {
        let matrix = self.loss.matrix;
        (self.shares.len() * (2 * matrix.mean_stored() + VISIT) + matrix.columns()) as f64
    }

    /// Whether it came within the share `tolerance` of the minimum before `work` passed `allowance`.
    pub fn minimise(&mut self, ridge: f64, tolerance: f64, allowance: f64) -> Result<bool> {
        while self.work < allowance {
            let is_awake = |(at, (_, shortfall)): (usize, (_, f64))| {
                (self.shares[at] > 0.0 || shortfall > -WELL_MET).then_some(at)
            };
            let mut awake = Vec::from_iter(self.loss.shortfalls().enumerate().filter_map(is_awake));
            for _ in 0..LONGEST_REST {
                self.work +=
                    self.sweep_work() * (awake.len() + 1) as f64 / (self.shares.len() + 1) as f64;
                let gap = self.sweep(&mut awake, ridge)?;
                if gap <= tolerance * self.dual_value(ridge) || self.work >= allowance {
                    break;
                }
            }
            // In order and on every core, scoring all the rows takes a fraction of a sweep.
            self.loss.move_to(&self.direction);
            self.work += self.sweep_work() / 4.0;
            let pairs = self.loss.shortfalls().zip(&self.shares);
            let gaps = pairs.map(|((demand, shortfall), &share)| {
                gap(demand, shortfall.min(self.loss.cap), share, ridge)
            });
            if gaps.sum::<f64>() <= tolerance * self.dual_value(ridge) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the demands that are awake. Returns about how far the objective was from its minimum.
    fn sweep(&mut self, awake: &mut Vec<usize>, ridge: f64) -> Result<f64> {
        let Self { loss: Loss { matrix, demands, cap, .. }, direction, shares, .. } = self;
        let (mut order, mut gaps) = (std::mem::take(awake), 0.0);
        let is_large = matrix.stored() > 4 * FITS_IN_CACHE;
        order.shuffle(&mut self.random);
        for order in order.chunks(VISITS_PER_PULSE) {
            self.pulse.searching()?;
            // Looked up together, so that the waits for memory overlap.
            let look_up = |&at: &usize| (at, demands[at], matrix.row(demands[at].row));
            let visits = Vec::from_iter(order.iter().map(look_up));
            vectorised!(simd => for (place, &(at, demand, row)) in visits.iter().enumerate() {
                if let Some(&(soon, _, row)) = visits.get(place + 2).filter(|_| is_large) {
                    prefetch_row(row);
                    prefetch(&shares[soon..=soon]);
                    prefetch(&self.squared_lengths[soon..=soon]);
                }
                let shortfall = demand.target - demand.sign * dot_row(simd, row, direction);
                if shares[at] > 0.0 || shortfall > -WELL_MET {
                    awake.push(at);
                }
                if shares[at] == 0.0 && shortfall <= 0.0 {
                    continue;
                }
                let square = &mut self.squared_lengths[at];
                if *square == 0.0 {
                    *square = squared_row_length(simd, row);
                }
                let (give, share) = (ridge / demand.weight, shares[at]);
                gaps += gap(&demand, shortfall.min(*cap), share, ridge);
                let wanted = share + (shortfall - give * share) / (*square + give);
                shares[at] = wanted.max(0.0).min(*cap / give);
                let gain = demand.sign * (shares[at] - share);
                add_row(direction, row, |_, x| gain * x);
            });
        }
        Ok(gaps)
    }

    /// The minimum is no lower than this.
    fn dual_value(&self, ridge: f64) -> f64 {
        let pairs = self.loss.demands.iter().zip(&self.shares);
        let gains = pairs
            .map(|(demand, share)| share * (2.0 * demand.target - ridge * share / demand.weight));
        ridge * (gains.sum::<f64>() - inner(&self.direction, &self.direction))
    }
}

/// One demand's part in the distance from the minimum.
#[inline(always)]
fn gap(demand: &Demand, capped_shortfall: f64, share: f64, ridge: f64) -> f64 {
    demand.weight * (capped_shortfall.max(0.0) - ridge / demand.weight * share).powi(2)
}
