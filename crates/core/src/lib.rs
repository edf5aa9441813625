//! Perceptron training that matches the hand calculation and ends with an answer: a separating
//! line, or proof that none exists.
//!
//! ```
//! use rosenblatt::{Options, Outcome, Samples, train};
//!
//! let and = Samples::two_classes(&[[1., 1.]], &[[0., 0.], [0., 1.], [1., 0.]])?;
//! let run = train(&and, &Options::default())?;
//! assert_eq!((run.outcome, run.errors), (Outcome::Separated, 0));
//!
//! let xor = Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]])?;
//! let run = train(&xor, &Options::default())?;
//! assert_eq!(run.outcome, Outcome::NotSeparable);
//! assert_eq!(run.witness().unwrap().point, [0.5, 0.5]);
//! # Ok::<(), rosenblatt::Error>(())
//! ```
//!
//! [`train`] and [`train_with`] run the rule that [`Options`] describe, and give a [`Model`] that
//! predicts. [`check`] and [`widest`] answer for the data alone.
//!
//! A sample x becomes y = (1, x₁ … x_d), negated in the negative class, and is a mistake for the
//! weights a, bias first, while a·y ≤ 0. Numbers mean the decimals they print as: 0.1 is one tenth.
//! The same input gives the same result on any processor and any number of threads.

#![warn(missing_docs)]

mod answer;
pub mod blocks;
mod calibrate;
mod columns;
mod decimal;
mod error;
mod kernel;
mod matrix;
mod model;
mod options;
mod polynomial;
mod proof;
mod rule;
mod run;
mod samples;
mod score;
mod scoring;
mod solver;
mod survey;
mod team;
mod train;
mod verdict;
mod watch;

pub use decimal::Decimal;
pub use error::{Error, Result};
pub use matrix::{Matrix, Row};
pub use model::Model;
pub use options::{Arithmetic, Decay, Keep, Multiclass, Options, Order, Rule, Ties};
pub use polynomial::Polynomial;
pub use run::{Counts, Finisher, Inexact, Outcome, Part, Run, Source};
pub use samples::Samples;
pub use solver::{Widest, widest};
pub use strum::VariantNames;
pub use train::{train, train_with};
pub use verdict::{Question, Separator, Verdict, Witness, check, check_with, verify};
pub use watch::{OnProgress, OnUpdate, Progress, Update, Watch};
