//! A verdict by Newton's method, in a few Gram matrices and with no long integers.
//!
//! Minimise Σ max(0, 1 − a·y)², with a ridge that fades away. Either a comes to separate the rows, or
//! at the minimum the shortfalls r give Σ r·y = 0 up to rounding, and `proof::bound` can accept them.
//! It needs independent columns, so those that are not get a recipe, and the search is made again.
//! If the steps run out first, `interior` takes over.
//!
//! Tall data is decided on a few rows for each column, to which those that fail are added.

use super::fit::loss::{Demand, Loss};
use super::fit::newton::{Local, Newton};
use super::{ANY_SEPARATOR, Solver, interior, shortened};
use crate::algebra::rows::products;
use crate::algebra::{Cholesky, Gram};
use crate::proof::checker::Problem;
use crate::proof::table::{Recipe, Recipes, Table};
use crate::{Decimal, Result, Verdict};

const ROWS_PER_COLUMN: usize = 5;
const ROUNDS: usize = 40;
const REPAIRS: usize = 8;
/// It takes more only if many rows keep changing sides.
const MOST_STEPS: usize = 24;
/// The ridge falls from the first to the second, for each row. A table's values are near 1.
const RIDGES: [f64; 2] = [1e-2, 1e-12];
/// A shortfall below this may be the ridge's doing, or rounding's.
const FAINT: f64 = 1e-4;
/// A column is dependent if less than this share of its squared length is its own.
const THIN: f64 = 1e-7;

/// Where Newton's method stopped.
pub(super) enum Found {
    Separating(Vec<f64>),
    /// Each row's 1 − a·y, or other weights with which the rows cancel.
    Shortfalls(Vec<f64>),
}

