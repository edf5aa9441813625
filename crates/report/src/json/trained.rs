//! The result of `train`.

use rosenblatt::{
    Arithmetic, Counts, Finisher, Model, Options, Outcome, Part, Question, Source, StoppedBy,
    Tuning,
};
use rosenblatt_input::taken_options;
use rosenblatt_runner::{Confusion, CrossValidation, Data, Spread, Trial};
use rosenblatt_text::Lang;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use super::checked::{Caveats, Proof};
use super::parts::{About, Lists, Number, Numbers, Working, decimal, working};
use crate::Narrator;

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Trained<'a> {
    #[serde(flatten)]
    about: About<'a>,
    settings: Settings<'a>,
    outcome: Outcome,
    finished_by: Finisher,
    arithmetic: Arithmetic,
    inexact_because: Option<String>,
    #[serde(flatten)]
    counts: Counts,
    errors: usize,
    weights: Option<Lists<Numbers<'a>>>,
    weights_from: Option<Source>,
    alpha: Option<Lists<Numbers<'a>>>,
    bias: Option<Lists<Number>>,
    expansion: Option<Lists<Vec<Term>>>,
    working: Option<Working>,
    diverged: Option<bool>,
    stopped_by: Option<StoppedBy>,
    #[serde(flatten)]
    witness: Option<Proof<'a>>,
    #[serde(flatten)]
    caveats: Option<Caveats>,
    tuning: Option<Tuning>,
    per_class: Option<Vec<TrainedClass<'a>>>,
    test: Option<Tested<'a>>,
    cv: Option<Folded<'a>>,
}

#[derive(Serialize)]
struct Folded<'a> {
    accuracies: Numbers<'a>,
    mean: Number,
    sd: Number,
}

impl<'a> Folded<'a> {
    fn new(cv: &'a CrossValidation) -> Self {
        let Spread { mean, sd, .. } = cv.spread();
        Self { accuracies: Numbers(&cv.accuracies), mean: Number(mean), sd: Number(sd) }
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
struct TrainedClass<'a> {
    class: String,
    outcome: Outcome,
    finished_by: Finisher,
    #[serde(flatten)]
    counts: Counts,
    weights_from: Source,
    scale: Number,
    working: Option<Working>,
    #[serde(flatten)]
    witness: Option<Proof<'a>>,
}

/// The options that the method takes.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct Settings<'a> {
    init: Option<&'a [f64]>,
    #[serde(flatten)]
    pub others: serde_json::Map<String, serde_json::Value>,
}

impl<'a> Settings<'a> {
    pub fn new(options: &'a Options) -> Self {
        let init = options.takes("init").then_some(&options.init[..]);
        Self { init, others: taken_options(options) }
    }
}

/// One term of a polynomial.
#[derive(Serialize)]
struct Term {
    term: String,
    coefficient: Box<RawValue>,
}

/// Each list of a small kernel model, multiplied out.
fn expansion(data: &Data, model: &Model) -> Option<Lists<Vec<Term>>> {
    let term = |(digits, name): (String, Option<String>)| Term {
        term: name.unwrap_or("1".into()),
        coefficient: decimal(digits),
    };
    let narrator = Narrator::of(data, Lang::En);
    let list = |list| Some(narrator.expansion(model, list)?.into_iter().map(term).collect());
    (0..model.weights().len()).map(list).collect::<Option<_>>().map(Lists)
}

impl<'a> Trained<'a> {
    pub fn new(data: &'a Data, trial: &'a Trial) -> Self {
        let (run, names, weights) = (&trial.run, &data.names, trial.weights());
        let several = run.parts.len() > 1;
        let witness = |part: &'a Part| weights.and(part.witness.as_ref());
        let of_class = |(class, part): (usize, &'a Part)| TrainedClass {
            class: names.class(class),
            outcome: part.outcome,
            finished_by: part.finished_by,
            counts: part.counts,
            weights_from: part.source,
            scale: Number(part.scale),
            working: working(&part.working),
            witness: witness(part).map(|proof| Proof::new(proof, None, names)),
        };
        let options = trial.resolved();
        let has_alpha = run.parts.iter().all(|part| part.alpha.len() == data.samples.rows());
        let dual = weights.filter(|_| has_alpha);
        let bias = |list: &Vec<f64>| Number(if options.bias { list[0] } else { 0.0 });
        let question = if options.weighs_rows() { Question::default() } else { options.into() };
        Self {
            about: About::new(data, weights.map(|_| question)),
            settings: Settings::new(options),
            alpha: dual.map(|_| Lists(run.parts.iter().map(|part| Numbers(&part.alpha)).collect())),
            bias: dual.map(|lists| Lists(lists.iter().map(bias).collect())),
            expansion: expansion(data, &run.model),
            working: working(&run.parts[0].working).filter(|_| !several),
            diverged: run.parts.iter().any(|part| part.diverged).then_some(true),
            stopped_by: run.parts.iter().find_map(|part| part.stopped_by),
            outcome: run.outcome,
            finished_by: run.finished_by,
            arithmetic: run.arithmetic,
            inexact_because: run.inexact.map(|why| why.to_string()),
            counts: run.counts,
            errors: run.errors,
            weights: weights
                .filter(|_| !options.weighs_rows())
                .map(|lists| Lists(lists.iter().map(|list| Numbers(list)).collect())),
            weights_from: (!several).then(|| run.parts[0].source),
            witness: Proof::first(run.parts.iter().map(witness), names)
                .filter(|_| run.outcome == Outcome::NotSeparable),
            caveats: weights
                .filter(|_| run.outcome == Outcome::Separated && !trial.options.weighs_rows())
                .map(|_| Caveats::new(data, 0, (&trial.options).into())),
            tuning: run.parts[0].tuning,
            per_class: several.then(|| run.parts.iter().enumerate().map(of_class).collect()),
            test: trial.test.as_ref().map(Tested::new),
            cv: trial.cv.as_ref().map(Folded::new),
        }
    }
}

/// The accuracy, and the matrix with one list for each true label.
#[derive(Serialize)]
pub struct Tested<'a> {
    labelled_rows: u64,
    accuracy: Number,
    confusion: &'a Confusion,
}

impl<'a> Tested<'a> {
    pub fn new(confusion: &'a Confusion) -> Self {
        Self { labelled_rows: confusion.rows(), accuracy: Number(confusion.accuracy()), confusion }
    }
}
