//! Which rows are used, and why the others are not.

use crate::error::{quoted, refuse};
use crate::grid::Grid;
use crate::{Missing, Note, Result};

/// How many rows were left out for each reason, and how many values were not used as typed.
#[derive(Default, Clone, Copy)]
pub(crate) struct Tally {
    missing: usize,
    zero_weight: usize,
    other_classes: usize,
    pub rounded: usize,
    pub unseen_indices: usize,
}

impl Tally {
    pub fn notes(self) -> impl Iterator<Item = Note> {
        let note = |rows, note: fn(usize) -> Note| (rows > 0).then(|| note(rows));
        let notes = [
            note(self.other_classes, |rows| Note::OtherClassesDropped { rows }),
            note(self.zero_weight, |rows| Note::ZeroWeightDropped { rows }),
            note(self.missing, |rows| Note::MissingDropped { rows }),
            note(self.rounded, |values| Note::Rounded { values }),
            note(self.unseen_indices, |values| Note::UnseenIndices { values }),
        ];
        notes.into_iter().flatten()
    }
}

pub(crate) struct KeptRows {
    rows: usize,
    /// Empty until a row is left out.
    left_out: Vec<bool>,
    pub tally: Tally,
}

impl KeptRows {
    /// Goes on counting from `tally`.
    pub fn new(rows: usize, tally: Tally) -> Self {
        Self { rows, left_out: Vec::new(), tally }
    }

    #[inline]
    pub fn keeps(&self, row: usize) -> bool {
        self.left_out.get(row) != Some(&true)
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.rows).filter(|&row| self.keeps(row))
    }

    /// Leaves out the rows still kept that `unwanted` picks, and counts them.
    fn drop(&mut self, mut unwanted: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
        let mut count = 0;
        for row in 0..self.rows {
            if self.keeps(row) && unwanted(row)? {
                self.left_out.resize(self.rows, false);
                self.left_out[row] = true;
                count += 1;
            }
        }
        Ok(count)
    }

    pub fn drop_classes(&mut self, unwanted: impl Fn(usize) -> bool) -> Result<()> {
        self.tally.other_classes += self.drop(|row| Ok(unwanted(row)))?;
        Ok(())
    }

    /// Drops the rows of weight zero, and returns every row's weight.
    pub fn drop_weightless(&mut self, grid: &Grid, slot: usize) -> Result<Vec<f64>> {
        let weights: Vec<_> = grid.column(slot).collect();
        self.tally.zero_weight += self.drop(|row| match weights[row] {
            weight if weight >= 0.0 || grid.is_missing(weight) => Ok(weight == 0.0),
            _ => {
                let weight = quoted(grid.text(row, slot));
                let message = format!("the weight {weight} is not a number of 0 or more");
                Err(grid.fault(row, slot, message + "; correct it, or check --weight"))
            }
        })?;
        Ok(weights)
    }

    /// Drops or refuses the rows that lack a value in one of `slots`.
    pub fn drop_missing(
        &mut self,
        grid: &Grid,
        slots: impl IntoIterator<Item = usize>,
        policy: Missing,
    ) -> Result<()> {
        let mut slots: Vec<_> = slots.into_iter().filter(|&slot| grid.has_missing(slot)).collect();
        slots.sort_unstable();
        if slots.is_empty() {
            return Ok(());
        }
        self.tally.missing += self.drop(|row| {
            let cells = &grid.cells[row * grid.width()..];
            match slots.iter().find(|&&slot| grid.is_missing(cells[slot])) {
                Some(&slot) if policy == Missing::Refuse => {
                    let what = match grid.text(row, slot).as_str() {
                        "" => "the cell is empty".into(),
                        text => format!("{} is a missing value", quoted(text)),
                    };
                    let mut remedy =
                        "fill it in, or leave out such rows with --missing drop".to_owned();
                    if grid.column(slot).filter(|&cell| grid.is_missing(cell)).count() * 2
                        > grid.rows()
                    {
                        remedy +=
                            &format!(", or the column with --ignore {}", grid.columns[slot].number);
                    }
                    Err(grid.fault(row, slot, format!("{what}; {remedy}")))
                }
                found => Ok(found.is_some()),
            }
        })?;
        Ok(())
    }

    /// Counts the rounded values in `slots`. See [`Rounded::count`](crate::rounded::Rounded::count).
    pub fn count_rounded(&mut self, grid: &Grid, slots: &[usize], for_verdict: bool) -> Result<()> {
        let width = grid.width();
        let places = self.rows().flat_map(|row| slots.iter().map(move |slot| row * width + slot));
        let count =
            grid.rounded.count(places.map(|at| (at, at % width, grid.cells[at])), for_verdict);
        self.tally.rounded += count.map_err(|(at, why)| grid.fault(at / width, at % width, why))?;
        Ok(())
    }

    pub fn require_rows(&self) -> Result<()> {
        if self.rows == 0 {
            refuse!("there are no rows of data");
        }
        if self.rows().next().is_none() {
            let Tally { missing, zero_weight, other_classes, .. } = self.tally;
            refuse!(
                "no row is left: {missing} have a missing value, {zero_weight} have weight zero \
                 and {other_classes} are of other classes; check --ignore, --weight and --classes"
            );
        }
        Ok(())
    }

    /// Keeps the entries of the kept rows.
    pub fn retain<T>(&self, mut list: Vec<T>) -> Vec<T> {
        if !self.left_out.is_empty() {
            let mut left_out = self.left_out.iter();
            list.retain(|_| left_out.next() == Some(&false));
        }
        list
    }
}
