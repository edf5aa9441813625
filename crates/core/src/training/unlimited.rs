//! A run with no limit: the rule first, and the solver for whatever the rule leaves open.
//!
//! Allowances count multiply-adds, estimated from the data's shape, so they never depend on a clock.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::ending::Ending;
use super::learner::{Learner, Until};
use super::observer::Observer;
use super::side_by_side::{advance, train_parts};
use crate::rule::plan::Plan;
use crate::solver::Solver;
use crate::watch::Pulse;
use crate::{
    Counts, Error, Finisher, Keep, Options, Order, Outcome, Result, Samples, Source, Verdict,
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
    /// How far each part may go. Close calls have as much work again to themselves.
    fn until(&self, plan: &Plan) -> Until {
        let (rows, work) = (plan.samples().rows() as u64, self.work / plan.layout.parts as f64);
        let affordable = (work / plan.work_per_check()) as u64;
        // A pocket tests all rows at every update, so on large data even one pass is too much.
        let checks = match plan.options.keep {
            Some(Keep::Best) if affordable < rows => affordable.max(2000),
            _ => (affordable / rows).clamp(self.passes.0, self.passes.1) * rows,
        };
        Until { checks, exact_work: work as u64, ..Until::NEVER }
    }
}

pub(crate) fn train(
    plan: &Plan,
    samples: &Samples,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    if !solver_can_afford(plan) {
        return unaided(plan, samples, observer, pulse);
    }
    let solver =
        LazyLock::new(|| Solver::for_run(plan.samples(), plan.options, plan.layout, pulse));
    let finish = |part, observer: Option<&mut Observer>| {
        let learner = Learner::new(plan, part, Until::NEVER, false, Counts::default());
        with_solver(learner, || (*solver).as_ref().map_err(Error::clone), observer, pulse)
    };
    match plan.layout.parts {
        parts @ 2.. if observer.is_none() => {
            (0..parts).into_par_iter().map(|part| finish(part, None)).collect()
        }
        parts => (0..parts).map(|part| finish(part, observer.as_deref_mut())).collect(),
    }
}

fn solver_can_afford(plan: &Plan) -> bool {
    let (matrix, lines) = (plan.samples().matrix(), plan.layout.lines);
    let copies = (lines - 1).max(1);
    let columns = lines * plan.width().min(matrix.stored() + 1);
    let fits = lines == 1 || 2 * copies * (matrix.stored() + matrix.rows()) <= KESLER_VALUES;
    fits && Solver::is_quick(plan.layout.parts, matrix.rows() * copies, columns)
}

fn with_solver<'s>(
    mut learner: Learner,
    solver: impl FnOnce() -> Result<&'s Solver<'s>>,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Ending> {
    let (plan, class) = (learner.plan, learner.part());
    let mut give_turn = |allowance: &Allowance| -> Result<Ending> {
        let one = std::slice::from_mut(&mut learner);
        advance(one, allowance.until(plan), observer.as_deref_mut(), pulse)?;
        let mut ending = Ending::of(&learner, Keep::Last);
        // A method can run out of corrections short of a solution, which is no answer yet.
        if ending.part.outcome == Outcome::Fitted && plan.options.tol.is_none() {
            ending.part.outcome = Outcome::Limit;
        }
        Ok(ending)
    };
    let mut ending = give_turn(&FIRST_TURN)?;
    if ending.part.outcome != Outcome::Limit {
        return Ok(ending);
    }

    let solver = solver()?;
    let solvers_weights = solver.decide(class).and_then(|verdict| match verdict {
        Verdict::Separable(separator) => {
            ending = give_turn(&SEPARABLE)?;
            if ending.part.outcome != Outcome::Limit {
                return Ok(None);
            }
            ending.part.finished_by = Finisher::Solver;
            let Some(weights) = solver.in_doubles(class, &separator, plan.options.margin_to_pass())
            else {
                return solver.soft_margin(class).map(Some);
            };
            ending.part.outcome = Outcome::Separated;
            Ok(Some(weights))
        }
        Verdict::NotSeparable(witness) => {
            let part = &mut ending.part;
            (part.outcome, part.finished_by) = (Outcome::NotSeparable, Finisher::Solver);
            part.witness = Some(witness);
            match (plan.options.keep, plan.samples().classes()) {
                (Some(_), _) => Ok(None),
                (None, 2) => solver.fewest_errors(class).map(Some),
                (None, _) => solver.soft_margin(class).map(Some),
            }
        }
    });
    match solvers_weights {
        Ok(None) => {}
        Ok(Some(weights)) => {
            let no_bias = (!plan.options.bias).then_some(0.0);
            let list = |list: &[f64]| no_bias.iter().chain(list).copied().collect();
            ending.lists = weights.chunks(weights.len() / plan.layout.lines).map(list).collect();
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
    samples: &Samples,
    observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    let (until, mut open) = (UNAIDED.until(plan), Vec::from_iter(0..plan.layout.parts));
    let mut endings = train_parts(plan, &open, until, Keep::Average, observer, pulse)?;
    open.retain(|&part| endings[part].part.outcome == Outcome::Limit);
    if plan.options.keep.is_none()
        && meets_classes_in_groups(plan)
        && !open.is_empty()
        && !pulse.is_stopped()
    {
        let options = Options { order: Order::Shuffle, ..plan.options.clone() };
        open.iter().for_each(|&part| endings[part].lists = Vec::new());
        let shuffled =
            train_parts(&Plan::new(samples, &options)?, &open, until, Keep::Average, None, pulse)?;
        for (&part, Ending { part: second, lists, .. }) in open.iter().zip(shuffled) {
            let ending = &mut endings[part];
            (ending.lists, ending.part.outcome) = (lists, second.outcome);
            ending.part.source = match second.source {
                Source::Last => Source::ShuffledLast,
                _ => Source::ShuffledAverage,
            };
        }
    }
    // No limit was asked for, so weights that happen to pass every row are the answer.
    for part in open {
        let ending = &mut endings[part];
        if ending.part.outcome == Outcome::Limit
            && !pulse.is_stopped()
            && ending.separates(plan, part)
        {
            ending.part.outcome = Outcome::Separated;
        }
    }
    Ok(endings)
}

/// Whether the label changes far less often than in a random order. The rule then learns only at
/// the changes, and its weights favour whichever class it met last.
fn meets_classes_in_groups(plan: &Plan) -> bool {
    let labels = plan.samples().labels();
    let mut shares = vec![0.0; plan.samples().classes()];
    labels.iter().for_each(|&label| shares[label as usize] += 1.0 / labels.len() as f64);
    let by_chance =
        labels.len() as f64 * (1.0 - shares.iter().map(|share| share * share).sum::<f64>());
    let changes = labels.windows(2).filter(|pair| pair[0] != pair[1]).count();
    plan.options.supports().row_order
        && matches!(plan.options.order, Order::Forward | Order::Reverse)
        && (changes as f64) < by_chance / 4.0
}
