//! Runs and verdicts on data in memory.

use std::ops::ControlFlow;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rosenblatt::{Part, Question, Stop, Trainer, Update, Verdict, Watch, check_with, train_with};
use rosenblatt_runner::record::Recorder;

use crate::data::Data;
use crate::errors::refusal;
use crate::figures::{Recorded, Subject};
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
    let mut trace = None;
    let is_watched = settings.trace || subject.is_some();
    let ((run, recorded, step, gamma), kept) =
        data.run(&settings, |samples, kept, on_progress| {
            let options = kept.narrow(&settings.options);
            let options = &*options.resolved(&samples)?;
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
                true => Trainer::new(options).feed(&samples, Stop::after_passes(1), watch)?,
                false => train_with(&samples, options, watch)?,
            };
            let copy = || samples.select(&Vec::from_iter(0..samples.rows()));
            let recorded = match recorder {
                Some(recorder) => Some((recorder.finish(options, run.clone()), copy()?)),
                None => None,
            };
            Ok((run, recorded, options.step.clone(), options.gamma))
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
    let fitted = results::fitted(py, run, &kept)?;
    fitted.set_item("details", fields!(py, { step: step, gamma: gamma, alpha: alpha }))?;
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
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, question) = (classes.py(), Question::from(&settings.options));
    let (found, kept) = data.run(&settings, |samples, _, on_progress| {
        let mut found = Vec::new();
        for verdict in check_with(&samples, question, Some(on_progress))? {
            let line = (widest && verdict.is_separable())
                .then(|| rosenblatt::widest(&samples, found.len(), question, Some(on_progress)));
            found.push((verdict, line.transpose()?.flatten()));
        }
        Ok(found)
    })?;
    let verdicts = found.into_iter().map(|(verdict, widest)| {
        py.check_signals()?;
        match verdict {
            Verdict::Separable(line) => {
                results::separable(&classes, &line, question.bias, widest.as_ref())
            }
            Verdict::NotSeparable(witness) => {
                let witness = results::witness(py, &witness, &kept)?;
                fields!(py, Verdict { separable: false, classes: &classes, witness: witness })
            }
        }
    });
    verdicts.collect()
}
