//! The accelerator against the plain loop, on data large enough for its shortcuts.

use std::ops::ControlFlow;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::data::matrix::Builder;
use crate::fast::FORCED;
use crate::fast::tests::instruction_sets;
use crate::rule::plan::Plan;
use crate::training::learner::{Abreast, Learner, Until};
use crate::training::side_by_side::advance;
use crate::watch::Pulse;
use crate::{
    Arithmetic, Counts, Decay, Keep, Matrix, Multiclass, Options, Order, Rule, Samples, Update,
    Watch, check, train, train_with,
};

fn pick<T: Copy>(random: &mut Pcg64Mcg, choices: &[T]) -> T {
    *choices.choose(random).unwrap()
}

/// Rows labelled by hidden scores. Coarse grids make ties and tiny margins.
fn cloud(random: &mut Pcg64Mcg, columns: usize, classes: usize, noise: f64) -> Samples<'static> {
    let (grid, offset) =
        (pick(random, &[None, Some(3.0), Some(100.0)]), pick(random, &[0., 0., 1.]));
    let scale = pick(random, &[1.0, 1.0, 0.5, 1e-20, 1e20]);
    let mut draw = |count| Vec::from_iter((0..count).map(|_| random.random_range(-1.0..1.0f64)));
    let (hidden, values) = (draw(classes * columns), draw(45_000 / columns.min(20) * columns));
    let label = |row: &[f64]| {
        let score = |class: &usize| {
            row.iter().zip(&hidden[class * columns..]).map(|(x, w)| x * w).sum::<f64>()
        };
        let best = (0..classes).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
        (if random.random_bool(noise) { random.random_range(0..classes) } else { best }) as u32
    };
    let labels = values.chunks(columns).map(label).collect();
    let place = |x: &f64| scale * grid.map_or(*x, |grid: f64| ((x + offset) * grid).round());
    let matrix = Matrix::dense(Vec::from_iter(values.iter().map(place)), columns).unwrap();
    Samples::new(matrix, labels, classes).unwrap()
}

