//! The working that students hand in, beside the weights.

use crate::data::number::Number;

/// A number in the working.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Quantity {
    /// The nearest double.
    pub value: f64,
    /// The exact number in lowest terms, such as `5/22` or `-3`, if it is known and short.
    pub fraction: Option<String>,
}

/// What a piece of working is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Symbol {
    /// Y, with one y a row.
    Samples,
    /// Y⁺.
    PseudoInverse,
    /// b.
    Targets,
    /// a, with a row for each list.
    Weights,
    /// Ya, with a row for each list; in an update, the a·y that called for it.
    Products,
    /// e = Ya − b.
    Errors,
    /// The multiple of y that an update added, with the step; one for each row corrected.
    Multiples,
    /// m₁, then m₂.
    Means,
    /// S, the scatter within the classes.
    Scatter,
    /// w = S⁻¹(m₁ − m₂).
    Direction,
    /// In place of that where S is singular: a direction along which neither class spreads at all.
    NullDirection,
    /// The w·x at which the class changes.
    Threshold,
    /// K(xᵢ, xⱼ) for each pair of rows.
    Gram,
}

/// A named number, vector or matrix.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Worked {
    /// What it is.
    pub symbol: Symbol,
    /// Its rows. A vector is one row.
    pub rows: Vec<Vec<Quantity>>,
}

impl Worked {
    pub(crate) fn matrix<N: Number>(symbol: Symbol, rows: &[impl AsRef<[N]>]) -> Self {
        let rows = rows.iter().map(|row| row.as_ref().iter().map(N::written).collect()).collect();
        Self { symbol, rows }
    }

    pub(crate) fn vector<N: Number>(symbol: Symbol, values: &[N]) -> Self {
        Self::matrix(symbol, &[values])
    }
}

/// Whether a matrix is small enough to write out.
pub(crate) fn is_written_out(rows: usize, columns: usize) -> bool {
    rows.max(columns) <= 30 && rows * columns <= 400
}
