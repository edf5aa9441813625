//! A file, read.

use rosenblatt::{Matrix, Samples};

use crate::classes::Classes;
use crate::kept::KeptRows;
use crate::numbering::Numbering;
use crate::schema::Input;
use crate::{Gaps, LabelPlace, Note, Result, Schema};

/// Labelled samples, with their names and the story of how they were read.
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

impl Dataset {
    /// The kept rows. `weights` has an entry for every row.
    pub(crate) fn assemble(
        matrix: Matrix<'static>,
        (input, label): (Input, LabelPlace),
        Classes { names, labels, weightless, other_labels }: Classes,
        weights: Option<Vec<f64>>,
        kept: &KeptRows,
        mut notes: Vec<Note>,
    ) -> Result<Self> {
        let mut samples = Samples::new(matrix, labels, names.len())?;
        if let Some(weights) = weights {
            samples = samples.with_weights(kept.retain(weights))?;
        }
        notes.extend(kept.tally.notes());
        let schema = Schema { classes: names, other_labels, input };
        let mut rows = Numbering::default();
        kept.rows().for_each(|row| rows.push(row + 1));
        Ok(Self {
            name: String::new(),
            samples,
            weightless,
            schema,
            notes,
            label,
            gaps: None,
            without_fractions: None,
            rows,
        })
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
