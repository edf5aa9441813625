//! A kernel run with no limit: the rule first, and then a verdict in the kernel's own space.

use std::sync::Arc;

use super::ending::Ending;
use super::learner::{Learner, Until};
use super::observer::Observer;
use super::side_by_side::advance;
use crate::data::matrix::{Builder, TrueValues};
use crate::data::terms::Terms;
use crate::kernel::tiled::Tiled;
use crate::rule::plan::Plan;
use crate::solver::Solver;
use crate::watch::Pulse;
use crate::{
    Counts, Decimal, Error, Finisher, Kernel, Matrix, Outcome, Polynomial, Result, Samples, Source,
    Verdict, Witness,
};

/// The multiply-adds and the passes of the rule's first turn, and of its whole run. Either turn has
/// the work of at least one update for each row.
const TURNS: [(u64, u64); 2] = [(300_000_000, 50), (3_000_000_000, 1_000_000)];
/// The kernel's space is written out for the solver up to this many terms, and that many values.
const LARGEST_SPACE: (usize, usize) = (300, 20_000_000);
/// The solver looks for a separator among the potentials of this many rows.
const LANDMARKS: usize = 300;

pub(crate) fn train(
    plan: &Plan,
    tiled: &Tiled,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    let (rows, parts) = (plan.samples().rows() as u64, plan.layout.parts);
    let [first, whole] = TURNS.map(|(work, passes)| {
        let exact_work = (work / parts as u64).max(rows * tiled.work_per_update());
        Until { passes, exact_work, ..Until::NEVER }
    });
    let finish = |part| {
        let learner = &mut [Learner::new(plan, part, Until::NEVER, true, Counts::default())];
        advance(learner, first, observer.as_deref_mut(), pulse)?;
        let mut witness = None;
        if learner[0].outcome.is_none() {
            witness = unless_stopped(find_witness(plan, tiled, part, pulse))?;
        }
        if witness.is_none() {
            advance(learner, whole, observer.as_deref_mut(), pulse)?;
        }
        let mut ending = Ending::of(&learner[0]);
        if witness.is_some() {
            (ending.part.outcome, ending.part.finished_by) =
                (Outcome::NotSeparable, Finisher::Solver);
            ending.part.witness = witness;
        } else if ending.part.outcome == Outcome::Limit {
            if ending.separates(plan, part) {
                ending.part.outcome = Outcome::Separated;
            } else if let Some(list) =
                unless_stopped(find_separator(plan, tiled, part, &ending.lists[0], pulse))?
            {
                (ending.part.outcome, ending.part.finished_by) =
                    (Outcome::Separated, Finisher::Solver);
                (ending.lists, ending.part.source) = (vec![list], Source::Solver);
            } else if pulse.is_stopped() {
                ending.part.outcome = Outcome::Stopped;
            }
        }
        Ok(ending)
    };
    (0..parts).map(finish).collect()
}

fn unless_stopped<T>(found: Result<Option<T>>) -> Result<Option<T>> {
    if let Err(Error::Stopped) = found { Ok(None) } else { found }
}

/// Under `gauss`, only two equal rows of different classes can prevent a solution. The other kernels
/// span all the polynomials of their kind, the constant among them.
fn find_witness(
    plan: &Plan,
    tiled: &Tiled,
    class: usize,
    pulse: &Pulse,
) -> Result<Option<Witness>> {
    let (samples, likeness) = (plan.samples(), tiled.support.likeness);
    let decide = |samples: &Samples| match Solver::new(samples, true, pulse).decide(class)? {
        Verdict::NotSeparable(witness) => Ok(Some(witness)),
        Verdict::Separable(_) => Ok(None),
    };
    if let Some(pair) = Solver::new(samples, true, pulse).identical_pair(class) {
        return Ok(Some(pair));
    }
    let terms = match likeness.kernel {
        Kernel::Poly => {
            Polynomial::new(likeness.columns, likeness.degree).ok().map(|it| it.outputs())
        }
        Kernel::Hermite => (likeness.degree as usize + 1).checked_pow(likeness.columns as u32),
        Kernel::Gauss | Kernel::Linear => None,
    };
    match terms
        .filter(|&terms| terms <= LARGEST_SPACE.0 && terms * samples.rows() <= LARGEST_SPACE.1)
    {
        None => Ok(None),
        Some(_) if likeness.kernel == Kernel::Poly => {
            decide(&Terms::new(samples, likeness.degree, [])?.samples)
        }
        Some(terms) => {
            let witness = decide(&samples.with_matrix(powers_of_each(
                &tiled.support.rows,
                likeness.degree,
                terms,
            ))?)?;
            Ok(witness.map(|witness| Witness { point: Vec::new(), ..witness }))
        }
    }
}

/// Every product in which no feature has a power above `degree`.
fn powers_of_each(matrix: &Matrix<'static>, degree: u32, terms: usize) -> Matrix<'static> {
    let inputs = matrix.clone();
    let products = move |row: usize| {
        (0..inputs.columns()).fold(vec![Decimal::of(1.0)], |products, column| {
            let x = Decimal::of(inputs.row(row).get(column));
            let powers = std::iter::successors(Some(products), |lower| {
                Some(lower.iter().map(|it| it * &x).collect())
            });
            powers.take(degree as usize + 1).flatten().collect()
        })
    };
    let mut builder = Builder::new(terms, false);
    for row in 0..matrix.rows() {
        builder.push(products(row).iter().map(Decimal::to_f64_keeping_sign).enumerate());
    }
    let used = move |row| products(row).into_iter().filter(|it| !it.is_zero()).collect();
    builder.finish(Some(Arc::new(used) as TrueValues))
}

/// Weights on the rows that the rule leant on most. They count only if they pass exactly.
fn find_separator(
    plan: &Plan,
    tiled: &Tiled,
    class: usize,
    weights: &[f64],
    pulse: &Pulse,
) -> Result<Option<Vec<f64>>> {
    let (samples, rows, likeness) = (plan.samples(), &tiled.support.rows, tiled.support.likeness);
    let mut landmarks = Vec::from_iter(0..rows.rows());
    landmarks.sort_by(|&a, &b| weights[1 + b].abs().total_cmp(&weights[1 + a].abs()));
    landmarks.truncate(LANDMARKS.min(LARGEST_SPACE.1 / rows.rows()).max(1));
    let potentials = |row: usize| {
        landmarks.iter().map(move |&other| likeness.between(rows.row(other), rows.row(row)))
    };
    let matrix =
        Matrix::dense(Vec::from_iter((0..rows.rows()).flat_map(potentials)), landmarks.len())?;
    let potentials = samples.with_matrix(matrix)?;
    let solver = Solver::new(&potentials, plan.options.bias, pulse);
    let Some(found) = solver.guess_separator(class)? else { return Ok(None) };
    let (bias, slopes) = found.split_at(plan.options.bias.into());
    // The rows that hold a separator in place score about 1.
    let (mut list, scale) = (vec![0.0; weights.len()], 1.0 + 10.0 * plan.options.margin);
    list[0] = bias.first().map_or(0.0, |bias| scale * bias);
    landmarks.iter().zip(slopes).for_each(|(&row, slope)| list[1 + row] = scale * slope);
    Ok((list.iter().all(|it| it.is_finite()) && plan.separates(class, [&list[..]])).then_some(list))
}
