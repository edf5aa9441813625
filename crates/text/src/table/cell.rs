//! One cell, in each format.

use super::{Format, escape};
use crate::number::{count, exact, push_list, push_number, short, typeset};
use crate::phrase::{LONGEST_LIST, percent, push_vector};

/// What a table holds. Numbers are rounded for reading, and whole in CSV.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// Words, which stay words in every format.
    Text(String),
    /// Words that on a page lead to the element with this id.
    Link { text: String, id: String },
    /// A count.
    Count(u64),
    /// A number.
    Number(f64),
    /// The product a·y of a mistaken row, which a page marks.
    Mistake(f64),
    /// A fraction of 1, shown as a percentage.
    Share(f64),
    /// A number written out already, and not to be rounded.
    Digits(String),
    /// Numbers in brackets.
    Vector(Vec<f64>),
    /// A vector that rounding would spoil.
    WholeVector(Vec<f64>),
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Cell {
    /// Whether a vector of this length is shown whole.
    pub fn fits(length: usize) -> bool {
        length <= LONGEST_LIST
    }

    pub(super) fn words(&self) -> Option<&str> {
        let (Self::Text(text) | Self::Link { text, .. }) = self else { return None };
        Some(text)
    }

    /// Appends the cell in any format but CSV.
    pub(super) fn push(&self, line: &mut String, format: Format) {
        match (self, format) {
            (Self::Link { text, id }, Format::Html) => {
                let [text, id] = [text, id].map(|words| escape::words(words, format));
                line.push_str(&format!(r##"<a href="#{id}">{text}</a>"##));
            }
            (Self::Text(text) | Self::Link { text, .. }, _) => {
                line.push_str(&escape::words(text, format))
            }
            (_, Format::Html) => line.push_str(&typeset(&self.digits())),
            (_, Format::Latex) => line.push_str(&latex_math(&self.digits())),
            _ => self.push_digits(line),
        }
    }

    /// Appends `fields` fields of CSV.
    pub(super) fn push_csv(&self, line: &mut String, fields: usize) {
        let mut written = 1;
        match self {
            Self::Text(text) | Self::Link { text, .. } => line.push_str(&escape::csv(text)),
            Self::Count(value) => line.push_str(itoa::Buffer::new().format(*value)),
            Self::Digits(digits) => line.push_str(digits),
            Self::Number(value) | Self::Mistake(value) | Self::Share(value) => {
                push_number(line, *value, exact);
            }
            Self::Vector(values) | Self::WholeVector(values) => {
                push_list(line, values, ",", exact);
                written = values.len().max(1);
            }
        }
        line.extend((written..fields).map(|_| ','));
    }

    /// The numbers in full, if reading rounds them.
    pub(super) fn unrounded(&self) -> Option<String> {
        let Self::Vector(values) = self else { return None };
        let whole = Self::WholeVector(values.clone()).digits();
        (whole != self.digits()).then_some(whole)
    }

    pub fn digits(&self) -> String {
        let mut digits = String::new();
        self.push_digits(&mut digits);
        digits
    }

    fn push_digits(&self, line: &mut String) {
        match self {
            Self::Text(text) | Self::Link { text, .. } | Self::Digits(text) => line.push_str(text),
            Self::Count(value) => line.push_str(&count(*value)),
            Self::Number(value) | Self::Mistake(value) => push_number(line, *value, short),
            Self::Share(value) => line.push_str(&percent(*value)),
            Self::Vector(values) => push_vector(line, values, short),
            Self::WholeVector(values) => push_vector(line, values, exact),
        }
    }
}

fn latex_math(digits: &str) -> String {
    let number = |number: &str| {
        let number = number.replace(',', "{,}").replace('%', "\\%").replace('…', "\\ldots");
        let Some((mantissa, rest)) = number.split_once('e') else { return number };
        let power = rest.trim_end_matches(')');
        format!("{mantissa}\\times10^{{{power}}}{}", &rest[power.len()..])
    };
    format!("${}$", digits.split(", ").map(number).collect::<Vec<_>>().join(", "))
}
