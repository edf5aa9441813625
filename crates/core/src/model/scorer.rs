//! Prediction from weights that stay where they are.

use super::basis::Basis;
use super::exact::{ExactScorer, NO_LINE, Scoring};
use super::line::Line;
use super::predict::Predictor;
use super::{require_finite_weight, require_length, require_lists};
use crate::kernel::support::Support;
use crate::{Error, Matrix, Options, Result, Ties, wording};

/// Predicts as a [`Model`](crate::Model) does, from weights that it only borrows.
///
/// ```
/// use rosenblatt::{Matrix, Options, Scorer};
///
/// let scorer = Scorer::new([(-0.3, &[0.1, 0.2][..])], 2, &Options::default())?;
/// assert_eq!(scorer.predict(&Matrix::from_rows(&[[1.0, 1.0], [2.0, 1.0]])?)?, [1, 0]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scorer<'a> {
    pub(super) basis: Basis,
    pub(super) lines: Vec<Line<'a>>,
    pub(super) ties_positive: bool,
}

impl<'a> Scorer<'a> {
    /// From each list's bias and its other weights, for rows with `inputs` values. It takes its
    /// degree and ties from `options`.
    pub fn new(
        lists: impl IntoIterator<Item = (f64, &'a [f64])>,
        inputs: usize,
        options: &Options,
    ) -> Result<Self> {
        let basis = Basis::new(inputs, options.degree)?;
        let lines = Vec::from_iter(lists.into_iter().map(Line::of_parts));
        require_lists(lines.len())?;
        for line in &lines {
            require_length(1 + line.slopes.len(), basis.terms().saturating_add(1))?;
            [line.bias, line.steepest].into_iter().try_for_each(require_finite_weight)?;
        }
        Ok(Self { basis, lines, ties_positive: options.ties == Ties::Positive })
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.lines.len().max(2)
    }

    /// See [`Model::predict`](crate::Model::predict).
    pub fn predict(&self, matrix: &Matrix) -> Result<Vec<u32>> {
        let by_kernel = |support: &Support, lines: &[Scoring]| {
            support.classes(lines, self.ties_positive, matrix)
        };
        self.apply(matrix, by_kernel, |predictor| predictor.classes())
    }

    /// See [`Model::scores`](crate::Model::scores).
    pub fn scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        self.apply(matrix, |support, lines| support.scores(lines, matrix), |it| it.scores())
    }

    pub(super) fn exact_scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        let by_kernel = |support: &Support, lines: &[Scoring]| {
            let mut scores = support.scores(lines, matrix)?;
            for (at, score) in scores.iter_mut().enumerate() {
                let (line, row) = (lines[at % lines.len()], matrix.row(at / lines.len()));
                *score = support.gap([line, NO_LINE], 0.0, row).0;
            }
            Ok(scores)
        };
        self.apply(matrix, by_kernel, |predictor| predictor.exact_scores())
    }

    fn apply<T>(
        &self,
        matrix: &Matrix,
        by_kernel: impl Fn(&Support, &[Scoring]) -> Result<Vec<T>>,
        by_terms: impl Fn(&Predictor) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let (given, wanted) = (matrix.columns(), self.basis.inputs());
        if given != wanted {
            return Err(Error::Shape(wording!(
                "the rows have {given} features, but the model was trained on {wanted}",
                "这些样本有 {given} 个特征，而模型是用 {wanted} 个特征训练的"
            )));
        }
        let Self { basis, lines, ties_positive } = self;
        if let Basis::Kernel(support) = basis {
            return by_kernel(support, &Vec::from_iter(lines.iter().map(Line::parts)));
        }
        basis.map(matrix, |terms| {
            let exact = &ExactScorer::new(terms);
            by_terms(&Predictor { lines, ties_positive: *ties_positive, exact })
        })
    }
}
