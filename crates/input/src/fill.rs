//! What stands in for a missing number: its column's median.

use std::collections::BTreeMap;

use rosenblatt::{Decimal, Matrix};

use crate::schema::Input;
use crate::{Result, Schema};

/// The category that a missing value becomes.
pub(crate) const MISSING_CATEGORY: &str = "?";

/// The median of the numbers among `values`, as it would be worked out by hand; 0 if there are none.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
    let count = values.len();
    if count == 0 {
        return 0.0;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    match below.iter().copied().reduce(f64::max).filter(|_| count % 2 == 0) {
        Some(other) => (&(&Decimal::of(middle) + &Decimal::of(other)) * &Decimal::of(0.5)).to_f64(),
        None => middle,
    }
}

/// The sample and the feature of each number that was filled in, in order.
#[derive(Debug, Clone)]
pub struct Gaps(pub(crate) Vec<(usize, usize)>);

impl Gaps {
    /// The gaps of some rows, which must rise, numbered by their places among them.
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        let moved =
            |&(row, feature): &(usize, usize)| Some((rows.binary_search(&row).ok()?, feature));
        Self(self.0.iter().filter_map(moved).collect())
    }

    /// Learns the fills anew from the `training` rows alone, so that the others tell training
    /// nothing. The schema then remembers them. Returns all the rows with those fills, unless
    /// there is no gap to fill.
    pub fn refill(
        &self,
        matrix: &Matrix,
        schema: &mut Schema,
        training: &[usize],
    ) -> Result<Option<Matrix<'static>>> {
        let is_gap = |row, feature| self.0.binary_search(&(row, feature)).is_ok();
        let mut medians = vec![0.0; matrix.columns()];
        if let Input::Table(table) = &mut schema.input
            && let Some(fill) = &mut table.fill
        {
            fill.medians.clear();
            let mut feature = 0;
            for column in &table.features {
                if column.categories.is_empty() {
                    let given = training.iter().filter(|&&row| !is_gap(row, feature));
                    medians[feature] = median(given.map(|&row| matrix.row(row).get(feature)));
                    fill.medians.push(medians[feature]);
                }
                feature += column.categories.len().max(1);
            }
        }
        if self.0.is_empty() {
            return Ok(None);
        }

        let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        let mut gaps = self.0.iter().peekable();
        for row in 0..matrix.rows() {
            let of_row = std::iter::from_fn(|| gaps.next_if(|gap| gap.0 == row));
            let fills = of_row.map(|&(_, feature)| (feature, medians[feature]));
            if matrix.is_sparse() {
                let entries: BTreeMap<_, _> = matrix.row(row).entries().chain(fills).collect();
                indices.extend(entries.keys().map(|&feature| feature as u32));
                values.extend(entries.values());
                starts.push(values.len());
            } else {
                let start = values.len();
                values.extend((0..matrix.columns()).map(|feature| matrix.row(row).get(feature)));
                fills.for_each(|(feature, fill)| values[start + feature] = fill);
            }
        }
        let refilled = match matrix.is_sparse() {
            true => Matrix::sparse(starts, indices, values, matrix.columns()),
            false => Matrix::dense(values, matrix.columns()),
        };
        Ok(Some(refilled?))
    }
}
