//! A file, read.

use rosenblatt::{Matrix, Samples};

use crate::grid::{KeptRows, Numbering};
use crate::schema::{Input, OtherLabels};
use crate::{Gaps, LabelPlace, Note, Result, Schema};

/// Labelled samples, with their names and how they were read.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The file's name without its folder, a built-in name, or `stdin`.
    pub name: String,
    /// The rows in use, in file order.
    pub samples: Samples<'static>,
    /// The class of each row that was left out for its weight of zero.
    pub weightless: Vec<u32>,
    /// The features and classes, and how to find them in another file.
    pub schema: Schema,
    /// What the user should be told.
    pub notes: Vec<Note>,
    /// Where the labels came from.
    pub label: LabelPlace,
    /// The values that `--missing fill` made up, if it learnt them from this data.
    pub gaps: Option<Gaps>,
    /// If fractions such as 1/3 were rounded, the rows with each such column multiplied by its
    /// common denominator. That is exact and changes no verdict, so one can be confirmed on it.
    pub without_fractions: Option<Matrix<'static>>,
    pub(crate) rows: Numbering,
}

/// The features of the rows in use.
pub(crate) struct Encoded {
    pub matrix: Matrix<'static>,
    pub gaps: Option<Gaps>,
    pub without_fractions: Option<Matrix<'static>>,
}

/// The classes of the rows in use.
pub(crate) struct Classes {
    pub names: Vec<String>,
    pub labels: Vec<u32>,
    /// The class of each row of weight zero that has one.
    pub weightless: Vec<u32>,
    pub other_labels: OtherLabels,
}

impl Dataset {
    /// It has no name yet.
    pub(crate) fn assemble(
        Encoded { matrix, gaps, without_fractions }: Encoded,
        Classes { names, labels, weightless, other_labels }: Classes,
        input: Input,
        label: LabelPlace,
        mut kept: KeptRows,
        mut notes: Vec<Note>,
    ) -> Result<Self> {
        let mut samples = Samples::new(matrix, labels, names.len())?;
        if let Some(weights) = kept.weights.take() {
            samples = samples.with_weights(kept.retain(weights))?;
        }
        notes.extend(kept.tally.notes());
        let (name, schema) = (String::new(), Schema { classes: names, other_labels, input });
        let mut rows = Numbering::default();
        kept.rows().for_each(|row| rows.push(row + 1));
        Ok(Self { name, samples, weightless, schema, notes, label, gaps, without_fractions, rows })
    }

    /// The features' names.
    pub fn features(&self) -> Vec<String> {
        self.schema.feature_names()
    }

    /// The classes' names: of two, the positive first; of several, in order of appearance.
    pub fn classes(&self) -> &[String] {
        self.schema.classes()
    }

    /// A sample's number among the file's data rows, from 1, counting the rows left out.
    pub fn row_number(&self, sample: usize) -> usize {
        self.rows.get(sample)
    }
}
