//! Results as JSON. Keys and values are the same in every language.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use rosenblatt::{
    Arithmetic, Counts, Finisher, Options, Outcome, Part, Question, Source, Tuning, Widest, Worked,
};
use rosenblatt_input::{LabelPlace, Note, taken_options};
use rosenblatt_runner::{
    Check, Confusion, CrossValidation, Data, Group, Spread, Trial, weighs_rows,
};
use rosenblatt_text::number::exact;
use rosenblatt_text::{Lang, Names};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use crate::{Narrator, Summary};

/// Writes an object, one key to a line.
pub fn write(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    out.write_all(b"{")?;
    write_rest(out, object)
}

/// Ends an object whose first keys have been streamed, with the keys of `object`.
pub fn write_rest(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    object.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, KeyALine(0)))?;
    out.write_all(b"\n}")
}

/// Holds the depth of the object being written. It leaves out the outermost braces.
struct KeyALine(usize);

impl serde_json::ser::Formatter for KeyALine {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.0 += 1;
        out.write_all(if self.0 > 1 { b"{" } else { b"" })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.0 -= 1;
        out.write_all(if self.0 > 0 { b"}" } else { b"" })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        write!(out, "{}{}", if first { "" } else { "," }, if self.0 > 1 { "" } else { "\n  " })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.0 > 1 { b":" } else { b": " })
    }
}

/// A number in full, with no `.0` if it is whole and no negative zero.
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}

/// A list of such numbers.
#[derive(Debug, Clone, Copy)]
pub struct Numbers<'a>(pub &'a [f64]);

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

/// The features' names, made as they are written, since there may be millions.
struct Features<'a>(&'a Data<'a>);

impl Serialize for Features<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Data { samples, names, .. } = self.0;
        serializer.collect_seq((0..samples.features()).map(|index| names.feature(index)))
    }
}

/// The keys that are about the data.
#[skip_serializing_none]
#[derive(Serialize)]
struct About<'a> {
    data: &'a str,
    rows: usize,
    features: Option<Features<'a>>,
    terms: Option<Vec<String>>,
    classes: &'a [String],
    label: Option<&'a LabelPlace>,
    notes: Option<&'a [Note]>,
}

impl<'a> About<'a> {
    /// With no question, there are no weights for names to go with.
    fn new(data: &'a Data, question: Option<Question>) -> Self {
        let curved = question.filter(|question| question.degree > 1);
        Self {
            data: &data.name,
            rows: data.samples.rows(),
            features: question.map(|_| Features(data)),
            terms: curved.map(|it| Narrator::of(data, Lang::En).terms(it).factors()),
            classes: &data.names.classes,
            label: data.label.as_ref(),
            notes: Some(&data.notes[..]).filter(|notes| !notes.is_empty()),
        }
    }
}

/// The result of `train`.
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
    stopped_by: Option<rosenblatt::StoppedBy>,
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
struct Settings<'a> {
    init: Option<&'a [f64]>,
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl<'a> Settings<'a> {
    fn new(options: &'a Options) -> Self {
        Self {
            init: options.takes("init").then_some(&options.init),
            others: taken_options(options),
        }
    }
}

/// One term of a polynomial. The coefficient may have more digits than a double.
#[derive(Serialize)]
struct Term {
    term: String,
    coefficient: Box<RawValue>,
}

/// Each piece of working as rows of text: fractions, or else decimals in full.
pub(crate) type Working = BTreeMap<String, Vec<Vec<String>>>;

pub(crate) fn working(pieces: &[Worked]) -> Option<Working> {
    let text = |it: &rosenblatt::Quantity| it.fraction.clone().unwrap_or_else(|| exact(it.value));
    let piece = |worked: &Worked| {
        (
            worked.symbol.to_string(),
            worked.rows.iter().map(|row| row.iter().map(text).collect()).collect(),
        )
    };
    (!pieces.is_empty()).then(|| pieces.iter().map(piece).collect())
}

