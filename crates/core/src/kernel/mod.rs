//! Scoring with a kernel: quickly on tiles of rows, and exactly where that leaves the sign open.

mod close_call;
pub(crate) mod expansion;
pub(crate) mod support;
pub(crate) mod tile;
pub(crate) mod tiled;

use crate::data::number::Number;
use crate::fast::rounding_bound;
use crate::methods::dual::kernel;
use crate::{Decimal, Error, Kernel, Matrix, Options, Quantity, Result, Row};

/// A kernel with its parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Likeness {
    pub kernel: Kernel,
    pub degree: u32,
    pub gamma: f64,
    pub columns: usize,
    /// Whether ‖u − v‖² may be taken as ‖u‖² + ‖v‖² − 2u·v, which is quicker but can cancel.
    pub by_products: bool,
}

impl Likeness {
    pub fn new(options: &Options, columns: usize) -> Option<Self> {
        Some(Self {
            kernel: options.kernel?,
            degree: options.degree,
            gamma: options.gamma.unwrap_or(1.0),
            columns,
            by_products: false,
        })
    }

    /// For meeting these rows. Near the origin, little can cancel.
    pub fn suited_to(self, rows: &Matrix) -> Self {
        let square = |row: usize| rows.row(row).entries().map(|(_, x)| x * x).sum::<f64>();
        let is_near = (0..rows.rows()).all(|row| self.gamma * square(row) <= 30.0);
        Self { by_products: self.kernel == Kernel::Gauss && self.columns > 8 && is_near, ..self }
    }

    /// K(u, v) in doubles.
    pub fn between(&self, u: Row, v: Row) -> f64 {
        let value = self.before_exp(u, v);
        if self.kernel == Kernel::Gauss { libm::exp(-self.gamma * value) } else { value }
    }

    /// K(u, v) as it is written out.
    pub fn written(&self, u: Row, v: Row) -> Quantity {
        match self.kernel {
            Kernel::Gauss => self.between(u, v).written(),
            _ => self.exactly_before_exp(u, v).to_fraction().written(),
        }
    }

    fn exactly_before_exp(&self, u: Row, v: Row) -> Decimal {
        let pairs = self.pairs(u, v).map(|(u, v)| (Decimal::of(u), Decimal::of(v)));
        kernel(self.kernel, self.degree, pairs, -1.0)
    }

    fn before_exp(&self, u: Row, v: Row) -> f64 {
        match (u, v) {
            (Row::Doubles(u), Row::Doubles(v)) => {
                kernel(self.kernel, self.degree, u.iter().copied().zip(v.iter().copied()), -1.0)
            }
            _ => kernel(self.kernel, self.degree, self.pairs(u, v), -1.0),
        }
    }

    /// The coordinates of two rows side by side, less pairs of zeros that make no difference.
    fn pairs<'r>(&self, u: Row<'r>, v: Row<'r>) -> impl Iterator<Item = (f64, f64)> + 'r {
        let (mut u, mut v) = (u.entries().peekable(), v.entries().peekable());
        let (every, columns, mut column) = (self.kernel == Kernel::Hermite, self.columns, 0);
        std::iter::from_fn(move || {
            if !every {
                column = u.peek().into_iter().chain(v.peek()).map(|entry| entry.0).min()?;
            }
            let here = |entry: &(usize, f64)| entry.0 == column;
            let pair = [u.next_if(here), v.next_if(here)].map(|entry| entry.map_or(0.0, |it| it.1));
            column += 1;
            (column <= columns).then_some((pair[0], pair[1]))
        })
    }

    /// A number m(u) such that K(u, v), and whatever rounding acts on in it, is at most m(u)·m(v).
    ///
    /// For a polynomial kernel that follows from the Cauchy–Schwarz inequality, with every sign made
    /// positive. For `gauss`, reading the rows moves q = γ‖u − v‖² by about ε√(γq)(‖u‖ + ‖v‖), and
    /// both √q·exp(−q) and q·exp(−q) are below 1. By products, q errs by a multiple of εγ(‖u‖ + ‖v‖)².
    pub fn size(&self, row: Row) -> Result<f64> {
        let pairs = self.pairs(row, row).map(|(x, _)| (x.abs(), x.abs()));
        let size = match self.kernel {
            Kernel::Gauss => {
                let square = self.gamma * kernel(Kernel::Linear, 1, pairs, 1.0);
                1.0 + square.sqrt() + if self.by_products { 2.0 * square } else { 0.0 }
            }
            polynomial => kernel(polynomial, self.degree, pairs, 1.0).sqrt(),
        };
        let value = row.entries().fold(0.0, |top: f64, (_, x)| top.max(x.abs()));
        if size < 1e140 { Ok(size) } else { Err(Error::Overflow { value, weight: size * size }) }
    }

    /// The most that a score in doubles errs, given its number of terms and |bias| + m(x)·Σ|α|m(xⱼ).
    pub fn error(&self, terms: usize, magnitude: f64) -> f64 {
        rounding_bound(terms + 8 * (self.degree as usize + 1) * (self.columns + 4), magnitude)
    }
}
