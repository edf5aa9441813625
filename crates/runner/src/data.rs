//! Samples ready for training, with their names and any rows kept for testing.

use std::borrow::Cow;
use std::path::Path;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rosenblatt::{Model, Samples};
use rosenblatt_input::{Batch, Batches, Dataset, Note, ReadOptions, Schema};
use rosenblatt_text::phrase::comma_list;
use rosenblatt_text::{Lang, Names};

use crate::options::value::number;
use crate::{Confusion, DataRequest, Error, Result};

/// What a [`DataRequest`] holds.
#[derive(Debug, Clone)]
pub struct Data {
    pub name: String,
    pub samples: Samples<'static>,
    pub names: Names,
    pub schema: Schema,
    pub notes: Vec<Note>,
    /// The share of the rows that [`for_seed`](Self::for_seed) is to hold out.
    pub holdout: Option<f64>,
    pub test: Option<TestRows>,
}

/// Labelled rows that training never sees.
#[derive(Debug, Clone)]
pub struct TestRows {
    /// `None` if they were held out of the training file.
    pub file: Option<String>,
    pub notes: Vec<Note>,
    labels: Vec<String>,
    blocks: Vec<(rosenblatt::Matrix<'static>, Vec<Option<u32>>)>,
}

impl DataRequest {
    /// Reads the data, with the features and classes of `like` if a model is to be trained further.
    pub fn load(&self, like: Option<&Schema>) -> Result<Data> {
        let dataset = match like {
            Some(schema) => rosenblatt_input::read_like(&self.path, schema, &self.read)?,
            None => rosenblatt_input::read(&self.path, &self.read)?,
        };
        let mut data = Data::from(dataset);
        data.samples = weighted(data.samples, &data.names.classes, self)?;
        data.holdout = self.holdout;
        let test = self.test.as_ref().map(|path| TestRows::read(path, &data.schema, &self.read));
        data.test = test.transpose()?;
        Ok(data)
    }
}

impl From<Dataset> for Data {
    fn from(dataset: Dataset) -> Self {
        let rows = dataset.samples.rows();
        let renumbered = if dataset.row_number(rows - 1) == rows { 0 } else { rows };
        let names = Names {
            features: dataset.features(),
            classes: dataset.classes().to_vec(),
            rows: (0..renumbered).map(|row| dataset.row_number(row)).collect(),
        };
        let Dataset { name, samples, schema, notes, .. } = dataset;
        Self { name, samples, names, schema, notes, holdout: None, test: None }
    }
}

impl Data {
    /// The data that a run with this seed sees.
    pub fn for_seed(&self, seed: u64) -> Result<Cow<'_, Self>> {
        Ok(self.split(seed)?.map_or(Cow::Borrowed(self), Cow::Owned))
    }

    /// If rows are to be held out, the data with the same share of each class drawn for testing.
    /// The rest keep their order.
    pub fn split(&self, seed: u64) -> Result<Option<Self>> {
        let Some(share) = self.holdout else { return Ok(None) };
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
        let block = (
            self.samples.matrix().select(&held),
            held.iter().map(|&row| Some(labels[row])).collect(),
        );
        let labels = self.names.classes.clone();
        let rows = kept.iter().map(|&row| self.names.row(row)).collect();
        Ok(Some(Self {
            name: self.name.clone(),
            samples: self.samples.select(&kept)?,
            names: Names { rows, ..self.names.clone() },
            schema: self.schema.clone(),
            notes: self.notes.clone(),
            holdout: None,
            test: Some(TestRows { file: None, notes: Vec::new(), labels, blocks: vec![block] }),
        }))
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

impl TestRows {
    fn read(path: &Path, schema: &Schema, training: &ReadOptions) -> Result<Self> {
        // The schema has settled the columns; only how the file was saved carries over.
        let ReadOptions { encoding, delimiter, decimal, header, skip, missing, .. } =
            training.clone();
        let options = ReadOptions {
            encoding,
            delimiter,
            decimal,
            header,
            skip,
            missing,
            ..Default::default()
        };
        let mut batches = Batches::open(path, schema, &options)?;
        let blocks = batches.by_ref().map_ok(|Batch { matrix, labels, .. }| (matrix, labels));
        let test = Self {
            blocks: blocks.try_collect()?,
            file: Some(path.file_name().unwrap_or_default().display().to_string()),
            notes: batches.notes(),
            labels: batches.labels().to_vec(),
        };
        if test.rows() == 0 {
            return Err(Error::Refused(format!(
                "--test {} has no row labelled with the training classes; give it the label column",
                path.display()
            )));
        }
        Ok(test)
    }

    pub fn rows(&self) -> usize {
        self.blocks.iter().map(|(_, labels)| labels.iter().flatten().count()).sum()
    }
}

pub fn class_sizes(samples: &Samples) -> Vec<u64> {
    let mut sizes = vec![0; samples.classes()];
    samples.labels().iter().for_each(|&label| sizes[label as usize] += 1);
    sizes
}

fn weighted(
    samples: Samples<'static>,
    classes: &[String],
    wanted: &DataRequest,
) -> Result<Samples<'static>> {
    if !wanted.balanced && wanted.class_weights.is_empty() {
        return Ok(samples);
    }
    let mean_size = samples.rows() as f64 / classes.len() as f64;
    let balance = |size: u64| if wanted.balanced { mean_size / size as f64 } else { 1.0 };
    let mut factors = class_sizes(&samples).into_iter().map(balance).collect_vec();
    for (name, weight) in &wanted.class_weights {
        let same_number = |class: &String| number(class).is_some_and(|it| Some(it) == number(name));
        let class = classes.iter().position(|class| class == name);
        let class = class.or_else(|| {
            classes.iter().position(|class| class.eq_ignore_ascii_case(name) || same_number(class))
        });
        let class = class.ok_or_else(|| {
            let known = comma_list(classes, Lang::En);
            Error::Refused(format!("--class-weight names `{name}`, but the classes are {known}"))
        })?;
        factors[class] *= weight;
    }
    let own = |row| samples.weights().map_or(1.0, |weights: &[f64]| weights[row]);
    let weights =
        samples.labels().iter().enumerate().map(|(row, &label)| own(row) * factors[label as usize]);
    let weights = weights.collect();
    Ok(samples.with_weights(weights)?)
}
