//! The solver on rows that are spread over blocks.
//!
//! A fit needs only sums. So does a separator that it finds, which every block checks exactly. A
//! witness is made of rows, so the few that the fit does worst on are sent for and solved in one place;
//! if they can be separated, so are those that this separator fails, and so on (Clarkson, 1995).

use std::collections::BTreeMap;

use super::request::{Line, Question, Request, Response, SentRow, Wanted};
use crate::algebra::Gram;
use crate::algebra::rows::inner;
use crate::data::matrix::Builder;
use crate::fast::add_scaled;
use crate::rule::layout::Layout;
use crate::solver::Solver;
use crate::solver::fit::loss::Standing;
use crate::solver::fit::newton::{Newton, Surface, solve};
use crate::solver::fit::scaling::Scaling;
use crate::solver::fit::summary::{Summary, Window};
use crate::solver::fit::task::Task;
use crate::solver::fit::{Minimiser, Rows};
use crate::training::answer::{Asked, Data, Finding, Lists};
use crate::watch::Pulse;
use crate::{Decimal, Error, Options, Result, Samples, Separator, Verdict, wording};

/// Takes a request to every block, and returns their responses joined in a fixed order. It may be
/// called from several threads at once.
pub type Ask<'a> = &'a (dyn Fn(&Request) -> Result<Response> + Sync);

/// Wider than this a Gram matrix is too much to send, and conjugate gradients do without it.
const WIDEST_SENT: usize = 1100;
/// How many of their steps one solution may take, and one line's fit.
const GRADIENT_STEPS: [usize; 2] = [50, 600];
/// The rows that are gathered hold at most 600 MB.
const MOST_GATHERED: u128 = 50_000_000;

/// The blocks, and the way to reach them.
pub(super) struct Blocks<'a> {
    /// With no start, which only a round needs.
    pub options: Options,
    pub shape: (usize, usize),
    pub asked: Asked,
    mean_weight: f64,
    ask: Ask<'a>,
    pulse: &'a Pulse<'a>,
}

impl<'a> Blocks<'a> {
    pub fn new(
        options: &Options,
        shape: (usize, usize),
        ask: Ask<'a>,
        pulse: &'a Pulse<'a>,
    ) -> Result<Self> {
        let layout = Layout::new(options, shape.0, shape.1)?;
        let options = Options { init: Vec::new(), standardize: false, ..options.clone() };
        let census = ask(&Request { options: options.clone(), shape, question: Question::Census })?;
        let [rows, weight, weighted] = census.sums[..] else { return Err(no_response()) };
        let asked = Asked {
            layout,
            rows: rows as u64,
            is_weighted: weighted > 0.0,
            margin: options.margin,
        };
        let mean_weight = Some(weight / rows).filter(|mean| mean.is_normal()).unwrap_or(1.0);
        Ok(Self { options, shape, asked, mean_weight, ask, pulse })
    }

    pub fn ask(&self, question: Question) -> Result<Response> {
        self.pulse.searching()?;
        (self.ask)(&Request { options: self.options.clone(), shape: self.shape, question })
    }

    pub fn count(&self, question: Question) -> Result<usize> {
        Ok(*self.ask(question)?.sums.first().ok_or_else(no_response)? as usize)
    }

    /// How many values a row has, with their products.
    pub fn terms(&self) -> usize {
        self.asked.layout.width - usize::from(self.options.bias)
    }

    pub fn summarise(&self, windows: &[Window]) -> Result<Vec<Summary>> {
        Ok(self.ask(Question::Summaries(windows.to_vec()))?.summaries)
    }

