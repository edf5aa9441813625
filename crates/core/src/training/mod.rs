//! A whole run, from options to a model.

mod answer;
mod at_once;
pub mod blocks;
mod dead_step;
mod ending;
pub(crate) mod learner;
mod observer;
mod schedule;
pub(crate) mod side_by_side;
mod stopping;
pub(crate) mod trainer;
mod unlimited;
mod unlimited_dual;

use crate::rule::plan::Plan;
use crate::solver::Solver;
use crate::watch::Pulse;
use crate::{Method, Options, Outcome, Result, Run, Samples, Verdict, Watch};
use ending::Ending;
use learner::Until;
use observer::Observer;

/// Trains on `samples`.
///
/// With a limit in `options` the rule runs as written. With none, the run ends with an answer:
/// weights that separate the data, from the solver if the rule is too slow, or a proof that none do.
///
/// ```
/// use rosenblatt::{Options, Outcome, Samples, train};
///
/// let square = Samples::two_classes(&[[0., 0.], [0., 1.]], &[[1., 0.], [1., 1.]])?;
/// let options = Options { init: vec![-1., -2., 0.], step: vec![0.2], ..Options::default() };
/// let run = train(&square, &options)?;
/// assert_eq!((run.outcome, run.counts.updates), (Outcome::Separated, 6));
/// assert_eq!(run.weights(), [0.2, -2.0, 0.4]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn train(samples: &Samples, options: &Options) -> Result<Run> {
    train_with(samples, options, Watch::default())
}

/// As [`train`], with observers. A run that they stop returns the state that it had reached.
///
/// ```
/// use std::ops::ControlFlow;
/// use rosenblatt::{Options, Samples, Update, Watch, train_with};
///
/// let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]])?;
/// let mut path = Vec::new();
/// let mut record = |update: &Update| {
///     path.push(update.weights.to_vec());
///     ControlFlow::Continue(())
/// };
/// let watch = Watch { on_update: Some(&mut record), ..Watch::default() };
/// train_with(&samples, &Options::default(), watch)?;
/// assert_eq!(path[..3], [[0., 0., 0.], [1., 3., 3.], [0., 2., 2.]]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn train_with(samples: &Samples, options: &Options, watch: Watch) -> Result<Run> {
    let (options, pulse) = (&*options.resolved(samples)?, &Pulse::new(watch.on_progress));
    let plan = &Plan::new(samples, options)?.with_squares(pulse)?;
    let mut observer = Observer::new(plan, watch);
    let (observer, parts) = (observer.as_mut(), Vec::from_iter(0..plan.layout.parts));
    let mut endings = match (options.method, &plan.tiled) {
        (Method::Mse | Method::Fisher | Method::SoftMargin, _) => {
            at_once::train(plan, observer, pulse)?
        }
        _ if options.has_limit() => {
            side_by_side::train_parts(plan, &parts, Until::limits_of(options), observer, pulse)?
        }
        (Method::Lms, _) => settle(plan, &parts, observer, pulse)?,
        (_, Some(tiled)) => unlimited_dual::train(plan, tiled, observer, pulse)?,
        _ => unlimited::train(plan, observer, pulse)?,
    };
    prove_claims(plan, &mut endings, pulse)?;
    ending::run(plan, endings)
}

/// `lms` with no limit. In a shuffled order it never comes to rest, so it has an allowance.
fn settle(
    plan: &Plan,
    parts: &[usize],
    observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    const WORK: f64 = 3e8;
    let pass = (parts.len() * plan.samples().rows()) as f64 * plan.work_per_check();
    let allowance = Until { passes: ((WORK / pass) as u64).clamp(10, 100_000), ..Until::NEVER };
    let mut endings = side_by_side::train_parts(plan, parts, allowance, observer, pulse)?;
    for (part, ending) in endings.iter_mut().enumerate() {
        if ending.part.outcome == Outcome::Limit
            && !ending.part.diverged
            && ending.separates(plan, part)
        {
            ending.part.outcome = Outcome::Separated;
        }
    }
    Ok(endings)
}

/// A method may find by itself that there is no solution, but that is only said with a witness.
fn prove_claims(plan: &Plan, endings: &mut [Ending], pulse: &Pulse) -> Result<()> {
    for (class, Ending { part, .. }) in endings.iter_mut().enumerate() {
        if part.outcome == Outcome::NotSeparable && part.witness.is_none() {
            match Solver::for_run(plan.samples(), plan.options, plan.layout, pulse)?
                .decide(class)?
            {
                Verdict::NotSeparable(witness) => part.witness = Some(witness),
                Verdict::Separable(_) => part.outcome = Outcome::Fitted,
            }
        }
    }
    Ok(())
}
