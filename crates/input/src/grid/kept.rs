//! Which rows are used, and why the others are not.

use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

use super::cells::{Grid, NONE};
use crate::error::quoted;
use crate::{Error, Note, Result};

/// How many rows were left out for each reason, and how many values were not used as typed.
#[derive(Default, Clone, Copy)]
pub(crate) struct Tally {
    pub missing: usize,
    zero_weight: usize,
    other_classes: usize,
    pub filled: usize,
    pub rounded: usize,
    pub fractions: usize,
    pub fractions_rounded: bool,
    pub unseen_indices: usize,
}

impl Tally {
    pub fn notes(self) -> impl Iterator<Item = Note> {
        let note = |rows, note: &dyn Fn(usize) -> Note| (rows > 0).then(|| note(rows));
        let rounded = self.fractions_rounded;
        let notes = [
            note(self.other_classes, &|rows| Note::OtherClassesDropped { rows }),
            note(self.zero_weight, &|rows| Note::ZeroWeightDropped { rows }),
            note(self.missing, &|rows| Note::MissingDropped { rows }),
            note(self.filled, &|values| Note::MissingFilled { values }),
            note(self.rounded, &|values| Note::Rounded { values }),
            note(self.fractions, &|values| Note::Fractions { values, rounded }),
            note(self.unseen_indices, &|values| Note::UnseenIndices { values }),
        ];
        notes.into_iter().flatten()
    }
}

#[derive(Default)]
pub(crate) struct KeptRows {
    rows: usize,
    /// Empty until a row is left out.
    left_out: Vec<bool>,
    /// Those that were left out for a weight of zero.
    weightless: Vec<usize>,
    /// Every row's weight, if they have any.
    pub weights: Option<Vec<f64>>,
    pub tally: Tally,
}

impl KeptRows {
    pub fn all(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.rows).filter(|&row| self.left_out.get(row) != Some(&true))
    }

    fn leave_out(&mut self, row: usize) {
        self.left_out.resize(self.rows, false);
        self.left_out[row] = true;
    }

    /// Leaves out the rows still kept that `unwanted` picks, and counts them.
    fn drop(&mut self, unwanted: impl Fn(usize) -> bool) -> usize {
        let rows: Vec<_> = self.rows().filter(|&row| unwanted(row)).collect();
        rows.iter().for_each(|&row| self.leave_out(row));
        rows.len()
    }

    pub fn drop_classes(&mut self, unwanted: impl Fn(usize) -> bool) {
        self.tally.other_classes += self.drop(unwanted);
    }

    /// Reads the weights, from a column and from the rows themselves, and drops the rows of zero.
    pub fn weigh(&mut self, grid: &Grid, slot: Option<usize>) -> Result<()> {
        let mut weights = match slot {
            Some(slot) => grid.column(slot).collect(),
            None if grid.weights.is_empty() => return Ok(()),
            None => vec![1.0; grid.rows()],
        };
        let is_faulty = |&row: &usize| !(weights[row] >= 0.0 || grid.is_missing(weights[row]));
        if let (Some(slot), Some(row)) = (slot, self.rows().find(is_faulty)) {
            let weight = quoted(grid.text(row, slot));
            let message = message!(
                "the weight {weight} is not a number of 0 or more; correct it, or check --weight",
                "权重 {weight} 不是非负数；请改正，或检查 --weight"
            );
            return Err(grid.fault(row, slot, message));
        }
        grid.weights.iter().for_each(|&(row, weight)| weights[row] *= weight);
        self.weightless = self.rows().filter(|&row| weights[row] == 0.0).collect();
        self.tally.zero_weight += self.drop(|row| weights[row] == 0.0);
        self.weights = Some(weights);
        Ok(())
    }

    /// The label of each row of weight zero, given every row's.
    pub fn weightless(&self, labels: &[u32]) -> Vec<u32> {
        self.weightless.iter().map(|&row| labels[row]).filter(|&label| label != NONE).collect()
    }

    /// The kept rows that lack a value in one of `slots`, each with the first such slot.
    pub fn incomplete(&self, grid: &Grid, slots: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        let slots = slots.iter().copied().filter(|&it| grid.has_missing(it)).sorted().collect_vec();
        let rows = self.rows().take(if slots.is_empty() { 0 } else { usize::MAX });
        rows.filter_map(move |row| Some((row, *slots.iter().find(|&&it| grid.lacks(row, it))?)))
    }

    /// Leaves out the rows that lack a value in one of `slots`.
    pub fn drop_missing(&mut self, grid: &Grid, slots: &[usize]) {
        let incomplete = self.incomplete(grid, slots).collect_vec();
        self.tally.missing += incomplete.len();
        incomplete.into_iter().for_each(|(row, _)| self.leave_out(row));
    }

    /// Refuses the first such row instead.
    pub fn require_complete(&self, grid: &Grid, slots: &[usize], remedy: Message) -> Result<()> {
        let Some((row, slot)) = self.incomplete(grid, slots).next() else { return Ok(()) };
        Err(missing_value(grid, row, slot).followed_by(message!("; {}", "；{}", remedy)))
    }

    pub fn require_rows(&self) -> Result<()> {
        if self.rows == 0 {
            refuse!("there are no rows of data", "没有数据行");
        }
        if self.rows().next().is_none() {
            let Tally { missing, zero_weight, other_classes, .. } = self.tally;
            refuse!(
                "no row is left: {missing} have a missing value, {zero_weight} have weight zero \
                 and {other_classes} are of other classes; try --missing fill, or check --weight \
                 and --classes",
                "没有剩下任何样本：{missing} 行含缺失值，{zero_weight} 行权重为 0，\
                 {other_classes} 行属于其他类别；可试试 --missing fill，或检查 --weight 和 \
                 --classes"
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

pub(crate) fn missing_value(grid: &Grid, row: usize, slot: usize) -> Error {
    let what = match grid.text(row, slot).as_str() {
        "" => message!("the cell is empty", "单元格是空的"),
        text => message!("{} is a missing value", "{} 是缺失值", quoted(text)),
    };
    grid.fault(row, slot, what)
}
