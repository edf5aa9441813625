//! Samples ready for training, with their names and any rows kept for testing.

use std::borrow::Cow;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rosenblatt::{Matrix, Model, Options, Samples};
use rosenblatt_input::{Gaps, LabelPlace, Note, Schema};
use rosenblatt_text::Names;

use crate::{Confusion, Error, Result};

/// Samples, from a [`DataRequest`](crate::DataRequest) or from memory.
#[derive(Debug, Clone)]
pub struct Data<'a> {
    pub name: String,
    pub samples: Samples<'a>,
    pub names: Names,
    /// How to read another file alike, if the samples came from one.
    pub schema: Option<Schema>,
    /// Where the labels came from, if from a file.
    pub label: Option<LabelPlace>,
    /// What the reader decided or left out.
    pub notes: Vec<Note>,
    /// Whatever else a result should say, already in words.
    pub remarks: Vec<String>,
    /// The share of the rows that [`for_seed`](Self::for_seed) is to hold out.
    pub holdout: Option<f64>,
    pub test: Option<TestRows<'a>>,
    /// The values that were filled in with medians of all the rows.
    pub gaps: Option<Gaps>,
    /// An exact stand-in for the rows, if they hold fractions that were rounded.
    pub without_fractions: Option<Matrix<'static>>,
}

/// Labelled rows that training never sees.
#[derive(Debug, Clone)]
pub struct TestRows<'a> {
    /// `None` if they were held out of the training file.
    pub file: Option<String>,
    pub notes: Vec<Note>,
    pub(crate) labels: Vec<String>,
    pub(crate) blocks: Vec<(Matrix<'a>, Vec<Option<u32>>)>,
}

impl<'a> Data<'a> {
    /// Samples with no file behind them.
    pub fn new(samples: Samples<'a>, names: Names) -> Self {
        let (name, schema, label, notes, remarks, holdout, test, gaps, without_fractions) =
            Default::default();
        Self {
            name,
            samples,
            names,
            schema,
            label,
            notes,
            remarks,
            holdout,
            test,
            gaps,
            without_fractions,
        }
    }

    /// The data that a run with this seed sees: any rows to be held out are drawn by it, the same
    /// share of each class. The rest keep their order, and no value is copied.
    pub fn for_seed(&self, seed: u64) -> Result<Cow<'_, Self>> {
        let Some(share) = self.holdout else { return Ok(Cow::Borrowed(self)) };
        let labels = self.samples.labels();
        let mut classes = vec![Vec::new(); self.samples.classes()];
        labels.iter().enumerate().for_each(|(row, &label)| classes[label as usize].push(row));

        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let mut is_held = vec![false; labels.len()];
        for rows in &mut classes {
            let wanted = (share * rows.len() as f64).round() as usize;
            let wanted = wanted.min(rows.len().saturating_sub(1));
            rows.shuffle(&mut random);
            rows[..wanted].iter().for_each(|&row| is_held[row] = true);
        }
        let (held, kept): (Vec<_>, Vec<_>) = (0..labels.len()).partition(|&row| is_held[row]);
        if held.is_empty() {
            return Err(Error::Refused(format!(
                "--holdout {share} of {} rows leaves none to test on; hold out more, or give --test FILE",
                labels.len()
            )));
        }
        self.split(&kept, &held).map(Cow::Owned)
    }

    /// The data of the rows `kept`, with the rows `held` as its test.
    fn split(&self, kept: &[usize], held: &[usize]) -> Result<Self> {
        // Fills are learnt from the training rows alone.
        if let (Some(gaps), Some(schema)) = (&self.gaps, &self.schema) {
            let (matrix, schema) = gaps.refill(self.samples.matrix(), schema, kept)?;
            let (samples, schema) = (self.samples.with_matrix(matrix)?, Some(schema));
            return Self { samples, schema, gaps: None, ..self.clone() }.split(kept, held);
        }
        let truth = held.iter().map(|&row| Some(self.samples.labels()[row])).collect();
        let test = TestRows {
            file: None,
            notes: Vec::new(),
            labels: (0..self.samples.classes()).map(|class| self.names.class(class)).collect(),
            blocks: vec![(self.samples.matrix().subset(held), truth)],
        };
        let (samples, names) = (self.samples.subset(kept)?, self.names.of_rows(kept));
        let without_fractions = self.without_fractions.as_ref().map(|matrix| matrix.subset(kept));
        Ok(Self {
            samples,
            names,
            holdout: None,
            test: Some(test),
            without_fractions,
            ..self.clone()
        })
    }

    /// The options with the targets of these rows alone. Like row numbers, a list of targets counts
    /// the rows that were dropped or held out.
    pub fn with_own_targets<'o>(&self, options: &'o Options) -> Result<Cow<'o, Options>> {
        let dropped = self.notes.iter().map(|note| match *note {
            Note::MissingDropped { rows }
            | Note::ZeroWeightDropped { rows }
            | Note::OtherClassesDropped { rows } => rows,
            _ => 0,
        });
        let held = self.test.iter().filter(|test| test.file.is_none()).map(TestRows::rows);
        let (used, left_out) = (self.samples.rows(), dropped.chain(held).sum::<usize>());
        let (given, all) = (options.targets.len(), self.names.row(used - 1).max(used + left_out));
        if given == 1 || all == used {
            return Ok(Cow::Borrowed(options));
        } else if given != all {
            return Err(Error::Refused(format!(
                "--targets has {given} numbers, but it must have one, or one for each of the {all} \
                 rows, counting those that are dropped or held out"
            )));
        }
        let targets = (0..used).map(|row| options.targets[self.names.row(row) - 1]).collect();
        Ok(Cow::Owned(Options { targets, ..options.clone() }))
    }

    /// How a model does on the test rows, if there are any.
    pub fn test(&self, model: &Model) -> Result<Option<Confusion>> {
        let Some(test) = &self.test else { return Ok(None) };
        let mut confusion = Confusion::new(model.classes());
        for (matrix, labels) in &test.blocks {
            confusion.add(labels, &model.predict(matrix)?, &test.labels);
        }
        Ok(Some(confusion))
    }
}

impl TestRows<'_> {
    /// How many of them have a label.
    pub fn rows(&self) -> usize {
        self.blocks.iter().map(|(_, labels)| labels.iter().flatten().count()).sum()
    }
}
