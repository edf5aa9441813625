//! Reading data as a saved model expects it, a batch at a time.

use std::io::Read;
use std::path::Path;

use rosenblatt::Matrix;

use crate::classes::{Classes, NONE, add_label};
use crate::error::{listed, quoted, refuse};
use crate::file::{Format, RawFile};
use crate::grid::Grid;
use crate::kept::{KeptRows, Tally};
use crate::schema::{Indices, Input};
use crate::table::encode;
use crate::table::layout::Layout;
use crate::table::matching::MatchedColumns;
use crate::text::{ROUND, TextStream};
use crate::vocabulary::Vocabulary;
use crate::{Dataset, Error, Missing, Note, OtherLabels, ReadOptions, Result, Schema, libsvm};

/// The code of a label that `--classes` left out of training.
const LEFT_OUT: u32 = NONE - 1;

/// Some rows of a file, with a model's features.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The rows; never none.
    pub matrix: Matrix<'static>,
    /// Each row's number among the file's data rows, from 1.
    pub rows: Vec<usize>,
    /// Each row's label as a place in [`Batches::labels`]. `None` if the file gives it none, or
    /// gives one that `--classes` left out of training.
    pub labels: Vec<Option<u32>>,
}

/// A file of any length, read against a schema in constant memory. It ends at its first error.
pub struct Batches {
    path: String,
    text: TextStream<'static>,
    columns: Columns,
    rows: RowReader,
    notes: Vec<Note>,
    failed: bool,
}

enum Columns {
    Table(Box<(Layout, MatchedColumns)>),
    Libsvm(Indices),
}

/// Gives rows their labels, and decides which to keep.
struct RowReader {
    schema: Schema,
    labels: Vocabulary,
    missing: Missing,
    /// Training needs a known class on every row.
    for_training: bool,
    read: usize,
    tally: Tally,
}

/// The labels of the kept rows, and the weights of all.
struct LabelledRows {
    kept: KeptRows,
    labels: Vec<u32>,
    weights: Option<Vec<f64>>,
}

impl Batches {
    /// Opens a path, `-` or a built-in name, and matches its columns to the schema's.
    pub fn open(source: impl AsRef<Path>, schema: &Schema, options: &ReadOptions) -> Result<Self> {
        Self::of(RawFile::at(source.as_ref())?, schema, options, false)
    }

    /// The same for any stream of bytes. The name is only for messages.
    pub fn from_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        schema: &Schema,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::of(RawFile::new(name, reader), schema, options, false)
    }

    /// The schema's classes, followed by the unseen labels met so far.
    pub fn labels(&self) -> &[String] {
        self.rows.labels.names()
    }

    /// What the user should be told about the rows read so far.
    pub fn notes(&self) -> Vec<Note> {
        self.notes.iter().cloned().chain(self.rows.tally.notes()).collect()
    }

    pub(crate) fn of(
        raw: RawFile<'static>,
        schema: &Schema,
        options: &ReadOptions,
        for_training: bool,
    ) -> Result<Self> {
        let path = raw.path.clone();
        let named = |error: Error| error.in_file(&path);
        let weight = options.weight.clone().filter(|_| for_training);
        let options = &ReadOptions { weight, ..options.clone() };
        let file = raw.open(options, Some(schema)).map_err(named)?;
        let columns = match file.format {
            Format::Libsvm => Columns::Libsvm(indices_of(schema).map_err(named)?),
            Format::Table(layout) => {
                let matched = MatchedColumns::new(&layout, schema, options).map_err(named)?;
                Columns::Table(Box::new((layout, matched)))
            }
        };
        let rows = RowReader {
            schema: schema.clone(),
            labels: Vocabulary::of(schema.classes.iter().cloned()),
            missing: options.missing,
            for_training,
            read: 0,
            tally: Tally::default(),
        };
        let (text, notes) = (file.text, file.notes);
        Ok(Self { path, text, columns, rows, notes, failed: false })
    }

    pub(crate) fn into_dataset(mut self) -> Result<Dataset> {
        let dataset =
            self.read(usize::MAX).and_then(|(matrix, LabelledRows { kept, labels, weights })| {
                kept.require_rows()?;
                let Schema { classes: names, other_labels, input } = self.rows.schema.clone();
                let classes = Classes { names, labels, other_labels };
                Dataset::assemble(matrix, input, classes, weights, &kept, self.notes)
            });
        Ok(dataset.map_err(|error| error.in_file(&self.path))?.named_after(&self.path))
    }

    fn read(&mut self, blocks: usize) -> Result<(Matrix<'static>, LabelledRows)> {
        match &self.columns {
            Columns::Table(table) => {
                let (layout, matched) = &**table;
                let grid = layout.read(&mut self.text, &matched.stored, blocks)?;
                let features = matched.features.iter().map(|feature| feature.slot);
                let mut labelled =
                    self.rows.label_rows(&grid, features, matched.label, matched.weight)?;
                let numbers = encode::numeric_slots(&matched.features);
                labelled.kept.count_rounded(&grid, &numbers, self.rows.for_training)?;
                Ok((matched.matrix(grid, &labelled.kept, &mut self.notes)?, labelled))
            }
            Columns::Libsvm(indices) => {
                let (rows, grid) = libsvm::SparseRows::read(&mut self.text, blocks)?;
                // Sparse data may well have features that training never met; a table may not.
                let is_table = matches!(self.rows.schema.input, Input::Table(_));
                let Indices { first, last, .. } = *indices;
                if let Some((row, index)) =
                    rows.outside(first, if is_table { last } else { u32::MAX })
                {
                    let message = format!(
                        "the index {index} is outside the model's {first} to {last}; \
                         number the features as the training data did"
                    );
                    return Err(Error::new(message).at_line(grid.lines.get(row)));
                }
                let mut labelled = self.rows.label_rows(&grid, [].into_iter(), Some(0), None)?;
                let matrix =
                    rows.matrix(indices, &grid, &mut labelled.kept, self.rows.for_training)?;
                Ok((matrix, labelled))
            }
        }
    }

    fn batch(&mut self) -> Result<Option<Batch>> {
        while !self.text.is_finished() {
            let before = self.rows.read;
            let (matrix, LabelledRows { kept, labels, .. }) = self.read(2 * ROUND)?;
            self.rows.tally = kept.tally;
            if matrix.rows() > 0 {
                let rows = kept.rows().map(|row| before + row + 1).collect();
                let labels = labels.into_iter().map(|code| (code < LEFT_OUT).then_some(code));
                return Ok(Some(Batch { matrix, rows, labels: labels.collect() }));
            }
        }
        if self.rows.read == 0 {
            refuse!("there are no rows of data");
        }
        Ok(None)
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        if self.failed {
            return None;
        }
        let batch = self.batch().map_err(|error| error.in_file(&self.path));
        self.failed = batch.is_err();
        batch.transpose()
    }
}

