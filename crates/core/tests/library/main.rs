//! The library, tested through its public interface.

mod blocks;
mod classifier;
mod costs;
mod fits;
mod lab;
mod methods;
mod naive;
mod naive_methods;
mod penalties;
mod proofs;
mod questions;
mod refusals;
mod rules;
mod sets;
mod trainer;
mod wide;
