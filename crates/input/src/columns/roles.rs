//! What the options and the headings make of each column, before any row is read.

use rosenblatt_text::{Message, refuse};

use super::ids;
use crate::table::{Layout, is_label_name, is_sure_name};
use crate::{Note, ReadOptions, Result};

/// The part that the user gives a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Nothing was said: it may be a feature, the label or an id.
    Open,
    Feature,
    Label,
    Weight,
    Ignored,
}

/// The roles of a file's columns, as far as the options and the headings settle them.
pub(super) struct Roles {
    pub of: Vec<Role>,
    /// The columns of `--features`, in its order.
    pub features: Vec<usize>,
    pub categorical: Vec<bool>,
}

impl Roles {
    pub fn new(layout: &Layout, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self> {
        let mut of = vec![Role::Open; layout.columns.len()];
        let mut features = Vec::new();
        let mut settings = vec![""; of.len()];
        for (setting, role, columns) in [
            ("label", Role::Label, layout.stated_label(options)?.as_slice()),
            ("weight", Role::Weight, layout.find_one("weight", &options.weight)?.as_slice()),
            ("ignore", Role::Ignored, &layout.find_all("ignore", &options.ignore)?),
            ("features", Role::Feature, &layout.find_all("features", &options.features)?),
        ] {
            for &column in columns {
                match (of[column], role) {
                    (Role::Open, _) => {
                        (of[column], settings[column]) = (role, setting);
                        features.extend((role == Role::Feature).then_some(column));
                    }
                    (Role::Ignored | Role::Feature, _) => {}
                    _ => refuse!(
                        "{} is named by both {} and {}; take it out of one",
                        "{}同时出现在 {} 和 {} 中；请从其中一处去掉",
                        layout.columns[column],
                        Message::flag(settings[column]),
                        Message::flag(setting)
                    ),
                }
            }
        }
        let mut categorical: Vec<_> =
            (0..of.len()).map(|at| layout.declared(at).is_some()).collect();
        for column in layout.find_all("categorical", &options.categorical)? {
            categorical[column] = true;
        }
        for (column, role) in of.iter_mut().enumerate() {
            if *role == Role::Open && !categorical[column] && ids::is_named_id(layout, column) {
                *role = Role::Ignored;
                let column = layout.columns[column].clone();
                notes.extend(options.features.is_empty().then_some(Note::IdLeftOut { column }));
            }
        }
        if !options.features.is_empty() {
            // The other columns are needed only to find the label among them.
            let heading = |at: usize| layout.columns[at].title();
            let has_label = of.contains(&Role::Label);
            let is_named =
                (0..of.len()).any(|at| of[at] == Role::Open && is_sure_name(heading(at)));
            for (at, role) in of.iter_mut().enumerate().filter(|(_, role)| **role == Role::Open) {
                if has_label || (is_named && !is_label_name(heading(at))) {
                    *role = Role::Ignored;
                }
            }
        }
        Ok(Self { of, features, categorical })
    }
}