/// Each list of a small kernel model, multiplied out.
fn expansion(data: &Data, model: &rosenblatt::Model) -> Option<Lists<Vec<Term>>> {
    let term = |(digits, name): (String, Option<String>)| Term {
        term: name.unwrap_or("1".into()),
        coefficient: RawValue::from_string(digits).expect("a decimal prints as a JSON number"),
    };
    let list = |list| {
        Some(Narrator::of(data, Lang::En).expansion(model, list)?.into_iter().map(term).collect())
    };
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
        let (options, has_alpha) =
            (trial.resolved(), run.parts.iter().all(|it| it.alpha.len() == data.samples.rows()));
        let dual = weights.filter(|_| has_alpha);
        let bias = |list: &Vec<f64>| Number(if options.bias { list[0] } else { 0.0 });
        let question = if weighs_rows(options) { Question::default() } else { options.into() };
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
                .filter(|_| !weighs_rows(options))
                .map(|lists| Lists(lists.iter().map(|list| Numbers(list)).collect())),
            weights_from: (!several).then(|| run.parts[0].source),
            witness: Proof::first(run.parts.iter().map(witness), names)
                .filter(|_| run.outcome == Outcome::NotSeparable),
            caveats: weights
                .filter(|_| run.outcome == Outcome::Separated && !weighs_rows(&trial.options))
                .map(|_| Caveats::new(data, 0, (&trial.options).into())),
            tuning: run.parts[0].tuning,
            per_class: several.then(|| run.parts.iter().enumerate().map(of_class).collect()),
            test: trial.test.as_ref().map(Tested::new),
            cv: trial.cv.as_ref().map(Folded::new),
        }
    }
}

/// The result of `sweep --summary`.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct Summarized<'a> {
    groups: Vec<Grouped<'a>>,
    best_by: Option<Lists<String>>,
    histogram: Option<Binned<'a>>,
}

#[derive(Serialize)]
struct Grouped<'a> {
    data: &'a str,
    settings: Settings<'a>,
    seeds: usize,
    separated: usize,
    #[serde(flatten)]
    spreads: BTreeMap<String, Spread>,
    best: bool,
}

#[derive(Serialize)]
struct Binned<'a> {
    measure: String,
    edges: Numbers<'a>,
    counts: &'a [Vec<u64>],
}

impl<'a> Summarized<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let (statistics, best) = (&summary.statistics, summary.best_groups());
        let measures = statistics.measures().collect_vec();
        let grouped = |(place, group): (usize, &'a Group)| {
            let mut settings = Settings::new(&group.options);
            settings.others.shift_remove("seed");
            let spreads = measures.iter().filter_map(|&it| Some((it.key(), group.spread(it)?)));
            Grouped {
                data: &group.data,
                settings,
                seeds: group.seeds.len(),
                separated: group.separated,
                spreads: spreads.collect(),
                best: best.contains(&place),
            }
        };
        let best_by = statistics.best().iter().map(|best| best.measure.key()).collect_vec();
        Self {
            groups: statistics.groups.iter().enumerate().map(grouped).collect(),
            best_by: (!best_by.is_empty()).then_some(Lists(best_by)),
            histogram: summary.histogram.as_ref().map(|it| Binned {
                measure: it.measure.key(),
                edges: Numbers(&it.edges),
                counts: &it.counts,
            }),
        }
    }
}

/// The result of `check`.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct Checked<'a> {
    #[serde(flatten)]
    about: About<'a>,
    #[serde(flatten)]
    verdict: Verdict<'a>,
    per_class: Option<Vec<Verdict<'a>>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Verdict<'a> {
    class: Option<String>,
    separable: bool,
    /// Decimals, which may have more digits than a double.
    weights: Option<Lists<Box<RawValue>>>,
    #[serde(flatten)]
    witness: Option<Proof<'a>>,
    #[serde(flatten)]
    caveats: Option<Caveats>,
    widest: Option<Margins>,
}

