//! Sharing rows among threads so that the result does not depend on how many there are.

use std::ops::Range;

use rayon::prelude::*;

/// Below this many multiply-adds, waking another thread costs more than it saves.
pub(crate) const PARALLEL_WORK: usize = 200_000;

/// Splits `rows` into ranges worth a task each and maps them in order, in parallel if there are
/// several.
pub(crate) fn map_blocks<T: Send>(
    rows: usize,
    work_per_row: usize,
    task: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    map_ranges(rows, (PARALLEL_WORK / (work_per_row + 8)).max(8), task)
}

/// As [`map_blocks`], with ranges of this length.
pub(crate) fn map_ranges<T: Send>(
    rows: usize,
    length: usize,
    task: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    if rows <= length {
        return vec![task(0..rows)];
    }
    let block = |index: usize| task(index * length..rows.min((index + 1) * length));
    (0..rows.div_ceil(length)).into_par_iter().map(block).collect()
}

/// Maps each item in order, in parallel if there is enough work in all.
pub(crate) fn map_each<I: Send, T: Send>(
    items: Vec<I>,
    work_per_item: usize,
    task: impl Fn(I) -> T + Sync + Send,
) -> Vec<T> {
    match items.len() > 1 && items.len() * work_per_item >= PARALLEL_WORK {
        true => items.into_par_iter().map(task).collect(),
        false => items.into_iter().map(task).collect(),
    }
}
