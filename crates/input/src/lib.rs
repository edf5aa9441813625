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
//! Reading has three stages. `source` turns bytes into text. The start of that text settles its
//! *layout* (`table::sniff`, `table::arff`), and the rest is parsed in parallel into a `grid` of
//! numbers and words. Only then, with every row in view, are the columns given their roles.

mod atomic;
mod batches;
mod builtin;
mod classes;
mod dataset;
mod error;
mod grid;
mod libsvm;
pub mod limits;
mod note;
mod numbering;
mod options;
mod saved;
mod schema;
mod sieve;
mod source;
mod table;
mod text;
mod vocabulary;
mod workbook;

use std::path::Path;

pub use atomic::write_atomically;
pub use batches::{Batch, Batches};
pub use builtin::BUILT_IN;
pub use dataset::Dataset;
pub use error::{Error, Result};
pub use note::{ColumnName, Note};
pub use options::{DecimalMark, Delimiter, Missing, ReadOptions};
pub use saved::SavedModel;
pub use schema::{OtherLabels, Schema};
use source::{Format, Source};

/// Reads a path, `-` for standard input, or a [built-in name](BUILT_IN).
pub fn read(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    read_source(Source::at(source.as_ref())?, options)
}

/// Reads a file's content. The name is only for messages.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read_source(Source::new(name, bytes), options)
}

/// Reads labelled data with a model's features and classes, to train it further (`--from`).
/// A label that the schema has no class for is refused; [`Batches`] accepts one (`--test`).
pub fn read_like(
    source: impl AsRef<Path>,
    schema: &Schema,
    options: &ReadOptions,
) -> Result<Dataset> {
    Batches::of(Source::at(source.as_ref())?, schema, options, true)?.into_dataset()
}

fn read_source(source: Source, options: &ReadOptions) -> Result<Dataset> {
    let path = source.path.clone();
    let dataset = source.open(options, None).and_then(|mut file| {
        let mut dataset = match &file.format {
            Format::Table(layout) => table::read(&mut file.text, layout, options)?,
            Format::Libsvm => libsvm::read(&mut file.text, options)?,
        };
        dataset.notes.splice(..0, file.notes);
        Ok(dataset)
    });
    dataset.map(|dataset| dataset.named_after(&path)).map_err(|error| error.in_file(&path))
}
