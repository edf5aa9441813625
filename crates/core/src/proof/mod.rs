//! The two kinds of proof, and their checker.

mod bound;
pub(crate) mod checker;
pub(crate) mod table;
pub(crate) mod verdict;
pub(crate) mod worth;

use crate::data::terms::Terms;
use crate::watch::Pulse;
use crate::{Decimal, Question, Samples, Separator, Ties, Verdict};
use checker::Problem;

/// Whether a verdict on `class` against the rest holds. Every verdict that this crate returns has
/// passed the same check.
pub fn verify(samples: &Samples, class: usize, question: Question, verdict: &Verdict) -> bool {
    let Ok(terms) = Terms::new(samples, question.degree, []) else { return false };
    let problem =
        Problem { samples: &terms.samples, class, bias: question.bias, ties: Ties::Mistake };
    match verdict {
        Verdict::Separable(Separator { weights }) => {
            weights.len() == terms.all.columns() + usize::from(question.bias)
                && problem.failures(&terms.narrowed(weights), &Decimal::ZERO).is_empty()
        }
        Verdict::NotSeparable(witness) if !witness.is_exact() => {
            let (rows, weights) = (witness.rows.clone(), witness.weights.clone());
            let redone =
                problem.bounded_witness(rows, weights, &witness.recipes, &Pulse::new(None));
            redone.ok().flatten().is_some_and(|redone| redone.widened(&terms) == *witness)
        }
        Verdict::NotSeparable(witness) => {
            let multipliers = witness.multipliers.iter().map(|part| part.0.clone()).collect();
            let redone = problem.witness(witness.rows.clone(), multipliers);
            redone.is_some_and(|redone| redone.widened(&terms) == *witness)
        }
    }
}
