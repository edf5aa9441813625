//! The tables of options, which flags, sweeps, study files, the playground and Python all read.
//!
//! A new training option is one entry in `training.rs`, and a new data option one in `data.rs`.

mod data;
mod grid;
mod setting;
mod training;
pub(crate) mod value;
mod words;

pub use data::{DATA_SETTINGS, DataSetting, Takes};
pub use grid::Grid;
pub(crate) use grid::require_few_runs;
pub(crate) use setting::illegal;
pub use setting::{Setting, Shape, command_line, command_words, leave_out_untaken, with_settings};
pub use training::SETTINGS;
pub use value::Value;
pub use words::{describe_options, labelled, method_name, shared_settings};

/// The same words in English and in Chinese.
pub type Words = [&'static str; 2];
