//! Whether a column holds numbers or categories, and what is wrong if it holds both.

use rosenblatt_text::message;

use super::findings::{Problem, Remedy};
use crate::grid::{Grid, Word, is_miswritten, not_a_number, stray_number, stray_word};
use crate::text::decorated;

/// More different values than this are no categories, unless the user says so.
const FEW_CATEGORIES: usize = 20;
/// More different words than this among numbers are no spellings of a missing value.
const FEW_STRAYS: usize = 3;

/// Whether a column is all words. A mixture is a problem, as are numbers with units.
pub(super) fn holds_categories(grid: &Grid, slot: usize) -> Result<bool, Problem> {
    let Some(first) = grid.words(slot).next() else { return Ok(false) };
    let (numbers, words) = (grid.numbers(slot), grid.word_count(slot));
    let are_amounts = holds_amounts(grid, slot);
    if numbers == 0 && !are_amounts {
        return Ok(true);
    }
    // As categories, values that seldom repeat would make any table separable.
    let values_repeat = !grid.has_more_values(slot, FEW_CATEGORIES.min(grid.rows() / 3));
    let are_categories =
        values_repeat && words > 1 && words * 10 >= numbers && first.text.parse::<f64>().is_err();
    let (spellings, is_mostly_numbers) = (grid.words(slot).count(), numbers >= words);
    let has_digits = grid.words(slot).any(|it| it.text.contains(|c: char| c.is_ascii_digit()));
    let is_typo = spellings == 1 && has_digits && is_mostly_numbers;
    let mean_no_value = spellings <= FEW_STRAYS
        && !has_digits
        && (is_mostly_numbers || (spellings == 1 && numbers > 2));
    let odd_cell = match is_mostly_numbers || are_amounts {
        true => not_a_number(grid, first),
        false => stray_number(grid, slot),
    };
    Err(if is_miswritten(grid, first) {
        Remedy::Edit.of(not_a_number(grid, first))
    } else if are_categories {
        let unless = message!(", unless the column holds categories", "，除非这一列是离散取值");
        Remedy::Categorical(slot).of(odd_cell.followed_by(unless))
    } else if are_amounts || is_typo {
        Remedy::Edit.of(odd_cell)
    } else if mean_no_value {
        word_among_numbers(grid, first)
    } else {
        let or_else = message!(", or leave out the column", "，或去掉这一列");
        Remedy::Ignore(slot).of(odd_cell.followed_by(or_else))
    })
}

/// Such a word is likeliest a missing value or a footer.
pub(super) fn word_among_numbers(grid: &Grid, word: &Word) -> Problem {
    let remedy = if is_miswritten(grid, word) { Remedy::Edit } else { Remedy::Na(word.slot) };
    remedy.of(stray_word(grid, word))
}

/// Whether a column's words are all numbers in disguise: `$5`, `12%`, `2.5 kg` or `1,234`.
pub(super) fn holds_amounts(grid: &Grid, slot: usize) -> bool {
    let amounts: Option<Vec<_>> = grid.words(slot).map(|word| decorated(&word.text)).collect();
    let Some(amounts @ &[(before, _, after), ..]) = amounts.as_deref() else { return false };
    let alike = amounts.iter().all(|amount| (amount.0, amount.2) == (before, after));
    let fractions = amounts.iter().filter(|amount| amount.1.fract() != 0.0).count();
    // `A1` and `第2组` name things.
    (alike && !before.chars().any(char::is_alphabetic)) || fractions * 2 > amounts.len()
}
