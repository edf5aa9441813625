//! Results in words and tables, sweeps, studies and the report page.
//!
//! A [`Source`] loads [`Data`]. [`Setting`]s turn text into options, and a [`Grid`] of them makes a
//! [`sweep`]. A [`Narrator`] words a result as [`Block`]s, which [`document`] writes in any
//! [`Format`]; [`json`] gives the same results to programs. A [`Study`] is a file of sweeps,
//! and a [`Report`] runs one and writes it up as a page.

mod check;
mod confusion;
mod data;
pub mod document;
mod error;
mod findings;
mod grid;
pub mod json;
mod page;
mod report;
mod setting;
mod source;
mod study;
mod subject;
pub mod table;
mod trace;
mod trial;
mod words;

pub use check::Check;
pub use confusion::Confusion;
pub use data::Data;
pub use document::Block;
pub use error::{Error, Result};
pub use grid::Grid;
pub use page::File;
pub use report::Report;
pub use setting::{Setting, Shape, command_line, command_words};
pub use source::{DataSetting, Source};
pub use study::{Experiment, LAB_STUDY, Study, StudyData, Text, parse_range};
pub use subject::Subject;
pub use table::Format;
pub use trace::{Ends, Trace};
pub use trial::{Trial, compare, mean_of_trials, sweep, varying};
pub use words::{Narrator, describe_notes, describe_options, shared_settings};
