//! Training on blocks of rows that never meet, such as those of a cluster.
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

use serde::{Deserialize, Serialize};

use crate::polynomial::expanded;
use crate::rule::{Learner, Plan};
use crate::survey::{SHORT, Survey, nearest_whole, ten_to};
use crate::{
    Arithmetic, Counts, Error, Finisher, Inexact, Keep, Matrix, Model, Options, Order, Outcome,
    Part, Result, Rule, Run, Samples, Source, team,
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
    /// For each part, whether it is still being trained.
    open: Vec<bool>,
    passes_before: u64,
    wants_mean: bool,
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
        let pass = if self.options.order == Order::Shuffle { self.passes_before } else { 0 };
        let seed = self.options.seed ^ (index << 40) ^ (pass << 8);
        let options = Options { seed, ..self.options.clone() };
        let features = expanded(block, options.degree)?;
        let plan = Plan::new(&features, &options)?;
        let rows = block.rows() as u64;

        let mut learners = Learner::for_each_part(&plan, self.wants_mean)?;
        learners.retain(|learner| self.open[learner.part()]);
        team::advance(&plan, &mut learners, rows, None, None)?;
        let mut reply = Reply { rows, exact: true, passes: Vec::new() };
        for learner in &mut learners {
            // Rounding faked a clean pass, which the learner has noticed and now makes exactly.
            if learner.outcome.is_none() && learner.counts().updates == 0 {
                learner.advance(2 * rows, None)?;
            }
            let kept = |keep| learner.kept(keep).map(|weights| visible(&plan, &weights));
            reply.exact &= learner.inexact().is_none();
            reply.passes.push(Pass {
                updates: learner.counts().updates,
                weights: kept(Keep::Last).expect("the last weights"),
                mean: kept(Keep::Average),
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
    inputs: usize,
    /// One row of zeros, against which the options are planned.
    stand_in: Samples<'static>,
    last_pass: u64,
    passes: u64,
    inexact: Option<Inexact>,
    parts: Vec<Standing>,
}

#[derive(Debug)]
struct Standing {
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
        require_distributable(options)?;
        let zeros =
            Samples::new(Matrix::sparse(vec![0, 0], vec![], vec![], inputs)?, vec![0], classes)?;
        let stand_in = expanded(&zeros, options.degree)?.select(&[0])?;
        let plan = Plan::new(&stand_in, options)?;
        let averages = options.keep.map_or(!options.has_limit(), |keep| keep == Keep::Average);
        let standing = |part| {
            let weights = visible(&plan, &plan.start(part));
            let total = averages.then(|| vec![0.0; weights.len()]);
            Standing { weights, total, counts: Counts::default(), outcome: None }
        };
        let parts: Vec<_> = (0..plan.parts).map(standing).collect();
        let work = rows as f64 * (plan.parts * parts[0].weights.len()) as f64;
        let last_pass = match options.has_limit() {
            true => options.max_passes.unwrap_or(u64::MAX),
            false => ((ALLOWANCE / work) as u64).clamp(FEWEST_PASSES, MOST_PASSES),
        };
        let mixes = options.rule == Rule::Single && options.arithmetic.is_none();
        let inexact = plan.inexact.or(mixes.then_some(Inexact::LongDecimals));
        drop(plan);
        let options = options.clone();
        Ok(Self { options, inputs, stand_in, last_pass, passes: 0, inexact, parts })
    }

    /// The next pass, or `None` once the run has ended.
    pub fn round(&self) -> Result<Option<Round>> {
        let open: Vec<bool> = self.parts.iter().map(|part| part.outcome.is_none()).collect();
        // A limit on updates needs the batch rule, under which an open part updates at every pass.
        let last_pass = self.last_pass.min(self.options.max_updates.unwrap_or(u64::MAX));
        if self.passes >= last_pass || !open.contains(&true) {
            return Ok(None);
        }
        let plan = Plan::new(&self.stand_in, &self.options)?;
        let steps = plan.step_at(self.passes + 1).skip(plan.step.len() - self.options.step.len());
        let options = Options {
            init: self.parts.iter().flat_map(|part| &part.weights).copied().collect(),
            // A step that has decayed to 0 would be refused.
            step: steps.map(|step| step.max(f64::from_bits(1))).collect(),
            decay: None,
            arithmetic: self.inexact.map_or(self.options.arithmetic, |_| Some(Arithmetic::Float)),
            max_passes: Some(2),
            max_updates: None,
            keep: None,
            ..self.options.clone()
        };
        let wants_mean = self.options.rule == Rule::Single && self.parts[0].total.is_some();
        Ok(Some(Round { options, open, passes_before: self.passes, wants_mean }))
    }

    /// Takes every block's reply to the last [`round`](Self::round). Floating-point sums depend on
    /// the order of the replies, so keep it fixed.
    pub fn combine(&mut self, replies: &[Reply]) -> Result<()> {
        let open = self.parts.iter().filter(|part| part.outcome.is_none()).count();
        if replies.is_empty() || replies.iter().any(|reply| reply.passes.len() != open) {
            return Err(Error::Shape("every block must reply to the latest round".into()));
        }
        let was_exact = self.is_exact();
        let mut exact = was_exact && replies.iter().all(|reply| reply.exact);
        for (at, part) in self.parts.iter_mut().filter(|part| part.outcome.is_none()).enumerate() {
            let passes: Vec<_> =
                replies.iter().map(|reply| (reply.rows, &reply.passes[at])).collect();
            exact = part.advance(self.options.rule, &passes, exact);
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
        self.parts[part].outcome.get_or_insert(Outcome::NotSeparable);
    }

    /// The weights that the run would return now.
    pub fn model(&self) -> Result<Model> {
        let width = self.stand_in.features() + usize::from(self.options.bias);
        let weights: Vec<f64> =
            self.parts.iter().flat_map(|part| part.kept(self.is_exact())).collect();
        Model::new(weights.chunks(width).map(<[f64]>::to_vec).collect(), self.inputs, &self.options)
    }

    /// The result, given the [`model`](Self::model)'s errors over all blocks. It holds no witness.
    pub fn finish(&self, errors: usize) -> Result<Run> {
        let parts: Vec<Part> = self.parts.iter().map(Standing::part).collect();
        let all = |count: fn(Counts) -> u64| parts.iter().map(|part| count(part.counts)).sum();
        let (updates, checks) = (all(|counts| counts.updates), all(|counts| counts.checks));
        let worst = parts.iter().max_by_key(|part| part.outcome).expect("a part");
        Ok(Run {
            outcome: worst.outcome,
            finished_by: worst.finished_by,
            arithmetic: if self.is_exact() { Arithmetic::Exact } else { Arithmetic::Float },
            inexact: self.inexact,
            counts: Counts { updates, passes: self.passes, checks },
            errors,
            model: self.model()?,
            parts,
        })
    }

    fn is_exact(&self) -> bool {
        self.inexact.is_none() && self.options.arithmetic != Some(Arithmetic::Float)
    }
}

impl Standing {
    /// Takes each block's number of rows and its pass. Returns whether the weights are still exact.
    fn advance(&mut self, rule: Rule, passes: &[(u64, &Pass)], exact: bool) -> bool {
        let rows: u64 = passes.iter().map(|&(rows, _)| rows).sum();
        let updates: u64 = passes.iter().map(|(_, pass)| pass.updates).sum();
        self.counts.passes += 1;
        self.counts.checks += rows;
        if updates == 0 {
            self.outcome = Some(Outcome::Separated);
            return exact;
        }
        let moved = passes.iter().map(|&(_, pass)| pass).filter(|pass| pass.updates > 0);
        let terms: Vec<Term> = match rule {
            // a + Σ (a_block − a), with the first a and −a cancelled.
            Rule::Batch => {
                let changes =
                    moved.flat_map(|pass| [(-1.0, &self.weights[..]), (1.0, &pass.weights[..])]);
                changes.skip(1).collect()
            }
            Rule::Single => moved
                .map(|pass| (pass.updates as f64 / updates as f64, &pass.weights[..]))
                .collect(),
        };
        let (weights, exact) = add_up(&terms, 1.0, exact);
        self.weights = weights;
        self.counts.updates += if rule == Rule::Batch { 1 } else { updates };

        if let Some(total) = &self.total {
            let mut terms = vec![(1.0, &total[..])];
            match rule {
                Rule::Batch => terms.push((1.0, &self.weights)),
                Rule::Single => terms.extend(passes.iter().map(|&(size, pass)| {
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
        let ruled_out = outcome == Outcome::NotSeparable;
        Part {
            outcome,
            finished_by: if ruled_out { Finisher::Solver } else { Finisher::Perceptron },
            source: self.averaged().map_or(Source::Last, |_| Source::Average),
            counts: self.counts,
            witness: None,
            scale: 1.0,
        }
    }
}

/// A factor and a list of weights.
type Term<'a> = (f64, &'a [f64]);

/// The sum of the terms over `divisor`, and whether the sum was exact. With `exact`, every factor
/// must be ±1; the lists may differ in their decimal places.
fn add_up(terms: &[Term], divisor: f64, exact: bool) -> (Vec<f64>, bool) {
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
    let most_places = |most: u32, term: &Term| Some(most.max(Survey::of_values(term.1).places?));
    let places = exact.then(|| terms.iter().try_fold(0, most_places)).flatten();
    let by_hand = places.map(|places| in_units(ten_to(places), nearest_whole));
    by_hand.filter(|&(_, short)| short).unwrap_or_else(|| (in_units(1.0, |value| value).0, false))
}

fn visible(plan: &Plan, weights: &[f64]) -> Vec<f64> {
    plan.visible(weights).flatten().copied().collect()
}

fn require_distributable(options: &Options) -> Result<()> {
    let refuse = |option, value: &dyn ToString, why| {
        let legal = format!("left unset when the rows are in separate blocks: {why}");
        Err(Error::bad_option(option, value.to_string(), legal))
    };
    let in_turn = "it follows the updates one by one, which only the batch rule can do there";
    match *options {
        Options { standardize: true, .. } => {
            refuse("standardize", &"on", "scale the columns first")
        }
        Options { keep: Some(keep @ Keep::Best), .. } => {
            refuse("keep", &keep, "the pocket tests every row after each update")
        }
        Options { rule: Rule::Batch, .. } => Ok(()),
        Options { restart: true, .. } => refuse("restart", &"on", "there is no first row"),
        Options { decay: Some(decay), .. } => refuse("decay", &decay, in_turn),
        Options { max_updates: Some(most), .. } => refuse("max_updates", &most, in_turn),
        Options { arithmetic: Some(exact @ Arithmetic::Exact), .. } => {
            refuse("arithmetic", &exact, "mixed weights are not short decimals; use the batch rule")
        }
        _ => Ok(()),
    }
}
