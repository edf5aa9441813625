//! The training loop against the naive one.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection::vec, option};
use rosenblatt::{
    Arithmetic, Decay, Inexact, Keep, Matrix, Multiclass, Options, Order, Outcome, Rule, Run,
    Samples, Source, Ties, Update, Watch, train, train_with,
};

use crate::naive::{self, Number};
use crate::sets::{as_sparse, cloud, fruit, labelled, rows_of, seeded, xor};

fn samples() -> impl Strategy<Value = Samples<'static>> {
    let shape = (1..9usize, select(&[1, 2, 2, 3, 5, 21][..]), select(&[2u32, 2, 3, 4][..]));
    (shape, select(&[1.0, 10.0, 1000.0][..])).prop_flat_map(|((rows, columns, classes), unit)| {
        let values = vec((-4..5).prop_map(move |digit| f64::from(digit) / unit), rows * columns);
        let weights = option::weighted(0.3, vec(select(&[0.5, 1.0, 3.0][..]), rows));
        (values, vec(0..classes, rows), weights).prop_map(move |(values, labels, weights)| {
            let samples =
                Samples::new(Matrix::dense(values, columns).unwrap(), labels, classes as usize);
            samples.unwrap().with_weights(weights.unwrap_or(vec![1.0; rows])).unwrap()
        })
    })
}

prop_compose! {
    fn options(features: usize, classes: usize)(
        rule in select(&[Rule::Single, Rule::Single, Rule::Batch][..]),
        order in select(&[Order::Forward, Order::Reverse, Order::Shuffle, Order::ShuffleOnce][..]),
        ties in select(&[Ties::Mistake, Ties::Positive, Ties::Negative][..]),
        multiclass in select(&[Multiclass::Rest, Multiclass::Top, Multiclass::Rivals, Multiclass::All][..]),
        keep in select(&[None, None, Some(Keep::Best), Some(Keep::Average)][..]),
        (bias, restart, seed) in (prop::bool::weighted(0.8), prop::bool::weighted(0.2), 0..9u64),
        init in option::of(vec(select(&[-1.0, -0.3, 0.0, 0.25, 2.0][..]), features + 1)),
        (steps, uniform) in (vec(select(&[0.1, 0.2, 1.0, 10.0][..]), features + 1), prop::bool::weighted(0.7)),
        margin in select(&[0.0, 0.0, 0.1, 2.0][..]),
        (max_passes, max_updates) in (0..25u64, option::weighted(0.3, 0..30u64)),
    ) -> Options {
        let width = features + usize::from(bias);
        Options {
            rule, order, multiclass, keep, bias, restart, seed, margin, max_updates,
            ties: if classes > 2 && multiclass != Multiclass::Rest { Ties::Mistake } else { ties },
            init: init.map_or(vec![], |init| init[..width].to_vec()),
            step: steps[..if uniform { 1 } else { width }].to_vec(),
            max_passes: Some(max_passes),
            ..Options::default()
        }
    }
}

pub fn problems() -> impl Strategy<Value = (Samples<'static>, Options)> {
    samples().prop_flat_map(|samples| {
        (Just(samples.clone()), options(samples.features(), samples.classes()))
    })
}

#[track_caller]
fn assert_as_naive<N: Number>(samples: &Samples, options: &Options, run: &Run) {
    let mut weights = Vec::new();
    for (class, part) in run.parts.iter().enumerate() {
        let naive = naive::train::<N>(samples, options, class);
        assert_eq!(
            (part.counts, part.outcome == Outcome::Separated),
            (naive.counts, naive.separated)
        );
        weights.extend(naive.weights);
    }
    assert_eq!(run.model.weights(), weights);
}

fn exact_errors(samples: &Samples, options: &Options, run: &Run) -> usize {
    let lines: Vec<Vec<_>> =
        run.model.weights().iter().map(|l| l.iter().map(|&w| RBig::of(w)).collect()).collect();
    let rows = naive::augmented::<RBig>(samples, options.bias);
    let predicted = rows.iter().map(|row| naive::predict(&lines, row, options.ties) as u32);
    predicted.zip(samples.labels()).filter(|(got, want)| got != *want).count()
}

