//! Newton's method on the loss (Keerthi and DeCoste, 2005). All that it asks of the rows is sums, so
//! they may be in one place or in many.

use super::loss::{Loss, Standing};
use super::{Fit, Minimiser};
use crate::Result;
use crate::algebra::rows::inner;
use crate::algebra::{Cholesky, Gram};
use crate::fast::add_scaled;
use crate::watch::Pulse;

const MOST_STEPS: usize = 40;
/// A pivot below this share of its diagonal entry is rounding.
const NOISE: f64 = 1e-13;

/// The loss around some present weights.
pub(crate) trait Surface {
    /// How they stand, and [`Loss::pull`].
    fn survey(&mut self) -> Result<(Standing, Vec<f64>)>;
    /// The step s with (half the Hessian + ridge) s = `downhill`, which is then kept in mind.
    fn aim(&mut self, ridge: f64, downhill: &[f64]) -> Result<Vec<f64>>;
    /// [`Loss::derivatives`] along that step.
    fn derivatives(&mut self, length: f64) -> Result<[f64; 2]>;
    /// Moves the weights along it.
    fn advance(&mut self, length: f64);
}

pub(crate) struct Newton<S> {
    pub surface: S,
    pub direction: Vec<f64>,
    pub standing: Standing,
    pull: Vec<f64>,
}

/// What one step did.
pub(crate) struct Step {
    /// 1 for a full Newton step.
    pub length: f64,
    /// The share of the objective that a full step promised to remove.
    pub promise: f64,
}

impl<S: Surface> Newton<S> {
    /// The surface must be at `direction` already.
    pub fn new(mut surface: S, direction: Vec<f64>) -> Result<Self> {
        let (standing, pull) = surface.survey()?;
        Ok(Self { surface, direction, standing, pull })
    }

    pub fn penalty(&self, ridge: f64) -> f64 {
        ridge * inner(&self.direction, &self.direction)
    }

    pub fn step(&mut self, ridge: f64) -> Result<Step> {
        let mut downhill = self.pull.clone();
        add_scaled(&mut downhill, &self.direction, -ridge);
        let step = self.surface.aim(ridge, &downhill)?;
        let fall = inner(&downhill, &step);
        if !(fall > 0.0 && fall.is_finite()) {
            return Ok(Step { length: 1.0, promise: 0.0 });
        }
        let promise = fall / (self.standing.loss + self.penalty(ridge));
        let length = self.best_length(ridge, &step, fall)?;
        self.surface.advance(length);
        add_scaled(&mut self.direction, &step, length);
        (self.standing, self.pull) = self.surface.survey()?;
        Ok(Step { length, promise })
    }

    /// Where the objective stops falling: Newton's method again, kept within a bracket.
    fn best_length(&mut self, ridge: f64, step: &[f64], fall: f64) -> Result<f64> {
        let (across, square) = (inner(&self.direction, step), inner(step, step));
        let (mut low, mut high, mut length) = (0.0, f64::INFINITY, 1.0);
        for _ in 0..30 {
            let [first, second] = self.surface.derivatives(length)?;
            let slope = first + ridge * (across + length * square);
            if slope.abs() <= 0.02 * fall {
                return Ok(length);
            }
            *(if slope < 0.0 { &mut low } else { &mut high }) = length;
            let guess = length - slope / (second + ridge * square);
            let middle = (low / 2.0 + high / 2.0).min(4.0 * length);
            length = if low < guess && guess < high { guess } else { middle };
        }
        Ok(low)
    }
}

impl<S: Surface> Minimiser for Newton<S> {
    fn minimise(&mut self, ridge: f64, tolerance: f64) -> Result<Fit> {
        // A step leaves far less than it promised to remove.
        for _ in 0..MOST_STEPS {
            if self.step(ridge)?.promise < 5.0 * tolerance {
                break;
            }
        }
        Ok(Fit { direction: self.direction.clone(), standing: self.standing, ridge, settled: true })
    }
}

pub(crate) fn solve(mut gram: Gram, ridge: f64, b: &[f64], pulse: &Pulse) -> Result<Vec<f64>> {
    (0..b.len()).for_each(|at| *gram.entry(at, at) += ridge);
    Ok(Cholesky::new(gram, NOISE, pulse)?.solve(b))
}

/// Rows that are at hand. Few of them change sides in a step, so their Gram matrix is only updated.
pub(crate) struct Local<'a> {
    pub loss: Loss<'a>,
    gram: Gram,
    /// Whether each demand is in it.
    counted: Vec<bool>,
    changes: Vec<f64>,
    pulse: &'a Pulse<'a>,
}

impl<'a> Local<'a> {
    pub fn new(loss: Loss<'a>, pulse: &'a Pulse<'a>) -> Self {
        let (gram, counted) = (Gram::zero(loss.matrix.columns()), vec![false; loss.demands.len()]);
        Self { loss, gram, counted, changes: Vec::new(), pulse }
    }

    fn update_gram(&mut self) -> Result<()> {
        let (loss, mut staying) = (&self.loss, 0);
        let (mut coming, mut going) = (Vec::new(), Vec::new());
        for ((demand, shortfall), counted) in loss.shortfalls().zip(&mut self.counted) {
            let counts = loss.is_curved(shortfall);
            if std::mem::replace(counted, counts) == counts {
                staying += usize::from(counts);
            } else {
                let rows = if counts { &mut coming } else { &mut going };
                rows.push((demand.row, demand.weight.sqrt()));
            }
        }
        if going.len() > staying {
            self.gram = Gram::of(loss.matrix, &loss.curved_rows(), self.pulse)?;
            return Ok(());
        }
        self.gram.add_rows(loss.matrix, &coming, 1.0, self.pulse)?;
        self.gram.add_rows(loss.matrix, &going, -1.0, self.pulse)
    }
}

impl Surface for Local<'_> {
    fn survey(&mut self) -> Result<(Standing, Vec<f64>)> {
        Ok((self.loss.standing(), self.loss.pull()))
    }

    fn aim(&mut self, ridge: f64, downhill: &[f64]) -> Result<Vec<f64>> {
        self.update_gram()?;
        let step = solve(self.gram.clone(), ridge, downhill, self.pulse)?;
        self.changes = self.loss.products_under(&step);
        Ok(step)
    }

    fn derivatives(&mut self, length: f64) -> Result<[f64; 2]> {
        Ok(self.loss.derivatives(&self.changes, length))
    }

    fn advance(&mut self, length: f64) {
        add_scaled(&mut self.loss.products, &self.changes, length);
    }
}
