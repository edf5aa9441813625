//! From a grid to a matrix, in the same memory, with a 0/1 feature for each category.

use foldhash::HashMap;
use rosenblatt::Matrix;

use crate::classes::NONE;
use crate::error::{quoted, refuse};
use crate::grid::Grid;
use crate::limits::CATEGORIES;
use crate::sieve::Sieve;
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

/// Replaces a column's kept cells with codes, asking once for each different cell.
fn recode(
    grid: &mut Grid,
    slot: usize,
    sieve: &Sieve,
    mut code: impl FnMut(&Grid, f64) -> Result<u32>,
) -> Result<()> {
    let mut known = HashMap::default();
    for at in sieve.kept().map(|row| row * grid.columns.len() + slot) {
        let cell = grid.cells[at];
        grid.cells[at] = f64::from(match known.get(&cell.to_bits()) {
            Some(&code) => code,
            None => *known.entry(cell.to_bits()).or_insert(code(grid, cell)?),
        });
    }
    Ok(())
}

/// Codes a column by its own categories, and returns them in order of appearance.
pub(super) fn learn(
    grid: &mut Grid,
    slot: usize,
    sieve: &Sieve,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Vec<String>> {
    let column = grid.columns[slot].clone();
    let mut categories = Vocabulary::new(options.keep_case);
    recode(grid, slot, sieve, |grid, cell| {
        match categories.add(&grid.text(cell), grid.word(cell).map_or(1, |word| word.count)) {
            CATEGORIES => refuse!(
                "with {}, {column} is past the limit of {CATEGORIES} categories; \
                 take it out of --categorical",
                quoted(grid.text(cell))
            ),
            code => Ok(code as u32),
        }
    })?;
    notes.extend(categories.merges(&column)?);
    notes.push(Note::OneHot { column, categories: categories.names().len() });
    Ok(categories.names().to_vec())
}

/// Codes a column by a model's categories. Returns the first unseen one, and how many rows have any.
pub(super) fn apply(
    grid: &mut Grid,
    slot: usize,
    sieve: &Sieve,
    categories: &Vocabulary,
) -> Result<Option<(String, usize)>> {
    let mut example = None;
    recode(grid, slot, sieve, |grid, cell| {
        let code = categories.find(&grid.text(cell));
        if code.is_none() {
            example.get_or_insert_with(|| grid.text(cell));
        }
        Ok(code.map_or(NONE, |code| code as u32))
    })?;
    Ok(example
        .map(|text| (text, grid.column(slot).filter(|&code| code == f64::from(NONE)).count())))
}

/// The matrix of the kept rows.
pub(super) fn matrix(grid: Grid, features: &[Feature], sieve: &Sieve) -> Result<Matrix<'static>> {
    let (old, mut cells) = (grid.width(), grid.cells);
    let mut rows = 0;
    let first = features[0].slot;
    let adjacent = features.iter().zip(first..).all(|(feature, slot)| feature.slot == slot);
    let narrow = features.len();
    let mut scratch = Vec::new();
    for start in sieve.kept().map(|row| row * old) {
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
