//! What "separable" is worth. With few rows and many features, almost any labels are.

use serde::Serialize;

use crate::data::columns::Columns;
use crate::{Matrix, Polynomial, Question, Samples};

/// Textbook exercises have fewer features than this, and are not about chance.
const MANY_FEATURES: usize = 10;
const WORTH_SAYING: f64 = 0.1;

/// Reasons not to make much of a class being separable from the rest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Caveats {
    /// How likely coin-flip labels are to be separable too, if that is one in ten or more.
    pub chance: Option<f64>,
    /// The first of many features that separates the class alone.
    pub lone_feature: Option<usize>,
    /// How likely it is that some feature would do that if the labels were shuffled.
    pub lone_chance: Option<f64>,
}

impl Caveats {
    /// For a class that is separable. There are none with fewer than ten weights.
    ///
    /// ```
    /// use rosenblatt::{Caveats, Question, Samples};
    ///
    /// let samples = Samples::two_classes(&[[1.0; 12]], &[[0.0; 12], [0.5; 12]])?;
    /// let caveats = Caveats::of(&samples, 0, Question::default());
    /// assert_eq!((caveats.chance, caveats.lone_feature), (Some(1.0), Some(0)));
    /// # Ok::<(), rosenblatt::Error>(())
    /// ```
    pub fn of(samples: &Samples, class: usize, question: Question) -> Self {
        let (rows, features) = (samples.rows(), samples.features());
        if features < MANY_FEATURES && (question.degree == 1 || rows < 2 * MANY_FEATURES) {
            return Self::default();
        }
        let (own, rest): (Vec<_>, Vec<_>) =
            (0..rows).partition(|&row| samples.sign(row, class) > 0.0);
        let (mut columns, own) = (ranges(samples.matrix(), [&own, &rest]), own.len());
        columns.retain(|(_, [own, rest])| own[0].min(rest[0]) < own[1].max(rest[1]));
        let terms = Polynomial::new(columns.len().max(1), question.degree);
        let weights = terms.map_or(usize::MAX, |it| it.outputs() + usize::from(question.bias));
        let chance = chance_of_separable(rows, weights);

        let apart = columns.iter().filter(|(_, [own, rest])| own[1] < rest[0] || rest[1] < own[0]);
        let is_telling = features >= MANY_FEATURES && (1..rows).contains(&own);
        let lone_feature = apart.map(|&(column, _)| column).min().filter(|_| is_telling);
        Self {
            chance: (weights >= MANY_FEATURES && chance >= WORTH_SAYING).then_some(chance),
            lone_feature,
            lone_chance: lone_feature.map(|_| chance_of_a_lone_feature(rows, own, columns.len())),
        }
    }
}

/// The share of all labellings that so many weights can separate (Cover, 1965). It is exact for rows
/// in general position, and otherwise an upper bound.
fn chance_of_separable(rows: usize, weights: usize) -> f64 {
    if rows <= weights {
        return 1.0;
    }
    // Σ C(rows − 1, k) / 2^(rows − 1) over k below the weights, with powers of two kept apart.
    let (mut term, mut sum, mut halvings) = (1.0, 0.0, rows - 1);
    for k in 0..weights {
        sum += term;
        term *= (rows - 1 - k) as f64 / (k + 1) as f64;
        if term > 1e200 {
            (term, sum) = (libm::scalbn(term, -500), libm::scalbn(sum, -500));
            halvings -= 500;
        }
    }
    libm::scalbn(sum, -(halvings.min(5000) as i32)).min(1.0)
}

/// A class's rows are a column's highest or its lowest in two of all the ways to place them.
fn chance_of_a_lone_feature(rows: usize, own: usize, columns: usize) -> f64 {
    let one_way: f64 =
        (0..own.min(rows - own)).map(|k| (k + 1) as f64 / (rows - k) as f64).product();
    -libm::expm1(columns as f64 * libm::log1p(-(2.0 * one_way).min(1.0)))
}

/// Each column that may be in use, with its lowest and highest value in these two sets of rows.
fn ranges(matrix: &Matrix, sides: [&[usize]; 2]) -> Vec<(usize, [[f64; 2]; 2])> {
    let narrowed = matrix.without_empty_columns([]);
    let rows = narrowed.as_ref().map_or(matrix, |(rows, _)| rows);
    let sides = sides.map(|side| Columns::of(&rows.subset(side)));
    let column = |at: usize| narrowed.as_ref().map_or(at, |(_, kept)| kept[at] as usize);
    let ends = |at: usize| sides.each_ref().map(|side| [side.low[at], side.high[at]]);
    (0..rows.columns()).map(|at| (column(at), ends(at))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_those_counted_by_hand() {
        // Fourteen of the sixteen ways to label a square's corners; and half, at twice the weights.
        assert_eq!(chance_of_separable(4, 3), 0.875);
        assert!((chance_of_separable(20_000, 10_000) - 0.5).abs() < 1e-9);
        assert_eq!(chance_of_separable(1_000_000, 400), 0.0);
        assert!((chance_of_a_lone_feature(4, 2, 2) - 5.0 / 9.0).abs() < 1e-12);
    }
}
