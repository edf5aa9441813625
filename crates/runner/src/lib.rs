//! Options, data, trials, sweeps and studies: the one place that runs things.
//!
//! A [`Source`] loads [`Data`]. [`Setting`]s turn text into options, and a [`Grid`] of them makes a
//! [`sweep`]. A [`Study`] is a file of sweeps.

mod check;
mod confusion;
mod data;
mod error;
mod grid;
pub mod record;
mod setting;
mod setting_words;
mod source;
mod study;
mod subject;
mod trial;

pub use check::Check;
pub use confusion::Confusion;
pub use data::{Data, class_sizes};
pub use error::{Error, Result};
pub use grid::Grid;
pub use setting::{Setting, Shape, command_line, command_words};
pub use setting_words::{describe_options, shared_settings};
pub use source::{DataSetting, Source};
pub use study::{Experiment, LAB_STUDY, Study, StudyData, Text, parse_range};
pub use subject::Subject;
pub use trial::{Trial, in_run, sweep, varying};

/// Settings that make a property test the same on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
