//! The question of separability, and its two answers.

use dashu_int::UBig;
use dashu_ratio::RBig;
use rayon::prelude::*;

use crate::polynomial::expanded;
use crate::proof::Problem;
use crate::solver::Solver;
use crate::{Decimal, OnProgress, Options, Result, Samples};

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
        self.weights.iter().map(Decimal::to_f64).collect()
    }
}

/// At most d + 2 rows, none spare, whose samples y add up to zero with positive weights. No a can
/// then make every a·y positive.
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
    /// Integers in exact proportion to the weights.
    pub multipliers: Vec<UBig>,
    pub(crate) denominator: UBig,
    pub(crate) identical: bool,
}

impl Witness {
    /// The exact weights in lowest terms, such as `1/2`. They can run to thousands of digits.
    pub fn fractions(&self) -> Vec<String> {
        let fraction =
            |part: &UBig| RBig::from_parts(part.clone().into(), self.denominator.clone());
        self.multipliers.iter().map(|part| fraction(part).to_string()).collect()
    }

    /// Whether this is just two equal rows with different labels.
    pub fn is_identical_pair(&self) -> bool {
        self.identical
    }
}

/// Whether a line separates class 0 from the rest.
///
/// ```
/// use rosenblatt::{Samples, Verdict, check};
///
/// let xor = Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]])?;
/// let Verdict::NotSeparable(witness) = check(&xor)? else { unreachable!() };
/// assert_eq!(witness.point, [0.5, 0.5]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn check(samples: &Samples) -> Result<Verdict> {
    Solver::new(samples, true, None).decide(0)
}

/// One verdict for two classes; with more, one for each against the rest.
pub fn check_with(
    samples: &Samples,
    question: Question,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Verdict>> {
    let samples = expanded(samples, question.degree)?;
    let solver = Solver::new(&samples, question.bias, on_progress);
    match samples.classes() {
        2 => Ok(vec![solver.decide(0)?]),
        classes => (0..classes).into_par_iter().map(|class| solver.decide(class)).collect(),
    }
}

/// Whether a verdict on `class` against the rest holds. Every verdict that this crate returns has
/// passed the same check.
pub fn verify(samples: &Samples, class: usize, question: Question, verdict: &Verdict) -> bool {
    let Ok(samples) = expanded(samples, question.degree) else { return false };
    let problem = Problem { samples: &samples, class, bias: question.bias };
    match verdict {
        Verdict::Separable(Separator { weights }) => {
            weights.len() == samples.features() + usize::from(question.bias)
                && problem.failures(weights, &Decimal::ZERO).is_empty()
        }
        Verdict::NotSeparable(witness) => {
            problem.witness(witness.rows.clone(), witness.multipliers.clone()).as_ref()
                == Some(witness)
        }
    }
}
