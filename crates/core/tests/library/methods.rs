//! Each method against its book, and what holds of them all.

use std::ops::ControlFlow;

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::{
    Arithmetic, Decay, Error, Inexact, Keep, Kernel, Matrix, Method, Model, Options, Outcome, Rule,
    Run, Samples, Stop, Symbol, Ties, Trainer, Update, Watch, check_with, train, train_with,
};

use crate::naive::{Number, augmented, dot};
use crate::naive_methods::{self as book, Vector};
use crate::sets::{as_sparse, cloud, fruit, labelled, rows_of, seeded, square, xor};

/// Coarse grids of every shape, so that ties and singular matrices are common.
fn tables(classes: u32) -> impl Strategy<Value = Samples<'static>> {
    (3..8usize, select(&[1, 2, 2, 3, 9][..]), select(&[1.0, 10.0][..])).prop_flat_map(
        move |(rows, columns, unit)| {
            let values =
                vec(vec((-2..3).prop_map(move |digit| f64::from(digit) / unit), columns), rows);
            (values, vec(0..classes, rows)).prop_map(move |(values, mut labels)| {
                (0..classes).for_each(|class| labels[class as usize] = class);
                labelled(&values, &labels)
            })
        },
    )
}

fn dual(kernel: Kernel, degree: u32) -> Options {
    Options { kernel: Some(kernel), degree, ..Options::default() }
}

fn every_method() -> Vec<Options> {
    let methods = [
        Method::Perceptron,
        Method::Absolute,
        Method::Relaxation,
        Method::Lms,
        Method::Mse,
        Method::HoKashyap,
        Method::Fisher,
    ];
    let kernels =
        [(Kernel::Linear, 1), (Kernel::Poly, 2), (Kernel::Gauss, 1), (Kernel::Hermite, 1)];
    methods
        .map(Options::of)
        .into_iter()
        .chain(kernels.map(|(kernel, degree)| dual(kernel, degree)))
        .collect()
}

fn in_floats(options: &Options) -> Options {
    Options { arithmetic: Some(Arithmetic::Float), ..options.clone() }
}

