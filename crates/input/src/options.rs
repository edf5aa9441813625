//! What the user says about a file. Whatever is left unsaid is worked out from the content.

use std::path::PathBuf;
use std::str::FromStr;

/// How to read a file. Each field is the command's flag of the same name, which errors mention.
///
/// A column is given by its name, its number from 1, or (in lists) a range such as `2-5`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadOptions {
    /// `--label COL`: the column of classes.
    pub label: Option<String>,
    /// `--labels FILE`: the labels, one a row, where the data has none.
    pub labels: Option<PathBuf>,
    /// The DATA arguments after the first. If there are any, each is one class.
    pub more_classes: Vec<PathBuf>,
    /// `--transpose`: the samples are columns.
    pub transpose: bool,
    /// `--features COLS`: use only these columns, in this order.
    pub features: Vec<String>,
    /// `--ignore COLS`: leave these columns out.
    pub ignore: Vec<String>,
    /// `--categorical COLS`: one-hot encode these columns even if they hold numbers.
    pub categorical: Vec<String>,
    /// `--weight COL`: the column of sample weights.
    pub weight: Option<String>,
    /// `--positive LABEL`: the positive class. Several other classes become one negative class.
    pub positive: Option<String>,
    /// `--classes A,B`: use only the rows of these classes.
    pub classes: Vec<String>,
    /// `--missing refuse|drop|fill`: what to do about a row with a missing value.
    pub missing: Missing,
    /// `--na WORDS`: more spellings of a missing value.
    pub na: Vec<String>,
    /// `--keep-case`: labels and categories that differ in case are different.
    pub keep_case: bool,
    /// `--sheet NAME`: the sheet of a workbook, by name or by number from 1.
    pub sheet: Option<String>,
    /// `--encoding NAME`: the text encoding, such as `gbk` or `utf-16le`.
    pub encoding: Option<String>,
    /// Whether the user reads Chinese, which tips a guess of the encoding toward GBK.
    pub prefers_chinese: bool,
    /// `--delimiter D`: what separates the cells.
    pub delimiter: Option<Delimiter>,
    /// `--decimal point|comma`: the decimal mark.
    pub decimal: Option<DecimalMark>,
    /// `--header yes|no`: whether the first row names the columns.
    pub header: Option<bool>,
    /// `--skip N`: lines to pass over before the table starts.
    pub skip: usize,
    /// `--first-index 0|1`: the LIBSVM index of the first feature.
    pub first_index: Option<u32>,
}

/// What to do about a row with a missing value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Missing {
    /// Stop, and name the cell.
    #[default]
    Refuse,
    /// Leave the row out, and count it.
    Drop,
    /// Use the column's median, or a category of its own. A row with no label is left out.
    Fill,
}

/// What separates the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    /// One ASCII character.
    Byte(u8),
    /// A run of spaces and tabs.
    Spaces,
    /// A full-width comma or semicolon, or a plain comma typed in its place.
    FullWidth,
}

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl FromStr for Missing {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "refuse" => Ok(Self::Refuse),
            "drop" => Ok(Self::Drop),
            "fill" => Ok(Self::Fill),
            _ => Err(()),
        }
    }
}

impl FromStr for Delimiter {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match (text, text.as_bytes()) {
            ("comma", _) => Ok(Self::Byte(b',')),
            ("semicolon", _) => Ok(Self::Byte(b';')),
            ("tab" | "\\t" | "\t", _) => Ok(Self::Byte(b'\t')),
            ("space" | " ", _) => Ok(Self::Spaces),
            ("，" | "；", _) => Ok(Self::FullWidth),
            (_, &[byte]) if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => {
                Ok(Self::Byte(byte))
            }
            _ => Err(()),
        }
    }
}

impl FromStr for DecimalMark {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(()),
        }
    }
}
