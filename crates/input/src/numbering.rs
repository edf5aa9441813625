//! A rising number for each row, in next to no memory.

/// Numbers that mostly rise by one, such as rows' lines. Only the jumps are stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Numbering {
    /// The row that starts each unbroken run, and its number.
    runs: Vec<(usize, usize)>,
    rows: usize,
    next: usize,
}

impl Numbering {
    pub fn len(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn push(&mut self, number: usize) {
        self.push_run(number, 1);
    }

    #[inline]
    pub fn push_run(&mut self, first: usize, rows: usize) {
        if first != self.next || self.runs.is_empty() {
            self.runs.push((self.rows, first));
        }
        self.rows += rows;
        self.next = first + rows;
    }

    /// Adds the rows of `other`, with `offset` added to their numbers.
    pub fn append(&mut self, other: &Self, offset: usize) {
        let ends = other.runs.iter().skip(1).map(|run| run.0).chain([other.rows]);
        for (&(row, number), end) in other.runs.iter().zip(ends) {
            self.push_run(number + offset, end - row);
        }
    }

    pub fn get(&self, row: usize) -> usize {
        let (start, number) = self.runs[self.runs.partition_point(|run| run.0 <= row) - 1];
        number + row - start
    }
}
