//! A verdict on rows that have about as many columns as there are rows, or more, such as texts.
//!
//! A fit nearly always separates those. If it does not, the rows that it fails tend to be few and
//! to use few columns, so a witness is looked for among them alone.

use super::Solver;
use super::fit::in_memory::InMemory;
use super::fit::loss::Loss;
use super::fit::scaling::Scaling;
use super::fit::task::Task;
use super::fit::{RIDGE, Rows, TOLERANCE};
use crate::proof::checker::Problem;
use crate::{Decimal, Error, Result, Separator, Verdict};

impl Solver<'_> {
    pub(super) fn decide_by_fitting(&self, problem: Problem) -> Result<Option<Verdict>> {
        let scaling = Scaling::of(self.samples.matrix(), self.bias);
        let rows = InMemory::new(&self.samples, scaling, self.pulse);
        let task = Task::Evenly { class: problem.class, without: None };
        let mut minimiser = rows.minimiser(task.clone(), &[])?;
        let fit = minimiser.minimise(RIDGE, TOLERANCE)?.widened(&mut *minimiser, false)?;
        for places in [3, 14].into_iter().filter(|_| fit.separates()) {
            let weights = rows.scaling.weights(&fit.direction, places);
            let weights = weights[usize::from(!self.bias)..].iter().map(|&it| Decimal::of(it));
            let weights = Vec::from_iter(weights);
            if problem.failures(&weights, &Decimal::ZERO).is_empty() {
                return Ok(Some(Verdict::Separable(Separator { weights })));
            }
        }
        if !self.samples.matrix().is_sparse() {
            return Ok(None);
        }
        let loss = Loss::new(&rows.scaled, rows.demands(&task), f64::INFINITY);
        let products = loss.products_under(&fit.direction);
        for bar in [0.5, 0.9, 0.99] {
            let failed = Vec::from_iter((0..products.len()).filter(|&row| products[row] < bar));
            if failed.is_empty() || 2 * failed.len() > products.len() {
                continue;
            }
            match self.decide_among(&failed, problem) {
                Ok(Verdict::Separable(_)) | Err(Error::TooLarge { .. }) => {}
                other => return other.map(Some),
            }
        }
        Ok(None)
    }
}
