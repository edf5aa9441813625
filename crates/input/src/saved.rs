//! The model file: JSON that holds a schema and a model's exact weights.

use std::io::Write;
use std::path::Path;

use rosenblatt::Model;
use serde::{Deserialize, Serialize};

use crate::error::refuse;
use crate::schema::Input;
use crate::vocabulary::printable;
use crate::{Error, OtherLabels, Result, Schema, write_atomically};

const FORMAT: &str = "rosenblatt-model";
/// Raise it with any change that an older reader would misread, and keep reading the old ones.
const VERSION: u64 = 1;

/// A model with all that is needed to apply it to a file.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedModel {
    /// The features and classes.
    pub schema: Schema,
    /// The weights.
    pub model: Model,
}

/// What every version starts with.
#[derive(Deserialize)]
struct Stamp {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct Written<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    schema: &'a Schema,
    model: &'a Model,
}

#[derive(Deserialize)]
struct Version1 {
    classes: Vec<String>,
    other_labels: OtherLabels,
    input: Input,
    model: Model,
}

impl SavedModel {
    /// Pairs a model with the schema of the data that it was trained on.
    pub fn new(schema: Schema, model: Model) -> Result<Self> {
        schema.validate()?;
        let (features, classes) = (schema.feature_count(), schema.classes.len());
        if (features, classes) != (model.inputs(), model.classes()) {
            refuse!(
                "it describes {features} features and {classes} classes, \
                 but its weights are for {} and {}",
                model.inputs(),
                model.classes()
            );
        }
        Ok(Self { schema, model })
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let saved = match std::fs::read(path) {
            Ok(bytes) => Self::from_json(&bytes),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                Err(Error::new("there is no such file; save a model with train -o"))
            }
            Err(error) => Err(error.into()),
        };
        saved.map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// Reads the content of a model file.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        // Editors and shells on Windows add a byte-order mark, or turn the text into UTF-16.
        let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes);
        let foreign = || Error::new("this is not a Rosenblatt model; save one with train -o");
        let damaged = |cause: &dyn std::fmt::Display| {
            let cause = printable(&cause.to_string());
            Error::new(format!("the model is damaged: {cause}; restore it, or train it again"))
        };
        if !text.contains(FORMAT) {
            return Err(foreign());
        }
        if garbled {
            return Err(damaged(&"its text is not UTF-8"));
        }
        let stamp: Stamp = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        if stamp.format.is_none_or(|format| format != FORMAT) {
            return Err(foreign());
        }
        match stamp.version.and_then(|version| version.as_u64()) {
            Some(VERSION) => {}
            Some(newer @ VERSION..) => refuse!(
                "the model has format version {newer}, which is newer than this release reads \
                 (up to {VERSION}); upgrade Rosenblatt"
            ),
            _ => return Err(damaged(&"its version is not a whole number from 1")),
        }
        let Version1 { classes, other_labels, input, model } =
            serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        Self::new(Schema { classes, other_labels, input }, model).map_err(|error| damaged(&error))
    }

    /// Writes the content of a model file. Every weight reads back as the same double.
    pub fn write_json(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let Self { schema, model } = self;
        let file = Written { format: FORMAT, version: VERSION, schema, model };
        serde_json::to_writer_pretty(&mut *out, &file)?;
        writeln!(out)
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.write_json(out)).map_err(|e| Error::new(e.to_string()))
    }
}
