//! Cost follows the data, and every wait can be stopped. Work is counted here, and never timed.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use rosenblatt::{
    Keep, Matrix, Options, Outcome, Question, Samples, Ties, Update, Verdict, Watch, check, train,
    train_with, verify, widest,
};

use crate::rules::problems;
use crate::sets::{cloud, labelled, rows_of, seeded};

const GAP: usize = 11_000;

/// The same rows with many empty columns after each of their own.
fn spread_out(samples: &Samples) -> Samples<'static> {
    let (rows, columns) = (samples.rows(), samples.features());
    let indices = Vec::from_iter((0..rows * columns).map(|at| (at % columns * GAP) as u32));
    let starts = Vec::from_iter((0..=rows).map(|row| row * columns));
    let matrix = Matrix::sparse(starts, indices, rows_of(samples).concat(), columns * GAP).unwrap();
    let spread = Samples::new(matrix, samples.labels().to_vec(), samples.classes()).unwrap();
    spread.with_weights(samples.weights().map_or(vec![1.0; rows], <[f64]>::to_vec)).unwrap()
}

fn spread_list(list: &[f64], bias: bool, filler: f64) -> Vec<f64> {
    let (head, slopes) = list.split_at(bias.into());
    let padded = slopes.iter().flat_map(|&slope| [slope].into_iter().chain([filler; GAP - 1]));
    head.iter().copied().chain(padded).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn empty_columns_change_nothing((samples, options) in problems()) {
        let spread = |list: &[f64], filler| spread_list(list, options.bias, filler);
        let wide_options = Options {
            init: if options.init.is_empty() { vec![] } else { spread(&options.init, 0.0) },
            step: if options.step.len() == 1 { options.step.clone() } else { spread(&options.step, 1.0) },
            ..options.clone()
        };
        let (wide, mut shown) = (spread_out(&samples), Vec::new());
        let mut note = |update: &Update| {
            shown = update.weights.to_vec();
            ControlFlow::Continue(())
        };
        let watch = Watch { on_update: Some(&mut note), ..Watch::default() };
        let (run, wide_run) = (train(&samples, &options).unwrap(), train_with(&wide, &wide_options, watch).unwrap());
        prop_assert_eq!((&wide_run.parts, wide_run.errors), (&run.parts, run.errors));
        let weights = Vec::from_iter(run.model.weights().iter().map(|list| spread(list, 0.0)));
        prop_assert!(wide_run.model.weights() == weights);
        prop_assert!(options.keep.is_some() || weights.concat().ends_with(&shown));

        let verdict = check(&wide).unwrap();
        prop_assert_eq!(verdict.is_separable(), check(&samples).unwrap().is_separable());
        prop_assert!(verify(&wide, 0, Question::default(), &verdict));
    }
}

#[test]
fn two_values_among_sixteen_million_columns() {
    let columns = 1 << 24;
    let matrix = Matrix::sparse(vec![0, 1, 2], vec![0, columns as u32 - 1], vec![1.0; 2], columns);
    let samples = Samples::new(matrix.unwrap(), vec![0, 1], 2).unwrap();
    let Verdict::Separable(separator) = check(&samples).unwrap() else { panic!() };
    assert_eq!(separator.weights.len(), columns + 1);
    assert_eq!(widest(&samples, 0, Question::default(), None).unwrap().unwrap().rows, [0, 1]);
    let run = train(&samples, &Options::default()).unwrap();
    assert_eq!((run.outcome, run.weights()[1]), (Outcome::Separated, -run.weights()[columns]));
    assert!(run.weights()[1] > 0.0);
}

#[test]
fn allowances_count_the_close_calls() {
    let samples = cloud(3, 31, 6, 2, 0.0);
    let placed = |place: fn(f64) -> f64| {
        let rows =
            rows_of(&samples).into_iter().map(|row| Vec::from_iter(row.into_iter().map(place)));
        labelled(&Vec::from_iter(rows), samples.labels())
    };
    // Every score underflows, so that the pocket has to count its errors in long decimals.
    let run =
        train(&placed(|x| x * 1e-300), &Options { keep: Some(Keep::Best), ..Options::default() })
            .unwrap();
    assert_eq!(run.outcome, Outcome::Separated);
    assert!(run.counts.checks < 20_000, "{:?}", run.counts);

    // Values a few doubles apart: rounding fakes a clean pass, and then every check is a close call.
    let options = Options { standardize: true, ties: Ties::Negative, ..Options::default() };
    let run = train(&placed(|x| 0.1 + 1e-16 * x), &options).unwrap();
    assert!(run.counts.checks < 1_000_000, "{:?}", run.counts);
}

#[test]
fn one_request_stops_every_class() {
    let samples = cloud(4, 3000, 20, 200, 0.5);
    for max_passes in [Some(1000), None] {
        let pulses = AtomicUsize::new(0);
        let once = |_| {
            if pulses.fetch_add(1, Relaxed) == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let watch = Watch { on_progress: Some(&once), ..Watch::default() };
        let run =
            train_with(&samples, &Options { max_passes, ..Options::default() }, watch).unwrap();
        assert_eq!((run.outcome, run.model.errors(&samples)), (Outcome::Stopped, Ok(run.errors)));
        assert!(run.counts.checks < 5_000_000, "{:?}", run.counts);
    }
}

#[test]
fn the_memory_of_a_run_is_known_beforehand() {
    let samples = cloud(5, 1000, 30, 2, 0.0);
    let limited = |degree| Options { degree, max_passes: Some(9), ..Options::default() };
    let needed = |degree| limited(degree).memory_needed(&samples).unwrap();
    assert_eq!(Options::default().memory_needed(&samples).unwrap(), needed(1) + 4 * 30_000);
    assert!(needed(1) < 1000);
    assert!((8 * 1000 * 5455..8 * 1010 * 5455).contains(&needed(3)), "{}", needed(3));
}
