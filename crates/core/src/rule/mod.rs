//! The arithmetic under a method: the weights, what a correction does to them, and what a·y is.

pub(crate) mod by_hand;
pub(crate) mod change;
mod definition;
pub(crate) mod errors;
pub(crate) mod fractions;
pub(crate) mod layout;
pub(crate) mod plan;
pub(crate) mod units;
pub(crate) mod weights;
