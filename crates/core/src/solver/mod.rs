//! The search for a proof.
//!
//! By Gordan's theorem, either some a has a·y > 0 for every sample, or the origin lies in the convex
//! hull of the samples y. If some rows may score exactly 0, the theorem is Motzkin's: the mixture
//! must then hold a row that may not. Nothing leaves this module without passing a checker in `proof`.
//!
//! On wide data, `by_fitting` and `by_newton` are quick, and nearly always succeed. The search that
//! always does, and gives the small witness, looks for the point of the hull nearest the origin. That
//! is either the widest-margin a, or the origin itself as a mixture of at most d + 2 samples.
//! `nearest` finds it in doubles. When that gives no proof, `simplex` tries with more digits, and then
//! `exact` carries on in integers.

mod by_fitting;
mod by_newton;
mod check;
mod exact;
pub(crate) mod fit;
mod frame;
mod interior;
mod kesler;
mod long;
mod nearest;
mod nullspace;
mod qr;
mod repeats;
mod simplex;
mod widest;

use std::sync::{Arc, OnceLock};

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use fearless_simd::Simd;

pub use check::{check, check_for, check_with};
pub use widest::{Widest, widest};

use crate::fast::dot_row;
use crate::methods::one_score_a_class::OneScoreAClass;
use crate::proof::checker::Problem;
use crate::rule::layout::{Layout, with_place_for_bias};
use crate::watch::Pulse;
use crate::{
    Decimal, Error, Options, Proof, Result, Samples, Separator, Ties, Verdict, Witness, wording,
};
use frame::Frame;
use kesler::Demand;
use nearest::Search;

/// The search keeps min(rows, columns) dense vectors: at most 200 MB.
const LARGEST_BASIS: u128 = 25_000_000;
/// A search's work is about min(rows, columns)² × columns, apart from a few passes over the rows.
const QUICK_WORK: u128 = 1_000_000_000;
/// From this width on, a Gram matrix takes longer than many passes over the rows.
const WIDE_GRAM: usize = 256;
/// A Gram matrix and its factor take at most 540 MB.
const WIDEST_GRAM: usize = 8200;
/// Up to these many rows or columns, the bias's included, an exact witness takes about a second at
/// most, and is as quick as any other.
const CHEAP_WITNESS: usize = 513;
const QUICKEST_WITNESS: usize = 13;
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
    samples: Samples<'a>,
    bias: bool,
    ties: Ties,
    proof: Proof,
    /// What each sample stands for, if they are Kesler's.
    demands: Option<Arc<[Demand]>>,
    pulse: &'a Pulse<'a>,
    width: OnceLock<usize>,
    frame: OnceLock<Frame>,
    repeats: OnceLock<Vec<(usize, usize)>>,
}

impl<'a> Solver<'a> {
    pub fn new(samples: &Samples<'a>, bias: bool, pulse: &'a Pulse<'a>) -> Self {
        let (samples, (width, frame, repeats)) = (samples.clone(), Default::default());
        Self {
            samples,
            bias,
            ties: Ties::Mistake,
            proof: Proof::Exact,
            demands: None,
            pulse,
            width,
            frame,
            repeats,
        }
    }

    /// For the very question that a run of these options is set.
    pub fn for_run(
        samples: &Samples<'a>,
        options: &Options,
        layout: Layout,
        pulse: &'a Pulse<'a>,
    ) -> Result<Self> {
        let mut solver = Self {
            ties: options.ties,
            proof: options.proof,
            ..Self::new(samples, options.bias, pulse)
        };
        if layout.lines > 1 {
            let (samples, demands) = kesler::construct(samples, options.bias)?;
            let ties = if OneScoreAClass::new(options).gives_ties() {
                Ties::Negative
            } else {
                Ties::Mistake
            };
            solver = Self { samples, bias: false, ties, demands: Some(demands), ..solver };
        }
        // A bias can always be nudged to break the ties, and a margin leaves none.
        if options.bias || options.margin > 0.0 {
            solver.ties = Ties::Mistake;
        }
        Ok(solver)
    }

