//! The proofs of separability.

/// Rows that no line separates.
#[derive(Debug, Clone, PartialEq)]
pub struct Witness {
    /// The rows, in rising order.
    pub rows: Vec<usize>,
}
