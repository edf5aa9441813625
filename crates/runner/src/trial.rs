//! Runs with their settings, one at a time or as a sweep.

use std::borrow::Cow;

use itertools::Itertools;
use rosenblatt::{
    Decimal, Finisher, Model, OnProgress, Options, Outcome, Progress, Run, Samples, Separator,
    Verdict, Watch,
};
use rosenblatt_text::message;
use rosenblatt_text::number::short;
use rosenblatt_text::phrase::LONGEST_LIST;

use crate::memory::in_batches;
use crate::{Confusion, CrossValidation, Data, Error, Result, command_words, require_memory};

/// Makes one run, unless it cannot fit in memory.
pub fn train(samples: &Samples, options: &Options, watch: Watch) -> rosenblatt::Result<Run> {
    require_memory(samples, options)?;
    rosenblatt::train_with(samples, options, watch)
}

/// One run, with the options that gave it and its results on any test rows and folds.
#[derive(Debug, Clone)]
pub struct Trial {
    pub options: Options,
    /// See [`resolved`](Self::resolved); `None` if that is the same.
    resolved: Option<Box<Options>>,
    pub run: Run,
    pub test: Option<Confusion>,
    pub cv: Option<CrossValidation>,
    /// Whether the weights separate the data only when written in full.
    pub needs_all_digits: bool,
    /// Whether [`abridge`](Self::abridge) has cut the model short.
    abridged: bool,
}

impl Trial {
    /// Trains on the data, tests the result, and cross-validates the options.
    pub fn run(data: &Data, options: Options, watch: Watch) -> Result<Self> {
        require_memory(&data.samples, &options)?;
        let own = data.with_own_targets(&options)?;
        let resolved = match own.resolved(&data.samples)? {
            Cow::Borrowed(_) if matches!(own, Cow::Borrowed(_)) => None,
            resolved => Some(Box::new(resolved.into_owned())),
        };
        let progress = watch.on_progress;
        let run =
            rosenblatt::train_with(&data.samples, resolved.as_deref().unwrap_or(&options), watch)?;
        data.confirm(&run, &options)?;
        let needs_all_digits =
            run.outcome == Outcome::Separated && !survives_rounding(data, &options, &run);
        let test = data.test(&run.model)?;
        let cv = match run.outcome {
            Outcome::Stopped => None,
            _ => CrossValidation::of(data, &options, progress)?,
        };
        Ok(Self { options, resolved, test, cv, needs_all_digits, run, abridged: false })
    }

    /// The options with each bias first, the targets of the rows that were used, and whatever the
    /// seed or the data chose.
    pub fn resolved(&self) -> &Options {
        self.resolved.as_deref().unwrap_or(&self.options)
    }

    /// Lets go of whatever grows with the data, but for the few numbers that a table shows.
    pub fn abridge(mut self) -> Result<Self> {
        for part in &mut self.run.parts {
            part.alpha = part.alpha.iter().copied().take(LONGEST_LIST + 1).collect();
        }
        if let Some(shown) = self.run.weights().get(..=LONGEST_LIST) {
            self.run.model = Model::new(vec![shown.into()], LONGEST_LIST, &Options::default())?;
            let witnesses = self.run.parts.iter_mut().filter_map(|part| part.witness.as_mut());
            witnesses.for_each(|witness| witness.point = Vec::new());
            self.resolved.iter_mut().for_each(|resolved| resolved.init = Vec::new());
            self.abridged = true;
        }
        Ok(self)
    }

    /// Each list of weights, unless they have been let go.
    pub fn weights(&self) -> Option<&[Vec<f64>]> {
        (!self.abridged).then(|| self.run.model.weights())
    }

    /// Whether the run, or any of the folds that it was to have, was stopped.
    pub fn is_cut_short(&self, data: &Data) -> bool {
        self.run.outcome == Outcome::Stopped || data.folds.is_some() && self.cv.is_none()
    }

    /// Whether the method separated the data by itself.
    pub fn converged(&self) -> bool {
        (self.run.outcome, self.run.finished_by) == (Outcome::Separated, Finisher::Perceptron)
    }

    /// The options, with the arithmetic, step and γ that the run turned out to have.
    pub fn as_run(&self) -> Options {
        let (given, resolved) = (&self.options, self.resolved());
        let step = if given.step.is_empty() { &resolved.step } else { &given.step }.clone();
        Options {
            arithmetic: Some(self.run.arithmetic),
            step,
            gamma: resolved.gamma,
            ..given.clone()
        }
    }
}

fn survives_rounding(data: &Data, options: &Options, run: &Run) -> bool {
    let [weights] = run.model.weights() else { return false };
    if weights.len() > LONGEST_LIST || options.weighs_rows() {
        return false;
    }
    let rounded =
        weights.iter().map(|&weight| short(weight).parse().unwrap_or(weight)).collect_vec();
    rounded == *weights || {
        let separator = Separator { weights: rounded.into_iter().map(Decimal::of).collect() };
        rosenblatt::verify(&data.samples, 0, options.into(), &Verdict::Separable(separator))
    }
}

/// Runs each set of options, in parallel, and gives in order what `digest` makes of each trial and
/// the data that it saw. Once `progress` asks to stop, the runs not yet begun are left out.
pub fn sweep<T: Send>(
    data: &Data,
    runs: impl Iterator<Item = Options>,
    progress: Option<OnProgress>,
    digest: impl Fn(&Data, Trial) -> Result<T> + Sync,
) -> impl Iterator<Item = Result<T>> {
    let beginning = Progress::Rule { part: 0, counts: Default::default() };
    let wanted = move || progress.is_none_or(|listen| listen(beginning).is_continue());
    let run = move |options: Options| {
        let data = data.for_seed(options.seed)?;
        let watch = Watch { on_progress: progress, ..Watch::default() };
        let trial = Trial::run(&data, options.clone(), watch);
        digest(&data, trial.map_err(|error| in_run(error, &options))?)
    };
    let bytes = |options: &Options| data.memory_needed(options);
    let runs = runs.take_while(move |_| wanted());
    in_batches(runs, bytes, move |options| wanted().then(|| run(options))).flatten()
}

/// Says which of several runs an error arose in.
pub(crate) fn in_run(error: Error, options: &Options) -> Error {
    let mut words = command_words(options);
    // A saved model's weights, given as the start, would bury the message.
    words.iter_mut().filter(|word| word.len() > 100).for_each(|word| *word = "…".into());
    if words.is_empty() {
        error
    } else {
        error.at(message!("the run with {}", "设置为 {} 的那次训练", words.join(" ")))
    }
}
