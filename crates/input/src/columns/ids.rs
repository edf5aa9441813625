//! Columns that only identify rows. Kept as features, they fake separability.

use foldhash::HashSet;
use itertools::Itertools;
use rosenblatt_text::{Message, message};

use super::contents::holds_amounts;
use super::findings::{Findings, Remedy};
use crate::grid::Grid;
use crate::table::{Layout, is_label_name};
use crate::text::any_reading;
use crate::vocabulary::key;
use crate::{ColumnName, Note};

#[rustfmt::skip]
const ID_NAMES: [&str; 14] = [
    "id", "uuid", "rowid", "rownames", "rownumber", "level0", "idnumber", "samplecodenumber",
    "序号", "编号", "学号", "工号", "行号", "序列号",
];
/// Names of ids, if their values never repeat; otherwise of features such as a body mass index.
#[rustfmt::skip]
const LIKELY_NAMES: [&str; 14] = [
    "#", "no", "nr", "idx", "index", "row", "obs", "sno", "sample", "name",
    "姓名", "名称", "样本", "索引",
];
/// The most columns that an index takes.
const INDEX_LEVELS: usize = 8;
/// A shorter table that runs 1, 2, 3 may well be typed by hand.
const COUNTER_ROWS: usize = 10;
/// The same, where the column has a heading that does not say id.
const HEADED_COUNTER_ROWS: usize = 16;

/// Whether a column's heading says that it is an id.
pub(super) fn is_named_id(layout: &Layout, column: usize) -> bool {
    if !layout.has_header {
        return false;
    }
    let heading = layout.columns[column].title();
    let name = key(heading).replace(['_', '-', '.'], "");
    let never_repeats = || {
        let cells = || layout.sampled(column);
        let is_whole = |cell| any_reading(cell).is_none_or(|number| number.fract() == 0.0);
        cells().next().is_some() && cells().all(is_whole) && cells().all_unique()
    };
    if let Some(owner) = owner(heading) {
        let names_class = is_label_name(owner) || ["category", "cluster"].contains(&&*key(owner));
        // A last column such as `group_id` may be the label.
        return !names_class && (column + 1 < layout.columns.len() || never_repeats());
    }
    // A table's index has no heading, and after pandas' `concat` it repeats.
    let is_unnamed =
        |it: &ColumnName| it.name.as_ref().is_none_or(|it| it.starts_with("Unnamed: "));
    let is_index = column < INDEX_LEVELS
        && layout.columns[..=column].iter().rev().all(is_unnamed)
        && layout.sampled(column).next().is_some();
    // `NO` in capitals is nitric oxide.
    let is_likely = LIKELY_NAMES.contains(&name.as_str()) && heading != "NO";
    is_index || ID_NAMES.contains(&name.as_str()) || (is_likely && never_repeats())
}

/// What a heading such as `user_id`, `PassengerId` or `样本编号` is the id of.
fn owner(heading: &str) -> Option<&str> {
    let (start, end) = heading.split_at_checked(heading.len().checked_sub(2)?).unwrap_or_default();
    let ends_word = match start.chars().next_back() {
        Some(' ' | '_' | '-' | '.') => true,
        Some(c) => !c.is_ascii() || (c.is_lowercase() && end.starts_with('I')),
        None => false,
    };
    if ends_word && end.eq_ignore_ascii_case("id") {
        return Some(start);
    }
    ["编号", "序号"].iter().find_map(|end| heading.strip_suffix(end)).filter(|s| !s.is_empty())
}

