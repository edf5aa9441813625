//! Runs on data large enough for the kernel's shortcuts, against the same rows stored sparsely,
//! which take none.

use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::{Arithmetic, Keep, Multiclass, Options, Order, Rule, train};

use crate::naive;
use crate::sets::{as_sparse, cloud, labelled, rows_of, seeded};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn shortcuts_never_change_a_run(
        (seed, columns, classes) in (0..1000u64, select(&[4, 9, 17, 40][..]), select(&[2, 2, 3][..])),
        noise in select(&[0.0, 0.0, 0.002, 0.03][..]),
        // Coarse grids make ties and tiny margins.
        grid in select(&[None, Some(3.0), Some(100.0)][..]),
        scale in select(&[1.0, 1.0, 0.5, 1e-20, 1e20][..]),
        rule in select(&[Rule::Single, Rule::Single, Rule::Batch][..]),
        order in select(&[Order::Forward, Order::Reverse, Order::Shuffle][..]),
        multiclass in select(&[Multiclass::Rest, Multiclass::Top, Multiclass::Rivals][..]),
        keep in select(&[None, Some(Keep::Average)][..]),
        arithmetic in select(&[None, Some(Arithmetic::Float)][..]),
        (margin, bias) in (select(&[0.0, 0.0, 1.0][..]), prop::bool::weighted(0.7)),
        offset in select(&[0.0, 0.0, 1.0][..]),
    ) {
        let cloud = cloud(seed, 45_000 / columns.min(12), columns, classes, noise);
        let place = |x: &f64| scale * grid.map_or(*x, |grid| ((x + offset) * grid).round());
        let rows: Vec<Vec<f64>> = rows_of(&cloud).iter().map(|row| row.iter().map(place).collect()).collect();
        let samples = labelled(&rows, cloud.labels());
        let max_passes = Some(30);
        let options = Options { rule, order, multiclass, keep, arithmetic, margin, bias, max_passes, ..Options::default() };
        prop_assert_eq!(train(&samples, &options), train(&as_sparse(&samples), &options));
    }
}

#[test]
fn a_long_settled_run_equals_plain_doubles() {
    let samples = cloud(7, 4000, 18, 2, 0.0);
    let options = Options { max_passes: Some(40), ..Options::default() };
    let (run, naive) =
        (train(&samples, &options).unwrap(), naive::train::<f64>(&samples, &options, 0));
    assert_eq!((run.counts, run.model.weights()), (naive.counts, &naive.weights[..]));
}
