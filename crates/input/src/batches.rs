//! Reading data as a saved model expects it, a batch at a time.

use std::io::Read;
use std::path::Path;

use rosenblatt::Matrix;
use rosenblatt_text::{message, refuse};

use crate::columns::{MatchedColumns, add_label};
use crate::dataset::{Classes, Encoded};
use crate::error::{listed, quoted};
use crate::grid::{Grid, KeptRows, NONE, Tally};
use crate::libsvm::LibsvmReader;
use crate::schema::OtherLabels;
use crate::source::{Arguments, RawFile, Reader};
use crate::table::TableReader;
use crate::text::ROUND;
use crate::vocabulary::Vocabulary;
use crate::{Dataset, LabelPlace, Missing, Note, ReadOptions, Result, Schema};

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
    labeller: Labeller,
    /// How many rows have been read.
    rows: usize,
    tally: Tally,
    notes: Vec<Note>,
    failed: bool,
}

enum MatchedReader {
    Table(Box<TableReader<'static>>, MatchedColumns),
    Libsvm(LibsvmReader<'static>),
}

/// Gives rows their labels, and decides which to keep.
struct Labeller {
    schema: Schema,
    labels: Vocabulary,
    missing: Missing,
    /// Training needs a known class on every row.
    for_training: bool,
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
        self.labeller.labels.names()
    }

    /// Where the rows' own labels are, if they have any.
    pub fn label_place(&self) -> Option<LabelPlace> {
        match &self.reader {
            MatchedReader::Table(reader, matched) => {
                matched.label.map(|slot| reader.label_place(&matched.stored.columns[slot]))
            }
            MatchedReader::Libsvm(_) => Some(LibsvmReader::label_place()),
        }
    }

    /// What the user should be told about the rows read so far.
    pub fn notes(&self) -> Vec<Note> {
        let of_text = match &self.reader {
            MatchedReader::Table(reader, _) => reader.notes(),
            MatchedReader::Libsvm(reader) => reader.notes(),
        };
        of_text.into_iter().chain(self.notes.clone()).chain(self.tally.notes()).collect()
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
                Ok(MatchedReader::Table(reader, matched))
            }
        });
        let reader = reader.map_err(|error| error.in_file(&path))?;
        let (labels, missing) = (Vocabulary::of(&schema.classes), options.missing);
        let labeller = Labeller { schema: schema.clone(), labels, missing, for_training };
        let (tally, notes) = Default::default();
        Ok(Self { path, reader, labeller, rows: 0, tally, notes, failed: false })
    }

    pub(crate) fn into_dataset(mut self) -> Result<Dataset> {
        let dataset = self.read(usize::MAX).and_then(|(encoded, kept, codes)| {
            kept.require_rows()?;
            let Schema { classes: names, other_labels, input } = self.labeller.schema.clone();
            let (weightless, labels) = (kept.weightless(&codes), kept.retain(codes));
            let classes = Classes { names, labels, weightless, other_labels };
            let label = self.label_place().expect("rows for training have labels");
            Dataset::assemble(encoded, classes, input, label, kept, self.notes())
        });
        dataset.map_err(|error| error.in_file(&self.path))
    }

    /// Reads up to `blocks` blocks of text: the kept rows, which they are, and every row's label.
    fn read(&mut self, blocks: usize) -> Result<(Encoded, KeptRows, Vec<u32>)> {
        let Self { labeller, tally, notes, .. } = self;
        let for_training = labeller.for_training;
        match &mut self.reader {
            MatchedReader::Table(reader, matched) => {
                let grid = reader.read(&matched.stored, blocks)?;
                let codes = labeller.codes(&grid, matched.label)?;
                let mut kept = labeller.keep(&grid, &codes, Some(matched), *tally)?;
                Ok((matched.encode(grid, &mut kept, for_training, notes)?, kept, codes))
            }
            MatchedReader::Libsvm(reader) => {
                let (rows, grid) = reader.read(blocks)?;
                let indices = reader.indices_for(&labeller.schema.input, &rows, &grid)?;
                let codes = labeller.codes(&grid, Some(0))?;
                let mut kept = labeller.keep(&grid, &codes, None, *tally)?;
                Ok((rows.encode(&indices, &grid, &mut kept, for_training)?, kept, codes))
            }
        }
    }

    fn is_finished(&self) -> bool {
        match &self.reader {
            MatchedReader::Table(reader, _) => reader.is_finished(),
            MatchedReader::Libsvm(reader) => reader.text.is_finished(),
        }
    }

    fn batch(&mut self) -> Result<Option<Batch>> {
        while !self.is_finished() {
            let (Encoded { matrix, .. }, kept, codes) = self.read(2 * ROUND)?;
            let rows = kept.rows().map(|row| self.rows + row + 1).collect();
            (self.rows, self.tally) = (self.rows + codes.len(), kept.tally);
            if matrix.rows() > 0 {
                let labels = kept.rows().map(|row| Some(codes[row]).filter(|&it| it < LEFT_OUT));
                return Ok(Some(Batch { matrix, rows, labels: labels.collect() }));
            }
        }
        if self.rows == 0 {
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

impl Labeller {
    fn codes(&mut self, grid: &Grid, label: Option<usize>) -> Result<Vec<u32>> {
        match label {
            Some(slot) => grid.codes(slot, 0..grid.rows(), |row| self.code(grid, row, slot)),
            None if self.for_training => refuse!(
                "no column holds labels; name it with --label",
                "没有哪一列是类别标签；请用 --label 指定"
            ),
            None => Ok(vec![NONE; grid.rows()]),
        }
    }

    /// With no `table`, the grid holds only LIBSVM's labels. Counting goes on from `tally`.
    fn keep(
        &self,
        grid: &Grid,
        codes: &[u32],
        table: Option<&MatchedColumns>,
        tally: Tally,
    ) -> Result<KeptRows> {
        let (mut kept, mut needed) = (KeptRows::all(grid.rows()), Vec::new());
        kept.tally = tally;
        if self.for_training {
            let (label, weight) = table.map_or((Some(0), None), |it| (it.label, it.weight));
            kept.drop_classes(|row| codes[row] == LEFT_OUT);
            kept.weigh(grid, weight)?;
            needed.extend(label.into_iter().chain(weight));
        }
        let features = Vec::from_iter(table.iter().flat_map(|it| &it.features).map(|it| it.slot));
        let can_fill = self.schema.fill().is_some();
        let remedy =
            message!("leave out such rows with --missing drop", "可用 --missing drop 略去这样的行");
        if self.missing == Missing::Drop {
            kept.drop_missing(grid, &features);
        } else if !can_fill {
            let or_fill = message!(
                ", or train the model with --missing fill",
                "，或在训练模型时使用 --missing fill"
            );
            kept.require_complete(grid, &features, remedy.clone() + or_fill)?;
        }
        if self.missing == Missing::Refuse && !can_fill {
            kept.require_complete(grid, &needed, remedy)?;
        }
        kept.drop_missing(grid, &needed);
        Ok(kept)
    }

    fn code(&mut self, grid: &Grid, row: usize, slot: usize) -> Result<u32> {
        if grid.lacks(row, slot) {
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
