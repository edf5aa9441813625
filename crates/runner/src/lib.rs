//! Options, data, trials, sweeps and studies: the one place that runs things.
//!
//! A [`DataRequest`] loads [`Data`]. [`Setting`]s turn text into options, and a [`Grid`] of them makes a
//! [`sweep`]. A [`Study`] is a file of sweeps.

mod check;
mod confusion;
mod data;
mod ending;
mod error;
mod folds;
mod fractions;
mod histogram;
mod load;
mod memory;
mod options;
pub mod record;
mod request;
mod statistics;
mod study;
mod subject;
mod trial;
mod weights;

pub use check::Check;
pub use confusion::Confusion;
pub use data::{Data, with_targets_of};
pub use ending::{describe_ending, describe_source, ends_at_once, trained_on};
pub use error::{Error, FormError, Result};
pub use folds::CrossValidation;
pub use histogram::Histogram;
pub use memory::require_memory;
pub use options::{
    DATA_SETTINGS, DataSetting, Grid, SETTINGS, Setting, Shape, Takes, Value, Words, command_line,
    command_words, describe_options, labelled, leave_out_untaken, method_name, shared_settings,
    with_settings,
};
pub use request::DataRequest;
pub use statistics::{Best, Group, Measure, Reading, Spread, Statistics};
pub use study::{
    CHAPTER_STUDY, Experiment, LAB_STUDY, Study, StudyData, StudyRun, Text, parse_range,
};
pub use subject::Subject;
pub use trial::{Trial, sweep, train};
pub use weights::{Balance, balanced, class_sizes, weigh};

/// Settings that make a property test the same on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
