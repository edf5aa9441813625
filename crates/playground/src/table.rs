//! Samples as the page holds them.

use std::fmt;

use itertools::Itertools;
use rosenblatt::{Matrix, Samples};
use rosenblatt_input::{Dataset, Fraction, ReadOptions, read_bytes};
use rosenblatt_runner::{Data, Result};
use rosenblatt_text::number::exact;
use rosenblatt_text::{Names, message, refuse};
use serde::{Deserialize, Serialize};

use crate::limits::{self, within};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub features: Vec<String>,
    /// Some may have no samples.
    pub classes: Vec<String>,
    /// Each sample's features, and then its class's place among `classes`.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Number(f64),
    /// One that no decimal equals, such as `1/3`.
    Fraction(String),
}

impl Cell {
    /// `cleared` is the value times its column's common denominator.
    fn of(value: f64, cleared: f64) -> Self {
        if value == cleared || cleared.fract() != 0.0 {
            return Self::Number(value);
        }
        let (above, below) = (cleared as i64, (cleared / value).round() as i64);
        let divisor = num_integer::gcd(above, below);
        let text = format!("{}/{}", above / divisor, below / divisor);
        let is_needed = |it: Fraction| it.value() == value && !it.is_decimal();
        if Fraction::parse(&text).is_some_and(is_needed) {
            Self::Fraction(text)
        } else {
            Self::Number(value)
        }
    }

    fn value(&self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Fraction(text) => Fraction::parse(text).map(Fraction::value),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => f.write_str(&exact(*value)),
            Self::Fraction(text) => f.write_str(text),
        }
    }
}

impl Table {
    pub fn of(dataset: &Dataset) -> Result<Self> {
        let (samples, matrix) = (&dataset.samples, dataset.samples.matrix());
        check_size(samples.rows(), samples.features(), samples.classes())?;
        let cleared = dataset.without_fractions.as_ref().unwrap_or(matrix);
        let row = |row: usize| {
            let cell = |column| Cell::of(matrix.row(row).get(column), cleared.row(row).get(column));
            let class = Cell::Number(samples.labels()[row].into());
            (0..samples.features()).map(cell).chain([class]).collect()
        };
        let rows = (0..samples.rows()).map(row).collect();
        Ok(Self { features: dataset.features(), classes: dataset.classes().into(), rows })
    }

    /// Puts the classes that are among `first` before the others, and in that order.
    pub fn order_classes(&mut self, first: &[String]) {
        let place = |class: &String| first.iter().position(|it| it == class).unwrap_or(usize::MAX);
        let order = (0..self.classes.len()).sorted_by_key(|&at| place(&self.classes[at]));
        let order = order.collect_vec();
        for class in self.rows.iter_mut().filter_map(|row| row.last_mut()) {
            let moved = order.iter().take_while(|&&old| *class != Cell::Number(old as f64));
            *class = Cell::Number(moved.count() as f64);
        }
        self.classes = order.iter().map(|&old| self.classes[old].clone()).collect();
    }

    /// The samples, in the classes that have any, as a file of them would be read. `None` until
    /// there are two such classes.
    pub fn data(&self) -> Result<Option<Data<'static>>> {
        let (features, classes) = (self.features.len(), self.classes.len());
        check_size(self.rows.len(), features, classes)?;
        let is_class = |label: f64| label.fract() == 0.0 && (0.0..classes as f64).contains(&label);
        let (mut values, mut labels) = (Vec::<f64>::new(), Vec::new());
        for (row, number) in self.rows.iter().zip(1..) {
            let row: Option<Vec<f64>> = row.iter().map(Cell::value).collect();
            let Some(row) = row.filter(|row| row.len() == features + 1 && is_class(row[features]))
            else {
                refuse!(
                    "sample {number} needs {features} numbers and a class; the address may have been cut short",
                    "第 {number} 个样本需要 {features} 个数值和一个类别；网址可能不完整"
                );
            };
            values.extend(&row[..features]);
            labels.push(row[features] as usize);
        }
        let used = labels.iter().copied().sorted().dedup().collect_vec();
        if used.len() < 2 {
            return Ok(None);
        }
        let labels = labels.iter().map(|label| used.partition_point(|it| it < label) as u32);
        let labels = labels.collect_vec();
        let samples = Samples::new(Matrix::dense(values, features)?, labels, used.len())?;
        let classes = used.iter().map(|&class| self.classes[class].clone()).collect_vec();
        let data = Data::new(samples, Names::new(&self.features, &classes));
        Ok(Some(Data { without_fractions: self.without_fractions()?, ..data }))
    }

    /// The reader's exact stand-in for rows that hold fractions, on which a verdict is confirmed.
    fn without_fractions(&self) -> Result<Option<Matrix<'static>>> {
        if self.rows.iter().flatten().all(|cell| matches!(cell, Cell::Number(_))) {
            return Ok(None);
        }
        let text = self.rows.iter().map(|row| row.iter().join(",")).join("\n");
        let options = ReadOptions { header: Some(false), ..in_columns(self.features.len()) };
        Ok(read_bytes("samples", text.as_bytes(), &options)?.without_fractions)
    }
}

/// Options that leave nothing to guess: a header, then rows of so many features and a class.
pub fn in_columns(features: usize) -> ReadOptions {
    ReadOptions {
        header: Some(true),
        features: vec![format!("1-{features}")],
        label: Some((features + 1).to_string()),
        ..ReadOptions::default()
    }
}

fn check_size(rows: usize, features: usize, classes: usize) -> Result<()> {
    within(rows, limits::ROWS, message!("samples", "样本"))?;
    within(features, limits::FEATURES, message!("features", "特征"))?;
    within(rows * features, limits::VALUES, message!("values", "数值"))?;
    within(classes, limits::CLASSES, message!("classes", "类别"))
}