    /// Whether so many searches on data of this shape take no more than a few seconds.
    pub fn is_quick(searches: usize, rows: usize, columns: usize) -> bool {
        let size = basis_size(rows, columns);
        size <= LARGEST_BASIS && searches as u128 * size * rows.min(columns) as u128 <= QUICK_WORK
    }

    /// The verdict on one class against the rest.
    pub fn decide(&self, class: usize) -> Result<Verdict> {
        self.decide_after(class, &[])
    }

    /// The same, sooner if a soft-margin `fit` is given. It has a place for the bias.
    pub fn decide_after(&self, class: usize, fit: &[f64]) -> Result<Verdict> {
        let (problem, mut verdict) = (self.problem(class), self.decide_strictly(class, fit)?);
        if let Verdict::NotSeparable(witness) = &verdict
            && witness.rows.iter().all(|&row| problem.may_tie(row))
        {
            verdict = self.decide_with_ties(problem)?;
        }
        Ok(match (verdict, &self.demands) {
            (Verdict::NotSeparable(witness), Some(demands)) => {
                Verdict::NotSeparable(kesler::translate(witness, demands))
            }
            (verdict, _) => verdict,
        })
    }

    /// For when no weights give every row a·y > 0, but only for the sake of rows that may tie.
    fn decide_with_ties(&self, problem: Problem) -> Result<Verdict> {
        // The usual cause is a row of zeros, which ties under any weights.
        let is_zero = |row: usize| self.samples.matrix().row(row).entries().all(|(_, x)| x == 0.0);
        let rows = Vec::from_iter(
            (0..self.samples.rows()).filter(|&row| !(problem.may_tie(row) && is_zero(row))),
        );
        if rows.is_empty() || rows.len() == self.samples.rows() {
            return Ok(self.solve(problem, self.frame(), ANY_SEPARATOR)?.0);
        }
        self.decide_among(&rows, problem)
    }

    /// The verdict on some of the rows. A witness holds for them all.
    fn decide_among(&self, rows: &[usize], problem: Problem) -> Result<Verdict> {
        let some = Solver::new(&self.samples.subset(rows)?, self.bias, self.pulse);
        let mut verdict =
            Solver { ties: problem.ties, proof: self.proof, ..some }.decide(problem.class)?;
        if let Verdict::NotSeparable(witness) = &mut verdict {
            witness.rows.iter_mut().for_each(|row| *row = rows[*row]);
        }
        Ok(verdict)
    }

    fn decide_strictly(&self, class: usize, fit: &[f64]) -> Result<Verdict> {
        let problem = Problem { ties: Ties::Mistake, ..self.problem(class) };
        let (rows, width) = (self.samples.rows(), self.width());
        let wants_exact = match self.proof {
            Proof::Exact => true,
            Proof::Auto => rows.min(width) <= CHEAP_WITNESS,
            Proof::Quick => rows.min(width) <= QUICKEST_WITNESS,
        };
        if !(wants_exact && Self::is_quick(1, rows, width)) {
            let is_wide = rows <= 2 * width || width > WIDEST_GRAM;
            let has_gram = width <= WIDEST_GRAM && width <= 4 * rows;
            if let Some(witness) = self.identical_pair(problem.class) {
                return Ok(Verdict::NotSeparable(witness));
            }
            let mut found = match is_wide {
                true => self.decide_by_fitting(problem)?,
                // With a fit to choose its rows, Newton's method is as quick.
                false if !fit.is_empty() => None,
                false => self.separate_by_few_rows(problem)?.map(Verdict::Separable),
            };
            if found.is_none() && has_gram {
                found = self.decide_by_newton(problem, fit)?;
            }
            match found {
                Some(Verdict::NotSeparable(witness)) if wants_exact && !witness.is_exact() => {}
                Some(verdict) => return Ok(verdict),
                None => {}
            }
        }
        Ok(self.solve(problem, self.frame(), ANY_SEPARATOR)?.0)
    }

