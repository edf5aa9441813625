//! The proof checker. It knows nothing of the search, and no tolerance decides anything in it.

use dashu_int::{IBig, UBig};
use dashu_ratio::Relaxed;

use crate::fast::vectorised;
use crate::model::line::{Estimate, Line, size_of_row};
use crate::parallel::map_blocks;
use crate::{Decimal, Natural, Samples, Ties, Witness};

/// One class against the rest.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub samples: &'a Samples<'a>,
    pub class: usize,
    pub bias: bool,
    /// Which class may score exactly 0, if any.
    pub ties: Ties,
}

impl Problem<'_> {
    pub fn sign(&self, row: usize) -> f64 {
        self.samples.sign(row, self.class)
    }

    /// Whether a·y = 0 is good enough for this row.
    pub fn may_tie(&self, row: usize) -> bool {
        self.ties.favours(self.sign(row) > 0.0)
    }

    /// The rows with a·y ≤ `floor`, or if they may tie with a·y < 0. Each comes with a rough a·y in
    /// some common positive unit.
    pub fn failures(&self, weights: &[Decimal], floor: &Decimal) -> Vec<(usize, f64)> {
        // Rounding a weight to a double errs no more than reading a double as a decimal does, so
        // the usual bound holds. The shift keeps long exact weights inside a double's range.
        let used = weights.iter().filter(|weight| !weight.is_zero());
        let shift = -used.map(Decimal::order_of_magnitude).max().unwrap_or(0);
        let rough = |number: &Decimal| number.times_ten_to(shift).to_f64();
        let rough_weights: Vec<f64> = weights.iter().map(rough).collect();
        let line = Line::new(&rough_weights, self.bias);
        let rough_floor = Estimate::of(rough(floor)).widened(f64::MIN_POSITIVE);

        let (matrix, zero) = (self.samples.matrix(), &Decimal::ZERO);
        let blocks = map_blocks(matrix.rows(), matrix.mean_stored(), |rows| {
            let mut failures = Vec::new();
            vectorised!(simd => for index in rows {
                let row = matrix.row(index);
                let mut product = line.estimate(simd, row, size_of_row(simd, row));
                product.value *= self.sign(index);
                let against = |rough, bar| product.compare(rough).unwrap_or_else(|| self.product(weights, index).cmp(bar));
                let fails = match self.may_tie(index) {
                    true => against(Estimate::default(), zero).is_lt(),
                    false => against(rough_floor, floor).is_le(),
                };
                if fails {
                    failures.push((index, product.value));
                }
            });
            failures
        });
        blocks.concat()
    }

    /// The rows of [`failures`](Self::failures), the lowest a·y first.
    pub fn worst_first(&self, weights: &[Decimal], floor: f64) -> Vec<usize> {
        let mut failures = self.failures(weights, &Decimal::of(floor));
        failures.sort_by(|a, b| a.1.total_cmp(&b.1));
        failures.into_iter().map(|(row, _)| row).collect()
    }

    /// Whether doubles, read as the decimals they print as, give every row a·y > `floor`.
    pub fn is_passed_by(&self, weights: &[f64], floor: f64) -> bool {
        Decimal::all_of(weights)
            .is_some_and(|all| self.failures(&all, &Decimal::of(floor)).is_empty())
    }

    /// a·y, exactly.
    #[cold]
    fn product(&self, weights: &[Decimal], row: usize) -> Decimal {
        let (bias, slopes) = weights.split_at(self.bias.into());
        let values = self.samples.matrix().exact_row(row);
        let products = values.iter().map(|(column, x)| x * &slopes[*column]);
        &bias.iter().cloned().chain(products).sum::<Decimal>() * &Decimal::of(self.sign(row))
    }

    /// The columns in which some of these rows is not zero.
    pub fn used_columns(&self, rows: &[usize]) -> Vec<usize> {
        let mut used = vec![false; self.samples.features()];
        for &row in rows {
            let entries = self.samples.matrix().row(row).entries();
            entries.for_each(|(column, x)| used[column] |= x != 0.0);
        }
        (0..used.len()).filter(|&column| used[column]).collect()
    }

    /// Gives any one column of these rows as integers, with the power of ten that restores them.
    pub fn whole_columns(&self, rows: &[usize]) -> impl Fn(usize) -> (Vec<IBig>, i32) + Sync {
        let matrix = self.samples.matrix();
        // True values come a row at a time, and are otherwise quicker to read as they are needed.
        let exact_rows = matrix
            .is_rounded()
            .then(|| Vec::from_iter(rows.iter().map(|&row| matrix.exact_row(row))));
        move |column| {
            let value = |(at, &row): (usize, &usize)| match &exact_rows {
                None => Decimal::of(matrix.row(row).get(column)),
                Some(exact) => match exact[at].binary_search_by_key(&column, |entry| entry.0) {
                    Ok(place) => exact[at][place].1.clone(),
                    Err(_) => Decimal::ZERO,
                },
            };
            Decimal::to_integers(&rows.iter().enumerate().map(value).collect::<Vec<_>>())
        }
    }

    /// The witness that these rows make, if Σ multiplier · y is exactly zero. Then every a·y among
    /// them is 0 or one is negative, which is failure unless they may all tie.
    pub fn witness(&self, rows: Vec<usize>, multipliers: Vec<UBig>) -> Option<Witness> {
        let matrix = self.samples.matrix();
        let well_formed = rows.len() == multipliers.len()
            && rows.len() <= matrix.columns() + 1 + usize::from(self.bias)
            && rows.is_sorted_by(|a, b| a < b)
            && *rows.last()? < matrix.rows()
            && !multipliers.contains(&UBig::ZERO)
            && !rows.iter().all(|&row| self.may_tie(row));
        if !well_formed {
            return None;
        }
        let class_sums = |values: &[IBig]| {
            let mut sums = [IBig::ZERO, IBig::ZERO];
            for ((&row, multiplier), value) in rows.iter().zip(&multipliers).zip(values) {
                sums[usize::from(self.sign(row) < 0.0)] += multiplier * value;
            }
            sums
        };
        let [positive, negative] = class_sums(&vec![IBig::ONE; rows.len()]);
        if self.bias && positive != negative {
            return None;
        }
        let denominator =
            UBig::try_from(if self.bias { positive } else { positive + negative }).ok()?;

        let (columns, whole_column) = (self.used_columns(&rows), self.whole_columns(&rows));
        let coordinate = |column: usize| {
            let (values, exponent) = whole_column(column);
            let [positive, negative] = class_sums(&values);
            (positive == negative).then(|| ratio(positive, exponent, &denominator))
        };
        let work = rows.len() * (denominator.as_words().len() + 50);
        let blocks = map_blocks(columns.len(), work, |span| {
            columns[span].iter().map(|&column| coordinate(column)).collect::<Vec<_>>()
        });
        drop(whole_column);
        let mut point = vec![0.0; matrix.columns()];
        for (&column, coordinate) in columns.iter().zip(blocks.concat()) {
            point[column] = coordinate?;
        }

        let weights =
            multipliers.iter().map(|part| ratio(part.clone().into(), 0, &denominator)).collect();
        let identical = matches!(rows[..], [a, b] if self.sign(a) != self.sign(b))
            && multipliers[0] == multipliers[1];
        Some(Witness {
            rows,
            weights,
            point,
            rivals: Vec::new(),
            multipliers: multipliers.into_iter().map(Natural).collect(),
            denominator,
            identical,
            recipes: Default::default(),
        })
    }
}

/// The double nearest to `numerator` × 10^`exponent` / `denominator`.
fn ratio(numerator: IBig, exponent: i32, denominator: &UBig) -> f64 {
    let [up, down] = [exponent, -exponent].map(|power| UBig::from(10u8).pow(power.max(0) as usize));
    Relaxed::from_parts(numerator * up, denominator * down).to_f64().value()
}
