//! A second try for tables that doubles cannot resolve: the dual simplex method on a·y ≥ 1, in
//! [`Long`] numbers.
//!
//! Smooth curves have columns that depend on one another up to rounding, so the verdict hangs on
//! their last digits; narrow bumps have values 10³⁰⁰ apart. More digits cure the first. The second is
//! no harm to a method that goes by signs and ratios alone, and adds no squares.

use dashu_int::IBig;

use super::long::Long;
use super::nullspace::first_dependence;
use super::{ANY_SEPARATOR, Solver, shortened};
use crate::parallel::PARALLEL_WORK;
use crate::proof::checker::Problem;
use crate::{Decimal, Result, Verdict};
use rayon::prelude::*;

/// Rounding can make the search cycle; it never needs nearly this many exchanges a column.
const EXCHANGES_PER_COLUMN: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    /// The weight at this place among those in use. It may have either sign.
    Weight(usize),
    /// This row's a·y − 1, which must not end negative.
    Slack(usize),
    /// What the method never lets fall, so that it does not go round in circles.
    Cost,
}

/// Some unknowns, each as a sum of multiples of the others, plus a constant that comes last. Taking
/// those others as zero gives the present solution.
struct Tableau {
    sums: Vec<(Unknown, Vec<Long>)>,
    others: Vec<Unknown>,
}

impl Solver<'_> {
    /// `support` is where the first search stopped; it is left where this one does.
    pub(super) fn solve_by_simplex(
        &self,
        problem: Problem,
        support: &mut Vec<usize>,
    ) -> Result<Option<Verdict>> {
        let features = self.frame().axes.iter().map(|axis| axis.column + 1);
        // Eliminating the bias adds one row to all the others, which would swamp their tiny values.
        let used = Vec::from_iter(features.chain(problem.bias.then_some(0)));
        let (count, spread) = (self.samples.rows(), (3 * used.len()).min(self.samples.rows()));
        let mut rows =
            Vec::from_iter((0..spread).map(|at| at * count / spread).chain(support.clone()));
        rows.sort_unstable();
        rows.dedup();
        let mut tableau =
            Tableau { sums: Vec::new(), others: (0..used.len()).map(Unknown::Weight).collect() };
        let (mut added, mut exchanges_left) = (0, EXCHANGES_PER_COLUMN * (used.len() + 5));
        while added < rows.len() {
            for &row in &rows[added..] {
                self.pulse.searching()?;
                tableau.add(row, &Vec::from_iter(sample(problem, &used, row).iter().map(Long::of)));
            }
            added = rows.len();
            while let Some((sum, other)) = tableau.largest_under_a_weight() {
                self.pulse.searching()?;
                tableau.exchange(sum, other);
            }
            tableau.reset_cost();
            while let Some(sum) = tableau.worst_slack() {
                self.pulse.searching()?;
                let Some(other) = tableau.cheapest_cure(sum).filter(|_| exchanges_left > 0) else {
                    *support = tableau.rows_in(sum);
                    return Ok(self.circuit(problem, support.clone())?.map(Verdict::NotSeparable));
                };
                tableau.exchange(sum, other);
                exchanges_left -= 1;
            }
            *support = tableau.others.iter().filter_map(Unknown::row).collect();
            let mut weights = placed(problem, &used, tableau.weights());
            let mut failures = problem.worst_first(&weights, 0.0);
            if failures.iter().any(|row| rows.contains(row)) {
                weights = self.corner(problem, &used, &tableau)?;
                failures = problem.worst_first(&weights, 0.0);
            }
            if failures.is_empty() {
                let separator = shortened(problem, &weights, &[], ANY_SEPARATOR, usize::MAX);
                return Ok(separator.map(Verdict::Separable));
            }
            failures.retain(|row| !rows.contains(row));
            rows.extend(failures.iter().take(2 * used.len()));
        }
        Ok(None)
    }

    /// A multiple of the tableau's solution, exactly.
    fn corner(&self, problem: Problem, used: &[usize], tableau: &Tableau) -> Result<Vec<Decimal>> {
        let solved = Vec::from_iter(tableau.weights().map(|(at, _)| used[at]));
        let equation = |row: usize| {
            let mut terms = sample(problem, &solved, row);
            terms.push(Decimal::of(-1.0));
            Decimal::to_integers(&terms).0
        };
        let equations =
            Vec::from_iter(tableau.others.iter().filter_map(Unknown::row).map(equation));
        let solution = first_dependence(&equations, solved.len() + 1, &|| self.pulse.searching())?;
        let mut solution = solution.expect("more unknowns than equations");
        let unit = Decimal::new(solution.pop().unwrap_or(IBig::ONE), 0).rough_inverse();
        let weights = solution.into_iter().map(|weight| &Decimal::new(weight, 0) * &unit);
        Ok(placed(problem, &solved, weights.enumerate()))
    }
}

/// A row's y at these places, where 0 is the bias's.
fn sample(problem: Problem, places: &[usize], row: usize) -> Vec<Decimal> {
    let mut values = Decimal::zeros(1 + problem.samples.features());
    values[0] = Decimal::of(1.0);
    for (column, value) in problem.samples.matrix().exact_row(row) {
        values[1 + column] = value;
    }
    let signed =
        |&at: &usize| if problem.sign(row) < 0.0 { -&values[at] } else { values[at].clone() };
    places.iter().map(signed).collect()
}

