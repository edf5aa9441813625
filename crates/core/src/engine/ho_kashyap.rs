//! The engine of Ho–Kashyap: one repeat is one pass, in fractions while those stay short.

use super::{Engine, Position};
use crate::accelerator::Stretch;
use crate::algebra::least_squares::LeastSquares;
use crate::algebra::table::Table;
use crate::data::number::{Fraction, Number};
use crate::methods::ho_kashyap::{HoKashyap, Reached};
use crate::methods::passes::Visits;
use crate::methods::{RUNAWAY, mse};
use crate::model::exact::ExactScorer;
use crate::model::line::largest;
use crate::rule::errors::weighted_errors;
use crate::rule::plan::Plan;
use crate::working::is_written_out;
use crate::{Arithmetic, Error, Inexact, Outcome, Result, Worked};

pub(super) struct Iteration<'a> {
    plan: &'a Plan<'a>,
    part: usize,
    /// While there are fractions, the doubles are their roundings.
    fractions: Option<HoKashyap<Fraction>>,
    doubles: HoKashyap<f64>,
    reached: Option<Reached>,
    updates: u64,
    inexact: Option<Inexact>,
}

impl<'a> Iteration<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize) -> Self {
        let fractions = plan.squares().fractions.as_ref().map(|squares| start(plan, part, squares));
        let doubles = fractions
            .as_ref()
            .map_or_else(|| start(plan, part, &plan.squares().doubles), HoKashyap::in_doubles);
        Self { plan, part, fractions, doubles, reached: None, updates: 0, inexact: plan.inexact }
    }
}

fn start<N: Number>(
    plan: &Plan,
    part: usize,
    squares: &LeastSquares<N, impl Table<N>>,
) -> HoKashyap<N> {
    let (samples, options) = (plan.samples(), plan.options);
    let signs = (0..samples.rows()).map(|row| N::of(samples.sign(row, part))).collect();
    let targets = (0..samples.rows()).map(|row| N::typed(options.target(row))).collect();
    let given = plan.layout.lists_of(part, &options.init).next();
    HoKashyap::new(
        squares,
        signs,
        targets,
        given.map(|list| plan.inner(list).into_iter().map(N::typed).collect()),
    )
}

impl Engine for Iteration<'_> {
    fn prepare(&mut self, _: Position) -> Result<u64> {
        if self.fractions.take_if(|it| it.b.iter().chain(&it.a).any(Number::is_too_long)).is_some()
        {
            let why = *self.inexact.insert(Inexact::LongFractions(self.updates));
            if self.plan.options.arithmetic == Some(Arithmetic::Exact) {
                return Err(Error::NotExact(why));
            }
        }
        Ok(1)
    }

    fn visit(&mut self, _: Stretch, _: u64) -> Visits {
        unreachable!("it takes all the rows at once")
    }

    fn batch(&mut self, _: u64, wanted: bool) -> Option<Vec<usize>> {
        let (options, squares) = (self.plan.options, self.plan.squares());
        self.reached = match &self.fractions {
            Some(state) => state.reached(options.tol.map(Fraction::typed)),
            None => self.doubles.reached(options.tol),
        };
        if self.reached.is_some() || self.has_diverged() {
            return None;
        }
        let errors = self.doubles.e.iter().enumerate().take_while(|_| wanted);
        let overshot = errors.filter(|(_, error)| **error > 0.0).map(|(row, _)| row).collect();
        match self.fractions.as_mut().zip(squares.fractions.as_ref()) {
            Some((state, squares)) => {
                state.update(squares, Fraction::typed(options.step[0]));
                self.doubles = state.in_doubles();
            }
            None => self.doubles.update(&squares.doubles, options.step[0]),
        }
        self.updates += 1;
        Some(overshot)
    }

    /// The claim that there is no solution still needs a witness, which the solver supplies.
    fn clean_pass(&mut self) -> Option<Outcome> {
        Some(match self.reached {
            _ if self.plan.separates(self.part, [&self.doubles.a[..]]) => Outcome::Separated,
            Some(Reached::NoSolution) => Outcome::NotSeparable,
            Some(Reached::Goal) => Outcome::Fitted,
            None => Outcome::Limit,
        })
    }

    fn write_weights(&self, weights: &mut Vec<f64>) {
        weights.clone_from(&self.doubles.a);
    }

    fn mean(&self, _: u64) -> Option<Vec<f64>> {
        None
    }

    fn errors(&mut self, weights: &[f64], enough: f64) -> f64 {
        weighted_errors(
            self.plan,
            self.part,
            weights,
            enough,
            &ExactScorer::new(self.plan.samples().matrix()),
        )
    }

    /// A repeat also solves, and makes several lists as long as the data.
    fn extra_work(&self) -> u64 {
        let side = self.plan.width().min(self.plan.samples().rows()) as u64;
        self.updates * (side * side + 1000)
    }

    fn inexact(&self) -> Option<Inexact> {
        self.inexact
    }

    fn has_diverged(&self) -> bool {
        largest(&self.doubles.b) > RUNAWAY
    }

    fn working(&self) -> Vec<Worked> {
        fn of<N: Number>(
            engine: &Iteration,
            state: &HoKashyap<N>,
            squares: &LeastSquares<N, impl Table<N>>,
        ) -> Vec<Worked> {
            let sign = |row| N::of(engine.plan.samples().sign(row, engine.part));
            let matrices =
                if engine.updates == 0 { mse::pseudo_inverse(squares, sign) } else { Vec::new() };
            [matrices, state.working(engine.plan.options.bias)].concat()
        }
        match self.fractions.as_ref().zip(self.plan.squares().fractions.as_ref()) {
            _ if !is_written_out(self.doubles.b.len(), self.doubles.a.len()) => Vec::new(),
            Some((state, squares)) => of(self, state, squares),
            None => of(self, &self.doubles, &self.plan.squares().doubles),
        }
    }
}