/// An exact run gives the nearest doubles, and any other comes close.
#[track_caller]
fn assert_weights(run: &Run, list: usize, wanted: &Vector) {
    let (got, wanted) =
        (&run.model.weights()[list], Vec::from_iter(wanted.iter().map(RBig::double)));
    let size = wanted.iter().fold(1.0, |size: f64, weight| size.max(weight.abs()));
    let tolerance = if run.arithmetic == Arithmetic::Exact { 0.0 } else { 1e-8 * size };
    assert!(
        got.len() == wanted.len()
            && got.iter().zip(&wanted).all(|(a, b)| (a - b).abs() <= tolerance),
        "{got:?} {wanted:?}"
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn rules_that_go_row_by_row(
        samples in tables(2),
        method in select(&[Method::Absolute, Method::Relaxation, Method::Lms][..]),
        (bias, batch, decays, weighted, ties) in any::<(bool, bool, bool, bool, bool)>(),
        (step, margin) in (select(&[0.1, 0.5, 1.0, 2.0][..]), select(&[0.0, 0.5, 1.0][..])),
        (seed, passes) in (0..9u64, 1..4u64),
    ) {
        let weights = (0..samples.rows()).map(|row| if weighted { [0.5, 1.0, 2.0][row % 3] } else { 1.0 }).collect();
        let samples = samples.with_weights(weights).unwrap();
        let options = Options { bias, seed, random_init: true, max_passes: Some(passes), ..Options::of(method) };
        let (rule, decay) = (if batch { Rule::Batch } else { Rule::Single }, decays.then_some(Decay::Inverse));
        let options = match method {
            Method::Absolute => Options { margin, ties: if ties { Ties::Positive } else { Ties::Mistake }, ..options },
            Method::Relaxation => Options { margin, rule, decay, step: vec![step], ..options },
            _ => Options { rule, decay, step: vec![step / 10.0], targets: vec![margin + 0.5], ..options },
        };
        let (updates, weights) = book::row_by_row(&samples, &options.resolved(&samples).unwrap());
        let run = train(&samples, &options).unwrap();
        prop_assert!(matches!(run.inexact, None | Some(Inexact::LongFractions(_))));
        prop_assert!(run.inexact.is_some() || run.counts.updates == updates);
        assert_weights(&run, 0, &weights);
        // Rounding can tip a tie, which changes a run only where corrections jump.
        if method == Method::Lms || method == Method::Relaxation && !decays {
            assert_weights(&train(&samples, &in_floats(&options)).unwrap(), 0, &weights);
        }
    }

    #[test]
    fn mse_is_the_pseudo_inverse(samples in tables(2), bias: bool, targets in vec(select(&[1.0, 0.5, 10.0][..]), 8)) {
        let options = Options { bias, targets: targets[..samples.rows()].to_vec(), ..Options::of(Method::Mse) };
        let inverse = book::pseudo_inverse(&book::signed(&samples, bias));
        let weights = book::times(&inverse, &book::targets(&options, samples.rows()));
        let run = train(&samples, &options).unwrap();
        assert_weights(&run, 0, &weights);
        let written = &run.parts[0].working.iter().find(|it| it.symbol == Symbol::PseudoInverse).unwrap().rows;
        for (got, wanted) in written.iter().flatten().zip(inverse.iter().flatten()) {
            prop_assert!(got.value == wanted.double() && got.fraction.iter().all(|it| *it == wanted.to_string()));
        }
        for form in [&samples, &as_sparse(&samples)] {
            assert_weights(&train(form, &in_floats(&options)).unwrap(), 0, &weights);
        }
    }

    #[test]
    fn mse_fits_each_of_several_classes_to_one_and_zero(samples in tables(3)) {
        let (run, inverse) = (train(&samples, &Options::of(Method::Mse)).unwrap(), book::pseudo_inverse(&augmented(&samples, true)));
        for class in 0..3 {
            let targets = Vec::from_iter(samples.labels().iter().map(|&label| RBig::from(u8::from(label == class))));
            assert_weights(&run, class as usize, &book::times(&inverse, &targets));
        }
    }

    #[test]
    fn a_whole_sample_weight_repeats_the_row(samples in tables(2), method in select(&[Method::Mse, Method::Fisher][..]), float: bool) {
        let copies = |row: usize| 1 + row % 3;
        let repeated = samples.subset(&Vec::from_iter((0..samples.rows()).flat_map(|row| vec![row; copies(row)]))).unwrap();
        let weighted = samples.clone().with_weights((0..samples.rows()).map(|row| copies(row) as f64).collect()).unwrap();
        let options = Options::of(method);
        let run = train(&weighted, &if float { in_floats(&options) } else { options.clone() }).unwrap();
        assert_weights(&run, 0, &train(&repeated, &options).unwrap().weights().iter().map(|&w| RBig::of(w)).collect());
    }

    #[test]
    fn fisher_is_the_inverse_scatter_times_the_gap(samples in tables(2)) {
        let (options, weights) = (Options::of(Method::Fisher), book::fisher(&samples));
        assert_weights(&train(&samples, &options).unwrap(), 0, &weights);
        for form in [&samples, &as_sparse(&samples)] {
            assert_weights(&train(form, &in_floats(&options)).unwrap(), 0, &weights);
        }
    }

    #[test]
    fn ho_kashyap_repeats_as_by_hand(samples in tables(2), (bias, random_init) in any::<(bool, bool)>(), step in select(&[0.5, 0.9, 1.0][..])) {
        let options = Options { bias, random_init, step: vec![step], max_updates: Some(4), ..Options::of(Method::HoKashyap) };
        let (updates, weights, separable) = book::ho_kashyap(&samples, &options.resolved(&samples).unwrap());
        let run = train(&samples, &options).unwrap();
        let outcome = separable.map_or(Outcome::Limit, |yes| if yes { Outcome::Separated } else { Outcome::NotSeparable });
        prop_assert_eq!((run.counts.updates, run.outcome), (updates, outcome));
        assert_weights(&run, 0, &weights);
    }

    #[test]
    fn the_dual_form_counts_as_by_hand(
        samples in tables(2),
        kernel in select(&[Kernel::Linear, Kernel::Poly, Kernel::Gauss, Kernel::Hermite][..]),
        (degree, gamma) in (1..4u32, select(&[0.5, 1.0, 3.0][..])),
        (bias, sparse, step) in (any::<bool>(), any::<bool>(), select(&[1.0, 0.1][..])),
        (ties, margin) in (select(&[Ties::Mistake, Ties::Positive][..]), select(&[0.0, 0.0, 1.0][..])),
    ) {
        let plain = dual(kernel, if matches!(kernel, Kernel::Poly | Kernel::Hermite) { degree } else { 1 });
        let gamma = (kernel == Kernel::Gauss).then_some(gamma);
        let options = Options { bias, ties, margin, gamma, step: vec![step], max_passes: Some(6), ..plain };
        let (alpha, scores) = book::dual(&samples, &options);
        let run = train(&if sparse { as_sparse(&samples) } else { samples.clone() }, &options).unwrap();
        prop_assert_eq!(&run.parts[0].alpha, &Vec::from_iter(alpha.iter().map(RBig::double)));
        for (got, wanted) in run.model.scores(samples.matrix()).unwrap().into_iter().zip(&scores) {
            prop_assert_eq!(got.partial_cmp(&0.0), wanted.partial_cmp(&RBig::ZERO));
            prop_assert!((got - wanted.double()).abs() < 1e-9 * got.abs().max(1.0));
        }
        if let Some((_, _, rows)) = run.model.kernel() {
            prop_assert_eq!(rows.rows(), alpha.iter().filter(|it| **it != RBig::ZERO).count().max(1));
        }
        for (terms, (row, score)) in std::iter::repeat(run.model.expansion(0)).map_while(|it| it).zip(augmented::<RBig>(&samples, false).iter().zip(&scores)) {
            let term = |(factors, coefficient): (Vec<usize>, rosenblatt::Decimal)| {
                factors.iter().fold(crate::naive::fraction(&coefficient.to_string()), |product, &at| product * &row[at])
            };
            prop_assert_eq!(&terms.into_iter().map(term).fold(RBig::ZERO, |a, b| a + b), score);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_holds_of_every_method(
        samples in prop_oneof![tables(2), tables(3)],
        options in select(every_method()),
        (limit, float) in (option::of(0..9u64), any::<bool>()),
    ) {
        let max_passes = limit.filter(|_| options.takes("max_passes"));
        let options = Options { max_passes, arithmetic: float.then_some(Arithmetic::Float), ..options };
        let run = train(&samples, &options).unwrap();
        prop_assert_eq!(run.model.errors(&samples), Ok(run.errors));

        // Watching changes nothing, and shows the start and every update.
        let (mut shown, mut visits) = (0, 0);
        let mut count = |update: &Update| {
            shown += u64::from(update.passed.is_none());
            visits += u64::from(update.counts.checks > 0);
            ControlFlow::Continue(())
        };
        let watch = Watch { on_update: Some(&mut count), ..Watch::default() };
        let every_visit = max_passes.is_some() && options.supports().row_order;
        prop_assert_eq!(&train_with(&samples, &Options { every_visit, ..options.clone() }, watch).unwrap(), &run);
        prop_assert_eq!(shown, run.counts.updates + run.parts.len() as u64);
        prop_assert!(!every_visit || visits == run.counts.checks);

        let reloaded: Model = serde_json::from_str(&serde_json::to_string(&run.model).unwrap()).unwrap();
        prop_assert_eq!(&reloaded, &run.model);

        // Each claim is true, and a method that corrects ends with one unless it is given a limit.
        let (scores, lists) = (run.model.exact_scores(samples.matrix()).unwrap(), run.model.weights().len());
        let linear = check_with(&samples, Default::default(), None).unwrap();
        for (class, part) in run.parts.iter().enumerate() {
            let passes = |row: usize| match lists == run.parts.len() {
                true => samples.sign(row, class) * scores[row * lists + class] > 0.0,
                false => run.errors == 0,
            };
            prop_assert!(part.outcome != Outcome::Separated || (0..samples.rows()).all(passes));
            prop_assert_eq!(part.outcome == Outcome::NotSeparable, part.witness.is_some());
            prop_assert!(part.witness.is_none() || !linear[class].is_separable());
            if max_passes.is_none() && !matches!(options.method, Method::Lms | Method::Mse | Method::Fisher) {
                prop_assert!(matches!(part.outcome, Outcome::Separated | Outcome::NotSeparable), "{:?}", part.outcome);
            }
            prop_assert!(!part.diverged);
        }
    }
}

#[test]
fn no_method_depends_on_the_number_of_threads() {
    let samples = cloud(1, 1500, 20, 3, 0.02);
    for options in every_method() {
        let options = Options { max_passes: options.takes("max_passes").then_some(3), ..options };
        let options = Options { degree: 1, ..options };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                train(
                    &samples
                        .subset(&Vec::from_iter(
                            0..if options.kernel == Some(Kernel::Hermite) { 200 } else { 1500 },
                        ))
                        .unwrap(),
                    &options,
                )
                .unwrap()
            })
        });
        assert_eq!(one, three);
    }
}

