//! Running what the page describes, within the limits.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Instant;

use rosenblatt::{Options, Outcome, Polynomial, Progress, Question, Samples, Verdict, Witness};
use rosenblatt_figures::{Figures, Kind, blank_figure};
use rosenblatt_report::Narrator;
use rosenblatt_runner::record::Recording;
use rosenblatt_runner::{Check, Setting, command_line, describe_options};
use rosenblatt_text::{Lang, Names, say};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::page::idle;
use crate::table::{Table, within};
use crate::{Refusal, Result, limits};

/// The low and high end of each axis.
type Window = [[f64; 2]; 2];
const BLANK_WINDOW: Window = [[-5.0, 5.0]; 2];

/// All that the page's address holds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Session {
    current: Experiment,
    pinned: Option<Experiment>,
    window: Option<Window>,
    lang: Lang,
}

/// Data, by its built-in name or in full, and settings as the command spells them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Experiment {
    data: Option<String>,
    table: Option<Table>,
    settings: BTreeMap<String, String>,
}

/// An experiment that has been checked.
struct Prepared {
    table: Table,
    names: Names,
    /// None while the table is empty.
    samples: Option<Samples<'static>>,
    options: Options,
    lang: Lang,
    deadline: Instant,
}

impl Experiment {
    fn prepare(&self, lang: Lang) -> Result<Prepared> {
        let table = match &self.table {
            Some(table) => table.clone(),
            None => Table::built_in(self.data.as_deref().unwrap_or_default(), lang)?,
        };
        let (names, samples) = (table.names(), table.samples(lang)?);
        let mut options = Options::default();
        for (name, text) in &self.settings {
            Setting::named(name)?.apply(&mut options, text)?;
        }
        // The page hides a setting that has no effect, so the result must not name it.
        for name in self.settings.keys() {
            let setting = Setting::named(name)?;
            if !(setting.applies)(&options) {
                setting.set(&mut options, setting.get(&Options::default()));
            }
        }
        let terms = Polynomial::new(names.features.len(), options.degree)?.outputs();
        within(terms, limits::FEATURES, lang.pick("terms", "多项式项"), lang)?;
        Ok(Prepared {
            table,
            names,
            samples,
            options,
            lang,
            deadline: Instant::now() + limits::TIME,
        })
    }
}

impl Prepared {
    fn on_progress(&self, _: Progress) -> ControlFlow<()> {
        if Instant::now() < self.deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn too_slow(&self) -> Refusal {
        Refusal(say!(
            self.lang,
            "this run takes more than {} seconds; set a lower limit, or use `rosenblatt train`",
            "这次训练超过 {} 秒；请调低上限，或改用 `rosenblatt train`",
            limits::TIME.as_secs()
        ))
    }

    fn record(&self) -> Result<Option<Recorded<'_>>> {
        let Some(samples) = &self.samples else { return Ok(None) };
        let listener = |progress| self.on_progress(progress);
        let recording = Recording::train(samples, &self.options, None, Some(&listener))?;
        match recording.run.outcome {
            Outcome::Stopped => Err(self.too_slow()),
            _ => Ok(Some((recording, Narrator { samples, names: &self.names, lang: self.lang }))),
        }
    }

    /// The verdict, which a run with a limit does not look for.
    fn check(&self, samples: &Samples) -> Result<Check> {
        let listener = |progress| self.on_progress(progress);
        Check::new(samples, Question::from(&self.options), Some(&listener)).map_err(|error| {
            match error {
                rosenblatt_runner::Error::Core(rosenblatt::Error::Stopped) => self.too_slow(),
                other => other.into(),
            }
        })
    }
}

/// The first class that cannot be separated, with the proof.
fn witness(check: &Check) -> Option<(usize, &Witness)> {
    check.verdicts.iter().enumerate().find_map(|(class, verdict)| match verdict {
        Verdict::NotSeparable(witness) => Some((class, witness)),
        Verdict::Separable(_) => None,
    })
}

