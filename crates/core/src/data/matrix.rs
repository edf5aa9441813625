//! Rows of numbers, dense or sparse, owned or borrowed.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::fast::vectorised;
use crate::parallel::{PARALLEL_WORK, map_blocks, map_each};
use crate::{Decimal, Error, Result, wording};

/// A table of numbers with one sample a row. Borrowed values are read in place, and a clone shares
/// the values of the original.
///
/// ```
/// let matrix = rosenblatt::Matrix::dense(vec![1.0, 2.0, 3.0, 4.0], 2)?;
/// assert_eq!(matrix.row(1).get(0), 3.0);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Clone)]
pub struct Matrix<'a> {
    rows: usize,
    columns: usize,
    stored: usize,
    pub(crate) storage: Storage<'a>,
    /// In a [`subset`](Self::subset), each row's place in `storage`.
    pub(crate) picked: Option<Arc<[u32]>>,
    /// Present if the stored doubles are only roundings of the true values.
    true_values: Option<TrueValues>,
}

type Shared<'a, T> = Arc<Cow<'a, [T]>>;
/// Gives the values of a row in storage, zeros aside. A value is stored as zero only if it is zero.
pub(crate) type TrueValues = Arc<dyn Fn(usize) -> Vec<Decimal> + Send + Sync + RefUnwindSafe>;

