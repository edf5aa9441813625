//! Whether a column holds numbers or categories, and what is wrong if it holds both.

use foldhash::HashSet;

use crate::error::quoted;
use crate::grid::{Grid, Word};
use crate::text::number::{decorated, readings};
use crate::vocabulary::{is_sheet_error, key};
use crate::{Error, Result};

/// From this many rows on, a class of the first row alone makes us ask if that row is a header.
pub(super) const ROWS_TO_ASK: usize = 20;

/// Whether a column is all words. A mixture is refused, as are numbers with units.
pub(super) fn holds_categories(grid: &Grid, slot: usize) -> Result<bool> {
    let Some(first) = grid.words(slot).next() else { return Ok(false) };
    let numbers = grid.numbers(slot);
    if numbers == 0 && !holds_amounts(grid, slot) {
        return Ok(true);
    }
    let remedy = format!(
        ", or pass --categorical {0} if the column holds categories, or --ignore {0}",
        grid.columns[slot].number
    );
    if numbers > 0
        && numbers < grid.words(slot).map(|word| word.count).sum()
        && !holds_amounts(grid, slot)
    {
        return Err(stray_number(grid, slot, &remedy));
    }
    Err(not_a_number(grid, first, &remedy))
}

/// Refuses any word in a column that must hold numbers.
pub(crate) fn require_numbers(grid: &Grid, slot: usize) -> Result<()> {
    grid.words(slot).next().map_or(Ok(()), |word| Err(not_a_number(grid, word, "")))
}

/// Refuses a slip that would become a class of its own. A fair mix of 0–9 and A–Z is no slip.
pub(crate) fn require_tidy_labels(grid: &Grid, slot: usize) -> Result<()> {
    let (numbers, words) = (grid.numbers(slot), grid.words(slot).map(|word| word.count).sum());
    let is_stray = |few, many| few > 0 && many > 2 * few && (few == 1 || many > 50 * few);
    let remedy = format!(", or pass --categorical {} if it is a class", grid.columns[slot].number);
    match grid.words(slot).next() {
        Some(word) if is_stray(words, numbers) => Err(not_a_number(grid, word, &remedy)),
        _ if is_stray(numbers, words) => Err(stray_number(grid, slot, &remedy)),
        _ => damaged_label(grid, slot).map_or(Ok(()), |(word, whole)| {
            let (text, whole) = (quoted(&word.text), quoted(whole));
            let message = format!("{text} looks like a slip for the class {whole}; correct it");
            Err(grid.fault(word.first_row, slot, message + &remedy))
        }),
    }
}

/// A lone label that is another with a remark after it, or is cut short by the end of the file.
fn damaged_label<'a>(grid: &'a Grid, slot: usize) -> Option<(&'a Word, &'a str)> {
    let common = grid.words(slot).filter(|word| word.count > 1).map(|word| word.text.as_str());
    let known: HashSet<_> = common.clone().collect();
    grid.words(slot).filter(|word| word.count == 1).find_map(|word| {
        let remark = word.text.split_once(['#', '%', '/', '(', '?', '!', ',', ';', '，', '；']);
        let whole =
            remark.and_then(|(start, _)| known.get(start.trim_end()).copied()).or_else(|| {
                let is_cut = |whole: &&str| {
                    whole.starts_with(&word.text) && whole.len() > word.text.len() + 1
                };
                (word.first_row + 1 == grid.rows()).then(|| common.clone().find(is_cut))?
            });
        Some((word, whole?))
    })
}

/// Refuses a first row whose label no other row has: a header of numbers looks just like that.
pub(super) fn require_no_missed_header(grid: &Grid, label: usize) -> Result<()> {
    let (mut words, rows) = (grid.words(label), grid.rows());
    let Some(first) = words.next().filter(|word| word.first_row == 0 && word.count == 1) else {
        return Ok(());
    };
    let name = key(&first.text, false);
    if rows >= ROWS_TO_ASK && words.all(|word| word.count > 1 && key(&word.text, false) != name) {
        let message = format!(
            "no other row has the class {}, so this line may be a header; \
             say which with --header yes or --header no",
            quoted(&first.text)
        );
        return Err(grid.fault(0, label, message));
    }
    Ok(())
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

fn stray_number(grid: &Grid, slot: usize, remedy: &str) -> Error {
    let (row, number) =
        grid.column(slot).enumerate().find(|(_, cell)| !cell.is_nan()).unwrap_or_default();
    grid.fault(row, slot, format!("{number} is a number in a column of words; correct it{remedy}"))
}

fn not_a_number(grid: &Grid, word: &Word, remedy: &str) -> Error {
    let text = quoted(&word.text);
    let message = match readings(&word.text) {
        (Some(point), Some(comma)) => format!(
            "{text} may mean {point} or {comma}; say which with --decimal point or --decimal comma"
        ),
        (Some(_), None) | (None, Some(_)) => format!(
            "{text} is not written like the other numbers; \
             correct it, or name the decimal mark with --decimal point or --decimal comma"
        ),
        _ if word.text.parse::<f64>().is_ok() => {
            format!("{text} is not a finite number (the largest is 1.8e308); correct it")
        }
        _ if is_sheet_error(&word.text) => {
            format!("{text} is a spreadsheet error; correct the formula, or delete the row")
        }
        _ if decorated(&word.text).is_some() => {
            format!("{text} is not a plain number; write it as one, like -12.5{remedy}")
        }
        _ if word.first_row == 0 && grid.columns[word.slot].name.is_none() => {
            format!("{text} is not a number; correct it, or pass --header yes if it is a heading")
        }
        _ => format!("{text} is not a number; correct it{remedy}"),
    };
    grid.fault(word.first_row, word.slot, message)
}
