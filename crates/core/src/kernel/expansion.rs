//! The polynomial that a `poly` or `hermite` model multiplies out to.

use std::collections::BTreeMap;

use super::support::Support;
use crate::methods::dual::{Ring, kernel};
use crate::model::exact::Scoring;
use crate::{Decimal, Kernel};

/// Nobody reads more terms than this, and they are not made from more rows than that.
const MOST_TERMS: f64 = 100.0;
const MOST_ROWS: usize = 500;

/// Each term's coefficient, by its factors in rising order.
#[derive(Clone)]
struct Terms(BTreeMap<Vec<usize>, Decimal>);

impl Terms {
    fn sum(terms: impl Iterator<Item = (Vec<usize>, Decimal)>) -> Self {
        let mut sums = BTreeMap::new();
        for (factors, coefficient) in terms {
            let sum = sums.entry(factors).or_insert(Decimal::ZERO);
            *sum = &*sum + &coefficient;
        }
        Self(sums)
    }
}

impl Ring for Terms {
    fn of(value: f64) -> Self {
        Self([(Vec::new(), Decimal::of(value))].into())
    }

    fn plus(&self, other: &Self) -> Self {
        Self::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }

    fn times(&self, other: &Self) -> Self {
        let pairs =
            self.0.iter().flat_map(|first| other.0.iter().map(move |second| (first, second)));
        Self::sum(pairs.map(|((first, a), (second, b))| {
            let mut factors = [&first[..], second].concat();
            factors.sort_unstable();
            (factors, a * b)
        }))
    }
}

pub(crate) fn expansion(
    support: &Support,
    (bias, factors): Scoring,
) -> Option<Vec<(Vec<usize>, Decimal)>> {
    let (columns, degree) = (support.likeness.columns, support.likeness.degree);
    let count = match support.likeness.kernel {
        Kernel::Hermite => f64::from(degree + 1).powf(columns as f64),
        Kernel::Poly => (1..=degree).map(|k| 1.0 + columns as f64 / f64::from(k)).product(),
        Kernel::Gauss | Kernel::Linear => return None,
    };
    if count > MOST_TERMS || factors.len() > MOST_ROWS {
        return None;
    }
    let mut sum = Terms::of(bias);
    for (row, &factor) in factors.iter().enumerate() {
        let input = |column: usize| Terms([(vec![column], Decimal::of(1.0))].into());
        let pairs = (0..columns)
            .map(|column| (Terms::of(support.rows.row(row).get(column)), input(column)));
        sum = sum
            .plus(&kernel(support.likeness.kernel, degree, pairs, -1.0).times(&Terms::of(factor)));
    }
    let mut terms =
        Vec::from_iter(sum.0.into_iter().filter(|(_, coefficient)| !coefficient.is_zero()));
    terms.sort_by_key(|(factors, _)| factors.len());
    Some(terms)
}