#[test]
fn large_least_squares_leaves_errors_at_right_angles_to_the_columns() {
    for (rows, columns) in [(3000, 37), (1100, 1030), (40, 300)] {
        let samples = cloud(2, rows, columns, 2, 0.3);
        // With a date, a constant and a sum of other columns.
        let awkward = |row: &Vec<f64>| {
            [row, &[2e7 + (30.0 * row[0] * row[1]).round(), 0.1, row[2] + row[3]][..]].concat()
        };
        let samples = if rows > columns {
            labelled(&Vec::from_iter(rows_of(&samples).iter().map(awkward)), samples.labels())
        } else {
            samples
        };
        let scores = train(&samples, &Options::of(Method::Mse))
            .unwrap()
            .model
            .scores(samples.matrix())
            .unwrap();
        let errors = Vec::from_iter((0..rows).map(|row| scores[row] - samples.sign(row, 0)));
        for column in 0..samples.features() {
            let first = samples.matrix().row(0).get(column);
            let values =
                Vec::from_iter((0..rows).map(|row| samples.matrix().row(row).get(column) - first));
            assert!(dot(&values, &errors).abs() < 1e-4, "{rows} {column}");
        }
    }
}

#[test]
fn a_long_kernel_run_equals_a_plain_loop() {
    for columns in [3, 12] {
        assert_as_a_plain_loop(&cloud(3, 700, columns, 2, 0.2));
    }
}

