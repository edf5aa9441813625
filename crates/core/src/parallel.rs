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
    map_ranges(rows, block_length(work_per_row), task)
}

/// A value for each row. `task` fills in a block of them, given the first one's row.
pub(crate) fn fill_blocks<T: Clone + Default + Send>(
    rows: usize,
    work_per_row: usize,
    task: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    let (mut values, length) = (vec![T::default(); rows], block_length(work_per_row));
    match rows <= length {
        true => task(0, &mut values),
        false => values.par_chunks_mut(length).enumerate().for_each(|it| task(it.0 * length, it.1)),
    }
    values
}

pub(crate) fn block_length(work_per_row: usize) -> usize {
    (PARALLEL_WORK / (work_per_row + 8)).max(8)
}

/// Rows that are summed go in a few shares, whatever the number of threads.
pub(crate) fn share_length(rows: usize, work_per_row: usize) -> usize {
    rows.div_ceil(8).max(block_length(work_per_row))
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
