//! What a fit minimises: Σ weight · h(target − a·y) + ridge·‖a‖².
//!
//! h(r) is 0 up to r = 0, then r², and from the cap on a straight line, so that no far-off mistake
//! has a large say. With a cap of 2 this is the modified Huber loss (Zhang, 2004); with none, the
//! squared hinge of a soft-margin support vector machine.

use serde::{Deserialize, Serialize};

use crate::Matrix;
use crate::algebra::rows::{Scaled, products, sum};

pub(crate) const CAP: f64 = 2.0;

/// That a row, with a sign, should score at least a target.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Demand {
    pub row: usize,
    pub sign: f64,
    pub target: f64,
    pub weight: f64,
}

/// How some weights meet the demands. Standings on separate rows add up.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// Without the ridge's part.
    pub loss: f64,
    /// The lowest a·y.
    pub least: f64,
}

impl Standing {
    pub const EMPTY: Self = Self { loss: 0.0, least: f64::INFINITY };

    pub fn and(self, other: Self) -> Self {
        Self { loss: self.loss + other.loss, least: self.least.min(other.least) }
    }
}

/// The demands on a matrix's rows, and their a·y under the present weights.
pub(crate) struct Loss<'a> {
    pub matrix: &'a Matrix<'a>,
    pub demands: Vec<Demand>,
    pub products: Vec<f64>,
    pub cap: f64,
}

impl<'a> Loss<'a> {
    /// At zero weights.
    pub fn new(matrix: &'a Matrix<'a>, demands: Vec<Demand>, cap: f64) -> Self {
        Self { matrix, products: vec![0.0; demands.len()], demands, cap }
    }

    pub fn products_under(&self, direction: &[f64]) -> Vec<f64> {
        let signed = |at: usize| (self.demands[at].row, self.demands[at].sign);
        products(self.matrix, self.demands.len(), signed, direction)
    }

    pub fn move_to(&mut self, direction: &[f64]) {
        self.products = self.products_under(direction);
    }

    /// Each demand, and how far it is from being met.
    pub fn shortfalls(&self) -> impl Iterator<Item = (&Demand, f64)> {
        let pairs = self.demands.iter().zip(&self.products);
        pairs.map(|(demand, product)| (demand, demand.target - product))
    }

    /// Whether h is a square at this shortfall.
    #[inline(always)]
    pub fn is_curved(&self, shortfall: f64) -> bool {
        (shortfall > 0.0) & (shortfall < self.cap)
    }

    pub fn standing(&self) -> Standing {
        let mut standing = Standing::EMPTY;
        for (demand, shortfall) in self.shortfalls() {
            let capped = shortfall.max(0.0).min(self.cap);
            let loss = demand.weight * capped * (2.0 * shortfall - capped);
            standing = standing.and(Standing { loss, least: demand.target - shortfall });
        }
        standing
    }

    /// Half the loss's gradient, negated.
    pub fn pull(&self) -> Vec<f64> {
        sum(self.matrix, self.demands.len(), |at| {
            let Demand { row, sign, target, weight } = self.demands[at];
            (row, sign * weight * (target - self.products[at]).max(0.0).min(self.cap))
        })
    }

    /// The rows whose outer products add up to half the loss's Hessian.
    pub fn curved_rows(&self) -> Vec<Scaled> {
        let curved = self.shortfalls().filter(|&(_, shortfall)| self.is_curved(shortfall));
        curved.map(|(demand, _)| (demand.row, demand.weight.sqrt())).collect()
    }

    /// Half the loss's first and second derivatives, at `length` along a step that makes these
    /// `changes` in the products.
    pub fn derivatives(&self, changes: &[f64], length: f64) -> [f64; 2] {
        let (mut first, mut second) = (0.0, 0.0);
        for ((demand, shortfall), change) in self.shortfalls().zip(changes) {
            let (shortfall, weighted) = (shortfall - length * change, demand.weight * change);
            first -= weighted * shortfall.max(0.0).min(self.cap);
            second += weighted * change * f64::from(self.is_curved(shortfall));
        }
        [first, second]
    }
}