/// The slots that are neither empty, nor one word throughout, nor row counters.
/// One that may be an id is a problem.
pub(super) fn real_features(
    grid: &Grid,
    layout: &Layout,
    mut slots: Vec<usize>,
    categorical: &[bool],
    findings: &mut Findings,
) -> Vec<usize> {
    slots.retain(|&slot| {
        let (column, is_empty) = (&grid.columns[slot], grid.is_empty(slot));
        if is_empty && column.name.is_some() {
            findings.notes.push(Note::EmptyLeftOut { column: column.clone() });
        }
        !is_empty
    });
    let mut features = Vec::new();
    for (at, &slot) in slots.iter().enumerate() {
        let column = &grid.columns[slot];
        // ARFF declares even a column of the rows' names as categories.
        let is_declared_id = layout.declared(column.number - 1).is_some()
            && grid.words(slot).count() == grid.rows()
            && grid.rows() >= HEADED_COUNTER_ROWS;
        if (categorical[slot] && !is_declared_id) || (slots.len() == 1 && grid.numbers(slot) > 0) {
            features.push(slot);
        } else if grid.words(slot).next().is_some_and(|word| word.count == grid.rows()) {
            findings.notes.push(Note::ConstantLeftOut { column: column.clone() });
        } else if counts_rows(grid, slot) {
            findings.notes.push(Note::IdLeftOut { column: column.clone() });
        } else if let Some(reason) = suspicion(grid, slot, (at == 0).then(|| &slots[1..])) {
            let message = message!(
                "{} looks like an id ({}), which would fake separability; leave it out with \
                 --ignore, or keep it by listing the columns in --features",
                "{}像是编号（{}），会造成线性可分的假象；请用 --ignore 去掉它；要保留它，请在 \
                 --features 中列出各特征列",
                column,
                reason
            );
            findings.add(Remedy::Ignore(slot), message);
        } else {
            features.push(slot);
        }
    }
    features
}

/// Whether a column numbers the rows from 0 or 1, in any order.
fn counts_rows(grid: &Grid, slot: usize) -> bool {
    let rows = grid.rows();
    let least = if grid.columns[slot].name.is_some() { HEADED_COUNTER_ROWS } else { COUNTER_ROWS };
    let in_range = |cell: f64| cell.fract() == 0.0 && (0.0..=rows as f64).contains(&cell);
    if rows < least || !grid.column(slot).take(least).all(in_range) {
        return false;
    }
    let mut seen = vec![false; rows + 1];
    let is_new = |cell| in_range(cell) && !std::mem::replace(&mut seen[cell as usize], true);
    grid.column(slot).all(is_new) && !(seen[0] && seen[rows])
}

/// Why a column may be an id. One of numbers is suspected only if first, before the `others`.
fn suspicion(grid: &Grid, slot: usize, others: Option<&[usize]>) -> Option<Message> {
    let rows = grid.rows();
    if grid.numbers(slot) == 0 {
        let words = grid.words(slot).unique_by(|word| key(&word.text)).count();
        let given = grid.word_count(slot);
        let rarely_repeats = (words == given && given > 3) || (words > 20 && words * 2 > given);
        let is_id = rarely_repeats && !holds_amounts(grid, slot);
        return is_id.then_some(message!("its words hardly ever repeat", "其中的词几乎不重复"));
    }
    let others = others.filter(|_| rows >= HEADED_COUNTER_ROWS)?;
    let (low, high) = distinct_whole_numbers(grid, slot)?;
    if high - low < 2.0 * rows as f64 {
        return Some(message!("its numbers nearly count the rows", "其中的数接近行号"));
    }
    // It is a feature if it has a heading, or if all the other columns are like it.
    let is_long = |slot| distinct_whole_numbers(grid, slot).is_some_and(|(_, high)| high >= 1e4);
    let is_id = grid.columns[slot].name.is_none()
        && is_long(slot)
        && !others.iter().all(|&other| is_long(other));
    is_id.then_some(message!("its long whole numbers hardly ever repeat", "其中的长整数几乎不重复"))
}

/// The range of a column of counting numbers of which few repeat.
fn distinct_whole_numbers(grid: &Grid, slot: usize) -> Option<(f64, f64)> {
    const JUDGED: usize = 10_000;
    let cells = grid.column(slot).filter(|&cell| !grid.is_missing(cell));
    let distinct: HashSet<_> = cells.clone().take(JUDGED).map(f64::to_bits).collect();
    if distinct.len() * 100 < grid.rows().min(JUDGED) * 85 {
        return None;
    }
    cells.into_iter().try_fold((f64::MAX, 0.0_f64), |(low, high), cell| {
        (cell >= 0.0 && cell.fract() == 0.0).then(|| (low.min(cell), high.max(cell)))
    })
}
