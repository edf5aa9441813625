//! Bad input gets an error that names the value and what would do.

use rosenblatt::{Arithmetic, Decay, Error, Matrix, Model, Options, Samples, train};

use crate::sets::{cloud, labelled, square};

#[track_caller]
fn assert_refused(samples: &Samples, options: Options, words: &str) {
    let message = train(samples, &options).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_options() {
    let plain = Options::default;
    assert_refused(
        &square(),
        Options { init: vec![1., 2.], ..plain() },
        "init is 1,2, but it must be 3 numbers",
    );
    assert_refused(&square(), Options { init: vec![1., 2., f64::NAN], ..plain() }, "init is NaN");
    assert_refused(
        &square(),
        Options { step: vec![0.], ..plain() },
        "step is 0, but it must be a positive",
    );
    assert_refused(&square(), Options { step: vec![1., 1.], ..plain() }, "one number, or 3");
    assert_refused(&square(), Options { margin: -1., ..plain() }, "margin is -1");
    assert_refused(&square(), Options { degree: 0, ..plain() }, "degree is 0");
    assert_refused(
        &cloud(0, 5, 200, 2, 0.0),
        Options { degree: 9, ..plain() },
        "past the limit of 1000000",
    );
}

#[test]
fn exact_arithmetic_that_cannot_be_had() {
    let exact = || Options { arithmetic: Some(Arithmetic::Exact), ..Options::default() };
    assert_refused(&cloud(0, 5, 2, 2, 0.0), exact(), "more than 15 digits");
    assert_refused(&square(), Options { decay: Some(Decay::Exp), ..exact() }, "decaying step");
}

#[test]
fn overflow() {
    assert_refused(&labelled(&[[1e200], [-1e200]], &[0, 1]), Options::default(), "overflow");
    assert_refused(&square(), Options { step: vec![1e308], ..Options::default() }, "overflow");
}

#[test]
fn values_that_are_not_finite() {
    for value in [f64::NAN, f64::NEG_INFINITY] {
        let matrix = Matrix::from_rows(&[[0., 0.], [1., value]]).unwrap();
        let model = Model::new(vec![vec![0.; 3]], 2, &Options::default()).unwrap();
        assert!(matches!(model.predict(&matrix), Err(Error::NotFinite { row: 1, column: 1, .. })));
        assert!(matches!(
            Samples::new(matrix, vec![0, 1], 2),
            Err(Error::NotFinite { row: 1, column: 1, .. })
        ));
    }
}

#[test]
fn shapes_that_do_not_fit() {
    assert!(Matrix::dense(vec![1., 2., 3.], 2).is_err());
    assert!(Matrix::sparse(vec![0, 2], vec![1, 1], vec![1., 1.], 2).is_err());
    assert!(Matrix::sparse(vec![0, 1], vec![2], vec![1.], 2).is_err());
    assert!(Samples::new(square().matrix().clone(), vec![0, 1, 2, 0], 2).is_err());
    assert!(square().with_weights(vec![1., 0., 1., 1.]).is_err());
    assert!(Model::new(vec![vec![0.; 2]], 2, &Options::default()).is_err());
}
