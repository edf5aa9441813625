//! Data files to labelled samples, and model files.
#![allow(dead_code, unused_imports, unused_macros)]

mod atomic;
mod builtin;
mod dataset;
mod error;
mod note;
mod numbering;
mod options;
mod plain;
mod schema;

pub use atomic::write_atomically;
pub use builtin::BUILT_IN;
pub use dataset::Dataset;
pub use error::{Error, Result};
pub use note::{ColumnName, Note};
pub use options::{DecimalMark, Delimiter, Missing, ReadOptions};
pub use plain::{Batch, Batches, SavedModel, read, read_bytes, read_like};
pub use schema::{OtherLabels, Schema};
