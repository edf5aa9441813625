//! Kesler's construction: one score a class, as one two-class problem in all the weights at once.

use crate::matrix::Builder;
use crate::{Result, Samples, Witness};

/// A sample for each row and each other class, with +y in the place of the row's own class and −y
/// in that of the other. Weights pass them all exactly when every row's own class scores highest.
pub(crate) struct Kesler {
    pub samples: Samples<'static>,
    /// The row and the other class behind each sample.
    demands: Vec<(usize, usize)>,
}

impl Kesler {
    pub fn new(original: &Samples, bias: bool) -> Result<Self> {
        let (classes, first) = (original.classes(), usize::from(bias));
        let width = first + original.features();
        let mut builder = Builder::new(classes * width, true);
        let mut demands = Vec::new();
        for (row, &label) in original.labels().iter().enumerate() {
            let features = original.matrix().row(row).entries().map(|(at, x)| (first + at, x));
            let y = bias.then_some((0, 1.0)).into_iter().chain(features);
            let placed = |class: usize| {
                let sign = original.sign(row, class);
                y.clone().map(move |(at, value)| (class * width + at, sign * value))
            };
            let own = label as usize;
            for rival in (0..classes).filter(|&class| class != own) {
                builder.push(placed(own.min(rival)).chain(placed(own.max(rival))));
                demands.push((row, rival));
            }
        }
        let weights = demands.iter().map(|&(row, _)| original.weight(row)).collect();
        let samples =
            Samples::new(builder.finish(), vec![0; demands.len()], 2)?.with_weights(weights)?;
        Ok(Self { samples, demands })
    }

    /// A witness on these samples, in terms of the original rows.
    pub fn translate(&self, witness: Witness) -> Witness {
        let (rows, rivals) = witness.rows.iter().map(|&sample| self.demands[sample]).unzip();
        Witness { rows, rivals, point: Vec::new(), ..witness }
    }
}