#[derive(Clone)]
pub(crate) enum Storage<'a> {
    Doubles(Shared<'a, f64>),
    Singles(Shared<'a, f32>),
    Sparse { starts: Shared<'a, usize>, indices: Shared<'a, u32>, values: Shared<'a, f64> },
}

impl<'a> Matrix<'a> {
    /// Doubles in row order, `columns` to a row.
    pub fn dense(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        let rows = whole_rows(values.len(), columns)?;
        Ok(Self::whole(rows, columns, values.len(), Storage::Doubles(values.into())))
    }

    /// Singles in row order. Each stands for the double of the same value.
    pub fn dense_f32(values: impl Into<Cow<'a, [f32]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        let rows = whole_rows(values.len(), columns)?;
        Ok(Self::whole(rows, columns, values.len(), Storage::Singles(values.into())))
    }

    /// Compressed rows: row `i` has `values[starts[i]..starts[i + 1]]` in the columns at the same
    /// places of `indices`, which must rise within a row.
    pub fn sparse(
        starts: impl Into<Cow<'a, [usize]>>,
        indices: impl Into<Cow<'a, [u32]>>,
        values: impl Into<Cow<'a, [f64]>>,
        columns: usize,
    ) -> Result<Self> {
        let (starts, indices, values) = (starts.into(), indices.into(), values.into());
        whole_rows(0, columns)?;
        let covers = starts.first() == Some(&0) && starts.last() == Some(&values.len());
        if !covers || !starts.is_sorted() || indices.len() != values.len() {
            return Err(Error::Shape(wording!(
                "sparse row starts must rise from 0 to the number of values and indices",
                "稀疏矩阵各行的起点必须从 0 递增到数值与下标的个数"
            )));
        }
        let rows = starts.len() - 1;
        let faults = map_blocks(rows, values.len() / rows.max(1), |span| {
            vectorised!(_ => {
                for row in span {
                    let used = &indices[starts[row]..starts[row + 1]];
                    let pairs = used.iter().zip(used.get(1..).unwrap_or_default());
                    let falls = pairs.fold(0, |falls, (a, b)| falls | u32::from(a >= b));
                    if falls != 0 || used.last().is_some_and(|&last| last as usize >= columns) {
                        return Some(row);
                    }
                }
                None
            })
        });
        if let Some(row) = faults.into_iter().flatten().next() {
            let row = row + 1;
            return Err(Error::Shape(wording!(
                "the column indices of sparse row {row} must rise and stay below {columns}",
                "稀疏矩阵第 {row} 行的列下标必须递增，且小于 {columns}"
            )));
        }
        let stored = values.len();
        let (starts, indices, values) = (starts.into(), indices.into(), values.into());
        Ok(Self::whole(rows, columns, stored, Storage::Sparse { starts, indices, values }))
    }

    fn whole(rows: usize, columns: usize, stored: usize, storage: Storage<'a>) -> Self {
        Self { rows, columns, stored, storage, picked: None, true_values: None }
    }

    /// A dense copy of rows that all have the same length.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(odd) = rows.iter().position(|row| row.as_ref().len() != columns) {
            let length = rows[odd].as_ref().len();
            let row = odd + 1;
            return Err(Error::Shape(wording!(
                "row {row} has {length} values, but the first has {columns}",
                "第 {row} 行有 {length} 个值，而第一行有 {columns} 个"
            )));
        }
        Self::dense(rows.iter().flat_map(AsRef::as_ref).copied().collect::<Vec<_>>(), columns)
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// How many columns there are.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether the rows are compressed.
    pub fn is_sparse(&self) -> bool {
        matches!(self.storage, Storage::Sparse { .. })
    }

    /// How many values are stored.
    pub fn stored(&self) -> usize {
        self.stored
    }

    /// How many values an average row stores.
    pub(crate) fn mean_stored(&self) -> usize {
        self.stored().div_ceil(self.rows.max(1))
    }

    /// One row. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'_> {
        let index = self.place(index);
        let dense = index * self.columns..(index + 1) * self.columns;
        match &self.storage {
            Storage::Doubles(values) => Row::Doubles(&values[dense]),
            Storage::Singles(values) => Row::Singles(&values[dense]),
            Storage::Sparse { starts, indices, values } => {
                let span = starts[index]..starts[index + 1];
                Row::Sparse(&indices[span.clone()], &values[span])
            }
        }
    }

    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        self.picked.as_ref().map_or(row, |picked| picked[row] as usize)
    }

    /// The stored values of some rows, in as few pieces as their places in memory allow.
    #[inline(always)]
    pub(crate) fn values_of(&self, mut rows: Range<usize>) -> impl Iterator<Item = Row<'_>> {
        std::iter::from_fn(move || {
            let first = self.place(rows.next()?);
            let mut end = first + 1;
            if self.picked.is_none() {
                end += std::mem::take(&mut rows).len();
            }
            while !rows.is_empty() && self.place(rows.start) == end {
                (rows.start, end) = (rows.start + 1, end + 1);
            }
            let dense = first * self.columns..end * self.columns;
            Some(match &self.storage {
                Storage::Doubles(values) => Row::Doubles(&values[dense]),
                Storage::Singles(values) => Row::Singles(&values[dense]),
                Storage::Sparse { starts, values, .. } => {
                    Row::Doubles(&values[starts[first]..starts[end]])
                }
            })
        })
    }

    /// The same rows, borrowed.
    pub fn view(&self) -> Matrix<'_> {
        self.clone()
    }

    /// The chosen rows, in the order given. No value is copied. Panics if there is no such row.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let place = |&row: &usize| u32::try_from(self.place(row)).expect("at most 2³² rows");
        Self {
            rows: rows.len(),
            stored: rows.iter().map(|&row| self.row(row).stored()).sum(),
            picked: Some(rows.iter().map(place).collect()),
            ..self.clone()
        }
    }

    /// A copy of the chosen rows, in the order given.
    pub fn select(&self, rows: &[usize]) -> Matrix<'static> {
        let mut builder = Builder::new(self.columns, self.is_sparse());
        for &row in rows {
            builder.push(self.row(row).entries());
        }
        builder.finish(self.true_values().map(|of_row| {
            let rows = rows.to_vec();
            Arc::new(move |row: usize| of_row(rows[row])) as TrueValues
        }))
    }

    /// The same sparse values under other column numbers, which must keep their order.
    pub(crate) fn with_columns_renumbered(
        &self,
        columns: usize,
        new: impl Fn(u32) -> u32 + Sync,
    ) -> Self {
        let mut matrix = Self { columns, ..self.clone() };
        if let Storage::Sparse { indices, .. } = &mut matrix.storage {
            let mut renumbered = vec![0; indices.len()];
            let tasks = renumbered.chunks_mut(PARALLEL_WORK).zip(indices.chunks(PARALLEL_WORK));
            map_each(tasks.collect(), PARALLEL_WORK, |(to, from): (&mut [u32], &[u32])| {
                vectorised!(_ => for (to, &from) in to.iter_mut().zip(from) {
                    *to = new(from);
                });
            });
            *indices = Arc::new(renumbered.into());
        }
        matrix
    }

    /// Whether [`row`](Self::row) gives only roundings of the true values, as it does for products
    /// of more than fifteen digits. Otherwise each double means the decimal that it prints as.
    pub(crate) fn is_rounded(&self) -> bool {
        self.true_values.is_some()
    }

    /// The true values of a row with their columns, zeros aside. Every proof rests on these.
    pub(crate) fn exact_row(&self, row: usize) -> Vec<(usize, Decimal)> {
        let used = self.row(row).entries().filter(|&(_, value)| value != 0.0);
        match &self.true_values {
            Some(of_row) => used.map(|(column, _)| column).zip(of_row(self.place(row))).collect(),
            None => used.map(|(column, value)| (column, Decimal::of(value))).collect(),
        }
    }

    /// For building another rounded matrix from this one, by its rows as they are numbered here.
    pub(crate) fn true_values(&self) -> Option<TrueValues> {
        let of_row = self.true_values.clone()?;
        Some(match self.picked.clone() {
            Some(picked) => Arc::new(move |row: usize| of_row(picked[row] as usize)),
            None => of_row,
        })
    }
}

