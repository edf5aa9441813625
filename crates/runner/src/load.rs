//! Reads the data that was asked for.

use std::path::Path;

use itertools::Itertools;
use rosenblatt_input::{Batch, Batches, Dataset, Note, ReadOptions, Schema};
use rosenblatt_text::Names;
use rosenblatt_text::phrase::comma_list;
use rosenblatt_text::{Message, message};

use crate::data::TestRows;
use crate::options::value::number;
use crate::{Balance, Data, DataRequest, Error, Result, weigh};

impl DataRequest {
    /// Reads the data, with the features and classes of `like` if a model is to be trained further.
    pub fn load(&self, like: Option<&Schema>) -> Result<Data<'static>> {
        let dataset = match like {
            Some(schema) => rosenblatt_input::read_like(&self.path, schema, &self.read)?,
            None => rosenblatt_input::read(&self.path, &self.read)?,
        };
        let (mut names, mut factors) = (names_of(&dataset), self.class_factors(&dataset)?);
        let mut balance =
            factors.clone().filter(|_| self.balanced).map(|given| Balance::new(&dataset, given));
        if let Some(balance) = &balance {
            factors = Some(balance.factors(&dataset.samples));
        }
        let Dataset {
            name,
            samples,
            schema,
            mut notes,
            label,
            mut gaps,
            mut without_fractions,
            ..
        } = dataset;
        let all_rows = samples.rows();
        let (samples, kept) = weigh(samples, None, factors.as_deref())?;
        if let Some(kept) = kept {
            names = names.of_rows(&kept);
            gaps = gaps.map(|gaps| gaps.of_rows(&kept));
            balance = balance.map(|balance| balance.of_rows(&kept));
            without_fractions = without_fractions.map(|matrix| matrix.subset(&kept));
            notes.push(Note::ZeroWeightDropped { rows: all_rows - kept.len() });
        }
        if self.test.is_none() && self.test_labels.is_some() {
            return Err(Error::Refused(message!(
                "--test-labels needs the rows too; give --test FILE",
                "--test-labels 只给出标签，还需用 --test 指定测试样本的文件"
            )));
        }
        let test = self.test.as_ref().map(|path| self.test_rows(path, &schema)).transpose()?;
        let (schema, label, holdout) = (Some(schema), Some(label), self.holdout);
        let data = Data {
            name,
            schema,
            label,
            notes,
            holdout,
            folds: self.folds,
            test,
            balance,
            gaps,
            without_fractions,
            ..Data::new(samples, names)
        };
        data.require_rows_for_folds()?;
        Ok(data)
    }

    /// The factors that were given by name, if the classes are weighted at all.
    fn class_factors(&self, dataset: &Dataset) -> Result<Option<Vec<f64>>> {
        let classes = dataset.classes();
        if !self.balanced && self.class_weights.is_empty() {
            return Ok(None);
        }
        let mut factors = vec![1.0; classes.len()];
        for (name, weight) in &self.class_weights {
            let same_number =
                |class: &str| number(class).is_some_and(|it| Some(it) == number(name));
            let alike = |class: &String| class.eq_ignore_ascii_case(name) || same_number(class);
            let class = classes.iter().position(|class| class == name);
            let class = class.or_else(|| classes.iter().position(alike)).ok_or_else(|| {
                let known = Message::in_each(|lang| comma_list(classes, lang));
                Error::Refused(message!(
                    "--class-weight names `{name}`, but the classes are {}",
                    "--class-weight 中有 `{name}`，但类别只有 {}",
                    known
                ))
            })?;
            factors[class] *= weight;
        }
        if factors.iter().all(|&factor| factor == 0.0) {
            return Err(Error::Refused(message!(
                "--class-weight is 0 for every class; weigh one",
                "--class-weight 把所有类别的权重都设成了 0；至少要有一个是正数"
            )));
        }
        Ok(Some(factors))
    }

    fn test_rows(&self, path: &Path, schema: &Schema) -> Result<TestRows<'static>> {
        // The schema has settled the columns; only how the file was saved carries over.
        let read = &self.read;
        let options = ReadOptions {
            labels: self.test_labels.clone(),
            transpose: read.transpose,
            missing: read.missing,
            na: read.na.clone(),
            encoding: read.encoding.clone(),
            prefers_chinese: read.prefers_chinese,
            delimiter: read.delimiter,
            decimal: read.decimal,
            header: read.header,
            skip: read.skip,
            first_index: read.first_index,
            ..Default::default()
        };
        let mut batches = Batches::open(path, schema, &options)?;
        let blocks = batches.by_ref().map_ok(|Batch { matrix, labels, .. }| (matrix, labels));
        let test = TestRows {
            blocks: blocks.try_collect()?,
            file: Some(path.file_name().unwrap_or_default().display().to_string()),
            notes: batches.notes(),
            labels: batches.labels().to_vec(),
        };
        if test.rows() == 0 {
            return Err(Error::Refused(message!(
                "--test {} has no row labelled with the training classes; give it the label \
                 column, or --test-labels",
                "--test {} 中没有任何一行的标签属于训练时的类别；请给它加上标签列，或用 \
                 --test-labels 给出标签",
                path.display()
            )));
        }
        Ok(test)
    }
}

fn names_of(dataset: &Dataset) -> Names {
    let (rows, first_index) = (dataset.samples.rows(), dataset.schema.first_index());
    let renumbered = if dataset.row_number(rows - 1) == rows { 0 } else { rows };
    Names {
        features: if first_index.is_some() { Vec::new() } else { dataset.features() },
        first_index,
        classes: dataset.classes().to_vec(),
        rows: (0..renumbered).map(|row| dataset.row_number(row)).collect(),
        held_out: false,
    }
}
