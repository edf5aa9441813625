//! Runs a study.

use std::ops::ControlFlow;

use itertools::Itertools;
use rayon::prelude::*;
use rosenblatt::{OnProgress, OnUpdate, Options, Outcome, Update, Watch};
use rosenblatt_figures::{Figure, Figures, Kind};
use rosenblatt_runner::record::{Ends, Recorder, Trace};
use rosenblatt_runner::{Data, Experiment, Result, Study, Subject, Trial, in_run};
use rosenblatt_text::phrase::{comma_list, uncapitalized};
use rosenblatt_text::{Lang, say};

use crate::findings::{Findings, Motion};
use crate::json::{self, Object};
use crate::table::{Format, Table};
use crate::{Block, compare, settings_fact};

/// A study with all of its runs made. [`files`](Self::files) gives the page and what goes with it.
pub struct Report<'a> {
    pub(crate) study: &'a Study,
    pub(crate) subjects: &'a [Subject],
    pub(crate) lang: Lang,
    pub(crate) chapters: Vec<Chapter<'a>>,
}

/// An experiment, done.
pub(crate) struct Chapter<'a> {
    pub experiment: &'a Experiment,
    pub runs: Vec<Shown>,
    pub findings: Vec<String>,
    /// The chief finding, for the top of the page.
    pub summary: String,
}

/// One run, and all that the report shows of it.
pub(crate) struct Shown {
    /// A place in the report's subjects.
    pub subject: usize,
    pub trial: Trial,
    pub views: Vec<View>,
    pub trace: Option<Ends>,
    motion: Vec<String>,
}

/// Figures of a whole run or of its zoom, and their replay.
pub(crate) struct View {
    pub zoomed: bool,
    pub replay: String,
    pub figures: Vec<(Kind, Figure)>,
}

impl<'a> Report<'a> {
    /// Makes every run, in parallel. `subjects` holds the study's data, in the same order.
    pub fn new(
        study: &'a Study,
        subjects: &'a [Subject],
        lang: Lang,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let chapter = |experiment: &'a Experiment| {
            let jobs = experiment.data.iter().cartesian_product(&experiment.runs).collect_vec();
            let run = |(&subject, options): (&usize, _)| {
                let job = Job { experiment, subject, options, lang, progress };
                job.run(&subjects[subject].data)
                    .map_err(|error| in_run(error, options).at(format!("line {}", experiment.line)))
            };
            let runs: Vec<_> =
                jobs.into_par_iter().map(run).collect::<Vec<_>>().into_iter().try_collect()?;
            Ok(Chapter::new(experiment, runs, subjects, lang))
        };
        let chapters: Vec<Result<_>> = study.experiments.par_iter().map(chapter).collect();
        Ok(Self { study, subjects, lang, chapters: chapters.into_iter().try_collect()? })
    }

    /// Each experiment's table and findings.
    pub fn blocks(&self, format: Format) -> Vec<Block> {
        if format == Format::Csv {
            return vec![Block::Table(
                self.table(self.chapters.iter().flat_map(|it| &it.runs), format),
            )];
        }
        let blocks = |(index, chapter): (usize, &Chapter)| {
            [
                Block::Headline(format!("{}. {}", index + 1, self.title(index))),
                Block::Facts(self.setup(chapter)),
                Block::Table(self.table(&chapter.runs, format)),
                Block::List(chapter.findings.clone()),
            ]
        };
        self.chapters.iter().enumerate().flat_map(blocks).collect()
    }

    /// Each experiment's findings, and its runs as `train` gives them.
    pub fn json(&self) -> Result<Object> {
        let run = |shown: &Shown| {
            let data = self.subjects[shown.subject].data.for_seed(shown.trial.options.seed)?;
            Ok(json::trial(&data, &shown.trial))
        };
        let experiment = |(index, chapter): (usize, &Chapter)| {
            let runs = chapter.runs.iter().map(run).collect::<Result<Vec<_>>>()?;
            Ok(Object::default()
                .with("title", self.title(index))
                .with("findings", &chapter.findings)
                .with("runs", runs))
        };
        let experiments =
            self.chapters.iter().enumerate().map(experiment).collect::<Result<Vec<_>>>()?;
        Ok(Object::default().with("title", self.heading()).with("experiments", experiments))
    }

    pub(crate) fn heading(&self) -> &str {
        let title = self.study.title.get(self.lang);
        if title.is_empty() {
            self.lang.pick("A perceptron study", "感知器实验报告")
        } else {
            title
        }
    }

    pub(crate) fn title(&self, index: usize) -> String {
        match self.chapters[index].experiment.title.get(self.lang) {
            "" => say!(self.lang, "Experiment {}", "实验 {}", index + 1),
            title => title.into(),
        }
    }

    /// What an experiment's table leaves out because it never varies.
    pub(crate) fn setup(&self, chapter: &Chapter) -> Vec<(&'static str, String)> {
        let names = chapter
            .experiment
            .data
            .iter()
            .map(|&at| self.subjects[at].data.name.clone())
            .collect_vec();
        let data = (self.lang.pick("Data", "数据"), comma_list(&names, self.lang));
        [data].into_iter().chain(settings_fact(&chapter.experiment.runs, self.lang)).collect()
    }

    pub(crate) fn table<'r>(
        &self,
        runs: impl IntoIterator<Item = &'r Shown>,
        format: Format,
    ) -> Table {
        let trials = runs.into_iter().map(|run| (&self.subjects[run.subject].data, &run.trial));
        compare(&trials.collect_vec(), format, self.lang)
    }

    pub(crate) fn trace_table(&self, run: &Shown, format: Format) -> Result<Option<Table>> {
        let Some(ends) = &run.trace else { return Ok(None) };
        let data = self.subjects[run.subject].data.for_seed(run.trial.options.seed)?;
        Ok(Some(
            ends.table(
                &Trace::new(&data.samples, &data.names, &run.trial.options, self.lang),
                format,
            ),
        ))
    }
}

