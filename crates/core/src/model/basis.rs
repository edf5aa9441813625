//! What a model's weights multiply. Every model is linear in something: the inputs, their products,
//! or, for a kernel, their likeness to stored rows.

use std::sync::Arc;

use crate::kernel::support::Support;
use crate::{Matrix, Polynomial, Result};

/// Terms are made for about this many values at a time.
const MADE_AT_ONCE: usize = 1 << 22;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Basis {
    Inputs(usize),
    Products(Polynomial),
    /// Its terms are never written out, so [`map`](Self::map) is not for it.
    Kernel(Arc<Support>),
}

impl Basis {
    pub fn new(inputs: usize, degree: u32) -> Result<Self> {
        let polynomial = Polynomial::new(inputs, degree)?;
        Ok(if degree == 1 { Self::Inputs(inputs) } else { Self::Products(polynomial) })
    }

    pub fn inputs(&self) -> usize {
        match self {
            Self::Inputs(inputs) => *inputs,
            Self::Products(polynomial) => polynomial.inputs,
            Self::Kernel(support) => support.likeness.columns,
        }
    }

    pub fn terms(&self) -> usize {
        match self {
            Self::Inputs(inputs) => *inputs,
            Self::Products(polynomial) => polynomial.outputs(),
            Self::Kernel(support) => support.rows.rows(),
        }
    }

    /// Applies `task` to the terms of all the rows, a piece at a time, and joins the results.
    pub fn map<T>(
        &self,
        rows: &Matrix,
        task: impl Fn(&Matrix) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let polynomial = match self {
            Self::Inputs(_) | Self::Kernel(_) => return task(rows),
            Self::Products(polynomial) => polynomial,
        };
        let (at_once, mut results) = ((MADE_AT_ONCE / self.terms()).max(1), Vec::new());
        for first in (0..rows.rows()).step_by(at_once) {
            let piece = first..rows.rows().min(first + at_once);
            results.extend(task(&polynomial.expand_rows(rows, piece)?)?);
        }
        Ok(results)
    }
}
