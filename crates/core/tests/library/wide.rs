//! Verdicts by a bound on rounding, held to the exact ones; and tables that doubles cannot resolve.

use proptest::prelude::*;
use rand::RngExt;
use rosenblatt::{
    Matrix, Options, Outcome, Proof, Question, Samples, Verdict, check, check_for, check_with,
    train, verify,
};

use crate::sets::{as_sparse, cloud, labelled, random, rows_of, seeded};

fn quickly(samples: &Samples, question: Question) -> Verdict {
    let Question { bias, degree } = question;
    let options = Options { bias, degree, proof: Proof::Quick, ..Options::default() };
    let verdict = check_for(samples, &options, None).unwrap().remove(0);
    assert!(verify(samples, 0, question, &verdict));
    verdict
}

fn is_bounded(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::NotSeparable(witness) if !witness.is_exact())
}

/// Noisy rows of tenths, with a column of this kind added to each.
fn with_column(seed: u64, kind: usize) -> Samples<'static> {
    let samples = cloud(seed, 150, 14, 2, 0.5);
    let extend = |(at, row): (usize, &Vec<f64>)| {
        let tenths = Vec::from_iter(row.iter().map(|x| (x * 100.0).round()));
        let mut row = Vec::from_iter(tenths.iter().map(|x| x / 10.0));
        let side = samples.sign(at, 0);
        match kind {
            0 => row.push(7.5),
            1 => row.push(row[2]),
            2 => row.push((tenths[0] + tenths[1] - 3.0 * tenths[5]) / 10.0),
            3 => row.extend((0..4).map(|level| f64::from(at % 4 == level))),
            4 => row.extend([3.0 * tenths[3] / 10.0, tenths[3]]),
            5 => row.push(row[0] / 3.0 + row[1] / 7.0),
            6 => row.push(f64::from((row[0] / 3.0 + row[1] / 7.0) as f32)),
            7 => row.push(1.7e9 + at as f64),
            8 => row.push(row[4] * row[6] * 1e-33),
            9 => row.push(if at == 9 { 1e18 } else { row[0] * row[1] }),
            // From here on the label hides in the last digits.
            10 => row.push(row[2] + side * 1e-13),
            11 => row.push(if side > 0.0 { row[2].next_up() } else { row[2].next_down() }),
            12 => row.push(1e15 + side),
            _ => row.push(side * 5e-324),
        }
        row
    };
    labelled(&Vec::from_iter(rows_of(&samples).iter().enumerate().map(extend)), samples.labels())
}

