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
//! Reading has three stages. `source` turns an argument into text of a known format. `table` or
//! `libsvm` works out the layout from the start of that text, and parses the rest in parallel into
//! a `grid` of numbers and words. Only then, with every row in view, does `columns` tell the label
//! from the features. [`Batches`] takes those from a model instead, and so can stream.

mod atomic;
mod batches;
mod columns;
mod dataset;
mod error;
mod fill;
mod grid;
mod libsvm;
pub mod limits;
mod note;
mod options;
mod saved;
mod schema;
mod source;
mod table;
mod text;
mod vocabulary;
mod workbook;
use std::path::Path;

pub use atomic::{exit_without_drafts, require_writable, write_atomically};
pub use batches::{Batch, Batches};
pub use dataset::Dataset;
pub use error::{Error, Result};
pub use fill::Gaps;
pub use note::{ColumnName, LabelPlace, Note};
pub use options::{DecimalMark, Delimiter, Missing, ReadOptions};
pub use saved::{SavedModel, taken_options};
pub use schema::Schema;
use source::{Arguments, RawFile, Reader};
pub use source::{BUILT_IN, is_typed};
pub use text::Fraction;

/// Reads a path, `-` for standard input, a [built-in name](BUILT_IN) or [typed points](is_typed).
pub fn read(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    read_all(Arguments::at(source.as_ref(), options)?, options)
}

/// Reads a file's content, and opens no other. The name is only for messages.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read_contents(&[(name, bytes)], options)
}

/// The same for a file with labels, or for several that are one class each. One with an empty
/// name holds typed points.
pub fn read_contents(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Dataset> {
    let files = files.iter().map(|&(name, bytes)| match name {
        "" => RawFile::typed(&String::from_utf8_lossy(bytes)),
        _ => Ok(RawFile::new(name, bytes)),
    });
    read_all(Arguments::of(files.collect::<Result<_>>()?, options)?, options)
}

/// Reads labelled data with a model's features and classes, to train it further (`--from`).
/// A label that the schema has no class for is refused; [`Batches`] accepts one (`--test`).
pub fn read_like(
    source: impl AsRef<Path>,
    schema: &Schema,
    options: &ReadOptions,
) -> Result<Dataset> {
    let arguments = Arguments::at(source.as_ref(), options)?;
    let name = arguments.name();
    Ok(Dataset { name, ..Batches::of(arguments, schema, options, true)?.into_dataset()? })
}

fn read_all(arguments: Arguments, options: &ReadOptions) -> Result<Dataset> {
    let (name, path) = (arguments.name(), arguments.path());
    let dataset = arguments.open(options, None).and_then(|reader| match reader {
        Reader::Table(reader) => columns::read(*reader, options),
        Reader::Libsvm(reader) => reader.into_dataset(options),
    });
    Ok(Dataset { name, ..dataset.map_err(|error| error.in_file(&path))? })
}
