//! How each part ends, and the run that the parts make up.

use super::errors::errors;
use super::learner::{Learner, separates};
use crate::rule::plan::Plan;
use crate::{Finisher, Inexact, Keep, Model, Outcome, Part, Result, Run};

/// A finished part, with its lists of weights still in the run's own form.
pub(crate) struct Ending {
    pub part: Part,
    pub lists: Vec<Vec<f64>>,
    pub inexact: Option<Inexact>,
}

impl Ending {
    /// Where the rule has got to. `otherwise` is kept if it has not separated the data and the
    /// options do not say what to keep. A part that has separated it keeps weights that do.
    pub fn of(learner: &Learner, otherwise: Keep) -> Self {
        let separated = learner.outcome == Some(Outcome::Separated);
        let wanted = match learner.plan.options.keep {
            Some(Keep::Best) | None if separated => Keep::Last,
            keep => keep.unwrap_or(otherwise),
        };
        let ending = Self::keeping(learner, wanted);
        if separated && wanted != Keep::Last && !ending.separates(learner.plan, learner.part()) {
            return Self::keeping(learner, Keep::Last);
        }
        ending
    }

    /// With the weights that `keep` names, or the last if those cannot be had.
    pub fn keeping(learner: &Learner, keep: Keep) -> Self {
        let Some(lists) = learner.kept(keep) else { return Self::keeping(learner, Keep::Last) };
        let outcome = learner.outcome.unwrap_or(Outcome::Limit);
        let part = Part::new(outcome, Finisher::Perceptron, keep.into(), learner.counts());
        Self { part, lists, inexact: learner.inexact() }
    }

    pub fn separates(&self, plan: &Plan, part: usize) -> bool {
        separates(plan, part, self.lists.iter().map(Vec::as_slice))
    }
}

pub(crate) fn model(plan: &Plan, lists: impl IntoIterator<Item = Vec<f64>>) -> Result<Model> {
    Model::new(lists.into_iter().map(|list| plan.outer(list)).collect(), plan.inputs, plan.options)
}

pub(crate) fn run(plan: &Plan, endings: Vec<Ending>) -> Result<Run> {
    let inexact = endings.iter().find_map(|ending| ending.inexact);
    let (mut parts, mut lists) = (Vec::new(), Vec::new());
    for mut ending in endings {
        ending.part.witness = ending.part.witness.map(|witness| witness.widened(&plan.terms));
        parts.push(ending.part);
        lists.extend(ending.lists);
    }
    let errors = match &parts[..] {
        // With several parts, two lines that pass ties can both give a row 0.
        [only] if only.outcome == Outcome::Separated => 0,
        _ => errors(plan, &lists),
    };
    Ok(Run::new(parts, model(plan, lists)?, errors, plan.options, inexact))
}
