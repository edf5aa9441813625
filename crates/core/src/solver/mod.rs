//! The search for a proof.
//!
//! By Gordan's theorem, either some a has a·y > 0 for every sample, or the origin lies in the convex
//! hull of the samples y. The point of that hull nearest the origin tells which: it is either the
//! widest-margin a, or the origin itself as a mixture of at most d + 2 samples. `nearest` finds it
//! in floating point. When that gives no proof, `recast` tries again on better columns, and then
//! `exact` carries on in integers. Nothing leaves this module without passing the checker in `proof`.

mod basis;
mod exact;
mod fit;
mod frame;
mod kesler;
mod nearest;
mod nullspace;
mod recast;
mod widest;

use std::sync::OnceLock;

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use fearless_simd::Simd;
use rayon::prelude::*;

pub(crate) use kesler::Kesler;
pub use widest::{Widest, widest};

use crate::kernel::{dot_row, map_blocks, vectorised};
use crate::proof::Problem;
use crate::{Decimal, Error, OnProgress, Progress, Result, Samples, Separator, Verdict, Witness};
use frame::Frame;
use nearest::Search;

/// The search keeps min(rows, columns) dense vectors: at most 200 MB.
const LARGEST_BASIS: u128 = 25_000_000;
/// A search's work is about min(rows, columns)² × columns, apart from a few passes over the rows.
const QUICK_WORK: u128 = 1_000_000_000;
/// How many times the search goes on without its faintest rows.
const BARRING_ROUNDS: usize = 10;

/// How near to the widest margin a separator must come. The rows that hold it score 1.
#[derive(Clone, Copy, PartialEq)]
struct Goal {
    /// What floating point aims to have every row score.
    aim: f64,
    /// What every row must be proved to exceed.
    floor: f64,
    /// How far from 1 the rows that hold it may score once it is rounded to few digits.
    slack: f64,
}

/// A wide margin costs little more than any margin, and predicts better.
const ANY_SEPARATOR: Goal = Goal { aim: 0.7, floor: 0.0, slack: 0.05 };

/// A verdict, with the rows that hold a separator in place.
type Solution = (Verdict, Vec<usize>);

pub(crate) struct Solver<'a> {
    samples: &'a Samples<'a>,
    bias: bool,
    on_progress: Option<OnProgress<'a>>,
    frame: OnceLock<Frame>,
}

impl<'a> Solver<'a> {
    pub fn new(samples: &'a Samples<'a>, bias: bool, on_progress: Option<OnProgress<'a>>) -> Self {
        Self { samples, bias, on_progress, frame: OnceLock::new() }
    }

    /// Whether so many searches on data of this shape take no more than a few seconds.
    pub fn is_quick(searches: usize, rows: usize, columns: usize) -> bool {
        let size = basis_size(rows, columns);
        size <= LARGEST_BASIS && searches as u128 * size * rows.min(columns) as u128 <= QUICK_WORK
    }

    /// The verdict on one class against the rest.
    pub fn decide(&self, class: usize) -> Result<Verdict> {
        let (problem, frame) = (self.problem(class), self.frame());
        if !Self::is_quick(1, self.samples.rows(), frame.width()) {
            if let Some(witness) = identical_pair(problem) {
                return Ok(Verdict::NotSeparable(witness));
            }
            if let Some(separator) = self.separate_by_fitting(problem)? {
                return Ok(Verdict::Separable(separator));
            }
        }
        Ok(self.solve(problem, frame, ANY_SEPARATOR)?.0)
    }

    /// Doubles that print as a separator with every a·y above `margin`, if some can be found.
    pub fn in_doubles(&self, class: usize, separator: &Separator, margin: f64) -> Option<Vec<f64>> {
        let (problem, floor) = (self.problem(class), Decimal::of(margin));
        let least = if margin > 0.0 { floor.order_of_magnitude() } else { 0 };
        let weights = (least..)
            .map(|power| {
                separator.weights.iter().map(|weight| weight.times_ten_to(power)).collect()
            })
            .find(|weights: &Vec<_>| {
                margin == 0.0 || problem.failures(weights, &floor).is_empty()
            })?;
        // If the weights are too long, some multiple of them may still round well.
        (1..=64).find_map(|multiple| {
            let multiple = Decimal::of(multiple.into());
            let doubles: Vec<f64> =
                weights.iter().map(|weight| (weight * &multiple).to_f64()).collect();
            problem.is_passed_by(&doubles, margin).then_some(doubles)
        })
    }

