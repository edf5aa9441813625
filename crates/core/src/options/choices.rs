//! The options that are one of a few words.

use serde::{Deserialize, Serialize};

use crate::{Error, Result, wording};

/// A choice that is spelt the same on a command line, in a file and in Python.
pub trait VariantNames {
    /// Every spelling, as `Display` writes it and `FromStr` reads it.
    const VARIANTS: &'static [&'static str];
}

fn no_such_choice(text: &str, choices: &[&str]) -> Error {
    let (english, chinese) = (choices.join(", "), choices.join("、"));
    let legal = wording!("one of {english}", "是 {chinese} 之一");
    Error::bad_value(wording!("the choice", "所选的值"), text, legal)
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
                    _ => Err(no_such_choice(text, Self::VARIANTS)),
                }
            }
        }
    };
}

choice! {
    /// How the weights are found.
    #[non_exhaustive]
    Method {
        /// At a mistake, a ← a + ρy.
        #[default]
        Perceptron = "perceptron",
        /// At a mistake, add y just often enough to put it right.
        Absolute = "absolute",
        /// Wherever a·y < b, a ← a + η(b − a·y)·y / ‖y‖², where b is the margin.
        Relaxation = "relaxation",
        /// Widrow–Hoff: at every row, a ← a + η(b − a·y)·y.
        Lms = "lms",
        /// The pseudo-inverse: a = Y⁺b.
        Mse = "mse",
        /// Least squares, with targets that rise until the data is separated.
        HoKashyap = "ho-kashyap",
        /// Fisher's discriminant.
        Fisher = "fisher",
        /// A regularised fit that is tuned by cross-validation, for those who only want to predict.
        SoftMargin = "soft-margin",
    }
}

choice! {
    /// K(u, v) in the perceptron's dual form.
    #[non_exhaustive]
    Kernel {
        /// u·v, which makes the ordinary run.
        #[default]
        Linear = "linear",
        /// (1 + u·v) to the power `degree`.
        Poly = "poly",
        /// exp(−γ‖u − v‖²).
        Gauss = "gauss",
        /// The product over coordinates of Σ Hₙ(uᵢ)Hₙ(vᵢ), for n up to `degree`.
        Hermite = "hermite",
    }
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
    /// What pulls the weights, but not the bias, toward zero at every visit to a row.
    Penalty {
        /// α·Σ|w|, which makes some weights exactly zero.
        L1 = "l1",
        /// α·½Σw², which shrinks them all in proportion.
        #[default]
        L2 = "l2",
        /// A mixture of the two, by `l1_ratio`.
        ElasticNet = "elasticnet",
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

choice! {
    /// What kind of [`Witness`](crate::Witness) proves that no line exists.
    Proof {
        /// The small, exact one where that is cheap: up to 512 features or rows.
        #[default]
        Auto = "auto",
        /// Always the small, exact one. With 1,000 features that takes many seconds.
        Exact = "exact",
        /// Whichever is quicker to find.
        Quick = "quick",
    }
}
