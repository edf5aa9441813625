//! Rows of numbers, dense or sparse, owned or borrowed.

use std::borrow::Cow;
use std::ops::Range;

use crate::kernel::map_blocks;
use crate::{Error, Result};

/// A table of numbers with one sample a row. Borrowed values are read in place.
///
/// ```
/// let matrix = rosenblatt::Matrix::dense(vec![1.0, 2.0, 3.0, 4.0], 2)?;
/// assert_eq!(matrix.row(1).get(0), 3.0);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix<'a> {
    rows: usize,
    columns: usize,
    pub(crate) storage: Storage<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Storage<'a> {
    Doubles(Cow<'a, [f64]>),
    Singles(Cow<'a, [f32]>),
    Sparse { starts: Cow<'a, [usize]>, indices: Cow<'a, [u32]>, values: Cow<'a, [f64]> },
}

impl<'a> Matrix<'a> {
    /// Doubles in row order, `columns` to a row.
    pub fn dense(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        let rows = whole_rows(values.len(), columns)?;
        Ok(Self { rows, columns, storage: Storage::Doubles(values) })
    }

    /// Singles in row order. Each stands for the double of the same value.
    pub fn dense_f32(values: impl Into<Cow<'a, [f32]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        let rows = whole_rows(values.len(), columns)?;
        Ok(Self { rows, columns, storage: Storage::Singles(values) })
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
            return Err(Error::Shape(
                "sparse row starts must rise from 0 to the number of values and indices".into(),
            ));
        }
        let rows = starts.len() - 1;
        let is_faulty = |&row: &usize| {
            let used = &indices[starts[row]..starts[row + 1]];
            let rising = used.iter().zip(used.iter().skip(1)).fold(true, |ok, (a, b)| ok & (a < b));
            !rising || used.last().is_some_and(|&last| last as usize >= columns)
        };
        let faults = map_blocks(rows, values.len() / rows.max(1), |mut span| span.find(is_faulty));
        if let Some(row) = faults.into_iter().flatten().next() {
            return Err(Error::Shape(format!(
                "the column indices of sparse row {} must rise and stay below {columns}",
                row + 1
            )));
        }
        Ok(Self { rows, columns, storage: Storage::Sparse { starts, indices, values } })
    }

    /// A dense copy of rows that all have the same length.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(odd) = rows.iter().position(|row| row.as_ref().len() != columns) {
            let length = rows[odd].as_ref().len();
            return Err(Error::Shape(format!(
                "row {} has {length} values, but the first has {columns}",
                odd + 1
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
        match &self.storage {
            Storage::Sparse { values, .. } => values.len(),
            _ => self.rows * self.columns,
        }
    }

    /// How many values an average row stores.
    pub(crate) fn mean_stored(&self) -> usize {
        self.stored().div_ceil(self.rows.max(1))
    }

    /// One row. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'_> {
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

    /// The stored values of some rows, as if they were one.
    #[inline(always)]
    pub(crate) fn values_of(&self, rows: Range<usize>) -> Row<'_> {
        let dense = rows.start * self.columns..rows.end * self.columns;
        match &self.storage {
            Storage::Doubles(values) => Row::Doubles(&values[dense]),
            Storage::Singles(values) => Row::Singles(&values[dense]),
            Storage::Sparse { starts, values, .. } => {
                Row::Doubles(&values[starts[rows.start]..starts[rows.end]])
            }
        }
    }

    /// The same rows, borrowed.
    pub fn view(&self) -> Matrix<'_> {
        let storage = match &self.storage {
            Storage::Doubles(values) => Storage::Doubles(Cow::Borrowed(values)),
            Storage::Singles(values) => Storage::Singles(Cow::Borrowed(values)),
            Storage::Sparse { starts, indices, values } => Storage::Sparse {
                starts: Cow::Borrowed(starts),
                indices: Cow::Borrowed(indices),
                values: Cow::Borrowed(values),
            },
        };
        Matrix { rows: self.rows, columns: self.columns, storage }
    }

    /// A copy of the chosen rows, in the order given.
    pub fn select(&self, rows: &[usize]) -> Matrix<'static> {
        let mut builder = Builder::new(self.columns, self.is_sparse());
        for &row in rows {
            builder.push(self.row(row).entries());
        }
        builder.finish()
    }
}

fn whole_rows(values: usize, columns: usize) -> Result<usize> {
    if columns == 0 {
        return Err(Error::Shape("the data needs at least one feature".into()));
    }
    if !values.is_multiple_of(columns) {
        return Err(Error::Shape(format!("{values} values do not make whole rows of {columns}")));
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

    pub fn finish(self) -> Matrix<'static> {
        let Self { columns, sparse, starts, indices, values } = self;
        if !sparse {
            let rows = values.len() / columns;
            return Matrix { rows, columns, storage: Storage::Doubles(values.into()) };
        }
        let rows = starts.len() - 1;
        let (starts, indices, values) = (starts.into(), indices.into(), values.into());
        Matrix { rows, columns, storage: Storage::Sparse { starts, indices, values } }
    }
}
