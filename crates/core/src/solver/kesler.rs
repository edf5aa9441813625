//! Kesler's construction: one score a class, as one two-class problem in all the weights at once.

use std::sync::Arc;

use crate::data::matrix::{Builder, TrueValues};
use crate::{Decimal, Result, Samples, Witness};

/// A row, and another class that its own must outscore.
pub(super) type Demand = (usize, usize);

/// A sample for each demand, which scores the later of the two classes less the earlier. It is
/// positive if the row's own class is the later one, so the negative class holds just the demands
/// that a tie can meet when the first of equal scores wins.
pub(super) fn construct(
    original: &Samples,
    bias: bool,
) -> Result<(Samples<'static>, Arc<[Demand]>)> {
    let (classes, first) = (original.classes(), usize::from(bias));
    let width = first + original.features();
    let mut builder = Builder::new(classes * width, true);
    let (mut demands, mut labels) = (Vec::new(), Vec::new());
    for (row, &own) in original.labels().iter().enumerate() {
        let features = original.matrix().row(row).entries().map(|(at, x)| (first + at, x));
        let y = bias.then_some((0, 1.0)).into_iter().chain(features);
        let placed =
            |class: usize, sign: f64| y.clone().map(move |(at, x)| (class * width + at, sign * x));
        let own = own as usize;
        for rival in (0..classes).filter(|&class| class != own) {
            builder.push(placed(own.min(rival), -1.0).chain(placed(own.max(rival), 1.0)));
            demands.push((row, rival));
            labels.push(u32::from(own < rival));
        }
    }
    let demands: Arc<[Demand]> = demands.into();
    let true_values = original.matrix().true_values().map(|of_row| {
        let demands = demands.clone();
        Arc::new(move |sample: usize| {
            let y = [vec![Decimal::of(1.0); first], of_row(demands[sample].0)].concat();
            y.iter().map(|value| -value).chain(y.iter().cloned()).collect()
        }) as TrueValues
    });
    // A demand of no weight must still be met.
    let weight = |&(row, _): &Demand| original.weight(row).max(f64::MIN_POSITIVE);
    let samples = Samples::new(builder.finish(true_values), labels, 2)?;
    Ok((samples.with_weights(demands.iter().map(weight).collect())?, demands))
}

/// A witness on those samples, in terms of the original rows.
pub(super) fn translate(witness: Witness, demands: &[Demand]) -> Witness {
    let (rows, rivals) = witness.rows.iter().map(|&sample| demands[sample]).unzip();
    Witness { rows, rivals, point: Vec::new(), identical: false, ..witness }
}