#[test]
fn the_bound_copes_with_dependent_columns_and_misses_no_hidden_gap() {
    for (seed, kind) in (0..4).flat_map(|seed| (0..14).map(move |kind| (seed, kind))) {
        let samples = with_column(seed, kind);
        for form in [&samples, &as_sparse(&samples)] {
            let verdict = quickly(form, Question::default());
            assert_eq!(
                (is_bounded(&verdict), verdict.is_separable()),
                (kind < 10, kind >= 10),
                "{seed} {kind}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// About half of these are separable, and many only just.
    #[test]
    fn the_quick_verdict_is_the_exact_one(
        seed: u64, rows in 20..70usize, kind in 0..14usize, bias: bool, is_sparse: bool,
    ) {
        let samples = with_column(seed, kind).select(&Vec::from_iter(0..rows)).unwrap();
        let samples = if is_sparse { as_sparse(&samples) } else { samples };
        let question = Question { bias, degree: 1 };
        let exact = check_with(&samples, question, None).unwrap().remove(0);
        prop_assert_eq!(quickly(&samples, question).is_separable(), exact.is_separable());
    }

    /// The checker alone: a bound for some rows must fail on rows that all but equal them and are
    /// separable.
    #[test]
    fn a_bound_is_refused_for_separable_rows(seed: u64, kind in 0..3usize, gap in 3..17i32) {
        let samples = with_column(seed, kind);
        let Verdict::NotSeparable(mut witness) = quickly(&samples, Question::default()) else { return Ok(()) };
        let mut rows = rows_of(&samples);
        for (at, row) in rows.iter_mut().enumerate() {
            let nudged = row[14] + samples.sign(at, 0) * 10f64.powi(-gap);
            row[14] = if samples.sign(at, 0) > 0.0 { nudged.next_up() } else { nudged.next_down() };
        }
        let nudged = labelled(&rows, samples.labels());
        prop_assert!(check(&nudged).unwrap().is_separable());
        // The point is only a by-product, and must not be what gives the witness away.
        let positive = witness.rows.iter().zip(&witness.weights).filter(|it| samples.sign(*it.0, 0) > 0.0);
        witness.point[14] = positive.map(|(&row, weight)| weight * rows[row][14]).sum();
        prop_assert!(!verify(&nudged, 0, Question::default(), &Verdict::NotSeparable(witness)));
    }
}

#[test]
fn the_bound_goes_by_true_products() {
    let question = Question { bias: true, degree: 2 };
    let samples = cloud(1, 300, 5, 2, 0.6);
    assert!(is_bounded(&quickly(&samples, question)));
    // x₀² rounds to the same double in both classes, and a sixth feature is that double.
    let mut rows = rows_of(&samples);
    let mut labels = Vec::new();
    for row in &mut rows {
        let (x, square) = (rosenblatt::Decimal::of(row[0]), row[0] * row[0]);
        labels.push(u32::from(&x * &x < rosenblatt::Decimal::of(square)));
        row.push(square);
    }
    assert!(quickly(&labelled(&rows, &labels), question).is_separable());
}

#[test]
fn a_run_ends_with_a_bound_unless_the_exact_witness_is_cheap_or_asked_for() {
    let samples = cloud(2, 200, 30, 2, 0.6);
    for (proof, is_exact) in [(Proof::Auto, true), (Proof::Exact, true), (Proof::Quick, false)] {
        let run = train(&samples, &Options { proof, ..Options::default() }).unwrap();
        assert_eq!(run.witness().unwrap().is_exact(), is_exact);
    }
    let run = train(&cloud(2, 1500, 520, 2, 1.0), &Options::default()).unwrap();
    assert_eq!((run.outcome, run.witness().unwrap().is_exact()), (Outcome::NotSeparable, false));
}

#[test]
fn a_few_short_texts_spoil_a_wide_bag_of_words() {
    let mut random = random(3);
    let mut texts = Vec::from_iter((0..3000).map(|_| {
        let words = (0..12).map(|_| random.random_range(4..20_000u32));
        Vec::from_iter(std::collections::BTreeSet::from_iter(words))
    }));
    let mut labels = Vec::from_iter((0..3000).map(|row| row % 2));
    let bag = |texts: &[Vec<u32>], labels: &[u32]| {
        let ends = texts.iter().scan(0, |end, text| {
            *end += text.len();
            Some(*end)
        });
        let (starts, words) = (Vec::from_iter([0].into_iter().chain(ends)), texts.concat());
        let ones = vec![1.0; words.len()];
        Samples::new(Matrix::sparse(starts, words, ones, 20_000).unwrap(), labels.to_vec(), 2)
            .unwrap()
    };
    assert_eq!(
        train(&bag(&texts, &labels), &Options::default()).unwrap().outcome,
        Outcome::Separated
    );
    texts.extend([vec![0, 1], vec![2, 3], vec![0, 2], vec![1, 3]]);
    labels.extend([0, 0, 1, 1]);
    let run = train(&bag(&texts, &labels), &Options::default()).unwrap();
    assert_eq!(run.witness().unwrap().rows, [3000, 3001, 3002, 3003]);
}

#[test]
fn smooth_curves_and_narrow_bumps() {
    for (seed, narrowness, rows) in [(1, 0.1, 70), (2, 0.1, 120), (3, 100.0, 70), (4, 100.0, 120)] {
        let samples = cloud(seed, rows, 2, 2, 1.0);
        let points = rows_of(&samples);
        let bump = |a: &[f64], b: &[f64]| {
            (-narrowness * ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2))).exp()
        };
        let row = |point: &Vec<f64>| {
            Vec::from_iter(points[..40].iter().map(|centre| bump(point, centre)))
        };
        let samples = labelled(&Vec::from_iter(points.iter().map(row)), samples.labels());
        let verdict = check(&samples).unwrap();
        assert!(verify(&samples, 0, Question::default(), &verdict));
        assert_eq!(quickly(&samples, Question::default()).is_separable(), verdict.is_separable());
    }
}
