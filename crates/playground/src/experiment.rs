//! Running what the page describes, within the limits.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Instant;

use rosenblatt::{Kernel, OnProgress, Options, Outcome, Polynomial, Question, Witness};
use rosenblatt_figures::{Figures, Kind, blank_figure};
use rosenblatt_report::Narrator;
use rosenblatt_runner::record::Recording;
use rosenblatt_runner::weighs_rows;
use rosenblatt_runner::{
    Check, Data, Error, Setting, command_line, describe_options, leave_out_untaken, with_settings,
};
use rosenblatt_text::{Lang, say};
use serde::Deserialize;
use serde_json::{Value, json};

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

/// An experiment that has been run.
struct Ran {
    table: Table,
    options: Options,
    /// None while the table is empty.
    result: Option<(Data<'static>, Recording)>,
}

impl Experiment {
    fn options(&self) -> Result<Options> {
        let mut given = Vec::new();
        for (name, text) in &self.settings {
            given.push((Setting::named(name)?, text.as_str()));
        }
        let mut options = with_settings(&Options::default(), &given)?;
        leave_out_untaken(&mut options, &[]);
        options.validate()?;
        Ok(options)
    }

    fn run(&self, lang: Lang, in_time: OnProgress) -> Result<Ran> {
        let table = match &self.table {
            Some(table) => table.clone(),
            None => Table::built_in(self.data.as_deref().unwrap_or_default(), lang)?,
        };
        let (names, samples, options) = (table.names(), table.samples(lang)?, self.options()?);
        let degree = if weighs_rows(&options) { 1 } else { options.degree };
        let terms = Polynomial::new(names.features.len(), degree)?.outputs();
        within(terms, limits::FEATURES, lang.pick("terms", "多项式项"), lang)?;
        let Some(samples) = samples else { return Ok(Ran { table, options, result: None }) };
        let recording = Recording::train(&samples, &options, None, Some(in_time))?;
        if recording.run.outcome == Outcome::Stopped {
            return Err(too_slow(lang));
        }
        Ok(Ran { table, options, result: Some((Data::new(samples, names), recording)) })
    }
}

fn too_slow(lang: Lang) -> Refusal {
    Refusal(say!(
        lang,
        "this run takes more than {} seconds; set a lower limit, or use `rosenblatt train`",
        "这次训练超过 {} 秒；请调低上限，或改用 `rosenblatt train`",
        limits::TIME.as_secs()
    ))
}

/// The first class that cannot be separated, with the proof.
fn witness(check: &Check) -> Option<(usize, &Witness)> {
    (0..check.verdicts.len()).find_map(|class| Some((class, check.witness(class)?)))
}

/// The verdict, and its proof in words.
struct Finding {
    /// None if there is no verdict.
    separable: Option<bool>,
    verdict: String,
    proof: Option<String>,
}

impl Finding {
    fn of_check(check: &Check, narrator: &Narrator) -> Self {
        Self {
            separable: Some(check.is_separable()),
            verdict: narrator.verdict(&check.verdicts, check.question),
            proof: witness(check).map(|(class, it)| narrator.explain(it, class, check.question)),
        }
    }

