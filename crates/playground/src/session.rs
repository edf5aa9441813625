//! Running all that the page's address holds, within one allowance of time.

use std::ops::ControlFlow;

use rosenblatt::Progress;
use rosenblatt_figures::{Figures, Kind};
use rosenblatt_runner::{Check, Error, Result, command_line};
use rosenblatt_text::{Lang, refuse};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::{InTime, refusal, until};
use crate::experiment::{Experiment, Ran};
use crate::finding::{Finding, witness};
use crate::limits::{GLANCE, GLANCE_UPDATES, TIME, too_slow};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Session {
    pub current: Experiment,
    pinned: Option<Experiment>,
    /// The low and high end of each axis.
    window: Option<[[f64; 2]; 2]>,
    pub lang: Lang,
    /// The file that the page saves the present samples as.
    #[serde(default)]
    pub csv: String,
    /// Whether a long run is to be shown as far as it has come, with its verdict. The page then
    /// asks again for the whole.
    #[serde(default)]
    glance: bool,
}

/// A session that has been run.
pub struct Scene {
    current: Ran,
    /// If it fails, the present run is still shown.
    pinned: Option<Result<Ran>>,
    /// The verdict, which a run with a limit does not look for. There is none under a kernel.
    check: Option<Check>,
}

fn is_stop(error: &Error) -> bool {
    matches!(error, Error::Core(rosenblatt::Error::Stopped))
}

impl Session {
    fn may_go_on(&self, progress: Progress, in_time: InTime) -> ControlFlow<()> {
        match progress {
            Progress::Rule { counts, .. } if self.glance && counts.updates > GLANCE_UPDATES => {
                ControlFlow::Break(())
            }
            _ => until(if self.glance { GLANCE } else { TIME }, in_time)(progress),
        }
    }

    /// Only a glance may be left unfinished.
    fn accept(&self, ran: Result<Ran>) -> Result<Ran> {
        match ran {
            Ok(ran) if !self.glance && !ran.is_finished() => Err(too_slow()),
            Err(error) if !self.glance && is_stop(&error) => Err(too_slow()),
            ran => ran,
        }
    }

    /// `None` until two classes have samples.
    pub fn run(&self, in_time: InTime) -> Result<Option<Scene>> {
        let rises = |[low, high]: &[f64; 2]| low < high && (high - low).is_finite();
        if !self.window.iter().flatten().all(rises) {
            refuse!(
                "each axis of the window must rise, as in window=0,1,0,1",
                "window 的每个坐标范围都必须从小到大，如 window=0,1,0,1"
            );
        }
        let Some((data, options)) = self.current.prepare()? else { return Ok(None) };
        let check = (!options.weighs_rows())
            .then(|| data.check(&options, Some(&until(TIME, in_time))))
            .transpose()
            .map_err(|error| if is_stop(&error) { too_slow() } else { error })?;
        let progress = |progress| self.may_go_on(progress, in_time);
        let train = |(data, options)| self.accept(Ran::new(data, &options, &progress));
        let current = train((data, options))?;
        let pinned = self.pinned.as_ref().and_then(|it| it.prepare().transpose());
        Ok(Some(Scene { current, pinned: pinned.map(|it| it.and_then(train)), check }))
    }

    pub fn figures<'a>(&self, scene: &'a Scene) -> Result<Figures<'a>> {
        let pinned = scene.pinned.iter().flatten().find(|pinned| pinned.is_finished());
        Ok((scene.current.figures(self.lang)?)
            .with_witness(scene.check.as_ref().and_then(witness).map(|(_, it)| it.clone()))
            .with_window(self.window)
            .with_pinned(pinned.map(|it| it.figures(self.lang)).transpose()?))
    }

    /// Everything that the page shows of the runs.
    pub fn show(&self, in_time: InTime) -> Result<Value> {
        let scene = match self.run(in_time) {
            Ok(Some(scene)) => scene,
            Ok(None) => return Ok(json!({})),
            Err(error) if is_stop(&error) => return Ok(json!({ "unfinished": true })),
            Err(error) => return Err(error),
        };
        let (Scene { current, pinned, check }, lang) = (&scene, self.lang);
        let is_cut = |ran: &Result<Ran>| ran.as_ref().map_or_else(is_stop, |it| !it.is_finished());
        let command = self.current.as_input(&current.data, &self.csv).map(|(request, _)| {
            command_line("train", &request.words(), &current.recording.options)
        });
        Ok(json!({
            "unfinished": !current.is_finished() || pinned.iter().any(is_cut),
            "figures": self.figures(&scene)?.without_ending().replay(&Kind::ALL),
            "finding": Finding::new(current, check.as_ref(), lang),
            "current": current.summary(lang),
            "pinned": pinned.as_ref().map(|pinned| match pinned {
                Ok(ran) => ran.summary(lang),
                Err(error) if is_stop(error) => json!({}),
                Err(error) => refusal(error, lang),
            }),
            "command": command,
        }))
    }
}
