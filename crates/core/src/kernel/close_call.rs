//! A kernel score with its true sign.
//!
//! Polynomial kernels can be worked out in long decimals. A sum of exponentials of different
//! rationals is zero only if every factor is (Lindemann and Weierstrass), so under `gauss` a tie
//! shows in the factors, and any other score shows its sign at some number of digits.

use std::collections::BTreeMap;

use dashu_float::DBig;

use super::Likeness;
use crate::{Decimal, Kernel, Row};

impl Likeness {
    /// `constant` + Σ factor × K(centre, row), to within rounding and never rounded to 0. Also tells
    /// whether that took long decimals.
    #[cold]
    pub fn signed_score(&self, constant: &Decimal, terms: &[(f64, Row)], row: Row) -> (f64, bool) {
        if self.kernel == Kernel::Gauss
            && let Some(score) = self.beside_nearest(constant.to_f64(), terms, row)
        {
            return (score, false);
        }
        let exact = terms
            .iter()
            .map(|&(factor, centre)| (Decimal::of(factor), self.exactly_before_exp(centre, row)));
        if self.kernel != Kernel::Gauss {
            let sum: Decimal = exact.map(|(factor, value)| &factor * &value).sum();
            return ((constant + &sum).to_f64_keeping_sign(), true);
        }
        let mut factors = BTreeMap::from([(Decimal::ZERO, constant.clone())]);
        for (factor, distance) in exact {
            let sum = factors.entry(&distance * &Decimal::of(self.gamma)).or_insert(Decimal::ZERO);
            *sum = &*sum + &factor;
        }
        factors.retain(|_, factor| !factor.is_zero());
        (sum_of_exponentials(&factors), true)
    }

    /// Far from every centre all the terms are tiny, but beside the largest they are still precise.
    fn beside_nearest(&self, constant: f64, terms: &[(f64, Row)], row: Row) -> Option<f64> {
        let size = self.size(row).ok()?;
        let powers = Vec::from_iter(
            terms.iter().map(|&(_, centre)| self.gamma * self.before_exp(centre, row)),
        );
        let least =
            powers.iter().copied().fold(if constant == 0.0 { f64::MAX } else { 0.0 }, f64::min);
        let (mut sum, mut magnitude, mut widest) = (constant, constant.abs(), 0f64);
        for (&(factor, _), power) in terms.iter().zip(powers) {
            // No centre is longer than the row by more than its distance from it.
            let (term, reach) =
                (factor * libm::exp(least - power), (1.0 + power.sqrt()) * (size + power.sqrt()));
            (sum, magnitude, widest) =
                (sum + term, magnitude + term.abs() * reach, widest.max(reach));
        }
        let is_settled = self.error(terms.len(), widest) < 0.01
            && sum.abs() > 2.0 * self.error(terms.len(), magnitude);
        is_settled.then(|| scaled_down(sum, least))
    }
}

/// Σ factor × exp(−power).
fn sum_of_exponentials(factors: &BTreeMap<Decimal, Decimal>) -> f64 {
    let Some(least) = factors.keys().next() else { return 0.0 };
    let total: Decimal = factors.values().map(Decimal::abs).sum();
    for digits in (0..).map(|doublings| 20 << doublings) {
        // Terms past this power are smaller than the last digit.
        let last = Decimal::of(2.31 * f64::from(digits));
        let powers = factors.iter().map(|(power, factor)| (power - least, factor));
        let term = |(power, factor): (Decimal, &Decimal)| {
            let (mantissa, exponent) = (-&power).into_parts();
            let rounded =
                DBig::from_parts(mantissa, exponent as isize).with_precision(digits as usize + 10);
            let (mantissa, exponent) = rounded.value().exp().into_repr().into_parts();
            factor * &Decimal::new(mantissa, exponent as i32)
        };
        let sum: Decimal = powers.take_while(|(power, _)| *power < last).map(term).sum();
        if sum.abs() > total.times_ten_to(1 - digits) {
            return scaled_down(sum.to_f64_keeping_sign(), least.to_f64());
        }
    }
    unreachable!("the sum is not zero")
}

fn scaled_down(value: f64, power: f64) -> f64 {
    (value.abs() * libm::exp(-power)).max(f64::from_bits(1)).copysign(value)
}
