//! Fractions that no decimal equals, such as 1/3. Training sees the nearest doubles, so a verdict
//! is confirmed on a copy of the data that has none.

use num_integer::gcd;
use rosenblatt::Decimal;
use rosenblatt_text::message;

use crate::Result;
use crate::error::quoted;
use crate::grid::{Grid, KeptRows};
use crate::text::Fraction;

fn fraction_at(grid: &Grid, row: usize, slot: usize) -> Option<Fraction> {
    grid.rounded.typed(row * grid.width() + slot).and_then(Fraction::parse)
}

/// Counts the fractions in the kept rows of `slots`.
pub(super) fn count(grid: &Grid, slots: &[usize], kept: &mut KeptRows) {
    let mut tally = kept.tally;
    for row in kept.rows() {
        for fraction in slots.iter().filter_map(|&slot| fraction_at(grid, row, slot)) {
            tally.fractions += 1;
            tally.fractions_rounded |= !fraction.is_decimal();
        }
    }
    kept.tally = tally;
}

/// The cells, with each of `slots` multiplied exactly by the common denominator of such fractions.
/// The slots' `medians`, if they fill gaps, are not the user's numbers and need not be exact.
pub(super) fn cleared(
    grid: &Grid,
    slots: &[usize],
    medians: &[f64],
    kept: &KeptRows,
) -> Result<Vec<f64>> {
    let mut cells = grid.cells.clone();
    for (at, &slot) in slots.iter().enumerate() {
        let rounded = |row| fraction_at(grid, row, slot).filter(|it| !it.is_decimal());
        let Some(first) = kept.rows().find(|&row| rounded(row).is_some()) else { continue };
        let too_long = || {
            let message = message!(
                "{} is no decimal, and the column's values times their common denominator have \
                 too many digits to confirm a verdict on; write the fractions as decimals",
                "{} 不是有限小数，而这一列乘以公分母后位数太多，无法核对结论；请把分数写成小数",
                quoted(grid.text(first, slot))
            );
            grid.fault(first, slot, message)
        };
        let mut denominators = kept.rows().filter_map(rounded).map(|it| it.denominator);
        let common = denominators.try_fold(1, least_common_multiple).ok_or_else(too_long)?;
        for row in kept.rows() {
            let cell = &mut cells[row * grid.width() + slot];
            let (value, factor) =
                rounded(row).map_or((*cell, common), |it| (it.numerator, common / it.denominator));
            let exact = &Decimal::of(value) * &Decimal::of(factor as f64);
            let is_fill = medians.get(at) == Some(cell);
            *cell = exact.to_f64();
            if !cell.is_finite() || (Decimal::of(*cell) != exact && !is_fill) {
                return Err(too_long());
            }
        }
    }
    Ok(cells)
}

/// `None` if a double cannot hold it.
fn least_common_multiple(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b).filter(|&multiple| multiple <= 1 << 53)
}
