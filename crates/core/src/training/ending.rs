//! How each part ends, and the run that the parts make up.

use super::learner::{Learner, Until};
use crate::kernel::Likeness;
use crate::rule::errors::errors;
use crate::rule::plan::Plan;
use crate::working::is_written_out;
use crate::{Finisher, Inexact, Keep, Model, Outcome, Part, Result, Run, Symbol, Worked};

/// A finished part, with its lists of weights still in the run's own form.
pub(crate) struct Ending {
    pub part: Part,
    pub lists: Vec<Vec<f64>>,
    pub inexact: Option<Inexact>,
}

impl Ending {
    /// Where the rule has got to. A part that has separated it keeps weights that do,
    /// unless the mean over all passes was asked for.
    pub fn of(learner: &Learner) -> Self {
        let separated = learner.outcome == Some(Outcome::Separated);
        let wanted = match learner.plan.options.keep {
            Some(Keep::Best) | None if separated => Keep::Last,
            keep => keep.unwrap_or_default(),
        };
        let mut ending = Self::keeping(learner, wanted);
        if separated && wanted != Keep::Last && !ending.separates(learner.plan, learner.part()) {
            match learner.plan.options.all_passes {
                true => ending.part.outcome = Outcome::Limit,
                false => return Self::keeping(learner, Keep::Last),
            }
        }
        ending.checked(learner)
    }

    /// A run that no clean pass ends may have separated the rows all the same.
    pub fn checked(mut self, learner: &Learner) -> Self {
        let has_ended = self.part.outcome != Outcome::Stopped && !learner.can_advance(Until::NEVER);
        if has_ended
            && learner.plan.options.is_like_scikit_learn()
            && self.separates(learner.plan, learner.part())
        {
            self.part.outcome = Outcome::Separated;
        }
        self
    }

    /// With the weights that `keep` names, or the last if those cannot be had.
    pub fn keeping(learner: &Learner, keep: Keep) -> Self {
        let Some(lists) = learner.kept(keep) else { return Self::keeping(learner, Keep::Last) };
        let outcome = learner.outcome.unwrap_or(Outcome::Limit);
        let mut part = Part::new(outcome, Finisher::Perceptron, keep.into(), learner.counts());
        part.diverged = outcome == Outcome::Limit && learner.engine.has_diverged();
        (part.stopped_by, part.log) = (learner.stopped_by, learner.log().to_vec());
        if keep == Keep::Last {
            part.working = learner.engine.working();
            part.working
                .retain(|worked| !matches!(worked.symbol, Symbol::Products | Symbol::Multiples));
        }
        if learner.plan.options.kernel.is_some() && learner.plan.tiled.is_none() {
            part.alpha = (0..learner.plan.samples().rows()).map(|row| learner.alpha(row)).collect();
        }
        Self { part, lists, inexact: learner.inexact() }
    }

    pub fn separates(&self, plan: &Plan, part: usize) -> bool {
        plan.separates(part, self.lists.iter().map(Vec::as_slice))
    }
}

pub(crate) fn model(plan: &Plan, lists: impl IntoIterator<Item = Vec<f64>>) -> Result<Model> {
    let lists = lists.into_iter().map(|list| plan.outer(list)).collect();
    match plan.tiled {
        Some(_) => Model::with_kernel(lists, plan.samples().matrix(), plan.options),
        None => Model::new(lists, plan.inputs, plan.options),
    }
}

pub(crate) fn run(plan: &Plan, endings: Vec<Ending>) -> Result<Run> {
    let inexact = endings.iter().find_map(|ending| ending.inexact);
    let (mut parts, mut lists) = (Vec::new(), Vec::new());
    for (class, mut ending) in endings.into_iter().enumerate() {
        if ending.part.source.is_solvers() {
            (ending.part.alpha, ending.part.working) = Default::default();
        }
        if plan.tiled.is_some() {
            let alpha =
                |(row, weight): (usize, &f64)| plan.samples().sign(row, class) * weight + 0.0;
            ending.part.alpha = ending.lists[0][1..].iter().enumerate().map(alpha).collect();
        }
        ending.part.working.extend(gram(plan).filter(|_| class == 0));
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

/// The Gram matrix of a small table in the dual form.
fn gram(plan: &Plan) -> Option<Worked> {
    let matrix = plan.samples().matrix();
    let likeness = Likeness::new(plan.options, matrix.columns())
        .filter(|_| is_written_out(matrix.rows(), matrix.rows()))?;
    let entry = |row: usize, other: usize| likeness.written(matrix.row(row), matrix.row(other));
    let rows =
        (0..matrix.rows()).map(|row| (0..matrix.rows()).map(|other| entry(row, other)).collect());
    Some(Worked { symbol: Symbol::Gram, rows: rows.collect() })
}
