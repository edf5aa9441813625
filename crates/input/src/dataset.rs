//! A file, read.

use std::path::Path;

use rosenblatt::{Matrix, Samples};

use crate::classes::Classes;
use crate::numbering::Numbering;
use crate::schema::Input;
use crate::sieve::Sieve;
use crate::{Note, Result, Schema};

/// Labelled samples, with their names and the story of how they were read.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The file's name without its folder, a built-in name, or `stdin`.
    pub name: String,
    /// The rows in use, in file order.
    pub samples: Samples<'static>,
    /// The features and classes, and how to find them in another file.
    pub schema: Schema,
    /// What the user should be told.
    pub notes: Vec<Note>,
    rows: Numbering,
}

impl Dataset {
    /// Samples that come from no file. See [`Schema::numeric`].
    pub fn new(name: impl Into<String>, samples: Samples<'static>, schema: Schema) -> Self {
        let mut rows = Numbering::default();
        rows.push_run(1, samples.rows());
        Self { name: name.into(), samples, schema, notes: Vec::new(), rows }
    }

    /// The rows that passed the sieve. `weights` has an entry for every row.
    pub(crate) fn assemble(
        matrix: Matrix<'static>,
        input: Input,
        Classes { names, labels, other_labels }: Classes,
        weights: Option<Vec<f64>>,
        sieve: &Sieve,
        mut notes: Vec<Note>,
    ) -> Result<Self> {
        let mut samples = Samples::new(matrix, labels, names.len())?;
        if let Some(weights) = weights {
            samples = samples.with_weights(sieve.retain(weights))?;
        }
        notes.extend(sieve.dropped.notes());
        let schema = Schema { classes: names, other_labels, input };
        Ok(Self { name: String::new(), samples, schema, notes, rows: sieve.numbering(0) })
    }

    pub(crate) fn named_after(self, path: &str) -> Self {
        let name = Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy());
        Self { name: name.into(), ..self }
    }

    /// The features' names. [`Schema::feature_names`] gives them one at a time.
    pub fn features(&self) -> Vec<String> {
        self.schema.feature_names().collect()
    }

    /// The classes' names: of two, the positive first; of several, in order of appearance.
    pub fn classes(&self) -> &[String] {
        self.schema.classes()
    }

    /// A sample's number among the file's data rows, from 1, counting the rows left out.
    pub fn row_number(&self, sample: usize) -> usize {
        self.rows.get(sample)
    }

    /// A copy of the chosen samples, which keep their row numbers.
    pub fn select(&self, samples: &[usize]) -> Result<Self> {
        let mut rows = Numbering::default();
        samples.iter().for_each(|&sample| rows.push(self.row_number(sample)));
        let (name, schema, notes) = (self.name.clone(), self.schema.clone(), self.notes.clone());
        Ok(Self { name, samples: self.samples.select(samples)?, schema, notes, rows })
    }
}
