//! Least squares, written once for fractions and for doubles; and Gram matrices of thousands of
//! columns, with their Cholesky factors.
//!
//! Every sum has a fixed order and no fused multiply-add, so the bits are the same on any processor
//! and any number of threads, and the textbook bounds on rounding hold.

mod cholesky;
mod gram;
pub(crate) mod least_squares;
pub(crate) mod rows;
mod symmetric;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub(crate) use cholesky::Cholesky;
pub(crate) use gram::Gram;
