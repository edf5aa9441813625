//! Whether a column holds numbers or categories, and what is wrong if it holds both.

use foldhash::HashSet;
use rosenblatt_text::message;

use super::problems::{Problem, Remedy};
use crate::error::quoted;
use crate::grid::{Grid, Word};
use crate::text::number::{decorated, readings};
use crate::vocabulary::key;
use crate::{Error, Result};

/// From this many rows on, a class of the first row alone makes us ask if that row is a header.
pub(super) const ROWS_TO_ASK: usize = 20;
/// More different values than this are no categories, unless the user says so.
const FEW_CATEGORIES: usize = 20;
/// More different words than this among numbers are no spellings of a missing value.
const FEW_STRAYS: usize = 3;

/// Whether a column is all words. A mixture is a problem, as are numbers with units.
pub(super) fn holds_categories(grid: &Grid, slot: usize) -> Result<bool, Problem> {
    let Some(first) = grid.words(slot).next() else { return Ok(false) };
    let (numbers, words) = (grid.numbers(slot), word_count(grid, slot));
    let are_amounts = holds_amounts(grid, slot);
    if numbers == 0 && !are_amounts {
        return Ok(true);
    }
    let mut values = HashSet::default();
    let most = FEW_CATEGORIES.min(grid.rows() / 3);
    let repeat =
        !grid.column(slot).any(|cell| values.insert(cell.to_bits()) && values.len() > most);
    // As categories, values that seldom repeat would make any table separable.
    let are_categories =
        repeat && words > 1 && words * 10 >= numbers && first.text.parse::<f64>().is_err();
    let (is_alone, has_digits) = (
        grid.words(slot).nth(1).is_none(),
        grid.words(slot).any(|it| it.text.contains(|c: char| c.is_ascii_digit())),
    );
    let are_strays = (numbers >= words || (is_alone && numbers > 2))
        && grid.words(slot).nth(FEW_STRAYS).is_none()
        && !has_digits;
    Err(if is_miswritten(grid, first) {
        Remedy::Edit.of(not_a_number(grid, first))
    } else if are_categories {
        let error = if numbers < words && !are_amounts {
            stray_number(grid, slot)
        } else {
            not_a_number(grid, first)
        };
        Remedy::Categorical(slot).of(error.followed_by(message!(
            ", unless the column holds categories",
            "，除非这一列是离散取值"
        )))
    } else if are_amounts || (is_alone && has_digits && numbers >= words) {
        Remedy::Edit.of(not_a_number(grid, first))
    } else if are_strays {
        stray_word(grid, first)
    } else {
        let error =
            if numbers < words { stray_number(grid, slot) } else { not_a_number(grid, first) };
        Remedy::Ignore(slot)
            .of(error.followed_by(message!(", or leave out the column", "，或去掉这一列")))
    })
}

/// Refuses any word in a column that must hold numbers.
pub(crate) fn require_numbers(grid: &Grid, slot: usize) -> Result<()> {
    grid.words(slot).next().map_or(Ok(()), |word| Err(stray_word(grid, word).error))
}

/// Refuses a slip that would become a class of its own. A fair mix of 0–9 and A–Z is no slip.
pub(crate) fn require_tidy_labels(grid: &Grid, slot: usize) -> Result<(), Problem> {
    let (numbers, words) = (grid.numbers(slot), word_count(grid, slot));
    let is_stray = |few, many| few > 0 && many > 2 * few && (few == 1 || many > 50 * few);
    let error = match (grid.words(slot).next(), damaged_label(grid, slot)) {
        (Some(word), _) if is_stray(words, numbers) => return Err(stray_word(grid, word)),
        _ if is_stray(numbers, words) => stray_number(grid, slot),
        (_, Some((word, whole))) => {
            let (text, whole) = (quoted(&word.text), quoted(whole));
            let message = message!(
                "{text} looks like a slip for the class {whole}; correct it",
                "{text} 像是类别 {whole} 的笔误；请改正"
            );
            grid.fault(word.first_row, slot, message)
        }
        _ if ends_with_totals(grid, slot) => {
            let message = message!(
                "the row holds the sums of those above, so it is no sample; delete it",
                "这一行是上面各行的合计，不是样本；请删去"
            );
            grid.fault(grid.rows() - 1, slot, message)
        }
        _ => return Ok(()),
    };
    let way_on = message!(
        ", or pass --categorical {} if it is a class",
        "；如果它确实是一个类别，请用 --categorical {}",
        grid.columns[slot].number
    );
    Err(Remedy::Edit.of(error.followed_by(way_on)))
}

