//! The solver's weights, in memory and over blocks.

use rosenblatt::blocks::{self, Request, Response};
use rosenblatt::{
    Finisher, Keep, Method, Multiclass, Options, Outcome, Question, Rule, Run, Samples, Source,
    train, verify, widest,
};

use crate::sets::{as_sparse, cloud, labelled, rows_of};

/// The first `count` rows, and the rest.
fn split(samples: &Samples<'static>, count: usize) -> [Samples<'static>; 2] {
    [0..count, count..samples.rows()].map(|rows| samples.select(&Vec::from_iter(rows)).unwrap())
}

fn error_rate(run: &Run, samples: &Samples) -> f64 {
    run.model.errors(samples).unwrap() as f64 / samples.rows() as f64
}

fn changed(samples: &Samples, change: impl Fn(usize, &mut Vec<f64>)) -> Samples<'static> {
    let mut rows = rows_of(samples);
    rows.iter_mut().enumerate().for_each(|(at, row)| change(at, row));
    labelled(&rows, samples.labels())
}

#[test]
fn past_twenty_features_the_separator_is_near_the_widest() {
    for (features, source) in [(20, Source::Last), (21, Source::Widest)] {
        let run = train(&cloud(1, 25, features, 2, 0.0), &Options::default()).unwrap();
        assert_eq!((run.parts[0].source, run.finished_by), (source, Finisher::Perceptron));
    }
    for (rows, features) in [(40, 300), (600, 30)] {
        let samples = cloud(2, rows, features, 2, 0.0);
        let run = train(&samples, &Options::default()).unwrap();
        let scores = run.model.scores(samples.matrix()).unwrap();
        let least =
            (0..rows).map(|row| samples.sign(row, 0) * scores[row]).fold(f64::MAX, f64::min);
        let margin = least / run.weights()[1..].iter().map(|w| w * w).sum::<f64>().sqrt();
        assert!(
            margin > 0.1 * widest(&samples, 0, Question::default(), None).unwrap().unwrap().margin
        );
    }
    let own = Options { keep: Some(Keep::Last), ..Options::default() };
    let limited = Options { max_passes: Some(1000), ..Options::default() };
    let samples = cloud(2, 40, 300, 2, 0.0);
    assert_eq!(
        train(&samples, &own).unwrap().weights(),
        train(&samples, &limited).unwrap().weights()
    );
}

#[test]
fn a_margin_is_passed_on_wide_data() {
    let samples = cloud(3, 60, 40, 2, 0.0);
    let run = train(&samples, &Options { margin: 500.0, ..Options::default() }).unwrap();
    let scores = run.model.scores(samples.matrix()).unwrap();
    assert!((0..60).all(|row| samples.sign(row, 0) * scores[row] > 500.0));
}

#[test]
fn units_corrupt_cells_and_dead_columns_do_not_spoil_a_fit() {
    let [training, test] = split(&cloud(4, 3000, 8, 2, 0.1), 1000);
    for options in [Options::default(), Options::of(Method::SoftMargin)] {
        let rate = |training: &Samples, test: &Samples| {
            error_rate(&train(training, &options).unwrap(), test)
        };
        let clean = rate(&training, &test);
        assert!(clean < 0.08, "{clean}");
        let units =
            |_, row: &mut Vec<f64>| (row[0], row[1]) = (row[0] * 1e-9, row[1] * 1e3 + 1.7e9);
        assert!(rate(&changed(&training, units), &changed(&test, units)) < clean + 0.005);
        for wild in [999_999.0, -1e100] {
            let corrupt = changed(&training, |at, row| {
                row.iter_mut().skip(at).take(1).for_each(|x| *x = wild)
            });
            assert!(rate(&corrupt, &test) < clean + 0.01, "{wild}");
        }
        let dead =
            |size: f64| move |at: usize, row: &mut Vec<f64>| row.push(size * (at as f64).sin());
        assert!(
            rate(&changed(&training, dead(1e-33)), &changed(&test, dead(1e-9))) < clean + 0.005
        );
    }
}

