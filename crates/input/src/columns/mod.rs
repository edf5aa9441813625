//! From a grid to a dataset: which column is the label, which are features, and their encoding.

mod classes;
mod contents;
mod encode;
mod findings;
mod fractions;
mod ids;
pub(crate) mod label;
mod leaks;
mod matching;
mod roles;
pub(crate) mod slips;
mod uses;

use rosenblatt_text::refuse;

pub(crate) use self::classes::{Labels, add_label};
use self::encode::Feature;
use self::findings::Findings;
pub(crate) use self::matching::MatchedColumns;
use self::roles::{Role, Roles};
use self::uses::Uses;
use crate::fill::median;
use crate::grid::{Grid, KeptRows};
use crate::schema::{Column, Fill, Input, Table};
use crate::table::{StoredColumns, TableReader};
use crate::{Dataset, Missing, ReadOptions, Result};

pub(crate) fn read(mut reader: TableReader, options: &ReadOptions) -> Result<Dataset> {
    let mut options = options.clone();
    if let Some([first, _]) = reader.classes()
        && options.classes.is_empty()
    {
        options.positive.get_or_insert_with(|| first.clone());
    }
    let (options, mut findings) = (&options, Findings::default());
    let roles = Roles::new(&reader.layout, options, &mut findings.notes)?;
    let stored = StoredColumns::new(&reader.layout, |it| roles.of[it] != Role::Ignored, |_| None);
    if stored.columns.len() < 2 {
        refuse!(
            "a feature and a label are needed, but {} of {} columns can be used; check \
             --delimiter, --ignore and --features",
            "至少需要一列特征和一列标签，但 {1} 列中只有 {0} 列可用；请检查 --delimiter、\
             --ignore 和 --features",
            stored.columns.len(),
            roles.of.len()
        );
    }
    let mut grid = reader.read(&stored, usize::MAX)?;
    findings.notes.splice(..0, reader.notes());
    let (layout, mut kept) = (&reader.layout, KeptRows::all(grid.rows()));
    kept.require_rows()?;
    if grid.rows() == 1 && !layout.has_header {
        refuse!(
            "it has only one line; training needs rows of data in at least two classes",
            "只有一行；训练至少需要两类样本"
        );
    }

    let uses = Uses::new(&grid, layout, &roles, options, &mut findings)?;
    let (names, notes) = (stored.vocabulary(uses.label, options), &mut findings.notes);
    let labels = match Labels::read(&grid, uses.label, names, options, &mut kept, notes) {
        Err(error) if findings.problems.is_empty() => return Err(error),
        // A problem such as a doubtful label may be an error's cause, so it is told first.
        labels => labels,
    };
    kept.weigh(&grid, uses.weight)?;
    let slots: Vec<_> = uses.features.iter().map(|feature| feature.0).collect();
    let mut needed: Vec<_> = [uses.label].into_iter().chain(uses.weight).collect();
    if options.missing == Missing::Refuse {
        findings.add_gaps(&grid, &kept, &slots, &needed);
    }
    let mut notes = findings.into_notes(&grid, layout, options.missing)?;
    let fills = options.missing == Missing::Fill;
    needed.extend(slots.iter().filter(|_| !fills));
    kept.drop_missing(&grid, &needed);
    let classes = labels?.classes(&kept, options)?;

    let describe = |grid: &Grid, slot: usize, unnamed: String| Column {
        name: if layout.has_header { grid.columns[slot].heading() } else { unnamed },
        column: grid.columns[slot].number,
        categories: Vec::new(),
    };
    let (mut columns, mut features, mut medians) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (slot, is_categorical)) in uses.features.into_iter().enumerate() {
        let mut column = describe(&grid, slot, format!("x{}", at + 1));
        if is_categorical {
            let names = stored.vocabulary(slot, options);
            column.categories = encode::learn(&mut grid, slot, names, &mut kept, &mut notes)?;
        } else if fills {
            medians.push(median(kept.rows().map(|row| grid.cell(row, slot))));
        }
        features.push(Feature { slot, categories: column.categories.len() });
        columns.push(column);
    }
    let label = describe(&grid, uses.label, "class".into());
    let place = reader.label_place(&grid.columns[uses.label]);
    let mut encoded = encode::finish(grid, &features, &medians, &mut kept, true)?;
    encoded.gaps.take_if(|_| !fills);
    let (header, width) = (layout.has_header, layout.columns.len());
    let fill = fills.then(|| Fill { medians, na: options.na.clone() });
    let input = Input::Table(Table { header, width, label, features: columns, fill });
    Dataset::assemble(encoded, classes, input, place, kept, notes)
}
