//! A study with its runs made, and what each shows.

use itertools::Itertools;
use rosenblatt::OnProgress;
use rosenblatt_figures::{Figure, Figures, Kind};
use rosenblatt_runner::record::{HeadAndTail, Recording, Trace};
use rosenblatt_runner::{Data, Experiment, Result, Study, StudyRun, Subject, Trial, ends_at_once};
use rosenblatt_text::phrase::{comma_list, uncapitalized};
use rosenblatt_text::{Lang, say};
use serde::{Serialize, Serializer};

use crate::findings::{Findings, Motion};
use crate::json::Trained;
use crate::table::{Format, Table};
use crate::{Block, Narrator, compare, settings_fact};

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
    pub runs: Vec<Exhibit>,
    pub findings: Vec<String>,
    /// The chief finding, for the top of the page.
    pub summary: String,
}

/// One run, and all that the report shows of it.
pub(crate) struct Exhibit {
    /// A place in the report's subjects.
    pub subject: usize,
    pub trial: Trial,
    pub views: Vec<View>,
    pub trace: Option<HeadAndTail>,
    motion: Vec<String>,
}

/// Figures of a whole run or of its zoom, and their replay.
pub(crate) struct View {
    pub zoomed: bool,
    pub replay: String,
    pub figures: Vec<(Kind, Figure)>,
}

impl<'a> Report<'a> {
    /// Has the study run. `subjects` holds the study's data, in the same order.
    pub fn new(
        study: &'a Study,
        subjects: &'a [Subject],
        lang: Lang,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let runs = study.run(subjects, progress, |run| Exhibit::new(&run, lang))?;
        let chapter = |(experiment, runs)| Chapter::new(experiment, runs, subjects, lang);
        let chapters = study.experiments.iter().zip(runs).map(chapter).collect();
        Ok(Self { study, subjects, lang, chapters })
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
    pub fn json(&self) -> impl Serialize {
        let experiments = self.chapters.iter().enumerate().map(|(index, chapter)| ChapterJson {
            title: self.title(index),
            findings: &chapter.findings,
            runs: chapter
                .runs
                .iter()
                .map(|it| RunJson(&self.subjects[it.subject].data, &it.trial))
                .collect(),
        });
        ReportJson { title: self.heading(), experiments: experiments.collect() }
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
        [data]
            .into_iter()
            .chain(settings_fact(&chapter.experiment.runs[0], &chapter.experiment.runs, self.lang))
            .collect()
    }

    pub(crate) fn table<'r>(
        &self,
        runs: impl IntoIterator<Item = &'r Exhibit>,
        format: Format,
    ) -> Table {
        let trials = runs.into_iter().map(|run| (&self.subjects[run.subject].data, &run.trial));
        compare(&trials.collect_vec(), format, self.lang)
    }

    /// A traced run's working and its table. CSV has the table alone.
    pub(crate) fn trace_blocks(&self, run: &Exhibit, format: Format) -> Result<Vec<Block>> {
        let Some(ends) = &run.trace else { return Ok(Vec::new()) };
        let data = self.subjects[run.subject].data.for_seed(run.trial.options.seed)?;
        let (narrator, options) =
            (Narrator::of(&data, self.lang), data.with_own_targets(&run.trial.options)?);
        let table =
            ends.table(&Trace::new(&data.samples, &data.names, &options, self.lang), format);
        let opening = match format {
            Format::Csv => Vec::new(),
            _ if ends_at_once(&options) => return Ok(narrator.working_of(&run.trial.run, &options)),
            _ => narrator.opening(&options),
        };
        Ok([opening, vec![Block::Table(table)]].concat())
    }
}

impl<'a> Chapter<'a> {
    fn new(
        experiment: &'a Experiment,
        runs: Vec<Exhibit>,
        subjects: &[Subject],
        lang: Lang,
    ) -> Self {
        let of_set = |runs: &[Exhibit]| {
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
        let abridged = runs.iter().any(|run| run.trial.weights().is_none()).then(|| {
            say!(
                lang,
                "The weights are too many to keep for every run; 'rosenblatt sweep' prints them as CSV or JSON.",
                "权值太多，未逐次保留；可用 rosenblatt sweep 以 CSV 或 JSON 输出。"
            )
        });
        Self {
            experiment,
            runs,
            summary: lang.paragraph(&leading.collect_vec()),
            findings: sets.into_iter().flatten().chain(abridged).collect(),
        }
    }
}

impl Exhibit {
    fn new(run: &StudyRun, lang: Lang) -> Result<Self> {
        let StudyRun { experiment, subject, data: Data { samples, names, .. }, options, .. } = *run;
        let zoom = &experiment.zoom;
        let drawn = zoom.is_some() || !experiment.figures.is_empty();
        let mut motion =
            (drawn && Motion::suits(samples, options)).then(|| Motion::new(zoom.clone()));
        let (trial, recordings, trace) =
            run.train(|update| motion.iter_mut().for_each(|motion| motion.record(update)))?;
        let view = |recording: &Recording| {
            let zoomed = recording.ranged;
            let kinds = if zoomed { &[Kind::History] } else { &experiment.figures[..] };
            let drawn = Figures::new(recording, samples, names, lang)?;
            let figures = kinds.iter().map(|&kind| (kind, drawn.figure(kind))).collect();
            Ok(View { zoomed, replay: drawn.replay(kinds), figures })
        };
        let views = recordings.iter().map(view).collect::<Result<_>>()?;
        let motion = motion.map_or(Vec::new(), |motion| motion.sentences(lang));
        Ok(Self { subject, trial, views, trace, motion })
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
    title: &'a str,
    experiments: Vec<ChapterJson<'a>>,
}

#[derive(Serialize)]
struct ChapterJson<'a> {
    title: String,
    findings: &'a [String],
    runs: Vec<RunJson<'a>>,
}

/// Its rows are held out anew as it is written, so that no run keeps a split of its own.
struct RunJson<'a>(&'a Data<'a>, &'a Trial);

impl Serialize for RunJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let data = self.0.for_seed(self.1.options.seed).map_err(serde::ser::Error::custom)?;
        Trained::new(&data, self.1).serialize(serializer)
    }
}