fn observed(samples: &Samples, options: &Options) -> (Run, u64) {
    let mut updates = 0;
    let mut count = |update: &Update| {
        updates += u64::from(!update.mistakes.is_empty());
        ControlFlow::Continue(())
    };
    let run =
        train_with(samples, options, Watch { on_update: Some(&mut count), ..Watch::default() });
    (run.unwrap(), updates)
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn exact_runs_equal_the_hand_calculation((samples, options) in problems()) {
        let run = train(&samples, &options).unwrap();
        prop_assert_eq!(run.arithmetic, Arithmetic::Exact);
        assert_as_naive::<RBig>(&samples, &options, &run);
        prop_assert_eq!(run.errors, exact_errors(&samples, &options, &run));
    }

    #[test]
    fn float_runs_equal_plain_doubles(
        (samples, options) in problems(),
        decay in select(&[None, Some(Decay::Exp), Some(Decay::Inverse)][..]),
    ) {
        let keep = options.keep.filter(|&keep| keep != Keep::Average);
        let options = Options { arithmetic: Some(Arithmetic::Float), decay, min_step: 0.05, keep, ..options };
        let run = train(&samples, &options).unwrap();
        prop_assert_eq!(run.errors, exact_errors(&samples, &options, &run));
        assert_as_naive::<f64>(&samples, &options, &run);
    }

    #[test]
    fn neither_storage_nor_observers_change_a_run((samples, options) in problems(), standardize: bool) {
        let options = Options { standardize, ..options };
        let run = train(&samples, &options).unwrap();
        prop_assert_eq!(&train(&as_sparse(&samples), &options).unwrap(), &run);
        prop_assert_eq!(observed(&samples, &options), (run.clone(), run.counts.updates));
    }
}

#[test]
fn long_passes_equal_plain_doubles() {
    for (seed, order) in
        [Order::Forward, Order::Reverse, Order::Shuffle, Order::ShuffleOnce].into_iter().enumerate()
    {
        for rule in [Rule::Single, Rule::Batch] {
            let samples = cloud(seed as u64, 2500, 19, 3, 0.01);
            let options = Options { order, rule, max_passes: Some(3), ..Options::default() };
            assert_as_naive::<f64>(&samples, &options, &train(&samples, &options).unwrap());
        }
    }
}

#[test]
fn a_long_settled_run_equals_plain_doubles() {
    let samples = cloud(7, 4000, 18, 2, 0.0);
    let options = Options { max_passes: Some(40), ..Options::default() };
    assert_as_naive::<f64>(&samples, &options, &train(&samples, &options).unwrap());
}

/// The naive loop shuffles with the same library, so only this would notice a change in it.
#[test]
fn a_seed_always_gives_the_same_shuffles() {
    // Rows of zeros with no bias are mistakes for ever, so every visit shows.
    let samples = labelled(&[[0.0]; 6], &[0, 1, 0, 1, 0, 1]);
    let visits = |order| {
        let mut rows = Vec::new();
        let mut note = |update: &Update| {
            rows.extend_from_slice(update.mistakes);
            ControlFlow::Continue(())
        };
        let options =
            Options { order, seed: 7, bias: false, max_passes: Some(2), ..Options::default() };
        train_with(&samples, &options, Watch { on_update: Some(&mut note), ..Watch::default() })
            .unwrap();
        rows
    };
    assert_eq!(visits(Order::Shuffle), [3, 2, 0, 1, 4, 5, 5, 3, 2, 4, 1, 0]);
    assert_eq!(visits(Order::ShuffleOnce), [3, 2, 0, 1, 4, 5, 3, 2, 0, 1, 4, 5]);
}

#[test]
fn mean_weights_that_miss_the_margin_are_not_called_separated() {
    let samples = labelled(&[[1.0], [-1.0]], &[0, 1]);
    let options = Options { keep: Some(Keep::Average), margin: 10.0, ..Options::default() };
    let run = train(&samples, &options).unwrap();
    assert_eq!((run.outcome, run.parts[0].source), (Outcome::Separated, Source::Last));
    assert!(naive::passes_exactly(&samples, &options, 0, run.model.weights()));
}

