use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rosenblatt::{Matrix, Samples};
use rosenblatt_runner::{Data, Histogram, Measure};

fn data(labels: &[u32]) -> Data<'static> {
    let matrix = Matrix::dense(vec![0.0; labels.len()], 1).unwrap();
    Data::new(Samples::new(matrix, labels.to_vec(), 4).unwrap(), Default::default())
}

#[test]
fn the_default_folds_are_those_of_scikit_learn() {
    let labels = [2, 0, 0, 1, 2, 0, 1, 1, 0, 2, 2, 0, 1, 0];
    assert_eq!(data(&labels).deal(3, 0), [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn folds_differ_by_at_most_a_row_in_all_and_in_each_class(
        labels in prop::collection::vec(0..4u32, 1..80), folds in 2..9usize, seed in 0..3u64,
    ) {
        let fold_of = data(&labels).deal(folds, seed);
        for class in [None, Some(0), Some(1), Some(2), Some(3)] {
            let rows = || (0..labels.len()).filter(|&row| class.is_none_or(|it| labels[row] == it));
            let sizes = (0..folds).map(|fold| rows().filter(|&row| fold_of[row] == fold).count());
            let (fewest, most) = sizes.minmax().into_option().unwrap();
            prop_assert!(most - fewest <= 1);
        }
    }

    #[test]
    fn each_accuracy_falls_in_the_bin_that_its_edges_say(
        right in prop::collection::vec(0..=1000u32, 1..200), rows in 1..=1000u32, least in 0..1000u32,
    ) {
        let share = |&right: &u32| f64::from(right.max(least).min(rows)) / f64::from(rows);
        let values = right.iter().map(share).collect_vec();
        let Histogram { edges, counts, .. } = Histogram::new(Measure::TestAccuracy, &[&values]).unwrap();
        let within = |(&low, &high): (&f64, &f64)| {
            values.iter().filter(|&&it| low <= it && (it < high || high == 1.0)).count() as u64
        };
        prop_assert_eq!(&counts[0], &edges.iter().tuple_windows().map(within).collect_vec());
        prop_assert_eq!(counts[0].iter().sum::<u64>(), values.len() as u64);
        prop_assert!(edges.len() <= 22 && edges[edges.len() - 1] <= 1.0);
    }
}
