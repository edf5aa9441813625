//! Runs and verdicts on data in memory.

use std::ops::ControlFlow;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use rosenblatt::{Caveats, Keep, Part, Question, Stop, Trainer, Update, Watch, train_with};
use rosenblatt_runner::Check;
use rosenblatt_runner::record::Recorder;

use crate::data::Data;
use crate::errors::refusal;
use crate::figures::{Recorded, Subject};
use crate::later::{self, Later};
use crate::results::{self, fields};
use crate::settings::Settings;
use crate::trace::Trace;

/// The attributes of every estimator; under `details`, what only some of them have; and with a
/// `subject`, the run's recording under `recorded`.
#[pyfunction(signature = (data, settings, subject = None))]
pub fn train<'py>(
    py: Python<'py>,
    data: Data,
    settings: Settings,
    subject: Option<Subject>,
) -> PyResult<Bound<'py, PyDict>> {
    let (mut trace, mut last, mut visits) = (None, None, None);
    let is_watched = settings.trace || subject.is_some();
    let ((run, recorded, step, gamma, later), kept) =
        data.run(&settings, |samples, kept, on_progress| {
            let options = kept.narrow(&settings.options);
            let asked = &*options.resolved(&samples)?;
            // A recording draws the exact witness.
            let hurried = (subject.is_none() && !asked.has_limit()).then(|| later::hurried(asked));
            let options = hurried.as_ref().unwrap_or(asked);
            trace = settings.trace.then(|| Trace::new(options));
            let mut recorder =
                subject.as_ref().map(|subject| Recorder::new(&samples, options, subject.updates()));
            let mut on_update = |update: &Update| {
                recorder.iter_mut().for_each(|recorder| recorder.record(update));
                trace.as_mut().map_or(ControlFlow::Continue(()), |trace| trace.record(update, kept))
            };
            let on_update = is_watched.then_some(&mut on_update as _);
            let watch = Watch { on_update, on_progress: Some(on_progress) };
            let run = match settings.partial {
                true => {
                    let (mean, earlier_visits) = settings.mean.clone();
                    let mut trainer = Trainer::with_mean(options, mean, earlier_visits);
                    let run = trainer.feed(&samples, Stop::after_passes(1), watch)?;
                    last = (options.keep == Some(Keep::Average))
                        .then(|| trainer.last_weights().to_vec());
                    visits = Some(trainer.visits());
                    run
                }
                false => train_with(&samples, options, watch)?,
            };
            let copy = || samples.select(&Vec::from_iter(0..samples.rows()));
            let recorded = match recorder {
                Some(recorder) => Some((recorder.finish(options, run.clone()), copy()?)),
                None => None,
            };
            let witnesses = Vec::from_iter(run.parts.iter().map(|part| part.witness.as_ref()));
            let later = Later::of_each(&witnesses, (&samples, kept), asked, settings.threads)?;
            Ok((run, recorded, options.step.clone(), options.gamma, later))
        })?;
    let trace = trace.map(|trace| trace.finish(py)).transpose()?;
    let recorded = subject.zip(recorded).map(|(subject, (recording, samples))| {
        let recording = recording.map_err(refusal)?;
        let names = subject.names(samples.rows(), &kept);
        PyResult::Ok(Recorded { samples, names, recording, threads: settings.threads })
    });
    let alpha = |part: &Part| {
        (!part.alpha.is_empty()).then(|| kept.widen(&part.alpha, data.rows()).into_pyarray(py))
    };
    let alpha: Option<Vec<_>> = run.parts.iter().map(alpha).collect();
    let tuning = run.parts[0].tuning.map(|it| (it.penalty, it.scaled));
    let logs = settings.options.every_pass.then(|| results::logs(&run));
    let fitted = results::fitted(py, run, &kept)?;
    defer(&fitted.as_any().get_item("parts_")?, later)?;
    let last = last.map(|weights| weights.into_pyarray(py));
    let details = fields!(py, {
        step: step, gamma: gamma, alpha: alpha, tuning: tuning, logs: logs, visits: visits, last: last,
    });
    fitted.set_item("details", details)?;
    fitted.set_item("trace_", trace)?;
    if let Some(recorded) = recorded {
        fitted.set_item("recorded", recorded?)?;
    }
    Ok(fitted)
}

/// One verdict for two classes; with more, one for each against the rest.
#[pyfunction]
pub fn check<'py>(
    data: Data,
    settings: Settings,
    classes: Bound<'py, PyAny>,
    widest: bool,
) -> PyResult<Bound<'py, PyList>> {
    let (options, question) = (&settings.options, Question::from(&settings.options));
    let ((check, caveats, later), kept) = data.run(&settings, |samples, kept, progress| {
        let mut check = Check::new(&samples, &later::hurried(options), Some(progress))?;
        if widest {
            check.widen(&samples, Some(progress))?;
        }
        let classes = 0..check.verdicts.len();
        let caveats =
            |class| check.separator(class).map(|_| Caveats::of(&samples, class, question));
        let caveats = Vec::from_iter(classes.clone().map(caveats));
        let witnesses = Vec::from_iter(classes.map(|class| check.witness(class)));
        let later = Later::of_each(&witnesses, (&samples, kept), options, settings.threads)?;
        Ok((check, caveats, later))
    })?;
    let (py, all) = (classes.py(), PyList::empty(classes.py()));
    for (class, (verdict, caveats)) in check.verdicts.iter().zip(caveats).enumerate() {
        let verdict =
            results::verdict(&classes, verdict, question.bias, check.widest(class), &kept)?;
        let Caveats { chance, lone_feature, .. } = caveats.unwrap_or_default();
        let more = fields!(py, { chance: chance, lone_feature: lone_feature });
        all.append(py.import("dataclasses")?.call_method("replace", (verdict,), Some(&more))?)?;
    }
    defer(&all, later)?;
    Ok(all)
}

/// Makes the witness of each of these parts or verdicts wait for its exact form, if it has none.
fn defer(holders: &Bound<PyAny>, later: Vec<Option<Later>>) -> PyResult<()> {
    let mut waiting = later.into_iter().enumerate().filter_map(|(at, later)| Some((at, later?)));
    waiting
        .try_for_each(|(at, later)| later.stand_behind(&holders.get_item(at)?.getattr("witness")?))
}
