//! The methods, as a textbook gives them.
//!
//! A page says when a row is corrected and by how much, and the loops in [`passes`] apply it; or it
//! fits the weights at once. It sees them only through the small traits here, so the same page runs
//! on fractions, on the plain arithmetic in `rule`, and on the vector code in `accelerator`.

pub(crate) mod absolute;
pub(crate) mod dual;
pub(crate) mod fisher;
pub(crate) mod ho_kashyap;
pub(crate) mod lms;
pub(crate) mod mse;
pub(crate) mod one_score_a_class;
pub(crate) mod passes;
pub(crate) mod penalty;
pub(crate) mod perceptron;
pub(crate) mod relaxation;
pub(crate) mod soft_margin;

use std::cmp::Ordering;

use crate::data::number::Number;
use crate::{Method, Options, Worked};

/// The options that a method has a use for, by their fields' names. `limits` and `decay` each stand
/// for a few, and every method takes `seed`, `arithmetic` and `degree`.
pub(crate) type Takes = &'static [&'static str];

pub(crate) fn takes(options: &Options) -> Takes {
    match options.method {
        Method::Perceptron if options.kernel.is_some() => dual::TAKES,
        Method::Perceptron => perceptron::TAKES,
        Method::Absolute => absolute::TAKES,
        Method::Relaxation => relaxation::TAKES,
        Method::Lms => lms::TAKES,
        Method::Mse => mse::TAKES,
        Method::HoKashyap => ho_kashyap::TAKES,
        Method::Fisher => fisher::TAKES,
        Method::SoftMargin => soft_margin::TAKES,
    }
}

/// A row's share of the criterion that a method descends, or else of the perceptron's.
pub(crate) fn loss(
    options: &Options,
    row: usize,
    product: f64,
    squared_length: impl FnOnce() -> f64,
) -> f64 {
    match options.method {
        Method::Relaxation => relaxation::loss(options.margin - product, squared_length()),
        Method::Lms => (product - options.target(row)).powi(2),
        _ => (options.margin - product).max(0.0),
    }
}

/// A rule for correcting weights of the kind `W`.
pub(crate) trait Corrects<W> {
    type Correction;

    /// What a row calls for, or `None` if it passes.
    fn correction(&self, weights: &W, row: usize) -> Option<Self::Correction>;
}

/// Runs an expression with the perceptron's rule for so many lines.
macro_rules! with_perceptron {
    ($options:expr, $lines:expr, $rule:ident => $body:expr) => {
        if $lines == 1 {
            let $rule = &$crate::methods::perceptron::Perceptron::new($options);
            $body
        } else {
            let $rule = &$crate::methods::one_score_a_class::OneScoreAClass::new($options);
            $body
        }
    };
}

/// Runs an expression with the rule of a method that works on [`Measured`] weights.
macro_rules! with_measuring_rule {
    ($options:expr, $rule:ident => $body:expr) => {{
        use $crate::methods::{absolute, lms, perceptron, relaxation};
        match $options.method {
            $crate::Method::Absolute => {
                let $rule = &absolute::Absolute(perceptron::Perceptron::new($options));
                $body
            }
            $crate::Method::Relaxation => {
                let $rule = &relaxation::Relaxation;
                $body
            }
            _ => {
                let $rule = &lms::Lms;
                $body
            }
        }
    }};
}
pub(crate) use {with_measuring_rule, with_perceptron};

/// One line's weights, for a method that needs a·y itself and not only its side.
pub(crate) trait Measured {
    type Number: Number;

    fn product(&self, row: usize) -> Self::Number;
    /// ‖y‖².
    fn squared_length(&self, row: usize) -> Self::Number;
    fn margin(&self) -> Self::Number;
    fn target(&self, row: usize) -> Self::Number;
    fn is_positive(&self, row: usize) -> bool;
}

/// A run that diverges is shown up to corrections of this size, long before doubles overflow.
pub(crate) const RUNAWAY: f64 = 1e100;

#[inline(always)]
fn tame<N: Number>(correction: N) -> Option<N> {
    (correction.double().abs() < RUNAWAY).then_some(correction)
}

/// What a method that ends at once gives: lists with a place for the bias, and their working.
pub(crate) struct Fitted<N> {
    pub lists: Vec<Vec<N>>,
    pub working: Vec<Worked>,
}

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
pub(crate) trait Trainable<N> {
    /// Adds the correction, times the step and the row's weight. `place` counts the visits before
    /// this one, for the sake of the mean weights.
    fn correct(&mut self, row: usize, correction: impl Correction<N>, place: usize);

    /// Ends a visit, whether or not it made a correction.
    #[inline(always)]
    fn after_visit(&mut self) {}

    /// Whether to go on after that correction.
    #[inline(always)]
    fn goes_on(&mut self, _place: usize) -> bool {
        true
    }

    /// A hint of the rows that come next.
    #[inline(always)]
    fn expect(&mut self, _rows: &[u32]) {}
}

/// So many times a row's y, or a list of classes, each with so many times the row's (1, x).
pub(crate) trait Correction<N> {
    /// Each line to move, with its multiple of (1, x). `sign` is −1 for a row whose y is negated.
    fn by_line(self, sign: f64) -> impl Iterator<Item = (usize, N)>;
}

impl<N: Number> Correction<N> for N {
    #[inline(always)]
    fn by_line(self, sign: f64) -> impl Iterator<Item = (usize, N)> {
        std::iter::once((0, N::of(sign) * self))
    }
}

impl Correction<f64> for Vec<(usize, f64)> {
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
