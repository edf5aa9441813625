//! Data files to labelled samples, and model files.
//!
//! ```
//! use rosenblatt_input::{ReadOptions, read_bytes};
//!
//! let file = "id;size;colour;ripe\n1;2,5;red;yes\n2;1,5;green;no\n3;3;red;yes\n";
//! let data = read_bytes("apples.csv", file.as_bytes(), &ReadOptions::default())?;
//! assert_eq!(data.features(), ["size", "colour=red", "colour=green"]);
//! assert_eq!(data.classes(), ["yes", "no"]);
//! # Ok::<(), rosenblatt_input::Error>(())
//! ```
//!
//! Reading has three stages. `file` turns bytes into text. The start of that text settles its
//! *layout* (`table::delimited`, `table::arff`), and the rest is parsed in parallel into a `grid` of
//! numbers and words. Only then, with every row in view, are the columns given their roles.

mod atomic;
mod batches;
mod builtin;
mod classes;
mod dataset;
mod error;
mod file;
mod grid;
mod kept;
mod libsvm;
pub mod limits;
mod note;
mod numbering;
mod options;
mod rounded;
mod saved;
mod schema;
mod table;
mod text;
mod vocabulary;
mod workbook;

use std::path::Path;

pub use atomic::{exit_without_drafts, require_writable, write_atomically};
pub use batches::{Batch, Batches};
pub use builtin::BUILT_IN;
pub use dataset::Dataset;
pub use error::{Error, Result};
use file::{Format, RawFile};
pub use note::{ColumnName, Note};
pub use options::{DecimalMark, Delimiter, Missing, ReadOptions};
pub use saved::SavedModel;
use schema::OtherLabels;
pub use schema::Schema;

/// Reads a path, `-` for standard input, or a [built-in name](BUILT_IN).
pub fn read(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    read_file(RawFile::at(source.as_ref())?, options)
}

/// Reads a file's content. The name is only for messages.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read_file(RawFile::new(name, bytes), options)
}

/// Reads labelled data with a model's features and classes, to train it further (`--from`).
/// A label that the schema has no class for is refused; [`Batches`] accepts one (`--test`).
pub fn read_like(
    source: impl AsRef<Path>,
    schema: &Schema,
    options: &ReadOptions,
) -> Result<Dataset> {
    Batches::of(RawFile::at(source.as_ref())?, schema, options, true)?.into_dataset()
}

fn read_file(raw: RawFile, options: &ReadOptions) -> Result<Dataset> {
    let path = raw.path.clone();
    let dataset = raw.open(options, None).and_then(|mut file| {
        let mut dataset = match &file.format {
            Format::Table(layout) => table::read(&mut file.text, layout, options)?,
            Format::Libsvm => libsvm::read(&mut file.text, options)?,
        };
        dataset.notes.splice(..0, file.notes);
        Ok(dataset)
    });
    dataset.map(|dataset| dataset.named_after(&path)).map_err(|error| error.in_file(&path))
}
