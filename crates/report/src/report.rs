//! A study with its runs made, and what each shows.

use itertools::Itertools;
use rosenblatt::OnProgress;
use rosenblatt_figures::{Figure, Figures, Kind};
use rosenblatt_runner::record::{HeadAndTail, Recording, Trace};
use rosenblatt_runner::{Data, Experiment, Result, Study, StudyRun, Subject, Trial, ends_at_once};
use rosenblatt_text::phrase::{and_list, comma_list, uncapitalized};
use rosenblatt_text::{Lang, say};

use crate::findings::{Findings, Motion, Runs};
use crate::table::{Format, Table};
use crate::words::folds_fact;
use crate::{Block, Fact, Narrator, Summary, compare, settings_fact};

/// A study with all of its runs made. [`files`](Self::files) gives the page and what goes with it.
pub struct Report<'a> {
    pub(crate) study: &'a Study,
    pub(crate) subjects: &'a [Subject],
    pub(crate) lang: Lang,
    pub(crate) chapters: Vec<Chapter<'a>>,
}

/// An experiment, with its runs and what they show.
pub(crate) struct Chapter<'a> {
    pub experiment: &'a Experiment,
    pub runs: Vec<Exhibit>,
    pub findings: Vec<String>,
    /// The outcome and the chief finding, for the top of the page.
    pub summary: String,
    /// Present if the runs repeat over seeds or have folds.
    pub statistics: Option<Summary>,
}

/// One run, and all that the report shows of it.
pub(crate) struct Exhibit {
    /// A place in the report's subjects.
    pub subject: usize,
    pub trial: Trial,
    pub views: Vec<View>,
    pub trace: Option<HeadAndTail>,
    /// How it ended, in the words of `train`.
    pub ending: String,
    motion: Option<Motion>,
}

/// Figures of a whole run or of its zoom, and their replay.
pub(crate) struct View {
    pub zoomed: bool,
    pub replay: String,
    pub figures: Vec<(Kind, Figure)>,
}

impl<'a> Report<'a> {
    /// Runs the study. `subjects` holds the study's data, in the same order.
    pub fn new(
        study: &'a Study,
        subjects: &'a [Subject],
        lang: Lang,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let runs = study.run(subjects, progress, |run| Exhibit::new(&run, lang))?;
        let mut proved = vec![false; subjects.len()];
        let chapter =
            |(experiment, runs)| Chapter::new(experiment, runs, subjects, &mut proved, lang);
        let chapters = study.experiments.iter().zip(runs).map(chapter).collect();
        Ok(Self { study, subjects, lang, chapters })
    }

    /// Each experiment's table and findings.
    pub fn blocks(&self, format: Format) -> Vec<Block> {
        if format == Format::Csv {
            let runs = self.chapters.iter().flat_map(|chapter| &chapter.runs);
            return vec![Block::Table(self.table(runs, format))];
        }
        let blocks = |(index, chapter): (usize, &Chapter)| {
            let title = Block::Headline(format!("{}. {}", index + 1, self.title(index)));
            let mut blocks = vec![title, Block::Facts(self.setup(chapter))];
            blocks.extend(chapter.tables(self.table(&chapter.runs, format), format));
            blocks.extend(chapter.statistics.iter().flat_map(|it| it.histogram_blocks(format)));
            blocks.push(Block::List(chapter.findings.clone()));
            blocks
        };
        self.chapters.iter().enumerate().flat_map(blocks).collect()
    }

    pub(crate) fn heading(&self) -> &str {
        match self.study.title.get(self.lang) {
            "" => self.lang.pick("A perceptron study", "感知器实验报告"),
            title => title,
        }
    }

    pub(crate) fn title(&self, index: usize) -> String {
        match self.chapters[index].experiment.title.get(self.lang) {
            "" => say!(self.lang, "Experiment {}", "实验 {}", index + 1),
            title => title.into(),
        }
    }

    /// What an experiment's table leaves out because it never varies.
    pub(crate) fn setup(&self, chapter: &Chapter) -> Vec<Fact> {
        let (Experiment { data, runs, folds, .. }, lang) = (chapter.experiment, self.lang);
        let names = data.iter().map(|&at| self.subjects[at].data.name.clone()).collect_vec();
        let data = (lang.pick("Data", "数据"), comma_list(&names, lang));
        let settings = settings_fact(&runs[0], runs, lang);
        let folds = folds.map(|folds| folds_fact(folds, false, lang));
        [Some(data), folds, settings, self.counting(chapter)].into_iter().flatten().collect()
    }

