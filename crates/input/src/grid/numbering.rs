//! A number for each row, in next to no memory.

/// Numbers that mostly rise by one, such as rows' lines. Only the jumps are stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Numbering {
    /// The row that starts each unbroken run, and its number.
    runs: Vec<(usize, usize)>,
    pub rows: usize,
}

impl Numbering {
    #[inline]
    pub fn push(&mut self, number: usize) {
        if self.runs.last().is_none_or(|(row, first)| first + (self.rows - row) != number) {
            self.runs.push((self.rows, number));
        }
        self.rows += 1;
    }

    /// Adds the rows of `other`, with `offset` added to their numbers.
    pub fn append(&mut self, other: &Self, offset: usize) {
        self.runs.extend(other.runs.iter().map(|(row, first)| (row + self.rows, first + offset)));
        self.rows += other.rows;
    }

    pub fn get(&self, row: usize) -> usize {
        let (start, first) = self.runs[self.runs.partition_point(|run| run.0 <= row) - 1];
        first + (row - start)
    }
}
