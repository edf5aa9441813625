//! Plain tables only. The signatures are final; the full readers replace the bodies.

use std::path::Path;

use rosenblatt::{Matrix, Model, Samples};

use crate::error::refuse;
use crate::{Dataset, Note, ReadOptions, Result, Schema};

/// Reads a path, `-` for standard input, or a built-in name.
pub fn read(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    let name = source.as_ref().to_string_lossy();
    match crate::builtin::text(&name) {
        Some(text) => read_bytes(&name, text.as_bytes(), options),
        None => read_bytes(&name, &std::fs::read(&source)?, options),
    }
}

/// Reads a file's content.
pub fn read_bytes(name: &str, bytes: &[u8], _: &ReadOptions) -> Result<Dataset> {
    let (mut names, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    let mut classes = Vec::new();
    let text = String::from_utf8_lossy(bytes);
    for line in text.lines() {
        let mut cells: Vec<_> = line.split([',', ' ', '\t']).filter(|c| !c.is_empty()).collect();
        let Some(label) = cells.pop() else { continue };
        names = (1..=cells.len()).map(|at| format!("x{at}")).collect();
        if let Ok(row) =
            cells.iter().map(|c| c.parse()).collect::<std::result::Result<Vec<f64>, _>>()
        {
            values.extend(row);
            labels.push(label);
            if !classes.contains(&label) {
                classes.push(label);
            }
        }
    }
    if classes.len() == 2 && classes[1] == "1" {
        classes.reverse();
    }
    let class = |label| classes.iter().position(|&known| known == label).unwrap_or(0) as u32;
    let labels = labels.into_iter().map(class).collect();
    let samples = Samples::new(Matrix::dense(values, names.len())?, labels, classes.len())?;
    Ok(Dataset::new(name, samples, Schema::numeric(&names, &classes)))
}

/// Reads labelled data with a model's features and classes, to train it further (`--from`).
/// A label that the schema has no class for is refused; [`Batches`] accepts one (`--test`).
pub fn read_like(source: impl AsRef<Path>, _: &Schema, options: &ReadOptions) -> Result<Dataset> {
    read(source, options)
}

/// Some rows of a file, with a model's features.
pub struct Batch {
    /// The rows; never none.
    pub matrix: Matrix<'static>,
    /// Each row's number among the file's data rows, from 1.
    pub rows: Vec<usize>,
    /// Each row's label as a place in [`Batches::labels`]. `None` if the file gives it none, or
    /// gives one that `--classes` left out of training.
    pub labels: Vec<Option<u32>>,
}

/// A file of any length, read against a schema in constant memory.
pub struct Batches(Option<Batch>, Vec<String>);

impl Batches {
    /// Opens a path, `-` or a built-in name, and matches its columns to the schema's.
    pub fn open(source: impl AsRef<Path>, schema: &Schema, options: &ReadOptions) -> Result<Self> {
        let samples = read(source, options)?.samples;
        let labels = samples.labels().iter().copied().map(Some).collect();
        let rows = (1..=samples.rows()).collect();
        let batch = Batch { matrix: samples.matrix().clone(), rows, labels };
        Ok(Self(Some(batch), schema.classes.clone()))
    }

    /// The schema's classes, followed by the unseen labels met so far.
    pub fn labels(&self) -> &[String] {
        &self.1
    }

    /// What the user should be told about the rows read so far.
    pub fn notes(&self) -> Vec<Note> {
        Vec::new()
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        self.0.take().map(Ok)
    }
}

/// A model with all that is needed to apply it to a file.
pub struct SavedModel {
    /// The features and classes.
    pub schema: Schema,
    /// The weights.
    pub model: Model,
}

impl SavedModel {
    /// Pairs a model with the schema of the data that it was trained on.
    pub fn new(schema: Schema, model: Model) -> Result<Self> {
        Ok(Self { schema, model })
    }

    /// Reads a model file.
    pub fn load(_: impl AsRef<Path>) -> Result<Self> {
        refuse!("model files cannot be read yet")
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, _: impl AsRef<Path>) -> Result<()> {
        refuse!("model files cannot be written yet")
    }
}
