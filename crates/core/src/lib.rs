//! Perceptron training that matches the hand calculation.

mod error;
mod matrix;
mod options;
mod samples;
mod survey;

pub use error::{Error, Result};
pub use matrix::{Matrix, Row};
pub use options::{Arithmetic, Decay, Keep, Multiclass, Options, Order, Rule, Ties};
pub use run::{Counts, Finisher, Inexact, Outcome, Part, Run, Source};
pub use samples::Samples;
pub use strum::VariantNames;
pub use watch::{OnProgress, OnUpdate, Progress, Update, Watch};

mod model;
mod run;
mod verdict;
mod watch;
pub use model::Model;
pub use verdict::Witness;
