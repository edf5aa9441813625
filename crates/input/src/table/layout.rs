//! The shape of a table, and which of its columns are stored.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;
use rosenblatt_text::number::half_width;
use rosenblatt_text::{Message, message, refuse};

use crate::error::{listed, quoted};
use crate::limits::COLUMNS;
use crate::text::{DecimalStyle, Wanted};
use crate::vocabulary::{Vocabulary, is_missing, printable};
use crate::{ColumnName, Delimiter, Error, ReadOptions, Result};

/// What a table's text was made from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Text,
    /// A sheet leaves out the empty cells at the end of a row.
    Sheet,
    Arff,
    /// Typed points have no header and no ids.
    Typed,
}

#[derive(Clone)]
pub(crate) struct Layout {
    pub origin: Origin,
    pub delimiter: Delimiter,
    pub style: DecimalStyle,
    pub columns: Vec<ColumnName>,
    pub has_header: bool,
    /// Whether the last column is not the file's, but holds labels that were given apart.
    pub has_given_labels: bool,
    /// Whether a file of labels could be given, as it cannot with content in memory.
    pub may_open_files: bool,
    /// The first rows' cells, for guesses that must be made before the rest is read.
    pub sample: Arc<[Vec<String>]>,
    /// What each column holds: as ARFF declares, or else by the look of the first rows.
    pub holds: Vec<Holds>,
    /// More spellings of a missing value.
    pub na: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Holds {
    Numbers,
    /// Declared names, which stand as they are however alike they look.
    OneOf(Box<Vocabulary>),
    Anything,
}

/// The columns that are worth storing.
pub(crate) struct StoredColumns {
    pub columns: Vec<ColumnName>,
    /// For each of the table's columns.
    pub wanted: Vec<Wanted>,
    /// For each slot, the names that the file or a model has settled for it.
    pub names: Vec<Option<Vocabulary>>,
}

impl StoredColumns {
    /// `known` gives a model's names for a column.
    pub fn new(
        layout: &Layout,
        is_wanted: impl Fn(usize) -> bool,
        known: impl Fn(usize) -> Option<Vocabulary>,
    ) -> Self {
        let mut wanted = vec![Wanted::No; layout.columns.len()];
        let (mut columns, mut names) = (Vec::new(), Vec::new());
        for column in (0..wanted.len()).filter(|&column| is_wanted(column)) {
            let settled = layout.declared(column).cloned().or_else(|| known(column));
            let needs_text = settled.as_ref().is_some_and(Vocabulary::needs_text);
            wanted[column] = if needs_text { Wanted::Name } else { Wanted::Value };
            columns.push(layout.columns[column].clone());
            names.push(settled);
        }
        Self { columns, wanted, names }
    }

    /// Where a column that is stored is.
    pub fn slot(&self, column: usize) -> usize {
        self.columns.partition_point(|stored| stored.number <= column)
    }

    /// The vocabulary to number a slot's words in.
    pub fn vocabulary(&self, slot: usize, options: &ReadOptions) -> Vocabulary {
        self.names[slot].clone().unwrap_or_else(|| Vocabulary::new(options.keep_case))
    }
}

/// Numbers a row of headings. Repeats become `a (2)`, so that each name means one column.
pub(super) fn name_columns(headings: impl IntoIterator<Item = String>) -> Vec<ColumnName> {
    let mut seen = HashMap::default();
    let column = |(at, heading): (usize, String)| {
        let heading = printable(&heading);
        let count = *seen.entry(heading.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = |it| if count == 1 { it } else { format!("{it} ({count})") };
        let name = Some(heading).filter(|it| !it.is_empty()).map(name);
        ColumnName { number: at + 1, name }
    };
    headings.into_iter().enumerate().map(column).collect()
}

pub(super) fn too_wide() -> Error {
    Error::new(message!(
        "the table is past the limit of {COLUMNS} columns; save it as LIBSVM",
        "表格超过了 {COLUMNS} 列的上限；请另存为 LIBSVM 格式"
    ))
}

/// The numbers that `3` or `2-5` stands for.
pub(crate) fn range(text: &str) -> Option<RangeInclusive<usize>> {
    let text = &half_width(text);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
}

impl Layout {
    pub fn declared(&self, column: usize) -> Option<&Vocabulary> {
        if let Holds::OneOf(names) = &self.holds[column] { Some(names) } else { None }
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        matches!(self.holds[column], Holds::Numbers)
    }

    /// The column of labels, if the user has said which it is.
    pub fn stated_label(&self, options: &ReadOptions) -> Result<Option<usize>> {
        match self.has_given_labels {
            true => Ok(Some(self.columns.len() - 1)),
            false => self.find_one("label", &options.label),
        }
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
    pub fn find_all(&self, setting: &str, names: &[String]) -> Result<Vec<usize>> {
        let (headings, width) = (LazyCell::new(|| self.headings()), self.columns.len());
        let mut found = Vec::new();
        for name in names {
            let numbers = headings.find(name).map(|at| at + 1..=at + 1).or_else(|| range(name));
            match numbers.filter(|numbers| *numbers.start() >= 1 && *numbers.end() <= width) {
                Some(numbers) => found.extend(numbers.map(|number| number - 1)),
                None if self.has_header => refuse!(
                    "{} names {}, but there is no such column; give a number from 1 to {width} \
                     or one of {}",
                    "{} 指定了 {}，但没有这一列；请给出 1 到 {width} 之间的列号，或列名 {} 之一",
                    Message::flag(setting),
                    quoted(name),
                    listed(headings.names().iter().map(quoted))
                ),
                None => refuse!(
                    "{} names {}, but the file has no header; give a number from 1 to {width}",
                    "{} 指定了 {}，但文件没有表头；请给出 1 到 {width} 之间的列号",
                    Message::flag(setting),
                    quoted(name)
                ),
            }
        }
        Ok(found)
    }

    pub fn find_one(&self, setting: &str, name: &Option<String>) -> Result<Option<usize>> {
        match self.find_all(setting, name.as_slice())?[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            _ => refuse!(
                "{} takes one column, not a range",
                "{} 只能是一列，不能是一个范围",
                Message::flag(setting)
            ),
        }
    }
}
