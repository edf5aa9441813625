//! The native module of the Python package: arrays in, the library's results out.
//!
//! Classes are numbered here as scikit-learn numbers them, so of two the second is the positive one.

mod batches;
mod blocks;
mod command;
mod data;
mod errors;
mod figures;
mod frames;
mod labels;
mod later;
mod layout;
mod predict;
mod results;
mod settings;
mod table;
mod threads;
mod trace;
mod training;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use super::*;
    #[pymodule_export]
    use crate::{
        batches::{columns_in_use, penalise},
        blocks::{check_in_blocks, joined, respond, train_in_blocks},
        command::command,
        data::balanced,
        errors::{Weightless, digits_lost},
        figures::Recorded,
        frames::{copy_columns, plain_classes},
        labels::{group_bytes, group_objects, renumber},
        layout::in_row_order,
        predict::{classify, scores},
        settings::options,
        training::{check, train},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        threads::adopt_this_one();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
