//! Training in blocks against training in one piece.

use proptest::prelude::*;
use rosenblatt::blocks::Coordinator;
use rosenblatt::{
    Arithmetic, Decay, Error, Inexact, Keep, Options, Outcome, Result, Rule, Run, Samples, Source,
    train,
};

use crate::rules::problems;
use crate::sets::{cloud, labelled, seeded, square, xor};

fn in_blocks(samples: &Samples, options: &Options, length: usize) -> Result<Run> {
    let rows: Vec<usize> = (0..samples.rows()).collect();
    let blocks: Vec<_> = rows.chunks(length).map(|rows| samples.select(rows).unwrap()).collect();
    let mut coordinator =
        Coordinator::new(options, rows.len() as u64, samples.features(), samples.classes())?;
    while let Some(round) = coordinator.round()? {
        let replies = blocks.iter().zip(0..).map(|(block, index)| round.run(block, index));
        coordinator.combine(&replies.collect::<Result<Vec<_>>>()?)?;
    }
    coordinator.finish(coordinator.model()?.errors(samples)?)
}

fn batch(passes: u64) -> Options {
    Options { rule: Rule::Batch, max_passes: Some(passes), ..Options::default() }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_batch_rule_is_the_same_however_rows_are_split(
        (samples, options) in problems(),
        length in 1..5usize,
    ) {
        let keep = options.keep.filter(|&keep| keep != Keep::Best);
        let options = Options { rule: Rule::Batch, restart: false, keep, ..options };
        let split = in_blocks(&samples, &options, length).unwrap();
        let whole = train(&samples, &options).unwrap();
        // In blocks, a separated part returns its last weights and never their mean.
        let differs = |part: &rosenblatt::Part| {
            part.source == Source::Average
                && (part.outcome == Outcome::Separated || part.counts.passes == 0)
        };
        if !whole.parts.iter().any(differs) {
            prop_assert_eq!(split, whole);
        }
    }
}

#[test]
fn blocks_may_differ_in_decimal_places() {
    let rows = [[1.0, 2.0], [3.0, 1.0], [0.1, 0.7], [0.2, 0.3], [0.001, 1.003], [2.007, 0.009]];
    let samples = labelled(&rows, &[0, 1, 1, 0, 0, 1]);
    let options = Options { step: vec![0.1], degree: 2, ..batch(40) };
    let split = in_blocks(&samples, &options, 2).unwrap();
    assert_eq!(split.arithmetic, Arithmetic::Exact);
    assert_eq!(split, train(&samples, &options).unwrap());
}

#[test]
fn one_block_of_long_decimals_makes_the_run_float() {
    let samples = labelled(&[[1.0], [2.0], [1.0 / 3.0], [3.0]], &[0, 1, 0, 1]);
    let run = in_blocks(&samples, &batch(99), 2).unwrap();
    assert_eq!((run.outcome, run.inexact), (Outcome::Separated, Some(Inexact::LongDecimals)));
    let exact = Options { arithmetic: Some(Arithmetic::Exact), ..batch(99) };
    assert!(matches!(in_blocks(&samples, &exact, 2), Err(Error::NotExact(_))));
}

#[test]
fn a_decaying_step_follows_the_batch_updates() {
    let options = Options {
        init: vec![-5.0, -2.0, 0.0],
        step: vec![10.0],
        decay: Some(Decay::Exp),
        min_step: 0.1,
        ..batch(99)
    };
    let (split, whole) = (in_blocks(&square(), &options, 1).unwrap(), train(&square(), &options));
    assert_eq!((split.counts.updates, split.inexact), (3, Some(Inexact::Decay)));
    let mut pairs = split.weights().iter().zip(whole.as_ref().unwrap().weights());
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-12));
}

#[test]
fn rounding_does_not_fake_a_clean_pass() {
    // In doubles 0.1 + 0.2 − 0.3 is positive.
    let samples = labelled(&[[0.1, 0.2, -0.3], [-1.0, 0.0, 0.0]], &[0, 1]);
    let float = Some(Arithmetic::Float);
    let options = Options { init: vec![1.0; 3], bias: false, arithmetic: float, ..batch(9) };
    let run = in_blocks(&samples, &options, 1).unwrap();
    assert_eq!((run.outcome, run.counts.updates, run.errors), (Outcome::Separated, 1, 0));
}

#[test]
fn mixing_weighs_each_block_by_its_updates() {
    // From zero, the first block ends at (0, 1) after two updates and the second at (1, 6) after one.
    let samples = labelled(&[[2.0], [1.0], [6.0]], &[0, 1, 0]);
    let run =
        in_blocks(&samples, &Options { max_passes: Some(1), ..Options::default() }, 2).unwrap();
    assert_eq!(run.counts.updates, 3);
    assert!((run.weights()[0] - 1.0 / 3.0).abs() + (run.weights()[1] - 8.0 / 3.0).abs() < 1e-15);
}

#[test]
fn mixing_one_block_is_the_plain_rule_and_many_blocks_separate_too() {
    let samples = cloud(1, 200, 5, 2, 0.0);
    let options = Options { max_passes: Some(5000), ..Options::default() };
    assert_eq!(in_blocks(&samples, &options, 200), train(&samples, &options));
    let mixed = in_blocks(&samples, &options, 30).unwrap();
    assert_eq!((mixed.outcome, mixed.errors), (Outcome::Separated, 0));
}

#[test]
fn with_no_limit_a_run_still_ends() {
    let run = in_blocks(&xor(), &Options::default(), 3).unwrap();
    assert_eq!((run.outcome, run.counts.passes), (Outcome::Limit, 1000));
    assert_eq!(run.parts[0].source, Source::Average);
}

#[test]
fn options_that_need_all_rows_in_one_place_are_refused_by_name() {
    let default = Options::default;
    for (name, options) in [
        ("standardize", Options { standardize: true, ..batch(1) }),
        ("keep", Options { keep: Some(Keep::Best), ..batch(1) }),
        ("restart", Options { restart: true, ..default() }),
        ("decay", Options { decay: Some(Decay::Inverse), ..default() }),
        ("max_updates", Options { max_updates: Some(3), ..default() }),
        ("arithmetic", Options { arithmetic: Some(Arithmetic::Exact), ..default() }),
    ] {
        let refusal = in_blocks(&xor(), &options, 2).unwrap_err();
        assert!(matches!(refusal, Error::BadOption { option, .. } if option == name), "{refusal}");
    }
}
