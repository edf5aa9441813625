//! Samples ready for training, with their names and any rows kept for testing.

use std::borrow::Cow;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rosenblatt::{Matrix, Model, Options, Samples};
use rosenblatt_input::{Gaps, LabelPlace, Note, Schema};
use rosenblatt_text::Names;
use rosenblatt_text::message;

use crate::{Balance, Confusion, Error, Result};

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
    /// How many folds each trial is cross-validated on.
    pub folds: Option<usize>,
    pub test: Option<TestRows<'a>>,
    /// Present if the classes are weighted by their sizes.
    pub balance: Option<Balance>,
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
        let (name, schema, label, notes, remarks, holdout, folds, test, balance, gaps) =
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
            folds,
            test,
            balance,
            gaps,
            without_fractions: None,
        }
    }

    /// The data that a run with this seed sees: any rows to be held out are drawn by it, the same
    /// share of each class. The rest keep their order, and no value is copied.
    pub fn for_seed(&self, seed: u64) -> Result<Cow<'_, Self>> {
        let Some(share) = self.holdout else { return Ok(Cow::Borrowed(self)) };
        let labels = self.samples.labels();
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let mut is_held = vec![false; labels.len()];
        for mut rows in self.rows_by_class() {
            let wanted = (share * rows.len() as f64).round() as usize;
            let wanted = wanted.min(rows.len().saturating_sub(1));
            rows.shuffle(&mut random);
            rows[..wanted].iter().for_each(|&row| is_held[row] = true);
        }
        let (held, kept): (Vec<_>, Vec<_>) = (0..labels.len()).partition(|&row| is_held[row]);
        if held.is_empty() {
            return Err(Error::Refused(message!(
                "--holdout {share} of {} rows leaves none to test on; hold out more, or give \
                 --test FILE",
                "--holdout 为 {share} 时，{} 行中留不出测试样本；请加大比例，或用 --test \
                 指定测试文件",
                labels.len()
            )));
        }
        let data = self.split(&kept, &held)?;
        data.require_rows_for_folds()?;
        Ok(Cow::Owned(data))
    }

    /// The rows of each class, in order.
    pub(crate) fn rows_by_class(&self) -> Vec<Vec<usize>> {
        let mut classes = vec![Vec::new(); self.samples.classes()];
        for (row, &label) in self.samples.labels().iter().enumerate() {
            classes[label as usize].push(row);
        }
        classes
    }

    /// The data of the rows `kept`, with the rows `held` as its test. Fills and the balance of the
    /// classes are learnt from the kept rows alone. Values are copied only if some are filled in.
    pub(crate) fn split(&self, kept: &[usize], held: &[usize]) -> Result<Self> {
        let (mut all, mut schema) = (self.samples.clone(), self.schema.clone());
        if let (Some(gaps), Some(schema)) = (&self.gaps, &mut schema)
            && let Some(matrix) = gaps.refill(all.matrix(), schema, kept)?
        {
            all = all.with_matrix(matrix)?;
        }
        let truth = held.iter().map(|&row| Some(all.labels()[row])).collect();
        let test = TestRows {
            file: None,
            notes: Vec::new(),
            labels: (0..all.classes()).map(|class| self.names.class(class)).collect(),
            blocks: vec![(all.matrix().subset(held), truth)],
        };
        let balance = self.balance.as_ref().map(|balance| balance.of_rows(kept));
        let samples = match &balance {
            Some(balance) => balance.apply(all.subset(kept)?)?,
            None => all.subset(kept)?,
        };
        Ok(Self {
            name: self.name.clone(),
            schema,
            label: self.label.clone(),
            notes: self.notes.clone(),
            remarks: self.remarks.clone(),
            folds: self.folds,
            test: Some(test),
            balance,
            gaps: self.gaps.as_ref().map(|gaps| gaps.of_rows(kept)),
            without_fractions: self.without_fractions.as_ref().map(|matrix| matrix.subset(kept)),
            ..Self::new(samples, Names { held_out: true, ..self.names.of_rows(kept) })
        })
    }

    /// The most memory that a trial may need, with as many of its folds as run at once.
    pub(crate) fn memory_needed(&self, options: &Options) -> rosenblatt::Result<u64> {
        let at_once = self.folds.map_or(1, |folds| folds.min(rayon::current_num_threads()));
        Ok(self.memory_for_split(options)?.saturating_mul(at_once as u64))
    }

    /// That of one run, with the copy that it gets if values are filled in anew.
    pub(crate) fn memory_for_split(&self, options: &Options) -> rosenblatt::Result<u64> {
        let is_split = self.folds.is_some() || self.holdout.is_some();
        let copied =
            if is_split && self.gaps.is_some() { self.samples.matrix().stored() } else { 0 };
        Ok(options.memory_needed(&self.samples)?.saturating_add(8 * copied as u64))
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
            return Err(Error::Refused(message!(
                "--targets has {given} numbers, but it must have one, or one for each of the \
                 {all} rows, counting those that are dropped or held out",
                "--targets 有 {given} 个数，但必须是一个数，或 {all} \
                 行各一个（略去和留出的行也算在内）"
            )));
        }
        Ok(with_targets_of((0..used).map(|row| self.names.row(row) - 1), options))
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

/// The options for some of the rows that they have targets for.
pub fn with_targets_of(rows: impl Iterator<Item = usize>, options: &Options) -> Cow<'_, Options> {
    match &options.targets[..] {
        [] | [_] => Cow::Borrowed(options),
        each => {
            Cow::Owned(Options { targets: rows.map(|row| each[row]).collect(), ..options.clone() })
        }
    }
}

impl TestRows<'_> {
    /// How many of them have a label.
    pub fn rows(&self) -> usize {
        self.blocks.iter().map(|(_, labels)| labels.iter().flatten().count()).sum()
    }
}
