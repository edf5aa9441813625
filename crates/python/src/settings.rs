//! The estimator's parameters, read by the runner's table of options.

use std::sync::LazyLock;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rosenblatt::Options;
use rosenblatt_runner::{SETTINGS, Setting, Shape, Value};

use crate::errors::{bad_parameter, refusal};
use crate::predict::Weights;
use crate::threads::Threads;

/// The table, each entry with its name in Python.
static NAMED: LazyLock<Vec<(String, &Setting)>> =
    LazyLock::new(|| SETTINGS.iter().map(|setting| (setting.python_name(), setting)).collect());

/// Made of a dictionary under the Python names. What is absent or `None` has the method's default.
#[derive(Default)]
pub struct Settings {
    pub options: Options,
    pub class_weights: Option<Vec<f64>>,
    pub threads: Threads,
    pub trace: bool,
    /// Whether this is the one pass of `partial_fit`.
    pub partial: bool,
    /// The mean weights that it goes on from, and how many visits they are over.
    pub mean: (Vec<f64>, u64),
}

impl FromPyObject<'_, '_> for Settings {
    type Error = PyErr;

    fn extract(parameters: Borrowed<PyAny>) -> PyResult<Self> {
        let (mut settings, mut start, mut mean) = (Self::default(), None, None);
        let parameters = parameters.cast::<PyDict>()?;
        // The method goes first, since it brings its own defaults.
        if let Some(method) = parameters.get_item(pyo3::intern!(parameters.py(), "method"))? {
            set(&mut settings.options, "method", &method)?;
        }
        for (name, value) in parameters.iter() {
            match name.extract()? {
                _ if value.is_none() => {}
                "method" => {}
                "class_weight" => settings.class_weights = Some(value.extract()?),
                "n_jobs" => settings.threads = value.extract()?,
                "trace" => settings.trace = value.extract()?,
                "partial" => settings.partial = value.extract()?,
                "verbose" => settings.options.every_pass = value.is_truthy()?,
                "mean" => mean = Some(value.extract::<(Weights, u64)>()?),
                "start" => start = Some(value.extract::<Weights>()?),
                name => set(&mut settings.options, name, &value)?,
            }
        }
        if let Some(start) = start {
            settings.options.init = start.flattened(settings.options.bias);
            settings.options.random_init = false;
        }
        if let Some((mean, visits)) = mean {
            settings.mean = (mean.flattened(settings.options.bias), visits);
        }
        if settings.partial {
            require_one_pass(&parameters, &mut settings.options)?;
        }
        Ok(settings)
    }
}

/// Leaves alone a parameter that only the estimator reads.
fn set(options: &mut Options, name: &str, given: &Bound<PyAny>) -> PyResult<()> {
    let Some((_, setting)) = NAMED.iter().find(|(known, _)| known == name) else { return Ok(()) };
    let (value, legal) = match setting.shape {
        Shape::Word(_) => (given.extract().map(Value::Word), ""),
        Shape::Switch => (given.extract().map(Value::Switch), "True or False"),
        Shape::Whole => (given.extract().map(Value::Whole), "a whole number that is not negative"),
        Shape::Number => (given.extract().map(Value::Number), "a number"),
        Shape::Numbers => (numbers(given), "a number or a list of numbers"),
    };
    value.ok().and_then(|value| setting.set(options, value)).ok_or_else(|| match setting.shape {
        Shape::Word(words) => bad_choice(name, given, words),
        _ => bad_parameter(name, given, legal),
    })
}

fn numbers(given: &Bound<PyAny>) -> PyResult<Value<'static>> {
    if let Ok(word) = given.extract() {
        return Ok(Value::Word(word));
    }
    let list = match given.extract::<numpy::PyReadonlyArrayDyn<f64>>() {
        Ok(array) => array.as_array().iter().copied().collect(),
        Err(_) => given.extract().map(|number| vec![number]).or_else(|_| given.extract())?,
    };
    Ok(Value::Numbers(list.into()))
}

pub fn bad_choice(name: &str, given: &Bound<PyAny>, words: &[&str]) -> PyErr {
    bad_parameter(name, given, &format!("one of '{}'", words.join("', '")))
}

/// Refuses an option that would be applied to each batch of rows alone.
fn require_one_pass(parameters: &Bound<PyDict>, options: &mut Options) -> PyResult<()> {
    (options.max_passes, options.max_updates) = (Some(1), None);
    for (name, setting) in &*NAMED {
        if let Some(why) = (setting.needs_whole_run)(options) {
            let given = parameters.as_any().get_item(name)?;
            return Err(refusal(format!(
                "{name}={given:?} cannot be used with partial_fit: {why}."
            )));
        }
    }
    Ok(())
}

/// For `scripts/parameters`: the name, shape, default and help of each option that a method takes.
#[pyfunction]
pub fn options(settings: Settings) -> Vec<(&'static str, String, String, &'static str)> {
    let defaults = settings.options;
    let entries = NAMED.iter().filter(|(_, it)| it.is_taken(&defaults)).map(|(name, it)| {
        (name.as_str(), format!("{:?}", it.shape), format!("{:?}", it.get(&defaults)), it.help[0])
    });
    entries.collect()
}
