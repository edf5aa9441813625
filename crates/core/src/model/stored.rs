//! A model as files hold it.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Model;
use crate::{Error, Kernel, Matrix, Options, Result, Ties, wording};

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    inputs: usize,
    degree: u32,
    bias: bool,
    ties_positive: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kernel: Option<StoredKernel>,
    weights: Cow<'a, [Vec<f64>]>,
}

#[derive(Serialize, Deserialize)]
struct StoredKernel {
    name: Kernel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gamma: Option<f64>,
    rows: Vec<Vec<f64>>,
    /// If the rows are sparse, the column of each of their values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<Vec<Vec<u32>>>,
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let &Self { bias, ties_positive, ref weights, .. } = self;
        let kernel = self.kernel().map(|(name, gamma, matrix)| {
            let rows = || (0..matrix.rows()).map(|row| matrix.row(row).entries());
            let columns =
                || rows().map(|row| row.map(|(column, _)| column as u32).collect()).collect();
            let values = rows().map(|row| row.map(|(_, x)| x).collect()).collect();
            StoredKernel { name, gamma, rows: values, columns: matrix.is_sparse().then(columns) }
        });
        let (inputs, degree) = (self.inputs(), self.degree());
        Stored { inputs, degree, bias, ties_positive, kernel, weights: weights.into() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.model().map_err(de::Error::custom)
    }
}

impl Stored<'_> {
    fn model(self) -> Result<Model> {
        let Self { inputs, degree, bias, ties_positive, kernel, weights } = self;
        let ties = if ties_positive { Ties::Positive } else { Ties::Mistake };
        let options = Options { degree, bias, ties, ..Options::default() };
        let Some(StoredKernel { name, gamma, rows, columns }) = kernel else {
            return Model::new(weights.into_owned(), inputs, &options);
        };
        let matrix = match columns {
            Some(columns) if columns.iter().map(Vec::len).eq(rows.iter().map(Vec::len)) => {
                let ends = rows
                    .iter()
                    .scan(0, |end, row| Some(std::mem::replace(end, *end + row.len()) + row.len()));
                Matrix::sparse(
                    Vec::from_iter([0].into_iter().chain(ends)),
                    columns.concat(),
                    rows.concat(),
                    inputs,
                )?
            }
            None if rows.iter().all(|row| row.len() == inputs) => {
                Matrix::dense(rows.concat(), inputs)?
            }
            _ => {
                return Err(Error::Shape(wording!(
                    "the kernel's rows do not all have the right length",
                    "核模型中有的样本长度不对"
                )));
            }
        };
        Model::with_kernel(
            weights.into_owned(),
            &matrix,
            &Options { kernel: Some(name), gamma, ..options },
        )
    }
}
