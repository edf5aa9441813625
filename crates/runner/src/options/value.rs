//! An option's value, on its way between text or Python and a field of `Options`.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use rosenblatt::VariantNames;
use rosenblatt_input::Fraction;
use rosenblatt_text::number::half_width;

/// What a field of [`Options`](rosenblatt::Options) holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Value<'a> {
    /// `None`, or an empty list.
    Unset,
    Switch(bool),
    Whole(u64),
    Number(f64),
    Numbers(Cow<'a, [f64]>),
    Word(String),
}

/// The type of a field. `As` only keeps the implementation for all enums apart from the others.
pub(super) trait FieldType<As>: Sized {
    fn to_value(&self) -> Value<'_>;
    fn from_value(value: Value) -> Option<Self>;
}

impl<T: VariantNames + FromStr + Display> FieldType<String> for T {
    fn to_value(&self) -> Value<'_> {
        Value::Word(self.to_string())
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Word(word) = value { word.parse().ok() } else { None }
    }
}

impl<As, T: FieldType<As>> FieldType<Option<As>> for Option<T> {
    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Unset, T::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl FieldType<()> for Vec<f64> {
    fn to_value(&self) -> Value<'_> {
        if self.is_empty() { Value::Unset } else { Value::Numbers(self.into()) }
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Unset => Some(Vec::new()),
            Value::Numbers(numbers) => Some(numbers.into_owned()),
            _ => None,
        }
    }
}

macro_rules! scalars {
    ($($scalar:ty => $variant:ident),*) => {$(
        impl FieldType<()> for $scalar {
            fn to_value(&self) -> Value<'_> {
                Value::$variant((*self).into())
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(it) = value { it.try_into().ok() } else { None }
            }
        }
    )*};
}
scalars!(bool => Switch, u32 => Whole, u64 => Whole, f64 => Number);

/// Values get pasted from books and from our own tables, and typed on Chinese keyboards.
pub fn plain(text: &str) -> String {
    half_width(text).trim().to_lowercase()
}

pub fn switch(text: &str) -> Option<bool> {
    match plain(text).as_str() {
        "true" | "yes" | "on" | "1" | "是" => Some(true),
        "false" | "no" | "off" | "0" | "否" => Some(false),
        _ => None,
    }
}

/// Also takes `1/2`.
pub fn number(text: &str) -> Option<f64> {
    let text = plain(text);
    let value = text.parse().ok().or_else(|| Fraction::parse(&text).map(Fraction::value));
    // Adding zero turns −0 into 0.
    value.filter(|value: &f64| value.is_finite()).map(|value| value + 0.0)
}

pub fn numbers(text: &str) -> Option<Vec<f64>> {
    plain(text).trim_matches(['(', ')', '[', ']']).split(',').map(number).collect()
}

/// Also takes `100_000` and `1e5`.
pub fn whole(text: &str) -> Option<u64> {
    let text = plain(text).replace('_', "");
    let exactly_whole = |value: &f64| value.fract() == 0.0 && (0.0..1e19).contains(value);
    text.parse().ok().or_else(|| number(&text).filter(exactly_whole).map(|value| value as u64))
}
