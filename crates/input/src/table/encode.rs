//! From a grid to a matrix, in the same memory, with a 0/1 feature for each category.

use rosenblatt::Matrix;

use crate::classes::NONE;
use crate::error::{quoted, refuse};
use crate::grid::Grid;
use crate::kept::KeptRows;
use crate::limits::CATEGORIES;
use crate::vocabulary::Vocabulary;
use crate::{Note, ReadOptions, Result};

/// One-hot features are stored sparse if they would widen a large table more than this.
const DENSE_GROWTH: usize = 4;
const LARGE_CELLS: usize = 1 << 20;

/// A column of numbers, or of the codes of so many categories.
pub(crate) struct Feature {
    pub slot: usize,
    pub categories: usize,
}

pub(crate) fn numeric_slots(features: &[Feature]) -> Vec<usize> {
    features.iter().filter(|feature| feature.categories == 0).map(|feature| feature.slot).collect()
}

/// Codes a column by its own categories, and returns them in order of appearance.
pub(super) fn learn(
    grid: &mut Grid,
    slot: usize,
    kept: &KeptRows,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Vec<String>> {
    let column = grid.columns[slot].clone();
    let mut categories = Vocabulary::new(options.keep_case);
    let codes = grid.codes(slot, kept.rows(), |row| {
        match categories.add(&grid.text(row, slot), grid.occurrences(row, slot)) {
            CATEGORIES => refuse!(
                "with {}, {column} is past the limit of {CATEGORIES} categories; \
                 take it out of --categorical",
                quoted(grid.text(row, slot))
            ),
            code => Ok(code as u32),
        }
    })?;
    grid.overwrite(slot, kept.rows(), &codes);
    notes.extend(categories.merges(&column)?);
    notes.push(Note::OneHot { column, categories: categories.names().len() });
    Ok(categories.names().to_vec())
}

/// Codes a column by a model's categories. Returns the first unseen one, and how many rows have any.
pub(super) fn apply(
    grid: &mut Grid,
    slot: usize,
    kept: &KeptRows,
    categories: &Vocabulary,
) -> Result<Option<(String, usize)>> {
    let code = |row| Ok(categories.find(&grid.text(row, slot)).map_or(NONE, |code| code as u32));
    let codes = grid.codes(slot, kept.rows(), code)?;
    let mut unseen = kept.rows().zip(&codes).filter(|&(_, &code)| code == NONE);
    let found = unseen.next().map(|(row, _)| (grid.text(row, slot), 1 + unseen.count()));
    grid.overwrite(slot, kept.rows(), &codes);
    Ok(found)
}

/// The matrix of the kept rows.
pub(super) fn matrix(grid: Grid, features: &[Feature], kept: &KeptRows) -> Result<Matrix<'static>> {
    let (old, mut cells) = (grid.width(), grid.cells);
    let mut rows = 0;
    let first = features[0].slot;
    let adjacent = features.iter().zip(first..).all(|(feature, slot)| feature.slot == slot);
    let narrow = features.len();
    let mut scratch = Vec::new();
    for start in kept.rows().map(|row| row * old) {
        if !adjacent {
            scratch.clear();
            scratch.extend(features.iter().map(|feature| cells[start + feature.slot]));
            cells[rows * narrow..][..narrow].copy_from_slice(&scratch);
        } else if start + first != rows * narrow {
            cells.copy_within(start + first..start + first + narrow, rows * narrow);
        }
        rows += 1;
    }
    cells.truncate(rows * narrow);

    let wide: usize = features.iter().map(|feature| feature.categories.max(1)).sum();
    if wide > DENSE_GROWTH * narrow && rows * wide > LARGE_CELLS {
        return sparse(cells, features, wide);
    }
    if features.iter().any(|feature| feature.categories > 0) {
        cells.resize(rows * wide, 0.0);
        // From the end, so that no row is overwritten before it is read.
        for row in (0..rows).rev() {
            scratch.clear();
            scratch.extend_from_slice(&cells[row * narrow..][..narrow]);
            let target = &mut cells[row * wide..][..wide];
            target.fill(0.0);
            entries(&scratch, features).for_each(|(column, value)| target[column] = value);
        }
    }
    cells.shrink_to_fit();
    Ok(Matrix::dense(cells, wide)?)
}

/// A row has no more entries than cells, so the values can take the cells' place.
fn sparse(mut cells: Vec<f64>, features: &[Feature], columns: usize) -> Result<Matrix<'static>> {
    let (mut starts, mut indices, mut row) = (vec![0], Vec::new(), Vec::new());
    for start in (0..cells.len()).step_by(features.len()) {
        row.clear();
        row.extend_from_slice(&cells[start..][..features.len()]);
        for (column, value) in entries(&row, features) {
            cells[indices.len()] = value;
            indices.push(column as u32);
        }
        starts.push(indices.len());
    }
    cells.truncate(indices.len());
    cells.shrink_to_fit();
    Ok(Matrix::sparse(starts, indices, cells, columns)?)
}

/// The features of a row of numbers and codes that are not zero.
fn entries(row: &[f64], features: &[Feature]) -> impl Iterator<Item = (usize, f64)> {
    let mut next = 0;
    row.iter().zip(features).filter_map(move |(&cell, feature)| {
        let first = next;
        next += feature.categories.max(1);
        match feature.categories {
            0 => (cell != 0.0).then_some((first, cell)),
            count => (cell < count as f64).then(|| (first + cell as usize, 1.0)),
        }
    })
}
