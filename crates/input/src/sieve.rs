//! Which rows are used, and why the others are not.

use crate::error::{quoted, refuse};
use crate::grid::Grid;
use crate::numbering::Numbering;
use crate::{Missing, Note, Result};

/// How many rows were left out, for each reason.
#[derive(Default, Clone, Copy)]
pub(crate) struct Dropped {
    missing: usize,
    zero_weight: usize,
    other_classes: usize,
}

impl Dropped {
    pub fn notes(self) -> impl Iterator<Item = Note> {
        let note = |rows, note: fn(usize) -> Note| (rows > 0).then(|| note(rows));
        let notes = [
            note(self.other_classes, |rows| Note::OtherClassesDropped { rows }),
            note(self.zero_weight, |rows| Note::ZeroWeightDropped { rows }),
            note(self.missing, |rows| Note::MissingDropped { rows }),
        ];
        notes.into_iter().flatten()
    }
}

pub(crate) struct Sieve {
    rows: usize,
    /// Empty until a row is left out.
    left_out: Vec<bool>,
    pub dropped: Dropped,
}

impl Sieve {
    /// Goes on counting from `dropped`.
    pub fn new(rows: usize, dropped: Dropped) -> Self {
        Self { rows, left_out: Vec::new(), dropped }
    }

    #[inline]
    pub fn keeps(&self, row: usize) -> bool {
        self.left_out.get(row) != Some(&true)
    }

    pub fn kept(&self) -> impl Iterator<Item = usize> + '_ {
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
        self.dropped.other_classes += self.drop(|row| Ok(unwanted(row)))?;
        Ok(())
    }

    /// Drops the rows of weight zero, and returns every row's weight.
    pub fn drop_weightless(&mut self, grid: &Grid, slot: usize) -> Result<Vec<f64>> {
        let weights: Vec<_> = grid.column(slot).collect();
        self.dropped.zero_weight += self.drop(|row| match weights[row] {
            weight if weight >= 0.0 || grid.is_missing(weight) => Ok(weight == 0.0),
            weight => {
                let weight = quoted(grid.text(weight));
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
        self.dropped.missing += self.drop(|row| {
            let cells = &grid.cells[row * grid.width()..];
            match slots.iter().find(|&&slot| grid.is_missing(cells[slot])) {
                Some(&slot) if policy == Missing::Refuse => {
                    let what = match grid.text(cells[slot]).as_str() {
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

    pub fn require_rows(&self) -> Result<()> {
        if self.rows == 0 {
            refuse!("there are no rows of data");
        }
        if self.kept().next().is_none() {
            let Dropped { missing, zero_weight, other_classes } = self.dropped;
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

    /// Each kept row's number among all the rows, with `before` rows ahead of these.
    pub fn numbering(&self, before: usize) -> Numbering {
        let mut numbering = Numbering::default();
        self.kept().for_each(|row| numbering.push(before + row + 1));
        numbering
    }
}