#[test]
fn weights_move_the_line_but_their_unit_does_not() {
    let samples = cloud(5, 600, 3, 2, 0.5);
    for options in [Options::default(), Options::of(Method::SoftMargin)] {
        let positives = |samples: Samples| {
            let predicted =
                train(&samples, &options).unwrap().model.predict(samples.matrix()).unwrap();
            predicted.iter().filter(|&&class| class == 0).count()
        };
        let even = positives(samples.clone());
        assert_eq!(positives(samples.clone().with_weights(vec![1e-6; 600]).unwrap()), even);
        assert!(positives(samples.clone().with_class_weights(vec![4.0, 1.0]).unwrap()) > even + 60);
    }
}

#[test]
fn the_soft_margin_leaves_columns_as_given_where_the_small_ones_are_noise() {
    let samples = cloud(6, 2080, 200, 2, 0.0);
    let rows = rows_of(&changed(&samples, |_, row| row[3..].iter_mut().for_each(|x| *x *= 0.05)));
    let labels = Vec::from_iter(rows.iter().map(|row| u32::from(row[0] + row[1] > row[2])));
    let [training, test] = split(&labelled(&rows, &labels), 80);
    let run = train(&training, &Options::of(Method::SoftMargin)).unwrap();
    assert!(!run.parts[0].tuning.unwrap().scaled && run.witness().is_none());
    assert!(error_rate(&run, &test) < 0.1);
}

/// Trains in three blocks, and checks in them too.
fn in_blocks(samples: &Samples, options: &Options) -> Run {
    let size = samples.rows().div_ceil(3);
    let all = Vec::from_iter(0..samples.rows());
    let blocks = Vec::from_iter(all.chunks(size).map(|rows| samples.subset(rows).unwrap()));
    let ask = |request: &Request| {
        let answer =
            |at: usize| request.answer(&blocks[at], at as u64, &|row| at * size + row).unwrap();
        Ok((0..3).map(answer).reduce(Response::and).unwrap())
    };
    let shape = (samples.features(), samples.classes());
    let run = blocks::train(options, shape, &ask, None).unwrap();
    for (class, verdict) in blocks::check(options, shape, &ask, None).unwrap().iter().enumerate() {
        assert!(
            options.has_limit() || verdict.is_separable() == run.parts[class].witness.is_none()
        );
        assert!(
            options.multiclass != Multiclass::Rest
                || verify(samples, class, options.into(), verdict)
        );
    }
    run
}

#[test]
fn blocks_reach_the_answer_that_memory_does() {
    let plain = Options::default;
    let weighted = cloud(7, 900, 6, 3, 0.2).with_class_weights(vec![3.0, 1.0, 0.5]).unwrap();
    for (samples, options) in [
        (cloud(7, 900, 30, 2, 0.2), plain()),
        (cloud(7, 900, 30, 2, 0.0), plain()),
        (cloud(7, 90, 30, 2, 1.0), plain()),
        (as_sparse(&cloud(7, 60, 1200, 2, 0.0)), plain()),
        (weighted, plain()),
        (cloud(7, 600, 3, 2, 0.2), Options { degree: 2, bias: false, ..plain() }),
        (cloud(7, 300, 25, 3, 0.5), Options { multiclass: Multiclass::Top, ..plain() }),
        (cloud(7, 300, 25, 2, 0.0), Options { margin: 50.0, ..plain() }),
    ] {
        let (spread, local) = (in_blocks(&samples, &options), train(&samples, &options).unwrap());
        let outcomes = |run: &Run| Vec::from_iter(run.parts.iter().map(|part| part.outcome));
        assert_eq!(outcomes(&spread), outcomes(&local));
        assert_eq!(spread.model.errors(&samples), Ok(spread.errors));
        assert!(spread.errors.abs_diff(local.errors) <= 1 + samples.rows() / 200);
    }
}

#[test]
fn blocks_standardize_by_all_the_rows() {
    let samples =
        changed(&cloud(8, 90, 3, 2, 0.2), |at, row| row[0] = 1e3 * row[0] + 20.0 * at as f64);
    let options =
        Options { rule: Rule::Batch, standardize: true, max_passes: Some(6), ..Options::default() };
    let (spread, local) = (in_blocks(&samples, &options), train(&samples, &options).unwrap());
    assert_eq!(spread.outcome, Outcome::Limit);
    assert!(
        spread.weights().iter().zip(local.weights()).all(|(a, b)| (a - b).abs() < 1e-9 * b.abs())
    );
}
