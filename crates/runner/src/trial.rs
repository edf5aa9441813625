//! Runs with their settings, one at a time or as a sweep.

use itertools::Itertools;
use rayon::prelude::*;
use rosenblatt::{Decimal, Finisher, OnProgress, Options, Outcome, Run, Separator, Verdict, Watch};
use rosenblatt_text::number::short;
use rosenblatt_text::phrase::LONGEST_LIST;

use crate::{Confusion, Data, Error, Result, command_words};

/// One run, with the options that gave it and its result on any test rows.
#[derive(Debug, Clone)]
pub struct Trial {
    pub options: Options,
    pub run: Run,
    pub test: Option<Confusion>,
    /// Whether the weights separate the data only when written in full.
    pub delicate: bool,
}

impl Trial {
    /// Tests a finished run on the data that it was trained on.
    pub fn new(data: &Data, options: &Options, run: Run) -> Result<Self> {
        let delicate = run.outcome == Outcome::Separated && !survives_rounding(data, options, &run);
        Ok(Self { options: options.clone(), test: data.test(&run.model)?, delicate, run })
    }

    /// Whether the perceptron separated the data by itself.
    pub fn converged(&self) -> bool {
        (self.run.outcome, self.run.finished_by) == (Outcome::Separated, Finisher::Perceptron)
    }

    /// The options, with the arithmetic that the run turned out to have.
    pub fn as_run(&self) -> Options {
        Options { arithmetic: Some(self.run.arithmetic), ..self.options.clone() }
    }
}

fn survives_rounding(data: &Data, options: &Options, run: &Run) -> bool {
    let [weights] = run.model.weights() else { return false };
    if weights.len() > LONGEST_LIST {
        return false;
    }
    let rounded =
        weights.iter().map(|&weight| short(weight).parse().unwrap_or(weight)).collect_vec();
    rounded == *weights || {
        let separator = Separator { weights: rounded.into_iter().map(Decimal::of).collect() };
        rosenblatt::verify(&data.samples, 0, options.into(), &Verdict::Separable(separator))
    }
}

/// Runs every set of options in parallel, and hands each result to `keep` with the data it saw.
/// Once `progress` asks to stop, the runs not yet begun are left out.
pub fn sweep<T: Send>(
    data: &Data,
    runs: &[Options],
    progress: Option<OnProgress>,
    keep: impl Fn(&Data, Trial) -> T + Sync,
) -> Result<Vec<T>> {
    let same_seed = runs.iter().map(|options| options.seed).all_equal_value().ok();
    let shared = same_seed.map(|seed| data.for_seed(seed)).transpose()?;
    let run = |options: &Options| {
        let data = shared.as_deref().unwrap_or(data).for_seed(options.seed)?;
        let watch = Watch { on_update: None, on_progress: progress };
        let run = rosenblatt::train_with(&data.samples, options, watch);
        let run = run.map_err(|error| in_run(error.into(), options))?;
        Ok(keep(&data, Trial::new(&data, options, run)?))
    };
    let beginning = rosenblatt::Progress::Rule { part: 0, counts: Default::default() };
    let wanted = |_: &&Options| progress.is_none_or(|listen| listen(beginning).is_continue());
    // Collected whole, so that the error reported is the first whatever the threads did.
    runs.par_iter().filter(wanted).map(run).collect::<Vec<_>>().into_iter().collect()
}

pub fn in_run(error: Error, options: &Options) -> Error {
    match command_words(options) {
        words if words.is_empty() => error,
        words => error.at(format!("the run with {}", words.join(" "))),
    }
}
