//! Training on blocks of rows that never meet, such as those of a cluster.
//!
//! [`train`] and [`check`] do it all, given a way to take a [`Request`] to every block. What follows
//! is the rule alone, for those who drive its passes themselves.
//!
//! A [`Coordinator`] holds the weights and issues a [`Round`] for each pass. Every block runs the
//! ordinary rule for one pass from those weights, and the coordinator combines the [`Reply`]s:
//!
//! - The **batch** rule adds up the blocks' corrections. In exact arithmetic that gives the very
//!   weights of [`train`](crate::train), however the rows are split.
//! - The **single-sample** rule averages the blocks' weights in proportion to their updates. This is
//!   iterative parameter mixing (McDonald, Hall and Mann, *Distributed Training Strategies for the
//!   Structured Perceptron*, 2010). It too separates separable data, but by a different run.
//!
//! Rounds and replies can be serialised, and a block keeps no state, so a lost reply can be redone.
//!
//! ```
//! use rosenblatt::blocks::Coordinator;
//! use rosenblatt::{Options, Outcome, Rule, Samples};
//!
//! let blocks = [
//!     Samples::two_classes(&[[0., 0.]], &[[1., 0.]])?,
//!     Samples::two_classes(&[[0., 1.]], &[[1., 1.]])?,
//! ];
//! let options = Options { rule: Rule::Batch, ..Options::default() };
//! let mut coordinator = Coordinator::new(&options, 4, 2, 2)?;
//! while let Some(round) = coordinator.round()? {
//!     let replies = [round.run(&blocks[0], 0)?, round.run(&blocks[1], 1)?];
//!     coordinator.combine(&replies)?;
//! }
//! let model = coordinator.model()?;
//! let run = coordinator.finish(model.errors(&blocks[0])? + model.errors(&blocks[1])?)?;
//! assert_eq!((run.outcome, run.errors), (Outcome::Separated, 0));
//! # Ok::<(), rosenblatt::Error>(())
//! ```

mod request;
mod spread;
mod whole_run;

use serde::{Deserialize, Serialize};

pub use request::{Request, Response};
pub use spread::Ask;
pub use whole_run::{check, train};

use super::ending::Ending;
use super::learner::{Learner, Until};
use super::side_by_side::advance;
use crate::data::decimal::ten_to;
use crate::data::survey::{SHORT, Survey, nearest_whole};
use crate::rule::change::Standardizer;
use crate::rule::layout::Layout;
use crate::rule::plan::Plan;
use crate::watch::Pulse;
use crate::{
    Arithmetic, Counts, Error, Finisher, Inexact, Keep, Method, Model, Options, Outcome, Part,
    Result, Run, Samples, Source, Wording, wording,
};

/// With no limit, the rule gets this many multiply-adds, within these numbers of passes.
const ALLOWANCE: f64 = 1e11;
const FEWEST_PASSES: u64 = 50;
const MOST_PASSES: u64 = 1000;

/// One pass, as every block is to make it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    /// With the present weights as the start.
    options: Options,
    /// The features and classes that every block must have.
    shape: (usize, usize),
    /// For each part, whether it is still being trained.
    open: Vec<bool>,
    passes_before: u64,
    wants_mean: bool,
    standardizer: Option<Standardizer>,
}

/// What one block made of a [`Round`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    rows: u64,
    exact: bool,
    /// One for each open part.
    passes: Vec<Pass>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Pass {
    updates: u64,
    weights: Vec<f64>,
    mean: Option<Vec<f64>>,
}

impl Round {
    /// Makes the pass over one block. Its `index` gives it shuffles of its own.
    pub fn run(&self, block: &Samples, index: u64) -> Result<Reply> {
        let shape = (block.features(), block.classes());
        if shape != self.shape {
            return Err(Error::other_shape(shape, self.shape));
        }
        let options = Options { seed: self.options.seed ^ (index << 40), ..self.options.clone() };
        let mut plan = Plan::new(block, &options)?;
        plan.standardizer = self.standardizer.as_ref().map(|all| all.narrowed(&plan.terms));
        let plan = &plan;
        // Only a step that decays counts updates, and an open part has then made one at each pass.
        let earlier = Counts { updates: self.passes_before, passes: self.passes_before, checks: 0 };
        let passes = |passes| Until { passes, ..Until::NEVER };
        let open = (0..plan.layout.parts).filter(|&part| self.open.get(part) == Some(&true));
        let mut learners: Vec<_> = open
            .map(|part| Learner::new(plan, part, passes(2), self.wants_mean, earlier))
            .collect();
        advance(&mut learners, passes(1), None, &Pulse::new(None))?;

        let mut reply = Reply { rows: block.rows() as u64, exact: true, passes: Vec::new() };
        for learner in &mut learners {
            // Rounding faked a clean pass, which the learner has noticed and now makes exactly.
            if learner.outcome.is_none() && learner.counts().updates == 0 {
                learner.advance(Until::NEVER, None)?;
            }
            let kept = |keep| {
                let lists = Ending::keeping(learner, keep).lists.into_iter();
                lists.flat_map(|list| plan.outer(list)).collect()
            };
            reply.exact &= learner.inexact().is_none();
            reply.passes.push(Pass {
                updates: learner.counts().updates,
                weights: kept(Keep::Last),
                mean: self.wants_mean.then(|| kept(Keep::Average)),
            });
        }
        Ok(reply)
    }
}

