//! The fast code's bounds on awkward numbers, and its independence of the instruction set.

use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Anchor, Coarse, Draft, FORCED, Panel, Sketch, Suspects, rounding_bound, vectorised};
use crate::model::exact::ExactScorer;
use crate::model::line::largest;
use crate::{Arithmetic, Decimal, Matrix, Options, Rule, Samples, check, train};

const ROWS: usize = 12;

/// Small integers, which make ties; near halves, which round worst; and anything; at wild scales.
fn numbers(count: usize, scales: &'static [f64]) -> impl Strategy<Value = Vec<f64>> {
    let kinds = prop_oneof![
        vec((-2..3).prop_map(f64::from), count),
        vec((0..256).prop_map(f64::from), count),
        vec((-9000..9000).prop_map(f64::from), count),
        vec((0..3).prop_map(|whole| 1000.499 + f64::from(whole)), count),
        vec(-1.0..1.0, count),
        vec(
            (-1.0..1.0, -12..12).prop_map(|(digits, power): (f64, i32)| digits * 10f64.powi(power)),
            count
        ),
    ];
    (kinds, select(scales)).prop_map(|(values, scale)| values.iter().map(|x| x * scale).collect())
}

fn samples_and_weights() -> impl Strategy<Value = (Samples<'static>, Vec<f64>)> {
    select(&[1, 3, 14, 16, 33, 100][..]).prop_flat_map(|columns| {
        let values = numbers(ROWS * columns, &[1.0, 1.0, 1.0, 0.1, 1e-25, 1e-200, 1e17]);
        let weights = numbers(columns + 1, &[1.0, 1.0, 0.1, 1e-160, 1e-310, 1e150]);
        (values, vec(0..2u32, ROWS), weights).prop_map(move |(values, labels, weights)| {
            (Samples::new(Matrix::dense(values, columns).unwrap(), labels, 2).unwrap(), weights)
        })
    })
}

