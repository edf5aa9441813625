//! A run with no limit: the rule first, and the solver for whatever the rule leaves open.
//!
//! Allowances count multiply-adds, estimated from the data's shape, so they never depend on a clock.

use rayon::prelude::*;

use crate::rule::{Learner, Observer, Plan};
use crate::solver::{Kesler, Solver};
use crate::train::Ending;
use crate::{
    Error, Finisher, Keep, OnProgress, Options, Order, Outcome, Result, Rule, Source, Verdict, team,
};

/// The rule's turn before the solver is asked: 50 passes, or as many as this work allows.
const FIRST_TURN: Allowance = Allowance { work: 3e7, passes: (2, 50) };
/// The rule's whole turn on data that is known to be separable.
const SEPARABLE: Allowance = Allowance { work: 2e8, passes: (5, u64::MAX) };
/// The rule's whole turn on data that is too large for the solver.
const UNAIDED: Allowance = Allowance { work: 3e9, passes: (10, 1000) };
/// Kesler's construction is a copy, and is only made up to this many values.
const KESLER_VALUES: usize = 50_000_000;

struct Allowance {
    work: f64,
    /// The fewest and the most passes, whatever the work.
    passes: (u64, u64),
}

impl Allowance {
    /// The checks that each part may make.
    fn checks(&self, plan: &Plan) -> u64 {
        let rows = plan.samples.rows() as u64;
        let checks = (self.work / plan.parts as f64 / plan.work_per_check()) as u64;
        // A pocket tests all rows at every update, so on large data even one pass is too much.
        if plan.options.keep == Some(Keep::Best) && checks < rows {
            return checks.max(2000);
        }
        (checks / rows).clamp(self.passes.0, self.passes.1) * rows
    }
}

pub(crate) fn answer(
    plan: &Plan,
    mut observer: Observer,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Ending>> {
    if !solver_can_afford(plan) {
        return unaided(plan, observer, on_progress);
    }
    let solver = Solver::new(plan.samples, plan.options.bias, on_progress);
    let finish =
        |learner, observer: Observer| with_solver(plan, learner, &solver, observer, on_progress);
    let learners = Learner::for_each_part(plan, false)?;
    if observer.is_none() && plan.parts > 1 {
        return learners.into_par_iter().map(|learner| finish(learner, None)).collect();
    }
    learners.into_iter().map(|learner| finish(learner, observer.as_deref_mut())).collect()
}

fn solver_can_afford(plan: &Plan) -> bool {
    let matrix = plan.samples.matrix();
    let copies = (plan.lines - 1).max(1);
    let columns = plan.lines * plan.width().min(matrix.stored() + 1);
    let fits = plan.lines == 1 || 2 * copies * (matrix.stored() + matrix.rows()) <= KESLER_VALUES;
    fits && Solver::is_quick(plan.parts, matrix.rows() * copies, columns)
}

fn with_solver(
    plan: &Plan,
    mut learner: Learner,
    solver: &Solver,
    mut observer: Observer,
    on_progress: Option<OnProgress>,
) -> Result<Ending> {
    let class = learner.part();
    let mut give_turn = |allowance: &Allowance| -> Result<Ending> {
        let one = std::slice::from_mut(&mut learner);
        team::advance(plan, one, allowance.checks(plan), observer.as_deref_mut(), on_progress)?;
        Ok(Ending::of(plan, &learner, Keep::Last))
    };
    let mut ending = give_turn(&FIRST_TURN)?;
    if ending.part.outcome != Outcome::Limit {
        return Ok(ending);
    }

    let kesler =
        (plan.lines > 1).then(|| Kesler::new(plan.samples, plan.options.bias)).transpose()?;
    let joint = kesler.as_ref().map(|kesler| Solver::new(&kesler.samples, false, on_progress));
    let solver = joint.as_ref().unwrap_or(solver);
    let solved = solver.decide(class).and_then(|verdict| match verdict {
        Verdict::Separable(separator) => {
            ending = give_turn(&SEPARABLE)?;
            if ending.part.outcome != Outcome::Limit {
                return Ok(None);
            }
            ending.part.finished_by = Finisher::Solver;
            let Some(weights) = solver.in_doubles(class, &separator, plan.options.margin) else {
                return solver.least_squares(class).map(Some);
            };
            ending.part.outcome = Outcome::Separated;
            Ok(Some(weights))
        }
        Verdict::NotSeparable(witness) => {
            (ending.part.outcome, ending.part.finished_by) =
                (Outcome::NotSeparable, Finisher::Solver);
            ending.part.witness = Some(match &kesler {
                Some(kesler) => kesler.translate(witness),
                None => witness,
            });
            match (plan.options.keep, plan.samples.classes()) {
                (Some(_), _) => Ok(None),
                (None, 2) => solver.fewest_errors(class).map(Some),
                (None, _) => solver.least_squares(class).map(Some),
            }
        }
    });
    match solved {
        Ok(None) => {}
        Ok(Some(weights)) => {
            ending.lists =
                weights.chunks(weights.len() / plan.lines).map(<[f64]>::to_vec).collect();
            ending.part.source = Source::Solver;
        }
        Err(Error::Stopped) => {
            (ending.part.outcome, ending.part.witness) = (Outcome::Stopped, None)
        }
        Err(error) => return Err(error),
    }
    Ok(ending)
}

/// The rule alone, ending with its mean weights unless it separates the data.
fn unaided(
    plan: &Plan,
    observer: Observer,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Ending>> {
    let run = |plan: &Plan, observer: Observer| -> Result<Vec<Ending>> {
        let mut learners = Learner::for_each_part(plan, plan.options.keep.is_none())?;
        team::advance(plan, &mut learners, UNAIDED.checks(plan), observer, on_progress)?;
        Ok(learners.iter().map(|learner| Ending::of(plan, learner, Keep::Average)).collect())
    };
    let mut endings = run(plan, observer)?;
    let is_open = |ending: &Ending| ending.part.outcome == Outcome::Limit;
    if plan.options.keep.is_none() && meets_classes_in_groups(plan) && endings.iter().any(is_open) {
        let options = Options { order: Order::Shuffle, ..plan.options.clone() };
        let shuffled = run(&Plan::new(plan.samples, &options)?, None)?;
        for (ending, shuffled) in endings.iter_mut().zip(shuffled).filter(|(end, _)| is_open(end)) {
            (ending.lists, ending.part.source) = (shuffled.lists, Source::ShuffledAverage);
            if shuffled.part.outcome == Outcome::Stopped {
                ending.part.outcome = Outcome::Stopped;
            }
        }
    }
    Ok(endings)
}

/// Whether the label changes far less often than in a random order. The rule then learns only at
/// the changes, and its weights favour whichever class it met last.
fn meets_classes_in_groups(plan: &Plan) -> bool {
    let labels = plan.samples.labels();
    let mut shares = vec![0.0; plan.samples.classes()];
    labels.iter().for_each(|&label| shares[label as usize] += 1.0 / labels.len() as f64);
    let by_chance =
        labels.len() as f64 * (1.0 - shares.iter().map(|share| share * share).sum::<f64>());
    let changes = labels.windows(2).filter(|pair| pair[0] != pair[1]).count();
    plan.options.rule == Rule::Single
        && matches!(plan.options.order, Order::Forward | Order::Reverse)
        && (changes as f64) < by_chance / 4.0
}
