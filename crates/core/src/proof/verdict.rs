//! The question of separability, and its two answers.

use std::fmt;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::table::Recipes;
use crate::data::terms::{Terms, zeros};
use crate::{Decimal, Options};

/// What kind of boundary may separate the classes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question {
    /// Whether it may miss the origin.
    pub bias: bool,
    /// The degree of the [`Polynomial`](crate::Polynomial) features; 1 for a straight line.
    pub degree: u32,
}

impl Default for Question {
    fn default() -> Self {
        Self { bias: true, degree: 1 }
    }
}

impl From<&Options> for Question {
    fn from(options: &Options) -> Self {
        Self { bias: options.bias, degree: options.degree }
    }
}

/// Whether a class can be separated from the rest, with the proof.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    /// These weights do it.
    Separable(Separator),
    /// These rows prevent it.
    NotSeparable(Witness),
}

impl Verdict {
    /// Whether the answer is yes.
    pub fn is_separable(&self) -> bool {
        matches!(self, Self::Separable(_))
    }

    /// With a zero for each empty column that the search left out.
    pub(crate) fn widened(self, terms: &Terms) -> Self {
        match self {
            Self::Separable(separator) => Self::Separable(separator.widened(terms)),
            Self::NotSeparable(witness) => Self::NotSeparable(witness.widened(terms)),
        }
    }
}

/// Weights that give a·y > 0 on every row, exactly.
#[derive(Debug, Clone, PartialEq)]
pub struct Separator {
    /// Bias first, if there is one. Usually short; a tiny gap can need more digits than a double
    /// has.
    pub weights: Vec<Decimal>,
}

impl Separator {
    /// The nearest doubles, which are the same numbers if they have at most fifteen digits.
    pub fn to_f64(&self) -> Vec<f64> {
        // Zeros that are not written take no memory.
        let mut doubles = zeros(self.weights.len());
        let used = doubles.iter_mut().zip(&self.weights).filter(|(_, weight)| !weight.is_zero());
        used.for_each(|(double, weight)| *double = weight.to_f64());
        doubles
    }

    pub(crate) fn widened(self, terms: &Terms) -> Self {
        Self { weights: terms.widened(self.weights, Decimal::zeros) }
    }
}

/// Rows whose samples y add up to zero with positive weights. No a can then make every a·y positive.
///
/// An [exact](Self::is_exact) witness has at most d + 2 rows, none spare. On wide data that takes long
/// to find, so [`Options::proof`] may allow one with more rows and no multipliers. Its weights cancel
/// only nearly, but a rigorous bound has shown that some positive weights cancel exactly.
#[derive(Debug, Clone, PartialEq)]
pub struct Witness {
    /// The rows, in rising order.
    pub rows: Vec<usize>,
    /// Their weights, to the nearest double. Each class's add up to 1; with no bias, all of them do.
    pub weights: Vec<f64>,
    /// The weighted sum of either class's rows, to the nearest double: a point in both convex hulls
    /// (with no bias, both cones). Empty under a rule with one score a class.
    pub point: Vec<f64>,
    /// Under a rule with one score a class, the class that each row's own must outscore; so
    /// weighted, these demands cancel. Otherwise empty.
    pub rivals: Vec<usize>,
    /// Integers in exact proportion to the weights, if the witness is exact.
    pub multipliers: Vec<Natural>,
    pub(crate) denominator: UBig,
    pub(crate) identical: bool,
    /// What the bound needs to know of columns that depend on others.
    pub(crate) recipes: Recipes,
}

impl Witness {
    pub(crate) fn bounded(
        rows: Vec<usize>,
        weights: Vec<f64>,
        point: Vec<f64>,
        recipes: Recipes,
    ) -> Self {
        let (rivals, multipliers, denominator) = Default::default();
        Self { rows, weights, point, rivals, multipliers, denominator, identical: false, recipes }
    }

    /// Whether it is the small kind, with exact weights.
    pub fn is_exact(&self) -> bool {
        !self.multipliers.is_empty()
    }

    /// The exact weights in lowest terms, such as `1/2`. They can run to thousands of digits.
    pub fn fractions(&self) -> Vec<String> {
        let fraction =
            |part: &Natural| RBig::from_parts(part.0.clone().into(), self.denominator.clone());
        self.multipliers.iter().map(|part| fraction(part).to_string()).collect()
    }

    /// Whether this is just two equal rows with different labels.
    pub fn is_identical_pair(&self) -> bool {
        self.identical
    }

    pub(crate) fn widened(mut self, terms: &Terms) -> Self {
        if !self.point.is_empty() {
            self.point = terms.widened(self.point, zeros);
        }
        self
    }
}

/// A positive whole number of any length. It prints in full.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Natural(pub(crate) UBig);

impl Natural {
    /// Its bytes, the least significant first.
    pub fn to_le_bytes(&self) -> Box<[u8]> {
        self.0.to_le_bytes()
    }
}

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
