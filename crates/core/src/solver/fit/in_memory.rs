//! Fits to rows that are at hand, by whichever method is quicker.

use super::descent::Descent;
use super::loss::{CAP, Demand, Loss};
use super::newton::{Local, Newton};
use super::scaling::Scaling;
use super::task::{Task, mean_weight};
use super::{Fit, Minimiser, Rows};
use crate::solver::WIDEST_GRAM;
use crate::watch::Pulse;
use crate::{Matrix, Result, Samples};

/// Descent seldom needs fewer sweeps than this, and never gets more than this for one ridge.
const SWEEPS: [f64; 2] = [12.0, 400.0];

pub(crate) struct InMemory<'a> {
    pub samples: &'a Samples<'a>,
    pub scaling: Scaling,
    pub scaled: Matrix<'static>,
    mean_weight: f64,
    pulse: &'a Pulse<'a>,
}

impl<'a> InMemory<'a> {
    pub fn new(samples: &'a Samples<'a>, scaling: Scaling, pulse: &'a Pulse<'a>) -> Self {
        let scaled = scaling.apply(samples.matrix());
        Self { samples, scaling, scaled, mean_weight: mean_weight(samples), pulse }
    }

    pub fn demands(&self, task: &Task) -> Vec<Demand> {
        task.demands(self.samples, &self.scaled, self.mean_weight)
    }

    pub fn minimiser_of(&self, demands: Vec<Demand>, start: &[f64]) -> Quicker<'_> {
        let mut loss = Loss::new(&self.scaled, demands, CAP);
        if !start.is_empty() {
            loss.move_to(start);
        }
        let descent = Descent::new(loss, self.pulse);
        Quicker { descent: Some(descent), newton: None, start: start.to_vec(), pulse: self.pulse }
    }
}

impl Rows for InMemory<'_> {
    fn minimiser(&self, task: Task, start: &[f64]) -> Result<Box<dyn Minimiser + '_>> {
        Ok(Box::new(self.minimiser_of(self.demands(&task), start)))
    }
}

/// Descent, until it has done the work that Newton's method would have; from then on, that.
pub(crate) struct Quicker<'a> {
    descent: Option<Descent<'a>>,
    newton: Option<Newton<Local<'a>>>,
    /// The weights under which the loss stands until Newton's method takes it over.
    start: Vec<f64>,
    pulse: &'a Pulse<'a>,
}

impl Minimiser for Quicker<'_> {
    fn minimise(&mut self, ridge: f64, tolerance: f64) -> Result<Fit> {
        if let Some(descent) = &mut self.descent {
            let (sweep, newton) = (descent.sweep_work(), newton_work(&descent.loss));
            if newton > SWEEPS[0] * sweep {
                let allowance = newton.min(descent.work + (SWEEPS[1] * sweep).max(1e8));
                let settled = descent.minimise(ridge, tolerance, allowance)?;
                let (direction, standing) = (descent.direction.clone(), descent.loss.standing());
                if settled || allowance < newton {
                    return Ok(Fit { direction, standing, ridge, settled });
                }
                self.start = direction;
            }
        }
        if let Some(Descent { loss, .. }) = self.descent.take() {
            let mut start = std::mem::take(&mut self.start);
            start.resize(loss.matrix.columns(), 0.0);
            self.newton = Some(Newton::new(Local::new(loss, self.pulse), start)?);
        }
        self.newton.as_mut().expect("one method or the other").minimise(ridge, tolerance)
    }
}

/// About what Newton's method takes, in the multiply-adds of a sweep, which are slower than its own.
fn newton_work(loss: &Loss) -> f64 {
    let (rows, width) = (loss.demands.len() as f64, loss.matrix.columns());
    let stored = loss.matrix.mean_stored() as f64;
    let outer_product = (stored * stored).min((width * width) as f64 / 5.0);
    match width <= WIDEST_GRAM {
        true => rows * (outer_product + 6.0 * stored) + (width as f64).powi(3) / 5.0,
        false => f64::INFINITY,
    }
}
