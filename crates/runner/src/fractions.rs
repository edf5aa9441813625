//! Keeps results true of fractions such as 1/3, of which the rule sees only the nearest doubles.

use itertools::Itertools;
use rosenblatt::{Decimal, Kernel, Model, OnProgress, Options, Outcome, Run, Samples, Verdict};
use rosenblatt_text::message;

use crate::{Check, Data, Error, Result};

/// A score below this share of its terms may owe its sign to rounding.
const ROUNDING: f64 = 1e-14;

impl Data<'_> {
    /// The verdicts on the data as it was typed.
    pub fn check(&self, options: &Options, progress: Option<OnProgress>) -> Result<Check> {
        let mut check = Check::new(&self.samples, options, progress)?;
        if self.without_fractions.is_some() {
            self.require_same_verdicts(&check.verdicts, options)?;
            if !self.has_clear_separators(&check, options)? {
                check.widen(&self.samples, progress)?;
            }
            if !self.has_clear_separators(&check, options)? {
                return Err(hangs_on_rounding());
            }
        }
        Ok(check)
    }

    /// Refuses a run whose outcome would not hold for the data as it was typed.
    pub fn confirm(&self, run: &Run, options: &Options) -> Result<()> {
        let is_verdict = matches!(run.outcome, Outcome::Separated | Outcome::NotSeparable);
        if self.without_fractions.is_none() || !is_verdict {
            return Ok(());
        }
        // A flat boundary in the same terms settles it, where the kernel has such terms.
        let flat = Options { degree: options.degree, ..Options::default() };
        let mut witnesses = run.parts.iter().filter_map(|part| part.witness.as_ref());
        match options.kernel {
            None | Some(Kernel::Linear) => self.require_sure_verdicts(options)?,
            _ if witnesses.all(|witness| witness.is_identical_pair()) => {}
            Some(Kernel::Poly) => self.require_sure_verdicts(&flat)?,
            _ => return Err(hangs_on_rounding()),
        }
        match run.outcome == Outcome::Separated && !is_clear(&run.model, &self.samples)? {
            true => Err(hangs_on_rounding()),
            false => Ok(()),
        }
    }

    fn require_sure_verdicts(&self, options: &Options) -> Result<()> {
        self.require_same_verdicts(&rosenblatt::check_for(&self.samples, options, None)?, options)
    }

    fn require_same_verdicts(&self, verdicts: &[Verdict], options: &Options) -> Result<()> {
        let Some(exact) = self.without_fractions.clone() else { return Ok(()) };
        let truth = rosenblatt::check_for(&self.samples.with_matrix(exact)?, options, None)?;
        match truth.iter().map(Verdict::is_separable).eq(verdicts.iter().map(Verdict::is_separable))
        {
            true => Ok(()),
            false => Err(hangs_on_rounding()),
        }
    }

    fn has_clear_separators(&self, check: &Check, options: &Options) -> Result<bool> {
        for separator in (0..check.verdicts.len()).filter_map(|class| check.separator(class)) {
            let weights = separator.weights.iter().map(Decimal::to_f64).collect_vec();
            // Weights with a score for each class make no model of one line.
            if let Ok(model) = Model::new(vec![weights], self.samples.features(), options)
                && !is_clear(&model, &self.samples)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether no row is so near a boundary that rounding may have put it on its side.
fn is_clear(model: &Model, samples: &Samples) -> Result<bool> {
    let matrix = samples.matrix();
    let values = (0..matrix.rows()).flat_map(|row| matrix.row(row).entries());
    let largest = values.fold(1.0, |largest: f64, (_, value)| largest.max(value.abs()));
    let weights: f64 = model.weights().iter().flatten().map(|weight| weight.abs()).sum();
    let doubt = ROUNDING * weights * largest.powi(model.degree() as i32);
    Ok(model.exact_scores(matrix)?.iter().all(|&score| score == 0.0 || score.abs() > doubt))
}

fn hangs_on_rounding() -> Error {
    Error::Refused(message!(
        "the result hangs on how fractions such as 1/3 are rounded, so it may not hold for them; \
         multiply every value by the common denominator, which changes no verdict",
        "结果取决于 1/3 这类分数如何舍入，对分数本身未必成立；请把所有数值乘以公分母，\
         这不会改变可分性"
    ))
}
