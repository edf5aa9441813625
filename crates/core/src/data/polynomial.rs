//! Polynomial features.

use std::ops::Range;
use std::sync::Arc;

use crate::data::decimal::{shortest, ten_to};
use crate::data::matrix::{Builder, TrueValues};
use crate::data::survey::{SHORT, require_finite};
use crate::{Decimal, Error, Matrix, Result, Row, Wording, wording};

/// [`rounding_bound`](crate::fast::rounding_bound) allows for products of this many factors.
const MOST_DEGREE: u32 = 20;
const MOST_FEATURES: u128 = 1_000_000;
const MOST_VALUES: u128 = 500_000_000;

/// Every product of up to `degree` features, lowest degree first.
///
/// Products are those of the hand calculation: 0.1 × 0.3 is 0.03. One that is too long for a double
/// is stored rounded, but proofs and predictions go by its true value.
///
/// ```
/// let square = rosenblatt::Polynomial::new(2, 2)?;
/// assert_eq!(square.terms(), [vec![0], vec![1], vec![0, 0], vec![0, 1], vec![1, 1]]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Polynomial {
    pub(crate) inputs: usize,
    pub(crate) degree: u32,
}

impl Polynomial {
    /// Refuses a degree above 20, or more than a million features.
    pub fn new(inputs: usize, degree: u32) -> Result<Self> {
        if !(1..=MOST_DEGREE).contains(&degree) {
            return Err(Error::bad_option(
                "degree",
                degree,
                wording!("from 1 to {MOST_DEGREE}", "在 1 到 {MOST_DEGREE} 之间"),
            ));
        }
        if degree > 1 {
            let what = || wording!("the number of polynomial features", "多项式特征的个数");
            within(what, up_to(inputs, degree), MOST_FEATURES)?;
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

    /// How many values it takes to store the expansion of these rows.
    pub(crate) fn stored(&self, matrix: &Matrix) -> u128 {
        match matrix.is_sparse() && self.degree > 1 {
            true => {
                (0..matrix.rows()).map(|row| up_to(matrix.row(row).stored(), self.degree)).sum()
            }
            false => matrix.rows() as u128 * up_to(matrix.mean_stored(), self.degree),
        }
    }

    /// The expanded rows, sparse if these are. Refuses more than 500 million values.
    pub fn expand(&self, matrix: &Matrix) -> Result<Matrix<'static>> {
        let what = || wording!("the number of expanded values", "展开后的数值个数");
        within(what, self.stored(matrix), MOST_VALUES)?;
        self.expand_rows(matrix, 0..matrix.rows())
    }

    pub(crate) fn expand_rows(
        &self,
        matrix: &Matrix,
        rows: Range<usize>,
    ) -> Result<Matrix<'static>> {
        if matrix.columns() != self.inputs {
            let (what, inputs) = (wording!("the number of features", "特征的个数"), self.inputs);
            return Err(Error::bad_value(
                what,
                matrix.columns(),
                wording!("{inputs}", "是 {inputs}"),
            ));
        }
        let order = ProductOrder::new(self);
        let mut builder = Builder::new(self.outputs(), matrix.is_sparse());
        let (mut products, mut rounded) = (Vec::new(), false);
        for row in rows.clone() {
            require_finite(matrix, row)?;
            order.multiply(matrix.row(row), Factor::of, Factor::times, &mut products);
            rounded |= products.iter().any(|product| !product.value.exact);
            if products.iter().all(|product| product.value.double.is_normal()) {
                builder.push(products.iter().map(|it| (it.feature, it.value.double)));
            } else if products.iter().all(|product| product.value.double.is_finite()) {
                // A product that underflows would spoil every longer one that is built on it.
                let exact = order.multiply_exactly(matrix.row(row));
                builder.push(exact.iter().map(|it| (it.feature, it.value.to_f64_keeping_sign())));
            } else {
                let row = row + 1;
                let legal = wording!(
                    "low enough that the products of row {row} stay finite",
                    "再低一些，否则第 {row} 行的乘积会溢出"
                );
                return Err(Error::bad_option("degree", self.degree, legal));
            }
        }
        Ok(builder.finish(rounded.then(|| {
            let inputs = matrix.select(&Vec::from_iter(rows));
            let values = move |row| order.multiply_exactly(inputs.row(row)).into_iter();
            Arc::new(move |row| values(row).map(|product| product.value).collect()) as TrueValues
        })))
    }
}

/// Makes a row's products in the order of [`Polynomial::terms`], each from a shorter one.
struct ProductOrder {
    /// Feature f times input i is feature `longer[f] + i`, for i from f's last factor on.
    longer: Vec<usize>,
}

struct Product<T> {
    feature: usize,
    value: T,
    /// The place of its last factor among the row's inputs that are not zero.
    last_factor: usize,
}

impl ProductOrder {
    fn new(&Polynomial { inputs, degree }: &Polynomial) -> Self {
        let shorter = Polynomial { inputs, degree: degree - 1 };
        let terms = if degree == 1 { Vec::new() } else { shorter.terms() };
        let mut next = inputs;
        let offset = |term: Vec<usize>| {
            next += inputs - term[term.len() - 1];
            next - inputs
        };
        Self { longer: terms.into_iter().map(offset).collect() }
    }

    /// Sets `products` to those that are not zero.
    #[inline(always)]
    fn multiply<T>(
        &self,
        row: Row,
        read: impl Fn(f64) -> T,
        times: impl Fn(&T, &T) -> T,
        products: &mut Vec<Product<T>>,
    ) {
        products.clear();
        for (last_factor, (feature, x)) in row.entries().filter(|&(_, x)| x != 0.0).enumerate() {
            products.push(Product { feature, value: read(x), last_factor });
        }
        let (inputs, mut shorter) = (products.len(), 0);
        while let Some(&offset) = products.get(shorter).and_then(|it| self.longer.get(it.feature)) {
            for last_factor in products[shorter].last_factor..inputs {
                let input = &products[last_factor];
                let value = times(&products[shorter].value, &input.value);
                products.push(Product { feature: offset + input.feature, value, last_factor });
            }
            shorter += 1;
        }
    }

    fn multiply_exactly(&self, row: Row) -> Vec<Product<Decimal>> {
        let mut products = Vec::new();
        self.multiply(row, Decimal::of, |a, b| a * b, &mut products);
        products
    }
}

/// A double, with the digits and decimal places of the number that it stands for.
struct Factor {
    double: f64,
    digits: f64,
    places: i32,
    /// Whether the double prints as that number.
    exact: bool,
}

impl Factor {
    fn of(double: f64) -> Self {
        let (digits, exponent) = shortest(double);
        Self { double, digits: digits as f64, places: -exponent, exact: true }
    }

    fn times(&self, other: &Self) -> Self {
        let (digits, places) = (self.digits * other.digits, self.places + other.places);
        let exact = digits.abs() < SHORT && (0..=22).contains(&places);
        let double =
            if exact { digits / ten_to(places as u32) } else { self.double * other.double };
        Self { double, digits, places, exact }
    }
}

/// C(inputs + degree, degree) − 1, or a huge number in place of a larger one.
fn up_to(inputs: usize, degree: u32) -> u128 {
    (1..=u128::from(degree)).fold(1u128, |count, k| count.saturating_mul(inputs as u128 + k) / k)
        - 1
}

fn within(what: fn() -> Wording, size: u128, limit: u128) -> Result<()> {
    if size > limit {
        let remedy = wording!("lower the degree or use fewer features", "请降低次数或减少特征");
        return Err(Error::TooLarge { what: what(), size, limit, remedy });
    }
    Ok(())
}