    pub fn scaled(&'a self) -> Result<Spread<'a>> {
        let scaling =
            Scaling::from_sums(self.terms(), self.options.bias, &|it| self.summarise(it))?;
        Ok(Spread { blocks: self, scaling })
    }

    /// The verdict, and a separator's lists. `guess` holds lists that may fail few rows, or none.
    pub fn verdict(&self, part: usize, guess: &[Vec<f64>]) -> Result<(Verdict, Option<Lists>)> {
        let layout = self.asked.layout;
        let (length, first) = (layout.lines * layout.width, usize::from(!self.options.bias));
        let guess = guess.iter().flat_map(|list| &list[first..]);
        let mut weights = Vec::from_iter(guess.map(|&weight| Decimal::of(weight)));
        weights.resize(length, Decimal::ZERO);
        let (mut gathered, mut floor) = (BTreeMap::new(), 1.0);
        let (mut wanted, mut lists) = ((3 * length + 20).min(2000), None);
        loop {
            let share = wanted as f64 / self.asked.rows as f64;
            let sent = weights.iter().map(Decimal::to_parts).collect();
            let worst = self.ask(Question::Worst { part, weights: sent, floor, share })?.rows;
            if worst.is_empty() {
                return Ok((Verdict::Separable(Separator { weights }), lists));
            }
            let before = gathered.len();
            gathered.extend(worst.into_iter().map(|row| (row.number, row)));
            if gathered.len() == before {
                return Err(Error::Shape(wording!(
                    "every row of every block must have its own number",
                    "各数据块中每一行的编号都不能重复"
                )));
            }
            let samples = self.samples_of(&gathered)?.expanded(self.options.degree)?;
            let solver = Solver::for_run(&samples, &self.options, layout, self.pulse)?;
            match solver.decide(part)? {
                Verdict::Separable(separator) => {
                    lists = solver.lists(part, &separator, &self.options, layout);
                    (weights, floor, wanted) = (separator.weights, 0.0, wanted + wanted / 4);
                }
                Verdict::NotSeparable(mut witness) => {
                    let numbers = Vec::from_iter(gathered.into_keys());
                    witness.rows.iter_mut().for_each(|row| *row = numbers[*row]);
                    return Ok((Verdict::NotSeparable(witness), None));
                }
            }
        }
    }

    fn samples_of(&self, rows: &BTreeMap<usize, SentRow>) -> Result<Samples<'static>> {
        let size = rows.values().map(|row| row.entries.len()).sum::<usize>();
        if size as u128 > MOST_GATHERED {
            let what = wording!("the values gathered for a proof", "为证明而汇集的数值个数");
            let remedy = wording!("check fewer features", "请减少特征");
            return Err(Error::TooLarge { what, size: size as u128, limit: MOST_GATHERED, remedy });
        }
        let mut builder = Builder::new(self.shape.0, 4 * size < rows.len() * self.shape.0);
        rows.values().for_each(|row| builder.push(row.entries.iter().copied()));
        Samples::new(
            builder.finish(None),
            rows.values().map(|row| row.label).collect(),
            self.shape.1,
        )
    }
}

fn no_response() -> Error {
    Error::Shape(wording!(
        "every block must respond to the latest request",
        "每个数据块都必须响应最新的请求"
    ))
}

/// The blocks, with their columns' scaling.
pub(super) struct Spread<'a> {
    blocks: &'a Blocks<'a>,
    scaling: Scaling,
}

impl Data for Spread<'_> {
    fn scaled(&self) -> (&dyn Rows, &Scaling) {
        (self, &self.scaling)
    }

    fn is_passed_by(&self, part: usize, lists: &Lists) -> Result<bool> {
        Ok(self.blocks.count(Question::Failing(part, lists.clone()))? == 0)
    }

    fn has_plain_witness(&self, _: usize) -> Result<bool> {
        Ok(false)
    }

    fn decide(&self, part: usize, guess: &[Vec<f64>]) -> Result<Finding> {
        match self.blocks.verdict(part, guess) {
            Ok((Verdict::NotSeparable(witness), _)) => Ok(Finding::NotSeparable(witness)),
            Ok((_, lists)) => {
                // The gathered rows' separator passes the others, but perhaps not by the margin.
                let lists = lists.unwrap_or(guess.to_vec());
                for power in 0..if lists.is_empty() { 0 } else { 20 } {
                    let times = |&it: &f64| {
                        Decimal::of(it).times_ten_to(power).to_f64().clamp(f64::MIN, f64::MAX)
                    };
                    let lists = lists.iter().map(|list| list.iter().map(times).collect()).collect();
                    if self.is_passed_by(part, &lists)? {
                        return Ok(Finding::Separable(Some(lists)));
                    }
                }
                Ok(Finding::Separable(None))
            }
            Err(error) => Finding::of(Err(error), |_| None),
        }
    }
}

