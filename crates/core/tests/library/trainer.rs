//! Training that resumes, views of rows, and updates that describe themselves.

use std::ops::ControlFlow;

use dashu_ratio::RBig;
use proptest::prelude::*;
use rosenblatt::{
    Decay, Error, Keep, Model, Options, Order, Outcome, Rule, Samples, Stop, Trainer, Update,
    Watch, train, train_with,
};

use crate::naive::{self, Number};
use crate::rules::problems;
use crate::sets::{cloud, fruit, seeded, xor};

fn one_pass(trainer: &mut Trainer, samples: &Samples) -> rosenblatt::Result<rosenblatt::Run> {
    trainer.feed(samples, Stop::after_passes(1), Watch::default())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn batches_make_the_pass_over_all_their_rows((samples, options) in problems(), length in 1..4usize, decays: bool) {
        let options = Options {
            rule: Rule::Single,
            order: Order::Forward,
            restart: false,
            keep: None,
            decay: decays.then_some(Decay::Inverse),
            max_passes: Some(1),
            max_updates: None,
            ..options
        };
        let (whole, mut trainer) = (train(&samples, &options).unwrap(), Trainer::new(&options));
        let rows = Vec::from_iter(0..samples.rows());
        let runs = rows.chunks(length).map(|rows| one_pass(&mut trainer, &samples.subset(rows).unwrap()));
        prop_assert_eq!(Vec::from_iter(runs).pop().unwrap().unwrap().model, whole.model);
        let counts = trainer.counts();
        prop_assert_eq!((counts.updates, counts.checks), (whole.counts.updates, whole.counts.checks));
    }

    #[test]
    fn a_hook_stops_where_a_limit_would((samples, options) in problems(), passes in 1..6u64) {
        let options = Options { keep: options.keep.filter(|&keep| keep != Keep::Average), max_updates: None, max_passes: Some(passes), ..options };
        let mut seen = Vec::new();
        let mut hook = |pass, model: &Model| {
            seen.push(model.clone());
            if pass == passes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let run = Trainer::new(&options).feed(&samples, Stop::after_passes(99).or_when(&mut hook), Watch::default());
        let (run, limited) = (run.unwrap(), train(&samples, &options).unwrap());
        prop_assert_eq!(seen.last(), Some(&run.model));
        prop_assert_eq!(run.counts.updates, limited.counts.updates);
        prop_assert!(options.keep.is_some() || run.model == limited.model);
    }

    #[test]
    fn a_view_trains_as_a_copy_does((samples, options) in problems(), picks in prop::collection::vec(0..99usize, 1..9)) {
        let rows = Vec::from_iter(picks.iter().map(|pick| pick % samples.rows()));
        let (view, copy) = (samples.subset(&rows).unwrap(), samples.select(&rows).unwrap());
        prop_assert_eq!(view.matrix(), copy.matrix());
        let run = train(&view, &options).unwrap();
        prop_assert_eq!(run.model.scores(view.matrix()), run.model.scores(copy.matrix()));
        prop_assert_eq!(run, train(&copy, &options).unwrap());
    }

    #[test]
    fn an_update_describes_itself((samples, options) in problems()) {
        let rows = naive::augmented::<RBig>(&samples, options.bias);
        let exact = |weights: &[f64]| Vec::from_iter(weights.chunks(rows[0].len()).map(|list| Vec::from_iter(list.iter().map(|&w| RBig::of(w)))));
        let mut previous = Vec::new();
        let mut examine = |update: &Update| {
            let (standing, lines) = (update.standing(), exact(update.weights));
            let passes = |lines: &[Vec<RBig>], row: usize| naive::passes(&rows[row..=row], &samples.labels()[row..], &options, update.part, lines);
            assert_eq!(standing.mistakes, Vec::from_iter((0..rows.len()).filter(|&row| !passes(&lines, row))));
            if let [line] = &lines[..] {
                let product = |row: usize| (naive::dot(line, &rows[row]) * RBig::of(samples.sign(row, update.part))).double();
                assert_eq!(standing.products, Vec::from_iter((0..rows.len()).map(product)));
            }
            let measure = update.inspector.measure(update.part, &[update.weights])[0];
            assert!((measure.criterion - standing.criterion).abs() < 1e-9);
            if update.counts.updates > 0 {
                assert_eq!(update.before, previous);
                assert!(update.mistakes.iter().all(|&row| !passes(&exact(update.before), row)));
                assert!(update.products().all(|product| product <= options.margin));
                let after = update.before.iter().zip(update.correction()).map(|(&old, change)| (RBig::of(old) + RBig::of(change)).double());
                assert_eq!(Vec::from_iter(after), update.weights);
            }
            previous = update.weights.to_vec();
            ControlFlow::Continue(())
        };
        let options = Options { max_passes: Some(3), ..options.clone() };
        train_with(&samples, &options, Watch { on_update: Some(&mut examine), ..Watch::default() }).unwrap();
    }
}

#[test]
fn the_mean_goes_on_over_feeds() {
    let samples = cloud(1, 90, 4, 3, 0.1);
    let options = Options { keep: Some(Keep::Average), max_passes: Some(1), ..Options::default() };
    let mut trainer = Trainer::new(&options);
    let runs = [0..5, 5..6, 6..90].map(|rows| {
        one_pass(&mut trainer, &samples.subset(&Vec::from_iter(rows)).unwrap()).unwrap()
    });
    let whole = train(&samples, &options).unwrap();
    let mut pairs =
        runs[2].model.weights().iter().flatten().zip(whole.model.weights().iter().flatten());
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-12));
}

#[test]
fn a_refused_feed_leaves_the_trainer_as_it_was() {
    let mut trainer = Trainer::new(&Options::default());
    one_pass(&mut trainer, &xor()).unwrap();
    let before = format!("{trainer:?}");
    assert!(matches!(one_pass(&mut trainer, &cloud(0, 5, 2, 3, 0.0)), Err(Error::Shape(_))));
    assert_eq!(format!("{trainer:?}"), before);

    let mut trainer = Trainer::new(&Options { standardize: true, ..Options::default() });
    let stop = Stop::after_passes(99).or_after_updates(3);
    let run = trainer.feed(&fruit(), stop, Watch::default()).unwrap();
    assert_eq!((run.outcome, run.counts.updates), (Outcome::Limit, 3));
    assert!(matches!(
        one_pass(&mut trainer, &fruit()),
        Err(Error::BadOption { option: "standardize", .. })
    ));
}
