//! The proof checker. It knows nothing of the search, and no tolerance decides anything in it.

use dashu_int::{IBig, UBig};
use dashu_ratio::Relaxed;

use crate::kernel::{map_blocks, vectorised};
use crate::score::{Estimate, Line, size_of_row};
use crate::{Decimal, Samples, Witness};

/// One class against the rest.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub samples: &'a Samples<'a>,
    pub class: usize,
    pub bias: bool,
}

impl Problem<'_> {
    pub fn sign(&self, row: usize) -> f64 {
        self.samples.sign(row, self.class)
    }

    /// The rows with a·y ≤ `floor`, each with a rough a·y in some common positive unit.
    pub fn failures(&self, weights: &[Decimal], floor: &Decimal) -> Vec<(usize, f64)> {
        // Rounding a weight to a double errs no more than reading a double as a decimal does, so
        // the usual bound holds. The shift keeps long exact weights inside a double's range.
        let used = weights.iter().filter(|weight| !weight.is_zero());
        let shift = -used.map(Decimal::order_of_magnitude).max().unwrap_or(0);
        let rough = |number: &Decimal| number.times_ten_to(shift).to_f64();
        let rough_weights: Vec<f64> = weights.iter().map(rough).collect();
        let line = Line::new(&rough_weights, self.bias);
        let value = rough(floor);
        let rough_floor = Estimate { value, error: value.abs() * f64::EPSILON + f64::MIN_POSITIVE };

        let matrix = self.samples.matrix();
        let blocks = map_blocks(matrix.rows(), matrix.mean_stored(), |rows| {
            let mut failures = Vec::new();
            vectorised!(simd => for index in rows {
                let row = matrix.row(index);
                let mut lead = line.estimate(simd, row, size_of_row(simd, row));
                lead.value *= self.sign(index);
                let order = lead.compare(rough_floor);
                if order.unwrap_or_else(|| self.lead(weights, index).cmp(floor)).is_le() {
                    failures.push((index, lead.value));
                }
            });
            failures
        });
        blocks.concat()
    }

    /// Whether doubles, read as the decimals they print as, give every row a·y > `floor`.
    pub fn is_passed_by(&self, weights: &[f64], floor: f64) -> bool {
        Decimal::all_of(weights)
            .is_some_and(|all| self.failures(&all, &Decimal::of(floor)).is_empty())
    }

    /// a·y, exactly.
    #[cold]
    fn lead(&self, weights: &[Decimal], row: usize) -> Decimal {
        let (bias, slopes) = weights.split_at(self.bias.into());
        let used = self.samples.matrix().row(row).entries().filter(|&(_, x)| x != 0.0);
        let products = used.map(|(column, x)| &Decimal::of(x) * &slopes[column]);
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

    /// One column of these rows as integers, and the power of ten that restores them.
    pub fn whole_column(&self, rows: &[usize], column: usize) -> (Vec<IBig>, i32) {
        let value = |&row: &usize| Decimal::of(self.samples.matrix().row(row).get(column));
        Decimal::to_integers(&rows.iter().map(value).collect::<Vec<_>>())
    }

    /// The witness that these rows make, if Σ multiplier · y is exactly zero.
    pub fn witness(&self, rows: Vec<usize>, multipliers: Vec<UBig>) -> Option<Witness> {
        let matrix = self.samples.matrix();
        let well_formed = rows.len() == multipliers.len()
            && rows.len() <= matrix.columns() + 1 + usize::from(self.bias)
            && rows.is_sorted_by(|a, b| a < b)
            && *rows.last()? < matrix.rows()
            && !multipliers.contains(&UBig::ZERO);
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

        let columns = self.used_columns(&rows);
        let coordinate = |column: usize| {
            let (values, exponent) = self.whole_column(&rows, column);
            let [positive, negative] = class_sums(&values);
            (positive == negative).then(|| ratio(positive, exponent, &denominator))
        };
        let work = rows.len() * (denominator.as_words().len() + 50);
        let blocks = map_blocks(columns.len(), work, |span| {
            columns[span].iter().map(|&column| coordinate(column)).collect::<Vec<_>>()
        });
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
            multipliers,
            denominator,
            identical,
        })
    }
}

/// The double nearest to `numerator` × 10^`exponent` / `denominator`.
fn ratio(numerator: IBig, exponent: i32, denominator: &UBig) -> f64 {
    let [up, down] = [exponent, -exponent].map(|power| UBig::from(10u8).pow(power.max(0) as usize));
    Relaxed::from_parts(numerator * up, denominator * down).to_f64().value()
}
