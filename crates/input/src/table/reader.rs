//! One table from its files: a file with labels, a file and its labels, or a file for each class.

use super::arff;
use super::label_file::LabelFile;
use super::layout::{Holds, Layout, Origin, StoredColumns};
use super::part::Part;
use crate::grid::Grid;
use crate::text::OtherLines;
use crate::vocabulary::Vocabulary;
use crate::{ColumnName, LabelPlace, Note, Result, fill, workbook};

/// Labels that are not in the rows. They become the table's last column.
pub(crate) enum GivenLabels<'a> {
    ByFile(Vec<String>),
    Listed(Box<LabelFile<'a>>),
}

pub(crate) struct TableReader<'a> {
    /// Of the whole table.
    pub layout: Layout,
    parts: Vec<Part<'a>>,
    given: Option<(GivenLabels<'a>, LabelPlace)>,
    notes: Vec<Note>,
}

impl<'a> TableReader<'a> {
    pub fn new(
        parts: Vec<Part<'a>>,
        given: Option<(GivenLabels<'a>, LabelPlace)>,
        notes: Vec<Note>,
    ) -> Result<Self> {
        let first = parts.iter().find(|part| part.layout.has_header).unwrap_or(&parts[0]);
        parts.iter().try_for_each(|part| part.require_columns_of(first))?;
        let mut layout = first.layout.clone();
        if let Some((labels, _)) = &given {
            let (name, holds) = match labels {
                GivenLabels::ByFile(names) => (None, Holds::OneOf(Vocabulary::of(names).into())),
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
        let labels = match &self.given {
            Some((GivenLabels::Listed(file), _)) => Some(&file.part),
            _ => None,
        };
        for Part { text, .. } in labels.into_iter().chain(&self.parts) {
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
                    for row in start..grid.rows() {
                        grid.put_word(row, label, &names[at])?;
                    }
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