    fn problem(&self, class: usize) -> Problem<'a> {
        Problem { samples: self.samples, class, bias: self.bias }
    }

    fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| Frame::balanced(self.samples.matrix(), self.bias))
    }

    fn pulse(&self) -> Result<()> {
        match self.on_progress {
            Some(listener) if listener(Progress::Solver).is_break() => Err(Error::Stopped),
            _ => Ok(()),
        }
    }

    fn solve(&self, problem: Problem, frame: &Frame, goal: Goal) -> Result<Solution> {
        let size = basis_size(self.samples.rows(), frame.width());
        if size > LARGEST_BASIS {
            let what =
                "the proof's table (the columns in use, times the fewer of rows and columns)";
            let remedy = "check fewer features or rows";
            return Err(Error::TooLarge { what, size, limit: LARGEST_BASIS, remedy });
        }
        let mut search = Search::new(self, problem, frame, goal);
        let weights = search.run()?;
        let mut support = search.support.clone();
        if let Some(weights) = weights.as_deref().and_then(Decimal::all_of)
            && let Some(separator) = shortened(problem, &weights, &support, goal, 17)
        {
            return Ok((Verdict::Separable(separator), support));
        }
        if let Some(witness) = identical_pair(problem) {
            return Ok((Verdict::NotSeparable(witness), support));
        }
        for _ in 0..BARRING_ROUNDS {
            if let Some(witness) = self.circuit(problem, search.support.clone())? {
                return Ok((Verdict::NotSeparable(witness), support));
            }
            if !search.bar_faint_rows() || search.run()?.is_some() {
                break;
            }
        }
        // Recasting changes what is widest.
        if goal == ANY_SEPARATOR
            && let Some(verdict) = self.solve_recast(problem, &mut support)?
        {
            return Ok((verdict, support));
        }
        self.solve_exactly(problem, frame, goal, &support)
    }

    /// The witness among these rows, if their first linear dependence has weights of one sign.
    fn circuit(&self, problem: Problem, mut rows: Vec<usize>) -> Result<Option<Witness>> {
        rows.sort_unstable();
        let columns = problem.used_columns(&rows).into_iter();
        let features = columns.map(|column| problem.whole_column(&rows, column).0);
        let ones = problem.bias.then(|| vec![IBig::ONE; rows.len()]);
        let equations: Vec<_> = ones.into_iter().chain(features).collect();
        let Some(solution) = nullspace::first_dependence(&equations, rows.len(), &|| self.pulse())?
        else {
            return Ok(None);
        };
        let used = rows.into_iter().zip(solution).filter(|(_, part)| !part.is_zero());
        let (rows, parts): (Vec<_>, Vec<_>) = used.unzip();
        // The checker refuses these if the signs did not follow the classes.
        Ok(problem.witness(rows, parts.into_iter().map(IBig::unsigned_abs).collect()))
    }
}

/// a·y in doubles, for weights with a place for the bias.
#[inline(always)]
fn rough_lead<S: Simd>(simd: S, problem: Problem, weights: &[f64], row: usize) -> f64 {
    problem.sign(row)
        * (weights[0] + dot_row(simd, problem.samples.matrix().row(row), &weights[1..]))
}

fn basis_size(rows: usize, columns: usize) -> u128 {
    rows.min(columns) as u128 * columns as u128
}

/// The weights rounded to the fewest digits, up to `most_digits`, at which they meet the goal.
fn shortened(
    problem: Problem,
    weights: &[Decimal],
    support: &[usize],
    goal: Goal,
    most_digits: usize,
) -> Option<Separator> {
    let holding = problem.samples.select(support).ok();
    let failures = |samples: &Samples, weights: &[Decimal], floor: f64| {
        Problem { samples, ..problem }.failures(weights, &Decimal::of(floor)).len()
    };
    let lengths = [3, 4, 6, 8, 10, 12, 14, 15, 16, 17].into_iter().chain((2..).map(|k| 5 * k * k));
    lengths.take_while(|&digits| digits <= most_digits).find_map(|digits| {
        let weights: Vec<_> = weights.iter().map(|weight| weight.rounded(digits)).collect();
        let holds = holding.as_ref().is_none_or(|rows| {
            failures(rows, &weights, 1.0 - goal.slack) == 0
                && failures(rows, &weights, 1.0 + goal.slack) == rows.rows()
        });
        (holds && failures(problem.samples, &weights, goal.floor) == 0)
            .then_some(Separator { weights })
    })
}

/// The first row that repeats one of the other class, with that row: the plainest witness there is.
fn identical_pair(problem: Problem) -> Option<Witness> {
    let matrix = problem.samples.matrix();
    // Equal rows have equal scores under any weights, and under these few others do.
    let probe: Vec<f64> = (0..matrix.columns()).map(|at| libm::sin(at as f64 + 1.0)).collect();
    let blocks = map_blocks(matrix.rows(), matrix.mean_stored(), |rows| {
        let mut keys = Vec::with_capacity(rows.len());
        vectorised!(simd => for row in rows {
            keys.push(((dot_row(simd, matrix.row(row), &probe) + 0.0).to_bits(), row));
        });
        keys
    });
    let mut keys = blocks.concat();
    keys.par_sort_unstable();
    let used = |row: usize| matrix.row(row).entries().filter(|&(_, value)| value != 0.0);
    let pairs = keys.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
        let first = alike[0].1;
        let mut others = alike[1..].iter().map(|&(_, row)| row);
        let conflicts =
            |&row: &usize| problem.sign(row) != problem.sign(first) && used(row).eq(used(first));
        Some((others.find(conflicts)?, first))
    });
    let (second, first) = pairs.min()?;
    // With no bias a row of zeros is a witness by itself.
    let rows = if problem.bias || used(first).next().is_some() {
        vec![first, second]
    } else {
        vec![first]
    };
    let multipliers = vec![1u8.into(); rows.len()];
    problem.witness(rows, multipliers)
}