/// Sparse rows have no sketch, so not even a pocket can take a shortcut on them.
fn as_sparse(samples: &Samples<'static>) -> Samples<'static> {
    let mut builder = Builder::new(samples.features(), true);
    (0..samples.rows()).for_each(|row| builder.push(samples.matrix().row(row).entries()));
    samples.with_matrix(builder.finish(None)).unwrap()
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
struct Engaged {
    sketch: bool,
    anchor: bool,
    draft: bool,
    suspects: bool,
}

impl Engaged {
    fn or(self, other: Self) -> Self {
        Self {
            sketch: self.sketch | other.sketch,
            anchor: self.anchor | other.anchor,
            draft: self.draft | other.draft,
            suspects: self.suspects | other.suspects,
        }
    }
}

/// The first part's counts, and its weights of every kind.
fn run(samples: &Samples, options: &Options, accelerated: bool) -> (String, Engaged) {
    let mut plan = Plan::new(samples, options).unwrap();
    plan.accelerated = accelerated;
    let mut learner = Learner::new(&plan, 0, Until::limits_of(options), false, Counts::default());
    let mut engaged = Engaged::default();
    for passes in 1..=options.max_passes.unwrap() {
        learner.advance(Until { passes, ..Until::NEVER }, None).unwrap();
        let accelerator = learner.engine.accelerator().unwrap();
        engaged.sketch |= accelerator.sketched.sketch.is_some();
        engaged.anchor |= accelerator.scored > 0;
        engaged.draft |= accelerator.drafting().is_some();
        engaged.suspects |= accelerator.screen.suspects.is_some();
    }
    let kept = [Keep::Last, Keep::Best, Keep::Average].map(|keep| learner.kept(keep));
    (format!("{:?} {:?} {kept:?}", learner.outcome, learner.counts()), engaged)
}

type Variation = fn(&mut Options, &mut Samples<'static>);
const SKETCH: Engaged = Engaged { sketch: true, anchor: false, draft: false, suspects: false };
const BOTH: Engaged = Engaged { anchor: true, ..SKETCH };
const DRAFT: Engaged = Engaged { draft: true, ..BOTH };
const POCKET: Engaged = Engaged { suspects: true, ..BOTH };

/// Each with the shortcuts that some run of it must reach, or the comparison would prove nothing.
const VARIATIONS: [(&str, Variation, Engaged); 10] = [
    ("plain", |_, _| {}, DRAFT),
    ("margin", |options, _| options.margin = 1.0, DRAFT),
    ("mean", |options, _| options.keep = Some(Keep::Average), DRAFT),
    (
        "pocket",
        |options, _| (options.keep, options.max_updates) = (Some(Keep::Best), Some(5000)),
        POCKET,
    ),
    ("decay", |options, _| (options.decay, options.min_step) = (Some(Decay::Inverse), 0.01), BOTH),
    ("standardized", |options, _| options.standardize = true, BOTH),
    (
        "weighted",
        |_, samples| {
            let weights = (0..samples.rows()).map(|row| [0.5, 1.0, 2.0][row % 3]).collect();
            *samples = samples.clone().with_weights(weights).unwrap();
        },
        DRAFT,
    ),
    (
        "subset",
        |_, samples| {
            *samples = samples
                .subset(&Vec::from_iter((0..samples.rows()).rev().filter(|row| row % 20 != 0)))
                .unwrap();
        },
        DRAFT,
    ),
    ("batch", |options, _| options.rule = Rule::Batch, SKETCH),
    ("one score a class", |options, _| options.multiclass = Multiclass::Top, SKETCH),
];

#[test]
fn shortcuts_never_change_a_run() {
    let random = &mut Pcg64Mcg::seed_from_u64(1958);
    let cases = 10 * std::env::var("THOROUGH").map_or(1, |times| times.parse().unwrap());
    for (name, vary, expected) in VARIATIONS {
        let mut ever = Engaged::default();
        for case in 0..cases + 40 {
            if case >= cases && ever == expected {
                break;
            }
            let (columns, noise) =
                ([20, 9, 72, 20][case % 4], [0.0, 0.03, 0.002, 0.0, 0.03][case % 5]);
            let classes = if expected.anchor { 2 + case % 3 / 2 } else { 3 };
            let mut samples = cloud(random, columns, classes, noise);
            let mut options = Options {
                order: pick(random, &[Order::Forward, Order::Reverse, Order::Shuffle]),
                arithmetic: pick(random, &[None, Some(Arithmetic::Float)]),
                bias: random.random_bool(0.7),
                max_passes: Some(30),
                ..Options::default()
            };
            vary(&mut options, &mut samples);
            let (fast, engaged) = run(&samples, &options, true);
            assert_eq!(fast, run(&as_sparse(&samples), &options, false).0, "{name}: {options:?}");
            ever = ever.or(engaged);
        }
        assert_eq!(ever, expected, "{name}");
    }
}

#[test]
fn every_instruction_set_takes_the_shortcuts_to_the_same_bits() {
    let random = &mut Pcg64Mcg::seed_from_u64(7);
    let mut both_engaged = false;
    for case in 0..12 {
        let (columns, rule) = [(18, Rule::Single), (45, Rule::Single), (70, Rule::Batch)][case % 3];
        let samples = cloud(random, columns, 2, 0.0);
        let options = Options { rule, max_passes: Some(30), ..Options::default() };
        let under = |level| {
            let pool =
                rayon::ThreadPoolBuilder::new().start_handler(move |_| FORCED.set(Some(level)));
            pool.build().unwrap().install(|| {
                let scores = train(&samples, &options).unwrap().model.scores(samples.matrix());
                (run(&samples, &options, true), scores, check(&samples).unwrap().is_separable())
            })
        };
        let results = Vec::from_iter(instruction_sets().into_iter().map(under));
        assert!(results.iter().all(|result| *result == results[0]));
        both_engaged |= results[0].0.1.sketch && results[0].0.1.anchor;
    }
    assert!(both_engaged);
}

#[test]
fn a_weighted_pocket_keeps_the_same_weights() {
    let random = &mut Pcg64Mcg::seed_from_u64(1990);
    for columns in [1, 2, 5, 17, 32, 33] {
        let all = cloud(random, columns, 2, 0.2);
        let weights = (0..300).map(|row| [0.1, 1.0, 2.7][row % 3]).collect();
        let samples = all.subset(&Vec::from_iter(0..300)).unwrap().with_weights(weights).unwrap();
        let options = Options { keep: Some(Keep::Best), max_passes: Some(9), ..Options::default() };
        let (fast, engaged) = run(&samples, &options, true);
        assert!(engaged.suspects);
        assert_eq!(fast, run(&samples, &options, false).0);
    }
}

/// Few values a row, among which a class favours some columns. Small counts make many ties.
fn texts(random: &mut Pcg64Mcg, classes: usize) -> Samples<'static> {
    let (columns, noise) = (pick(random, &[12, 300]), pick(random, &[0.0, 0.2]));
    let value: fn(&mut Pcg64Mcg) -> f64 = pick(
        random,
        &[
            |random| random.random_range(1..3).into(),
            |random| f64::from(random.random_range(-99..99)) / 10.0,
            // Exact weights soon outgrow their arithmetic.
            |random| f64::from(random.random_range(1..99)) * 1e11 + 0.5,
            |random| random.random_range(-1.0..1.0) * pick(random, &[1.0, 1e-60, 1e60]),
        ],
    );
    let labels = Vec::from_iter((0..200).map(|_| random.random_range(0..classes as u32)));
    let mut builder = Builder::new(columns, true);
    for &label in &labels {
        let mut used =
            Vec::from_iter((0..random.random_range(0..9)).map(|_| random.random_range(0..columns)));
        used.extend((!random.random_bool(noise)).then_some(label as usize % columns));
        used.sort_unstable();
        used.dedup();
        builder.push(used.into_iter().map(|column| (column, value(random))));
    }
    Samples::new(builder.finish(None), labels, classes).unwrap()
}

#[test]
fn many_classes_on_sparse_rows_make_the_run_of_the_plain_loop() {
    let random = &mut Pcg64Mcg::seed_from_u64(20);
    for case in 0..120 {
        let samples = texts(random, [3, 8, 14, 20, 41][case % 5]);
        let options = Options {
            multiclass: pick(
                random,
                &[Multiclass::Rest, Multiclass::Rest, Multiclass::Top, Multiclass::Rivals],
            ),
            order: pick(random, &[Order::Forward, Order::Reverse, Order::Shuffle]),
            keep: pick(random, &[None, Some(Keep::Average)]),
            margin: pick(random, &[0.0, 0.0, 1.0]),
            bias: random.random_bool(0.7),
            max_passes: Some(25),
            max_updates: pick(random, &[None, Some(70)]),
            ..Options::default()
        };
        let can_stop = options.multiclass == Multiclass::Rest && options.keep.is_none();
        let options = Options { tol: (can_stop && case % 2 == 0).then_some(0.01), ..options };
        let [fast, plain] = [true, false].map(|accelerated| {
            let mut plan = Plan::new(&samples, &options).unwrap();
            plan.accelerated = accelerated;
            let limit = Until::limits_of(&options);
            let learner = |part| Learner::new(&plan, part, limit, false, Counts::default());
            let mut learners = Vec::from_iter((0..plan.layout.parts).map(learner));
            let is_abreast = Abreast::new(&mut learners, Until::NEVER).is_some();
            assert_eq!(is_abreast, accelerated && learners.len() > 1);
            for passes in [2, u64::MAX] {
                advance(&mut learners, Until { passes, ..Until::NEVER }, None, &Pulse::new(None))
                    .unwrap();
            }
            let first = learners[0].engine.accelerator().unwrap();
            assert_eq!(first.sketched.panel.is_some(), learners.len() == 1);
            let state = |it: &Learner| {
                let kept = [Keep::Last, Keep::Average].map(|keep| it.kept(keep));
                (it.outcome, it.counts(), it.inexact(), kept)
            };
            Vec::from_iter(learners.iter().map(state))
        });
        assert_eq!(fast, plain, "{options:?}");

        let model = train(&samples, &options).unwrap().model;
        let dense = Vec::from_iter((0..samples.rows()).map(|row| {
            Vec::from_iter((0..samples.features()).map(|at| samples.matrix().row(row).get(at)))
        }));
        assert_eq!(
            model.predict(samples.matrix()),
            model.predict(&Matrix::from_rows(&dense).unwrap())
        );
    }
}

#[test]
fn updates_told_from_inside_a_loop_are_those_made_one_by_one() {
    let random = &mut Pcg64Mcg::seed_from_u64(3);
    for case in 0..24 {
        let all = cloud(random, [2, 20][case % 2], 2 + case % 3, [0.0, 0.1][case / 2 % 2]);
        let samples = all.subset(&Vec::from_iter(0..pick(random, &[5, 90, 2200]))).unwrap();
        let (order, multiclass) = (
            pick(random, &[Order::Forward, Order::Shuffle]),
            pick(random, &[Multiclass::Rest, Multiclass::Top]),
        );
        let last = pick(random, &[3, 500, usize::MAX]);
        // Showing every visit takes the rows one at a time.
        let [fast, slow] = [false, true].map(|every_visit| {
            let options = Options {
                order,
                multiclass,
                every_visit,
                max_passes: Some(12),
                ..Options::default()
            };
            let mut seen = Vec::new();
            let mut on_update = |it: &Update| {
                if it.passed.is_none() {
                    seen.push((
                        it.part,
                        it.counts,
                        it.mistakes.to_vec(),
                        it.before.to_vec(),
                        it.weights.to_vec(),
                    ));
                }
                if seen.len() == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let watch = Watch { on_update: Some(&mut on_update), on_progress: None };
            let run = train_with(&samples, &options, watch).unwrap();
            (seen, run.outcome, run.counts, run.model)
        });
        assert!(fast == slow, "case {case}");
    }
}
