//! A number for each row, in next to no memory.

/// Numbers that mostly rise by one, such as rows' lines. Only the jumps are stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Numbering {
    /// The row that starts each unbroken run, and how far its number is ahead of it. In a
    /// second file it may be behind, and wraps.
    runs: Vec<(usize, usize)>,
    pub rows: usize,
}

impl Numbering {
    #[inline]
    pub fn push(&mut self, number: usize) {
        if self.runs.last().is_none_or(|run| self.rows.wrapping_add(run.1) != number) {
            self.runs.push((self.rows, number.wrapping_sub(self.rows)));
        }
        self.rows += 1;
    }

    /// Adds the rows of `other`, with `offset` added to their numbers.
    pub fn append(&mut self, other: &Self, offset: usize) {
        let moved = |&(row, ahead): &(usize, usize)| {
            (row + self.rows, (ahead + offset).wrapping_sub(self.rows))
        };
        self.runs.extend(other.runs.iter().map(moved));
        self.rows += other.rows;
    }

    pub fn get(&self, row: usize) -> usize {
        row.wrapping_add(self.runs[self.runs.partition_point(|run| run.0 <= row) - 1].1)
    }
}
