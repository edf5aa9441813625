//! A second try in floating point, on columns recast so that doubles can see what matters.
//!
//! A column that is a combination of others up to rounding (a total, say, or a change of units)
//! still adds a dimension, 10⁻¹⁶ thick. Subtracting that combination exactly leaves the thin part
//! alone, at full precision. That costs a lot for each row, so rows are taken only as they are
//! needed. Scaling by medians also keeps a few huge values from flattening the rest.

use super::nearest::Search;
use super::qr::Qr;
use super::{ANY_SEPARATOR, Solver, shortened};
use crate::model::line::largest;
use crate::parallel::map_blocks;
use crate::proof::checker::Problem;
use crate::{Decimal, Matrix, Result, Samples, Verdict};

/// A column with less than this share of its length outside the others' span is recast.
const THIN: f64 = 1e-7;
const ROUNDS: usize = 100;

/// A new column, as a sum of old ones (0 is the bias's, then the features) with their factors.
type Recipe = Vec<(usize, Decimal)>;

impl Solver<'_> {
    /// `support` is where the first search stopped; it is left where this one does.
    pub(super) fn solve_recast(
        &self,
        problem: Problem,
        support: &mut Vec<usize>,
    ) -> Result<Option<Verdict>> {
        let frame = self.frame();
        let (count, spread) = (self.samples.rows(), (3 * frame.width()).min(self.samples.rows()));
        let mut rows: Vec<usize> =
            (0..spread).map(|at| at * count / spread).chain(support.clone()).collect();
        rows.sort_unstable();
        rows.dedup();
        let features = frame.axes.iter().map(|axis| axis.column + 1);
        let columns: Vec<usize> = problem.bias.then_some(0).into_iter().chain(features).collect();
        let mut recipes = self.recipes(problem, &rows, &columns)?;
        let scales = inverse_medians(&recast(problem, &rows, &recipes), recipes.len());
        for (recipe, scale) in recipes.iter_mut().zip(scales) {
            recipe.iter_mut().for_each(|(_, factor)| *factor = &*factor * &Decimal::of(scale));
        }

        let mut table: Vec<Vec<f64>> = Vec::new();
        for _ in 0..ROUNDS {
            table.extend(
                recast(problem, &rows[table.len()..], &recipes).into_iter().map(normalised),
            );
            let samples = Matrix::from_rows(&table)
                .and_then(|table| Samples::new(table, vec![0; rows.len()], 2));
            let Ok(samples) = samples else { break };
            let inner = Solver::new(&samples, false, self.pulse);
            let mut search = Search::new(&inner, inner.problem(0), inner.frame(), ANY_SEPARATOR);
            let Some(direction) = search.run()?.as_deref().and_then(Decimal::all_of) else {
                *support = search.support.iter().map(|&at| rows[at]).collect();
                return Ok(self.circuit(problem, support.clone())?.map(Verdict::NotSeparable));
            };
            let mut weights = vec![Decimal::ZERO; self.samples.features() + 1];
            for (recipe, component) in recipes.iter().zip(&direction) {
                recipe.iter().for_each(|(old, factor)| {
                    weights[*old] = &weights[*old] + &(factor * component)
                });
            }
            let weights = frame.visible(weights);
            let mut failures = problem.failures(&weights, &Decimal::ZERO);
            if failures.is_empty() {
                return Ok(shortened(problem, &weights, &[], ANY_SEPARATOR, usize::MAX)
                    .map(Verdict::Separable));
            }
            if failures.iter().any(|(row, _)| rows.contains(row)) {
                break;
            }
            failures.sort_by(|a, b| a.1.total_cmp(&b.1));
            rows.extend(failures.iter().take(2 * frame.width()).map(|&(row, _)| row));
        }
        Ok(None)
    }

    /// Each column, less the combination of earlier ones that all but equals it on these rows.
    fn recipes(&self, problem: Problem, rows: &[usize], columns: &[usize]) -> Result<Vec<Recipe>> {
        let mut recipes: Vec<Recipe> =
            columns.iter().map(|&old| vec![(old, Decimal::of(1.0))]).collect();
        let table = recast(problem, rows, &recipes);
        let scales = inverse_medians(&table, columns.len());
        let scaled = |row: &Vec<f64>| {
            normalised(row.iter().zip(&scales).map(|(x, scale)| x * scale).collect())
        };
        let table: Vec<Vec<f64>> = table.iter().map(scaled).collect();
        let (mut qr, mut spanning) = (Qr::new(rows.len()), Vec::new());
        for (at, recipe) in recipes.iter_mut().enumerate() {
            self.pulse.searching()?;
            let Err(combination) = qr.push(table.iter().map(|row| row[at]).collect(), THIN) else {
                spanning.push(at);
                continue;
            };
            for (&other, share) in spanning.iter().zip(combination) {
                let factor = -share * scales[other] / scales[at];
                if factor.is_normal() {
                    recipe.push((columns[other], Decimal::of(factor)));
                }
            }
        }
        Ok(recipes)
    }
}

/// The samples y of these rows in the new columns, calculated exactly and rounded once.
fn recast(problem: Problem, rows: &[usize], recipes: &[Recipe]) -> Vec<Vec<f64>> {
    let sample = |&index: &usize| {
        let (mut values, sign) =
            (Decimal::zeros(1 + problem.samples.features()), problem.sign(index));
        values[0] = Decimal::of(1.0);
        for (column, value) in problem.samples.matrix().exact_row(index) {
            values[1 + column] = value;
        }
        let mix = |recipe: &Recipe| {
            recipe.iter().map(|(old, factor)| factor * &values[*old]).sum::<Decimal>()
        };
        recipes.iter().map(|recipe| sign * mix(recipe).to_f64()).collect()
    };
    let work = 200 * recipes.iter().map(Vec::len).sum::<usize>();
    map_blocks(rows.len(), work, |span| rows[span].iter().map(sample).collect::<Vec<_>>()).concat()
}

/// One over the median size of each column's values, zeros aside.
fn inverse_medians(table: &[Vec<f64>], columns: usize) -> Vec<f64> {
    let inverse_median = |column: usize| {
        let mut sizes: Vec<f64> =
            table.iter().map(|row| row[column].abs()).filter(|size| size.is_normal()).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).map_or(1.0, |&median| super::frame::short_inverse(median))
    };
    (0..columns).map(inverse_median).collect()
}

/// A sample's length has no bearing on separability.
fn normalised(mut sample: Vec<f64>) -> Vec<f64> {
    let size = largest(&sample).max(f64::MIN_POSITIVE);
    sample.iter_mut().for_each(|value| *value /= size);
    sample
}