/// Holds the weights between passes, and decides when the run has ended.
///
/// With no limit in the options, a run still ends: separated, [ruled out](Self::rule_out), or at
/// [`Outcome::Limit`] after an allowance of 50 to 1,000 passes. Unless it is separated, it then
/// returns the mean weights. A separated part always returns its last.
#[derive(Debug)]
pub struct Coordinator {
    options: Options,
    shape: (usize, usize),
    layout: Layout,
    last_pass: u64,
    passes: u64,
    inexact: Option<Inexact>,
    parts: Vec<PartState>,
    standardizer: Option<Standardizer>,
}

#[derive(Debug)]
struct PartState {
    weights: Vec<f64>,
    /// The sum of each pass's mean weights, if the mean is wanted.
    total: Option<Vec<f64>>,
    counts: Counts,
    outcome: Option<Outcome>,
}

impl Coordinator {
    /// For blocks that have `rows` rows between them. Refuses, by name, an option that needs all
    /// the rows in one place.
    pub fn new(options: &Options, rows: u64, inputs: usize, classes: usize) -> Result<Self> {
        if options.standardize {
            let legal = wording!(
                "left unset for a coordinator: scale the columns first, or use blocks::train",
                "关闭：协调器不做标准化，请先缩放各列，或改用 blocks::train"
            );
            return Err(Error::bad_switch("standardize", legal));
        }
        Self::unscaled(options, rows, (inputs, classes))
    }

    /// If the options say to standardize, it still needs to be told how.
    fn unscaled(options: &Options, rows: u64, (inputs, classes): (usize, usize)) -> Result<Self> {
        require_distributable(options)?;
        let layout = Layout::new(options, inputs, classes)?;
        let averages = options.keep.map_or(!options.has_limit(), |keep| keep == Keep::Average);
        let state = |part| {
            let mut weights: Vec<f64> =
                layout.lists_of(part, &options.init).flatten().copied().collect();
            weights.resize(layout.lines * layout.width, 0.0);
            let total = averages.then(|| vec![0.0; weights.len()]);
            PartState { weights, total, counts: Counts::default(), outcome: None }
        };
        let parts: Vec<_> = (0..layout.parts).map(state).collect();
        let work = rows as f64 * (layout.parts * parts[0].weights.len()) as f64;
        let last_pass = match options.has_limit() {
            true => options.max_passes.unwrap_or(u64::MAX),
            false => ((ALLOWANCE / work) as u64).clamp(FEWEST_PASSES, MOST_PASSES),
        };
        let mixed = (!options.supports().sums_over_blocks).then_some(Inexact::LongDecimals);
        let inexact = options.never_exact().or(mixed).filter(|_| options.arithmetic.is_none());
        let (options, shape) = (options.clone(), (inputs, classes));
        Ok(Self {
            options,
            shape,
            layout,
            last_pass,
            passes: 0,
            inexact,
            parts,
            standardizer: None,
        })
    }

    /// The next pass, or `None` once the run has ended.
    pub fn round(&self) -> Result<Option<Round>> {
        let open: Vec<bool> = self.parts.iter().map(|part| part.outcome.is_none()).collect();
        // A limit on updates needs the batch rule, under which an open part updates at every pass.
        let last_pass = self.last_pass.min(self.options.max_updates.unwrap_or(u64::MAX));
        if self.passes >= last_pass || !open.contains(&true) {
            return Ok(None);
        }
        let options = Options {
            init: self.parts.iter().flat_map(|part| &part.weights).copied().collect(),
            arithmetic: self.inexact.map_or(self.options.arithmetic, |_| Some(Arithmetic::Float)),
            keep: None,
            ..self.options.clone()
        };
        let wants_mean = !options.supports().sums_over_blocks && self.parts[0].total.is_some();
        Ok(Some(Round {
            options,
            shape: self.shape,
            open,
            passes_before: self.passes,
            wants_mean,
            standardizer: self.standardizer.clone(),
        }))
    }

