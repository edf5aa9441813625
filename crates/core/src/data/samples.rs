//! Labelled rows.

use std::sync::Arc;

use crate::data::survey::Survey;
use crate::options::Range;
use crate::{Error, Matrix, Result, wording};

/// Finite rows, each with a class and optionally a weight. A clone shares the original's memory.
///
/// Classes are numbered from 0. With two classes, **class 0 is the positive one**.
#[derive(Debug, Clone)]
pub struct Samples<'a> {
    pub(crate) matrix: Matrix<'a>,
    labels: Arc<Vec<u32>>,
    classes: usize,
    weights: RowWeights,
    /// The weights before any class's factor, where that acts on the class's own line alone.
    weights_among_rest: RowWeights,
    /// The weights before any class's factor.
    pub(crate) own_weights: RowWeights,
    pub(crate) survey: Survey,
}

/// `None` if they are all 1.
type RowWeights = Option<Arc<Vec<f64>>>;

fn row_weights(weights: Vec<f64>) -> RowWeights {
    weights.iter().any(|&weight| weight != 1.0).then(|| weights.into())
}

impl<'a> Samples<'a> {
    /// Rows with one label each, below `classes`. A class may have no rows.
    pub fn new(matrix: Matrix<'a>, labels: Vec<u32>, classes: usize) -> Result<Self> {
        let rows = matrix.rows();
        if rows == 0 || rows > u32::MAX as usize {
            let most = u32::MAX;
            return Err(Error::Shape(wording!(
                "there are {rows} rows; give from 1 to {most}",
                "共有 {rows} 行；行数应在 1 到 {most} 之间"
            )));
        }
        if labels.len() != rows {
            return Err(unlabelled(rows, labels.len()));
        }
        if classes < 2 {
            let legal = wording!("at least 2", "至少是 2");
            return Err(Error::bad_value(wording!("classes", "类别数"), classes, legal));
        }
        if let Some(label) = labels.iter().max().filter(|&&label| label as usize >= classes) {
            let legal = wording!("below {classes}", "小于 {classes}");
            return Err(Error::bad_value(wording!("label", "类别标签"), label, legal));
        }
        let survey = Survey::of(&matrix)?;
        let labels = labels.into();
        Ok(Self {
            matrix,
            labels,
            classes,
            weights: None,
            weights_among_rest: None,
            own_weights: None,
            survey,
        })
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
            return Err(Error::Shape(wording!(
                "there are {rows} rows but {given} sample weights",
                "共有 {rows} 行，却有 {given} 个样本权重"
            )));
        }
        if let Some(bad) = weights.iter().find(|weight| !(weight.is_finite() && **weight > 0.0)) {
            let what = wording!("sample weight", "样本权重");
            return Err(Error::bad_value(what, bad, Range::Positive.wording()));
        }
        self.weights = row_weights(weights);
        self.own_weights = self.weights.clone();
        self.weights_among_rest = self.weights.clone();
        Ok(self)
    }

    /// Multiplies each row's weight by its class's factor; call it after
    /// [`with_weights`](Self::with_weights).
    ///
    /// When each of several classes is trained against the rest, a class's factor acts on its own
    /// line alone, as in scikit-learn. Only then does a factor of 0 leave rows to learn from.
    pub fn with_class_weights(mut self, factors: Vec<f64>) -> Result<Self> {
        if factors.len() != self.classes {
            let (what, all) =
                (wording!("the number of class weights", "类别权重的个数"), self.classes);
            return Err(Error::bad_value(what, factors.len(), wording!("{all}", "是 {all}")));
        }
        let legal =
            |factor: f64| factor.is_finite() && (factor > 0.0 || factor == 0.0 && self.classes > 2);
        if let Some(bad) = factors.iter().find(|&&factor| !legal(factor)) {
            let what = wording!("class weight", "类别权重");
            return Err(Error::bad_value(what, bad, Range::Positive.wording()));
        }
        let weight = |row: usize| self.weight(row) * factors[self.labels[row] as usize];
        self.weights = row_weights((0..self.rows()).map(weight).collect());
        if self.classes == 2 {
            self.weights_among_rest = self.weights.clone();
        }
        Ok(self)
    }

    /// The chosen rows, with their labels and weights. No value is copied.
    pub fn subset(&self, rows: &[usize]) -> Result<Self> {
        self.labelling(self.matrix.subset(rows), rows)
    }

    /// A copy of the chosen rows, with their labels and weights.
    pub fn select(&self, rows: &[usize]) -> Result<Samples<'static>> {
        self.labelling(self.matrix.select(rows), rows)
    }

    fn labelling<'m>(&self, matrix: Matrix<'m>, rows: &[usize]) -> Result<Samples<'m>> {
        let chosen = |all: &RowWeights| {
            all.as_ref().and_then(|all| row_weights(rows.iter().map(|&row| all[row]).collect()))
        };
        let (weights, weights_among_rest) =
            (chosen(&self.weights), chosen(&self.weights_among_rest));
        let labels = rows.iter().map(|&row| self.labels[row]).collect();
        let own_weights = chosen(&self.own_weights);
        Ok(Samples {
            weights,
            weights_among_rest,
            own_weights,
            ..Samples::new(matrix, labels, self.classes)?
        })
    }

    /// The same labels and weights on other values of as many rows.
    pub fn with_matrix(&self, matrix: Matrix<'a>) -> Result<Self> {
        let (rows, labels) = (matrix.rows(), self.rows());
        if rows != labels {
            return Err(unlabelled(rows, labels));
        }
        Ok(Self { survey: Survey::of(&matrix)?, matrix, ..self.clone() })
    }

    /// The rows.
    pub fn matrix(&self) -> &Matrix<'a> {
        &self.matrix
    }

    /// Each row's class.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Each row's weight, with its class's factor, unless they are all 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref().map(Vec::as_slice)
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
        sign(self.labels[row] as usize == class)
    }

    #[inline(always)]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// A row's weight in the line of `class` against the rest.
    #[inline(always)]
    pub(crate) fn weight_in_line(&self, row: usize, class: usize) -> f64 {
        let own = self.labels[row] as usize == class;
        let weights = if own { &self.weights } else { &self.weights_among_rest };
        weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// Every weight that a row has in any line, apart from 1.
    pub(crate) fn all_weights(&self) -> impl Iterator<Item = &[f64]> {
        self.weights.iter().chain(&self.weights_among_rest).map(|weights| &weights[..])
    }
}

/// ±1 from a table. Classes come in no order, so a branch here would be mispredicted half the time.
#[inline(always)]
pub(crate) fn sign(is_positive: bool) -> f64 {
    static SIGNS: [f64; 2] = [-1.0, 1.0];
    SIGNS[usize::from(is_positive)]
}

fn unlabelled(rows: usize, labels: usize) -> Error {
    Error::Shape(wording!(
        "there are {rows} rows but {labels} labels",
        "共有 {rows} 行，却有 {labels} 个类别标签"
    ))
}
