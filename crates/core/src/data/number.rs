//! The two kinds of number that a method's page runs on: fractions as by hand, and doubles.

use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use crate::algebra::rows::inner;
use crate::data::survey::Survey;
use crate::fast::{add_scaled, vectorised};
use crate::{Decimal, Quantity};

pub(crate) type Fraction = RBig;

/// About 90 digits over or under the bar. Past that a run goes on in doubles.
const LONGEST_BITS: usize = 300;
/// Nobody writes out a fraction with more digits than this over or under the bar.
const LONGEST_WRITTEN: u64 = 1_000_000_000;
/// An option such as 1/3 arrives as a double, and is recognised up to this denominator.
const TYPED_DENOMINATOR: u32 = 10_000;

pub(crate) trait Number:
    Clone
    + PartialOrd
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The share of a number that may be nothing but rounding, after a long calculation.
    const NOISE: f64;

    /// The decimal that a double prints as.
    fn of(value: f64) -> Self;
    fn double(&self) -> f64;
    fn floor(self) -> Self;
    fn is_too_long(&self) -> bool;
    fn written(&self) -> Quantity;

    /// What a user meant by an option's value.
    fn typed(value: f64) -> Self {
        Self::of(value)
    }

    fn zero() -> Self {
        Self::of(0.0)
    }

    fn abs(self) -> Self {
        if self < Self::zero() { -self } else { self }
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        a.iter().zip(b).fold(Self::zero(), |sum, (a, b)| sum + a.clone() * b.clone())
    }

    fn add_scaled(target: &mut [Self], values: &[Self], factor: &Self) {
        for (sum, value) in target.iter_mut().zip(values) {
            *sum = sum.clone() + factor.clone() * value.clone();
        }
    }
}

impl Number for f64 {
    const NOISE: f64 = 1e-12;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn double(&self) -> f64 {
        *self
    }

    #[inline(always)]
    fn floor(self) -> Self {
        f64::floor(self)
    }

    fn is_too_long(&self) -> bool {
        false
    }

    fn written(&self) -> Quantity {
        Quantity { value: self + 0.0, fraction: None }
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        inner(&a[..a.len().min(b.len())], b)
    }

    fn add_scaled(target: &mut [Self], values: &[Self], factor: &Self) {
        vectorised!(_ => add_scaled(target, values, *factor));
    }
}

impl Number for Fraction {
    const NOISE: f64 = 0.0;

    fn of(value: f64) -> Self {
        Decimal::of(value).to_fraction()
    }

    fn typed(value: f64) -> Self {
        short_fraction(value).unwrap_or_else(|| Self::of(value))
    }

    fn zero() -> Self {
        Self::ZERO
    }

    fn double(&self) -> f64 {
        self.to_f64().value()
    }

    fn floor(self) -> Self {
        RBig::floor(&self).into()
    }

    fn is_too_long(&self) -> bool {
        self.numerator().bit_len().max(self.denominator().bit_len()) > LONGEST_BITS
    }

    fn written(&self) -> Quantity {
        let longest = self.numerator().unsigned_abs().max(self.denominator().clone());
        let fraction = (longest < LONGEST_WRITTEN.into()).then(|| self.to_string());
        Quantity { value: self.double(), fraction }
    }
}

/// The short decimal or the simple fraction that a double stands for, if there is one.
pub(crate) fn short_fraction(value: f64) -> Option<Fraction> {
    if Survey::of_values(&[value]).places.is_some() {
        return Some(Fraction::of(value));
    }
    let is_simple = |it: &Fraction| *it.denominator() <= TYPED_DENOMINATOR.into();
    Fraction::simplest_from_f64(value).filter(is_simple).filter(|_| value.abs() < 1e6)
}
