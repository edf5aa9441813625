//! What the weights multiply: the features and their products, less the columns that are empty.

use crate::fast::vectorised;
use crate::parallel::{PARALLEL_WORK, map_ranges};
use crate::{Matrix, Polynomial, Result, Row, Samples};

/// Up to this width, empty columns cost too little to be worth leaving out.
pub(crate) const ALWAYS_KEPT: usize = 10_000;
/// Leaving them out copies the column indices, which pays if at most one in this many is in use.
const SPARSENESS: usize = 4;

/// The samples as the rule and the solver see them.
pub(crate) struct Terms<'a> {
    /// With only the columns in use.
    pub samples: Samples<'a>,
    /// With every column.
    pub all: Matrix<'a>,
    /// The place in `all` of each column of `samples`, if some were left out.
    kept: Option<Vec<u32>>,
}

impl<'a> Terms<'a> {
    /// Columns in `wanted` are kept even if they are empty.
    pub fn new(
        samples: &Samples<'a>,
        degree: u32,
        wanted: impl IntoIterator<Item = usize>,
    ) -> Result<Self> {
        let all = samples.expanded(degree)?;
        let narrow = all.without_empty_columns(wanted);
        let (samples, kept) = narrow.map_or((all.clone(), None), |(it, kept)| (it, Some(kept)));
        Ok(Self { samples, all: all.matrix, kept })
    }

    /// The samples as they are, for a kernel to make its own terms of.
    pub fn whole(samples: &Samples<'a>) -> Self {
        Self { samples: samples.clone(), all: samples.matrix().clone(), kept: None }
    }

    /// The place among all the columns of one that is in use.
    #[inline(always)]
    pub fn original(&self, column: usize) -> usize {
        self.kept.as_ref().map_or(column, |kept| kept[column] as usize)
    }

    /// Of a list that ends with a value for every column, the values for those in use. Whatever
    /// comes before them, such as a bias, stays.
    pub fn narrowed<T: Clone>(&self, list: &[T]) -> Vec<T> {
        if self.kept.is_none() {
            return list.to_vec();
        }
        let (head, values) = list.split_at(list.len() - self.all.columns());
        let used = (0..self.samples.features()).map(|column| &values[self.original(column)]);
        head.iter().chain(used).cloned().collect()
    }

    /// The reverse of [`narrowed`](Self::narrowed). Memory that `zeros` provides is left untouched
    /// for the empty columns, so the system need not back it.
    pub fn widened<T>(&self, mut list: Vec<T>, zeros: fn(usize) -> Vec<T>) -> Vec<T> {
        let Some(kept) = &self.kept else { return list };
        let head = list.len() - kept.len();
        let mut wide = zeros(head + self.all.columns());
        let places = (0..head).chain(kept.iter().map(|&column| head + column as usize));
        places.zip(list.drain(..)).for_each(|(place, value)| wide[place] = value);
        wide
    }
}

impl Samples<'_> {
    /// With every product of up to so many features.
    pub(crate) fn expanded(&self, degree: u32) -> Result<Self> {
        match degree {
            1 => Ok(self.clone()),
            _ => self.with_matrix(Polynomial::new(self.features(), degree)?.expand(self.matrix())?),
        }
    }

    /// As [`Matrix::without_empty_columns`], if the samples are wide enough for training to gain.
    pub fn without_empty_columns(
        &self,
        wanted: impl IntoIterator<Item = usize>,
    ) -> Option<(Self, Vec<u32>)> {
        let wide = Some(self.matrix()).filter(|matrix| matrix.columns() > ALWAYS_KEPT)?;
        let (matrix, kept) = wide.without_empty_columns(wanted)?;
        let mut samples = self.clone();
        samples.matrix = matrix;
        Some((samples, kept))
    }
}

impl Matrix<'_> {
    /// Sparse rows with only the columns that hold a value or are `wanted`, and those columns. `None`
    /// if too few are empty for that to pay.
    pub fn without_empty_columns(
        &self,
        wanted: impl IntoIterator<Item = usize>,
    ) -> Option<(Self, Vec<u32>)> {
        let used = few_columns_in_use(self, wanted)?;
        let kept = used.members();
        Some((self.with_columns_renumbered(kept.len(), used.ranks()), kept))
    }
}

