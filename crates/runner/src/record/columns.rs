//! Leaving out the empty columns of wide sparse data, whose weights never move from 0.

use rosenblatt::{Model, Options, Result, Samples};
use rosenblatt_text::phrase::LONGEST_LIST;

/// The columns that hold a value, and the first few, with which any vector is written out.
#[derive(Debug, Clone)]
pub struct UsedColumns {
    /// The places of their weights in a list, the bias included.
    pub weights: Vec<usize>,
    /// How many weights a whole list has.
    width: usize,
}

impl UsedColumns {
    /// The columns, and the samples in them alone; none unless most weights are sure to stay 0.
    pub fn of<'a>(samples: &Samples<'a>, options: &Options) -> Option<(Self, Samples<'a>)> {
        let from_zero = options.init.is_empty() && !options.random_init;
        let weighs_columns = options.degree == 1 && options.kernel.is_none();
        (weighs_columns && from_zero && options.step.len() <= 1).then_some(())?;
        let (narrow, columns) = samples.without_empty_columns(0..=LONGEST_LIST)?;
        let bias = usize::from(options.bias);
        let weights = (0..bias).chain(columns.iter().map(|&column| column as usize + bias));
        Some((Self { weights: weights.collect(), width: samples.features() + bias }, narrow))
    }

    /// The used weights of one or more whole lists.
    pub(super) fn pick<'a>(&'a self, lists: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        lists.chunks(self.width).flat_map(|list| self.weights.iter().map(|&at| list[at]))
    }

    /// A model of the samples in these columns alone.
    pub fn narrow(&self, model: &Model, options: &Options) -> Result<Model> {
        let lists = model.weights().iter().map(|list| self.pick(list).collect()).collect();
        Model::new(lists, self.weights.len() - usize::from(options.bias), options)
    }
}
