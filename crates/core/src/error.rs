//! Everything the library can refuse.

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. Row and column numbers count from 0 in fields and from 1 in messages.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Values, labels or sample weights do not fit together.
    #[error("{0}")]
    Shape(String),
    /// A value is NaN or infinite.
    #[error(
        "row {}, column {} is {value}; every value must be finite, so correct or remove that row",
        row + 1, column + 1
    )]
    NotFinite {
        /// The row that holds the value.
        row: usize,
        /// The column that holds the value.
        column: usize,
        /// The value.
        value: f64,
    },
    /// An option lies outside its legal range.
    #[error("{option} is {value}, but it must be {legal}")]
    BadOption {
        /// The option's name, as a field of [`Options`](crate::Options).
        option: &'static str,
        /// The value given.
        value: String,
        /// What would be accepted.
        legal: String,
    },
    /// An option was given to a method that has no use for it.
    #[error("{option} does not apply to {user}; leave it out")]
    NotTaken {
        /// The option's name, as a field of [`Options`](crate::Options).
        option: &'static str,
        /// The method or kernel, in words.
        user: String,
    },
    /// Exact arithmetic was demanded and cannot be had.
    #[error("exact arithmetic is not possible: {0}; use float arithmetic instead")]
    NotExact(crate::Inexact),
    /// A weight or a score would pass the largest double.
    #[error(
        "the numbers overflow: values reach {value:.1e} and weights {weight:.1e}; \
         rescale the data, standardize it, or use a smaller step"
    )]
    Overflow {
        /// The largest magnitude in the data.
        value: f64,
        /// The largest magnitude that a weight would reach.
        weight: f64,
    },
    /// The job is past a stated limit.
    #[error("{what} would be {size}, past the limit of {limit}; {remedy}")]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// How large it is.
        size: u128,
        /// The most that is allowed.
        limit: u128,
        /// How to get under the limit.
        remedy: &'static str,
    },
    /// A [`Watch`](crate::Watch) stopped a search for a proof.
    #[error("stopped before reaching a verdict")]
    Stopped,
}

impl Error {
    /// Rows have other numbers of features and classes than those that training began with.
    pub(crate) fn other_shape(given: (usize, usize), wanted: (usize, usize)) -> Self {
        Self::Shape(format!(
            "the rows have {} features and {} classes, but training began with {} and {}",
            given.0, given.1, wanted.0, wanted.1
        ))
    }

    pub(crate) fn bad_option(
        option: &'static str,
        value: impl ToString,
        legal: impl ToString,
    ) -> Self {
        Self::BadOption { option, value: value.to_string(), legal: legal.to_string() }
    }
}
