//! A run with no limit: the rule first, and the solver for whatever the rule leaves open.
//!
//! Allowances count multiply-adds, estimated from the data's shape, so they never depend on a clock.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::answer::{Asked, Data, Finding, Lists, answers, answers_beside};
use super::ending::Ending;
use super::learner::{Learner, Until};
use super::observer::Observer;
use super::side_by_side::{advance, train_parts};
use crate::rule::plan::Plan;
use crate::solver::Solver;
use crate::solver::fit::Rows;
use crate::solver::fit::in_memory::InMemory;
use crate::solver::fit::scaling::Scaling;
use crate::watch::Pulse;
use crate::{Counts, Error, Keep, Method, Outcome, Result};

/// The rule's turn before the solver is asked: 50 passes, or as many as this work allows.
const FIRST_TURN: Allowance = Allowance { work: 3e7, passes: (2, 50) };
/// The rule's whole turn on data that is known to be separable.
const SEPARABLE: Allowance = Allowance { work: 2e8, passes: (5, u64::MAX) };
/// Its turn where only the counts are kept: 50 passes again, but less work.
const BRIEF_TURN: Allowance = Allowance { work: 3e6, passes: (1, 50) };
/// Its turn where its weights are wanted, and the solver would take long.
const LONG_TURN: Allowance = Allowance { work: 3e9, passes: (10, 1000) };
/// Up to this many features a run may be checked by hand, so the rule's own weights stand.
pub(crate) const BY_HAND: usize = 20;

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
    observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    let data = &AtHand { plan, pulse, solver: OnceLock::new(), scaled: OnceLock::new() };
    let keeps_own = plan.options.keep.is_some();
    let is_plain = plan.options.method == Method::Perceptron && plan.options.kernel.is_none();
    let is_by_hand = keeps_own || plan.inputs <= BY_HAND || !is_plain;
    let (mut endings, findings) = match is_by_hand {
        true => data.run_rule(observer)?,
        false => data.run_rule_briefly(observer)?,
    };
    if is_by_hand && endings.iter().all(|ending| ending.part.outcome != Outcome::Limit) {
        return Ok(endings);
    }
    let answers = match keeps_own {
        _ if pulse.is_stopped() => Err(Error::Stopped),
        true => answers_beside(data, &endings, findings),
        false => {
            let (samples, margin) = (plan.samples(), plan.options.margin_to_pass());
            let (rows, is_weighted) = (samples.rows() as u64, samples.all_weights().count() > 0);
            answers(data, Asked { layout: plan.layout, rows, is_weighted, margin }, findings)
        }
    };
    match answers {
        Ok(answers) => {
            endings.iter_mut().zip(answers).for_each(|(it, answer)| it.take(answer, keeps_own))
        }
        Err(Error::Stopped) => {
            let is_done =
                |ending: &&mut Ending| is_by_hand && ending.part.outcome == Outcome::Separated;
            endings
                .iter_mut()
                .filter(|it| !is_done(it))
                .for_each(|it| it.part.outcome = Outcome::Stopped);
        }
        Err(error) => return Err(error),
    }
    Ok(endings)
}

/// A run's data, with what the solver makes of it once that is needed.
struct AtHand<'a> {
    plan: &'a Plan<'a>,
    pulse: &'a Pulse<'a>,
    solver: OnceLock<Result<Solver<'a>>>,
    scaled: OnceLock<InMemory<'a>>,
}

type Findings = (Vec<Ending>, Vec<Finding>);

