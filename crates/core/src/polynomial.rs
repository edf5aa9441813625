//! Polynomial features.

use std::borrow::Cow;
use std::ops::Range;

use crate::decimal::shortest;
use crate::matrix::Builder;
use crate::survey::{SHORT, require_finite, ten_to};
use crate::{Error, Matrix, Result, Samples};

const MOST_DEGREE: u32 = 20;
const MOST_FEATURES: u128 = 1_000_000;
const MOST_VALUES: u128 = 500_000_000;

/// Every product of up to `degree` features, lowest degree first.
///
/// Products of short decimals are those of the hand calculation: 0.1 × 0.3 is 0.03.
///
/// ```
/// let square = rosenblatt::Polynomial::new(2, 2)?;
/// assert_eq!(square.terms(), [vec![0], vec![1], vec![0, 0], vec![0, 1], vec![1, 1]]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Polynomial {
    inputs: usize,
    degree: u32,
}

impl Polynomial {
    /// Refuses a degree above 20, or more than a million features.
    pub fn new(inputs: usize, degree: u32) -> Result<Self> {
        if !(1..=MOST_DEGREE).contains(&degree) {
            return Err(Error::bad_option("degree", degree, format!("from 1 to {MOST_DEGREE}")));
        }
        if degree > 1 {
            within("the number of polynomial features", up_to(inputs, degree), MOST_FEATURES)?;
        }
        Ok(Self { inputs, degree })
    }

    /// How many features the expansion has.
    pub fn outputs(&self) -> usize {
        up_to(self.inputs, self.degree) as usize
    }

    /// For each new feature, the features that are multiplied.
    pub fn terms(&self) -> Vec<Vec<usize>> {
        let mut terms: Vec<Vec<usize>> = (0..self.inputs).map(|input| vec![input]).collect();
        for shorter in 0..self.outputs() {
            if terms[shorter].len() < self.degree as usize {
                let term = terms[shorter].clone();
                let factors = term[term.len() - 1]..self.inputs;
                terms.extend(factors.map(|factor| [&term[..], &[factor]].concat()));
            }
        }
        terms
    }

    /// The expanded rows, sparse if these are. Refuses more than 500 million values.
    pub fn expand(&self, matrix: &Matrix) -> Result<Matrix<'static>> {
        let sizes = (0..matrix.rows()).map(|row| up_to(matrix.row(row).stored(), self.degree));
        within("the number of expanded values", sizes.sum(), MOST_VALUES)?;
        self.expand_rows(matrix, 0..matrix.rows())
    }

    pub(crate) fn expand_rows(
        &self,
        matrix: &Matrix,
        rows: Range<usize>,
    ) -> Result<Matrix<'static>> {
        if matrix.columns() != self.inputs {
            return Err(Error::bad_option("the number of features", matrix.columns(), self.inputs));
        }
        // Feature f times input i is feature `longer[f] + i`, for i from f's last factor on.
        let mut next = self.inputs;
        let longer: Vec<usize> = (Self { degree: self.degree - 1, ..*self }.last_factors())
            .map(|last| {
                next += self.inputs - last;
                next - self.inputs
            })
            .collect();
        let mut builder = Builder::new(self.outputs(), matrix.is_sparse());
        let mut products: Vec<(usize, Factor, usize)> = Vec::new();
        for row in rows {
            require_finite(matrix, row)?;
            let used = matrix.row(row).entries().filter(|&(_, value)| value != 0.0);
            products.clear();
            products.extend(used.enumerate().map(|(at, (input, x))| (input, Factor::of(x), at)));
            let inputs = products.len();
            let mut at = 0;
            while let Some(&(feature, product, last)) = products.get(at)
                && feature < longer.len()
            {
                for other in last..inputs {
                    let (input, factor, _) = products[other];
                    products.push((longer[feature] + input, product.times(factor), other));
                }
                at += 1;
            }
            if products.iter().any(|(_, product, _)| !product.value.is_finite()) {
                let legal = format!("low enough that the products of row {} stay finite", row + 1);
                return Err(Error::bad_option("degree", self.degree, legal));
            }
            builder.push(products.iter().map(|&(feature, product, _)| (feature, product.value)));
        }
        Ok(builder.finish())
    }

    fn last_factors(self) -> impl Iterator<Item = usize> {
        let terms = if self.degree == 0 { Vec::new() } else { self.terms() };
        terms.into_iter().map(|term| term[term.len() - 1])
    }
}

/// The samples as the rule and the solver see them.
pub(crate) fn expanded<'s, 'a>(
    samples: &'s Samples<'a>,
    degree: u32,
) -> Result<Cow<'s, Samples<'a>>> {
    let polynomial = Polynomial::new(samples.features(), degree)?;
    if degree == 1 {
        return Ok(Cow::Borrowed(samples));
    }
    let matrix = polynomial.expand(samples.matrix())?;
    let expanded = Samples::new(matrix, samples.labels().to_vec(), samples.classes())?;
    Ok(Cow::Owned(match samples.weights() {
        Some(weights) => expanded.with_weights(weights.to_vec())?,
        None => expanded,
    }))
}

/// A double, with the digits and decimal places that it prints as.
#[derive(Clone, Copy)]
struct Factor {
    value: f64,
    digits: f64,
    places: i32,
}

impl Factor {
    fn of(value: f64) -> Self {
        let (digits, exponent) = shortest(value);
        Self { value, digits: digits as f64, places: -exponent }
    }

    fn times(self, other: Self) -> Self {
        let (digits, places) = (self.digits * other.digits, self.places + other.places);
        let short = digits.abs() < SHORT && (0..=22).contains(&places);
        let value = if short { digits / ten_to(places as u32) } else { self.value * other.value };
        Self { value, digits, places }
    }
}

/// C(inputs + degree, degree) − 1, or a huge number in place of a larger one.
fn up_to(inputs: usize, degree: u32) -> u128 {
    (1..=u128::from(degree)).fold(1u128, |count, k| count.saturating_mul(inputs as u128 + k) / k)
        - 1
}

fn within(what: &'static str, size: u128, limit: u128) -> Result<()> {
    if size > limit {
        let remedy = "lower the degree or use fewer features";
        return Err(Error::TooLarge { what, size, limit, remedy });
    }
    Ok(())
}
