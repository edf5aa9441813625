//! Solving with a matrix of inner products, which may be singular.

use crate::Result;
use crate::data::number::Number;
use crate::watch::Pulse;

/// L·D·Lᵀ. A row that depends on those before it has no pivot, and takes no part in solutions.
pub(super) struct Factors<N> {
    /// Each row of L, without the diagonal's 1.
    lower: Vec<Vec<N>>,
    pivots: Vec<Option<N>>,
    /// The least share of a diagonal entry that was left as a pivot.
    pub weakest: f64,
}

impl<N: Number> Factors<N> {
    /// A pivot counts as zero if it is within rounding of its entry, plus `noise` for that row.
    pub fn new(triangle: Vec<Vec<N>>, noise: impl Fn(usize) -> f64, pulse: &Pulse) -> Result<Self> {
        let mut factors = Self { lower: Vec::new(), pivots: Vec::new(), weakest: 1.0 };
        for (at, mut row) in triangle.into_iter().enumerate() {
            if at % 16 == 15 {
                pulse.searching()?;
            }
            let entry = row.pop().expect("a diagonal");
            factors.forward(&mut row);
            let lower = factors.divided(&row);
            let pivot = entry.clone() - N::dot(&row, &lower);
            let counts = pivot > N::of(N::NOISE * entry.double() + noise(at));
            if counts {
                factors.weakest = factors.weakest.min(pivot.double() / entry.double());
            }
            factors.pivots.push(counts.then_some(pivot));
            factors.lower.push(lower);
        }
        Ok(factors)
    }

    /// One solution, for a right side that has any.
    pub fn solve(&self, mut values: Vec<N>) -> Vec<N> {
        self.forward(&mut values);
        self.backward(self.divided(&values))
    }

    /// A basis of the vectors that the matrix takes to zero.
    pub fn null_space(&self) -> Vec<Vec<N>> {
        let size = self.pivots.len();
        let unit = |own: usize| (0..size).map(|at| N::of((at == own).into())).collect();
        (0..size)
            .filter(|&at| self.pivots[at].is_none())
            .map(|at| self.backward(unit(at)))
            .collect()
    }

    fn forward(&self, values: &mut [N]) {
        for (at, lower) in self.lower.iter().enumerate() {
            values[at] = values[at].clone() - N::dot(lower, values);
        }
    }

    fn divided(&self, values: &[N]) -> Vec<N> {
        let over = |(value, pivot): (&N, &Option<N>)| {
            pivot.clone().map_or(N::zero(), |pivot| value.clone() / pivot)
        };
        values.iter().zip(&self.pivots).map(over).collect()
    }

    fn backward(&self, mut values: Vec<N>) -> Vec<N> {
        for (at, lower) in self.lower.iter().enumerate().rev() {
            let factor = -values[at].clone();
            if factor != N::zero() {
                N::add_scaled(&mut values, lower, &factor);
            }
        }
        values
    }
}

/// Moves a vector as little as it can, to where it is at right angles to some directions.
pub(super) struct Complement<N> {
    directions: Vec<Vec<N>>,
    /// The same, with each component over how much a move in it costs.
    moves: Vec<Vec<N>>,
    factors: Factors<N>,
}

impl<N: Number> Complement<N> {
    pub fn new(directions: Vec<Vec<N>>, cost: impl Fn(usize) -> N, pulse: &Pulse) -> Result<Self> {
        let scaled = |direction: &Vec<N>| {
            direction.iter().enumerate().map(|(at, x)| x.clone() / cost(at)).collect()
        };
        let moves: Vec<Vec<N>> = directions.iter().map(scaled).collect();
        let products = |at: usize| {
            pulse.searching()?;
            Ok(directions[..=at].iter().map(|other| N::dot(other, &moves[at])).collect())
        };
        let factors =
            Factors::new((0..moves.len()).map(products).collect::<Result<_>>()?, |_| 0.0, pulse)?;
        Ok(Self { directions, moves, factors })
    }

    pub fn project(&self, mut vector: Vec<N>) -> Vec<N> {
        let along = self.directions.iter().map(|direction| -N::dot(direction, &vector)).collect();
        for (direction, factor) in self.moves.iter().zip(self.factors.solve(along)) {
            N::add_scaled(&mut vector, direction, &factor);
        }
        vector
    }
}