impl Solver<'_> {
    pub(super) fn decide_by_newton(
        &self,
        problem: Problem,
        fit: &[f64],
    ) -> Result<Option<Verdict>> {
        let mut rows = first_rows(problem, fit, ROWS_PER_COLUMN * self.width());
        let (mut recipes, mut repairs) = (Recipes::new(), 0);
        let mut start: Option<(Vec<Decimal>, f64)> = None;
        for _ in 0..ROUNDS {
            let table = Table::new(problem, &rows, &recipes, self.pulse)?;
            let (found, ridge) = self.descend(problem, &table, &rows, start.take())?;
            match found {
                Found::Separating(direction) => {
                    let Some(weights) = in_data_units(problem, &table, &recipes, &direction) else {
                        break;
                    };
                    if problem.failures(&weights, &Decimal::ZERO).is_empty() {
                        let separator =
                            shortened(problem, &weights, &[], ANY_SEPARATOR, usize::MAX);
                        return Ok(separator.map(Verdict::Separable));
                    }
                    // Rows that only just pass would be the next to fail.
                    let mut near = problem.worst_first(&weights, 1.0);
                    near.retain(|row| rows.binary_search(row).is_err());
                    if near.is_empty() {
                        break;
                    }
                    near.truncate(rows.len().max(self.width()));
                    rows.extend(near);
                    rows.sort_unstable();
                    start = recipes.is_empty().then_some((weights, ridge));
                }
                Found::Shortfalls(shortfalls) => {
                    let count = rows.len();
                    let shares =
                        shortfalls.iter().zip(&table.shrinks).map(|(r, shrink)| r * shrink);
                    let kept = rows.iter().copied().zip(shares).zip(&shortfalls);
                    let (kept, mut shares): (Vec<_>, Vec<_>) =
                        kept.filter(|&(_, &r)| r > FAINT).map(|(pair, _)| pair).unzip();
                    drop(table);
                    let total = shares.iter().sum::<f64>() / if problem.bias { 2.0 } else { 1.0 };
                    shares.iter_mut().for_each(|share| *share /= total);
                    rows = kept;
                    let witness =
                        problem.bounded_witness(rows.clone(), shares, &recipes, self.pulse)?;
                    repairs += 1;
                    if witness.is_some() || rows.is_empty() || repairs > REPAIRS {
                        return Ok(witness.map(Verdict::NotSeparable));
                    }
                    match self.repair(problem, &mut rows, &mut recipes)? {
                        Some(changed) if !rows.is_empty() && (changed || rows.len() < count) => {}
                        _ => break,
                    }
                    start = Some((Vec::new(), 0.0));
                }
            }
        }
        Ok(None)
    }

    /// `start` holds weights in the data's units, if any, and a ridge. The last ridge is returned.
    fn descend(
        &self,
        problem: Problem,
        table: &Table,
        rows: &[usize],
        start: Option<(Vec<Decimal>, f64)>,
    ) -> Result<(Found, f64)> {
        let demand =
            |(at, &row)| Demand { row: at, sign: problem.sign(row), target: 1.0, weight: 1.0 };
        let demands = rows.iter().enumerate().map(demand).collect();
        let mut loss = Loss::new(&table.matrix, demands, f64::INFINITY);
        let [first, last] = RIDGES.map(|ridge| ridge * rows.len() as f64);
        let (weights, ridge) = start.unwrap_or((Vec::new(), first));
        let direction = in_table_units(problem, table, &weights);
        loss.move_to(&direction);
        let mut newton = Newton::new(Local::new(loss, self.pulse), direction)?;
        let mut ridge = ridge.max(last);
        for _ in 0..MOST_STEPS {
            let step = newton.step(ridge)?;
            if newton.standing.least > 1e-3 {
                return Ok((Found::Separating(newton.direction), ridge));
            }
            // What is left of Σ r·y must be small beside any one row.
            if ridge == last && step.promise * newton.standing.loss < 1e-6 {
                let shortfalls = newton.surface.loss.shortfalls().map(|(_, shortfall)| shortfall);
                return Ok((Found::Shortfalls(shortfalls.collect()), ridge));
            }
            if newton.penalty(ridge) < 0.02 * newton.standing.loss {
                ridge = (ridge / 1e4).max(last);
            } else if step.promise < 0.5 || step.length > 0.9 {
                ridge = (ridge / 8.0).max(last);
            }
        }
        let Newton { surface: Local { loss, .. }, direction, .. } = newton;
        Ok((interior::balance(&loss, direction, self.pulse)?, ridge))
    }

    /// Deals with the columns that depend on others in these rows, and says whether there were any.
    /// `None` means that there are too many to be worth it.
    fn repair(
        &self,
        problem: Problem,
        rows: &mut Vec<usize>,
        recipes: &mut Recipes,
    ) -> Result<Option<bool>> {
        let table = Table::new(problem, rows, recipes, self.pulse)?;
        let all = Vec::from_iter((0..rows.len()).map(|at| (at, 1.0)));
        let factor = Cholesky::new(Gram::of(&table.matrix, &all, self.pulse)?, THIN, self.pulse)?;
        let (width, first) = (table.matrix.columns(), usize::from(problem.bias));
        let mut terms_left = (8 * width).max(width * width / 16);
        let (mut new, mut spare) = (Recipes::new(), vec![false; rows.len()]);
        for dependent in factor.dependent().filter(|&at| at >= first) {
            self.pulse.searching()?;
            let Some(column) = table.columns.get(dependent - first) else { continue };
            let shares = factor.combination(dependent);
            let others = table.columns.iter().zip(&shares[first..]);
            let others = others.filter(|(_, share)| share.abs() > 1e-9 && share.is_finite());
            let (mut features, mut factors): (Vec<_>, Vec<_>) =
                others.map(|(it, share)| (it.feature, -share * it.scale / column.scale)).unzip();
            features.push(column.feature);
            factors.push(1.0);
            let simple = simplified(&factors);
            // Any rows may be left out, and that is the easy way to be rid of a rare column.
            let users = (0..rows.len()).filter(|&at| table.matrix.row(at).get(dependent) != 0.0);
            if simple.is_none() && 50 * users.clone().count() < rows.len() {
                users.for_each(|at| spare[at] = true);
                continue;
            }
            let Some(factors) = simple.or_else(|| Decimal::all_of(&factors)) else {
                return Ok(None);
            };
            let recipe = combined(recipes, &features, &factors);
            let Some(left) = terms_left.checked_sub(recipe.len()) else { return Ok(None) };
            terms_left = left;
            new.insert(column.feature, recipe);
        }
        let changed = !new.is_empty();
        recipes.extend(new);
        *rows = rows.iter().zip(spare).filter(|(_, spare)| !spare).map(|(&row, _)| row).collect();
        Ok(Some(changed))
    }
}

