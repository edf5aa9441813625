//! Labelled rows.

use crate::survey::Survey;
use crate::{Error, Matrix, Result};

/// Finite rows, each with a class and optionally a weight.
///
/// Classes are numbered from 0. With two classes, **class 0 is the positive one**.
#[derive(Debug, Clone)]
pub struct Samples<'a> {
    matrix: Matrix<'a>,
    labels: Vec<u32>,
    classes: usize,
    weights: Option<Vec<f64>>,
    pub(crate) survey: Survey,
}

impl<'a> Samples<'a> {
    /// Rows with one label each, below `classes`. A class may have no rows.
    pub fn new(matrix: Matrix<'a>, labels: Vec<u32>, classes: usize) -> Result<Self> {
        let rows = matrix.rows();
        if rows == 0 || rows > u32::MAX as usize {
            return Err(Error::Shape(format!(
                "there are {rows} rows; give from 1 to {}",
                u32::MAX
            )));
        }
        if labels.len() != rows {
            return Err(Error::Shape(format!("there are {rows} rows but {} labels", labels.len())));
        }
        if classes < 2 {
            return Err(Error::bad_option("classes", classes, "at least 2"));
        }
        if let Some(label) = labels.iter().max().filter(|&&label| label as usize >= classes) {
            return Err(Error::bad_option("label", label, format!("below {classes}")));
        }
        let survey = Survey::of(&matrix)?;
        Ok(Self { matrix, labels, classes, weights: None, survey })
    }

    /// Two classes from their rows, the positive ones first.
    ///
    /// ```
    /// let xor = rosenblatt::Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]])?;
    /// assert_eq!(xor.labels(), [0, 0, 1, 1]);
    /// # Ok::<(), rosenblatt::Error>(())
    /// ```
    pub fn two_classes<R: AsRef<[f64]>>(positive: &[R], negative: &[R]) -> Result<Self> {
        let rows: Vec<&[f64]> = positive.iter().chain(negative).map(AsRef::as_ref).collect();
        let labels = (0..rows.len()).map(|row| u32::from(row >= positive.len())).collect();
        Self::new(Matrix::from_rows(&rows)?, labels, 2)
    }

    /// Scales each row's corrections by a positive weight. A row of no weight should be left out.
    pub fn with_weights(mut self, weights: Vec<f64>) -> Result<Self> {
        if weights.len() != self.rows() {
            let (rows, given) = (self.rows(), weights.len());
            return Err(Error::Shape(format!("there are {rows} rows but {given} sample weights")));
        }
        if let Some(bad) = weights.iter().find(|weight| !(weight.is_finite() && **weight > 0.0)) {
            return Err(Error::bad_option("sample weight", bad, "a positive number"));
        }
        self.weights = weights.iter().any(|&weight| weight != 1.0).then_some(weights);
        Ok(self)
    }

    /// A copy of the chosen rows, with their labels and weights.
    pub fn select(&self, rows: &[usize]) -> Result<Samples<'static>> {
        let labels = rows.iter().map(|&row| self.labels[row]).collect();
        Samples::new(self.matrix.select(rows), labels, self.classes)?
            .with_weights(rows.iter().map(|&row| self.weight(row)).collect())
    }

    /// The rows.
    pub fn matrix(&self) -> &Matrix<'a> {
        &self.matrix
    }

    /// Each row's class.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Each row's weight, unless they are all 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// How many features a row has.
    pub fn features(&self) -> usize {
        self.matrix.columns()
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// +1 if the row belongs to `class`, otherwise −1.
    #[inline(always)]
    pub fn sign(&self, row: usize, class: usize) -> f64 {
        if self.labels[row] as usize == class { 1.0 } else { -1.0 }
    }

    #[inline(always)]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }
}