fn assert_as_a_plain_loop(samples: &Samples) {
    let options = Options { gamma: Some(2.0), max_passes: Some(8), ..dual(Kernel::Gauss, 1) };
    let (rows, mut alpha) = (rows_of(samples), vec![0.0; 700]);
    let likeness = |u: &[f64], v: &[f64]| {
        (-2.0 * u.iter().zip(v).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()).exp()
    };
    for row in (0..700).cycle().take(8 * 700) {
        let score: f64 = (0..700)
            .map(|at| alpha[at] * samples.sign(at, 0) * (1.0 + likeness(&rows[at], &rows[row])))
            .sum();
        alpha[row] += f64::from(samples.sign(row, 0) * score <= 0.0);
    }
    assert_eq!(train(samples, &options).unwrap().parts[0].alpha, alpha);
}

#[test]
fn gaussian_scores_keep_their_signs_past_what_doubles_hold() {
    let rows = xor();
    for gamma in [1e-25, 1e4] {
        let options = Options { gamma: Some(gamma), bias: false, ..dual(Kernel::Gauss, 1) };
        let model =
            Model::with_kernel(vec![vec![1., 1., -1., -1.]], rows.matrix(), &options).unwrap();
        let places = Matrix::from_rows(&[[-3., -3.], [4., -3.], [0.5, 9.0]]).unwrap();
        let signs = model
            .scores(&places)
            .unwrap()
            .into_iter()
            .map(|score| score.partial_cmp(&0.0).unwrap() as i8);
        assert_eq!(Vec::from_iter(signs), [1, -1, 0], "{gamma}");
    }
}