/// Zeros, for [`Terms::widened`].
pub(crate) fn zeros(length: usize) -> Vec<f64> {
    vec![0.0; length]
}

/// Copies into new zeros. Pages of those that are not written take no memory.
#[doc(hidden)]
pub fn copy_over_zeros(zeros: &mut [f64], values: &[f64]) {
    const PAGE: usize = 512;
    let pages = zeros.chunks_mut(PAGE).zip(values.chunks(PAGE));
    let used = pages.filter(|(_, from)| from.iter().any(|&value| value != 0.0));
    used.for_each(|(to, from)| to.copy_from_slice(from));
}

fn few_columns_in_use(matrix: &Matrix, wanted: impl IntoIterator<Item = usize>) -> Option<BitSet> {
    if !matrix.is_sparse() {
        return None;
    }
    let most = matrix.columns() / SPARSENESS;
    let share = matrix.rows().div_ceil(rayon::current_num_threads());
    let length = PARALLEL_WORK / matrix.mean_stored().max(1) + 1;
    let shares = map_ranges(matrix.rows(), share.max(length), |mut rows| {
        let mut used = BitSet { words: vec![0; matrix.columns().div_ceil(64)] };
        // Counting the columns reads them all, so it waits for as many values.
        let rows_between_counts = matrix.columns() / matrix.mean_stored().max(1) / SPARSENESS + 1;
        while !rows.is_empty() && used.count() <= most {
            for row in rows.by_ref().take(rows_between_counts) {
                if let Row::Sparse(columns, _) = matrix.row(row) {
                    columns.iter().for_each(|&column| used.insert(column));
                }
            }
        }
        used
    });
    let mut used = shares.into_iter().reduce(BitSet::union)?;
    // A matrix needs one column at least.
    wanted.into_iter().chain([0]).for_each(|column| used.insert(column as u32));
    (used.count() <= most).then_some(used)
}

struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    fn insert(&mut self, number: u32) {
        self.words[number as usize / 64] |= 1 << (number % 64);
    }

    fn count(&self) -> usize {
        vectorised!(_ => self.words.iter().map(|word| word.count_ones() as usize).sum())
    }

    fn union(mut self, other: Self) -> Self {
        self.words.iter_mut().zip(other.words).for_each(|(own, other)| *own |= other);
        self
    }

    fn members(&self) -> Vec<u32> {
        // Writing this many for every word, needed or not, spares the processor a wrong guess each.
        const AT_ONCE: usize = 3;
        let (mut members, mut found) = (vec![0; self.count() + AT_ONCE], 0);
        vectorised!(_ => for (at, mut word) in self.words.iter().copied().enumerate() {
            let mut next = found;
            found += word.count_ones() as usize;
            loop {
                for member in &mut members[next..next + AT_ONCE] {
                    *member = (64 * at as u32) | word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                next += AT_ONCE;
                if word == 0 {
                    break;
                }
            }
        });
        members.truncate(found);
        members
    }

    /// Tells how many members are below a number.
    fn ranks(&self) -> impl Fn(u32) -> u32 + Sync {
        let (mut before, mut sum) = (vec![0; self.words.len()], 0);
        vectorised!(_ => for (before, word) in before.iter_mut().zip(&self.words) {
            (*before, sum) = (sum, sum + word.count_ones());
        });
        #[inline(always)]
        move |number| {
            let at = number as usize / 64;
            before[at] + (self.words[at] & ((1 << (number % 64)) - 1)).count_ones()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_and_ranks_are_those_of_a_sorted_list() {
        for stride in [1, 9, 21, 22, 64, 500] {
            let numbers = Vec::from_iter((stride - 1..640).step_by(stride as usize));
            let mut set = BitSet { words: vec![0; 10] };
            numbers.iter().for_each(|&number| set.insert(number));
            assert_eq!(set.members(), numbers);
            assert!(numbers.iter().copied().map(set.ranks()).eq(0..numbers.len() as u32));
        }
    }
}
