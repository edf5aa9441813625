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
//! predicts. A [`Trainer`] takes rows a batch at a time. [`check`] and [`widest`] answer for the
//! data alone. With the `ndarray` feature, a [`Matrix`] can be made from an array view.
//!
//! A sample x becomes y = (1, x₁ … x_d), negated in the negative class, and is a mistake for the
//! weights a, bias first, while a·y ≤ 0. Numbers mean the decimals they print as: 0.1 is one tenth.
//! The same input gives the same result on any processor and any number of threads.

#![warn(missing_docs)]

mod accelerator;
mod algebra;
mod data;
mod engine;
mod error;
mod fast;
mod inspect;
mod kernel;
mod methods;
mod model;
mod options;
mod parallel;
mod proof;
mod rule;
mod run;
mod solver;
mod training;
mod watch;
mod wording;
mod working;

pub use data::decimal::Decimal;
pub use data::matrix::{Matrix, Row};
pub use data::polynomial::Polynomial;
pub use data::samples::Samples;
pub use data::terms::copy_over_zeros;
pub use error::{Error, Result};
pub use fast::by_columns::Column;
pub use inspect::{Inspector, Measure, Standing};
pub use methods::Supports;
pub use model::Model;
pub use model::scorer::Scorer;
pub use options::{
    Arithmetic, Decay, Keep, Kernel, Method, Multiclass, Options, Order, Penalty, Proof, Rule,
    Ties, VariantNames,
};
pub use proof::verdict::{Natural, Question, Separator, Verdict, Witness};
pub use proof::verify;
pub use proof::worth::Caveats;
pub use run::{
    Counts, Finisher, Inexact, Outcome, Part, PassSummary, Run, Source, StoppedBy, Tuning,
};
pub use solver::{Widest, check, check_for, check_with, widest};
pub use training::trainer::{OnPass, Stop, Trainer};
pub use training::{blocks, train, train_with};
pub use watch::{OnProgress, OnUpdate, Progress, Update, Watch};
pub use wording::Wording;
pub use working::{Quantity, Symbol, Worked};
