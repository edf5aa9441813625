//! Samples with settings, and their run.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rosenblatt::{OnProgress, Options, Outcome, Polynomial, Progress, Update, Watch};
use rosenblatt_figures::Figures;
use rosenblatt_input::{BUILT_IN, Dataset};
use rosenblatt_report::{Narrator, outcome_label};
use rosenblatt_runner::record::{Recorder, Recording};
use rosenblatt_runner::{
    Data, DataRequest, Result, Setting, describe_options, leave_out_untaken, train, with_settings,
};
use rosenblatt_text::{Lang, message};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::command::reading_back;
use crate::limits::{self, within};
use crate::sets::Set;
use crate::table::Table;

const UPDATES_BETWEEN_LOOKS: u64 = 1024;

/// Data, by the name of a ready set or in full, and settings as the command spells them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    data: Option<String>,
    table: Option<Table>,
    settings: BTreeMap<String, String>,
}

/// The options that some settings give.
pub fn options_of<'a>(settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Options> {
    let given = settings.into_iter().map(|(name, text)| Ok((Setting::named(name)?, text)));
    let mut options = with_settings(&Options::default(), &given.collect::<Result<Vec<_>>>()?)?;
    leave_out_untaken(&mut options, &[]);
    options.validate()?;
    Ok(options)
}

impl Experiment {
    /// `None` until two classes have samples.
    pub fn data(&self) -> Result<Option<Data<'static>>> {
        match &self.table {
            Some(table) => table.data(),
            None => Set::named(self.data.as_deref().unwrap_or_default())?.table()?.data(),
        }
    }

    /// The data and the options, if there is something to train on.
    pub fn prepare(&self) -> Result<Option<(Data<'static>, Options)>> {
        let data = self.data()?;
        let options = options_of(self.settings.iter().map(|(name, text)| (&**name, &**text)))?;
        let Some(data) = data else { return Ok(None) };
        if !options.weighs_rows() {
            let terms = Polynomial::new(data.samples.features(), options.degree)?.outputs();
            within(terms, limits::FEATURES, message!("terms", "多项式项").about("degree"))?;
        }
        Ok(Some((data, options)))
    }

    /// What the command would be given for these samples, and what it would read. `csv` is the
    /// file that the page saves them as.
    pub fn as_input(&self, data: &Data, csv: &str) -> Option<(DataRequest, Dataset)> {
        match self.data.as_deref().filter(|name| self.table.is_none() && BUILT_IN.contains(name)) {
            Some(name) => {
                let dataset = rosenblatt_input::read(name, &Default::default()).ok()?;
                Some((DataRequest::new(name), dataset))
            }
            None => reading_back(csv, &data.samples),
        }
    }
}

/// An experiment that has been run, to its end or until it was stopped.
pub struct Ran {
    pub data: Data<'static>,
    pub recording: Recording,
}

impl Ran {
    pub fn new(data: Data<'static>, options: &Options, progress: OnProgress) -> Result<Self> {
        let mut recorder = Recorder::new(&data.samples, options, None);
        let mut on_update = |update: &Update| {
            recorder.record(update);
            // A run reports its progress too seldom for a glance to end on time.
            let &Update { part, counts, .. } = update;
            let is_due = counts.updates > 0 && counts.updates % UPDATES_BETWEEN_LOOKS == 0;
            if is_due {
                progress(Progress::Rule { part, counts })
            } else {
                ControlFlow::Continue(())
            }
        };
        let watch = Watch { on_update: Some(&mut on_update), on_progress: Some(progress) };
        let run = train(&data.samples, options, watch)?;
        let was_stopped = run.outcome == Outcome::Stopped;
        let recording = match recorder.finish(options, run) {
            // It was stopped before there was anything to record.
            Err(_) if was_stopped => return Err(rosenblatt::Error::Stopped.into()),
            recording => recording?,
        };
        data.confirm(&recording.run, options)?;
        Ok(Self { data, recording })
    }

    pub fn is_finished(&self) -> bool {
        self.recording.run.outcome != Outcome::Stopped
    }

    pub fn figures(&self, lang: Lang) -> Result<Figures<'_>> {
        Ok(Figures::new(&self.recording, &self.data.samples, &self.data.names, lang)?)
    }

    /// The run in words, to set beside another.
    pub fn summary(&self, lang: Lang) -> Value {
        let Recording { run, options, .. } = &self.recording;
        let narrator = Narrator::of(&self.data, lang);
        let settings = describe_options(options, lang);
        if !self.is_finished() {
            return json!({ "settings": settings });
        }
        json!({
            "settings": settings,
            "outcome": outcome_label(&run.parts, lang),
            "source": narrator.whose(run, options).map(|(_, whose)| whose),
            "counts": narrator.counts(run),
            "rule": narrator.decision_rule(run),
        })
    }
}
