//! Results as JSON. Keys and values are the same in every language.

use std::fmt;

use itertools::Itertools;
use rosenblatt::{Counts, Outcome, Part, Question, Separator, Verdict, Witness};
use rosenblatt_runner::{Check, Confusion, Data, Trial};
use rosenblatt_text::{Lang, Names};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::Narrator;
use crate::words::measures;

/// A JSON object. It prints with one key to a line.
#[derive(Debug, Clone, Default)]
pub struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    /// With one more key.
    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        self.0.push((key, to_raw_value(&value).expect("results have only strings for keys")));
        self
    }

    /// With one more key, if there is a value for it.
    pub fn with_some(self, key: &'static str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, value))
    }

    /// With the keys of another object.
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// What goes between the braces, for an object whose other keys are streamed.
    pub fn members(&self) -> impl fmt::Display {
        self.0
            .iter()
            .format_with(",\n", |(key, value), put| put(&format_args!("  \"{key}\": {value}")))
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{{\n{}\n}}", self.members())
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// Numbers in full, with no `.0` on the whole ones and no negative zero.
#[derive(Debug, Clone, Copy)]
pub struct Numbers<'a>(pub &'a [f64]);

struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(Number))
    }
}

/// One list as it is, and several as a list of lists.
pub(crate) struct Lists<T>(pub Vec<T>);

impl<T: Serialize> Serialize for Lists<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}

/// The result of `train`.
pub fn trial(data: &Data, trial: &Trial) -> Object {
    let (run, names) = (&trial.run, &data.names);
    let several = run.parts.len() > 1;
    let part = |(class, part): (usize, &Part)| {
        let object = Object::default().with("class", names.class(class));
        with_counts(
            object.with("outcome", part.outcome).with("finished_by", part.finished_by),
            part.counts,
        )
        .with("weights_from", part.source)
        .with("scale", Number(part.scale))
        .with_some("witness", part.witness.as_ref().map(|proof| witness(proof, names)))
    };
    let object = head(data, (&trial.options).into())
        .with("settings", &trial.options)
        .with("outcome", run.outcome)
        .with("finished_by", run.finished_by)
        .with("arithmetic", run.arithmetic)
        .with_some("inexact_because", run.inexact.map(|why| why.to_string()));
    let proofs = run.parts.iter().map(|part| part.witness.as_ref());
    with_counts(object, run.counts)
        .with("errors", run.errors)
        .with("weights", Lists(run.model.weights().iter().map(|list| Numbers(list)).collect()))
        .with_some("weights_from", (!several).then(|| run.parts[0].source))
        .with_some(
            "witness",
            first_witness(proofs, names).filter(|_| run.outcome == Outcome::NotSeparable),
        )
        .with_some(
            "per_class",
            several.then(|| run.parts.iter().enumerate().map(part).collect_vec()),
        )
        .with_some("test", trial.test.as_ref().map(confusion))
}

/// The result of `check`.
pub fn check(data: &Data, check: &Check) -> Object {
    let names = &data.names;
    let weights = |class: usize, found: &Separator| {
        let separator = check.widest(class).map_or(found, |widest| &widest.separator);
        let list = format!("[{}]", separator.weights.iter().join(","));
        RawValue::from_string(list).expect("a decimal prints as a JSON number")
    };
    let proof = |class: usize, verdict: &Verdict| {
        let object = Object::default().with("separable", verdict.is_separable());
        let widest = check.widest(class).map(|widest| {
            let rows = Object::default().with("rows", row_numbers(&widest.rows, names));
            measures(widest)
                .into_iter()
                .fold(rows, |all, (key, value)| all.with(key, Number(value)))
        });
        match verdict {
            Verdict::Separable(found) => {
                object.with("weights", weights(class, found)).with_some("widest", widest)
            }
            Verdict::NotSeparable(proof) => object.with("witness", witness(proof, names)),
        }
    };
    let object = head(data, check.question);
    if let [only] = &check.verdicts[..] {
        return object.and(proof(0, only));
    }
    let classes = || check.verdicts.iter().enumerate();
    let separators = classes().map(|(class, verdict)| match verdict {
        Verdict::Separable(found) => Some(weights(class, found)),
        Verdict::NotSeparable(_) => None,
    });
    let witnesses = check.verdicts.iter().map(|verdict| match verdict {
        Verdict::Separable(_) => None,
        Verdict::NotSeparable(proof) => Some(proof),
    });
    let of_class = |(class, verdict)| {
        Object::default().with("class", names.class(class)).and(proof(class, verdict))
    };
    object
        .with("separable", check.is_separable())
        .with_some("weights", separators.collect::<Option<Vec<_>>>())
        .with_some("witness", first_witness(witnesses, names))
        .with("per_class", classes().map(of_class).collect_vec())
}

/// The accuracy, and the matrix with one list for each true label.
pub fn confusion(confusion: &Confusion) -> Object {
    let matrix =
        Object::default().with("labels", &confusion.labels).with("counts", &confusion.counts);
    Object::default()
        .with("labelled_rows", confusion.rows())
        .with("accuracy", Number(confusion.accuracy()))
        .with("confusion", matrix)
}

pub(crate) fn row_numbers(rows: &[usize], names: &Names) -> Vec<usize> {
    rows.iter().map(|&row| names.row(row)).collect()
}

fn head(data: &Data, question: Question) -> Object {
    let terms =
        (question.degree > 1).then(|| Narrator::of(data, Lang::En).terms(question).factors());
    Object::default()
        .with("data", &data.name)
        .with("rows", data.samples.rows())
        .with("features", &data.names.features)
        .with_some("terms", terms)
        .with("classes", &data.names.classes)
        .with_some("notes", Some(&data.notes).filter(|notes| !notes.is_empty()))
}

fn with_counts(object: Object, counts: Counts) -> Object {
    object
        .with("updates", counts.updates)
        .with("passes", counts.passes)
        .with("checks", counts.checks)
}

/// Of several classes' witnesses the first, which then names its class.
fn first_witness<'a>(
    all: impl ExactSizeIterator<Item = Option<&'a Witness>>,
    names: &Names,
) -> Option<Object> {
    let several = all.len() > 1;
    let (class, proof) = all.enumerate().find_map(|(class, proof)| Some((class, proof?)))?;
    Some(witness(proof, names).with_some("class", several.then(|| names.class(class))))
}

fn witness(witness: &Witness, names: &Names) -> Object {
    let rivals = witness.rivals.iter().map(|&rival| names.class(rival)).collect_vec();
    Object::default()
        .with("rows", row_numbers(&witness.rows, names))
        .with("weights", Numbers(&witness.weights))
        .with("point", Numbers(&witness.point))
        .with_some("rivals", Some(rivals).filter(|rivals| !rivals.is_empty()))
        .with("multipliers", witness.multipliers.iter().map(ToString::to_string).collect_vec())
}
