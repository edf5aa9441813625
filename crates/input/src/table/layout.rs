//! The shape of a table, and the parser that follows it.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::contents::require_numbers;
use crate::error::{listed, quoted, refuse};
use crate::grid::Grid;
use crate::limits::COLUMNS;
use crate::text::TextStream;
use crate::text::cells::Dialect;
use crate::text::number::DecimalStyle;
use crate::text::records::{Comment, Records, comment};
use crate::vocabulary::{Vocabulary, is_missing, is_sheet_error, printable};
use crate::{ColumnName, Error, Result};

pub(crate) struct Layout {
    pub dialect: Dialect,
    pub style: DecimalStyle,
    pub columns: Vec<ColumnName>,
    pub has_header: bool,
    /// A sheet leaves out the empty cells at the end of a row.
    pub is_sheet: bool,
    /// Whether the first column holds words, which may start with a comment mark.
    pub starts_with_words: bool,
    /// The first rows' cells, for guesses that must be made before the rest is read.
    pub sample: Vec<Vec<String>>,
    /// What ARFF says that each column holds. Empty for other formats.
    pub declared: Vec<Declared>,
}

pub(crate) enum Declared {
    Numbers,
    OneOf(Vocabulary),
    Anything,
}

/// The columns that are worth storing.
pub(crate) struct StoredColumns {
    pub columns: Vec<ColumnName>,
    wanted: Vec<bool>,
}

impl StoredColumns {
    pub fn new(layout: &Layout, wanted: impl FnMut(usize) -> bool) -> Self {
        let wanted: Vec<_> = (0..layout.columns.len()).map(wanted).collect();
        let columns = layout.columns.iter().filter(|column| wanted[column.number - 1]);
        Self { columns: columns.cloned().collect(), wanted }
    }

    pub fn slot(&self, column: usize) -> usize {
        self.columns.partition_point(|stored| stored.number <= column)
    }
}

/// Numbers a row of headings. Repeats become `a (2)`, so that each name means one column.
pub(super) fn name_columns(headings: impl IntoIterator<Item = String>) -> Vec<ColumnName> {
    let mut seen = HashMap::default();
    let column = |(at, heading): (usize, String)| {
        let heading = printable(&heading);
        let name = (!heading.is_empty()).then(|| {
            match *seen.entry(heading.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => heading,
                count => format!("{heading} ({count})"),
            }
        });
        ColumnName { number: at + 1, name }
    };
    headings.into_iter().enumerate().map(column).collect()
}

pub(super) fn too_wide() -> Error {
    Error::new(format!("the table is past the limit of {COLUMNS} columns; save it as LIBSVM"))
}

/// The numbers that `3` or `2-5` stands for.
pub(crate) fn range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
}

impl Layout {
    pub fn is_nominal(&self, column: usize) -> bool {
        matches!(self.declared.get(column), Some(Declared::OneOf(_)))
    }

