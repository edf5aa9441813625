//! The errors about a word among numbers, and a number among words.

use rosenblatt_text::message;

use super::cells::{Grid, Word};
use crate::error::quoted;
use crate::text::{decorated, readings};
use crate::{Error, Result};

/// Refuses any word in a column that must hold numbers.
pub(crate) fn require_numbers(grid: &Grid, slot: usize) -> Result<()> {
    grid.words(slot).next().map_or(Ok(()), |word| Err(stray_word(grid, word)))
}

pub(crate) fn stray_number(grid: &Grid, slot: usize) -> Error {
    let row = grid.column(slot).position(|cell| !cell.is_nan()).unwrap_or(0);
    let message = message!(
        "{} is a number in a column of words; correct it",
        "这一列是文字，{} 却是数；请改正",
        grid.cell(row, slot)
    );
    grid.fault(row, slot, message)
}

/// The same as [`not_a_number`], with `--na` as a remedy if that is plausible.
pub(crate) fn stray_word(grid: &Grid, word: &Word) -> Error {
    let or_na = message!(
        ", or name it with --na if it stands for no value",
        "；如果它表示缺失值，请用 --na 指明"
    );
    let error = not_a_number(grid, word);
    if is_miswritten(grid, word) { error } else { error.followed_by(or_na) }
}

/// Whether a word is a number in another style, or may be a heading.
pub(crate) fn is_miswritten(grid: &Grid, word: &Word) -> bool {
    readings(&word.text) != (None, None) || may_be_heading(grid, word)
}

fn may_be_heading(grid: &Grid, word: &Word) -> bool {
    let is_alone = word.first_row == 0 && word.count == 1 && grid.words(word.slot).nth(1).is_none();
    is_alone && grid.columns[word.slot].name.is_none()
}

pub(crate) fn not_a_number(grid: &Grid, word: &Word) -> Error {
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
        _ if word.text.parse::<f64>().is_ok() => message!(
            "{text} is not a finite number (the largest is 1.8e308); correct it",
            "{text} 不是有限的数（最大为 1.8e308）；请改正"
        ),
        _ if decorated(&word.text).is_some() => message!(
            "{text} is not a plain number; write it as one, like -12.5",
            "{text} 不是单纯的数；请写成 -12.5 这样"
        ),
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