/// About `count` rows, evenly spaced, with as many of the smaller class as of the other if it has them.
/// Given a `fit`, they are among those that hold it in place, which are the hardest to separate.
fn first_rows(problem: Problem, fit: &[f64], count: usize) -> Vec<usize> {
    let mut all = Vec::from_iter(0..problem.samples.rows());
    if all.len() <= count + count / 2 {
        return all;
    }
    if let [bias, slopes @ ..] = fit {
        let scores = products(problem.samples.matrix(), all.len(), |row| (row, 1.0), slopes);
        let product = |row: usize| problem.sign(row) * (bias + scores[row]);
        let holding = all.iter().filter(|&&row| product(row) < 1.0).count().max(count);
        all.select_nth_unstable_by(holding - 1, |&a, &b| product(a).total_cmp(&product(b)));
        all.truncate(holding);
        all.sort_unstable();
    }
    let (mut few, mut many): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|&row| problem.sign(row) > 0.0);
    if few.len() > many.len() {
        std::mem::swap(&mut few, &mut many);
    }
    let spaced =
        |rows: &[usize], count| Vec::from_iter((0..count).map(|at| rows[at * rows.len() / count]));
    let mut rows = spaced(&few, few.len().min(count / 2));
    rows.extend(spaced(&many, count - rows.len()));
    rows.sort_unstable();
    rows
}

/// Short decimals in the same proportion as `factors`, if there are some. Columns that depend on one
/// another exactly nearly always do so by such factors.
fn simplified(factors: &[f64]) -> Option<Vec<Decimal>> {
    let short = |factor: f64| {
        let short = factor.is_normal().then(|| Decimal::of(factor).rounded(5))?;
        ((short.to_f64() - factor).abs() < 1e-9 * factor.abs()).then_some(short)
    };
    (1..100)
        .find_map(|times| factors.iter().map(|factor| short(factor * f64::from(times))).collect())
}

/// The sum of these features' columns, which may have recipes of their own, times their factors.
fn combined(recipes: &Recipes, features: &[usize], factors: &[Decimal]) -> Recipe {
    let mut sum = Recipe::new();
    let mut add = |feature: usize, term: Decimal| {
        let total = sum.entry(feature).or_insert(Decimal::ZERO);
        *total = &*total + &term;
    };
    for (feature, factor) in features.iter().zip(factors) {
        match recipes.get(feature) {
            Some(recipe) => recipe.iter().for_each(|(&part, share)| add(part, factor * share)),
            None => add(*feature, factor.clone()),
        }
    }
    sum
}

/// The weights that score as `direction` does in the table.
fn in_data_units(
    problem: Problem,
    table: &Table,
    recipes: &Recipes,
    direction: &[f64],
) -> Option<Vec<Decimal>> {
    let (bias, slopes) = direction.split_at(problem.bias.into());
    let factors = table.columns.iter().zip(slopes).map(|(column, slope)| slope * column.scale);
    let factors = Decimal::all_of(&Vec::from_iter(factors))?;
    let features = Vec::from_iter(table.columns.iter().map(|column| column.feature));
    let mut weights = Decimal::zeros(bias.len() + problem.samples.features());
    for (feature, weight) in combined(recipes, &features, &factors) {
        weights[bias.len() + feature] = weight;
    }
    if let [bias] = &Decimal::all_of(bias)?[..] {
        let shifts = table.columns.iter().zip(&factors).map(|(column, by)| &column.origin * by);
        weights[0] = bias - &shifts.sum();
    }
    Some(weights)
}

/// The reverse, for a table with no recipes. No weights at all mean zero.
fn in_table_units(problem: Problem, table: &Table, weights: &[Decimal]) -> Vec<f64> {
    let (mut direction, first) = (vec![0.0; table.matrix.columns()], usize::from(problem.bias));
    if !weights.is_empty() {
        let slope = |feature: usize| &weights[first + feature];
        for (component, column) in direction[first..].iter_mut().zip(&table.columns) {
            *component = slope(column.feature).to_f64() / column.scale;
        }
        let shifts = table.columns.iter().map(|column| &column.origin * slope(column.feature));
        direction[..first].fill((&weights[0] + &shifts.sum()).to_f64());
    }
    direction
}
