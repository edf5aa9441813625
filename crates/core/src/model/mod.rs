//! What training leaves behind, and prediction.

mod basis;
pub(crate) mod exact;
mod highest;
pub(crate) mod line;
pub(crate) mod predict;
pub(crate) mod scorer;
mod stored;

use std::sync::Arc;

use crate::kernel::Likeness;
use crate::kernel::expansion::expansion;
use crate::kernel::support::Support;
use crate::{Decimal, Error, Kernel, Matrix, Options, Result, Samples, Ties, wording};
use basis::Basis;
use line::{Line, largest};
use scorer::Scorer;

/// Gives a row one score for two classes, or one for each class. A score is a list of weights times
/// terms that the model makes of the row, so ask the model for it instead of working it out.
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
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    basis: Basis,
    bias: bool,
    ties_positive: bool,
    weights: Vec<Vec<f64>>,
}

impl Model {
    /// A model of rows with `inputs` values, taking its bias, degree and ties from `options`.
    pub fn new(weights: Vec<Vec<f64>>, inputs: usize, options: &Options) -> Result<Self> {
        let basis = Basis::new(inputs, options.degree)?;
        let ties_positive = options.ties == Ties::Positive;
        Self { basis, bias: options.bias, ties_positive, weights }.checked()
    }

    /// A model in the dual form of `options`. Each list has the bias, if there is one, and then αt
    /// for each of `rows`. Rows that no list uses are not kept.
    pub fn with_kernel(
        mut weights: Vec<Vec<f64>>,
        rows: &Matrix,
        options: &Options,
    ) -> Result<Self> {
        options.validate()?;
        let is_whole = |it: &Likeness| {
            it.kernel != Kernel::Linear && (it.kernel != Kernel::Gauss || options.gamma.is_some())
        };
        let Some(likeness) = Likeness::new(options, rows.columns()).filter(is_whole) else {
            return Err(Error::Shape(wording!(
                "a kernel model needs poly, hermite, or gauss with its γ",
                "核模型的核函数必须是 poly、hermite，或给定了 γ 的 gauss"
            )));
        };
        let first = usize::from(options.bias);
        weights.iter().try_for_each(|list| check_list(list, first + rows.rows()))?;
        let mut used = Vec::from_iter(
            (0..rows.rows()).filter(|row| weights.iter().any(|list| list[first + row] != 0.0)),
        );
        // No list may be empty.
        used.extend((used.is_empty() && rows.rows() > 0).then_some(0));
        for list in &mut weights {
            *list = list[..first]
                .iter()
                .chain(used.iter().map(|row| &list[first + row]))
                .copied()
                .collect();
        }
        Self::on_support(weights, Support::new(likeness, rows, &used)?.into(), options)
    }

    pub(crate) fn on_support(
        weights: Vec<Vec<f64>>,
        support: Arc<Support>,
        options: &Options,
    ) -> Result<Self> {
        let ties_positive = options.ties == Ties::Positive;
        Self { basis: Basis::Kernel(support), bias: options.bias, ties_positive, weights }.checked()
    }

    /// Of a model in the dual form: the kernel, its γ if it has one, and the rows that the weights
    /// after the bias belong to.
    pub fn kernel(&self) -> Option<(Kernel, Option<f64>, &Matrix<'static>)> {
        let Basis::Kernel(support) = &self.basis else { return None };
        let Likeness { kernel, gamma, .. } = support.likeness;
        Some((kernel, (kernel == Kernel::Gauss).then_some(gamma), &support.rows))
    }

    /// One list of a small `poly` or `hermite` model, multiplied out: each term's factors, as
    /// [`Polynomial::terms`](crate::Polynomial::terms) lists them, with its coefficient.
    pub fn expansion(&self, list: usize) -> Option<Vec<(Vec<usize>, Decimal)>> {
        let Basis::Kernel(support) = &self.basis else { return None };
        expansion(support, Line::new(self.weights.get(list)?, self.bias).parts())
    }

    /// The same kind of model with the weights of an [`Update`](crate::Update): one line, which
    /// calls its class 0 and the rest 1, or each class's list in turn.
    pub fn with_weights(&self, weights: &[f64]) -> Result<Self> {
        let weights = weights.chunks(self.width()).map(<[f64]>::to_vec).collect();
        Self { basis: self.basis.clone(), weights, ..*self }.checked()
    }

    fn width(&self) -> usize {
        self.basis.terms().saturating_add(self.bias.into())
    }

