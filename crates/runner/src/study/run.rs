//! Makes a study's runs.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use itertools::Itertools;
use rosenblatt::{OnProgress, OnUpdate, Options, Update, Watch};
use rosenblatt_text::Lang;

use crate::memory::in_batches;
use crate::record::{HeadAndTail, Recorder, Recording};
use crate::trial::in_run;
use crate::{Data, Error, Experiment, Result, Study, StudyData, Subject, Trial};

/// A study keeps this many weights, shared equally among its runs.
const MOST_WEIGHTS_KEPT: usize = 1 << 24;

/// One run of a study, about to be made.
pub struct StudyRun<'a> {
    pub experiment: &'a Experiment,
    /// A place among the study's subjects.
    pub subject: usize,
    /// The subject's data as this run sees it.
    pub data: &'a Data<'a>,
    pub options: &'a Options,
    progress: Option<OnProgress<'a>>,
    weights_allowed: usize,
}

impl Study {
    /// Reads each set of data, with paths taken from `folder`, and reaches its verdict.
    pub fn subjects(
        &self,
        folder: &Path,
        lang: Lang,
        progress: Option<OnProgress>,
    ) -> Result<Vec<Subject>> {
        let subject = |set: &StudyData| {
            let mut request = set.request_in(folder);
            request.read.prefers_chinese = lang == Lang::Zh;
            let data = request.load(None).map_err(|error| error.at_line(set.line))?;
            Subject::new(Data { name: set.name.clone(), ..data }, progress)
        };
        self.data.iter().map(subject).collect()
    }

    /// Hands every run to `make`, in parallel, and gives each experiment's results. `subjects`
    /// holds the study's data, in the same order.
    pub fn run<T: Send>(
        &self,
        subjects: &[Subject],
        progress: Option<OnProgress>,
        make: impl Fn(StudyRun) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let mut sets = Vec::new();
        for experiment in &self.experiments {
            for &subject in &experiment.data {
                let data = experiment.view(&subjects[subject].data);
                let data = data.map_err(|error| error.at_line(experiment.line))?;
                sets.push((experiment, subject, data));
            }
        }
        let runs = sets.iter().flat_map(|&(experiment, subject, ref data)| {
            experiment.runs.iter().map(move |options| (experiment, subject, data, options))
        });
        let weights_allowed = MOST_WEIGHTS_KEPT / runs.clone().count().max(1);
        let mut results = in_batches(
            runs,
            |(.., data, options)| data.memory_needed(options),
            |(experiment, subject, data, options)| {
                let made = data.for_seed(options.seed).and_then(|data| {
                    let data = &data;
                    make(StudyRun { experiment, subject, data, options, progress, weights_allowed })
                });
                made.map_err(|error| in_run(error, options).at_line(experiment.line))
            },
        );
        self.experiments.iter().map(|it| results.by_ref().take(it.size()).collect()).collect()
    }
}

impl Experiment {
    /// The data, with any folds that the experiment asks for.
    fn view<'a>(&self, data: &'a Data<'a>) -> Result<Cow<'a, Data<'a>>> {
        let Some(folds) = self.folds else { return Ok(Cow::Borrowed(data)) };
        let data = Data { folds: Some(folds), ..data.clone() };
        data.require_rows_for_folds()?;
        Ok(Cow::Owned(data))
    }
}

impl StudyRun<'_> {
    /// Trains, and gives any recordings (of the whole run, then of its zoom) and any trace.
    /// `observe` sees the updates of a run that is drawn or traced.
    pub fn train(
        &self,
        mut observe: impl FnMut(&Update),
    ) -> Result<(Trial, Vec<Recording>, Option<HeadAndTail>)> {
        let Self { experiment, data, options, progress, .. } = *self;
        let whole = (!experiment.figures.is_empty()).then_some(None);
        let ranges = whole.into_iter().chain(experiment.zoom.clone().map(Some));
        let mut recorders =
            ranges.map(|it| Recorder::new(&data.samples, options, it)).collect_vec();
        let mut trace = experiment.trace.then(HeadAndTail::default);
        let mut record = |update: &Update| {
            recorders.iter_mut().for_each(|recorder| recorder.record(update));
            if experiment.zoom.as_ref().is_none_or(|zoom| zoom.contains(&update.counts.updates)) {
                trace.iter_mut().for_each(|ends| ends.record(update));
            }
            observe(update);
            ControlFlow::Continue(())
        };
        let on_update = experiment.is_shown().then_some(&mut record as OnUpdate);
        let on_progress = progress.map(|listener| listener as OnProgress);
        let trial = Trial::run(data, options.clone(), Watch { on_update, on_progress })?;
        if trial.is_cut_short(data) {
            return Err(rosenblatt::Error::Stopped.into());
        }
        let own = data.with_own_targets(options)?;
        let recordings = recorders
            .into_iter()
            .map(|recorder| recorder.finish(&own, trial.run.clone()))
            // Of several runs, a quick one may be over before the zoom begins.
            .filter(|it| experiment.size() == 1 || !matches!(it, Err(Error::EmptyRange { .. })))
            .try_collect()?;
        let weights: usize = trial.run.model.weights().iter().map(Vec::len).sum();
        Ok((
            if weights > self.weights_allowed { trial.abridge()? } else { trial },
            recordings,
            trace,
        ))
    }
}
