//! The dual form, and the method of potential functions (Aizerman, Braverman and Rozonoer, 1964).
//!
//! Each row has a count α and a class t = ±1, and x scores Σ αⱼtⱼK(xⱼ, x) + bias. The rule is the
//! perceptron's: at a mistake the row's α gains η, and the bias ηt. This page has the kernels K.

use super::Takes;
use crate::{Decimal, Kernel};

pub(super) const TAKES: Takes = &[
    "step",
    "order",
    "restart",
    "ties",
    "margin",
    "bias",
    "limits",
    "all_passes",
    "keep",
    "kernel",
];

/// Whatever can be added and multiplied: doubles, long decimals, or polynomials in x.
pub(crate) trait Ring: Clone {
    fn of(value: f64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
}

/// K(u, v) from the pairs of coordinates; for `gauss`, the ‖u − v‖² in exp(−γ‖u − v‖²). Only
/// `hermite` needs the pairs that are both zero. With `minus` at 1, nothing can cancel.
#[inline(always)]
pub(crate) fn kernel<R: Ring>(
    kernel: Kernel,
    degree: u32,
    pairs: impl Iterator<Item = (R, R)>,
    minus: f64,
) -> R {
    let (zero, one) = (R::of(0.0), R::of(1.0));
    match kernel {
        Kernel::Linear => pairs.fold(zero, |sum, (u, v)| sum.plus(&u.times(&v))),
        Kernel::Poly => {
            let base = pairs.fold(one.clone(), |sum, (u, v)| sum.plus(&u.times(&v)));
            (0..degree).fold(one, |power, _| power.times(&base))
        }
        Kernel::Gauss => pairs.fold(zero, |sum, (u, v)| {
            let offset = u.plus(&v.times(&R::of(minus)));
            sum.plus(&offset.times(&offset))
        }),
        Kernel::Hermite => pairs.fold(one, |product, (u, v)| {
            let terms = hermite(u, minus).zip(hermite(v, minus)).take(degree as usize + 1);
            product.times(&terms.fold(zero.clone(), |sum, (a, b)| sum.plus(&a.times(&b))))
        }),
    }
}

/// 1, 2x, 4x² − 2, …, by Hₙ₊₁ = 2x·Hₙ − 2n·Hₙ₋₁.
#[inline(always)]
fn hermite<R: Ring>(x: R, minus: f64) -> impl Iterator<Item = R> {
    let (twice, mut pair) = (x.plus(&x), (R::of(0.0), R::of(1.0)));
    (0..).map(move |n: i32| {
        if n > 0 {
            let next =
                twice.times(&pair.1).plus(&pair.0.times(&R::of(minus * f64::from(2 * (n - 1)))));
            pair.0 = std::mem::replace(&mut pair.1, next);
        }
        pair.1.clone()
    })
}

impl Ring for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        self * other
    }
}

impl Ring for Decimal {
    fn of(value: f64) -> Self {
        Self::of(value)
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }
}