/// The reverse, for weights.
fn placed(
    problem: Problem,
    places: &[usize],
    weights: impl Iterator<Item = (usize, Decimal)>,
) -> Vec<Decimal> {
    let mut all = Decimal::zeros(1 + problem.samples.features());
    weights.for_each(|(at, weight)| all[places[at]] = weight);
    all.split_off((!problem.bias).into())
}

impl Unknown {
    fn row(&self) -> Option<usize> {
        if let Self::Slack(row) = *self { Some(row) } else { None }
    }
}

impl Tableau {
    fn add(&mut self, row: usize, sample: &[Long]) {
        let direct = |other: &Unknown| {
            if let Unknown::Weight(at) = *other { sample[at] } else { Long::ZERO }
        };
        let mut sum = Vec::from_iter(self.others.iter().map(direct).chain([Long::new(-1, 0)]));
        for (unknown, terms) in &self.sums {
            if let Unknown::Weight(at) = *unknown {
                add_multiple(&mut sum, terms, sample[at]);
            }
        }
        self.sums.push((Unknown::Slack(row), sum));
    }

    /// Solves one sum for one of the others, and puts that into every other sum.
    fn exchange(&mut self, sum: usize, other: usize) {
        let mut solved = std::mem::take(&mut self.sums[sum].1);
        let inverse = std::mem::replace(&mut solved[other], Long::new(-1, 0)).inverse();
        solved.iter_mut().for_each(|term| *term = -*term * inverse);
        let substitute = |(_, terms): &mut (Unknown, Vec<Long>)| {
            if let Some(term) = terms.get_mut(other) {
                let factor = std::mem::replace(term, Long::ZERO);
                add_multiple(terms, &solved, factor);
            }
        };
        match 20 * self.sums.len() * solved.len() < PARALLEL_WORK {
            true => self.sums.iter_mut().for_each(substitute),
            false => self.sums.par_iter_mut().for_each(substitute),
        }
        self.sums[sum].1 = solved;
        std::mem::swap(&mut self.sums[sum].0, &mut self.others[other]);
    }

    fn slacks(&self) -> impl Iterator<Item = (usize, &[Long])> {
        let slacks = self.sums.iter().enumerate().filter(|(_, sum)| sum.0.row().is_some());
        slacks.map(|(at, sum)| (at, &sum.1[..]))
    }

    /// The next pivot of Gaussian elimination, which leaves every slack in terms of other slacks.
    fn largest_under_a_weight(&self) -> Option<(usize, usize)> {
        (0..self.others.len()).filter(|&at| self.others[at].row().is_none()).find_map(|other| {
            let filled = self.slacks().filter(|(_, terms)| terms[other].signum() != 0);
            // For the bias's sake, the last pivot is from the row that has least else to add.
            let rest = if other + 1 == self.others.len() { other } else { 0 };
            let merit = |(sum, terms): (usize, &[Long])| {
                let rest = terms[..rest].iter().map(|term| term.size()).reduce(f64::max);
                (sum, terms[other].size() - rest.unwrap_or(0.0))
            };
            filled.map(merit).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sum, _)| (sum, other))
        })
    }

    /// Any positive costs will do, but equal ones would make for ties.
    fn reset_cost(&mut self) {
        self.sums.retain(|(unknown, _)| *unknown != Unknown::Cost);
        let costs = (0..=self.others.len()).map(|at| Long::new(100_003 + at as i128, 0));
        self.sums.push((Unknown::Cost, costs.collect()));
    }

    /// The slack that is most negative beside its terms.
    fn worst_slack(&self) -> Option<usize> {
        let depth = |(at, terms): (usize, &[Long])| {
            let (constant, terms) = terms.split_last().filter(|(last, _)| last.signum() < 0)?;
            let top = terms.iter().map(|term| term.size()).fold(0.0, f64::max);
            // A step in a double's exponent is 2⁵² in its bits.
            let square = |term: &Long| {
                f64::from_bits(((1023.0 + 2.0 * (term.size() - top)) * (1u64 << 52) as f64) as u64)
            };
            let squares = terms.iter().chain([&Long::new(1, 0)]).map(square).sum::<f64>();
            Some((at, constant.size() - top - libm::log2(squares) / 2.0))
        };
        self.slacks().filter_map(depth).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    /// Of the others that can raise this sum, the one that costs least. With none, no weights exist.
    fn cheapest_cure(&self, sum: usize) -> Option<usize> {
        let (terms, costs) = (&self.sums[sum].1, &self.sums.last()?.1);
        let price = |other: usize| (other, (costs[other] * terms[other].inverse()).size());
        let cures = (0..self.others.len()).filter(|&other| terms[other].signum() > 0);
        cures.map(price).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    /// The rows whose slacks this sum ties together.
    fn rows_in(&self, sum: usize) -> Vec<usize> {
        let (own, terms) = &self.sums[sum];
        let others = self.others.iter().zip(terms).filter(|(_, term)| term.signum() != 0);
        others.map(|(other, _)| other).chain([own]).filter_map(Unknown::row).collect()
    }

    fn weights(&self) -> impl Iterator<Item = (usize, Decimal)> {
        self.sums.iter().filter_map(|(unknown, terms)| match *unknown {
            Unknown::Weight(at) => Some((at, terms.last()?.to_decimal())),
            _ => None,
        })
    }
}

fn add_multiple(sum: &mut [Long], terms: &[Long], factor: Long) {
    if factor.signum() != 0 {
        sum.iter_mut().zip(terms).for_each(|(sum, &term)| *sum = *sum + factor * term);
    }
}
