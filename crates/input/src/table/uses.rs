//! What each column is used for, now that every row is in view.

use foldhash::{HashMap, HashSet};
use rosenblatt_text::message;

use super::layout::{Layout, Origin};
use super::problems::{Problems, Remedy};
use super::roles::{Role, Roles};
use super::{contents, ids, label};
use crate::error::listed;
use crate::grid::Grid;
use crate::{Error, Note, ReadOptions, Result};

/// Columns are given by their slots.
pub(super) struct Uses {
    pub label: usize,
    /// Whether neither the user nor its heading named it.
    pub is_label_guessed: bool,
    pub weight: Option<usize>,
    /// Each with whether it holds categories.
    pub features: Vec<(usize, bool)>,
}

impl Uses {
    pub fn new(
        grid: &Grid,
        layout: &Layout,
        roles: &Roles,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
        problems: &mut Problems,
    ) -> Result<Self> {
        let column_of = |slot: usize| grid.columns[slot].number - 1;
        let with_role = |role| -> Vec<_> {
            (0..grid.width()).filter(|&slot| roles.of[column_of(slot)] == role).collect()
        };
        let is_categorical = |slot| roles.categorical[column_of(slot)];
        let (mut open, stated) = (with_role(Role::Open), with_role(Role::Label).pop());
        let (label, is_named) = match stated {
            Some(slot) => (label::confirm(grid, slot, is_categorical(slot))?, true),
            None => label::choose(grid, layout, &open, is_categorical, notes, problems)?,
        };
        grid.require_few_words(label)?;
        if !is_categorical(label) {
            problems.0.extend(contents::require_tidy_labels(grid, label).err());
        }
        let may_have_header = options.header.is_none() && layout.origin != Origin::Typed;
        if !layout.has_header && may_have_header && !layout.has_given_labels {
            contents::require_no_missed_header(grid, label)?;
        }

        open.retain(|&slot| slot != label);
        let slots = if !options.features.is_empty() {
            let slot_of = |&column: &usize| grid.columns.partition_point(|it| it.number <= column);
            roles.features.iter().map(slot_of).collect()
        } else if layout.origin == Origin::Typed {
            open
        } else {
            let leaks = match layout.has_given_labels {
                true => own_labels(grid, &open, problems),
                false => siblings(grid, label, stated.is_some(), &open, notes, problems),
            };
            open.retain(|slot| leaks.binary_search(slot).is_err());
            let is_declared = |slot| layout.declared(column_of(slot)).is_some();
            ids::real_features(grid, open, is_categorical, is_declared, notes, problems)
        };

        let mut features = Vec::new();
        for slot in slots {
            let few_words = grid.require_few_words(slot).map_err(|it| Remedy::Ignore(slot).of(it));
            match few_words
                .and_then(|()| Ok(is_categorical(slot) || contents::holds_categories(grid, slot)?))
            {
                Ok(holds_categories) => features.push((slot, holds_categories)),
                Err(problem) => {
                    features
                        .extend((problem.remedy != Remedy::Ignore(slot)).then_some((slot, false)));
                    problems.0.push(problem);
                }
            }
        }
        if features.is_empty() {
            let error = Error::new(message!(
                "no column is left to be a feature beside the label, {}; check --label and \
                 --features",
                "除了作为标签的{}，没有剩下可作特征的列；请检查 --label 和 --features",
                grid.columns[label]
            ));
            problems.0.push(Remedy::Edit.of(error));
        }
        Ok(Self {
            label,
            is_label_guessed: !is_named,
            weight: with_role(Role::Weight).pop(),
            features,
        })
    }
}

/// The other columns of a one-hot target. Unless the user picked the label, they are a problem.
fn siblings(
    grid: &Grid,
    label: usize,
    is_stated: bool,
    open: &[usize],
    notes: &mut Vec<Note>,
    problems: &mut Problems,
) -> Vec<usize> {
    let siblings = label::siblings(grid, label, open);
    let columns = siblings.iter().map(|&slot| grid.columns[slot].clone());
    if is_stated {
        notes.extend(columns.map(|column| Note::SiblingLeftOut { column }));
    } else if !siblings.is_empty() {
        let message = message!(
            "{} and {} are one-hot, with a column for each class; set one against the rest with \
             --label, or give one column of classes",
            "{}和{}是独热编码，每类占一列；请用 --label 选一类与其余各类分开，或把类别合成一列",
            listed(columns),
            grid.columns[label]
        );
        problems.0.push(Remedy::Label(label).of(Error::new(message)));
    }
    siblings
}

/// The columns that are labels themselves, in data whose labels were given apart.
fn own_labels(grid: &Grid, open: &[usize], problems: &mut Problems) -> Vec<usize> {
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
        grid.columns[slot].name.as_deref().is_some_and(label::is_sure_name)
            || ((grid.numbers(slot) == 0 || (is_at_end && !is_exercise))
                && grid.rows() >= 4
                && repeats_label(slot))
    };
    let found: Vec<_> = open.iter().copied().filter(is_label).collect();
    if let [.., before, last] = *open
        && grid.files.len() > 1
        && !found.contains(&last)
        && label::ends_measurements(grid, before, last)
    {
        let message = message!(
            "{} looks like labels, but each of several files is one class; join files of one \
             table or give one to --test, or keep the column by listing the columns in --features",
            "{}像是类别标签，但给出多个文件时每个文件就是一类；同一张表的几个文件请先合并，\
             或把其中一个交给 --test；要保留这一列，请在 --features 中列出各特征列",
            grid.columns[last]
        );
        problems.0.push(Remedy::Edit.of(Error::new(message)));
    }
    for &slot in &found {
        let message = message!(
            "{} holds labels too, which would fake separability; leave it out with --ignore, or \
             keep it by listing the columns in --features",
            "{}也是类别标签，会造成线性可分的假象；请用 --ignore 去掉它；要保留它，请在 \
             --features 中列出各特征列",
            grid.columns[slot]
        );
        problems.0.push(Remedy::Ignore(slot).of(Error::new(message)));
    }
    found
}
