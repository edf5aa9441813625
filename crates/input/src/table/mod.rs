//! Tables of every kind: from a layout and its text to a dataset.

pub(crate) mod arff;
pub(crate) mod contents;
pub(crate) mod delimited;
mod delimiter;
pub(crate) mod encode;
mod header;
mod ids;
pub(crate) mod label;
pub(crate) mod layout;
pub(crate) mod matching;

use self::encode::Feature;
use self::layout::{Layout, StoredColumns};
use crate::classes::Labels;
use crate::error::refuse;
use crate::grid::Grid;
use crate::kept::{KeptRows, Tally};
use crate::schema::{Column, Input, Table};
use crate::text::TextStream;
use crate::{Dataset, Note, ReadOptions, Result};

/// The part that the user gives a column.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Nothing was said: it may be a feature, the label or an id.
    Open,
    Feature,
    Label,
    Weight,
    Ignored,
}

/// The roles of a file's columns, as far as the options and the headings settle them.
struct Roles {
    of: Vec<Role>,
    /// The columns of `--features`, in its order.
    features: Vec<usize>,
    categorical: Vec<bool>,
}

impl Roles {
    fn new(layout: &Layout, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self> {
        let mut of = vec![Role::Open; layout.columns.len()];
        let mut features = Vec::new();
        let mut flags = vec![""; of.len()];
        for (flag, role, columns) in [
            ("--label", Role::Label, layout.find_one("--label", &options.label)?.as_slice()),
            ("--weight", Role::Weight, layout.find_one("--weight", &options.weight)?.as_slice()),
            ("--ignore", Role::Ignored, &layout.find_all("--ignore", &options.ignore)?),
            ("--features", Role::Feature, &layout.find_all("--features", &options.features)?),
        ] {
            for &column in columns {
                match (of[column], role) {
                    (Role::Open, _) => {
                        (of[column], flags[column]) = (role, flag);
                        features.extend((role == Role::Feature).then_some(column));
                    }
                    (Role::Ignored | Role::Feature, _) => {}
                    _ => refuse!(
                        "{} is named by both {} and {flag}; take it out of one",
                        layout.columns[column],
                        flags[column]
                    ),
                }
            }
        }
        let mut categorical: Vec<_> = (0..of.len()).map(|at| layout.is_nominal(at)).collect();
        for column in layout.find_all("--categorical", &options.categorical)? {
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
            let heading = |at: usize| layout.columns[at].name.as_deref().unwrap_or_default();
            let is_named =
                (0..of.len()).any(|at| of[at] == Role::Open && label::is_sure_name(heading(at)));
            for (at, role) in of.iter_mut().enumerate().filter(|(_, role)| **role == Role::Open) {
                if options.label.is_some() || (is_named && !label::is_label_name(heading(at))) {
                    *role = Role::Ignored;
                }
            }
        }
        Ok(Self { of, features, categorical })
    }
}

pub(crate) fn read(
    text: &mut TextStream,
    layout: &Layout,
    options: &ReadOptions,
) -> Result<Dataset> {
    let mut notes = Vec::new();
    let roles = Roles::new(layout, options, &mut notes)?;
    let stored = StoredColumns::new(layout, |column| roles.of[column] != Role::Ignored);
    if stored.columns.len() < 2 {
        refuse!(
            "a feature and a label are needed, but {} of {} columns can be used; \
             check --delimiter, --ignore and --features",
            stored.columns.len(),
            layout.columns.len()
        );
    }
    let mut grid = layout.read(text, &stored, usize::MAX)?;
    let mut kept = KeptRows::new(grid.rows(), Tally::default());
    kept.require_rows()?;
    if grid.rows() == 1 && !layout.has_header {
        refuse!("it has only one line; training needs rows of data in at least two classes");
    }

    let column_of = |slot: usize| stored.columns[slot].number - 1;
    let with_role = |role| -> Vec<_> {
        (0..grid.width()).filter(|&slot| roles.of[column_of(slot)] == role).collect()
    };
    let is_categorical = |slot| roles.categorical[column_of(slot)];
    let weight = with_role(Role::Weight).pop();
    let mut open = with_role(Role::Open);
    let label = match with_role(Role::Label).pop() {
        Some(slot) => label::confirm(&grid, slot, is_categorical(slot))?,
        None => label::choose(&grid, &open, is_categorical, &mut notes)?,
    };
    if !is_categorical(label) {
        contents::require_tidy_labels(&grid, label)?;
    }
    if !layout.has_header && options.header.is_none() {
        contents::require_no_missed_header(&grid, label)?;
    }
    let slots = if options.features.is_empty() {
        open.retain(|&slot| slot != label);
        ids::real_features(&grid, open, is_categorical, &mut notes)?
    } else {
        roles.features.iter().map(|&column| stored.slot(column)).collect()
    };
    if slots.is_empty() {
        refuse!("no column is left to be a feature; name some with --features");
    }

    let mut one_hot = Vec::new();
    for &slot in &slots {
        one_hot.push(is_categorical(slot) || contents::holds_categories(&grid, slot)?);
    }
    let labels = Labels::read(&grid, label, options, &mut kept, &mut notes)?;
    let weights = weight.map(|slot| kept.drop_weightless(&grid, slot)).transpose()?;
    let used = slots.iter().copied().chain([label]).chain(weight);
    kept.drop_missing(&grid, used, options.missing)?;
    let classes = labels.classes(&kept, options)?;

    let describe = |grid: &Grid, slot: usize, unnamed: String| Column {
        name: if layout.has_header { grid.columns[slot].heading() } else { unnamed },
        column: grid.columns[slot].number,
        categories: Vec::new(),
    };
    let (mut columns, mut features) = (Vec::new(), Vec::new());
    for (at, (slot, one_hot)) in slots.into_iter().zip(one_hot).enumerate() {
        let mut column = describe(&grid, slot, format!("x{}", at + 1));
        if one_hot {
            column.categories = encode::learn(&mut grid, slot, &kept, options, &mut notes)?;
        }
        features.push(Feature { slot, categories: column.categories.len() });
        columns.push(column);
    }
    let input = Input::Table(Table {
        header: layout.has_header,
        width: layout.columns.len(),
        label: describe(&grid, label, "class".into()),
        features: columns,
    });
    kept.count_rounded(&grid, &encode::numeric_slots(&features), true)?;
    let matrix = encode::matrix(grid, &features, &kept)?;
    Dataset::assemble(matrix, input, classes, weights, &kept, notes)
}
