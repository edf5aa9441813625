//! Training on blocks of rows that never meet, such as those of a cluster.
//!
//! [`train`] and [`check`] do it all, given a way to take a [`Request`] to every block. What follows
//! is the rule alone, for those who drive its passes themselves.
//!
//! A [`Coordinator`] holds the weights and issues a [`Round`] for each pass. Every block runs the
//! ordinary rule for one pass from those weights, and the coordinator combines the [`Reply`]s:
//!
//! - The **batch** rule adds up the blocks' corrections. In exact arithmetic that gives the very
//!   weights of [`train`](crate::train), however the rows are split.
//! - The **single-sample** rule averages the blocks' weights in proportion to their updates. This is
//!   iterative parameter mixing (McDonald, Hall and Mann, *Distributed Training Strategies for the
//!   Structured Perceptron*, 2010). It too separates separable data, but by a different run.
//!
//! Rounds and replies can be serialised, and a block keeps no state, so a lost reply can be redone.
//!
//! ```
//! use rosenblatt::blocks::Coordinator;
//! use rosenblatt::{Options, Outcome, Rule, Samples};
//!
//! let blocks = [
//!     Samples::two_classes(&[[0., 0.]], &[[1., 0.]])?,
//!     Samples::two_classes(&[[0., 1.]], &[[1., 1.]])?,
//! ];
//! let options = Options { rule: Rule::Batch, ..Options::default() };
//! let mut coordinator = Coordinator::new(&options, 4, 2, 2)?;
//! while let Some(round) = coordinator.round()? {
//!     let replies = [round.run(&blocks[0], 0)?, round.run(&blocks[1], 1)?];
//!     coordinator.combine(&replies)?;
//! }
//! let model = coordinator.model()?;
//! let run = coordinator.finish(model.errors(&blocks[0])? + model.errors(&blocks[1])?)?;
//! assert_eq!((run.outcome, run.errors), (Outcome::Separated, 0));
//! # Ok::<(), rosenblatt::Error>(())
//! ```

mod coordinator;
mod refusals;
mod request;
mod round;
mod spread;
mod whole_run;

pub use coordinator::Coordinator;
pub use request::{Request, Response};
pub use round::{Reply, Round};
pub use spread::Ask;
pub use whole_run::{check, train};
