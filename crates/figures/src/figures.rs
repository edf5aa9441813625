//! A recorded run, set beside its samples to be drawn.

use std::borrow::Cow;

use itertools::Itertools;
use rosenblatt::{Arithmetic, Inspector, Method, Model, Options, Run, Samples, Witness};
use rosenblatt_runner::ends_at_once;
use rosenblatt_runner::record::working::in_written_order;
use rosenblatt_runner::record::{KeptUpdate, Recording, Scheme, UsedColumns};
use rosenblatt_text::{Lang, Names};

use crate::Error;
use crate::draw::shorten_apart;

/// The figures of one run, in one language.
#[derive(Debug)]
pub struct Figures<'a> {
    pub(crate) recording: &'a Recording,
    pub(crate) run: &'a Run,
    pub(crate) options: &'a Options,
    pub(crate) names: &'a Names,
    /// Each class's label, short enough for a legend.
    pub(crate) class_labels: Vec<String>,
    pub(crate) lang: Lang,
    pub(crate) scheme: Scheme,
    /// The samples and the returned model, in the columns that were recorded.
    pub(crate) samples: Samples<'a>,
    pub(crate) model: Cow<'a, Model>,
    /// Scores rows under any update's weights. Under a kernel, `model` has only the rows it uses.
    pub(crate) scorer: Model,
    /// How many features there are, recorded or not.
    pub(crate) features: usize,
    pub(crate) inspector: Inspector<'a>,
    /// The proof that the first class cannot be separated by one list of weights.
    pub(crate) witness: Option<Witness>,
    pub(crate) window: Option<[[f64; 2]; 2]>,
    pub(crate) pinned: Option<Box<Figures<'a>>>,
    pub(crate) tells_ending: bool,
}

/// An update that is drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'a> {
    pub update: &'a KeptUpdate,
    /// The update just before, if it was kept.
    pub before: Option<&'a KeptUpdate>,
    /// Whether that update is also the step before this one.
    pub follows: bool,
}

/// How much of a long run is drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Detail {
    /// Up to this many steps are all drawn.
    pub whole: usize,
    /// How many bursts of consecutive updates lie between the start and the end.
    pub bursts: usize,
    /// The length of a burst in the replay.
    pub length: usize,
    /// How many numbers the zoomable history may hold.
    pub numbers: usize,
}

impl Detail {
    pub const FIGURE: Self = Self { whole: 256, bursts: 5, length: 16, numbers: 2560 };
    pub const ANIMATION: Self = Self { whole: 64, length: 8, ..Self::FIGURE };
    pub const PAGE: Self = Self { whole: 1200, bursts: 35, length: 16, numbers: 660_000 };
}

impl<'a> Figures<'a> {
    /// The figures of a recording that was made on these samples.
    pub fn new(
        recording: &'a Recording,
        samples: &'a Samples<'a>,
        names: &'a Names,
        lang: Lang,
    ) -> Result<Self, Error> {
        let Recording { run, options, .. } = recording;
        let (scheme, features) = (Scheme::of(samples, options), samples.features());
        let (samples, model) = match UsedColumns::of(samples, options) {
            Some((columns, narrow)) => (narrow, Cow::Owned(columns.narrow(&run.model, options)?)),
            None => (samples.clone(), Cow::Borrowed(&run.model)),
        };
        let inspector = Inspector::new(&samples, options)?;
        let is_exact = run.arithmetic == Arithmetic::Exact;
        let classes = Vec::from_iter((0..samples.classes()).map(|class| names.class(class)));
        Ok(Self {
            class_labels: shorten_apart(&classes, 260.0),
            scorer: inspector.model(&vec![0.0; inspector.lists() * inspector.width()])?,
            inspector: if is_exact { inspector } else { inspector.in_doubles() },
            witness: run.parts[0].witness.clone().filter(|_| scheme != Scheme::Scores),
            recording,
            run,
            options,
            names,
            lang,
            scheme,
            samples,
            model,
            features,
            window: None,
            pinned: None,
            tells_ending: true,
        })
    }