    fn checked(mut self) -> Result<Self> {
        let width = self.width();
        require_lists(self.weights.len())?;
        for list in &mut self.weights {
            check_list(list, width)?;
            // Only a −0 is written over, so that the zeros of empty columns stay untouched memory.
            if list.iter().fold(0, |signs, weight| signs | weight.to_bits()) >> 63 == 1 {
                let is_negative_zero = |weight: &&mut f64| weight.to_bits() == (-0f64).to_bits();
                list.iter_mut().filter(is_negative_zero).for_each(|weight| *weight = 0.0);
            }
        }
        Ok(self)
    }

    /// Whether the boundary between two classes is flat, with a weight for each input.
    pub fn is_linear(&self) -> bool {
        matches!(self.basis, Basis::Inputs(_))
    }

    /// The lists of weights, each with its bias first if there is one.
    pub fn weights(&self) -> &[Vec<f64>] {
        &self.weights
    }

    /// The same lists, without a copy.
    pub fn into_weights(self) -> Vec<Vec<f64>> {
        self.weights
    }

    /// How many values a row has, before any polynomial features.
    pub fn inputs(&self) -> usize {
        self.basis.inputs()
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.weights.len().max(2)
    }

    /// Whether each list begins with a bias.
    pub fn bias(&self) -> bool {
        self.bias
    }

    /// The degree of the polynomial features or of the kernel; 1 for none.
    pub fn degree(&self) -> u32 {
        match &self.basis {
            Basis::Products(polynomial) => polynomial.degree,
            Basis::Kernel(support) => support.likeness.degree,
            Basis::Inputs(_) => 1,
        }
    }

    /// Whether a score of exactly 0 means the positive class.
    pub fn ties_positive(&self) -> bool {
        self.ties_positive
    }

    /// Each row's class: 0 for a positive score, or with several classes the highest scorer, the
    /// first on a tie.
    pub fn predict(&self, matrix: &Matrix) -> Result<Vec<u32>> {
        self.scorer().predict(matrix)
    }

    /// Each row's score under each list of weights, in row order. Signs are exact.
    pub fn scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        self.scorer().scores(matrix)
    }

    /// As [`scores`](Self::scores), but under each list of each of many
    /// [`Update`](crate::Update)s' weights in turn. The rows' terms are made only once.
    pub fn scores_under(&self, all: &[&[f64]], matrix: &Matrix) -> Result<Vec<f64>> {
        let lists = || all.iter().flat_map(|weights| weights.chunks(self.width()));
        lists().try_for_each(|list| check_list(list, self.width()))?;
        self.scorer_of(lists()).scores(matrix)
    }

    /// As [`scores`](Self::scores), but calculated exactly and rounded once. Far slower.
    pub fn exact_scores(&self, matrix: &Matrix) -> Result<Vec<f64>> {
        self.scorer().exact_scores(matrix)
    }

    /// How many samples get the wrong class.
    pub fn errors(&self, samples: &Samples) -> Result<usize> {
        let predicted = self.predict(samples.matrix())?;
        Ok(predicted.iter().zip(samples.labels()).filter(|(got, want)| got != want).count())
    }

    /// What predicts with these weights.
    pub fn scorer(&self) -> Scorer<'_> {
        self.scorer_of(self.weights.iter().map(Vec::as_slice))
    }

    fn scorer_of<'w>(&self, lists: impl Iterator<Item = &'w [f64]>) -> Scorer<'w> {
        let lines = lists.map(|list| Line::new(list, self.bias)).collect();
        Scorer { basis: self.basis.clone(), lines, ties_positive: self.ties_positive }
    }
}

fn check_list(list: &[f64], width: usize) -> Result<()> {
    require_length(list.len(), width)?;
    require_finite_weight(largest(list))
}

fn require_lists(lists: usize) -> Result<()> {
    if matches!(lists, 0 | 2) {
        let legal = wording!(
            "1 for two classes, or else one for each class",
            "是 1（两类时），或与类别数相同"
        );
        return Err(Error::bad_value(
            wording!("the number of weight lists", "权向量的个数"),
            lists,
            legal,
        ));
    }
    Ok(())
}

fn require_length(length: usize, width: usize) -> Result<()> {
    if length != width {
        let what = wording!("the number of weights", "权值的个数");
        return Err(Error::bad_value(what, length, wording!("{width}", "是 {width}")));
    }
    Ok(())
}

fn require_finite_weight(weight: f64) -> Result<()> {
    if !weight.is_finite() {
        let what = wording!("a weight", "有一个权值");
        return Err(Error::bad_value(what, weight, wording!("finite", "是有限的数")));
    }
    Ok(())
}
