//! What the reader decided or left out, for the caller to put into words.

use rosenblatt_text::{Message, Part, message};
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
    /// Its heading, which may be blank.
    pub(crate) fn title(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// Its name in a file that has a header, where a heading may be blank.
    pub(crate) fn heading(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("column{}", self.number))
    }
}

impl Part for ColumnName {
    fn to_message(&self) -> Message {
        match &self.name {
            Some(name) => message!("column {} ({})", "第 {} 列（{}）", self.number, quoted(name)),
            None => message!("column {}", "第 {} 列", self.number),
        }
    }
}

/// Where the labels came from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum LabelPlace {
    /// A column of the data.
    Column(ColumnName),
    /// A file of their own.
    File {
        /// Without its folder.
        name: String,
    },
    /// Each DATA argument is one class.
    Arguments,
}

/// Something about the reading that the user should be told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Note {
    /// The workbook has several sheets, and this one was read. `--sheet` picks another.
    SheetChosen { sheet: String, others: Vec<String> },
    /// The totals row of a workbook's table is no sample.
    TotalsLeftOut { row: usize },
    /// The text is not UTF-8. `--encoding` overrides the guess.
    Encoding { name: &'static str },
    /// Lines that are neither the header nor rows. Those `above` the table are titles and the like.
    LinesPassedOver { above: usize, comments: usize, empty: usize },
    /// Lines that go on with a quoted cell from the line before.
    LinesJoined { lines: usize },
    /// Numbers were read with a decimal comma. `--decimal` overrides it.
    DecimalComma,
    /// The label was not found by name, and is not last or not the only column that could be it.
    /// `--label` picks another.
    LabelGuessed { column: ColumnName },
    /// A column that only identifies rows is no feature. `--features` keeps it.
    IdLeftOut { column: ColumnName },
    /// A column spells out the same classes as the label does, in 0s and 1s, so it is no feature.
    SiblingLeftOut { column: ColumnName },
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
    /// Missing values were filled in, as `--missing fill` or the model asks.
    MissingFilled { values: usize },
    /// Rows of weight zero were left out.
    ZeroWeightDropped { rows: usize },
    /// Rows outside `--classes` were left out.
    OtherClassesDropped { rows: usize },
    /// Values had more digits than a double keeps, and were read as the nearest doubles.
    Rounded { values: usize },
    /// Values were typed as fractions. Some are no decimals if they are `rounded`.
    Fractions { values: usize, rounded: bool },
    /// Rows hold a category that the model never saw, such as `example`; it counts as none.
    UnseenCategory { column: ColumnName, example: String, rows: usize },
    /// LIBSVM values whose index the model never saw were passed over.
    UnseenIndices { values: usize },
}
