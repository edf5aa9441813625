//! Least squares, written once for fractions and for doubles.

pub(crate) mod least_squares;
mod symmetric;
pub(crate) mod table;
