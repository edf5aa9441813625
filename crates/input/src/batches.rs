//! Reading data as a saved model expects it, a batch at a time.

use std::io::Read;
use std::path::Path;

use rosenblatt::Matrix;
use rosenblatt_text::{message, refuse};

use crate::arguments::{Arguments, Reader};
use crate::classes::{Classes, NONE, add_label};
use crate::error::{listed, quoted};
use crate::file::RawFile;
use crate::grid::Grid;
use crate::kept::{KeptRows, Tally};
use crate::libsvm::LibsvmReader;
use crate::table::encode::Encoded;
use crate::table::matching::MatchedColumns;
use crate::table::reader::TableReader;
use crate::text::ROUND;
use crate::vocabulary::Vocabulary;
use crate::{Dataset, LabelPlace, Missing, Note, OtherLabels, ReadOptions, Result, Schema};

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
    reader: MatchedReader,
    rows: RowReader,
    notes: Vec<Note>,
    failed: bool,
}

enum MatchedReader {
    Table(Box<(TableReader<'static>, MatchedColumns)>),
    Libsvm(LibsvmReader<'static>),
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
    weightless: Vec<u32>,
    weights: Option<Vec<f64>>,
}

impl Batches {
    /// Opens what [`read`](crate::read) does, and matches its columns to the schema's.
    pub fn open(source: impl AsRef<Path>, schema: &Schema, options: &ReadOptions) -> Result<Self> {
        Self::of(Arguments::at(source.as_ref(), options)?, schema, options, false)
    }

    /// The same for any stream of bytes. The name is only for messages.
    pub fn from_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        schema: &Schema,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::of(Arguments::of(vec![RawFile::new(name, reader)], options)?, schema, options, false)
    }

    /// The schema's classes, followed by the unseen labels met so far.
    pub fn labels(&self) -> &[String] {
        self.rows.labels.names()
    }

    /// Where the rows' own labels are, if they have any.
    pub fn label_place(&self) -> Option<LabelPlace> {
        match &self.reader {
            MatchedReader::Table(table) => {
                let (reader, matched) = &**table;
                matched.label.map(|slot| reader.label_place(&matched.stored.columns[slot]))
            }
            MatchedReader::Libsvm(_) => Some(LibsvmReader::label_place()),
        }
    }

    /// What the user should be told about the rows read so far.
    pub fn notes(&self) -> Vec<Note> {
        let of_text = match &self.reader {
            MatchedReader::Table(table) => table.0.notes(),
            MatchedReader::Libsvm(reader) => reader.notes(),
        };
        of_text
            .into_iter()
            .chain(self.notes.iter().cloned())
            .chain(self.rows.tally.notes())
            .collect()
    }

    pub(crate) fn of(
        arguments: Arguments<'static>,
        schema: &Schema,
        options: &ReadOptions,
        for_training: bool,
    ) -> Result<Self> {
        let path = arguments.path();
        let mut options = options.clone();
        options.weight.take_if(|_| !for_training);
        options.na.extend(schema.fill().into_iter().flat_map(|fill| fill.na.iter().cloned()));
        let reader = arguments.open(&options, Some(schema)).and_then(|reader| match reader {
            Reader::Libsvm(reader) => Ok(MatchedReader::Libsvm(reader)),
            Reader::Table(reader) => {
                let matched = MatchedColumns::new(&reader.layout, schema, &options)?;
                Ok(MatchedReader::Table(Box::new((*reader, matched))))
            }
        });
        let reader = reader.map_err(|error| error.in_file(&path))?;
        let rows = RowReader {
            schema: schema.clone(),
            labels: Vocabulary::of(schema.classes.iter().cloned()),
            missing: options.missing,
            for_training,
            read: 0,
            tally: Tally::default(),
        };
        Ok(Self { path, reader, rows, notes: Vec::new(), failed: false })
    }

    pub(crate) fn into_dataset(mut self) -> Result<Dataset> {
        let dataset = self.read(usize::MAX).and_then(|(encoded, rows)| {
            let LabelledRows { kept, labels, weightless, weights } = rows;
            kept.require_rows()?;
            let Schema { classes: names, other_labels, input } = self.rows.schema.clone();
            let classes = Classes { names, labels, weightless, other_labels };
            let label = self.label_place().expect("rows for training have labels");
            let dataset = Dataset::assemble(
                encoded.matrix,
                (input, label),
                classes,
                weights,
                &kept,
                self.notes(),
            );
            Ok(Dataset { without_fractions: encoded.without_fractions, ..dataset? })
        });
        dataset.map_err(|error| error.in_file(&self.path))
    }

    fn read(&mut self, blocks: usize) -> Result<(Encoded, LabelledRows)> {
        let for_training = self.rows.for_training;
        match &mut self.reader {
            MatchedReader::Table(table) => {
                let (reader, matched) = &mut **table;
                let grid = reader.read(&matched.stored, blocks)?;
                let features = matched.features.iter().map(|feature| feature.slot).collect();
                let mut rows =
                    self.rows.label_rows(&grid, features, matched.label, matched.weight)?;
                Ok((matched.encode(grid, &mut rows.kept, for_training, &mut self.notes)?, rows))
            }
            MatchedReader::Libsvm(reader) => {
                let (values, grid) = reader.read(blocks)?;
                let indices = reader.indices_for(&self.rows.schema.input, &values, &grid)?;
                let mut rows = self.rows.label_rows(&grid, Vec::new(), Some(0), None)?;
                let matrix = values.matrix(&indices, &grid, &mut rows.kept, for_training)?;
                Ok((Encoded { matrix, gaps: Vec::new(), without_fractions: None }, rows))
            }
        }
    }

    fn is_finished(&self) -> bool {
        match &self.reader {
            MatchedReader::Table(table) => table.0.is_finished(),
            MatchedReader::Libsvm(reader) => reader.text.is_finished(),
        }
    }

    fn batch(&mut self) -> Result<Option<Batch>> {
        while !self.is_finished() {
            let before = self.rows.read;
            let (Encoded { matrix, .. }, LabelledRows { kept, labels, .. }) =
                self.read(2 * ROUND)?;
            self.rows.tally = kept.tally;
            if matrix.rows() > 0 {
                let rows = kept.rows().map(|row| before + row + 1).collect();
                let labels = labels.into_iter().map(|code| (code < LEFT_OUT).then_some(code));
                return Ok(Some(Batch { matrix, rows, labels: labels.collect() }));
            }
        }
        if self.rows.read == 0 {
            refuse!("there are no rows of data", "没有数据行");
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

impl RowReader {
    fn label_rows(
        &mut self,
        grid: &Grid,
        features: Vec<usize>,
        label: Option<usize>,
        weight: Option<usize>,
    ) -> Result<LabelledRows> {
        let mut kept = KeptRows::new(grid.rows(), self.tally);
        let labels = match label {
            Some(slot) => grid.codes(slot, 0..grid.rows(), |row| self.code(grid, row, slot))?,
            None if self.for_training => refuse!(
                "no column holds labels; name it with --label",
                "没有哪一列是类别标签；请用 --label 指定"
            ),
            None => vec![NONE; grid.rows()],
        };
        let mut weights = None;
        if self.for_training {
            kept.drop_classes(|row| labels[row] == LEFT_OUT);
            weights = kept.drop_weightless(grid, weight)?;
        }
        let can_fill = self.schema.fill().is_some();
        if !can_fill || self.missing == Missing::Drop {
            let remedy = message!(
                "leave out such rows with --missing drop, or train the model with --missing fill",
                "可用 --missing drop 略去这样的行，或在训练模型时使用 --missing fill"
            );
            kept.drop_missing(grid, &features, (self.missing != Missing::Drop).then_some(remedy))?;
        }
        let needed: Vec<_> =
            label.filter(|_| self.for_training).into_iter().chain(weight).collect();
        let refuses = self.missing == Missing::Refuse && !can_fill;
        kept.drop_missing(
            grid,
            &needed,
            refuses.then_some(message!(
                "leave out such rows with --missing drop",
                "可用 --missing drop 略去这样的行"
            )),
        )?;
        self.read += grid.rows();
        let weightless = kept.weightless(&labels);
        Ok(LabelledRows { labels: kept.retain(labels), weightless, kept, weights })
    }

    fn code(&mut self, grid: &Grid, row: usize, slot: usize) -> Result<u32> {
        if grid.is_missing(grid.cell(row, slot)) {
            return Ok(NONE);
        }
        match (self.labels.find(&grid.text(row, slot)), self.schema.other_labels) {
            (Some(code), _) => Ok(code as u32),
            (None, OtherLabels::Negative) => Ok(1),
            (None, OtherLabels::LeftOut) => Ok(LEFT_OUT),
            (None, OtherLabels::Unseen) if self.for_training => {
                let message = message!(
                    "the model has no class {}, only {}; correct the label, or train a new model",
                    "模型中没有类别 {}，只有 {}；请改正标签，或重新训练模型",
                    quoted(grid.text(row, slot)),
                    listed(self.schema.classes.iter().map(quoted))
                );
                Err(grid.fault(row, slot, message))
            }
            (None, OtherLabels::Unseen) => add_label(&mut self.labels, grid, row, slot),
        }
    }
}
