//! What is asked of every block, and what a block answers.

use serde::{Deserialize, Serialize};

use super::{Reply, Round};
use crate::algebra::Gram;
use crate::algebra::rows::{products, sum};
use crate::rule::layout::Layout;
use crate::rule::plan::Plan;
use crate::solver::Solver;
use crate::solver::fit::loss::{CAP, Loss, Standing};
use crate::solver::fit::scaling::Scaling;
use crate::solver::fit::summary::{Summary, Window};
use crate::solver::fit::task::Task;
use crate::watch::Pulse;
use crate::{Decimal, Error, Model, Options, Result, Samples, wording};

/// Something that every block is to work out. It holds all that a block needs besides its rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub(super) options: Options,
    /// The features and classes that every block must have.
    pub(super) shape: (usize, usize),
    pub(super) question: Question,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Question {
    Pass(Box<Round>),
    /// How many rows there are, and their weight.
    Census,
    Summaries(Vec<Window>),
    /// Something of a fit's loss under these weights.
    Fit {
        line: Line,
        direction: Vec<f64>,
        wanted: Wanted,
    },
    /// How many blocks have a row that a part's lists fail.
    Failing(usize, Vec<Vec<f64>>),
    /// The share of each block's rows that some weights do worst on, among those at or below a floor.
    Worst {
        part: usize,
        weights: Vec<String>,
        floor: f64,
        share: f64,
    },
    Errors(Vec<Vec<f64>>),
}

/// What is being fitted.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Line {
    pub scaling: Scaling,
    pub task: Task,
    pub mean_weight: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Wanted {
    Slope {
        with_gram: bool,
    },
    /// The Gram matrix times a vector, without the matrix.
    Curve(Vec<f64>),
    /// The derivatives at some length along a step.
    Along(Vec<f64>, f64),
}

/// What one block, or several together, made of a [`Request`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Response {
    pub(super) replies: Vec<Reply>,
    pub(super) sums: Vec<f64>,
    pub(super) summaries: Vec<Summary>,
    pub(super) standing: Option<Standing>,
    pub(super) gram: Option<Gram>,
    pub(super) rows: Vec<SentRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct SentRow {
    pub number: usize,
    pub label: u32,
    pub entries: Vec<(usize, f64)>,
}

impl Response {
    /// This and that of later blocks. Keep the order fixed, since rounding depends on it.
    pub fn and(mut self, later: Self) -> Self {
        self.replies.extend(later.replies);
        self.rows.extend(later.rows);
        self.sums.iter_mut().zip(later.sums).for_each(|(sum, term)| *sum += term);
        self.summaries = Summary::added(self.summaries, later.summaries);
        self.standing = self.standing.zip(later.standing).map(|(one, other)| one.and(other));
        self.gram.iter_mut().zip(&later.gram).for_each(|(gram, other)| gram.add(other));
        self
    }

    fn of_sums(sums: impl Into<Vec<f64>>) -> Self {
        Self { sums: sums.into(), ..Self::default() }
    }
}

impl Request {
    /// A block's `index` gives it shuffles of its own. `number` gives each of its rows a number that
    /// no other block uses, by which a witness names it.
    pub fn answer(
        &self,
        block: &Samples,
        index: u64,
        number: &dyn Fn(usize) -> usize,
    ) -> Result<Response> {
        let (options, shape) = (&self.options, (block.features(), block.classes()));
        if shape != self.shape {
            return Err(Error::other_shape(shape, self.shape));
        }
        let none = Response::default();
        Ok(match &self.question {
            Question::Pass(round) => Response { replies: vec![round.run(block, index)?], ..none },
            Question::Census => {
                let weight = (0..block.rows()).map(|row| block.weight(row)).sum();
                Response::of_sums([block.rows() as f64, weight, block.all_weights().count() as f64])
            }
            Question::Summaries(windows) => Response {
                summaries: Summary::of(block.expanded(options.degree)?.matrix(), windows),
                ..none
            },
            Question::Fit { line, direction, wanted } => {
                line.answer(&block.expanded(options.degree)?, direction, wanted)?
            }
            Question::Failing(part, lists) => {
                let plan = Plan::new(block, options)?;
                let lists = Vec::from_iter(lists.iter().map(|list| plan.terms.narrowed(list)));
                Response::of_sums([f64::from(
                    !plan.separates(*part, lists.iter().map(Vec::as_slice)),
                )])
            }
            Question::Worst { part, weights, floor, share } => {
                let (layout, pulse) = (Layout::new(options, shape.0, shape.1)?, &Pulse::new(None));
                let solver =
                    Solver::for_run(&block.expanded(options.degree)?, options, layout, pulse)?;
                let weights: Option<Vec<_>> =
                    weights.iter().map(|it| Decimal::from_parts(it)).collect();
                let garbled = || Error::Shape(wording!("the request is garbled", "请求已损坏"));
                let weights = weights.ok_or_else(garbled)?;
                let worst = solver.failing_rows(*part, &weights, *floor);
                let send = |row: usize| SentRow {
                    number: number(row),
                    label: block.labels()[row],
                    entries: block
                        .matrix()
                        .row(row)
                        .entries()
                        .filter(|entry| entry.1 != 0.0)
                        .collect(),
                };
                let count = (share * block.rows() as f64).ceil() as usize;
                Response { rows: worst.into_iter().take(count).map(send).collect(), ..none }
            }
            Question::Errors(lists) => {
                Response::of_sums([
                    Model::new(lists.clone(), shape.0, options)?.errors(block)? as f64
                ])
            }
        })
    }
}

impl Line {
    fn answer(&self, block: &Samples, direction: &[f64], wanted: &Wanted) -> Result<Response> {
        let scaled = &self.scaling.apply(block.matrix());
        let mut loss = Loss::new(scaled, self.task.demands(block, scaled, self.mean_weight), CAP);
        loss.move_to(direction);
        Ok(match wanted {
            Wanted::Slope { with_gram } => {
                let gram =
                    with_gram.then(|| Gram::of(scaled, &loss.curved_rows(), &Pulse::new(None)));
                let (standing, gram) = (Some(loss.standing()), gram.transpose()?);
                Response { standing, gram, ..Response::of_sums(loss.pull()) }
            }
            Wanted::Curve(vector) => {
                let rows = loss.curved_rows();
                let products = products(scaled, rows.len(), |at| rows[at], vector);
                Response::of_sums(sum(scaled, rows.len(), |at| {
                    (rows[at].0, rows[at].1 * products[at])
                }))
            }
            Wanted::Along(step, length) => {
                Response::of_sums(loss.derivatives(&loss.products_under(step), *length))
            }
        })
    }
}