#[derive(Serialize)]
struct Margins {
    rows: Vec<usize>,
    margin: Number,
    radius: Number,
    gamma: Number,
    mistake_bound: Number,
}

impl<'a> Checked<'a> {
    pub fn new(data: &'a Data, check: &'a Check) -> Self {
        let (names, classes) = (&data.names, 0..check.verdicts.len());
        let weights = |class| {
            let list = format!("[{}]", check.separator(class)?.weights.iter().format(","));
            Some(RawValue::from_string(list).expect("a decimal prints as a JSON number"))
        };
        let margins = |widest: &Widest| Margins {
            rows: row_numbers(&widest.rows, names),
            margin: Number(widest.margin),
            radius: Number(widest.radius),
            gamma: Number(widest.gamma),
            mistake_bound: Number(widest.mistake_bound),
        };
        let of_class = |class| Verdict {
            class: Some(names.class(class)),
            separable: check.separator(class).is_some(),
            weights: weights(class).map(|list| Lists(vec![list])),
            witness: check.witness(class).map(|proof| Proof::new(proof, None, names)),
            caveats: None,
            widest: check.widest(class).map(margins),
        };
        let verdict = Verdict {
            class: None,
            separable: check.is_separable(),
            weights: classes.clone().map(weights).collect::<Option<_>>().map(Lists),
            witness: Proof::first(classes.clone().map(|class| check.witness(class)), names),
            caveats: check.is_separable().then(|| Caveats::new(data, 0, check.question)),
            widest: check.widest(0).filter(|_| classes.len() == 1).map(margins),
        };
        let per_class = (classes.len() > 1).then(|| classes.map(of_class).collect());
        Self { about: About::new(data, Some(check.question)), verdict, per_class }
    }
}

/// Why "separable" may say little.
#[skip_serializing_none]
#[derive(Serialize)]
struct Caveats {
    chance_separable: Option<Number>,
    lone_feature: Option<String>,
    lone_feature_chance: Option<Number>,
}

impl Caveats {
    fn new(data: &Data, class: usize, question: Question) -> Self {
        let found = rosenblatt::Caveats::of(&data.samples, class, question);
        Self {
            chance_separable: found.chance.map(Number),
            lone_feature: found.lone_feature.map(|feature| data.names.feature(feature)),
            lone_feature_chance: found.lone_chance.map(Number),
        }
    }
}

/// Each kind has a key of its own, so that `witness` is always the small, exact one.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Proof<'a> {
    Witness(Witness<'a>),
    Bound(Witness<'a>),
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Witness<'a> {
    rows: Vec<usize>,
    weights: Numbers<'a>,
    point: Numbers<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rivals: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    multipliers: Vec<String>,
    class: Option<String>,
}

impl<'a> Proof<'a> {
    fn new(witness: &'a rosenblatt::Witness, class: Option<usize>, names: &Names) -> Self {
        let kind = if witness.is_exact() { Self::Witness } else { Self::Bound };
        kind(Witness {
            rows: row_numbers(&witness.rows, names),
            weights: Numbers(&witness.weights),
            point: Numbers(&witness.point),
            rivals: witness.rivals.iter().map(|&rival| names.class(rival)).collect(),
            multipliers: witness.multipliers.iter().map(ToString::to_string).collect(),
            class: class.map(|class| names.class(class)),
        })
    }

    /// Of several classes' witnesses the first, which then names its class.
    fn first(
        all: impl ExactSizeIterator<Item = Option<&'a rosenblatt::Witness>>,
        names: &Names,
    ) -> Option<Self> {
        let several = all.len() > 1;
        let (class, proof) = all.enumerate().find_map(|(class, proof)| Some((class, proof?)))?;
        Some(Self::new(proof, several.then_some(class), names))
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

pub(crate) fn row_numbers(rows: &[usize], names: &Names) -> Vec<usize> {
    rows.iter().map(|&row| names.row(row)).collect()
}