    /// Under a kernel, nothing is known but what the run itself found.
    fn of_kernel_run(
        Recording { run, options, .. }: &Recording,
        narrator: &Narrator,
        lang: Lang,
    ) -> Self {
        let (separable, verdict) = match run.outcome {
            Outcome::Separated => (
                Some(true),
                ["The data is separable under this kernel.", "数据在这个核函数下可分。"],
            ),
            Outcome::NotSeparable => (
                Some(false),
                ["The data is not separable under this kernel.", "数据在这个核函数下不可分。"],
            ),
            _ => (
                None,
                [
                    "This run gives no verdict under this kernel.",
                    "本次训练未能判定数据在这个核函数下是否可分。",
                ],
            ),
        };
        // Every kernel spans a constant, and only `poly` spans just the terms that a question names.
        let question = Question { bias: true, degree: options.degree };
        let proof = run.parts.iter().enumerate().find_map(|(class, part)| {
            let witness = part.witness.as_ref()?;
            let is_told = witness.is_identical_pair() || options.kernel == Some(Kernel::Poly);
            is_told.then(|| narrator.explain(witness, class, question))
        });
        Self { separable, verdict: lang.of(verdict).into(), proof }
    }
}

/// A run in words, to set beside another.
fn summary((data, Recording { run, options, .. }): &(Data, Recording), lang: Lang) -> Value {
    let narrator = Narrator::of(data, lang);
    json!({
        "settings": describe_options(options, lang),
        "outcome": narrator.ending(run, options),
        "counts": narrator.counts(run),
        "rule": narrator.decision_rule(run),
    })
}

/// A session that has been run.
struct Scene {
    current: Ran,
    pinned: Option<(Data<'static>, Recording)>,
    /// The verdict, which a run with a limit does not look for. There is none under a kernel.
    check: Option<Check>,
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

    /// Runs both experiments, within one allowance of time.
    fn run(&self) -> Result<Scene> {
        let (lang, deadline) = (self.lang, Instant::now() + limits::TIME);
        let in_time = |_| match Instant::now() < deadline {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let current = self.current.run(lang, &in_time)?;
        let Some((data, _)) = &current.result else {
            return Ok(Scene { current, pinned: None, check: None });
        };
        let check = (!weighs_rows(&current.options))
            .then(|| Check::new(&data.samples, &current.options, Some(&in_time)));
        let check = match check.transpose() {
            Err(Error::Core(rosenblatt::Error::Stopped)) => return Err(too_slow(lang)),
            check => check?,
        };
        let pinned = self.pinned.as_ref().map(|it| it.run(lang, &in_time)).transpose()?;
        Ok(Scene { current, pinned: pinned.and_then(|it| it.result), check })
    }

    /// None if there are no samples.
    fn figures<'a>(&self, scene: &'a Scene) -> Result<Option<Figures<'a>>> {
        let of = |(data, recording): &'a (Data, Recording)| {
            Figures::new(recording, &data.samples, &data.names, self.lang)
        };
        let Some(current) = &scene.current.result else { return Ok(None) };
        let figures = of(current)?
            .with_witness(scene.check.as_ref().and_then(witness).map(|(_, it)| it.clone()))
            .with_window(self.window()?)
            .with_pinned(scene.pinned.as_ref().map(of).transpose()?);
        Ok(Some(figures))
    }

    /// Everything that the page shows.
    pub fn show(&self) -> Result<Value> {
        let (lang, scene) = (self.lang, self.run()?);
        let Ran { table, options, result } = &scene.current;
        let csv = table.csv();
        let (Some(result), Some(figures)) = (result, self.figures(&scene)?) else {
            let blank = blank_figure(&table.names(), self.window()?.unwrap_or(BLANK_WINDOW), lang);
            return Ok(json!({ "table": table, "csv": csv, "figures": blank }));
        };
        let narrator = Narrator::of(&result.0, lang);
        let Finding { separable, verdict, proof } = match &scene.check {
            Some(check) => Finding::of_check(check, &narrator),
            None => Finding::of_kernel_run(&result.1, &narrator, lang),
        };
        let data = match (&self.current.table, &self.current.data) {
            (None, Some(name)) => vec![name.clone()],
            _ => table.command_words(),
        };
        Ok(json!({
            "table": table,
            "csv": csv,
            "figures": figures.replay(&Kind::ALL),
            "separable": separable,
            "verdict": verdict,
            "proof": proof,
            "current": summary(result, lang),
            "pinned": scene.pinned.as_ref().map(|pinned| summary(pinned, lang)),
            "command": command_line("train", &data, options),
        }))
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
        match self.session.figures(&self.session.run()?)? {
            Some(figures) => Ok(figures.render(self.kind, format)?),
            None => Err(Refusal(say!(lang, "add some samples first", "请先添加样本"))),
        }
    }
}