    /// Fixes the low and high end of each axis of a boundary figure of two features.
    pub fn with_window(self, window: Option<[[f64; 2]; 2]>) -> Self {
        Self { window, ..self }
    }

    /// Leaves how the run ended out of the captions and the replay, for a page that says it itself.
    pub fn without_ending(self) -> Self {
        Self { tells_ending: false, ..self }
    }

    /// Draws another run in grey behind this one, if both have two classes and the same weights.
    pub fn with_pinned(self, other: Option<Self>) -> Self {
        let shape = |of: &Self| {
            let whole = of.scheme == Scheme::Two && of.recording.columns.is_none();
            let whole = whole && !of.options.weighs_rows();
            whole.then_some((of.features, of.options.degree, of.options.bias))
        };
        let pinned = other.filter(|other| shape(other).is_some() && shape(other) == shape(&self));
        Self { pinned: pinned.map(Box::new), ..self }
    }

    /// Adds a proof from `rosenblatt::check` to a two-class run that a limit kept from finding it.
    pub fn with_witness(self, witness: Option<Witness>) -> Self {
        Self { witness: self.witness.or(witness.filter(|_| self.scheme == Scheme::Two)), ..self }
    }

    pub(crate) fn rows_of(&self, class: usize) -> impl Iterator<Item = usize> + Clone {
        self.samples.labels().iter().positions(move |&label| label as usize == class)
    }

    /// Whether the method corrects only for the rows that fail its test.
    pub(crate) fn corrects_mistakes(&self) -> bool {
        matches!(self.options.method, Method::Perceptron | Method::Absolute | Method::Relaxation)
    }

    /// Whether an update is about particular rows, which a replay can point at.
    pub(crate) fn singles_out(&self) -> bool {
        self.corrects_mistakes() || self.options.supports().row_order
    }

    /// The rows to point at in an update.
    pub(crate) fn singled_out<'u>(&self, update: &'u KeptUpdate) -> &'u [usize] {
        if self.singles_out() { &update.mistakes } else { &[] }
    }

    /// The first part's returned weights, in the form of its updates.
    pub(crate) fn returned_weights(&self) -> Vec<f64> {
        let part = &self.run.parts[0];
        let weights = self.model.weights()[..self.inspector.lists()].iter().flatten().copied();
        if !self.options.weighs_rows() {
            return weights.collect();
        }
        let signed = |(&alpha, &label): (&f64, &u32)| if label == 0 { alpha } else { -alpha };
        let rows = part.alpha.iter().zip(self.samples.labels()).map(signed);
        weights.take(self.options.bias.into()).chain(rows).collect()
    }

    /// A list that begins with the bias, in the order in which it is written.
    pub(crate) fn written<T>(&self, list: Vec<T>) -> Vec<T> {
        in_written_order(list, self.options)
    }

    /// The first and the last update of any part, in this run or the pinned one.
    pub(crate) fn extent(&self) -> [u64; 2] {
        let ends = self.recording.tapes.iter().filter_map(|tape| tape.extent);
        let ends = ends.chain(self.pinned.as_ref().map(|pinned| pinned.extent()));
        ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// The updates to draw, part after part. A fit that is made at once has none.
    pub(crate) fn steps(&self, detail: Detail) -> Vec<Step<'a>> {
        if ends_at_once(self.options) {
            return Vec::new();
        }
        // Under a kernel, every score of every frame costs a pass over the rows.
        let is_costly = self.options.weighs_rows() && self.samples.rows() > 1000;
        let detail = if is_costly { Detail::ANIMATION } else { detail };
        let tapes = &self.recording.tapes;
        let kept: usize = tapes.iter().map(|tape| tape.kept.len()).sum();
        let length = if kept <= detail.whole { kept } else { (detail.length / tapes.len()).max(2) };
        let mut steps = Vec::new();
        for tape in tapes {
            let picked = tape.pick(detail.bursts, length);
            steps.extend(picked.iter().enumerate().map(|(place, &update)| {
                let follows = place > 0 && picked[place - 1].number() + 1 == update.number();
                Step { update, before: tape.before(update), follows }
            }));
        }
        steps
    }
}
