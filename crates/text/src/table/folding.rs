//! A table that is too wide for paper, as several that fit.

use unicode_width::UnicodeWidthStr;

use super::{Cell, Table};

/// On a page, longer words may be broken, down to about this many characters a line.
pub(super) const LONG_WORDS: usize = 14;
/// A vector breaks between its numbers, and reads badly in less room than this.
const VECTOR: usize = 22;
const PADDING: usize = 2;

impl Table {
    /// Its columns, in as few tables of at most `width` characters as can hold them. Each begins
    /// with the first column, which names the rows.
    pub fn folded(&self, width: usize) -> Vec<Table> {
        let mut groups = vec![vec![0]];
        let mut used = self.least_width(0);
        for column in 1..self.columns.len() {
            let needed = self.least_width(column);
            if used + needed > width && column > 1 {
                groups.push(vec![0]);
                used = self.least_width(0);
            }
            groups.last_mut().expect("a group").push(column);
            used += needed;
        }
        let table = |places: &Vec<usize>| {
            let row = |row: &Vec<Cell>| places.iter().map(|&at| row[at].clone()).collect();
            let columns = places.iter().map(|&at| self.columns[at].clone()).collect();
            Table::new(columns, self.rows.iter().map(row))
        };
        groups.iter().map(table).collect()
    }

    fn least_width(&self, column: usize) -> usize {
        let of_cell = |cell: &Cell| match (cell.words(), cell.digits()) {
            (Some(words), _) => words.width().min(LONG_WORDS),
            (None, digits) => {
                let longest = digits.split(' ').map(str::len).max().unwrap_or(0);
                digits.width().min(VECTOR.max(longest))
            }
        };
        let title = &self.columns[column].title;
        let heading = match title.width() {
            ..=LONG_WORDS => title.split(' ').map(str::width).max().unwrap_or(0),
            _ => LONG_WORDS,
        };
        PADDING + self.rows.iter().map(|row| of_cell(&row[column])).fold(heading, usize::max)
    }
}
