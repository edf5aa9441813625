//! Penalties, stopping rules, and a step that dies away.

use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::select;
use rand::RngExt;
use rosenblatt::{
    Decay, Error, Finisher, Keep, Method, Options, Order, Outcome, Penalty, Rule, Run, Samples,
    StoppedBy, Update, Watch, train, train_with,
};

use crate::sets::{as_sparse, cloud, fruit, labelled, random, rows_of, seeded, square, xor};

/// Every weight is shrunk and charged at every visit. Gives the weights, and the passes made.
fn naive(samples: &Samples, options: &Options, class: usize) -> (Vec<f64>, u64) {
    let (rows, step) = (rows_of(samples), options.step[0]);
    let (alpha, share) = match options.penalty {
        None => (0.0, 0.0),
        Some(Penalty::L1) => (options.alpha, 1.0),
        Some(Penalty::L2) => (options.alpha, 0.0),
        Some(Penalty::ElasticNet) => (options.alpha, options.l1_ratio),
    };
    let zeros = vec![0.0; samples.features()];
    let (mut bias, mut slopes, mut owed, mut costed) = (0.0, zeros.clone(), zeros.clone(), zeros);
    let (mut charged, mut best, mut stale, mut passes) = (0.0, f64::INFINITY, 0, 0);
    while Some(passes) != options.max_passes && stale < options.n_iter_no_change {
        let mut loss = 0.0;
        for (at, row) in rows.iter().enumerate() {
            let sign = samples.sign(at, class);
            let product = sign * (bias + row.iter().zip(&slopes).map(|(x, w)| x * w).sum::<f64>());
            let cost = |w: &f64| alpha * ((1.0 - share) * w * w / 2.0 + share * w.abs());
            loss += (options.margin - product).max(0.0) + costed.iter().map(cost).sum::<f64>();
            let factor = (1.0 - step * alpha * (1.0 - share)).max(0.0);
            slopes.iter_mut().chain(&mut costed).for_each(|w| *w *= factor);
            if product <= options.margin {
                bias += step * sign;
                slopes.iter_mut().zip(row).for_each(|(w, x)| *w += step * sign * x);
                costed.clone_from(&slopes);
            }
            charged += step * alpha * share;
            for (w, owed) in slopes.iter_mut().zip(&mut owed).filter(|(w, _)| **w != 0.0) {
                let paid = w.signum() * w.abs().min(charged + w.signum() * *owed);
                (*w, *owed) = (*w - paid, *owed - paid);
            }
        }
        loss /= rows.len() as f64;
        stale = if options.tol.is_some_and(|tol| loss > best - tol) { stale + 1 } else { 0 };
        (best, passes) = (best.min(loss), passes + 1);
    }
    ([vec![bias], slopes].concat(), passes)
}

fn assert_naive(run: &Run, samples: &Samples, options: &Options) {
    for (class, (part, list)) in run.parts.iter().zip(run.model.weights()).enumerate() {
        let (weights, passes) = naive(samples, options, class);
        assert_eq!(part.counts.passes, passes);
        assert!(
            list.iter().zip(&weights).all(|(a, b)| (a - b).abs() < 1e-7),
            "{list:?} {weights:?}"
        );
    }
    assert_eq!(run.errors, run.model.errors(samples).unwrap());
}

/// With about half of the values zero.
fn thinned(samples: &Samples, seed: u64) -> Samples<'static> {
    let (mut rows, mut random) = (rows_of(samples), random(seed));
    rows.iter_mut().flatten().for_each(|x| *x *= f64::from(random.random_bool(0.5)));
    labelled(&rows, samples.labels())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn dense_and_sparse_rows_make_the_naive_run(
        (seed, rows, columns, classes) in (0..999u64, 5..120usize, 1..24usize, 2..4u32),
        penalty in select(vec![None, Some(Penalty::L1), Some(Penalty::L2), Some(Penalty::ElasticNet)]),
        alpha in select(vec![0.0, 1e-4, 0.013, 0.21, 3.1]),
        tol in select(vec![None, Some(1e-3), Some(0.05)]),
        (step, margin) in (select(vec![1.0, 0.5]), select(vec![0.013, 0.71])),
    ) {
        let samples = thinned(&cloud(seed, rows, columns, classes, 0.2), seed);
        let (step, tol) = (vec![step], tol.or(penalty.is_none().then_some(0.01)));
        let options = Options { penalty, alpha, tol, step, margin, max_passes: Some(20), ..Options::default() };
        for samples in [as_sparse(&samples), samples] {
            assert_naive(&train(&samples, &options).unwrap(), &samples, &options);
        }
    }
}

#[test]
fn the_loss_is_the_same_through_every_shortcut() {
    for (columns, classes, noise) in [(8, 2, 0.0), (60, 2, 0.001), (40, 5, 0.05)] {
        let samples = cloud(3, 6000, columns, classes, noise);
        let options = Options { tol: Some(1e-3), max_passes: Some(15), ..Options::default() };
        for samples in [as_sparse(&samples), samples] {
            assert_naive(&train(&samples, &options).unwrap(), &samples, &options);
        }
    }
}

