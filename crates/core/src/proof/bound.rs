//! The checker of a witness whose weights cancel only nearly.
//!
//! Let Z hold the m samples y in p columns, each sample times its positive weight, and let g be the
//! sum of Z's rows. If some a gives no row a negative score, the entries of Za are not negative, so
//! their length is at most their sum: ‖Za‖ ≤ g·a. If ZᵀZ − ggᵀ is positive definite, that forces
//! a = 0. Every row then scores 0, which fails unless they may all tie.
//!
//! Four things are rounded on the way. Here ε is 2⁻⁵², and dⱼ is the length of column j.
//!
//! 1. **The values.** A [`Table`] bounds what was lost in reading decimals, in their products, and in
//!    centring and scaling. So column j of the computed Ẑ is within eⱼ of Z's, in length, where
//!    eⱼ = (`RELATIVE_ERROR` + ε)·dⱼ + (the column's own error)·‖weights‖.
//! 2. **The sum.** The computed ĝⱼ is within √m·(eⱼ + mε·dⱼ) of gⱼ. With δⱼ = (1 + √m)(eⱼ + mε·dⱼ),
//!    the inequality above gives ‖Ẑa‖ ≤ |ĝ·a| + Σδⱼ|aⱼ|. Squaring, with (s + t)² ≤ 2s² + 2t² and
//!    then Cauchy and Schwarz, gives ‖Ẑa‖² ≤ 2(ĝ·a)² + 2(Σδ)·Σδⱼaⱼ². So it is enough that
//!    M = ẐᵀẐ − 2ĝĝᵀ − 2(Σδ)·diag(δ) is positive definite.
//! 3. **The matrix.** If the factorisation below succeeds, 2ĝⱼ² < dⱼ². Entry (j, k) of M is then
//!    computed to within (m + 8)ε·dⱼdₖ, in any order (Higham, *Accuracy and Stability of Numerical
//!    Algorithms*, section 3.1).
//! 4. **The factorisation.** If Cholesky's method runs to its end, its LLᵀ is positive definite, and
//!    within (p + 8)ε·dⱼdₖ of the matrix given (Higham, theorems 10.3 and 10.5).
//!
//! The last two change aᵀMa by at most (m + p + 16)ε·(Σdⱼ|aⱼ|)² ≤ (m + p + 16)εp·Σdⱼ²aⱼ², so that
//! much more is taken from the diagonal first (Rump, *Verification of positive definiteness*, 2006).
//! Each constant has a factor of about 2 to spare. That covers terms of second order, the rounding
//! of the bounds themselves, and underflow, as each dⱼ must lie between 10⁻¹⁰⁰ and 10¹⁰⁰.
//!
//! A column that depends on others would make M singular. It comes with a recipe that takes those
//! others from it, and the table leaves it out only if the result is exactly zero.

use super::checker::Problem;
use super::table::{RELATIVE_ERROR, Recipes, Table};
use crate::algebra::rows::{Scaled, inner, sum};
use crate::algebra::{Cholesky, Gram};
use crate::watch::Pulse;
use crate::{Matrix, Result, Witness};

impl Problem<'_> {
    /// The witness that these rows make, if Σ weight · y is provably so near zero that some positive
    /// weights make it exactly zero.
    pub fn bounded_witness(
        &self,
        rows: Vec<usize>,
        weights: Vec<f64>,
        recipes: &Recipes,
        pulse: &Pulse,
    ) -> Result<Option<Witness>> {
        let matrix = self.samples.matrix();
        let ends_with_itself = |(feature, recipe): (&usize, &super::table::Recipe)| {
            let last = recipe.last_key_value();
            last.is_some_and(|(last, factor)| last == feature && !factor.is_zero())
        };
        let well_formed = rows.len() == weights.len()
            && rows.is_sorted_by(|a, b| a < b)
            && rows.last().is_some_and(|&last| last < matrix.rows())
            && weights.iter().all(|&weight| weight > 0.0 && weight.is_finite())
            && !rows.iter().all(|&row| self.may_tie(row))
            && recipes.iter().all(ends_with_itself);
        if !well_formed {
            return Ok(None);
        }
        let table = Table::new(*self, &rows, recipes, pulse)?;
        let factor = |at: usize| (at, self.sign(rows[at]) * weights[at] / table.shrinks[at]);
        if !admits_no_line(&table, &Vec::from_iter((0..rows.len()).map(factor)), pulse)? {
            return Ok(None);
        }
        let positive = |at: usize| (rows[at], weights[at] * f64::from(self.sign(rows[at]) > 0.0));
        let point = sum(matrix, rows.len(), positive);
        Ok(Some(Witness::bounded(rows, weights, point, recipes.clone())))
    }
}

fn admits_no_line(table: &Table, rows: &[Scaled], pulse: &Pulse) -> Result<bool> {
    let (m, p) = (rows.len() as f64, table.matrix.columns());
    let mut gram = Gram::of(&table.matrix, rows, pulse)?;
    let squares = gram.diagonal();
    if !squares.iter().all(|square| (1e-200..1e200).contains(square)) {
        return Ok(false);
    }
    let factors = Vec::from_iter(rows.iter().map(|&(_, factor)| factor));
    let weights_length = (inner(&factors, &factors) + f64::MIN_POSITIVE * m).sqrt();
    // The bias's input is exact, and anything may underflow.
    let own_errors = std::iter::repeat_n(0.0, p - table.columns.len())
        .chain(table.columns.iter().map(|column| column.error))
        .map(|error| error + f64::MIN_POSITIVE);
    let delta = |(square, own_error): (&f64, f64)| {
        let relative = RELATIVE_ERROR + (m + 1.0) * f64::EPSILON;
        (1.0 + m.sqrt()) * (relative * square.sqrt() + own_error * weights_length)
    };
    let deltas = Vec::from_iter(squares.iter().zip(own_errors).map(delta));
    let total: f64 = deltas.iter().sum();

    let g = Matrix::dense(sum(&table.matrix, rows.len(), |at| rows[at]), p)?;
    gram.add_rows(&g, &[(0, 1.0), (0, 1.0)], -1.0, pulse)?;
    let rounding = (m + p as f64 + 16.0) * f64::EPSILON * p as f64;
    for (at, (square, delta)) in squares.iter().zip(deltas).enumerate() {
        *gram.entry(at, at) -= 4.0 * total * delta + rounding * square;
    }
    Ok(Cholesky::new(gram, 0.0, pulse)?.dependent().next().is_none())
}