/// A run, and the words for its samples.
type Recorded<'a> = (Recording, Narrator<'a>);

fn figures_of<'a>((recording, narrator): &'a Recorded) -> Result<Figures<'a>> {
    Ok(Figures::new(recording, narrator.samples, narrator.names, narrator.lang)?)
}

/// A run in words, to set beside another.
fn summary((Recording { run, options, .. }, narrator): &Recorded) -> Value {
    json!({
        "settings": describe_options(options, narrator.lang),
        "outcome": narrator.outcome(run, options),
        "counts": narrator.counts(run),
        "rule": narrator.decision_rule(run),
    })
}

/// A session that has been run.
struct Scene<'a> {
    recorded: &'a Recorded<'a>,
    pinned: Option<&'a Recorded<'a>>,
    figures: Figures<'a>,
    check: Check,
}

impl Session {
    fn window(&self) -> Result<Option<Window>> {
        let rises = |[low, high]: &[f64; 2]| low < high && (high - low).is_finite();
        match self.window {
            Some(window) if !window.iter().all(rises) => Err(Refusal(say!(
                self.lang,
                "each axis of the window must rise, as in window=0,1,0,1",
                "window 的每个坐标范围都必须从小到大，如 window=0,1,0,1"
            ))),
            window => Ok(window),
        }
    }

    /// Runs both experiments and hands over the result, or none if there are no samples.
    fn run<T>(&self, use_result: impl FnOnce(&Prepared, Option<Scene>) -> Result<T>) -> Result<T> {
        let current = self.current.prepare(self.lang)?;
        let Some(recorded) = &current.record()? else { return use_result(&current, None) };
        let (check, window) = (current.check(recorded.1.samples)?, self.window()?);
        let pinned = self.pinned.as_ref().map(|pinned| pinned.prepare(self.lang)).transpose()?;
        let pinned = pinned.map(|pinned| Prepared { deadline: current.deadline, ..pinned });
        let pinned = pinned.as_ref().map(Prepared::record).transpose()?.flatten();
        let figures = figures_of(recorded)?
            .with_witness(witness(&check).map(|(_, witness)| witness.clone()))
            .with_window(window)
            .with_pinned(pinned.as_ref().map(figures_of).transpose()?);
        use_result(&current, Some(Scene { recorded, pinned: pinned.as_ref(), figures, check }))
    }

    /// Everything that the page shows.
    pub fn show(&self) -> Result<Value> {
        let lang = self.lang;
        self.run(|Prepared { table, names, options, .. }, scene| {
            let Some(Scene { recorded, pinned, figures, check }) = scene else {
                let blank = blank_figure(names, self.window()?.unwrap_or(BLANK_WINDOW), lang);
                return Ok(json!({ "table": table, "csv": table.csv(), "figures": blank, "idle": idle(options) }));
            };
            let narrator = recorded.1;
            let data = match (&self.current.table, &self.current.data) {
                (None, Some(name)) => vec![name.clone()],
                _ => table.command_words(),
            };
            Ok(json!({
                "table": table,
                "csv": table.csv(),
                "idle": idle(options),
                "figures": figures.replay(&Kind::ALL),
                "separable": check.is_separable(),
                "verdict": narrator.verdict(&check.verdicts, check.question),
                "proof": witness(&check).map(|(class, it)| narrator.explain(it, class, check.question)),
                "current": summary(recorded),
                "pinned": pinned.map(summary),
                "command": command_line("train", &data, options),
            }))
        })
    }
}

/// A request for one figure as a file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Download {
    session: Session,
    kind: Kind,
    format: String,
}

impl Download {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let (format, lang) = (self.format.parse()?, self.session.lang);
        self.session.run(|_, scene| match scene {
            Some(Scene { figures, .. }) => Ok(figures.render(self.kind, format)?),
            None => Err(Refusal(say!(lang, "add some samples first", "请先添加样本"))),
        })
    }
}
