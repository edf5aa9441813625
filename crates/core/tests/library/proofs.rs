//! Verdicts, checked in fractions by code that shares nothing with the library's own checker.

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::{
    Decimal, Finisher, Matrix, Options, Outcome, Question, Samples, Source, Verdict, Witness,
    check, check_with, train, verify, widest,
};

use crate::naive::{Number, augmented, dot, fraction};
use crate::sets::{as_sparse, cloud, fruit, labelled, rows_of, seeded, xor};

fn signed_samples(samples: &Samples, bias: bool) -> Vec<Vec<RBig>> {
    let signed = |(at, row): (usize, Vec<RBig>)| {
        row.into_iter().map(|x| x * RBig::of(samples.sign(at, 0))).collect()
    };
    augmented(samples, bias).into_iter().enumerate().map(signed).collect()
}

fn rank(mut rows: Vec<Vec<RBig>>) -> usize {
    let Some(pivot) = rows.pop() else { return 0 };
    let Some(column) = pivot.iter().position(|x| *x != RBig::ZERO) else { return rank(rows) };
    for row in &mut rows {
        let factor = &row[column] / &pivot[column];
        row.iter_mut().zip(&pivot).for_each(|(x, p)| *x -= &factor * p);
    }
    1 + rank(rows)
}

#[track_caller]
fn assert_witness(samples: &Samples, bias: bool, witness: &Witness) {
    let all = signed_samples(samples, bias);
    let ys: Vec<_> = witness.rows.iter().map(|&row| all[row].clone()).collect();
    let weights: Vec<RBig> = witness.fractions().iter().map(|text| text.parse().unwrap()).collect();
    assert!(!ys.is_empty() && ys.len() <= samples.features() + 2);
    assert!(weights.iter().all(|weight| *weight > RBig::ZERO));
    assert_eq!(witness.weights, weights.iter().map(RBig::double).collect::<Vec<_>>());
    let positive =
        |(&row, weight): (&usize, &RBig)| weight * RBig::of(samples.sign(row, 0).max(0.0));
    let positive: Vec<_> = witness.rows.iter().zip(&weights).map(positive).collect();
    let point = bias.then_some(1.0).into_iter().chain(witness.point.iter().copied());
    for (at, coordinate) in point.enumerate() {
        let column: Vec<_> = ys.iter().map(|y| y[at].clone()).collect();
        assert_eq!(dot(&weights, &column), RBig::ZERO);
        assert_eq!(dot(&positive, &column).double(), coordinate);
    }
    // With one dependence only, and every row in it, no row is spare.
    if ys.len() < 12 {
        assert_eq!(rank(ys.clone()), ys.len() - 1);
    }
}

#[track_caller]
fn proved(samples: &Samples, bias: bool) -> Verdict {
    let question = Question { bias, degree: 1 };
    let verdict = check_with(samples, question, None).unwrap().remove(0);
    match &verdict {
        Verdict::Separable(separator) => {
            let weights: Vec<_> =
                separator.weights.iter().map(|w| fraction(&w.to_string())).collect();
            assert!(signed_samples(samples, bias).iter().all(|y| dot(&weights, y) > RBig::ZERO));
        }
        Verdict::NotSeparable(witness) => assert_witness(samples, bias, witness),
    }
    assert!(verify(samples, 0, question, &verdict));
    verdict
}

