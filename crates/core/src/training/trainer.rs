//! Training that can be taken up again, on the same rows or on others.

use std::ops::ControlFlow;

use super::ending::{self, Ending};
use super::learner::{Learner, Until};
use super::observer::Observer;
use super::side_by_side::advance;
use crate::rule::plan::Plan;
use crate::watch::Pulse;
use crate::{
    Arithmetic, Counts, Error, Inexact, Keep, Model, Options, Outcome, Result, Run, Samples,
    Source, Watch, Wording, wording,
};

/// Sees the number of a finished pass and the model after it, and may end the feed.
pub type OnPass<'a> = &'a mut dyn FnMut(u64, &Model) -> ControlFlow<()>;

/// When a [`Trainer`] stops, unless a clean pass comes first.
pub struct Stop<'a> {
    until: Until,
    on_pass: Option<OnPass<'a>>,
}

impl<'a> Stop<'a> {
    /// After this many passes over the rows being fed.
    pub fn after_passes(passes: u64) -> Self {
        Self { until: Until { passes, ..Until::NEVER }, on_pass: None }
    }

    /// Or after this many updates, for each class when each is trained against the rest.
    pub fn or_after_updates(self, updates: u64) -> Self {
        Self { until: Until { updates, ..self.until }, ..self }
    }

    /// Or when a hook says so at the end of a pass.
    pub fn or_when(self, on_pass: OnPass<'a>) -> Self {
        Self { on_pass: Some(on_pass), ..self }
    }
}

/// The rule alone, going on from wherever it last stopped: the weights, their mean, the decay of the
/// step and the shuffles all carry over. No solver runs, and a [`Stop`] replaces the options' limits.
/// A stopping rule, and what weights owe an L1 penalty, begin anew with each feed.
///
/// ```
/// use std::ops::ControlFlow;
/// use rosenblatt::{Model, Options, Samples, Stop, Trainer, Watch};
///
/// let all = Samples::two_classes(&[[3., 3.], [4., 3.], [3., 4.]], &[[1., 1.], [0., 1.]])?;
/// let (training, held_out) = (all.subset(&[0, 1, 3])?, all.subset(&[2, 4])?);
/// let mut trainer = Trainer::new(&Options::default());
/// let run = trainer.feed(&training, Stop::after_passes(1), Watch::default())?;
/// assert_eq!(run.weights(), [0., 2., 2.]);
///
/// let mut good_enough = |_, model: &Model| match model.errors(&held_out) {
///     Ok(0) => ControlFlow::Break(()),
///     _ => ControlFlow::Continue(()),
/// };
/// let stop = Stop::after_passes(100).or_when(&mut good_enough);
/// assert_eq!(trainer.feed(&training, stop, Watch::default())?.weights(), [-1., 1., 1.]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Trainer {
    /// With the last weights as the start.
    options: Options,
    /// The mean weights so far, if they are kept, laid out as the start is.
    mean: Vec<f64>,
    /// Each part's work so far, and how many weights its mean is over.
    done: Vec<(Counts, u64)>,
    visits_before: u64,
    /// The features and classes of the first feed.
    shape: Option<(usize, usize)>,
    inexact: Option<Inexact>,
}

impl Trainer {
    /// Nothing is checked until the first feed.
    pub fn new(options: &Options) -> Self {
        Self {
            // With a limit, no method ends by the rules that it has for want of one.
            options: Options { max_passes: Some(u64::MAX), ..options.clone() },
            mean: Vec::new(),
            done: Vec::new(),
            visits_before: 0,
            shape: None,
            inexact: None,
        }
    }

    /// Goes on with a `mean` that is already over so many `visits`. It is laid out as the start in
    /// `options` is, with each class's list in turn.
    pub fn with_mean(options: &Options, mean: Vec<f64>, visits: u64) -> Self {
        Self { mean, visits_before: visits, ..Self::new(options) }
    }

    /// The weights after the last update, whichever are kept, with each class's list in turn.
    pub fn last_weights(&self) -> &[f64] {
        &self.options.init
    }

    /// How many weights the mean is over: the most of any part.
    pub fn visits(&self) -> u64 {
        self.done.iter().map(|done| done.1).max().unwrap_or(self.visits_before)
    }

    /// The work done over all feeds.
    pub fn counts(&self) -> Counts {
        Counts::over_parts(self.done.iter().map(|done| done.0))
    }