    /// A separator that few rows hold in place, which takes less work than one wide Gram matrix.
    fn separate_by_few_rows(&self, problem: Problem) -> Result<Option<Separator>> {
        if self.width() < WIDE_GRAM {
            return Ok(None);
        }
        let mut search = Search::new(self, problem, self.frame(), ANY_SEPARATOR);
        search.most_rows = (self.width() / 2).min(320);
        let weights = search.run()?.as_deref().and_then(Decimal::all_of);
        Ok(weights.and_then(|weights| shortened(problem, &weights, &[], ANY_SEPARATOR, 17)))
    }

    /// The rows that these weights fail, the worst first. With a `floor`, they must pass that.
    pub fn failing_rows(&self, class: usize, weights: &[Decimal], floor: f64) -> Vec<usize> {
        let original = |row: usize| self.demands.as_ref().map_or(row, |demands| demands[row].0);
        self.problem(class).worst_first(weights, floor).into_iter().map(original).collect()
    }

    /// A separator as lists in a run's own form, if doubles can be found that pass every row.
    pub fn lists(
        &self,
        class: usize,
        separator: &Separator,
        options: &Options,
        layout: Layout,
    ) -> Option<Vec<Vec<f64>>> {
        let weights = self.in_doubles(class, separator, options.margin_to_pass())?;
        let list = |list: &[f64]| with_place_for_bias(list.to_vec(), options.bias);
        Some(weights.chunks(weights.len() / layout.lines).map(list).collect())
    }

    /// What floating point takes for a separator, with no proof either way.
    pub fn guess_separator(&self, class: usize) -> Result<Option<Vec<f64>>> {
        Search::new(self, self.problem(class), self.frame(), ANY_SEPARATOR).run()
    }

    /// Doubles that print as a separator with every a·y above `margin`, if some can be found.
    fn in_doubles(&self, class: usize, separator: &Separator, margin: f64) -> Option<Vec<f64>> {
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

    fn problem(&self, class: usize) -> Problem<'_> {
        Problem { samples: &self.samples, class, bias: self.bias, ties: self.ties }
    }

    /// The columns in use, and one for the bias.
    fn width(&self) -> usize {
        *self.width.get_or_init(|| match self.samples.matrix().is_sparse() {
            true => self.problem(0).used_columns(&Vec::from_iter(0..self.samples.rows())).len() + 1,
            false => self.samples.features() + 1,
        })
    }

    fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| Frame::balanced(self.samples.matrix(), self.bias))
    }

    fn solve(&self, problem: Problem, frame: &Frame, goal: Goal) -> Result<Solution> {
        let size = basis_size(self.samples.rows(), frame.width());
        if size > LARGEST_BASIS {
            let what = wording!(
                "the proof's table (the columns in use, times the fewer of rows and columns)",
                "证明所用表格的大小（所用列数乘以行数与列数中的较小者）"
            );
            let remedy = wording!("check fewer features or rows", "请减少特征或样本");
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
        if let Some(witness) = self.identical_pair(problem.class) {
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
        // The simplex method finds no widest separator, and cannot hit a tie.
        if goal == ANY_SEPARATOR
            && problem.ties == Ties::Mistake
            && let Some(verdict) = self.solve_by_simplex(problem, &mut support)?
        {
            return Ok((verdict, support));
        }
        self.solve_exactly(problem, frame, goal, &support)
    }

    /// The witness among these rows, if their first linear dependence has weights of one sign.
    fn circuit(&self, problem: Problem, mut rows: Vec<usize>) -> Result<Option<Witness>> {
        rows.sort_unstable();
        let (columns, whole_column) = (problem.used_columns(&rows), problem.whole_columns(&rows));
        let features = columns.into_iter().map(move |column| whole_column(column).0);
        let ones = problem.bias.then(|| vec![IBig::ONE; rows.len()]);
        let equations: Vec<_> = ones.into_iter().chain(features).collect();
        let Some(solution) =
            nullspace::first_dependence(&equations, rows.len(), &|| self.pulse.searching())?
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
fn rough_product<S: Simd>(simd: S, problem: Problem, weights: &[f64], row: usize) -> f64 {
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
    let holding = Vec::from_iter(support.iter().copied().filter(|&row| !problem.may_tie(row)));
    let holding = problem.samples.subset(&holding).ok();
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