/// Coarse grids, so that hulls often touch, with columns of wild scales, offsets and tiny nudges.
fn degenerate() -> impl Strategy<Value = Samples<'static>> {
    let exponent = select(&[0, 0, 0, -1, -1, -6, 9, -150, 150][..]);
    let offset = select(&[0, 0, 0, 1000, 1_000_000_000_000i64][..]);
    let nudge = prop_oneof![20 => Just(0.0), 1 => select(&[1e-12, -1e-12, 2e-16, -2e-16][..])];
    (1..11usize, 1..6usize, 2..5i64).prop_flat_map(move |(rows, columns, grid)| {
        let cells = vec(vec((-1..grid - 1, nudge.clone()), columns), rows);
        (cells, vec((exponent.clone(), offset.clone()), columns), vec(0..2u32, rows)).prop_map(
            |(cells, units, labels)| {
                let value = |(&(digit, nudge), &(exponent, offset)): (&(i64, f64), &(i32, i64))| {
                    format!("{}e{exponent}", digit + offset).parse::<f64>().unwrap() * (1.0 + nudge)
                };
                let rows: Vec<Vec<f64>> =
                    cells.iter().map(|row| row.iter().zip(&units).map(value).collect()).collect();
                labelled(&rows, &labels)
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_verdict_is_proved(samples in degenerate(), bias in prop::bool::weighted(0.8)) {
        let verdict = proved(&samples, bias);
        prop_assert_eq!(proved(&as_sparse(&samples), bias).is_separable(), verdict.is_separable());
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn tampered_proofs_are_rejected(samples in degenerate(), choice in 0..100usize) {
        let mut verdict = check(&samples).unwrap();
        match &mut verdict {
            Verdict::Separable(separator) => {
                separator.weights.iter_mut().for_each(|weight| *weight = &*weight * &Decimal::of(-((choice % 2) as f64)));
            }
            Verdict::NotSeparable(witness) => {
                let at = choice % witness.rows.len();
                match choice % 5 {
                    0 => witness.multipliers[at] = 987_654_321.into(),
                    1 => witness.weights[at] = witness.weights[at].next_up(),
                    2 => witness.point[0] = witness.point[0].next_up(),
                    3 => witness.rows[at] = samples.rows(),
                    _ => drop((witness.rows.remove(at), witness.multipliers.remove(at))),
                }
            }
        }
        prop_assert!(!verify(&samples, 0, Question::default(), &verdict));
    }

    #[test]
    fn the_widest_margin_is_not_beaten(samples in degenerate(), bias: bool) {
        let found = widest(&samples, 0, Question { bias, degree: 1 }, None).unwrap();
        let verdict = proved(&samples, bias);
        prop_assert_eq!(found.is_some(), verdict.is_separable());
        if let (Some(widest), Verdict::Separable(other)) = (found, verdict) {
            let ys = signed_samples(&samples, bias);
            // The inverse square of the distance to the nearest row.
            let narrowness = |weights: &[Decimal]| {
                let weights: Vec<_> = weights.iter().map(|w| fraction(&w.to_string())).collect();
                let nearest = ys.iter().map(|y| dot(&weights, y)).min().unwrap();
                assert!(nearest > RBig::ZERO);
                dot(&weights[bias.into()..], &weights[bias.into()..]) / (&nearest * &nearest)
            };
            let both_classes = samples.labels().contains(&0) && samples.labels().contains(&1);
            let (ours, theirs) = (narrowness(&widest.separator.weights), narrowness(&other.weights));
            prop_assert!(!both_classes || ours <= theirs * RBig::of(1.00001));
        }
    }
}

#[test]
fn training_ends_with_the_verdict() {
    for seed in 0..60 {
        let samples = cloud(seed, 30 + 5 * seed as usize, 2 + seed as usize % 9, 2, 0.02);
        let run = train(&samples, &Options::default()).unwrap();
        match proved(&samples, true) {
            Verdict::Separable(_) => {
                assert_eq!((run.outcome, run.model.errors(&samples)), (Outcome::Separated, Ok(0)))
            }
            Verdict::NotSeparable(witness) => {
                assert_eq!((run.outcome, run.witness()), (Outcome::NotSeparable, Some(&witness)));
                assert!(run.errors <= 1 + samples.rows() / 15, "{} errors", run.errors);
            }
        }
    }
}

#[test]
fn xor_has_a_witness_and_the_fewest_errors() {
    let run = train(&xor(), &Options::default()).unwrap();
    let witness = run.witness().unwrap();
    assert_eq!(
        (&witness.rows[..], witness.fractions()),
        (&[0, 1, 2, 3][..], vec!["1/2".to_string(); 4])
    );
    assert_eq!(
        (run.errors, run.finished_by, run.parts[0].source),
        (1, Finisher::Solver, Source::Solver)
    );
}

#[test]
fn decimals_mean_what_they_print_as() {
    assert!(
        !proved(&labelled(&[[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], &[0, 1, 0]), true).is_separable()
    );
    assert!(proved(&labelled(&[[0.3], [0.1 + 0.2]], &[0, 1]), true).is_separable());
    assert!(
        proved(&labelled(&[[5e-324], [1e-323], [f64::MAX], [f64::MIN]], &[0, 1, 1, 0]), true)
            .is_separable()
    );
}

#[test]
fn the_solver_finishes_what_the_rule_cannot() {
    let samples = labelled(&[[0.], [1.], [1.000000000001], [2.]], &[0, 0, 1, 1]);
    for margin in [0.0, 1e6] {
        let run = train(&samples, &Options { margin, ..Options::default() }).unwrap();
        assert_eq!((run.outcome, run.finished_by), (Outcome::Separated, Finisher::Solver));
        let weights: Vec<_> = run.weights().iter().map(|&w| RBig::of(w)).collect();
        assert!(signed_samples(&samples, true).iter().all(|y| dot(&weights, y) > RBig::of(margin)));
    }
}

#[test]
fn identical_rows_are_the_preferred_witness() {
    let samples = cloud(3, 200, 4, 2, 0.3);
    let (mut rows, mut labels) = (rows_of(&samples), samples.labels().to_vec());
    (rows[150], labels[150]) = (rows[17].clone(), 1 - labels[17]);
    let Verdict::NotSeparable(witness) = proved(&labelled(&rows, &labels), true) else { panic!() };
    assert_eq!((witness.is_identical_pair(), witness.rows), (true, vec![17, 150]));
}

#[test]
fn larger_sets_with_repeated_and_constant_columns() {
    for (rows, columns, noise, separable) in
        [(900, 20, 0.0, true), (900, 20, 0.2, false), (15, 60, 1.0, true)]
    {
        let samples = cloud(4, rows, columns, 2, noise);
        let padded: Vec<_> =
            rows_of(&samples).iter().map(|row| [row, &row[..3], &[7.0, 0.0]].concat()).collect();
        assert_eq!(proved(&labelled(&padded, samples.labels()), true).is_separable(), separable);
    }
}

#[test]
fn hulls_that_touch_or_all_but_touch_in_many_dimensions() {
    let rows: Vec<Vec<f64>> = rows_of(&cloud(5, 300, 12, 2, 0.0));
    let mut rows: Vec<Vec<f64>> =
        rows.iter().map(|row| row.iter().map(|x| (x * 20.0).round()).collect()).collect();
    rows.retain(|row| row.iter().sum::<f64>() != 0.0);
    let mut labels: Vec<u32> =
        rows.iter().map(|row| (row.iter().sum::<f64>() > 0.0).into()).collect();
    let on_plane = |a: f64, b: f64| [&[a, b][..], &[0.0; 10]].concat();
    rows.extend([on_plane(1.0, -1.0), on_plane(-1.0, 1.0), on_plane(0.0, 0.0)]);
    labels.extend([0, 0, 1]);
    for (gap, separable) in [(0.0, false), (1e-12, true), (1e-30, true), (-1e-30, false)] {
        rows.last_mut().unwrap()[5] = gap;
        assert_eq!(proved(&labelled(&rows, &labels), true).is_separable(), separable, "{gap}");
    }
}

#[test]
fn a_million_sparse_columns() {
    let indices: Vec<u32> =
        (0..3000u32).flat_map(|row| [row % 7, 10 + row * 331, 999_999]).collect();
    let matrix = Matrix::sparse(
        (0..=3000).map(|row| 3 * row).collect::<Vec<_>>(),
        indices,
        vec![1.0; 9000],
        1_000_000,
    );
    let samples = Samples::new(matrix.unwrap(), (0..3000).map(|row| row % 2).collect(), 2).unwrap();
    assert!(check(&samples).unwrap().is_separable());
    assert_eq!(train(&samples, &Options::default()).unwrap().outcome, Outcome::Separated);
}

#[test]
fn the_mistake_bound_holds_on_fruit() {
    let widest = widest(&fruit(), 0, Question::default(), None).unwrap().unwrap();
    assert!((widest.radius - 33701f64.sqrt()).abs() < 1e-9);
    assert!(widest.mistake_bound > 87776.0);
    // The nearest points of the hulls are (80, 125) and a point between (60, 140) and (90, 150).
    assert!((widest.margin - 32.5 / 10f64.sqrt()).abs() < 1e-5, "{}", widest.margin);
    assert_eq!(widest.rows, [0, 3, 7]);
}

#[test]
fn columns_that_depend_on_others_up_to_rounding() {
    let samples = cloud(6, 1500, 6, 2, 0.1);
    let with_totals = |row: &Vec<f64>| {
        let totals =
            (1..20).map(|k| row.iter().zip(1..).map(|(x, at)| x / f64::from(at + k)).sum());
        row.iter().copied().chain(totals).collect()
    };
    let rows: Vec<Vec<f64>> = rows_of(&samples).iter().map(with_totals).collect();
    assert!(!proved(&labelled(&rows, samples.labels()), true).is_separable());
}

#[test]
fn one_enormous_row() {
    let samples = cloud(7, 1500, 25, 2, 0.0);
    let mut rows = rows_of(&samples);
    rows[5].iter_mut().for_each(|x| *x *= 1e18);
    assert!(proved(&labelled(&rows, samples.labels()), true).is_separable());
}

#[test]
fn rare_columns_that_chain_rows_together() {
    let samples = cloud(8, 400, 4, 2, 0.3);
    let mut rows: Vec<Vec<f64>> =
        rows_of(&samples).iter().map(|row| [row, &[0.0; 30][..]].concat()).collect();
    for link in 0..30 {
        rows[link][4 + link] = samples.sign(link, 0);
        rows[link + 1][4 + link] = -255.0 * samples.sign(link + 1, 0);
    }
    assert!(!proved(&labelled(&rows, samples.labels()), true).is_separable());
}

#[test]
fn a_few_wild_values_do_not_spoil_the_weights() {
    let samples = cloud(9, 600, 4, 2, 0.06);
    let mut rows = rows_of(&samples);
    (0..8).for_each(|at| rows[70 * at + 1][at % 4] = 999_999.0);
    let run = train(&labelled(&rows, samples.labels()), &Options::default()).unwrap();
    assert_eq!(run.outcome, Outcome::NotSeparable);
    assert!(run.errors < 45, "{} errors", run.errors);
}

#[test]
fn values_too_far_apart_for_any_one_scale() {
    for noise in [0.0, 0.5] {
        let samples = cloud(10, 40, 2, 2, noise);
        let mut rows = rows_of(&samples);
        rows.iter_mut().flatten().for_each(|x| *x *= 1e-200);
        rows[7].iter_mut().for_each(|x| *x = *x * 1e200 * 1e140);
        let samples = labelled(&rows, samples.labels());
        assert_eq!(proved(&samples, true).is_separable(), noise == 0.0);
        let run = train(&samples, &Options::default()).unwrap();
        assert_eq!(run.witness().is_none(), noise == 0.0);
    }
}
