//! The choices that define a run.

use serde::{Deserialize, Serialize};

/// Declares an enum that is spelt the same on a command line, in a file and in Python.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($variants)* }
    };
}

choice! {
    /// When corrections are applied.
    Rule {
        /// At each mistake, a ← a + ρ∘y.
        #[default]
        Single,
        /// Once a pass, a ← a + ρ∘Σy over every mistake.
        Batch,
    }
}

choice! {
    /// The order in which the single-sample rule visits rows.
    Order {
        /// As given.
        #[default]
        Forward,
        /// Last row first.
        Reverse,
        /// Shuffled anew for each pass.
        Shuffle,
        /// Shuffled before the first pass.
        ShuffleOnce,
    }
}

choice! {
    /// What a score of exactly 0 means in training. A positive margin leaves no such tie.
    Ties {
        /// A mistake for either class.
        #[default]
        Mistake,
        /// The positive class (Hagan, Raschka), in prediction too.
        Positive,
        /// The negative class (Lin).
        Negative,
    }
}

choice! {
    /// How the step shrinks at update k = 1, 2, …
    Decay {
        /// ρ·e^(−rk).
        #[default]
        Exp,
        /// ρ/k.
        Inverse,
    }
}

choice! {
    /// How numbers are added and multiplied.
    Arithmetic {
        /// As by hand: 0.1 is one tenth.
        #[default]
        Exact,
        /// In doubles, summing a score from the bias rightwards with no fused multiply-add.
        Float,
    }
}

choice! {
    /// How more than two classes are trained. Two classes always share one line.
    Multiclass {
        /// Each class against the rest.
        #[default]
        Rest,
        /// One score a class; a mistake lowers the highest scorer, the first on a tie.
        Top,
        /// One score a class; a mistake lowers those that score at least as high as the true class.
        Rivals,
        /// One score a class; if a rival exists, every other class is lowered.
        All,
    }
}

choice! {
    /// Which weights a run returns.
    Keep {
        /// Those after the last update.
        #[default]
        Last,
        /// The pocket algorithm: the first with the fewest errors, tested after every update.
        Best,
        /// The mean of the weights held after each row visited (batch rule: each pass).
        Average,
    }
}

/// How to train. The defaults are the textbook's: single-sample rule, zero start, step 1, rows in
/// order, and no limit.
///
/// ```
/// use rosenblatt::{Options, Rule};
///
/// let options = Options { rule: Rule::Batch, step: vec![0.2], ..Options::default() };
/// assert!(!options.has_limit());
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// When corrections are applied.
    pub rule: Rule,
    /// The start in the data's units, bias first; empty for zero. With several classes, one list
    /// for all of them or each class's list in turn.
    pub init: Vec<f64>,
    /// One positive number, or one for each weight.
    pub step: Vec<f64>,
    /// How the step shrinks, if it does.
    pub decay: Option<Decay>,
    /// The r of [`Decay::Exp`].
    pub decay_rate: f64,
    /// The floor under a decaying step.
    pub min_step: f64,
    /// The order of the rows.
    pub order: Order,
    /// Whether each update begins a new pass from the first row.
    pub restart: bool,
    /// The seed of the shuffles.
    pub seed: u64,
    /// What a score of 0 means.
    pub ties: Ties,
    /// A row is a mistake while a·y ≤ margin.
    pub margin: f64,
    /// Whether the weights begin with a bias.
    pub bias: bool,
    /// `None` is exact where that can be had and float otherwise.
    pub arithmetic: Option<Arithmetic>,
    /// Stop after this many updates (for each class, when each is trained against the rest).
    pub max_updates: Option<u64>,
    /// Stop after this many passes.
    pub max_passes: Option<u64>,
    /// How more than two classes are trained.
    pub multiclass: Multiclass,
    /// `None` is the last weights under a limit, and otherwise the best available.
    pub keep: Option<Keep>,
    /// Whether to correct as if each feature had mean 0 and variance 1. Weights stay in the data's
    /// units.
    pub standardize: bool,
    /// Train on every product of up to this many features; see [`Polynomial`](crate::Polynomial).
    pub degree: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rule: Rule::Single,
            init: Vec::new(),
            step: vec![1.0],
            decay: None,
            decay_rate: 1.0,
            min_step: 0.0,
            order: Order::Forward,
            restart: false,
            seed: 0,
            ties: Ties::Mistake,
            margin: 0.0,
            bias: true,
            arithmetic: None,
            max_updates: None,
            max_passes: None,
            multiclass: Multiclass::Rest,
            keep: None,
            standardize: false,
            degree: 1,
        }
    }
}

impl Options {
    /// Whether the rule runs as written up to a limit, with no solver.
    pub fn has_limit(&self) -> bool {
        self.max_updates.is_some() || self.max_passes.is_some()
    }
}
