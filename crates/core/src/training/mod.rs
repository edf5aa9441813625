//! A whole run, from options to a model.

pub mod blocks;
mod calibrate;
mod ending;
mod errors;
pub(crate) mod learner;
mod observer;
mod pocket;
mod schedule;
mod side_by_side;
pub(crate) mod trainer;
mod unlimited;

use crate::rule::plan::Plan;
use crate::watch::Pulse;
use crate::{Keep, Options, Result, Run, Samples, Watch};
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
    let plan = &Plan::new(samples, options)?;
    let mut observer = watch.on_update.map(|listener| Observer::new(plan, listener));
    let pulse = &Pulse::new(watch.on_progress);
    let endings = if options.has_limit() {
        let (parts, limit) = (Vec::from_iter(0..plan.layout.parts), Until::limits_of(options));
        side_by_side::train_parts(plan, &parts, limit, Keep::Last, observer.as_mut(), pulse)?
    } else {
        let mut endings = unlimited::train(plan, samples, observer.as_mut(), pulse)?;
        calibrate::calibrate(plan, &mut endings, pulse);
        endings
    };
    ending::run(plan, endings)
}
