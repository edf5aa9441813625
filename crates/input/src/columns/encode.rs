//! From a grid to a matrix, in the same memory, with a 0/1 feature for each category.

use indexmap::IndexSet;
use rosenblatt::Matrix;
use rosenblatt_text::refuse;

use super::fractions;
use crate::dataset::Encoded;
use crate::error::quoted;
use crate::fill::MISSING_CATEGORY;
use crate::grid::{Grid, KeptRows, NONE};
use crate::limits::CATEGORIES;
use crate::vocabulary::Vocabulary;
use crate::{Gaps, Note, Result};

/// One-hot features are stored sparse if they would widen a large table more than this.
const DENSE_GROWTH: usize = 4;
const LARGE_CELLS: usize = 1 << 20;

/// A column of numbers, or of the codes of so many categories.
pub(crate) struct Feature {
    pub slot: usize,
    pub categories: usize,
}

/// Replaces a column's kept cells with the `code` of each one's category.
fn recode(
    grid: &mut Grid,
    slot: usize,
    kept: &mut KeptRows,
    mut code: impl FnMut(&str, usize) -> Result<u32>,
) -> Result<Vec<u32>> {
    kept.tally.filled += kept.incomplete(grid, &[slot]).count();
    let codes = grid.codes(slot, kept.rows(), |row| match grid.lacks(row, slot) {
        true => code(MISSING_CATEGORY, 1),
        false => code(&grid.text(row, slot), grid.occurrences(row, slot)),
    })?;
    let width = grid.width();
    kept.rows().zip(&codes).for_each(|(row, &code)| grid.cells[row * width + slot] = code.into());
    Ok(codes)
}

/// Codes a column by its own categories, and returns them in order of appearance.
pub(super) fn learn(
    grid: &mut Grid,
    slot: usize,
    mut names: Vocabulary,
    kept: &mut KeptRows,
    notes: &mut Vec<Note>,
) -> Result<Vec<String>> {
    let (column, mut used) = (grid.columns[slot].clone(), IndexSet::new());
    recode(grid, slot, kept, |text, count| match used.insert_full(names.add(text, count)).0 {
        CATEGORIES => refuse!(
            "with {}, {} is past the limit of {CATEGORIES} categories; take it out of \
             --categorical",
            "到 {} 为止，{}的离散取值已超过 {CATEGORIES} 个的上限；请把它从 --categorical 中去掉",
            quoted(text),
            column
        ),
        code => Ok(code as u32),
    })?;
    notes.extend(names.merges(&column)?);
    notes.push(Note::OneHot { column, categories: used.len() });
    Ok(used.into_iter().map(|at| names.names()[at].clone()).collect())
}

/// Codes a column by a model's categories. Returns the first unseen one, and how many rows have any.
pub(super) fn apply(
    grid: &mut Grid,
    slot: usize,
    kept: &mut KeptRows,
    categories: &Vocabulary,
) -> Result<Option<(String, usize)>> {
    let mut example = None;
    let codes = recode(grid, slot, kept, |text, _| {
        let code = categories.find(text).map(|code| code as u32);
        if code.is_none() {
            example.get_or_insert_with(|| text.to_owned());
        }
        Ok(code.unwrap_or(NONE))
    })?;
    Ok(example.map(|text| (text, codes.into_iter().filter(|&code| code == NONE).count())))
}

/// Fills the missing numbers with `medians`, one for each column of numbers, and accounts for
/// what was rounded. The categories must have been coded.
pub(super) fn finish(
    mut grid: Grid,
    features: &[Feature],
    medians: &[f64],
    kept: &mut KeptRows,
    for_training: bool,
) -> Result<Encoded> {
    let (width, mut numeric, mut gaps, mut next) = (grid.width(), Vec::new(), Vec::new(), 0);
    for &Feature { slot, categories } in features {
        if categories == 0 {
            if let Some(&median) = medians.get(numeric.len()).filter(|_| grid.has_missing(slot)) {
                for (sample, at) in kept.rows().map(|row| row * width + slot).enumerate() {
                    if grid.cells[at].is_nan() {
                        grid.cells[at] = median;
                        gaps.push((sample, next));
                    }
                }
            }
            numeric.push(slot);
        }
        next += categories.max(1);
    }
    gaps.sort_unstable();
    kept.tally.filled += gaps.len();

    let mut without_fractions = None;
    if !grid.rounded.is_empty() {
        let places = kept.rows().flat_map(|row| numeric.iter().map(move |slot| row * width + slot));
        let count =
            grid.rounded.count(places.map(|at| (at, at % width, grid.cells[at])), for_training);
        kept.tally.rounded += count.map_err(|(at, why)| grid.fault(at / width, at % width, why))?;
        fractions::count(&grid, &numeric, kept);
        if for_training && kept.tally.fractions_rounded {
            let cells = fractions::cleared(&grid, &numeric, medians, kept)?;
            without_fractions = Some(matrix(cells, width, features, kept)?);
        }
    }
    let matrix = matrix(grid.cells, width, features, kept)?;
    Ok(Encoded { matrix, gaps: Some(Gaps(gaps)), without_fractions })
}

/// The matrix of the kept rows among `cells`. They narrow to one cell a feature, and then widen to
/// one a category.
fn matrix(
    mut cells: Vec<f64>,
    width: usize,
    features: &[Feature],
    kept: &KeptRows,
) -> Result<Matrix<'static>> {
    let mut rows = 0;
    let first = features[0].slot;
    let adjacent = features.iter().zip(first..).all(|(feature, slot)| feature.slot == slot);
    let narrow = features.len();
    let mut scratch = Vec::new();
    for start in kept.rows().map(|row| row * width) {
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