#[test]
fn early_stopping_trains_on_the_other_rows_alone() {
    for (rows, columns, classes, order) in
        [(50, 3, 3, Order::Reverse), (200, 5, 2, Order::Shuffle), (9000, 40, 2, Order::Forward)]
    {
        let samples = cloud(5, rows, columns, classes, 0.0);
        let plain = Options { order, validation_fraction: 0.2, seed: 7, ..Options::default() };
        let options = Options { early_stopping: true, n_iter_no_change: 9, ..plain.clone() };
        let mut visited = Vec::new();
        let mut note = |update: &Update| {
            visited.extend(update.mistakes.iter().copied().chain(update.passed));
            ControlFlow::Continue(())
        };
        let one_pass = Options { every_visit: true, max_passes: Some(1), ..options.clone() };
        train_with(&samples, &one_pass, Watch { on_update: Some(&mut note), ..Watch::default() })
            .unwrap();
        visited.sort_unstable();
        visited.dedup();
        assert_eq!(visited.len(), rows * 4 / 5);

        let run = train(&samples, &options).unwrap();
        assert_eq!(run.errors, run.model.errors(&samples).unwrap());
        for (class, part) in run.parts.iter().enumerate() {
            assert_eq!(part.stopped_by, Some(StoppedBy::Validation));
            let limited = Options { max_passes: Some(part.counts.passes), ..plain.clone() };
            let rest = train(&samples.subset(&visited).unwrap(), &limited).unwrap();
            assert_eq!(run.model.weights()[class], rest.model.weights()[class]);
        }
    }
}

#[test]
fn a_run_that_stops_is_called_separated_only_if_it_is() {
    for options in [
        Options { tol: Some(1e-3), ..Options::default() },
        Options { penalty: Some(Penalty::L2), ..Options::default() },
    ] {
        for (samples, outcome) in
            [(square(), Outcome::Separated), (xor(), Outcome::Fitted), (fruit(), Outcome::Fitted)]
        {
            let run = train(&samples, &options).unwrap();
            assert_eq!((run.outcome, run.parts[0].stopped_by), (outcome, Some(StoppedBy::Loss)));
            assert_eq!(run.errors == 0, outcome == Outcome::Separated);
        }
    }
    let endless =
        Options { penalty: Some(Penalty::L2), max_updates: Some(99), ..Options::default() };
    assert_eq!(train(&square(), &endless).unwrap().counts.passes, 1000);
}

#[test]
fn a_log_changes_nothing() {
    for options in [Options::default(), Options { rule: Rule::Batch, ..Options::default() }] {
        let mut logged =
            train(&square(), &Options { every_pass: true, ..options.clone() }).unwrap();
        let log = std::mem::take(&mut logged.parts[0].log);
        assert_eq!(
            (log.len() as u64, log.last().unwrap().counts),
            (logged.counts.passes, logged.counts)
        );
        assert_eq!(logged, train(&square(), &options).unwrap());
    }
}

#[test]
fn what_does_not_go_with_a_penalty_or_a_stopping_rule_is_refused_by_name() {
    let penalised = Options { penalty: Some(Penalty::L1), ..Options::default() };
    let early = Options { early_stopping: true, ..Options::default() };
    for (name, options) in [
        ("penalty", Options { rule: Rule::Batch, ..penalised.clone() }),
        ("penalty", Options { keep: Some(Keep::Average), ..penalised.clone() }),
        ("penalty", Options { method: Method::Absolute, ..penalised.clone() }),
        ("l1_ratio", Options { l1_ratio: 1.5, ..penalised.clone() }),
        ("early_stopping", Options { restart: true, ..early.clone() }),
        ("validation_fraction", early),
    ] {
        let error = train(&square(), &options).unwrap_err();
        assert!(
            matches!(error, Error::NotTaken { option, .. } | Error::BadOption { option, .. } if option == name),
            "{name}"
        );
    }
    let huge = labelled(&[[1e200], [-1e200]], &[0, 1]);
    assert!(matches!(train(&huge, &penalised), Err(Error::Overflow { .. })));
}

#[test]
fn a_step_that_has_died_away_ends_the_run() {
    let decaying =
        Options { init: vec![-5., -2., 0.], decay: Some(Decay::Exp), ..Options::default() };
    for (rule, order) in [
        (Rule::Single, Order::Forward),
        (Rule::Single, Order::Shuffle),
        (Rule::Batch, Order::Forward),
    ] {
        let options = Options { rule, order, max_passes: Some(100_000), ..decaying.clone() };
        let run = train(&square(), &options).unwrap();
        assert_eq!((run.outcome, run.parts[0].stopped_by), (Outcome::Limit, Some(StoppedBy::Step)));
        assert!(run.counts.updates < 100);
        let to_the_end =
            crate::naive::train::<f64>(&square(), &Options { max_passes: Some(900), ..options }, 0);
        assert_eq!(run.model.weights(), to_the_end.weights);
    }
    let run = train(&square(), &decaying).unwrap();
    assert_eq!((run.outcome, run.finished_by), (Outcome::Separated, Finisher::Solver));
    assert!(run.counts.updates < 100);
    // Here every pass ends where it began, with a step that is alive.
    let floored = Options { init: vec![], min_step: 1.0, max_passes: Some(500), ..decaying };
    assert_eq!(train(&xor(), &floored).unwrap().parts[0].stopped_by, None);
}