    /// Takes every block's reply to the last [`round`](Self::round). Floating-point sums depend on
    /// the order of the replies, so keep it fixed.
    pub fn combine(&mut self, replies: &[Reply]) -> Result<()> {
        let open = self.parts.iter().filter(|part| part.outcome.is_none()).count();
        let length = self.layout.lines * self.layout.width;
        let fits = |reply: &Reply| {
            reply.passes.len() == open
                && reply.passes.iter().all(|pass| pass.weights.len() == length)
        };
        if replies.is_empty() || !replies.iter().all(fits) {
            return Err(Error::Shape(wording!(
                "every block must reply to the latest round",
                "每个数据块都必须回复最新的一轮"
            )));
        }
        let was_exact = self.is_exact();
        let mut exact = was_exact && replies.iter().all(|reply| reply.exact);
        for (at, part) in self.parts.iter_mut().filter(|part| part.outcome.is_none()).enumerate() {
            let passes: Vec<_> =
                replies.iter().map(|reply| (reply.rows, &reply.passes[at])).collect();
            exact = part.advance(&passes, self.options.supports().sums_over_blocks, exact);
        }
        if was_exact && !exact {
            let why = match self.passes {
                0 => Inexact::LongDecimals,
                updates => Inexact::Outgrown(updates),
            };
            if self.options.arithmetic == Some(Arithmetic::Exact) {
                return Err(Error::NotExact(why));
            }
            self.inexact = Some(why);
        }
        self.passes += 1;
        Ok(())
    }

    /// Whether this is the moment, in a run with no limit, to ask each block for a witness. Rows
    /// that cannot be separated within a block cannot be separated in the whole.
    pub fn wants_witness(&self) -> bool {
        !self.options.has_limit()
            && self.passes == FEWEST_PASSES
            && self.parts.iter().any(|part| part.outcome.is_none())
    }

    /// Ends a part as not separable, on the strength of a block's witness.
    pub fn rule_out(&mut self, part: usize) {
        if let Some(part) = self.parts.get_mut(part) {
            part.outcome.get_or_insert(Outcome::NotSeparable);
        }
    }

    /// The weights that the run would return now.
    pub fn model(&self) -> Result<Model> {
        let weights: Vec<f64> =
            self.parts.iter().flat_map(|part| part.kept(self.is_exact())).collect();
        Model::new(
            weights.chunks(self.layout.width).map(<[f64]>::to_vec).collect(),
            self.shape.0,
            &self.options,
        )
    }

    /// The result, given the [`model`](Self::model)'s errors over all blocks. It holds no witness.
    pub fn finish(&self, errors: usize) -> Result<Run> {
        let parts = self.parts.iter().map(PartState::part).collect();
        Ok(Run::new(parts, self.model()?, errors, &self.options, self.inexact))
    }

    fn is_exact(&self) -> bool {
        self.inexact.is_none() && self.options.arithmetic != Some(Arithmetic::Float)
    }
}

impl PartState {
    /// Takes each block's number of rows and its pass, and either `sums` their changes or mixes
    /// their weights. Returns whether the weights are still exact.
    fn advance(&mut self, passes: &[(u64, &Pass)], sums: bool, exact: bool) -> bool {
        let rows: u64 = passes.iter().map(|&(rows, _)| rows).sum();
        let updates: u64 = passes.iter().map(|(_, pass)| pass.updates).sum();
        self.counts.passes += 1;
        self.counts.checks += rows;
        if updates == 0 {
            self.outcome = Some(Outcome::Separated);
            return exact;
        }
        let moved = passes.iter().map(|&(_, pass)| pass).filter(|pass| pass.updates > 0);
        let terms: Vec<Scaled> = match sums {
            // a + Σ (a_block − a), with the first a and −a cancelled.
            true => {
                let changes =
                    moved.flat_map(|pass| [(-1.0, &self.weights[..]), (1.0, &pass.weights[..])]);
                changes.skip(1).collect()
            }
            false => moved
                .map(|pass| (pass.updates as f64 / updates as f64, &pass.weights[..]))
                .collect(),
        };
        let (weights, exact) = add_up(&terms, 1.0, exact);
        self.weights = weights;
        self.counts.updates += if sums { 1 } else { updates };

        if let Some(total) = &self.total {
            let mut terms = vec![(1.0, &total[..])];
            match sums {
                true => terms.push((1.0, &self.weights)),
                false => terms.extend(passes.iter().map(|&(size, pass)| {
                    (size as f64 / rows as f64, &pass.mean.as_ref().unwrap_or(&pass.weights)[..])
                })),
            }
            self.total = Some(add_up(&terms, 1.0, exact).0);
        }
        exact
    }

    /// The total from which the mean follows, if the mean is what this part returns.
    fn averaged(&self) -> Option<&[f64]> {
        let applies = self.outcome != Some(Outcome::Separated) && self.counts.passes > 0;
        self.total.as_deref().filter(|_| applies)
    }

