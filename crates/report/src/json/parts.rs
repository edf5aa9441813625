//! What several results hold: numbers, lists, working, and the keys about the data.

use std::collections::BTreeMap;

use rosenblatt::{Quantity, Question, Worked};
use rosenblatt_input::{LabelPlace, Note};
use rosenblatt_runner::Data;
use rosenblatt_text::number::exact;
use rosenblatt_text::{Lang, Names};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use crate::Narrator;

/// A number in full, with no `.0` if it is whole and no negative zero.
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}

/// A list of such numbers.
#[derive(Debug, Clone, Copy)]
pub struct Numbers<'a>(pub &'a [f64]);

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(Number))
    }
}

/// One list as it is, and several as a list of lists.
pub struct Lists<T>(pub Vec<T>);

impl<T: Serialize> Serialize for Lists<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}

/// A decimal, which may have more digits than a double.
pub fn decimal(digits: impl ToString) -> Box<RawValue> {
    RawValue::from_string(digits.to_string()).expect("a decimal prints as a JSON number")
}

pub fn row_numbers(rows: &[usize], names: &Names) -> Vec<usize> {
    rows.iter().map(|&row| names.row(row)).collect()
}

/// Each piece of working as rows of text: fractions, or else decimals in full.
pub type Working = BTreeMap<String, Vec<Vec<String>>>;

pub fn working(pieces: &[Worked]) -> Option<Working> {
    let text = |it: &Quantity| it.fraction.clone().unwrap_or_else(|| exact(it.value));
    let row = |row: &Vec<Quantity>| row.iter().map(text).collect();
    let piece = |it: &Worked| (it.symbol.to_string(), it.rows.iter().map(row).collect());
    (!pieces.is_empty()).then(|| pieces.iter().map(piece).collect())
}

/// The features' names, made as they are written, since there may be millions.
struct Features<'a>(&'a Data<'a>);

impl Serialize for Features<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Data { samples, names, .. } = self.0;
        serializer.collect_seq((0..samples.features()).map(|index| names.feature(index)))
    }
}

/// The keys that are about the data.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct About<'a> {
    data: &'a str,
    rows: usize,
    features: Option<Features<'a>>,
    terms: Option<Vec<String>>,
    classes: &'a [String],
    label: Option<&'a LabelPlace>,
    notes: Option<&'a [Note]>,
}

impl<'a> About<'a> {
    /// With no question, there are no weights for names to go with.
    pub fn new(data: &'a Data, question: Option<Question>) -> Self {
        let curved = question.filter(|question| question.degree > 1);
        Self {
            data: &data.name,
            rows: data.samples.rows(),
            features: question.map(|_| Features(data)),
            terms: curved.map(|it| Narrator::of(data, Lang::En).terms(it).factors()),
            classes: &data.names.classes,
            label: data.label.as_ref(),
            notes: Some(&data.notes[..]).filter(|notes| !notes.is_empty()),
        }
    }
}
