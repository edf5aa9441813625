//! Some rows in columns that suit floating point, with a bound on how far they are from the truth.
//!
//! Separability does not change if a column is scaled, if a constant is taken from it (given a
//! bias), or if multiples of earlier columns are added to it. A column that this makes exactly zero
//! can be left out. So can a row's length, which is why a huge row may be shrunk.

use std::collections::BTreeMap;

use super::checker::Problem;
use crate::data::columns::Columns;
use crate::data::matrix::Builder;
use crate::data::survey::SHORT;
use crate::fast::rounding_bound;
use crate::model::line::{Estimate, largest};
use crate::parallel::map_blocks;
use crate::watch::Pulse;
use crate::{Decimal, Matrix, Result, Row};

/// A value is within this share of itself, plus its column's `error`, of the true one. Reading a
/// product of up to 20 decimals takes 19.5ε, and moving the origin 0.5ε.
pub(crate) const RELATIVE_ERROR: f64 = 22.0 * f64::EPSILON;
/// How many rows tell a column's usual value and spread.
const GLIMPSE: usize = 15;
/// A row with a value beyond this many times the usual spread is shrunk.
const HUGE: f64 = 64.0;

/// A sum of features, each with its factor.
pub(crate) type Recipe = BTreeMap<usize, Decimal>;
/// The features that are replaced. Each one's recipe ends with that feature itself.
pub(crate) type Recipes = BTreeMap<usize, Recipe>;

/// (A feature, or its recipe, less `origin`) × `scale`.
pub(crate) struct Column {
    pub feature: usize,
    pub origin: Decimal,
    /// A power of two.
    pub scale: f64,
    pub error: f64,
}

pub(crate) struct Table {
    /// With a bias, the first column is its input.
    pub matrix: Matrix<'static>,
    /// The others.
    pub columns: Vec<Column>,
    /// The power of two that each row was multiplied by.
    pub shrinks: Vec<f64>,
}

/// Where a column's values come from, before they are scaled.
enum Values {
    Less(f64),
    Listed(Vec<f64>),
}

impl Table {
    pub fn new(problem: Problem, rows: &[usize], recipes: &Recipes, pulse: &Pulse) -> Result<Self> {
        let given = &problem.samples.matrix().subset(rows);
        let Columns { low, high, .. } = Columns::of(given);
        let (mut columns, mut sources) = (Vec::new(), Vec::new());
        for feature in 0..given.columns() {
            let (low, high) = (low[feature], high[feature]);
            // Values that round alike need not be equal.
            let is_flat = low == high && (low == 0.0 || problem.bias && !given.is_rounded());
            let found = match recipes.get(&feature) {
                Some(recipe) => mixed(given, feature, recipe, problem.bias, pulse)?,
                None => (!is_flat).then(|| plain(given, feature, [low, high], problem.bias)),
            };
            if let Some((column, values)) = found {
                columns.push(column);
                sources.push(values);
            }
        }
        let (matrix, shrinks) = fill(given, problem.bias, &columns, &sources);
        Ok(Self { matrix, columns, shrinks })
    }
}

/// A feature, centred on its median. That is 0 for most sparse ones, which so stay sparse.
fn plain(given: &Matrix, feature: usize, [low, high]: [f64; 2], bias: bool) -> (Column, Values) {
    let mut seen: [f64; GLIMPSE] =
        std::array::from_fn(|at| given.row(at * given.rows() / GLIMPSE).get(feature));
    seen.sort_unstable_by(f64::total_cmp);
    let origin = if bias { seen[GLIMPSE / 2] } else { 0.0 };
    let mut distances = seen.map(|value| (value - origin).abs());
    distances.sort_unstable_by(f64::total_cmp);
    let spread = match distances[GLIMPSE * 3 / 4] {
        0.0 => (high - origin).max(origin - low),
        usual => usual,
    };
    let scale = inverse_power_of_two(spread);
    let error = (RELATIVE_ERROR * origin.abs() + f64::MIN_POSITIVE) * scale;
    (Column { feature, origin: Decimal::of(origin), scale, error }, Values::Less(origin))
}

