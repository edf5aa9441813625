//! What the reader decided or left out, for the caller to put into words.

use std::fmt;

use serde::Serialize;

use crate::error::quoted;

/// A column as the user knows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ColumnName {
    /// Its place in the file, from 1.
    pub number: usize,
    /// Its heading, if it has one.
    pub name: Option<String>,
}

impl ColumnName {
    /// Its name in a file that has a header, where a heading may be blank.
    pub(crate) fn heading(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("column{}", self.number))
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "column {}", self.number)?;
        self.name.iter().try_for_each(|name| write!(f, " ({})", quoted(name)))
    }
}

/// Something about the reading that the user should be told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Note {
    /// The workbook has several sheets, and this one was read. `--sheet` picks another.
    SheetChosen { sheet: String, others: Vec<String> },
    /// Lines above the data that are neither the header nor comments, such as a title.
    LinesSkipped { lines: usize },
    /// Numbers were read with a decimal comma. `--decimal` overrides it.
    DecimalComma,
    /// The label is not the last column and was not found by name. `--label` picks another.
    LabelGuessed { column: ColumnName },
    /// A column that only identifies rows is no feature. `--features` keeps it.
    IdLeftOut { column: ColumnName },
    /// A column has a heading and no values.
    EmptyLeftOut { column: ColumnName },
    /// A column holds the same word in every row, so it tells nothing.
    ConstantLeftOut { column: ColumnName },
    /// A column of words became one 0/1 feature for each of its categories.
    OneHot { column: ColumnName, categories: usize },
    /// Spellings that differ only in case, spacing or Unicode form were read as `kept`.
    Merged { column: ColumnName, kept: String, spellings: Vec<String> },
    /// Rows with a missing value were left out, as `--missing drop` asks.
    MissingDropped { rows: usize },
    /// Rows of weight zero were left out.
    ZeroWeightDropped { rows: usize },
    /// Rows outside `--classes` were left out.
    OtherClassesDropped { rows: usize },
    /// Values had more digits than a double keeps, and were read as the nearest doubles.
    Rounded { values: usize },
    /// Rows hold a category that the model never saw, such as `example`; it counts as none.
    UnseenCategory { column: ColumnName, example: String, rows: usize },
    /// LIBSVM values whose index the model never saw were passed over.
    UnseenIndices { values: usize },
}
