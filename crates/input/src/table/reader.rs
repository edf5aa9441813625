//! One table from its files: a file with labels, a file and its labels, or a file for each class.

use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, PoisonError};

use rosenblatt_text::{Message, message};

use super::label_file::LabelFile;
use super::layout::{Holds, Layout, Origin, StoredColumns};
use super::{arff, rows};
use crate::error::{listed, quoted};
use crate::grid::Grid;
use crate::text::TextStream;
use crate::text::records::{OtherLines, Records};
use crate::vocabulary::{Vocabulary, key};
use crate::{ColumnName, Error, LabelPlace, Note, Result, fill, workbook};

/// A file that stands at its first row of data.
pub(crate) struct Part<'a> {
    pub path: Message,
    pub text: TextStream<'a>,
    pub layout: Layout,
}

/// Labels that are not in the rows. They become the table's last column.
pub(crate) enum GivenLabels {
    ByFile(Vec<String>),
    Listed(Box<LabelFile>),
}

pub(crate) struct TableReader<'a> {
    /// Of the whole table.
    pub layout: Layout,
    parts: Vec<Part<'a>>,
    given: Option<(GivenLabels, LabelPlace)>,
    notes: Vec<Note>,
}

impl<'a> TableReader<'a> {
    pub fn new(
        parts: Vec<Part<'a>>,
        given: Option<(GivenLabels, LabelPlace)>,
        notes: Vec<Note>,
    ) -> Result<Self> {
        let first = parts.iter().find(|part| part.layout.has_header).unwrap_or(&parts[0]);
        parts.iter().try_for_each(|part| part.require_columns_of(first))?;
        let mut layout = first.layout.clone();
        if let Some((labels, _)) = &given {
            let (name, holds) = match labels {
                GivenLabels::ByFile(names) => {
                    (None, Holds::OneOf(Box::new(Vocabulary::of(names.clone()))))
                }
                GivenLabels::Listed(file) => (file.heading.clone(), Holds::Anything),
            };
            let name = Some(name.unwrap_or("class".into()));
            layout.columns.push(ColumnName { number: layout.columns.len() + 1, name });
            layout.holds.push(holds);
            layout.has_given_labels = true;
        }
        Ok(Self { layout, parts, given, notes })
    }

    pub fn is_finished(&self) -> bool {
        self.parts.iter().all(|part| part.text.is_finished())
    }

    /// What to call the place of labels that were read from this column.
    pub fn label_place(&self, column: &ColumnName) -> LabelPlace {
        self.given.as_ref().map_or_else(|| LabelPlace::Column(column.clone()), |it| it.1.clone())
    }

    /// The classes' names, if each file is one.
    pub fn classes(&self) -> Option<&[String]> {
        if let Some((GivenLabels::ByFile(names), _)) = &self.given { Some(names) } else { None }
    }

    /// What the user should be told about the text read so far.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.notes.clone();
        let mut lines = OtherLines::default();
        if let Some((GivenLabels::Listed(file), _)) = &self.given {
            notes.extend(file.encoding.clone());
            lines = file.other_lines;
        }
        for Part { text, .. } in &self.parts {
            notes.extend(text.encoding_note());
            lines.add(text.other_lines);
        }
        notes.dedup();
        notes.into_iter().chain(lines.notes()).collect()
    }

    /// Reads up to `blocks` blocks of each file, going on to the next only at the end of one.
    pub fn read<'s>(&mut self, stored: &'s StoredColumns, blocks: usize) -> Result<Grid<'s>> {
        let mut grid = Grid::new(&stored.columns);
        let label = grid.width() - 1;
        for (at, part) in self.parts.iter_mut().enumerate() {
            let start = grid.rows();
            grid.files.push((start, part.path.clone()));
            part.read(stored, blocks, &mut grid).map_err(|error| error.in_file(&part.path))?;
            match &mut self.given {
                Some((GivenLabels::ByFile(names), _)) => {
                    (start..grid.rows())
                        .try_for_each(|row| grid.put_word(row, label, &names[at]))?;
                }
                Some((GivenLabels::Listed(file), _)) => {
                    file.label(&mut grid, part.text.is_finished())?
                }
                None => {}
            }
            if !part.text.is_finished() {
                break;
            }
        }
        grid.settle_missing(&self.layout.na, |word| {
            let names = stored.names[word.slot].as_ref();
            word.text != fill::MISSING_CATEGORY && names.is_some_and(|it| it.holds(&word.text))
        })?;
        match self.layout.origin {
            Origin::Arff => arff::require_declared(&grid, &self.layout)?,
            Origin::Sheet => workbook::require_saved_values(&grid)?,
            Origin::Text | Origin::Typed => {}
        }
        Ok(grid)
    }
}

impl Part<'_> {
    fn require_columns_of(&self, first: &Self) -> Result<()> {
        let (own, theirs) = (&self.layout, &first.layout);
        let names = |layout: &Layout| listed(layout.columns.iter().map(|it| quoted(it.heading())));
        let keys = |layout: &Layout| {
            layout.columns.iter().map(|it| key(&it.heading(), false)).collect::<Vec<_>>()
        };
        let (width, needed) = (own.columns.len(), theirs.columns.len());
        let difference = if width != needed {
            message!(
                "has {width} values a sample, but {} has {needed}",
                "每个样本有 {width} 个值，而 {} 有 {needed} 个",
                first.path
            )
        } else if own.has_header && keys(own) != keys(theirs) {
            message!(
                "has the columns {}, but {} has {}",
                "各列是 {}，而 {} 的各列是 {}",
                names(own),
                first.path,
                names(theirs)
            )
        } else {
            return Ok(());
        };
        let message = message!(
            "it {}; give every class the same features",
            "{}；各类样本的特征必须相同",
            difference
        );
        Err(Error::new(message).in_file(&self.path))
    }

    fn read(&mut self, stored: &StoredColumns, blocks: usize, grid: &mut Grid) -> Result<()> {
        let (layout, is_arff) = (&self.layout, self.layout.origin == Origin::Arff);
        let sparse_cells = AtomicUsize::new(0);
        // Fresh memory for each block would cost half as many page faults again as the grid does.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let parse = |records: &mut Records| {
            let mut block = Grid::new(&stored.columns);
            block.cells = spare().pop().unwrap_or_default();
            match is_arff {
                true => {
                    arff::parse_block(layout, records, &stored.wanted, &mut block, &sparse_cells)?
                }
                false => rows::parse_block(layout, records, &stored.wanted, &mut block)?,
            }
            Ok(block)
        };
        let quoting = (!is_arff).then_some(layout.dialect.delimiter);
        self.text.parse(blocks, quoting, parse, |mut block, lines| {
            grid.append(&mut block, lines)?;
            block.cells.clear();
            spare().push(block.cells);
            Ok(())
        })
    }
}