/// A recipe's column, unless it is exactly constant (with no bias, zero). Doubles are tried first.
fn mixed(
    given: &Matrix,
    feature: usize,
    recipe: &Recipe,
    bias: bool,
    pulse: &Pulse,
) -> Result<Option<(Column, Values)>> {
    pulse.searching()?;
    let estimates = estimate(given, recipe);
    let first = if bias { estimates[0].value } else { 0.0 };
    let mut values = Vec::from_iter(estimates.iter().map(|estimate| estimate.value - first));
    let mut error = largest(&Vec::from_iter(estimates.iter().map(|estimate| estimate.error)));
    let is_clear = error * (given.rows() as f64).sqrt() <= 3e-3 * largest(&values);
    let origin = if is_clear && largest(&values).is_finite() {
        Decimal::of(first)
    } else {
        let origin = if bias { exactly(given, recipe, 0) } else { Decimal::ZERO };
        let value = |row| (&exactly(given, recipe, row) - &origin).to_f64_keeping_sign();
        let blocks = map_blocks(given.rows(), 300 * recipe.len(), |rows| {
            pulse.searching().map(|()| Vec::from_iter(rows.map(value)))
        });
        (values, error) = (blocks.into_iter().collect::<Result<Vec<_>>>()?.concat(), 0.0);
        origin
    };
    let scale = inverse_power_of_two(largest(&values));
    let column = Column { feature, origin, scale, error: (error + f64::MIN_POSITIVE) * scale };
    Ok((largest(&values) != 0.0).then_some((column, Values::Listed(values))))
}

/// A recipe on each row, in doubles. Sums of small whole numbers have no error.
fn estimate(given: &Matrix, recipe: &Recipe) -> Vec<Estimate> {
    let is_whole = |value: f64| value as i64 as f64 == value;
    let factors = Vec::from_iter(recipe.iter().map(|(&feature, by)| (feature, by.to_f64())));
    let has_whole_factors = (factors.iter().zip(recipe.values()))
        .all(|(&(_, rough), exact)| is_whole(rough) && Decimal::of(rough) == *exact);
    let padded = |value: f64| value.abs() + f64::MIN_POSITIVE;
    let of_row = |row: Row| {
        let (mut value, mut magnitude) = (0.0, 0.0);
        let mut whole = has_whole_factors && !given.is_rounded();
        for (x, factor) in factors.iter().map(|&(feature, factor)| (row.get(feature), factor)) {
            if x != 0.0 {
                value += factor * x;
                magnitude += padded(factor) * padded(x);
                whole = whole && is_whole(x);
            }
        }
        let is_exact = whole && magnitude < SHORT;
        let error = if is_exact { 0.0 } else { rounding_bound(factors.len(), magnitude) };
        Estimate { value, error }
    };
    (0..given.rows()).map(|row| of_row(given.row(row))).collect()
}

fn exactly(given: &Matrix, recipe: &Recipe, row: usize) -> Decimal {
    if given.is_rounded() {
        let values = given.exact_row(row);
        return values.iter().filter_map(|(feature, x)| Some(recipe.get(feature)? * x)).sum();
    }
    let term =
        |(&feature, factor): (&usize, &Decimal)| factor * &Decimal::of(given.row(row).get(feature));
    recipe.iter().map(term).sum()
}

fn fill(
    given: &Matrix,
    bias: bool,
    columns: &[Column],
    sources: &[Values],
) -> (Matrix<'static>, Vec<f64>) {
    let first = usize::from(bias);
    let mut values = vec![0.0; (first + columns.len()).max(1)];
    let mut builder = Builder::new(values.len(), given.is_sparse());
    let (mut features, mut shrinks) = (vec![0.0; given.columns()], Vec::new());
    for row in 0..given.rows() {
        given.row(row).entries().for_each(|(feature, x)| features[feature] = x);
        values[..first].fill(1.0);
        for ((value, column), source) in values[first..].iter_mut().zip(columns).zip(sources) {
            *value = column.scale
                * match source {
                    Values::Less(origin) => features[column.feature] - origin,
                    Values::Listed(values) => values[row],
                };
        }
        if let Row::Sparse(used, _) = given.row(row) {
            used.iter().for_each(|&feature| features[feature as usize] = 0.0);
        }
        let shrink = inverse_power_of_two(largest(&values) / HUGE).min(1.0);
        builder.push(values.iter().map(|value| value * shrink).enumerate());
        shrinks.push(shrink);
    }
    (builder.finish(None), shrinks)
}

/// A power of two near 1/`value`, by which a product is exact unless it leaves a double's range.
fn inverse_power_of_two(value: f64) -> f64 {
    1.0 / f64::from_bits(value.clamp(1e-300, 1e300).to_bits() & f64::INFINITY.to_bits())
}
