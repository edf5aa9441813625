//! Exact witnesses that are worked out only if someone reads them.

use std::sync::Arc;

use pyo3::prelude::*;
use rosenblatt::{Multiclass, Options, Proof, Samples, Verdict, Witness, check_for};

use crate::data::Kept;
use crate::results::{self, Object};
use crate::threads::Threads;

/// By default a job takes the quickest proof, since the exact one can be had from it.
pub fn hurried(options: &Options) -> Options {
    let proof = if options.proof == Proof::Auto { Proof::Quick } else { options.proof };
    Options { proof, ..options.clone() }
}

/// The rows that a bound has shown to hold an exact witness.
#[pyclass(module = "rosenblatt._native", frozen)]
pub struct Later {
    /// A copy of the rows of every part's bound.
    samples: Arc<Samples<'static>>,
    /// This part's among those, and the caller's number for each.
    rows: Vec<usize>,
    numbers: Kept,
    class: usize,
    options: Options,
    threads: Threads,
}

impl Later {
    /// One for each part that was proved by a bound, unless `options` asked for no more.
    pub fn of_each(
        witnesses: &[Option<&Witness>],
        (samples, kept): (&Samples, &Kept),
        options: &Options,
        threads: Threads,
    ) -> rosenblatt::Result<Vec<Option<Self>>> {
        let bounds = witnesses
            .iter()
            .map(|it| it.filter(|it| !it.is_exact() && options.proof == Proof::Auto));
        let mut used = Vec::from_iter(bounds.clone().flatten().flat_map(|it| &it.rows).copied());
        if used.is_empty() {
            return Ok(Vec::new());
        }
        used.sort_unstable();
        used.dedup();
        let samples = Arc::new(samples.select(&used)?);
        let later = |class, bound: &Witness| {
            let mut rows = bound.rows.clone();
            rows.dedup();
            let numbers = Kept::of(rows.iter().map(|&row| kept.original(row)).collect());
            let rows = rows.iter().map(|row| used.partition_point(|other| other < row)).collect();
            let &Options { bias, degree, ties, margin, multiclass, .. } = options;
            let options = Options {
                bias,
                degree,
                ties,
                margin,
                multiclass,
                proof: Proof::Exact,
                ..Options::default()
            };
            Self { samples: samples.clone(), rows, numbers, class, options, threads }
        };
        Ok(bounds.enumerate().map(|(class, bound)| Some(later(class, bound?))).collect())
    }

    /// Makes a `Witness` of the package wait for this.
    pub fn stand_behind(self, witness: &Bound<PyAny>) -> PyResult<()> {
        let terms = rosenblatt::Polynomial::new(self.samples.features(), self.options.degree);
        let size = terms.map_or(usize::MAX, |terms| terms.outputs()).min(self.rows.len());
        witness.call_method1("_defer", (self, size)).map(drop)
    }
}

#[pymethods]
impl Later {
    fn __call__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let verdicts = self.threads.run(py, self.samples.matrix().stored(), |progress| {
            let mut samples = self.samples.subset(&self.rows)?;
            if self.options.multiclass == Multiclass::Rest {
                let sides =
                    samples.labels().iter().map(|&label| (label as usize != self.class).into());
                samples = Samples::new(samples.matrix().clone(), sides.collect(), 2)?;
            }
            check_for(&samples, &self.options, Some(progress))
        })?;
        let [Verdict::NotSeparable(witness)] = &verdicts[..] else {
            unreachable!("two proofs cannot disagree")
        };
        results::witness(py, witness, &self.numbers)
    }
}