impl AtHand<'_> {
    fn run_rule_briefly(&self, observer: Option<&mut Observer>) -> Result<Findings> {
        let (parts, until) =
            (Vec::from_iter(0..self.plan.layout.parts), BRIEF_TURN.until(self.plan));
        let endings = train_parts(self.plan, &parts, until, observer, self.pulse)?;
        let findings = endings.iter().map(|ending| ending.finding().unwrap_or_default()).collect();
        Ok((endings, findings))
    }

    /// Gives the rule a first turn on each part, and a long second one if that can succeed.
    fn run_rule(&self, mut observer: Option<&mut Observer>) -> Result<Findings> {
        let parts = 0..self.plan.layout.parts;
        // The rule's lines stand only if it finds them all, so one witness ends every second turn.
        let mut findings = vec![Finding::NotAsked; parts.len()];
        if parts.len() > 1 && self.plan.options.keep.is_none() {
            findings = parts.into_par_iter().map(|part| self.ask(part)).collect::<Result<_>>()?;
        }
        let can_finish = !findings.iter().any(|it| matches!(it, Finding::NotSeparable(_)));
        let turns = |(part, finding), observer: Option<&mut Observer>| {
            self.take_turns(part, finding, can_finish, observer)
        };
        if findings.len() > 1 && observer.is_none() {
            return findings.into_par_iter().enumerate().map(|it| turns(it, None)).collect();
        }
        findings.into_iter().enumerate().map(|it| turns(it, observer.as_deref_mut())).collect()
    }

    fn take_turns(
        &self,
        part: usize,
        mut finding: Finding,
        can_finish: bool,
        mut observer: Option<&mut Observer>,
    ) -> Result<(Ending, Finding)> {
        let Plan { layout, .. } = *self.plan;
        let mut learner = [Learner::new(self.plan, part, Until::NEVER, false, Counts::default())];
        let mut give_turn = |allowance: &Allowance| -> Result<Ending> {
            advance(&mut learner, allowance.until(self.plan), observer.as_deref_mut(), self.pulse)?;
            let mut ending = Ending::of(&learner[0]);
            // A method can run out of corrections short of a solution, which is no answer yet.
            if ending.part.outcome == Outcome::Fitted && self.plan.options.tol.is_none() {
                ending.part.outcome = Outcome::Limit;
            }
            Ok(ending)
        };
        let matrix = self.plan.samples().matrix();
        let columns = layout.lines * self.plan.width().min(matrix.stored() + 1);
        let is_quick =
            Solver::is_quick(layout.parts, matrix.rows() * (layout.lines - 1).max(1), columns);
        let mut ending = give_turn(if is_quick { &FIRST_TURN } else { &LONG_TURN })?;
        if ending.part.outcome == Outcome::Limit && matches!(finding, Finding::NotAsked) {
            finding = self.ask(part)?;
        }
        if ending.part.outcome == Outcome::Limit && finding.is_separable() && can_finish {
            ending = give_turn(&SEPARABLE)?;
        }
        let finding = ending.finding().unwrap_or(finding);
        Ok((ending, finding))
    }

    /// A search that is stopped leaves the rule's weights to be returned.
    fn ask(&self, part: usize) -> Result<Finding> {
        match self.decide(part, &[]) {
            Err(Error::Stopped) => Ok(Finding::NotAsked),
            finding => finding,
        }
    }

    fn solver(&self) -> Result<&Solver<'_>> {
        let Plan { options, layout, .. } = *self.plan;
        let solver = || Solver::for_run(self.plan.samples(), options, layout, self.pulse);
        self.solver.get_or_init(solver).as_ref().map_err(Error::clone)
    }
}

impl Data for AtHand<'_> {
    fn scaled(&self) -> (&dyn Rows, &Scaling) {
        let (samples, bias) = (self.plan.samples(), self.plan.options.bias);
        let rows = self.scaled.get_or_init(|| {
            InMemory::new(samples, Scaling::of(samples.matrix(), bias), self.pulse)
        });
        (rows, &rows.scaling)
    }

    fn is_passed_by(&self, part: usize, lists: &Lists) -> Result<bool> {
        Ok(self.plan.separates(part, lists.iter().map(Vec::as_slice)))
    }

    fn has_plain_witness(&self, part: usize) -> Result<bool> {
        Ok(self.solver()?.identical_pair(part).is_some())
    }

    fn decide(&self, part: usize, guess: &[Vec<f64>]) -> Result<Finding> {
        let fit = if let [line] = guess { &line[..] } else { &[] };
        let verdict = self.solver().and_then(|solver| solver.decide_after(part, fit));
        Finding::of(verdict, |separator| {
            self.solver().ok()?.lists(part, separator, self.plan.options, self.plan.layout)
        })
    }
}
