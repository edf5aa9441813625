//! Exact decimals: what a double means.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// A decimal of any length. It prints in full, as a valid JSON number.
///
/// ```
/// use rosenblatt::Decimal;
///
/// let sum = &Decimal::of(0.1) + &Decimal::of(0.2);
/// assert_eq!(sum, Decimal::of(0.3));
/// assert_eq!(sum.to_string(), "0.3");
/// ```
#[derive(Debug, Clone)]
pub struct Decimal(
    /// The mantissa and the power of ten. Zero is `None`, so a list of zeros is untouched memory.
    Option<Box<(IBig, i32)>>,
);

impl Decimal {
    pub(crate) const ZERO: Self = Self(None);

    /// The shortest decimal that reads back as `value`. Panics if it is not finite.
    pub fn of(value: f64) -> Self {
        let (mantissa, exponent) = shortest(value);
        Self::new(mantissa.into(), exponent)
    }

    pub(crate) fn new(mantissa: IBig, exponent: i32) -> Self {
        Self((!mantissa.is_zero()).then(|| Box::new((mantissa, exponent))))
    }

    pub(crate) fn zeros(length: usize) -> Vec<Self> {
        vec![None; length].into_iter().map(Self).collect()
    }

    /// The decimals that `values` print as, if all are finite.
    pub(crate) fn all_of(values: &[f64]) -> Option<Vec<Self>> {
        values.iter().map(|&value| value.is_finite().then(|| Self::of(value))).collect()
    }

    /// Its digits and its exponent, to be sent to another process.
    pub(crate) fn to_parts(&self) -> String {
        format!("{}e{}", self.mantissa(), self.exponent())
    }

    pub(crate) fn from_parts(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once('e')?;
        Some(Self::new(mantissa.parse().ok()?, exponent.parse().ok()?))
    }

    fn mantissa(&self) -> &IBig {
        static ZERO: IBig = IBig::ZERO;
        self.0.as_ref().map_or(&ZERO, |parts| &parts.0)
    }

