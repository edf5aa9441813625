//! Everything the library can refuse.

use std::fmt;

use crate::{Wording, wording};

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. Row and column numbers count from 0 in fields and from 1 in messages.
/// It prints in English, and its [`wording`](Self::wording) has the Chinese too.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// Values, labels or weights are illegal, or do not fit together.
    Shape(Wording),
    /// A value is NaN or infinite.
    NotFinite {
        /// The row that holds the value.
        row: usize,
        /// The column that holds the value.
        column: usize,
        /// The value.
        value: f64,
    },
    /// No row has any weight.
    Weightless,
    /// An option lies outside its legal range.
    BadOption {
        /// The option's name, as a field of [`Options`](crate::Options).
        option: &'static str,
        /// The value given.
        value: Wording,
        /// What would be accepted.
        legal: Wording,
    },
    /// An option was given to a method that has no use for it.
    NotTaken {
        /// The option's name, as a field of [`Options`](crate::Options).
        option: &'static str,
        /// The method or kernel, in words.
        user: Wording,
    },
    /// Exact arithmetic was demanded and cannot be had.
    NotExact(crate::Inexact),
    /// A weight or a score would pass the largest double.
    Overflow {
        /// The largest magnitude in the data.
        value: f64,
        /// The largest magnitude that a weight would reach.
        weight: f64,
    },
    /// The job is past a stated limit.
    TooLarge {
        /// What was measured.
        what: Wording,
        /// How large it is.
        size: u128,
        /// The most that is allowed.
        limit: u128,
        /// How to get under the limit.
        remedy: Wording,
    },
    /// A [`Watch`](crate::Watch) stopped a search for a proof.
    Stopped,
}

impl Error {
    /// The option that is at fault, as a field of [`Options`](crate::Options).
    pub fn option(&self) -> Option<&'static str> {
        match self {
            Self::BadOption { option, .. } | Self::NotTaken { option, .. } => Some(option),
            Self::NotExact(_) => Some("arithmetic"),
            _ => None,
        }
    }

    /// The message in both languages.
    pub fn wording(&self) -> Wording {
        self.wording_with(self.option().unwrap_or_default())
    }

    /// The same, with another `name` for the [`option`](Self::option).
    pub fn wording_with(&self, name: &str) -> Wording {
        match self {
            Self::Shape(wording) => wording.clone(),
            Self::NotFinite { row, column, value } => {
                let (row, column) = (row + 1, column + 1);
                wording!(
                    "row {row}, column {column} is {value}; every value must be finite, so \
                     correct or remove that row",
                    "第 {row} 行第 {column} 列为 {value}；每个值都必须是有限的数，请改正或删去该行"
                )
            }
            Self::Weightless => wording!(
                "every weight is 0, but it must be positive for some row",
                "样本权重全为 0，但至少要有一个是正数"
            ),
            Self::BadOption { value, legal, .. } => must_be(&Wording::verbatim(name), value, legal),
            Self::NotTaken { user, .. } => Wording::new(
                format!("{name} does not apply to {user}; leave it out"),
                format!("{name} 不适用于{}；请去掉这一项", spaced(user)),
            ),
            Self::NotExact(why) => Wording::new(
                format!("exact arithmetic is not possible: {why}; use float arithmetic instead"),
                format!("无法精确运算：{}；请改用浮点运算（float）", why.wording().chinese()),
            ),
            Self::Overflow { value, weight } => wording!(
                "the numbers overflow: values reach {value:.1e} and weights {weight:.1e}; \
                 rescale the data, standardize it, or use a smaller step",
                "数值溢出：数据达到 {value:.1e}，权值达到 {weight:.1e}；请缩放数据、\
                 把特征标准化，或减小步长"
            ),
            Self::TooLarge { what, size, limit, remedy } => Wording::new(
                format!("{what} would be {size}, past the limit of {limit}; {remedy}"),
                format!("{}将达到 {size}，超过上限 {limit}；{}", what.chinese(), remedy.chinese()),
            ),
            Self::Stopped => wording!("stopped before reaching a verdict", "尚未得出结论就已停止"),
        }
    }

    /// Rows have other numbers of features and classes than those that training began with.
    pub(crate) fn other_shape(given: (usize, usize), wanted: (usize, usize)) -> Self {
        let ((features, classes), (first_features, first_classes)) = (given, wanted);
        Self::Shape(wording!(
            "the rows have {features} features and {classes} classes, but training began with \
             {first_features} and {first_classes}",
            "这些样本有 {features} 个特征、{classes} 个类别，而训练开始时是 {first_features} \
             个特征、{first_classes} 个类别"
        ))
    }

    /// `legal` follows "it must be", and in Chinese "必须".
    pub(crate) fn bad_option(option: &'static str, value: impl ToString, legal: Wording) -> Self {
        Self::BadOption { option, value: Wording::verbatim(value), legal }
    }

    /// The same for a switch that should not be on.
    pub(crate) fn bad_switch(option: &'static str, legal: Wording) -> Self {
        Self::BadOption { option, value: wording!("on", "开启状态"), legal }
    }

    /// The same for what is no option.
    pub(crate) fn bad_value(what: Wording, value: impl ToString, legal: Wording) -> Self {
        Self::Shape(must_be(&what, &Wording::verbatim(value), &legal))
    }
}

fn must_be(what: &Wording, value: &Wording, legal: &Wording) -> Wording {
    let gap = if what.chinese().is_ascii() { " " } else { "" };
    Wording::new(
        format!("{what} is {value}, but it must be {legal}"),
        format!("{}{gap}为{}，但必须{}", what.chinese(), spaced(value), legal.chinese()),
    )
}

/// Chinese puts a space before a number or a Latin word.
fn spaced(wording: &Wording) -> String {
    let gap = if wording.chinese().starts_with(|c: char| c.is_ascii()) { " " } else { "" };
    [gap, wording.chinese()].concat()
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.wording().fmt(formatter)
    }
}

impl std::error::Error for Error {}
