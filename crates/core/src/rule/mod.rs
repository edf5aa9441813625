//! The perceptron rule: the one training loop and its parts.

mod batch;
mod errors;
mod judge;
mod learner;
mod plan;
mod pocket;
mod referee;
mod schedule;
mod shortcuts;
mod step;
mod sweep;
mod weights;

pub(crate) use learner::{Learner, Observer};
pub(crate) use plan::Plan;
