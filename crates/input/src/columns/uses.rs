//! What each column is used for, now that every row is in view.

use itertools::Itertools;
use rosenblatt_text::message;

use super::findings::{Findings, Remedy};
use super::roles::{Role, Roles};
use super::{contents, ids, label, leaks, slips};
use crate::grid::Grid;
use crate::table::{Layout, Origin};
use crate::{ReadOptions, Result};

/// Columns are given by their slots.
pub(super) struct Uses {
    pub label: usize,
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
        findings: &mut Findings,
    ) -> Result<Self> {
        let columns = || grid.columns.iter().map(|column| column.number - 1);
        let with_role = |role| columns().positions(move |column| roles.of[column] == role);
        let categorical = columns().map(|column| roles.categorical[column]).collect_vec();
        let (mut open, stated) =
            (with_role(Role::Open).collect_vec(), with_role(Role::Label).next());
        let label = match stated {
            Some(slot) => label::confirm(grid, slot, categorical[slot]).map(|()| slot)?,
            None => label::choose(grid, layout, &open, &categorical, findings)?,
        };
        grid.require_few_words(label)?;
        if !categorical[label] {
            findings.problems.extend(slips::require_tidy_labels(grid, label).err());
        }
        let may_have_header = options.header.is_none() && layout.origin != Origin::Typed;
        if !layout.has_header && may_have_header && !layout.has_given_labels {
            slips::require_no_missed_header(grid, label)?;
        }

        open.retain(|&slot| slot != label);
        let slots = if !options.features.is_empty() {
            let slot_of = |&column: &usize| grid.columns.partition_point(|it| it.number <= column);
            roles.features.iter().map(slot_of).collect()
        } else if layout.origin == Origin::Typed {
            open
        } else {
            let leaks = match layout.has_given_labels {
                true => leaks::own_labels(grid, &open, findings),
                false => leaks::one_hot_siblings(grid, label, stated.is_some(), &open, findings),
            };
            open.retain(|slot| leaks.binary_search(slot).is_err());
            ids::real_features(grid, layout, open, &categorical, findings)
        };

        let mut features = Vec::new();
        for slot in slots {
            let holds_categories = match grid.require_few_words(slot) {
                Err(error) => Err(Remedy::Ignore(slot).of(error)),
                Ok(()) if categorical[slot] => Ok(true),
                Ok(()) => contents::holds_categories(grid, slot),
            };
            if !matches!(&holds_categories, Err(it) if it.remedy == Remedy::Ignore(slot)) {
                features.push((slot, matches!(holds_categories, Ok(true))));
            }
            findings.problems.extend(holds_categories.err());
        }
        if features.is_empty() {
            let message = message!(
                "no column is left to be a feature beside the label, {}; check --label and \
                 --features",
                "除了作为标签的{}，没有剩下可作特征的列；请检查 --label 和 --features",
                grid.columns[label]
            );
            findings.add(Remedy::Edit, message);
        }
        Ok(Self { label, weight: with_role(Role::Weight).next(), features })
    }
}