#[test]
fn a_kernel_is_proved_wanting_in_its_own_space() {
    let alternating = labelled(&[[0.], [1.], [2.], [3.]], &[0, 1, 0, 1]);
    for kernel in [Kernel::Poly, Kernel::Hermite] {
        assert_eq!(
            train(&alternating, &dual(kernel, 2)).unwrap().witness().unwrap().rows,
            [0, 1, 2, 3]
        );
        assert_eq!(train(&alternating, &dual(kernel, 3)).unwrap().outcome, Outcome::Separated);
    }
}

#[test]
fn too_large_a_step_diverges_and_says_so() {
    for rule in [Rule::Single, Rule::Batch] {
        for max_passes in [Some(5), Some(100_000), None] {
            let options = Options { rule, max_passes, ..Options::of(Method::Lms) };
            let run = train(&fruit(), &Options { step: vec![0.01], ..options.clone() }).unwrap();
            assert_eq!((run.outcome, run.parts[0].diverged), (Outcome::Limit, true));
            assert!(!train(&fruit(), &options).unwrap().parts[0].diverged);
        }
    }
    let run = train(&square(), &Options::of(Method::Lms)).unwrap();
    assert!(run.weights().iter().zip([1., -2., 0.]).all(|(got, want)| (got - want).abs() < 1e-3));
}

#[test]
fn a_typed_third_is_a_third() {
    let options =
        Options { step: vec![1.0 / 3.0], max_updates: Some(1), ..Options::of(Method::Lms) };
    let run = train(&square(), &options).unwrap();
    assert_eq!(run.parts[0].working[0].rows[0][0].fraction.as_deref(), Some("1/3"));
}

#[test]
fn all_passes_count_in_the_mean() {
    let samples = labelled(&[[1.0], [-1.0]], &[0, 1]);
    let options = Options {
        all_passes: true,
        keep: Some(Keep::Average),
        max_passes: Some(5),
        ..Options::default()
    };
    let run = train(&samples, &options).unwrap();
    assert_eq!((run.counts.passes, run.weights()), (5, &[0.1, 1.9][..]));
}

#[test]
fn lms_goes_on_from_feed_to_feed() {
    let (samples, options) =
        (cloud(4, 50, 3, 2, 0.1), Options { step: vec![0.01], ..Options::of(Method::Lms) });
    let mut trainer = Trainer::new(&options);
    let runs =
        [(); 3].map(|()| trainer.feed(&samples, Stop::after_passes(1), Watch::default()).unwrap());
    assert_eq!(
        runs[2].model,
        train(&samples, &Options { max_passes: Some(3), ..options }).unwrap().model
    );
}

#[test]
fn what_a_method_cannot_do_is_refused_by_name() {
    let refusal = |options: Options| train(&square(), &options).unwrap_err();
    for (name, options) in [
        ("step", Options { step: vec![2.0], ..Options::of(Method::Absolute) }),
        ("max_passes", Options { max_passes: Some(2), ..Options::of(Method::Mse) }),
        ("bias", Options { bias: false, ..Options::of(Method::Fisher) }),
        ("tol", Options { tol: Some(0.1), ..Options::of(Method::Absolute) }),
        ("kernel", Options { method: Method::Lms, ..dual(Kernel::Poly, 2) }),
        ("gamma", Options { gamma: Some(1.0), ..dual(Kernel::Poly, 2) }),
    ] {
        assert!(
            matches!(refusal(options), Error::NotTaken { option, .. } if option == name),
            "{name}"
        );
    }
    assert!(
        refusal(Options { targets: vec![1.0; 3], ..Options::of(Method::Mse) })
            .to_string()
            .contains("4 rows")
    );
    let diagonal =
        Matrix::sparse(Vec::from_iter(0..=9000), Vec::from_iter(0..9000), vec![1.0; 9000], 9000);
    let wide = Samples::new(diagonal.unwrap(), (0..9000).map(|row| row % 2).collect(), 2).unwrap();
    assert!(matches!(train(&wide, &Options::of(Method::Mse)), Err(Error::TooLarge { .. })));
}
