//! Ho and Kashyap (1965): least squares, with the targets b raised wherever Ya overshoots them.
//!
//! From a = Y⁺b, repeat e = Ya − b, b ← b + η(e + |e|), a = Y⁺b. Least squares leaves Yᵀe = 0, so if
//! e ≤ 0 and e ≠ 0, the rows y cancel with the weights −e, and no a can pass them all.

use super::Takes;
use crate::algebra::least_squares::LeastSquares;
use crate::algebra::table::Table;
use crate::data::number::Number;
use crate::{Symbol, Worked};

pub(super) const TAKES: Takes = &["init", "step", "bias", "limits", "targets", "tol"];

#[derive(Clone)]
pub(crate) struct HoKashyap<N> {
    pub a: Vec<N>,
    pub b: Vec<N>,
    pub e: Vec<N>,
    /// Y⁺(e + |e|), which is what the next update adds to a at a step of 1.
    rise: Vec<N>,
    /// −1 for each row whose y is negated, and 1 for the others.
    signs: Vec<N>,
    /// Whether a is Y⁺b, and not a start that was given.
    is_fitted: bool,
}

pub(crate) enum Reached {
    Goal,
    NoSolution,
}

impl<N: Number> HoKashyap<N> {
    pub fn new(
        squares: &LeastSquares<N, impl Table<N>>,
        signs: Vec<N>,
        b: Vec<N>,
        start: Option<Vec<N>>,
    ) -> Self {
        let (e, is_fitted) = (b.clone(), start.is_none());
        let mut state = Self { a: Vec::new(), b, e, rise: Vec::new(), signs, is_fitted };
        state.a = start.unwrap_or_else(|| squares.solve(&state.signed(&state.b)));
        state.measure(squares);
        state
    }

    /// The goal is Ya > 0, or with a tolerance every |e| within it.
    pub fn reached(&self, tolerance: Option<N>) -> Option<Reached> {
        let is_goal = match tolerance {
            Some(tolerance) => self.e.iter().all(|e| e.clone().abs() <= tolerance),
            None => {
                self.e.iter().zip(&self.b).all(|(e, b)| e.clone() + b.clone() > N::of(N::NOISE))
            }
        };
        let never_overshoots =
            self.e.iter().zip(&self.b).all(|(e, b)| *e <= N::of(N::NOISE) * b.clone());
        is_goal
            .then_some(Reached::Goal)
            .or((self.is_fitted && never_overshoots).then_some(Reached::NoSolution))
    }

    pub fn update(&mut self, squares: &LeastSquares<N, impl Table<N>>, step: N) {
        for (b, e) in self.b.iter_mut().zip(&self.e) {
            *b = b.clone() + step.clone() * (e.clone() + e.clone().abs());
        }
        if std::mem::replace(&mut self.is_fitted, true) {
            N::add_scaled(&mut self.a, &self.rise, &step);
        } else {
            self.a = squares.solve(&self.signed(&self.b));
        }
        self.measure(squares);
    }

    fn measure(&mut self, squares: &LeastSquares<N, impl Table<N>>) {
        let Self { a, b, e, signs, .. } = self;
        self.rise = squares.score_and_solve(a, e, |row, score| {
            let e = signs[row].clone() * score - b[row].clone();
            (e.clone(), signs[row].clone() * (e.clone() + e.abs()))
        });
    }

    fn signed(&self, values: &[N]) -> Vec<N> {
        values.iter().zip(&self.signs).map(|(value, sign)| value.clone() * sign.clone()).collect()
    }

    pub fn working(&self, bias: bool) -> Vec<Worked> {
        let named = [
            (Symbol::Weights, &self.a[usize::from(!bias)..]),
            (Symbol::Targets, &self.b),
            (Symbol::Errors, &self.e),
        ];
        named.map(|(symbol, values)| Worked::vector(symbol, values)).into()
    }

    pub fn in_doubles(&self) -> HoKashyap<f64> {
        let [a, b, e, rise, signs] = [&self.a, &self.b, &self.e, &self.rise, &self.signs]
            .map(|all| all.iter().map(N::double).collect());
        HoKashyap { a, b, e, rise, signs, is_fitted: self.is_fitted }
    }
}
