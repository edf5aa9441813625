//! Columns that give the label away. Kept as features, they fake separability.

use foldhash::{HashMap, HashSet};
use rosenblatt_text::message;

use super::findings::{Findings, Remedy};
use super::label::ends_measurements;
use crate::Note;
use crate::error::listed;
use crate::grid::Grid;
use crate::table::is_sure_name;

/// The other columns of a one-hot target. Unless the user picked the label, they are a problem.
pub(super) fn one_hot_siblings(
    grid: &Grid,
    label: usize,
    is_stated: bool,
    open: &[usize],
    findings: &mut Findings,
) -> Vec<usize> {
    let siblings = one_hot_neighbours(grid, label, open);
    let columns = siblings.iter().map(|&slot| grid.columns[slot].clone());
    if is_stated {
        findings.notes.extend(columns.map(|column| Note::SiblingLeftOut { column }));
    } else if !siblings.is_empty() {
        let message = message!(
            "{} and {} are one-hot, with a column for each class; set one against the rest with \
             --label, or give one column of classes",
            "{}和{}是独热编码，每类占一列；请用 --label 选一类与其余各类分开，或把类别合成一列",
            listed(columns),
            grid.columns[label]
        );
        findings.add(Remedy::Label(label), message);
    }
    siblings
}

/// The label's neighbours, if with it they are one-hot: each row has a 1 in just one of them.
fn one_hot_neighbours(grid: &Grid, label: usize, open: &[usize]) -> Vec<usize> {
    const FEWEST_ROWS: usize = 6;
    let bit = |cell: f64| match grid.word(cell) {
        Some(word) => ["false", "true"].iter().position(|it| word.text.eq_ignore_ascii_case(it)),
        None => [0.0, 1.0].iter().position(|&it| it == cell),
    };
    let mut has_one = vec![false; grid.rows()];
    let mut joins = |&slot: &usize| {
        let fits = |(cell, &has_one): (f64, &bool)| bit(cell).is_some_and(|it| it == 0 || !has_one);
        let joins = !grid.is_constant(slot) && grid.column(slot).zip(&has_one).all(fits);
        if joins {
            grid.column(slot).zip(&mut has_one).for_each(|(cell, it)| *it |= bit(cell) == Some(1));
        }
        joins
    };
    let (before, after) = open.split_at(open.partition_point(|&slot| slot < label));
    let starts_with_bits =
        |&slot: &usize| grid.column(slot).take(20).all(|cell| bit(cell).is_some());
    let has_neighbour = before.last().into_iter().chain(after.first()).any(starts_with_bits);
    if grid.rows() < FEWEST_ROWS || !has_neighbour || !joins(&label) {
        return Vec::new();
    }
    let mut siblings: Vec<_> = before.iter().rev().copied().take_while(&mut joins).collect();
    siblings.extend(after.iter().copied().take_while(&mut joins));
    siblings.sort_unstable();
    // If they are all the features there are, the table is a small exercise in logic.
    let is_target = has_one.iter().all(|&it| it) && siblings.len() < open.len();
    if is_target { siblings } else { Vec::new() }
}

/// The columns that are labels themselves, in data whose labels were given apart.
pub(super) fn own_labels(grid: &Grid, open: &[usize], findings: &mut Findings) -> Vec<usize> {
    const FEWEST_ROWS: usize = 8;
    let given = grid.width() - 1;
    let repeats_label = |slot: usize| {
        let (mut seen, mut values) = (HashMap::default(), HashSet::default());
        let mut pairs =
            grid.column(given).map(f64::to_bits).zip(grid.column(slot).map(f64::to_bits));
        pairs.all(|(label, value)| match seen.insert(label, value) {
            Some(before) => before == value,
            None => values.insert(value),
        })
    };
    let is_label = |&slot: &usize| {
        let is_at_end = open.len() > 2 && [open[0], open[open.len() - 1]].contains(&slot);
        let is_exercise = grid.rows() <= FEWEST_ROWS && slot == open[0];
        is_sure_name(grid.columns[slot].title())
            || ((grid.numbers(slot) == 0 || (is_at_end && !is_exercise))
                && grid.rows() >= 4
                && repeats_label(slot))
    };
    let found: Vec<_> = open.iter().copied().filter(is_label).collect();
    if let [.., before, last] = *open
        && grid.files.len() > 1
        && !found.contains(&last)
        && ends_measurements(grid, before, last)
    {
        let message = message!(
            "{} looks like labels, but each of several files is one class; join files of one \
             table or give one to --test, or keep the column by listing the columns in --features",
            "{}像是类别标签，但给出多个文件时每个文件就是一类；同一张表的几个文件请先合并，\
             或把其中一个交给 --test；要保留这一列，请在 --features 中列出各特征列",
            grid.columns[last]
        );
        findings.add(Remedy::Edit, message);
    }
    for &slot in &found {
        let message = message!(
            "{} holds labels too, which would fake separability; leave it out with --ignore, or \
             keep it by listing the columns in --features",
            "{}也是类别标签，会造成线性可分的假象；请用 --ignore 去掉它；要保留它，请在 \
             --features 中列出各特征列",
            grid.columns[slot]
        );
        findings.add(Remedy::Ignore(slot), message);
    }
    found
}
