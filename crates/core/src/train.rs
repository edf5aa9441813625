//! A whole run, from options to a model.

use std::cell::Cell;
use std::ops::ControlFlow;

use crate::answer::answer;
use crate::calibrate::calibrate;
use crate::polynomial::expanded;
use crate::rule::{Learner, Observer, Plan};
use crate::{
    Arithmetic, Counts, Finisher, Inexact, Keep, Model, Options, Outcome, Part, Result, Run,
    Samples, Source, Update, Watch, team,
};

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
    let features = expanded(samples, options.degree)?;
    let plan = Plan::new(&features, options)?;
    // An observer that has stopped one part hears nothing of the others.
    let stopped = Cell::new(false);
    let mut observer = watch.on_update.map(|observer| {
        let stopped = &stopped;
        move |update: &Update| {
            stopped.set(stopped.get() || observer(update).is_break());
            if stopped.get() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    });
    let mut observer: Observer = observer.as_mut().map(|observer| observer as _);

    let endings: Vec<Ending> = if options.has_limit() {
        let mut learners = Learner::for_each_part(&plan, false)?;
        team::advance(&plan, &mut learners, u64::MAX, observer.as_deref_mut(), watch.on_progress)?;
        learners.iter().map(|learner| Ending::of(&plan, learner, Keep::Last)).collect()
    } else {
        let mut endings = answer(&plan, observer, watch.on_progress)?;
        calibrate(&plan, &mut endings);
        endings
    };

    let inexact = endings.iter().find_map(|ending| ending.inexact);
    let exact = inexact.is_none() && options.arithmetic != Some(Arithmetic::Float);
    let (parts, lists): (Vec<Part>, Vec<_>) =
        endings.into_iter().map(|end| (end.part, end.lists)).unzip();
    let model = Model::new(lists.concat(), samples.features(), options)?;
    let outcome = parts.iter().map(|part| part.outcome).max().expect("a part");
    Ok(Run {
        outcome,
        finished_by: parts.iter().map(|part| part.finished_by).max().expect("a part"),
        arithmetic: if exact { Arithmetic::Exact } else { Arithmetic::Float },
        inexact,
        counts: parts.iter().fold(Counts::default(), |total, Part { counts, .. }| Counts {
            updates: total.updates + counts.updates,
            passes: total.passes.max(counts.passes),
            checks: total.checks + counts.checks,
        }),
        errors: match outcome {
            // With several lines that pass ties, two classes can both score 0.
            Outcome::Separated if parts.len() == 1 => 0,
            _ => plan.errors(&model),
        },
        model,
        parts,
    })
}

/// A finished part, with its lists of weights as users see them.
pub(crate) struct Ending {
    pub part: Part,
    pub lists: Vec<Vec<f64>>,
    pub inexact: Option<Inexact>,
}

impl Ending {
    /// Where the rule has got to. `otherwise` is kept if it has not separated the data and the
    /// options do not say what to keep.
    pub fn of(plan: &Plan, learner: &Learner, otherwise: Keep) -> Self {
        let outcome = learner.outcome.unwrap_or(Outcome::Limit);
        let separated = outcome == Outcome::Separated;
        let wanted = match plan.options.keep {
            Some(Keep::Best) | None if separated => Keep::Last,
            keep => keep.unwrap_or(otherwise),
        };
        let upholds_outcome = |weights: &Vec<f64>| {
            !separated
                || wanted == Keep::Last
                || plan.weighted_errors(learner.part(), weights, f64::MIN_POSITIVE) == 0.0
        };
        let (keep, weights) = match learner.kept(wanted).filter(upholds_outcome) {
            Some(weights) => (wanted, weights),
            None => (Keep::Last, learner.kept(Keep::Last).expect("the last weights")),
        };
        let source = match keep {
            Keep::Last => Source::Last,
            Keep::Best => Source::Best,
            Keep::Average => Source::Average,
        };
        let (finished_by, counts) = (Finisher::Perceptron, learner.counts());
        Self {
            part: Part { outcome, finished_by, source, counts, witness: None, scale: 1.0 },
            lists: plan.visible(&weights).map(<[f64]>::to_vec).collect(),
            inexact: learner.inexact(),
        }
    }
}