impl Rows for Spread<'_> {
    fn minimiser(&self, task: Task, start: &[f64]) -> Result<Box<dyn Minimiser + '_>> {
        let (blocks, mut direction) = (self.blocks, start.to_vec());
        direction.resize(self.scaling.width(), 0.0);
        let line = Line { scaling: self.scaling.clone(), task, mean_weight: blocks.mean_weight };
        let (step, gram, steps_left) = (Vec::new(), None, GRADIENT_STEPS[1]);
        let surface = Remote { blocks, line, direction: direction.clone(), step, gram, steps_left };
        Ok(Box::new(Newton::new(surface, direction)?))
    }
}

/// One line's loss over all the blocks.
struct Remote<'a> {
    blocks: &'a Blocks<'a>,
    line: Line,
    direction: Vec<f64>,
    step: Vec<f64>,
    gram: Option<Gram>,
    steps_left: usize,
}

impl Remote<'_> {
    fn ask(&self, wanted: Wanted) -> Result<Response> {
        let (line, direction) = (self.line.clone(), self.direction.clone());
        self.blocks.ask(Question::Fit { line, direction, wanted })
    }

    fn conjugate_gradients(&mut self, ridge: f64, downhill: &[f64]) -> Result<Vec<f64>> {
        let (mut step, mut residual) = (vec![0.0; downhill.len()], downhill.to_vec());
        let (mut along, mut left) = (residual.clone(), inner(&residual, &residual));
        let enough = 1e-3 * left;
        for _ in 0..GRADIENT_STEPS[0].min(self.steps_left) {
            if left <= enough {
                break;
            }
            self.steps_left -= 1;
            let mut curved = self.ask(Wanted::Curve(along.clone()))?.sums;
            add_scaled(&mut curved, &along, ridge);
            let length = left / inner(&along, &curved);
            add_scaled(&mut step, &along, length);
            add_scaled(&mut residual, &curved, -length);
            let before = std::mem::replace(&mut left, inner(&residual, &residual));
            let pairs = along.iter_mut().zip(&residual);
            pairs.for_each(|(along, new)| *along = new + left / before * *along);
        }
        Ok(step)
    }
}

impl Surface for Remote<'_> {
    fn survey(&mut self) -> Result<(Standing, Vec<f64>)> {
        let response =
            self.ask(Wanted::Slope { with_gram: self.direction.len() <= WIDEST_SENT })?;
        self.gram = response.gram;
        Ok((response.standing.ok_or_else(no_response)?, response.sums))
    }

    fn aim(&mut self, ridge: f64, downhill: &[f64]) -> Result<Vec<f64>> {
        self.step = match self.gram.clone() {
            Some(gram) => solve(gram, ridge, downhill, self.blocks.pulse)?,
            None => self.conjugate_gradients(ridge, downhill)?,
        };
        Ok(self.step.clone())
    }

    fn derivatives(&mut self, length: f64) -> Result<[f64; 2]> {
        self.ask(Wanted::Along(self.step.clone(), length))?
            .sums
            .try_into()
            .map_err(|_| no_response())
    }

    fn advance(&mut self, length: f64) {
        add_scaled(&mut self.direction, &self.step, length);
    }
}