#[test]
fn against_the_rest_a_class_weight_acts_on_its_own_line() {
    let (samples, factors) = (cloud(5, 60, 3, 3, 0.2), [2.0, 0.5, 7.0]);
    let options = Options { max_passes: Some(4), ..Options::default() };
    let weighted = samples.clone().with_class_weights(factors.to_vec()).unwrap();
    let by_rows = |factor: &dyn Fn(usize) -> f64| {
        samples
            .clone()
            .with_weights(samples.labels().iter().map(|&label| factor(label as usize)).collect())
            .unwrap()
    };
    for (class, line) in train(&weighted, &options).unwrap().model.weights().iter().enumerate() {
        let own = by_rows(&|label| if label == class { factors[class] } else { 1.0 });
        assert_eq!(*line, naive::train::<f64>(&own, &options, class).weights[0]);
    }
    let joint = Options { multiclass: Multiclass::Top, ..options };
    assert_as_naive::<f64>(
        &by_rows(&|label| factors[label]),
        &joint,
        &train(&weighted, &joint).unwrap(),
    );
}

#[test]
fn singles_train_as_their_doubles_do() {
    let samples = cloud(1, 300, 37, 2, 0.05);
    let singles: Vec<f32> = rows_of(&samples).concat().iter().map(|&x| x as f32).collect();
    let doubles: Vec<f64> = singles.iter().map(|&x| x.into()).collect();
    let [narrow, wide] =
        [Matrix::dense_f32(singles, 37), Matrix::dense(doubles, 37)].map(|matrix| {
            train(
                &Samples::new(matrix.unwrap(), samples.labels().to_vec(), 2).unwrap(),
                &Options::default(),
            )
        });
    assert_eq!(narrow.unwrap(), wide.unwrap());
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let samples = cloud(2, 12_000, 30, 4, 0.02);
    for options in [
        Options::default(),
        Options { rule: Rule::Batch, max_passes: Some(9), ..Options::default() },
    ] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&samples, &options).unwrap())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn rounding_cannot_fake_a_solution() {
    // Doubles put −0.3 + 0.1 + 0.2 just above zero.
    let samples = labelled(&[[1., 1.], [0., 0.]], &[0, 1]);
    let options = Options {
        init: vec![-0.3, 0.1, 0.2],
        arithmetic: Some(Arithmetic::Float),
        ..Options::default()
    };
    assert!(naive::dot(&options.init, &[1.0; 3]) > 0.0);
    let run = train(&samples, &options).unwrap();
    assert!(run.counts.updates > 0);
    assert_eq!((run.outcome, exact_errors(&samples, &options, &run)), (Outcome::Separated, 0));
}

#[test]
fn a_run_that_outgrows_exact_arithmetic_says_so() {
    let options = Options { step: vec![0.10000000001], ..Options::default() };
    let run = train(&fruit(), &Options { step: vec![1.00000000001], ..options.clone() }).unwrap();
    assert!(matches!(run.inexact, Some(Inexact::Outgrown(1000..))), "{:?}", run.inexact);
    assert_eq!((run.arithmetic, run.outcome), (Arithmetic::Float, Outcome::Separated));
    assert_eq!(train(&fruit(), &options).unwrap().arithmetic, Arithmetic::Exact);
}

#[test]
fn observers_can_stop_a_run() {
    let mut at_seven = |update: &Update| match update.counts.updates {
        7 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let watch = Watch { on_update: Some(&mut at_seven), ..Watch::default() };
    let stopped = train_with(&fruit(), &Options::default(), watch).unwrap();
    let limited = train(&fruit(), &Options { max_updates: Some(7), ..Options::default() }).unwrap();
    assert_eq!(
        (stopped.outcome, stopped.counts, &stopped.model),
        (Outcome::Stopped, limited.counts, &limited.model)
    );

    let pulses = AtomicUsize::new(0);
    let third_pulse = |_| {
        if pulses.fetch_add(1, Relaxed) < 2 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let endless = Options { max_updates: Some(u64::MAX), ..Options::default() };
    let run =
        train_with(&xor(), &endless, Watch { on_progress: Some(&third_pulse), ..Watch::default() });
    assert_eq!(run.unwrap().outcome, Outcome::Stopped);
}