    /// Why a run of several classes can count more updates than its limit.
    fn counting(&self, chapter: &Chapter) -> Option<Fact> {
        let is_limited = |it: &Trial| it.run.parts.len() > 1 && it.options.max_updates.is_some();
        let rule = say!(
            self.lang,
            "each class is trained against the rest with a limit of its own, and the table adds up their updates",
            "每一类分别对其余各类训练，上限按每类计；表中的修正次数是各类之和"
        );
        let label = self.lang.pick("Counts", "计数");
        chapter.runs.iter().any(|run| is_limited(&run.trial)).then_some((label, rule))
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
        let narrator = Narrator::of(&data, self.lang);
        let options = data.with_own_targets(&run.trial.options)?;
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
    /// The table of `runs` unless the means stand in for it, and any table of the means.
    pub fn tables(&self, runs: Table, format: Format) -> Vec<Block> {
        let Some(summary) = &self.statistics else { return vec![Block::Table(runs)] };
        let is_replaced = summary.replaces_runs() && !self.experiment.is_shown();
        let means = summary.has_means_to_compare().then(|| summary.table(format));
        [(!is_replaced).then_some(runs), means].into_iter().flatten().map(Block::Table).collect()
    }

    /// `proved` says of each subject whether an earlier chapter gave the proof on it.
    fn new(
        experiment: &'a Experiment,
        runs: Vec<Exhibit>,
        subjects: &[Subject],
        proved: &mut [bool],
        lang: Lang,
    ) -> Self {
        let of_set = |runs: &[Exhibit]| {
            let (at, trials) = (runs[0].subject, runs.iter().map(|run| &run.trial).collect());
            let motions = runs.iter().filter_map(|run| Some((&run.trial, run.motion.as_ref()?)));
            let all = Runs::new(&subjects[at], trials, lang);
            (subjects[at].data.name.clone(), all.findings(&motions.collect_vec(), &mut proved[at]))
        };
        let sets = runs.chunk_by(|a, b| a.subject == b.subject).map(of_set).collect_vec();
        // A finding that holds of several sets is given once, with their names.
        let placed = |of: fn(&Findings) -> &[String]| {
            let place = |finding: &String| {
                let names = sets.iter().filter(|(_, set)| of(set).contains(finding));
                let names = and_list(&names.map(|(name, _)| name.clone()).collect_vec(), lang);
                let clause = uncapitalized(finding);
                match sets.len() {
                    1 => finding.clone(),
                    _ => say!(lang, "On {names}, {clause}", "在 {names} 数据上，{clause}"),
                }
            };
            sets.iter().flat_map(|(_, set)| of(set)).unique().map(place).collect_vec()
        };
        let outcomes = placed(|set| std::slice::from_ref(&set.outcome));
        let chief = placed(|set| set.lessons.get(..1).unwrap_or_default());
        let summary = lang.paragraph(&[&outcomes, &chief[..chief.len().min(2)]].concat());
        let mut findings = [outcomes, placed(|it| &it.reasons), placed(|it| &it.lessons)].concat();
        if runs.iter().any(|run| run.trial.weights().is_none()) {
            findings.push(say!(
                lang,
                "The weights are too many to keep for every run; 'rosenblatt sweep' prints them as CSV or JSON.",
                "权值太多，未逐次保留；可用 rosenblatt sweep 以 CSV 或 JSON 输出。"
            ));
        }
        let trials = runs.iter().map(|run| (&subjects[run.subject].data, &run.trial));
        let statistics = Summary::of_study(&trials.collect_vec(), lang);
        Self { experiment, runs, findings, summary, statistics }
    }
}

impl Exhibit {
    fn new(run: &StudyRun, lang: Lang) -> Result<Self> {
        let StudyRun { experiment, subject, data: Data { samples, names, .. }, options, .. } = *run;
        let zoom = &experiment.zoom;
        let drawn = zoom.is_some() || !experiment.figures.is_empty() && experiment.runs.len() == 1;
        let mut motion =
            (drawn && Motion::suits(samples, options)).then(|| Motion::new(zoom.clone()));
        let (trial, recordings, trace) =
            run.train(|update| motion.iter_mut().for_each(|motion| motion.record(update)))?;
        let view = |recording: &Recording| {
            let zoomed = recording.ranged;
            let kinds = if zoomed { &[Kind::History] } else { &experiment.figures[..] };
            let drawn = Figures::new(recording, samples, names, lang)?;
            let figures = kinds.iter().map(|&kind| (kind, drawn.figure(kind))).collect();
            // A figure's file must say how the run ended, but the page has said so above it.
            Ok(View { zoomed, replay: drawn.without_ending().replay(kinds), figures })
        };
        let views = recordings.iter().map(view).collect::<Result<_>>()?;
        let ending = Narrator::of(run.data, lang).ending(&trial.run, options);
        Ok(Self { subject, trial, views, trace, ending, motion })
    }
}
