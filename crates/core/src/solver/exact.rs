//! The algorithm of `nearest` in integers, for the cases that floating point cannot settle. It
//! always ends, since the distance falls at every step, and it starts where floating point stopped.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::IBig;

use super::frame::Frame;
use super::nullspace::first_dependence;
use super::{Goal, Solution, Solver, shortened};
use crate::proof::checker::Problem;
use crate::{Decimal, Result, Separator, Ties, Verdict};

/// The rows in use. Shares matter only in proportion, so they need no denominator.
#[derive(Default)]
struct Support {
    rows: Vec<usize>,
    /// Each y, followed by a 1 unless the row may tie.
    samples: Vec<Vec<Decimal>>,
    /// The product of each pair of samples.
    gram: Vec<Vec<Decimal>>,
    shares: Vec<IBig>,
}

impl Support {
    fn push(&mut self, problem: Problem, frame: &Frame, row: usize) {
        let mut sample = frame.exact_sample(problem, row);
        sample.push(Decimal::of((!problem.may_tie(row)).into()));
        self.rows.push(row);
        self.shares.push(IBig::ZERO);
        self.samples.push(sample.clone());
        let product = |other: &Vec<Decimal>| sample.iter().zip(other).map(|(a, b)| a * b).sum();
        let products: Vec<Decimal> = self.samples.iter().map(product).collect();
        self.gram.iter_mut().zip(&products).for_each(|(row, product)| row.push(product.clone()));
        self.gram.push(products);
    }

    fn remove(&mut self, at: usize) {
        self.rows.remove(at);
        self.shares.remove(at);
        self.samples.remove(at);
        self.gram.remove(at);
        self.gram.iter_mut().for_each(|row| drop(row.remove(at)));
    }

    /// Reaches the least-squares solution on those rows that keep a positive share in it, and
    /// returns the shares' denominator. From a standing start, any rows may simply be dropped.
    fn settle(&mut self, solver: &Solver) -> Result<IBig> {
        loop {
            let equation = |(row, sample): (&Vec<Decimal>, &Vec<Decimal>)| {
                Decimal::to_integers(&[row, &[-&sample[sample.len() - 1]][..]].concat()).0
            };
            let equations: Vec<_> = self.gram.iter().zip(&self.samples).map(equation).collect();
            let mut target =
                first_dependence(&equations, self.rows.len() + 1, &|| solver.pulse.searching())?
                    .expect("more unknowns than equations");
            let denominator = target.pop().expect("a dependent column");
            if target.len() < self.rows.len() {
                self.remove(target.len());
                continue;
            }
            let from = &self.shares;
            let falling = (0..target.len()).filter(|&at| target[at] < IBig::ZERO);
            let first_to_zero =
                falling.min_by(|&a, &b| (&from[b] * &target[a]).cmp(&(&from[a] * &target[b])));
            if let Some(stop) = first_to_zero {
                let moved = |at: usize| &target[at] * &from[stop] - &from[at] * &target[stop];
                self.shares = (0..target.len()).map(moved).collect();
                self.remove(stop);
                continue;
            }
            self.shares = target;
            while let Some(spare) = self.shares.iter().position(IBig::is_zero) {
                self.remove(spare);
            }
            return Ok(denominator);
        }
    }
}

impl Solver<'_> {
    pub(super) fn solve_exactly(
        &self,
        problem: Problem,
        frame: &Frame,
        goal: Goal,
        start: &[usize],
    ) -> Result<Solution> {
        let mut support = Support::default();
        for &row in start {
            self.pulse.searching()?;
            support.push(problem, frame, row);
        }
        loop {
            let denominator = support.settle(self)?;
            // What each row of the support scores under a = Σ share·y, unless it ties.
            let strict =
                support.rows.iter().zip(&support.shares).filter(|(row, _)| !problem.may_tie(**row));
            let level = Decimal::new(denominator - strict.map(|(_, share)| share).sum::<IBig>(), 0);
            if level.is_zero() {
                let mut parts: Vec<_> = support.rows.iter().copied().zip(support.shares).collect();
                parts.sort_unstable();
                let (rows, parts) =
                    parts.into_iter().map(|(row, part)| (row, part.unsigned_abs())).unzip();
                let witness = problem.witness(rows, parts).expect("a zero residual is a witness");
                return Ok((Verdict::NotSeparable(witness), support.rows));
            }
            let component = |at: usize| {
                let terms = support.samples.iter().zip(&support.shares);
                terms.map(|(sample, share)| &sample[at] * &Decimal::new(share.clone(), 0)).sum()
            };
            let direction: Vec<Decimal> = (0..frame.width()).map(component).collect();
            let weights = frame.visible(frame.exact_weights(&direction));
            let failures = problem.failures(&weights, &(&level * &Decimal::of(goal.floor)));
            if let Some(&(row, _)) = failures.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
                support.push(problem, frame, row);
                continue;
            }
            // Rounding would break the ties.
            if problem.ties != Ties::Mistake {
                let weights = smallest_integers(&weights);
                return Ok((Verdict::Separable(Separator { weights }), support.rows));
            }
            let inverse = level.rough_inverse();
            let weights: Vec<Decimal> = weights.iter().map(|weight| weight * &inverse).collect();
            let separator = shortened(problem, &weights, &support.rows, goal, usize::MAX);
            let separator = separator.expect("enough digits restore the exact weights");
            return Ok((Verdict::Separable(separator), support.rows));
        }
    }
}

fn smallest_integers(weights: &[Decimal]) -> Vec<Decimal> {
    let integers = Decimal::to_integers(weights).0;
    let used = integers.iter().filter(|integer| !integer.is_zero()).cloned();
    let divisor = used.reduce(|a, b| a.gcd(b).into()).map_or(1u8.into(), IBig::unsigned_abs);
    integers.iter().map(|integer| Decimal::new(integer / &divisor, 0)).collect()
}