    /// Trains on these rows. The result's outcome, counts and errors are about them alone. After an
    /// error the trainer is as it was.
    pub fn feed(&mut self, samples: &Samples, stop: Stop, watch: Watch) -> Result<Run> {
        let shape = (samples.features(), samples.classes());
        self.require_resumable(shape)?;
        let options = self.options.resolved(samples)?;
        let plan = &Plan::with_room_for(&self.mean, samples, &options)?;
        let at_first = (Counts::default(), self.visits_before);
        let done = |part: usize| self.done.get(part).copied().unwrap_or(at_first);
        let learner = |part| Learner::new(plan, part, stop.until, false, done(part).0);
        let mut learners: Vec<_> = (0..plan.layout.parts).map(learner).collect();
        let pulse = &Pulse::new(watch.on_progress);
        let mut observer = Observer::new(plan, watch);
        let endings = |learners: &[Learner]| -> Vec<Ending> {
            learners.iter().map(|learner| self.ending(learner, done(learner.part()).1)).collect()
        };
        match stop.on_pass {
            None => advance(&mut learners, Until::NEVER, observer.as_mut(), pulse)?,
            Some(on_pass) => {
                for passes in 1.. {
                    if !learners.iter().any(|learner| learner.can_advance(Until::NEVER)) {
                        break;
                    }
                    advance(
                        &mut learners,
                        Until { passes, ..Until::NEVER },
                        observer.as_mut(),
                        pulse,
                    )?;
                    let lists = endings(&learners).into_iter().flat_map(|ending| ending.lists);
                    if pulse.is_stopped()
                        || on_pass(passes, &ending::model(plan, lists)?).is_break()
                    {
                        break;
                    }
                }
            }
        }
        let mut run = ending::run(plan, endings(&learners))?;
        let last = match run.parts.iter().all(|part| part.source == Source::Last) {
            true => run.model.weights().concat(),
            false => {
                let lists = learners.iter().flat_map(|it| Ending::keeping(it, Keep::Last).lists);
                Vec::from_iter(lists.map(|list| plan.outer(list))).concat()
            }
        };
        let add = |learner: &Learner| {
            let (counts, visits) = done(learner.part());
            (counts.followed_by(learner.counts()), visits + learner.visits())
        };
        let done = learners.iter().map(add).collect();
        drop((learners, observer));

        self.options.step = options.step.clone();
        (self.options.random_init, self.options.bias_last) = (false, false);
        (self.options.init, self.done, self.shape) = (last, done, Some(shape));
        if self.options.keep == Some(Keep::Average) {
            self.mean = run.model.weights().concat();
        }
        // Weights that have been rounded may look exact by chance.
        self.inexact = self.inexact.or(run.inexact);
        if self.inexact.is_some() {
            (self.options.arithmetic, run.inexact) = (Some(Arithmetic::Float), self.inexact);
        }
        Ok(run)
    }

    /// The mean goes on over all feeds, and is kept even if it fails rows that the last weights pass.
    fn ending(&self, learner: &Learner, earlier_visits: u64) -> Ending {
        let (plan, part) = (learner.plan, learner.part());
        if self.options.keep != Some(Keep::Average) {
            return Ending::of(learner);
        }
        let mut ending = Ending::keeping(learner, Keep::Average);
        let share = earlier_visits as f64 / (earlier_visits + learner.visits()).max(1) as f64;
        for (list, earlier) in ending.lists.iter_mut().zip(plan.layout.lists_of(part, &self.mean)) {
            let pairs = list.iter_mut().zip(plan.inner(earlier));
            pairs.for_each(|(mean, earlier)| *mean += share * (earlier - *mean));
        }
        if ending.part.outcome == Outcome::Separated && !ending.separates(plan, part) {
            ending.part.outcome = Outcome::Limit;
        }
        ending.checked(learner)
    }

    fn require_resumable(&self, shape: (usize, usize)) -> Result<()> {
        if !self.options.takes("init") || !self.options.takes("order") {
            let value = match self.options.kernel {
                Some(_) => wording!("the dual form", "对偶形式"),
                None => Wording::verbatim(self.options.method),
            };
            let legal =
                wording!("one that can go on from its weights", "是能从已有权向量继续训练的算法");
            return Err(Error::BadOption { option: "method", value, legal });
        }
        let Some(first) = self.shape else { return Ok(()) };
        let one_feed = || {
            wording!(
                "left unset to feed rows again: it goes by all the rows of one feed",
                "保持默认才能再次送入样本：它依据的是同一批送入的全部样本"
            )
        };
        match self.options {
            _ if shape != first => Err(Error::other_shape(shape, first)),
            Options { standardize: true, .. } => Err(Error::bad_switch("standardize", one_feed())),
            Options { keep: Some(best @ Keep::Best), .. } => {
                Err(Error::bad_option("keep", best, one_feed()))
            }
            _ => Ok(()),
        }
    }
}
