//! Combining the blocks' passes into one run of the rule.

use super::refusals::require_distributable;
use super::round::{Pass, Reply, Round};
use crate::data::decimal::ten_to;
use crate::data::survey::{SHORT, Survey, nearest_whole};
use crate::rule::change::Standardizer;
use crate::rule::layout::{Layout, with_place_for_bias};
use crate::training::ending::Ending;
use crate::{
    Arithmetic, Counts, Error, Finisher, Inexact, Keep, Model, Options, Outcome, Part, Result, Run,
    Source, wording,
};

/// With no limit, the rule gets this many multiply-adds, within these numbers of passes.
const ALLOWANCE: f64 = 1e11;
pub(super) const FEWEST_PASSES: u64 = 50;
const MOST_PASSES: u64 = 1000;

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
    pub(super) passes: u64,
    pub(super) inexact: Option<Inexact>,
    parts: Vec<PartState>,
    pub(super) standardizer: Option<Standardizer>,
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
    pub(super) fn unscaled(
        options: &Options,
        rows: u64,
        (inputs, classes): (usize, usize),
    ) -> Result<Self> {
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

    /// Gives a part no more passes.
    pub(super) fn close(&mut self, part: usize) {
        self.parts[part].outcome = Some(Outcome::Limit);
    }

    /// Where each part has got to.
    pub(super) fn endings(&self) -> Vec<Ending> {
        let list = |list: &[f64]| with_place_for_bias(list.to_vec(), self.options.bias);
        let ending = |state: &PartState| {
            let lists = state.kept(self.is_exact()).chunks(self.layout.width).map(list).collect();
            Ending { part: state.part(), lists, inexact: self.inexact }
        };
        self.parts.iter().map(ending).collect()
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
