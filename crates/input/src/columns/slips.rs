//! Labels that are slips, totals or a heading, and would become classes of their own.

use foldhash::HashSet;
use rosenblatt_text::message;

use super::contents::word_among_numbers;
use super::findings::{Problem, Remedy};
use crate::Result;
use crate::error::quoted;
use crate::grid::{Grid, Word, stray_number};
use crate::table::ROWS_TO_ASK;
use crate::vocabulary::key;

/// A fair mix of numbers and words, such as 0–9 and A–Z, is no slip.
pub(crate) fn require_tidy_labels(grid: &Grid, slot: usize) -> Result<(), Problem> {
    let (numbers, words) = (grid.numbers(slot), grid.word_count(slot));
    let is_stray = |few, many| few > 0 && many > 2 * few && (few == 1 || many > 50 * few);
    let error = match (grid.words(slot).next(), damaged_label(grid, slot)) {
        (Some(word), _) if is_stray(words, numbers) => return Err(word_among_numbers(grid, word)),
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
    let unless_class = message!(
        ", or pass --categorical {} if it is a class",
        "；如果它确实是一个类别，请用 --categorical {}",
        grid.columns[slot].number
    );
    Err(Remedy::Edit.of(error.followed_by(unless_class)))
}

/// Whether the last row has a label of its own, and the sum of every column of numbers.
fn ends_with_totals(grid: &Grid, label: usize) -> bool {
    let last = grid.rows() - 1;
    let own = grid.cell(last, label);
    let is_shared = || grid.column(label).take(last).any(|it| it.to_bits() == own.to_bits());
    if last < 4 || grid.is_missing(own) || is_shared() {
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
        let before_remark = remark.and_then(|(start, _)| known.get(start.trim_end()).copied());
        let is_longer = |it: &&str| it.starts_with(&word.text) && it.len() > word.text.len() + 1;
        let uncut = (word.first_row + 1 == grid.rows()).then(|| common.clone().find(is_longer));
        Some((word, before_remark.or(uncut.flatten())?))
    })
}

/// Refuses a first row whose label no other row has: a header of numbers looks just like that.
pub(super) fn require_no_missed_header(grid: &Grid, label: usize) -> Result<()> {
    let (mut words, rows) = (grid.words(label), grid.rows());
    let Some(first) = words.next().filter(|word| word.first_row == 0 && word.count == 1) else {
        return Ok(());
    };
    let name = key(&first.text);
    if rows >= ROWS_TO_ASK && words.all(|word| word.count > 1 && key(&word.text) != name) {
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