impl<'a> Chapter<'a> {
    fn new(experiment: &'a Experiment, runs: Vec<Shown>, subjects: &[Subject], lang: Lang) -> Self {
        let of_set = |runs: &[Shown]| {
            let (subject, trials) =
                (&subjects[runs[0].subject], runs.iter().map(|run| &run.trial).collect());
            let sentences = match runs {
                [only] if !only.motion.is_empty() => only.motion.clone(),
                _ => Findings { subject, trials, lang }.sentences(),
            };
            let name = &subject.data.name;
            let placed = |sentence: String| match experiment.data.len() {
                1 => sentence,
                _ => say!(lang, "On {name}, {}", "在 {name} 数据上，{}", uncapitalized(&sentence)),
            };
            sentences.into_iter().map(placed).collect_vec()
        };
        let sets = runs.chunk_by(|a, b| a.subject == b.subject).map(of_set).collect_vec();
        let leading = sets.iter().filter_map(|sentences| sentences.first().cloned()).take(2);
        Self {
            experiment,
            runs,
            summary: lang.paragraph(&leading.collect_vec()),
            findings: sets.concat(),
        }
    }
}

struct Job<'a> {
    experiment: &'a Experiment,
    subject: usize,
    options: &'a Options,
    lang: Lang,
    progress: Option<OnProgress<'a>>,
}

impl Job<'_> {
    fn run(&self, data: &Data) -> Result<Shown> {
        let (Experiment { figures, zoom, .. }, options) = (self.experiment, self.options);
        let data = data.for_seed(options.seed)?;
        let whole = (!figures.is_empty()).then_some((None, &figures[..]));
        let zoomed = zoom.clone().map(|range| (Some(range), &[Kind::History][..]));
        let wanted = whole.into_iter().chain(zoomed).collect_vec();

        let mut recorders = wanted
            .iter()
            .map(|(range, _)| Recorder::new(&data.samples, options, range.clone()))
            .collect_vec();
        let mut trace = self.experiment.trace.then(Ends::default);
        let follows_motion = !wanted.is_empty() && options.bias && data.samples.classes() == 2;
        let mut motion = follows_motion.then(|| Motion::new(zoom.clone()));
        let mut observe = |update: &Update| {
            recorders.iter_mut().for_each(|recorder| recorder.record(update));
            motion.iter_mut().for_each(|motion| motion.record(update));
            if zoom.as_ref().is_none_or(|range| range.contains(&update.counts.updates)) {
                trace.iter_mut().for_each(|ends| ends.record(update));
            }
            ControlFlow::Continue(())
        };
        let on_update = self.experiment.is_shown().then_some(&mut observe as OnUpdate);
        let on_progress = self.progress.map(|listener| listener as OnProgress);
        let run = rosenblatt::train_with(&data.samples, options, Watch { on_update, on_progress })?;
        if run.outcome == Outcome::Stopped {
            return Err(rosenblatt::Error::Stopped.into());
        }

        let mut views = Vec::new();
        for (recorder, (range, kinds)) in recorders.into_iter().zip(&wanted) {
            let recording = match recorder.finish(options, run.clone()) {
                // In a sweep, a quick run may be over before the zoom begins.
                Err(rosenblatt_runner::Error::EmptyRange { .. }) if self.experiment.size() > 1 => {
                    continue;
                }
                recording => recording?,
            };
            let drawn = Figures::new(&recording, &data.samples, &data.names, self.lang)?;
            let figures = kinds.iter().map(|&kind| (kind, drawn.figure(kind))).collect();
            views.push(View { zoomed: range.is_some(), replay: drawn.replay(kinds), figures });
        }
        let motion = motion.map_or(Vec::new(), |motion| motion.sentences(self.lang));
        Ok(Shown {
            subject: self.subject,
            trial: Trial::new(&data, options, run)?,
            views,
            trace,
            motion,
        })
    }
}
