//! Tables of every kind: from their text to a dataset.

pub(crate) mod arff;
pub(crate) mod contents;
pub(crate) mod delimited;
mod delimiter;
pub(crate) mod encode;
mod fractions;
mod header;
mod ids;
pub(crate) mod label;
pub(crate) mod label_file;
pub(crate) mod layout;
pub(crate) mod matching;
mod problems;
pub(crate) mod reader;
mod roles;
mod rows;
mod transpose;
mod uses;

use rosenblatt_text::refuse;

use self::encode::Feature;
use self::layout::StoredColumns;
use self::problems::Problems;
use self::reader::TableReader;
use self::roles::{Role, Roles};
use self::uses::Uses;
use crate::classes::Labels;
use crate::fill::median;
use crate::grid::Grid;
use crate::kept::{KeptRows, Tally};
use crate::schema::{Column, Fill, Input, Table};
use crate::{Dataset, Gaps, Missing, ReadOptions, Result};

pub(crate) fn read(mut reader: TableReader, options: &ReadOptions) -> Result<Dataset> {
    let mut options = options.clone();
    if let Some([first, _]) = reader.classes()
        && options.classes.is_empty()
    {
        options.positive.get_or_insert_with(|| first.clone());
    }
    let (options, mut notes) = (&options, Vec::new());
    let roles = Roles::new(&reader.layout, options, &mut notes)?;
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
    notes.splice(..0, reader.notes());
    let (layout, mut kept) = (&reader.layout, KeptRows::new(grid.rows(), Tally::default()));
    kept.require_rows()?;
    if grid.rows() == 1 && !layout.has_header {
        refuse!(
            "it has only one line; training needs rows of data in at least two classes",
            "只有一行；训练至少需要两类样本"
        );
    }

    let mut problems = Problems::default();
    let uses = Uses::new(&grid, layout, &roles, options, &mut notes, &mut problems)?;
    let names = stored.vocabulary(uses.label, options);
    let labels = match Labels::read(&grid, uses.label, names, options, &mut kept, &mut notes) {
        // A problem such as a doubtful label may be the cause.
        Err(error) if problems.0.is_empty() => return Err(error),
        labels => labels,
    };
    let weights = kept.drop_weightless(&grid, uses.weight)?;
    let slots: Vec<_> = uses.features.iter().map(|feature| feature.0).collect();
    let mut needed: Vec<_> = [uses.label].into_iter().chain(uses.weight).collect();
    if options.missing == Missing::Refuse {
        problems.add_missing(&grid, &kept, &slots, &needed);
    }
    problems.require_none(&grid, layout, uses.is_label_guessed.then_some(uses.label), options)?;
    let fills = options.missing == Missing::Fill;
    needed.extend(slots.iter().filter(|_| !fills));
    kept.drop_missing(&grid, &needed, None)?;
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
    let (label, place) = (
        describe(&grid, uses.label, "class".into()),
        reader.label_place(&grid.columns[uses.label]),
    );
    let encoded = encode::finish(grid, &features, &medians, &mut kept, true)?;
    let input = Input::Table(Table {
        header: layout.has_header,
        width: layout.columns.len(),
        label,
        features: columns,
        fill: fills.then(|| Fill { medians, na: options.na.clone() }),
    });
    Ok(Dataset {
        gaps: fills.then_some(Gaps(encoded.gaps)),
        without_fractions: encoded.without_fractions,
        ..Dataset::assemble(encoded.matrix, (input, place), classes, weights, &kept, notes)?
    })
}
