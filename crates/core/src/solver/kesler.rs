//! Kesler's construction: one score a class, as one two-class problem in all the weights at once.

use std::sync::Arc;

use crate::data::matrix::{Builder, TrueValues};
use crate::{Decimal, Error, Result, Samples, Witness, wording};

/// The construction is a copy, of at most 600 MB.
const MOST_VALUES: u128 = 50_000_000;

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
    let size = 2 * (classes as u128 - 1) * (original.matrix().stored() + original.rows()) as u128;
    if size > MOST_VALUES {
        let what = wording!(
            "the proof's table (twice the values, for each class but one)",
            "证明所用表格的大小（数值个数的两倍乘以类别数减一）"
        );
        let remedy = wording!("train each class against the rest", "请改用一对其余的多类方法");
        return Err(Error::TooLarge { what, size, limit: MOST_VALUES, remedy });
    }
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
    Ok((Samples::new(builder.finish(true_values), labels, 2)?, demands))
}

/// A witness on those samples, in terms of the original rows.
pub(super) fn translate(witness: Witness, demands: &[Demand]) -> Witness {
    let (rows, rivals) = witness.rows.iter().map(|&sample| demands[sample]).unzip();
    Witness { rows, rivals, point: Vec::new(), identical: false, ..witness }
}