/// Whether the last row has a label of its own, and the sum of every column of numbers.
fn ends_with_totals(grid: &Grid, label: usize) -> bool {
    let last = grid.rows() - 1;
    let own = grid.cell(last, label);
    if last < 4
        || grid.is_missing(own)
        || grid.column(label).take(last).any(|it| it.to_bits() == own.to_bits())
    {
        return false;
    }
    let is_sum = |slot: usize| {
        let above = grid.column(slot).take(last).filter(|cell| !cell.is_nan());
        let total = grid.cell(last, slot);
        (above.sum::<f64>() - total).abs() <= total.abs() * 1e-9
    };
    let mut numeric =
        (0..grid.width()).filter(|&it| it != label && grid.cell(last, it).abs() > 0.0).peekable();
    numeric.peek().is_some() && numeric.all(is_sum)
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
        let message = message!(
            "no other row has the class {}, so this line may be a header; say which with \
             --header yes or --header no",
            "其他行都不属于类别 {}，所以这一行可能是表头；请用 --header yes 或 --header no 指明",
            quoted(&first.text)
        );
        return Err(grid.fault(0, label, message));
    }
    Ok(())
}

fn word_count(grid: &Grid, slot: usize) -> usize {
    grid.words(slot).map(|word| word.count).sum()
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

fn stray_number(grid: &Grid, slot: usize) -> Error {
    let (row, number) =
        grid.column(slot).enumerate().find(|(_, cell)| !cell.is_nan()).unwrap_or_default();
    grid.fault(
        row,
        slot,
        message!(
            "{number} is a number in a column of words; correct it",
            "这一列是文字，{number} 却是数；请改正"
        ),
    )
}

/// A word among numbers is a missing value or a footer.
fn stray_word(grid: &Grid, word: &Word) -> Problem {
    let error = not_a_number(grid, word);
    match is_miswritten(grid, word) {
        true => Remedy::Edit.of(error),
        false => Remedy::Na(word.slot).of(error.followed_by(message!(
            ", or name it with --na if it stands for no value",
            "；如果它表示缺失值，请用 --na 指明"
        ))),
    }
}

/// Whether a word is a number in another style, or may be a heading.
fn is_miswritten(grid: &Grid, word: &Word) -> bool {
    readings(&word.text) != (None, None) || may_be_heading(grid, word)
}

fn may_be_heading(grid: &Grid, word: &Word) -> bool {
    let is_alone = word.first_row == 0 && word.count == 1 && grid.words(word.slot).nth(1).is_none();
    is_alone && grid.columns[word.slot].name.is_none()
}

fn not_a_number(grid: &Grid, word: &Word) -> Error {
    let text = quoted(&word.text);
    let message = match readings(&word.text) {
        (Some(point), Some(comma)) => message!(
            "{text} may mean {point} or {comma}; say which with --decimal point or --decimal comma",
            "{text} 可能是 {point}，也可能是 {comma}；请用 --decimal point 或 --decimal comma 指明"
        ),
        (Some(_), None) | (None, Some(_)) => message!(
            "{text} is not written like the other numbers; correct it, or name the decimal mark \
             with --decimal point or --decimal comma",
            "{text} 的写法与其他数不同；请改正，或用 --decimal point 或 --decimal comma \
             指明小数点的写法"
        ),
        _ if word.text.parse::<f64>().is_ok() => {
            message!(
                "{text} is not a finite number (the largest is 1.8e308); correct it",
                "{text} 不是有限的数（最大为 1.8e308）；请改正"
            )
        }
        _ if decorated(&word.text).is_some() => {
            message!(
                "{text} is not a plain number; write it as one, like -12.5",
                "{text} 不是单纯的数；请写成 -12.5 这样"
            )
        }
        _ if may_be_heading(grid, word) => message!(
            "{text} is not a number; correct it, pass --header yes if it is a heading, or name \
             it with --na if it stands for no value",
            "{text} 不是数；请改正；如果它是列名，请用 --header yes；如果它表示缺失值，请用 --na \
             指明"
        ),
        _ => message!("{text} is not a number; correct it", "{text} 不是数；请改正"),
    };
    grid.fault(word.first_row, word.slot, message)
}