    fn kept(&self, exact: bool) -> Vec<f64> {
        match self.averaged() {
            Some(total) => add_up(&[(1.0, total)], self.counts.passes as f64, exact).0,
            None => self.weights.clone(),
        }
    }

    fn part(&self) -> Part {
        let outcome = self.outcome.unwrap_or(Outcome::Limit);
        let finisher =
            if outcome == Outcome::NotSeparable { Finisher::Solver } else { Finisher::Perceptron };
        Part::new(
            outcome,
            finisher,
            self.averaged().map_or(Source::Last, |_| Source::Average),
            self.counts,
        )
    }
}

/// A factor and a list of weights.
type Scaled<'a> = (f64, &'a [f64]);

/// The sum of the terms over `divisor`, and whether the sum was exact. With `exact`, every factor
/// must be ±1; the lists may differ in their decimal places.
fn add_up(terms: &[Scaled], divisor: f64, exact: bool) -> (Vec<f64>, bool) {
    let in_units = |unit: f64, whole: fn(f64) -> f64| {
        let (mut sums, mut longest) = (vec![0.0; terms[0].1.len()], 0.0f64);
        for &(factor, list) in terms {
            for (sum, weight) in sums.iter_mut().zip(list) {
                *sum += factor * whole(weight * unit);
                longest = longest.max(sum.abs()).max((weight * unit).abs());
            }
        }
        sums.iter_mut().for_each(|sum| *sum /= unit * divisor);
        (sums, longest < SHORT)
    };
    let most_places = |most: u32, term: &Scaled| Some(most.max(Survey::of_values(term.1).places?));
    let places = exact.then(|| terms.iter().try_fold(0, most_places)).flatten();
    let by_hand = places.map(|places| in_units(ten_to(places), nearest_whole));
    by_hand.filter(|&(_, short)| short).unwrap_or_else(|| (in_units(1.0, |value| value).0, false))
}

fn require_distributable(options: &Options) -> Result<()> {
    let unset = |why: Wording| {
        Wording::new(
            format!("left unset when the rows are in separate blocks: {why}"),
            format!("在样本分块存放时保持默认：{}", why.chinese()),
        )
    };
    let refuse = |option, value: &dyn ToString, why| {
        Err(Error::bad_option(option, value.to_string(), unset(why)))
    };
    let refuse_on = |option, why| Err(Error::bad_switch(option, unset(why)));
    let in_turn = wording!(
        "it follows the updates one by one, which only the batch rule can do there",
        "它要逐次跟踪修正，而分块时只有全样本修正法能做到"
    );
    let in_one_place =
        wording!("it goes by one run through all the rows", "它要求依次检查全部样本");
    match *options {
        Options { method, .. } if method != Method::Perceptron => refuse(
            "method",
            &method,
            wording!("only the perceptron trains there", "分块时只能训练感知器"),
        ),
        Options { kernel: Some(kernel), .. } => refuse(
            "kernel",
            &kernel,
            wording!("every update needs all the rows", "每次修正都要用到全部样本"),
        ),
        Options { penalty: Some(penalty), .. } => refuse("penalty", &penalty, in_one_place),
        Options { early_stopping: true, .. } => refuse_on("early_stopping", in_one_place),
        Options { tol: Some(tol), .. } => refuse("tol", &tol, in_one_place),
        Options { random_init: true, .. } => refuse(
            "init",
            &"random",
            wording!("give the start as numbers", "请用数字给出初始权向量"),
        ),
        Options { bias_last: true, .. } => {
            refuse_on("bias_last", wording!("give the bias first", "请把偏置写在前面"))
        }
        Options { all_passes: true, .. } => refuse_on(
            "all_passes",
            wording!("a clean pass always ends the run there", "分块时一轮无错分即结束"),
        ),
        Options { keep: Some(keep @ Keep::Best), .. } => refuse(
            "keep",
            &keep,
            wording!(
                "the pocket tests every row after each update",
                "口袋算法每次修正后都要检查全部样本"
            ),
        ),
        _ if options.supports().sums_over_blocks => Ok(()),
        Options { restart: true, .. } => {
            refuse_on("restart", wording!("there is no first row", "分块时没有“第一个样本”"))
        }
        Options { decay: Some(decay), .. } => refuse("decay", &decay, in_turn),
        Options { max_updates: Some(most), .. } => refuse("max_updates", &most, in_turn),
        Options { arithmetic: Some(exact @ Arithmetic::Exact), .. } => refuse(
            "arithmetic",
            &exact,
            wording!(
                "mixed weights are not short decimals; use the batch rule",
                "混合后的权值不是短小数，请改用全样本修正法"
            ),
        ),
        _ => Ok(()),
    }
}
