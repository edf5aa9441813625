//! Fitted weights, and prediction.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::kernel::map_blocks;
use crate::score::Line;
use crate::{Error, Matrix, Options, Polynomial, Result, Samples, Ties, scoring};

/// Polynomial features are made for about this many values at a time.
const EXPANDED_AT_ONCE: usize = 1 << 22;

/// One list of weights for two classes, or one for each class.
///
/// Weights and values mean the decimals they print as, so a score that is 0 by hand is 0 here.
///
/// ```
/// use rosenblatt::{Matrix, Model, Options};
///
/// let model = Model::new(vec![vec![-0.3, 0.1, 0.2]], 2, &Options::default())?;
/// let rows = Matrix::from_rows(&[[1.0, 1.0], [2.0, 1.0]])?;
/// assert_eq!(model.scores(&rows)?[0], 0.0);
/// assert_eq!(model.predict(&rows)?, [1, 0]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Model {
    inputs: usize,
    degree: u32,
    bias: bool,
    ties_positive: bool,
    weights: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct Unchecked {
    inputs: usize,
    degree: u32,
    bias: bool,
    ties_positive: bool,
    weights: Vec<Vec<f64>>,
}

impl TryFrom<Unchecked> for Model {
    type Error = Error;

    fn try_from(stored: Unchecked) -> Result<Self> {
        let Unchecked { inputs, degree, bias, ties_positive, weights } = stored;
        let ties = if ties_positive { Ties::Positive } else { Ties::Mistake };
        Self::new(weights, inputs, &Options { degree, bias, ties, ..Options::default() })
    }
}

impl Model {
    /// A model of rows with `inputs` values, taking its bias, degree and ties from `options`.
    pub fn new(mut weights: Vec<Vec<f64>>, inputs: usize, options: &Options) -> Result<Self> {
        let &Options { degree, bias, ties, .. } = options;
        let width = Polynomial::new(inputs, degree)?.outputs().saturating_add(bias.into());
        if matches!(weights.len(), 0 | 2) {
            let legal = "1 for two classes, or else one for each class";
            return Err(Error::bad_option("the number of weight lists", weights.len(), legal));
        }
        if let Some(list) = weights.iter().find(|list| list.len() != width) {
            return Err(Error::bad_option("the number of weights", list.len(), width));
        }
        for weight in weights.iter_mut().flatten() {
            if !weight.is_finite() {
                return Err(Error::bad_option("a weight", weight, "finite"));
            }
            // No −0.
            *weight += 0.0;
        }
        Ok(Self { inputs, degree, bias, ties_positive: ties == Ties::Positive, weights })
    }

    /// The lists of weights, each with its bias first if there is one.
    pub fn weights(&self) -> &[Vec<f64>] {
        &self.weights
    }

    /// How many values a row has, before any polynomial features.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.weights.len().max(2)
    }

    /// Whether each list begins with a bias.
    pub fn bias(&self) -> bool {
        self.bias
    }

    /// The degree of the polynomial features; 1 for none.
    pub fn degree(&self) -> u32 {
        self.degree
    }

    /// Whether a score of exactly 0 means the positive class.
    pub fn ties_positive(&self) -> bool {
        self.ties_positive
    }

    /// Each row's class: 0 for a positive score, or with several classes the highest scorer, the
    /// first on a tie.
    pub fn predict(&self, matrix: &Matrix) -> Result<Vec<u32>> {
        self.map_rows(matrix, |lines, matrix, rows| {
            scoring::classes(lines, self.ties_positive, matrix, rows)
        })
    }

    /// Each row's score under each list of weights, in row order. Signs are exact.
    pub fn scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        self.map_rows(matrix, scoring::scores)
    }

    /// As [`scores`](Self::scores), but calculated exactly and rounded once. Far slower.
    pub fn exact_scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        self.map_rows(matrix, scoring::exact_scores)
    }

    /// How many samples get the wrong class.
    pub fn errors(&self, samples: &Samples) -> Result<usize> {
        let predicted = self.predict(samples.matrix())?;
        Ok(predicted.iter().zip(samples.labels()).filter(|(got, want)| got != want).count())
    }

    fn map_rows<T: Clone + Send>(
        &self,
        matrix: &Matrix,
        task: impl Fn(&[Line], &Matrix, Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        if matrix.columns() != self.inputs {
            let (given, wanted) = (matrix.columns(), self.inputs);
            return Err(Error::Shape(format!(
                "the rows have {given} features, but the model was trained on {wanted}"
            )));
        }
        let lines: Vec<_> = self.weights.iter().map(|list| Line::new(list, self.bias)).collect();
        let all_of = |matrix: &Matrix| {
            // A block is long enough to spread the cost of preparing every line for it.
            let work = matrix.mean_stored() * lines.len().isqrt() / 2;
            let blocks = map_blocks(matrix.rows(), work, |rows| task(&lines, matrix, rows));
            Ok(blocks.into_iter().collect::<Result<Vec<_>>>()?.concat())
        };
        if self.degree == 1 {
            return all_of(matrix);
        }
        let polynomial = Polynomial::new(self.inputs, self.degree)?;
        let at_once = (EXPANDED_AT_ONCE / polynomial.outputs()).max(1);
        let mut results = Vec::new();
        for first in (0..matrix.rows()).step_by(at_once) {
            let rows = first..matrix.rows().min(first + at_once);
            results.extend(all_of(&polynomial.expand_rows(matrix, rows)?)?);
        }
        Ok(results)
    }
}
