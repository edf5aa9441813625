//! What the user calls the columns, classes and rows.

use crate::number::{subscript, superscript};

/// Names for a set of samples. Whatever is left empty is numbered from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Names {
    /// One name for each feature.
    pub features: Vec<String>,
    /// In place of those names, the index of the first: LIBSVM's features are `x0` or `x1` onwards,
    /// and may be millions.
    pub first_index: Option<usize>,
    /// One label for each class.
    pub classes: Vec<String>,
    /// Each sample's row number as the user knows it, which differs from its place once rows have
    /// been dropped or held out.
    pub rows: Vec<usize>,
    /// Whether these are only the rows for training, others having been held out.
    pub held_out: bool,
}

impl Names {
    /// Names for the features and classes of samples whose rows are numbered in order.
    pub fn new<S: ToString>(features: &[S], classes: &[S]) -> Self {
        let owned = |names: &[S]| names.iter().map(S::to_string).collect();
        Self { features: owned(features), classes: owned(classes), ..Self::default() }
    }

    /// The names of some of the samples, which keep their row numbers.
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        Self { rows: rows.iter().map(|&row| self.row(row)).collect(), ..self.clone() }
    }

    /// The name of a feature.
    pub fn feature(&self, index: usize) -> String {
        match (self.features.get(index), self.first_index) {
            (Some(name), _) => name.clone(),
            (None, Some(first)) => format!("x{}", first + index),
            (None, None) => format!("x{}", subscript(index + 1)),
        }
    }

    /// The label of a class.
    pub fn class(&self, index: usize) -> String {
        self.classes.get(index).cloned().unwrap_or_else(|| (index + 1).to_string())
    }

    /// The number by which the user knows a sample.
    pub fn row(&self, index: usize) -> usize {
        self.rows.get(index).copied().unwrap_or(index + 1)
    }

    /// The name of a product of features, as listed by `rosenblatt::Polynomial::terms`.
    ///
    /// ```
    /// let names = rosenblatt_text::Names::new(&["u", "v"], &[]);
    /// assert_eq!(names.term(&[0, 0, 1]), "u²·v");
    /// ```
    pub fn term(&self, factors: &[usize]) -> String {
        let powers = factors.chunk_by(|a, b| a == b).map(|same| match same.len() {
            1 => self.feature(same[0]),
            power => self.feature(same[0]) + &superscript(power),
        });
        powers.collect::<Vec<_>>().join("·")
    }
}
