//! What is left of a run to draw.

mod scoring;

use std::ops::{ControlFlow, RangeInclusive};

use rosenblatt::{
    Matrix, OnProgress, Options, Polynomial, Run, Samples, Source, Update, Watch, Witness,
    train_with,
};
use rosenblatt_runner::record::tape::{Frame, Tape};
use rosenblatt_runner::record::{Recorder, Scheme};
use rosenblatt_text::Names;

use crate::Error;

/// A run with its samples and its updates, ready to be drawn.
#[derive(Debug)]
pub struct Recording<'a> {
    pub(crate) samples: &'a Samples<'a>,
    pub(crate) names: &'a Names,
    pub(crate) options: Options,
    pub(crate) run: Run,
    pub(crate) scheme: Scheme,
    /// What the weights multiply: the features, or their products.
    pub(crate) terms: Matrix<'a>,
    /// The factors of each term, when the degree is above 1.
    pub(crate) products: Vec<Vec<usize>>,
    /// One tape for each part that is followed.
    pub(crate) tapes: Vec<Tape>,
    /// Whether only a range of the updates was asked for.
    pub(crate) ranged: bool,
    pub(crate) window: Option<[[f64; 2]; 2]>,
    pub(crate) pinned: Option<&'a Recording<'a>>,
}

/// A frame that is drawn, and the part that it belongs to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'a> {
    pub part: usize,
    pub frame: Frame<'a>,
    /// The update just before, if the tape holds it.
    pub before: Option<Frame<'a>>,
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

impl<'a> Recording<'a> {
    /// Joins the updates to the run that they came from.
    pub fn new(
        mut recorder: Recorder,
        samples: &'a Samples<'a>,
        names: &'a Names,
        options: &Options,
        run: Run,
    ) -> Result<Self, Error> {
        if recorder.tapes.is_empty() {
            let followed = run.parts.iter().take(recorder.parts);
            let updates = followed.map(|part| part.counts.updates).max().unwrap_or(0);
            return Err(Error::EmptyRange { first: recorder.first(), updates });
        }
        let lists = run.model.weights().chunks(run.model.weights().len() / run.parts.len());
        for ((tape, part), lists) in recorder.tapes.iter_mut().zip(&run.parts).zip(lists) {
            tape.close();
            if part.source == Source::Last {
                let unscaled = || lists.iter().flatten().map(|it| it / part.scale).collect();
                tape.end_with(part.counts.updates, unscaled);
            }
        }
        let (terms, products) = match options.degree {
            1 => (samples.matrix().view(), Vec::new()),
            degree => {
                let polynomial = Polynomial::new(samples.features(), degree)?;
                (polynomial.expand(samples.matrix())?, polynomial.terms())
            }
        };
        Ok(Self {
            scheme: Scheme::of(samples, options),
            samples,
            names,
            options: options.clone(),
            run,
            terms,
            products,
            tapes: recorder.tapes,
            ranged: recorder.range.is_some(),
            window: None,
            pinned: None,
        })
    }

    /// Trains, and records every update or a range of them.
    pub fn train(
        samples: &'a Samples<'a>,
        names: &'a Names,
        options: &Options,
        updates: Option<RangeInclusive<u64>>,
        on_progress: Option<OnProgress>,
    ) -> Result<Self, Error> {
        let mut recorder = Recorder::new(samples, options, updates);
        let mut on_update = |update: &Update| {
            recorder.record(update);
            ControlFlow::Continue(())
        };
        let on_progress = on_progress.map(|listener| listener as OnProgress);
        let watch = Watch { on_update: Some(&mut on_update), on_progress };
        let run = train_with(samples, options, watch)?;
        Self::new(recorder, samples, names, options, run)
    }

    /// Fixes the low and high end of each axis of a boundary figure of two features.
    pub fn with_window(self, window: [[f64; 2]; 2]) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Draws another run in grey behind this one, if both have two classes and the same weights.
    pub fn with_pinned(self, other: &'a Recording<'a>) -> Self {
        let shape =
            |of: &Recording| (of.scheme, of.samples.features(), of.options.degree, of.options.bias);
        let comparable = self.scheme == Scheme::Two && shape(&self) == shape(other);
        Self { pinned: comparable.then_some(other), ..self }
    }

    /// Adds a proof from `rosenblatt::check` to a two-class run that a limit kept from finding it,
    /// so that the figures show the hulls and the witness.
    pub fn with_witness(mut self, witness: Option<Witness>) -> Self {
        if self.scheme == Scheme::Two {
            self.run.parts[0].witness = self.run.parts[0].witness.take().or(witness);
        }
        self
    }

    /// The run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The samples that it was trained on.
    pub fn samples(&self) -> &Samples<'a> {
        self.samples
    }

    /// Their names.
    pub fn names(&self) -> &Names {
        self.names
    }

    /// How it was trained.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The frames to draw, part after part.
    pub(crate) fn steps(&self, detail: Detail) -> Vec<Step<'_>> {
        let kept: usize = self.tapes.iter().map(Tape::len).sum();
        let length =
            if kept <= detail.whole { kept } else { (detail.length / self.tapes.len()).max(2) };
        let mut steps = Vec::new();
        for (part, tape) in self.tapes.iter().enumerate() {
            let picked = tape.pick(detail.bursts, length);
            steps.extend(picked.iter().enumerate().map(|(place, &index)| {
                let before = tape.before(index);
                let follows = before.is_some() && picked[place - 1] + 1 == index;
                Step { part, frame: tape.frame(index), before, follows }
            }));
        }
        steps
    }
}
