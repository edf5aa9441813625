//! The accelerator against the plain loop, on data large enough for its shortcuts.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::data::matrix::Builder;
use crate::fast::FORCED;
use crate::fast::tests::instruction_sets;
use crate::rule::plan::Plan;
use crate::training::learner::{Learner, Until};
use crate::{
    Arithmetic, Counts, Decay, Keep, Matrix, Multiclass, Options, Order, Rule, Samples, check,
    train,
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
    }
    let kept = [Keep::Last, Keep::Best, Keep::Average].map(|keep| learner.kept(keep));
    (format!("{:?} {:?} {kept:?}", learner.outcome, learner.counts()), engaged)
}

type Variation = fn(&mut Options, &mut Samples<'static>);
const BOTH: Engaged = Engaged { sketch: true, anchor: true };
const SKETCH: Engaged = Engaged { sketch: true, anchor: false };

/// Each with the shortcuts that some run of it must reach, or the comparison would prove nothing.
const VARIATIONS: [(&str, Variation, Engaged); 10] = [
    ("plain", |_, _| {}, BOTH),
    ("margin", |options, _| options.margin = 1.0, BOTH),
    ("mean", |options, _| options.keep = Some(Keep::Average), BOTH),
    (
        "pocket",
        |options, _| (options.keep, options.max_updates) = (Some(Keep::Best), Some(5000)),
        BOTH,
    ),
    ("decay", |options, _| (options.decay, options.min_step) = (Some(Decay::Inverse), 0.01), BOTH),
    ("standardized", |options, _| options.standardize = true, BOTH),
    (
        "weighted",
        |_, samples| {
            let weights = (0..samples.rows()).map(|row| [0.5, 1.0, 2.0][row % 3]).collect();
            *samples = samples.clone().with_weights(weights).unwrap();
        },
        BOTH,
    ),
    (
        "subset",
        |_, samples| {
            *samples = samples
                .subset(&Vec::from_iter((0..samples.rows()).rev().filter(|row| row % 20 != 0)))
                .unwrap();
        },
        BOTH,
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
        for case in 0..cases {
            let (columns, noise) =
                ([20, 9, 40, 20][case % 4], [0.0, 0.0, 0.002, 0.0, 0.03][case % 5]);
            let classes = if expected == BOTH { 2 + case % 3 / 2 } else { 3 };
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
            ever = Engaged {
                sketch: ever.sketch | engaged.sketch,
                anchor: ever.anchor | engaged.anchor,
            };
        }
        assert_eq!(ever, expected, "{name}");
    }
}

#[test]
fn every_instruction_set_takes_the_shortcuts_to_the_same_bits() {
    let random = &mut Pcg64Mcg::seed_from_u64(7);
    let mut both_engaged = false;
    for case in 0..12 {
        let (columns, rule) = [(18, Rule::Single), (20, Rule::Single), (70, Rule::Batch)][case % 3];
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
        both_engaged |= results[0].0.1 == BOTH;
    }
    assert!(both_engaged);
}
