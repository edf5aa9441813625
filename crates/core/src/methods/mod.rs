//! The methods, as a textbook gives them.
//!
//! A [`Method`] says when a row is corrected and by how much, and the loops in [`passes`] apply it.
//! It sees the weights only through the small traits here, so the same page runs on the plain
//! arithmetic in `rule` and on the vector code in `accelerator`.

pub(crate) mod one_score_a_class;
pub(crate) mod passes;
pub(crate) mod perceptron;

use std::cmp::Ordering;

/// A rule for correcting weights of the kind `W`.
pub(crate) trait Method<W> {
    type Correction: Correction;

    /// What a row calls for, or `None` if it passes.
    fn correction(&self, weights: &W, row: usize) -> Option<Self::Correction>;
}

/// Runs an expression with the method that some options name. It lists them all.
macro_rules! with_method {
    ($options:expr, $lines:expr, $method:ident => $body:expr) => {
        if $lines == 1 {
            let $method = &$crate::methods::perceptron::Perceptron::new($options);
            $body
        } else {
            let $method = &$crate::methods::one_score_a_class::OneScoreAClass::new($options);
            $body
        }
    };
}
pub(crate) use with_method;

/// The weights a of one line, which sets one class against the rest.
pub(crate) trait OneLine {
    /// How a row's a·y compares with the margin.
    fn against_margin(&self, row: usize) -> Ordering;
    fn is_positive(&self, row: usize) -> bool;
}

/// A list of weights for each class.
pub(crate) trait Scores {
    fn classes(&self) -> usize;
    fn class_of(&self, row: usize) -> usize;
    /// Scores a row. The result tells how one class's score, less another's, compares with a bar.
    fn gaps(&self, row: usize) -> impl Fn(usize, usize, Bar) -> Ordering;
}

/// What a gap between two scores is compared with.
#[derive(Clone, Copy)]
pub(crate) enum Bar {
    Zero,
    Margin,
}

impl Bar {
    #[inline(always)]
    pub fn height(self, margin: f64) -> f64 {
        match self {
            Self::Zero => 0.0,
            Self::Margin => margin,
        }
    }
}

/// Weights that can be corrected.
pub(crate) trait Trainable {
    /// Adds the correction, times the step and the row's weight. `place` counts the visits before
    /// this one, for the sake of the mean weights.
    fn correct(&mut self, row: usize, correction: impl Correction, place: usize);

    /// A hint of the rows that come next.
    #[inline(always)]
    fn expect(&self, _rows: &[u32]) {}
}

/// So many times a row's y, or a list of classes, each with so many times the row's (1, x).
pub(crate) trait Correction {
    /// Each line to move, with its multiple of (1, x). `sign` is −1 for a row whose y is negated.
    fn by_line(self, sign: f64) -> impl Iterator<Item = (usize, f64)>;
}

impl Correction for f64 {
    #[inline(always)]
    fn by_line(self, sign: f64) -> impl Iterator<Item = (usize, f64)> {
        std::iter::once((0, sign * self))
    }
}

impl Correction for Vec<(usize, f64)> {
    #[inline(always)]
    fn by_line(self, _: f64) -> impl Iterator<Item = (usize, f64)> {
        self.into_iter()
    }
}

/// What a way of training allows. Ask this, instead of asking which way it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Supports {
    /// Rows are taken in turn and an update answers one of them, so `order` and `restart` matter.
    /// Otherwise an update answers a whole pass.
    pub row_order: bool,
    /// A pass is a sum over rows, so blocks of them on different machines make the very same run.
    pub sums_over_blocks: bool,
}