pub(crate) fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let others: [Option<Level>; 0] = [];
    [Level::baseline(), best].into_iter().chain(others.into_iter().flatten()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1958),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_sketch_errs_no_more_than_it_says((samples, weights) in samples_and_weights()) {
        let matrix = samples.matrix();
        let sketch = Sketch::new(matrix, samples.survey).unwrap();
        let size = 1.0 + samples.survey.largest * matrix.columns() as f64;
        let doubt = rounding_bound(matrix.columns(), largest(&weights) * size);
        for row in 0..ROWS {
            let mut coarse = Coarse::default();
            let score = vectorised!(simd => {
                coarse.set(simd, weights[0], &weights[1..]);
                sketch.estimate(simd, row, &coarse)
            });
            if score.error.is_finite() {
                let miss = &ExactScorer::new(matrix).exact((weights[0], &weights[1..]), row) - &Decimal::of(score.value);
                prop_assert!(miss.to_f64().abs() <= score.error + doubt);
            }
            let mut values: Vec<f64> = matrix.row(row).entries().map(|(_, x)| x).collect();
            prop_assert!(values.iter().map(|x| x * x).sum::<f64>().sqrt() <= sketch.length(row));
            sketch.row(row).add_to(&mut values, 0, |_, integer| -integer);
            prop_assert!(!sketch.lossless || largest(&values) == 0.0);
        }
    }

    #[test]
    fn the_draft_errs_no_more_than_it_says(
        (samples, mut weights) in samples_and_weights(),
        gain in select(&[1.0, -0.3, 1e-30, 1e12][..]),
    ) {
        let matrix = samples.matrix();
        let sketch = Sketch::new(matrix, samples.survey).unwrap();
        let mut draft = Draft::new(matrix.columns());
        vectorised!(simd => draft.set(simd, &weights));
        for row in (0..3 * ROWS).map(|visit| visit % ROWS).filter(|_| !sketch.lossless) {
            let score = vectorised!(simd => draft.estimate(simd, &sketch, row));
            if score.error.is_finite() {
                let miss = &ExactScorer::new(matrix).exact((weights[0], &weights[1..]), row) - &Decimal::of(score.value);
                prop_assert!(miss.to_f64().abs() <= score.error + rounding_bound(1, weights[0].abs()));
            }
            matrix.row(row).entries().for_each(|(at, x)| weights[at + 1] += gain * x);
            vectorised!(simd => draft.add(simd, &sketch, row, gain));
        }
    }

    #[test]
    fn the_panel_errs_no_more_than_it_says(
        (samples, weights) in samples_and_weights(),
        (lines, scale) in (1..40usize, select(&[1.0, 1e-41, 1e-20][..])),
    ) {
        let lists = Vec::from_iter((0..lines).map(|line| Vec::from_iter(weights[1..].iter().map(|w| w * scale * (line as f64 - 2.5)))));
        let panel = Panel::new(&Vec::from_iter(lists.iter().map(Vec::as_slice)));
        let (columns, values): (Vec<_>, Vec<_>) = samples.matrix().row(0).entries().map(|(at, x)| (at as u32, x)).unzip();
        let mut scores = Vec::new();
        panel.estimate((&columns, &values), &columns, &mut scores);
        for (score, list) in scores.iter().zip(&lists).step_by(7).filter(|(score, _)| score.error.is_finite()) {
            let miss = &ExactScorer::new(samples.matrix()).exact((0.0, list), 0) - &Decimal::of(score.value);
            prop_assert!(miss.to_f64().abs() <= score.error);
        }
    }

    #[test]
    fn suspects_count_only_rows_that_fail((samples, weights) in samples_and_weights()) {
        let fails = |&row: &usize| {
            let score = ExactScorer::new(samples.matrix()).exact((weights[0], &weights[1..]), row);
            &score * &Decimal::of(samples.sign(row, 0)) < Decimal::of(0.0)
        };
        let failing = (0..ROWS).filter(fails).count() as f64;
        prop_assert!(!Suspects::new(&samples, 0, &weights, ROWS).reach(&weights, failing + 1.0));
    }

    #[test]
    fn the_anchor_skips_only_rows_that_pass(
        (samples, anchor) in samples_and_weights(),
        (toward, wobble) in (0..ROWS, select(&[0.0, 1e-17, 1e-9, 1e-3, 0.1, 3.0][..])),
        margin in select(&[0.0, 0.0, 1e-3, 1.0][..]),
        sketched: bool,
    ) {
        // The worst drift for a row is straight against it.
        let against = samples.matrix().row(toward).entries().map(|(_, x)| x);
        let against: Vec<f64> = [1.0].into_iter().chain(against).collect();
        let by = -wobble * samples.sign(toward, 0) * largest(&anchor) / largest(&against);
        let weights: Vec<f64> = anchor.iter().zip(against).map(|(a, y)| 7.0 * (a + by * y)).collect();
        let sketch = Sketch::new(samples.matrix(), samples.survey).filter(|_| sketched);
        if let Some(anchor) = Anchor::new(&samples, sketch.as_ref(), 0, &anchor, 1) {
            let mut kept = Vec::new();
            anchor.shortlist(&Vec::from_iter(0..ROWS as u32), true, anchor.drift(&weights, margin), &mut kept);
            for row in (0..ROWS).filter(|&row| !kept.contains(&(row as u32))) {
                let score = ExactScorer::new(samples.matrix()).exact((weights[0], &weights[1..]), row);
                prop_assert!(&score * &Decimal::of(samples.sign(row, 0)) > Decimal::of(margin));
            }
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits(
        (samples, _) in samples_and_weights(),
        rule in select(&[Rule::Single, Rule::Batch][..]),
        arithmetic in select(&[None, Some(Arithmetic::Float)][..]),
        standardize: bool,
    ) {
        let options = Options { rule, arithmetic, standardize, max_passes: Some(20), ..Options::default() };
        let results: Vec<_> = instruction_sets().into_iter().map(|level| {
            FORCED.set(Some(level));
            let run = train(&samples, &options);
            let scores = run.as_ref().ok().map(|run| run.model.scores(samples.matrix()));
            format!("{run:?} {scores:?} {:?}", check(&samples))
        }).collect();
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}
