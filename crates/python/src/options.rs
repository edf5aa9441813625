//! The estimator's parameters as the library's options.

use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rosenblatt::{Options, VariantNames};

/// Parameters under their Python names. One that is absent has the library's default.
#[derive(FromPyObject)]
pub struct Settings<'py>(Bound<'py, PyDict>);

const NUMBER: &str = "a number";
const FLAG: &str = "True or False";
const LIMIT: &str = "None or a whole number that is not negative";

impl<'py> Settings<'py> {
    pub fn options(&self) -> PyResult<Options> {
        let default = Options::default();
        Ok(Options {
            rule: self.choice("rule")?.unwrap_or(default.rule),
            init: self.numbers("init")?.unwrap_or(default.init),
            step: self.numbers("eta0")?.unwrap_or(default.step),
            decay: self.choice("decay")?,
            decay_rate: self.get("decay_rate", NUMBER)?.unwrap_or(default.decay_rate),
            min_step: self.get("min_step", NUMBER)?.unwrap_or(default.min_step),
            order: self.choice("order")?.unwrap_or(default.order),
            restart: self.get("restart", FLAG)?.unwrap_or(default.restart),
            seed: self.get("random_state", "from 0 to 2**64 - 1")?.unwrap_or(default.seed),
            ties: self.choice("ties")?.unwrap_or(default.ties),
            margin: self.get("margin", NUMBER)?.unwrap_or(default.margin),
            bias: self.get("fit_intercept", FLAG)?.unwrap_or(default.bias),
            arithmetic: self.choice("arithmetic")?,
            max_updates: self.get("max_updates", LIMIT)?,
            max_passes: self.get("max_iter", LIMIT)?,
            multiclass: self.choice("multiclass")?.unwrap_or(default.multiclass),
            keep: self.choice("keep")?,
            standardize: self.get("standardize", FLAG)?.unwrap_or(default.standardize),
            degree: self.get("degree", "a whole number from 1")?.unwrap_or(default.degree),
            ..Options::default()
        })
    }

    fn given(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, name: &str, legal: &str) -> PyResult<Option<T>> {
        let read = |value: Bound<'py, PyAny>| value.extract().map_err(|_| bad(name, &value, legal));
        self.given(name)?.map(read).transpose()
    }

    fn numbers(&self, name: &str) -> PyResult<Option<Vec<f64>>> {
        let Some(value) = self.given(name)? else { return Ok(None) };
        if let Ok(array) = value.extract::<numpy::PyReadonlyArrayDyn<f64>>() {
            return Ok(Some(array.as_array().iter().copied().collect()));
        }
        match value.extract() {
            Ok(number) => Ok(Some(vec![number])),
            Err(_) => self.get(name, "a number or a list of numbers"),
        }
    }

    fn choice<T: FromStr + VariantNames>(&self, name: &str) -> PyResult<Option<T>> {
        self.given(name)?.map(|value| choose(name, &value)).transpose()
    }
}

pub fn choose<T: FromStr + VariantNames>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let chosen = value.extract::<&str>().ok().and_then(|text| text.parse().ok());
    chosen.ok_or_else(|| bad(name, value, &format!("one of '{}'", T::VARIANTS.join("', '"))))
}

fn bad(name: &str, value: &Bound<PyAny>, legal: &str) -> PyErr {
    PyValueError::new_err(format!("{name} is {value:?}, but it must be {legal}"))
}
