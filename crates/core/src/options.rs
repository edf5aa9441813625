//! The choices that define a run.

use serde::{Deserialize, Serialize};

use crate::methods::perceptron::Perceptron;
use crate::rule::layout::Layout;
use crate::{Error, Inexact, Polynomial, Result, Samples, Supports};

/// A choice that is spelt the same on a command line, in a file and in Python.
pub trait VariantNames {
    /// Every spelling, as `Display` writes it and `FromStr` reads it.
    const VARIANTS: &'static [&'static str];
}

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name { $($(#[$about])* #[serde(rename = $text)] $variant,)* }

        impl VariantNames for $name {
            const VARIANTS: &'static [&'static str] = &[$($text),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(Self::VARIANTS[*self as usize])
            }
        }

        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(Error::bad_option("the choice", text, format!("one of {}", Self::VARIANTS.join(", ")))),
                }
            }
        }
    };
}

choice! {
    /// When corrections are applied.
    Rule {
        /// At each mistake, a ← a + ρ∘y.
        #[default]
        Single = "single",
        /// Once a pass, a ← a + ρ∘Σy over every mistake.
        Batch = "batch",
    }
}

choice! {
    /// The order in which the single-sample rule visits rows.
    Order {
        /// As given.
        #[default]
        Forward = "forward",
        /// Last row first.
        Reverse = "reverse",
        /// Shuffled anew for each pass.
        Shuffle = "shuffle",
        /// Shuffled before the first pass.
        ShuffleOnce = "shuffle-once",
    }
}

choice! {
    /// What a score of exactly 0 means in training. A positive margin leaves no such tie.
    Ties {
        /// A mistake for either class.
        #[default]
        Mistake = "mistake",
        /// The positive class (Hagan, Raschka), in prediction too.
        Positive = "positive",
        /// The negative class (Lin).
        Negative = "negative",
    }
}

impl Ties {
    /// Whether a row of the positive class, or of the negative one, passes with a score of 0.
    #[inline(always)]
    pub(crate) fn favours(self, positive: bool) -> bool {
        self == if positive { Self::Positive } else { Self::Negative }
    }
}

choice! {
    /// How the step shrinks at update k = 1, 2, …
    Decay {
        /// ρ·e^(−rk).
        #[default]
        Exp = "exp",
        /// ρ/k.
        Inverse = "inverse",
    }
}

choice! {
    /// How numbers are added and multiplied.
    Arithmetic {
        /// As by hand: 0.1 is one tenth.
        #[default]
        Exact = "exact",
        /// In doubles, summing a score from the bias rightwards with no fused multiply-add.
        Float = "float",
    }
}

choice! {
    /// How more than two classes are trained. Two classes always share one line.
    Multiclass {
        /// Each class against the rest.
        #[default]
        Rest = "rest",
        /// One score a class; a mistake lowers the highest scorer, the first on a tie.
        Top = "top",
        /// One score a class; a mistake lowers those that score at least as high as the true class.
        Rivals = "rivals",
        /// One score a class; if a rival exists, every other class is lowered.
        All = "all",
    }
}

choice! {
    /// Which weights a run returns.
    Keep {
        /// Those after the last update.
        #[default]
        Last = "last",
        /// The pocket algorithm: the first with the fewest errors, tested after every update.
        Best = "best",
        /// The mean of the weights held after each row visited (batch rule: each pass).
        Average = "average",
    }
}

/// How to train. The defaults are the textbook's: single-sample rule, zero start, step 1, rows in
/// order, and no limit. More options will come, so end with `..Options::default()`.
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
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
}

/// No other crate can name this, so none can list every option and then break when one is added.
/// `#[non_exhaustive]` would forbid `..Options::default()` as well.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct More(());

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
            more: More(()),
        }
    }
}

impl Options {
    /// Whether the rule runs as written up to a limit, with no solver.
    pub fn has_limit(&self) -> bool {
        self.max_updates.is_some() || self.max_passes.is_some()
    }

    /// What this way of training allows.
    pub fn supports(&self) -> Supports {
        Perceptron::supports(self.rule)
    }

    /// Checks all that can be checked without data. Training does so too.
    pub fn validate(&self) -> Result<()> {
        let require = |option, values: &[f64], holds: fn(f64) -> bool, legal: &str| {
            let bad = values.iter().find(|&&value| !(value.is_finite() && holds(value)));
            bad.map_or(Ok(()), |value| Err(Error::bad_option(option, value, legal)))
        };
        require("init", &self.init, |_| true, "finite")?;
        require("step", &self.step, |step| step > 0.0, "a positive number")?;
        require("decay_rate", &[self.decay_rate], |rate| rate > 0.0, "a positive number")?;
        require("min_step", &[self.min_step], |floor| floor >= 0.0, "0 or a positive number")?;
        require("margin", &[self.margin], |margin| margin >= 0.0, "0 or a positive number")?;
        Polynomial::new(1, self.degree)?;
        match (self.arithmetic, self.never_exact()) {
            (Some(Arithmetic::Exact), Some(why)) => Err(Error::NotExact(why)),
            _ => Ok(()),
        }
    }

    /// Roughly the bytes that a run on these samples needs besides them: the weights, and any
    /// polynomial features.
    pub fn memory_needed(&self, samples: &Samples) -> Result<u64> {
        let Layout { parts, lines, width } =
            Layout::new(self, samples.features(), samples.classes())?;
        // Parts are finished a few at a time, and only those hold working copies.
        let working = 2 * lines * parts.min(rayon::current_num_threads());
        let (matrix, mut bytes) = (samples.matrix(), 8 * (parts * lines * width) as u128);
        if self.degree > 1 {
            let stored = Polynomial::new(samples.features(), self.degree)?.stored(matrix);
            bytes += stored * if matrix.is_sparse() { 12 } else { 8 };
        }
        bytes += 8 * (working * width.min(4 * matrix.stored())) as u128;
        Ok(bytes.try_into().unwrap_or(u64::MAX))
    }

    /// Why no data could make a run of these options exact.
    pub(crate) fn never_exact(&self) -> Option<Inexact> {
        let standardized = self.standardize.then_some(Inexact::Standardized);
        self.decay.map(|_| Inexact::Decay).or(standardized)
    }

    /// What `steps` have become at the update with this `number`, counted from 1.
    pub(crate) fn decayed<'s>(
        &self,
        steps: &'s [f64],
        number: u64,
    ) -> impl Iterator<Item = f64> + use<'s> {
        let (&Self { decay, decay_rate, min_step, .. }, k) = (self, number as f64);
        let shrunk = if decay == Some(Decay::Exp) { libm::exp(-decay_rate * k) } else { 1.0 };
        steps.iter().map(move |&step| match decay {
            None => step,
            Some(Decay::Exp) => (step * shrunk).max(min_step),
            Some(Decay::Inverse) => (step / k).max(min_step),
        })
    }
}