    /// A column's cells in the sample.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().filter_map(move |row| row.get(column)).map(String::as_str)
    }

    /// The same, missing values aside.
    pub fn sampled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells(column).filter(|cell| !is_missing(cell))
    }

    pub fn headings(&self) -> Vocabulary {
        Vocabulary::of(self.columns.iter().filter(|_| self.has_header).map(ColumnName::heading))
    }

    /// The columns, from 0, that a flag's names, numbers and ranges stand for.
    pub fn find_all(&self, flag: &str, names: &[String]) -> Result<Vec<usize>> {
        let (headings, width) = (OnceCell::new(), self.columns.len());
        let mut found = Vec::new();
        for name in names {
            let headings = headings.get_or_init(|| self.headings());
            let numbers = headings.find(name).map(|at| at + 1..=at + 1).or_else(|| range(name));
            match numbers.filter(|numbers| *numbers.start() >= 1 && *numbers.end() <= width) {
                Some(numbers) => found.extend(numbers.map(|number| number - 1)),
                None if self.has_header => refuse!(
                    "{flag} names {}, but there is no such column; \
                     give a number from 1 to {width} or one of {}",
                    quoted(name),
                    listed(headings.names().iter().map(quoted))
                ),
                None => refuse!(
                    "{flag} names {}, but the file has no header; give a number from 1 to {width}",
                    quoted(name)
                ),
            }
        }
        Ok(found)
    }

    pub fn find_one(&self, flag: &str, name: &Option<String>) -> Result<Option<usize>> {
        match self.find_all(flag, name.as_slice())?[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            _ => refuse!("{flag} takes one column, not a range"),
        }
    }

    /// Reads up to `blocks` blocks of the text.
    pub fn read<'a>(
        &self,
        text: &mut TextStream,
        stored: &'a StoredColumns,
        blocks: usize,
    ) -> Result<Grid<'a>> {
        let mut grid = Grid::new(&stored.columns);
        // Fresh memory for each block would cost half as many page faults again as the grid does.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let parse = |records: &mut Records| {
            let mut block = Grid::new(&stored.columns);
            block.cells = spare().pop().unwrap_or_default();
            self.parse_block(records, &stored.wanted, &mut block).map(|()| block)
        };
        text.parse(blocks, self.dialect.quoting(), parse, |mut block, lines| {
            grid.append(&mut block, lines)?;
            block.cells.clear();
            spare().push(block.cells);
            Ok(())
        })?;
        require_declared(&grid, &self.declared)?;
        Ok(grid)
    }

    fn parse_block(&self, records: &mut Records, wanted: &[bool], grid: &mut Grid) -> Result<()> {
        for record in records {
            if !self.dialect.is_blank(record.text) && !self.is_comment(record.text) {
                self.parse_row(record.text, wanted, grid)
                    .map_err(|error| error.at_line(record.line))?;
                grid.lines.push(record.line);
            }
        }
        Ok(())
    }

    #[inline]
    fn parse_row(&self, record: &[u8], wanted: &[bool], grid: &mut Grid) -> Result<()> {
        if self.dialect.arff && record.trim_ascii_start().starts_with(b"{") {
            refuse!("this is a sparse ARFF row; save the data as LIBSVM, or as dense ARFF");
        }
        let (mark, start) = (self.style.byte(), grid.cells.len());
        let mut cells = self.dialect.cells(record);
        let mut column = 0;
        loop {
            column += cells.plain_numbers(mark, &wanted[column..], &mut grid.cells);
            let Some(&wanted) = wanted.get(column) else { break };
            let bytes = match cells.next() {
                Some(cell) if cell.broken => {
                    let message = format!(
                        "the quotes around {} do not pair up; close them, and write a quote \
                         inside a cell twice",
                        quoted(&cell.bytes)
                    );
                    return Err(Error::new(message).in_column(&self.columns[column]));
                }
                Some(cell) => cell.bytes,
                None if self.is_sheet => Default::default(),
                None => return Err(self.wrong_width(record)),
            };
            if wanted {
                grid.push(grid.cells.len() - start, &bytes, self.style)?;
            }
            column += 1;
        }
        if cells.all(|cell| cell.is_empty()) { Ok(()) } else { Err(self.wrong_width(record)) }
    }

    #[inline]
    fn is_comment(&self, record: &[u8]) -> bool {
        match comment(record) {
            Comment::No => false,
            Comment::Surely => true,
            Comment::Perhaps => {
                let mut cells = self.dialect.cells(record);
                let first = cells.next().map(|cell| cell.text()).unwrap_or_default();
                let is_row = cells.count() + 1 >= self.columns.len();
                !(is_row && (self.starts_with_words || is_sheet_error(&first)))
            }
        }
    }

    #[cold]
    fn wrong_width(&self, record: &[u8]) -> Error {
        let (found, width) = (self.dialect.cells(record).count(), self.columns.len());
        let values = if found == 1 { "value" } else { "values" };
        Error::new(format!(
            "{} has {found} {values}, but the table has {width} columns; \
             correct the line, start it with # to pass over it, or check --delimiter",
            quoted(record)
        ))
    }
}

/// Refuses a value that its column's declaration rules out.
fn require_declared(grid: &Grid, declared: &[Declared]) -> Result<()> {
    for (slot, column) in grid.columns.iter().enumerate() {
        match declared.get(column.number - 1) {
            Some(Declared::Numbers) => require_numbers(grid, slot)?,
            Some(Declared::OneOf(values)) => {
                grid.codes(slot, 0..grid.rows(), |row| {
                    let text = grid.text(row, slot);
                    if is_missing(&text) || values.find(&text).is_some() {
                        return Ok(0);
                    }
                    let message = format!(
                        "{} is not among the declared values {}; correct it or the declaration",
                        quoted(text),
                        listed(values.names().iter().map(quoted))
                    );
                    Err(grid.fault(row, slot, message))
                })?;
            }
            _ => {}
        }
    }
    Ok(())
}
