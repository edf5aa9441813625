//! The result of `check`, whose proofs and caveats that of `train` has too.

use rosenblatt::{Question, Widest};
use rosenblatt_runner::{Check, Data};
use rosenblatt_text::Names;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use super::parts::{About, Lists, Number, Numbers, decimal, row_numbers};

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
    weights: Option<Lists<Vec<Box<RawValue>>>>,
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
        let weights = |class| Some(check.separator(class)?.weights.iter().map(decimal).collect());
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
pub struct Caveats {
    chance_separable: Option<Number>,
    lone_feature: Option<String>,
    lone_feature_chance: Option<Number>,
}

impl Caveats {
    pub fn new(data: &Data, class: usize, question: Question) -> Self {
        let found = rosenblatt::Caveats::of(&data.samples, class, question);
        Self {
            chance_separable: found.chance.map(Number),
            lone_feature: found.lone_feature.map(|feature| data.names.feature(feature)),
            lone_feature_chance: found.lone_chance.map(Number),
        }
    }
}

/// An exact proof has the key `witness`, and one that rests on a bound on rounding has `bound`.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Proof<'a> {
    Witness(Witness<'a>),
    Bound(Witness<'a>),
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Witness<'a> {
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
    pub fn new(witness: &'a rosenblatt::Witness, class: Option<usize>, names: &Names) -> Self {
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
    pub fn first(
        all: impl ExactSizeIterator<Item = Option<&'a rosenblatt::Witness>>,
        names: &Names,
    ) -> Option<Self> {
        let several = all.len() > 1;
        let (class, proof) = all.enumerate().find_map(|(class, proof)| Some((class, proof?)))?;
        Some(Self::new(proof, several.then_some(class), names))
    }
}