    fn exponent(&self) -> i32 {
        self.0.as_ref().map_or(0, |parts| parts.1)
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn abs(&self) -> Self {
        Self::new(self.mantissa().unsigned_abs().into(), self.exponent())
    }

    pub(crate) fn into_parts(self) -> (IBig, i32) {
        self.0.map_or((IBig::ZERO, 0), |parts| *parts)
    }

    pub(crate) fn to_fraction(&self) -> RBig {
        let denominator = UBig::from(10u8).pow((-self.exponent()).max(0) as usize);
        RBig::from_parts(self.in_units_of(self.exponent().min(0)), denominator)
    }

    /// One over a number that is not zero, to about fifteen digits.
    pub(crate) fn rough_inverse(&self) -> Self {
        let shift = -self.order_of_magnitude();
        Self::of(1.0 / self.times_ten_to(shift).to_f64()).times_ten_to(shift)
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        // Where both parts are exact as doubles, one operation rounds correctly.
        match (i64::try_from(self.mantissa()), self.exponent()) {
            (Ok(digits), power @ -22..=22) if digits.unsigned_abs() < 1 << 53 => {
                let scale = ten_to(power.unsigned_abs());
                if power < 0 { digits as f64 / scale } else { digits as f64 * scale }
            }
            _ => {
                let short = self.rounded(60);
                let text = format!("{}e{}", short.mantissa(), short.exponent());
                text.parse().expect("digits and an exponent make a number")
            }
        }
    }

    /// The nearest double that has the same sign, even if that is too small for one.
    pub(crate) fn to_f64_keeping_sign(&self) -> f64 {
        match self.to_f64() {
            0.0 => f64::from(self.cmp(&Self::ZERO) as i8) * f64::from_bits(1),
            value => value,
        }
    }

    /// The power of ten of the leading digit, to within one.
    pub(crate) fn order_of_magnitude(&self) -> i32 {
        self.exponent() + (self.mantissa().bit_len() as f64 * std::f64::consts::LOG10_2) as i32
    }

    pub(crate) fn times_ten_to(&self, power: i32) -> Self {
        Self::new(self.mantissa().clone(), self.exponent() + power)
    }

    /// The nearest decimal of so many significant digits.
    pub(crate) fn rounded(&self, digits: usize) -> Self {
        let mantissa = self.mantissa();
        if mantissa.bit_len() <= 3 * digits {
            return self.clone();
        }
        let length = mantissa.unsigned_abs().ilog(&10u8.into()) + 1;
        let dropped = length.saturating_sub(digits);
        let unit = IBig::from(10).pow(dropped);
        let half = &unit / 2 * mantissa.signum();
        Self::new((mantissa + half) / unit, self.exponent() + dropped as i32)
    }

    /// Integers in the same proportion as `values`, and the power of ten that restores them.
    pub(crate) fn to_integers(values: &[Self]) -> (Vec<IBig>, i32) {
        let used = values.iter().filter(|value| !value.is_zero());
        let exponent = used.map(Self::exponent).min().unwrap_or(0);
        (values.iter().map(|value| value.in_units_of(exponent)).collect(), exponent)
    }

    fn in_units_of(&self, exponent: i32) -> IBig {
        match self.exponent() - exponent {
            _ if self.is_zero() => IBig::ZERO,
            ..=0 => self.mantissa().clone(),
            places @ ..=19 => self.mantissa() * 10u64.pow(places as u32),
            places => self.mantissa() * IBig::from(10).pow(places as usize),
        }
    }
}

/// Exact up to 10²².
#[inline(always)]
pub(crate) fn ten_to(power: u32) -> f64 {
    (0..power).fold(1.0, |product, _| product * 10.0)
}

/// The digits and the power of ten of the decimal that a double prints as.
pub(crate) fn shortest(value: f64) -> (i64, i32) {
    assert!(value.is_finite(), "{value} is not a decimal");
    if value.abs() < 1e15 && value as i64 as f64 == value {
        return (value as i64, 0);
    }
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format_finite(value.abs());
    let (digits, power) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    let mantissa = digits.fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    let exponent = power.parse::<i32>().expect("an exponent") - fraction.len() as i32;
    (if value < 0.0 { -mantissa } else { mantissa }, exponent)
}

impl Add for &Decimal {
    type Output = Decimal;

    fn add(self, other: Self) -> Decimal {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other.clone() } else { self.clone() };
        }
        let exponent = self.exponent().min(other.exponent());
        Decimal::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent)
    }
}

impl Neg for &Decimal {
    type Output = Decimal;

    fn neg(self) -> Decimal {
        Decimal::new(-self.mantissa(), self.exponent())
    }
}

impl Sub for &Decimal {
    type Output = Decimal;

    fn sub(self, other: Self) -> Decimal {
        self + &-other
    }
}

impl Mul for &Decimal {
    type Output = Decimal;

    fn mul(self, other: Self) -> Decimal {
        Decimal::new(self.mantissa() * other.mantissa(), self.exponent() + other.exponent())
    }
}

impl std::iter::Sum for Decimal {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + &term)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        (self - other).mantissa().cmp(&IBig::ZERO)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_zero() {
            return formatter.pad_integral(true, "", "0");
        }
        let all = self.mantissa().unsigned_abs().to_string();
        let digits = all.trim_end_matches('0');
        // How many digits stand before the decimal point.
        let point = all.len() as i32 + self.exponent();
        let zeros = |count: i32| "0".repeat(count as usize);
        let text = match point {
            -5..=0 => format!("0.{}{digits}", zeros(-point)),
            1..=21 => match digits.split_at_checked(point as usize) {
                Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
                _ => format!("{digits}{}", zeros(point - digits.len() as i32)),
            },
            _ if digits.len() == 1 => format!("{digits}e{}", point - 1),
            _ => format!("{}.{}e{}", &digits[..1], &digits[1..], point - 1),
        };
        formatter.pad_integral(*self.mantissa() >= IBig::ZERO, "", &text)
    }
}