/// Matrices are equal if their values are, however those are stored.
impl PartialEq for Matrix<'_> {
    fn eq(&self, other: &Self) -> bool {
        let used = |&(_, value): &(usize, f64)| value != 0.0;
        let same =
            |at| self.row(at).entries().filter(used).eq(other.row(at).entries().filter(used));
        (self.rows, self.columns) == (other.rows, other.columns) && (0..self.rows).all(same)
    }
}

impl fmt::Debug for Matrix<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries((0..self.rows).map(|row| self.row(row))).finish()
    }
}

fn whole_rows(values: usize, columns: usize) -> Result<usize> {
    if columns == 0 {
        return Err(Error::Shape(wording!(
            "the data needs at least one feature",
            "数据至少要有一个特征"
        )));
    }
    if !values.is_multiple_of(columns) {
        return Err(Error::Shape(wording!(
            "{values} values do not make whole rows of {columns}",
            "{values} 个值无法按每行 {columns} 个排成整行"
        )));
    }
    Ok(values / columns)
}

/// One row of a [`Matrix`], as it is stored.
#[derive(Debug, Clone, Copy)]
pub enum Row<'a> {
    /// Every value, as doubles.
    Doubles(&'a [f64]),
    /// Every value, as singles.
    Singles(&'a [f32]),
    /// Rising column indices and their values; every other value is zero.
    Sparse(&'a [u32], &'a [f64]),
}

impl<'a> Row<'a> {
    /// The value in one column.
    pub fn get(self, column: usize) -> f64 {
        match self {
            Row::Doubles(values) => values[column],
            Row::Singles(values) => values[column].into(),
            Row::Sparse(indices, values) => {
                indices.binary_search(&(column as u32)).map_or(0.0, |at| values[at])
            }
        }
    }

    /// Each stored value with its column, from left to right.
    #[inline(always)]
    pub fn entries(self) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
        (0..self.stored()).map(move |at| match self {
            Row::Doubles(values) => (at, values[at]),
            Row::Singles(values) => (at, values[at].into()),
            Row::Sparse(indices, values) => (indices[at] as usize, values[at]),
        })
    }

    #[inline(always)]
    pub(crate) fn stored(self) -> usize {
        match self {
            Row::Doubles(values) | Row::Sparse(_, values) => values.len(),
            Row::Singles(values) => values.len(),
        }
    }
}

/// Collects rows into a dense or a sparse matrix.
pub(crate) struct Builder {
    columns: usize,
    sparse: bool,
    starts: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl Builder {
    pub fn new(columns: usize, sparse: bool) -> Self {
        Self { columns, sparse, starts: vec![0], indices: Vec::new(), values: Vec::new() }
    }

    /// Adds a row from its entries in rising column order.
    pub fn push(&mut self, entries: impl Iterator<Item = (usize, f64)>) {
        let start = self.values.len();
        if self.sparse {
            for (column, value) in entries.filter(|&(_, value)| value != 0.0) {
                self.indices.push(column as u32);
                self.values.push(value);
            }
            self.starts.push(self.values.len());
        } else {
            self.values.resize(start + self.columns, 0.0);
            entries.for_each(|(column, value)| self.values[start + column] = value);
        }
    }

    pub fn finish(self, true_values: Option<TrueValues>) -> Matrix<'static> {
        let Self { columns, sparse, starts, indices, values } = self;
        let (stored, values) = (values.len(), Arc::new(values.into()));
        let rows = if sparse { starts.len() - 1 } else { stored / columns };
        let (starts, indices) = (Arc::new(starts.into()), Arc::new(indices.into()));
        let storage = match sparse {
            true => Storage::Sparse { starts, indices, values },
            false => Storage::Doubles(values),
        };
        Matrix { true_values, ..Matrix::whole(rows, columns, stored, storage) }
    }
}