/// The LIBSVM indices that stand for a schema's features.
fn indices_of(schema: &Schema) -> Result<Indices> {
    match &schema.input {
        Input::Libsvm(indices) => Ok(indices.clone()),
        Input::Table(table) if table.features.iter().all(|c| c.categories.is_empty()) => {
            Ok(Indices { first: 1, last: table.features.len() as u32, only: None })
        }
        Input::Table(_) => {
            refuse!("this is LIBSVM, but the model has columns of categories; give a table")
        }
    }
}

impl RowReader {
    fn label_rows(
        &mut self,
        grid: &Grid,
        features: impl Iterator<Item = usize>,
        label: Option<usize>,
        weight: Option<usize>,
    ) -> Result<LabelledRows> {
        let mut kept = KeptRows::new(grid.rows(), self.tally);
        let labels = match label {
            Some(slot) => grid.codes(slot, 0..grid.rows(), |row| self.code(grid, row, slot))?,
            None if self.for_training => refuse!("no column holds labels; name it with --label"),
            None => vec![NONE; grid.rows()],
        };
        if self.for_training {
            kept.drop_classes(|row| labels[row] == LEFT_OUT)?;
        }
        let weights = weight.map(|slot| kept.drop_weightless(grid, slot)).transpose()?;
        let needed = features.chain(weight).chain(label.filter(|_| self.for_training));
        kept.drop_missing(grid, needed, self.missing)?;
        self.read += grid.rows();
        Ok(LabelledRows { labels: kept.retain(labels), kept, weights })
    }

    fn code(&mut self, grid: &Grid, row: usize, slot: usize) -> Result<u32> {
        if grid.is_missing(grid.cells[row * grid.width() + slot]) {
            return Ok(NONE);
        }
        match (self.labels.find(&grid.text(row, slot)), self.schema.other_labels) {
            (Some(code), _) => Ok(code as u32),
            (None, OtherLabels::Negative) => Ok(1),
            (None, OtherLabels::LeftOut) => Ok(LEFT_OUT),
            (None, OtherLabels::Unseen) if self.for_training => {
                let message = format!(
                    "the model has no class {}, only {}; correct the label, or train a new model",
                    quoted(grid.text(row, slot)),
                    listed(self.schema.classes.iter().map(quoted))
                );
                Err(grid.fault(row, slot, message))
            }
            (None, OtherLabels::Unseen) => add_label(&mut self.labels, grid, row, slot),
        }
    }
}
