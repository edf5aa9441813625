//! The native module of the Python package: arrays in, the library's results out.
//!
//! Classes are numbered here as scikit-learn numbers them, so of two the second is the positive one.

mod blocks;
mod data;
mod errors;
mod figures;
mod fit;
mod labels;
mod layout;
mod options;
mod predict;
mod proof;
mod rows;
mod threads;
mod trace;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use super::*;
    #[pymodule_export]
    use crate::{
        blocks::{Coordinator, run_round},
        figures::{Recorded, record},
        fit::train,
        labels::{group_bytes, group_objects, renumber},
        layout::in_row_order,
        predict::{classify, scores},
        proof::check,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        threads::adopt_this_one();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
