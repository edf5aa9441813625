//! What a run returns.

use serde::Serialize;

use crate::{Arithmetic, Keep, Model, Options, Witness, Wording, Worked, wording};

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// The returned weights pass every row exactly.
    Separated,
    /// The method came to its own end, with weights that fail some row. Others might not.
    Fitted,
    /// A limit or an allowance ran out first.
    Limit,
    /// A witness proves that no weights pass every row.
    NotSeparable,
    /// A [`Watch`](crate::Watch) stopped the run.
    Stopped,
}

/// What ended the rule's work before a clean pass or a limit could.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum StoppedBy {
    /// The loss no longer fell by [`tol`](Options::tol).
    Loss,
    /// Accuracy on the rows that were held out no longer rose by it.
    Validation,
    /// The step had decayed until it could change no weight.
    Step,
}

/// Where a part stood at the end of a pass.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PassSummary {
    /// The work so far.
    pub counts: Counts,
    /// The length of the weights, less the bias.
    pub norm: f64,
    /// How many of those are not zero.
    pub nonzero: usize,
    /// The bias, or the first class's under a rule with one score a class.
    pub bias: f64,
    /// How far a·y fell short of the margin at an average visit. Only the single-sample perceptron
    /// has it, for one line with one step.
    pub loss: Option<f64>,
    /// The same with any penalty, which is what `tol` goes by.
    pub objective: Option<f64>,
    /// The accuracy that early stopping goes by.
    pub accuracy: Option<f64>,
}

/// Who reached the outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Finisher {
    /// The method itself.
    Perceptron,
    /// The separability solver, after the rule had its turn.
    Solver,
}

/// Where the returned weights come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    /// The rule's last weights.
    Last,
    /// The rule's pocket.
    Best,
    /// The mean of the rule's weights.
    Average,
    /// The solver: a soft-margin fit, or the separator of a proof.
    Solver,
    /// The solver: the widest separator, or one near it, with columns on one scale.
    Widest,
}

impl Source {
    /// Whether the weights are the solver's, and not the method's own.
    pub fn is_solvers(self) -> bool {
        matches!(self, Self::Solver | Self::Widest)
    }
}

impl From<Keep> for Source {
    fn from(keep: Keep) -> Self {
        match keep {
            Keep::Last => Self::Last,
            Keep::Best => Self::Best,
            Keep::Average => Self::Average,
        }
    }
}

/// Why a run was in floating point although that was not asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Inexact {
    /// Data, start, step, margin or sample weights need more than fifteen digits.
    LongDecimals,
    /// The step decays.
    Decay,
    /// The features are standardized.
    Standardized,
    /// The weights are penalised.
    Penalty,
    /// There is a stopping rule, and exact arithmetic was not asked for.
    Stopping,
    /// The run was exact for this many updates, and then the weights grew too long.
    Outgrown(u64),
    /// The same of a method that works in fractions.
    LongFractions(u64),
    /// The method works in fractions only on small tables.
    Large,
}

impl Inexact {
    /// The reason in both languages.
    pub fn wording(self) -> Wording {
        match self {
            Self::LongDecimals => wording!(
                "the data, start, step, margin and sample weights together need more than 15 \
                 digits",
                "数据与参数合计超过 15 位有效数字"
            ),
            Self::Decay => {
                wording!("a decaying step is not a short decimal", "衰减的步长不是短小数")
            }
            Self::Standardized => {
                wording!("standardized features are not short decimals", "标准化后的特征不是短小数")
            }
            Self::Penalty => wording!(
                "a penalty shrinks the weights at every visit",
                "正则项在每次检查时都会收缩权值"
            ),
            Self::Stopping => wording!(
                "a stopping rule makes scikit-learn's run, rounding included",
                "使用停止准则时，训练过程连同舍入都与 scikit-learn 一致"
            ),
            Self::Outgrown(update) => wording!(
                "the weights outgrow 15 digits after update {update}",
                "第 {update} 次修正后权值超过 15 位有效数字"
            ),
            Self::LongFractions(update) => wording!(
                "the fractions outgrow 90 digits after update {update}",
                "第 {update} 次修正后分数超过 90 位"
            ),
            Self::Large => {
                wording!("the table is too large to work in fractions", "数据太多，无法用分数计算")
            }
        }
    }
}

impl std::fmt::Display for Inexact {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.wording().fmt(formatter)
    }
}

impl std::error::Error for Inexact {}

