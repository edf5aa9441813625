//! The library, tested through its public interface.

mod blocks;
mod classifier;
mod lab;
mod naive;
mod proofs;
mod refusals;
mod rules;
mod sets;
mod shortcuts;
