//! Leaving out the empty columns of wide sparse data, whose weights never move from 0.

use rosenblatt::{Matrix, Model, Options, Result, Samples};
use rosenblatt_text::phrase::LONGEST_LIST;

/// The columns that hold a value, and the first few, with which any vector is written out.
#[derive(Debug, Clone)]
pub struct UsedColumns {
    /// The places of their weights in a list, the bias included.
    pub weights: Vec<usize>,
    /// How many weights a whole list has.
    pub width: usize,
    bias: bool,
}

impl UsedColumns {
    /// None unless most weights are sure to stay 0.
    pub(super) fn of(matrix: &Matrix, options: &Options) -> Option<Self> {
        if !matrix.is_sparse() || options.degree > 1 || !options.init.is_empty() {
            return None;
        }
        let (bias, width) = (options.bias, matrix.columns() + usize::from(options.bias));
        let mut used = vec![false; width];
        for (column, _) in (0..matrix.rows()).flat_map(|row| matrix.row(row).entries()) {
            used[column + usize::from(bias)] = true;
        }
        let weights: Vec<usize> = (0..width).filter(|&at| at <= LONGEST_LIST || used[at]).collect();
        (weights.len() < width / 2).then_some(Self { weights, width, bias })
    }

    /// The used weights of one or more whole lists.
    pub(super) fn pick<'a>(&'a self, lists: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        lists.chunks(self.width).flat_map(|list| self.weights.iter().map(|&at| list[at]))
    }

    /// The samples and a model of them, in these columns alone.
    pub fn narrow(&self, samples: &Samples, model: &Model) -> Result<(Samples<'static>, Model)> {
        let shift = usize::from(self.bias);
        let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in 0..samples.rows() {
            for (column, value) in samples.matrix().row(row).entries() {
                let place = self.weights.partition_point(|&at| at < column + shift);
                indices.push((place - shift) as u32);
                values.push(value);
            }
            starts.push(values.len());
        }
        let columns = self.weights.len() - shift;
        let matrix = Matrix::sparse(starts, indices, values, columns)?;
        let mut narrow = Samples::new(matrix, samples.labels().to_vec(), samples.classes())?;
        if let Some(weights) = samples.weights() {
            narrow = narrow.with_weights(weights.to_vec())?;
        }
        let lists = model.weights().iter().map(|list| self.pick(list).collect()).collect();
        Ok((
            narrow,
            Model::new(lists, columns, &Options { bias: self.bias, ..Options::default() })?,
        ))
    }
}