/// The work that the rule did. The solver's work is never counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Corrections applied. A batch correction counts once.
    pub updates: u64,
    /// Passes begun, the final clean one included.
    pub passes: u64,
    /// Products a·y that the rule calls for, whatever shortcut the code takes.
    pub checks: u64,
}

impl Counts {
    /// Parts are trained side by side, so their passes do not add up.
    pub(crate) fn over_parts(parts: impl Iterator<Item = Self>) -> Self {
        let add = |all: Self, part: Self| Self {
            passes: all.passes.max(part.passes),
            ..all.followed_by(part)
        };
        parts.fold(Self::default(), add)
    }

    pub(crate) fn followed_by(self, later: Self) -> Self {
        Self {
            updates: self.updates + later.updates,
            passes: self.passes + later.passes,
            checks: self.checks + later.checks,
        }
    }
}

/// What cross-validation chose for a soft-margin fit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The λ of λ‖a‖², with the rows scaled to a mean squared length of 1.
    pub penalty: f64,
    /// Whether each column was scaled by its own spread, or all by the same factor.
    pub scaled: bool,
}

/// The training of one line, or of all the scores of a one-score-a-class rule.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Why it ended.
    pub outcome: Outcome,
    /// Who reached the outcome.
    pub finished_by: Finisher,
    /// Where its weights come from.
    pub source: Source,
    /// The rule's work.
    pub counts: Counts,
    /// The proof, when the outcome is [`Outcome::NotSeparable`].
    pub witness: Option<Witness>,
    /// Always 1: the solver's weights are comparable between classes as they are.
    pub scale: f64,
    /// Whether too large a step carried the weights away. The outcome is then a limit.
    pub diverged: bool,
    /// What ended the rule's work early, if anything.
    pub stopped_by: Option<StoppedBy>,
    /// Under [`every_pass`](Options::every_pass), the first 10,000 whole passes.
    pub log: Vec<PassSummary>,
    /// With a kernel, each row's α, so that x scores Σ αⱼtⱼK(xⱼ, x) plus the bias. Otherwise empty.
    pub alpha: Vec<f64>,
    /// What cross-validation chose, under [`Method::SoftMargin`](crate::Method::SoftMargin).
    pub tuning: Option<Tuning>,
    /// On small tables, what a student would write out.
    pub working: Vec<Worked>,
}

impl Part {
    pub(crate) fn new(
        outcome: Outcome,
        finished_by: Finisher,
        source: Source,
        counts: Counts,
    ) -> Self {
        Self {
            outcome,
            finished_by,
            source,
            counts,
            witness: None,
            scale: 1.0,
            diverged: false,
            stopped_by: None,
            log: Vec::new(),
            alpha: Vec::new(),
            tuning: None,
            working: Vec::new(),
        }
    }
}

/// The result of [`train`](crate::train).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// Why the run ended: the last of its parts' outcomes in the order of [`Outcome`].
    pub outcome: Outcome,
    /// The solver, if it finished any part.
    pub finished_by: Finisher,
    /// The arithmetic in which the run ended.
    pub arithmetic: Arithmetic,
    /// Why that is floating point, unless it was asked for.
    pub inexact: Option<Inexact>,
    /// The parts' updates and checks added up, and the most passes that any took.
    pub counts: Counts,
    /// Training rows that the model gets wrong.
    pub errors: usize,
    /// The returned weights.
    pub model: Model,
    /// One part for each class trained against the rest; otherwise a single part.
    pub parts: Vec<Part>,
}

impl Run {
    pub(crate) fn new(
        parts: Vec<Part>,
        model: Model,
        errors: usize,
        options: &Options,
        inexact: Option<Inexact>,
    ) -> Self {
        let exact = inexact.is_none() && options.arithmetic != Some(Arithmetic::Float);
        Self {
            outcome: parts.iter().map(|part| part.outcome).max().expect("a part"),
            finished_by: parts.iter().map(|part| part.finished_by).max().expect("a part"),
            arithmetic: if exact { Arithmetic::Exact } else { Arithmetic::Float },
            inexact,
            counts: Counts::over_parts(parts.iter().map(|part| part.counts)),
            errors,
            model,
            parts,
        }
    }

    /// The weights of a two-class run, bias first; with more classes, the first class's.
    pub fn weights(&self) -> &[f64] {
        &self.model.weights()[0]
    }

    /// The first proof that some part is not separable.
    pub fn witness(&self) -> Option<&Witness> {
        self.parts.iter().find_map(|part| part.witness.as_ref())
    }
}
