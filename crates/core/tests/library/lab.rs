//! The figures of the lab study and of the textbooks.

use rosenblatt::{
    Arithmetic, Decay, Finisher, Inexact, Options, Order, Outcome, Rule, Samples, Ties, train,
};

use crate::sets::{fruit, labelled, square, xor};

#[track_caller]
fn assert_run(samples: &Samples, options: Options, weights: &[f64], updates: u64, passes: u64) {
    let run = train(samples, &options).unwrap();
    assert_eq!((run.outcome, run.finished_by), (Outcome::Separated, Finisher::Perceptron));
    assert_eq!((run.weights(), run.counts.updates, run.counts.passes), (weights, updates, passes));
    assert_eq!((run.counts.checks, run.errors), (passes * samples.rows() as u64, 0));
}

fn from(init: &[f64], step: &[f64]) -> Options {
    Options { init: init.to_vec(), step: step.to_vec(), ..Options::default() }
}

fn batch(options: Options) -> Options {
    Options { rule: Rule::Batch, ..options }
}

#[test]
fn starts_on_square() {
    assert_run(&square(), batch(from(&[-1., -1., 0.], &[1.])), &[1., -3., 1.], 3, 4);
    assert_run(&square(), batch(from(&[-1., -2., 0.], &[1.])), &[1., -4., 0.], 4, 5);
    assert_run(&square(), batch(from(&[-1., -3., 0.], &[1.])), &[1., -3., 1.], 1, 2);
    assert_run(&square(), from(&[-1., -1., 0.], &[1.]), &[1., -3., 0.], 6, 4);
    assert_run(&square(), from(&[-1., -2., 0.], &[1.]), &[1., -3., 0.], 4, 3);
    assert_run(&square(), from(&[-1., -3., 0.], &[1.]), &[1., -3., 1.], 2, 2);
}

#[test]
fn steps_and_order_on_square() {
    let start = [-1., -2., 0.];
    assert_run(&square(), from(&start, &[0.2]), &[0.2, -2., 0.4], 6, 5);
    assert_run(&square(), batch(from(&start, &[0.2])), &[0.2, -2., 0.4], 4, 5);
    assert_run(&square(), from(&start, &[2.]), &[1., -2., 0.], 1, 2);
    assert_run(&square(), from(&start, &[4.]), &[3., -6., 0.], 3, 3);
    assert_run(
        &square(),
        Options { order: Order::Reverse, ..from(&start, &[1.]) },
        &[1., -3., 1.],
        4,
        3,
    );
}

#[test]
fn a_decaying_step_helps() {
    let start = [-5., -2., 0.];
    assert_run(&square(), batch(from(&start, &[1.])), &[1., -3., 1.], 5, 6);
    let options = Options { decay: Some(Decay::Exp), min_step: 0.1, ..batch(from(&start, &[10.])) };
    let run = train(&square(), &options).unwrap();
    assert_eq!((run.counts.updates, run.inexact), (3, Some(Inexact::Decay)));
    let wanted = [0.1487538423752321, -4.7067056647322545, 2.325441579348296];
    assert!(run.weights().iter().zip(wanted).all(|(got, want)| (got - want).abs() < 1e-14));
}

#[test]
fn steps_and_starts_on_fruit() {
    assert_run(&fruit(), from(&[], &[1.]), &[-15588., 40., 95.], 87776, 34567);
    assert_run(&fruit(), from(&[], &[0.1]), &[-1558.8, 4., 9.5], 87776, 34567);
    assert_run(&fruit(), from(&[], &[10.]), &[-155880., 400., 950.], 87776, 34567);
    assert_run(&fruit(), from(&[100., 0., 0.], &[1.]), &[-15588., 40., 95.], 88250, 34738);
    assert_run(&fruit(), from(&[0., 100., 0.], &[1.]), &[-15588., 40., 95.], 87788, 34569);
    assert_run(&fruit(), from(&[0., 0., 98.], &[1.]), &[-15338., 40., 93.], 85938, 33792);
    assert_run(&fruit(), from(&[-20000., 0., 0.], &[1.]), &[-20012., -10., 150.], 88, 39);
    assert_run(&fruit(), from(&[], &[100., 1., 1.]), &[-18700., 0., 135.], 1103, 451);
    assert_run(&fruit(), batch(from(&[], &[1.])), &[-56460., -3120., 2310.], 121375, 121376);
}

#[test]
fn float_arithmetic_matches_plain_doubles() {
    let run =
        train(&fruit(), &Options { arithmetic: Some(Arithmetic::Float), ..from(&[], &[0.1]) })
            .unwrap();
    assert_eq!((run.counts.updates, run.weights()), (87871, &[-1558.8999999996777, 4., 9.5][..]));
    assert_eq!((run.arithmetic, run.inexact), (Arithmetic::Float, None));
}

#[test]
fn xor_reaches_its_limit() {
    let run = train(&xor(), &Options { max_updates: Some(100_000), ..Options::default() }).unwrap();
    assert_eq!((run.outcome, run.counts.updates, run.witness()), (Outcome::Limit, 100_000, None));
    let run =
        train(&xor(), &batch(Options { max_passes: Some(50), ..Options::default() })).unwrap();
    assert_eq!((run.counts.updates, run.weights()), (50, &[0.; 3][..]));
}

#[test]
fn li_hang_example_2_1() {
    let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]]).unwrap();
    assert_run(&samples, Options::default(), &[-3., 1., 1.], 7, 6);
    assert_run(&samples, Options { margin: 2.0, ..Options::default() }, &[-8., 2., 2.], 18, 14);
}

#[test]
fn tie_conventions() {
    let samples = labelled(&[[2., 2.], [1., -2.], [-2., 2.], [-1., 1.]], &[1, 0, 1, 0]);
    let with = |ties| Options { ties, ..Options::default() };
    assert_run(&samples, with(Ties::Positive), &[1., -2., -3.], 3, 3);
    assert_run(&samples, with(Ties::Negative), &[2., 0., -1.], 2, 2);
    assert_run(&samples, with(Ties::Mistake), &[4., -1., -4.], 14, 9);
}
