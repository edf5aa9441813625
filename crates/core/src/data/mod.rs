//! The numbers that everything else works on, and what they mean.

pub(crate) mod columns;
pub(crate) mod decimal;
pub(crate) mod matrix;
#[cfg(feature = "ndarray")]
mod ndarray;
pub(crate) mod number;
pub(crate) mod polynomial;
pub(crate) mod samples;
pub(crate) mod split;
pub(crate) mod survey;
pub(crate) mod terms;
