//! Minimum squared error: a = Y⁺b, the shortest a that brings Ya as near to b as it can be.

use super::{Fitted, Takes};
use crate::algebra::least_squares::{Bias, LeastSquares};
use crate::algebra::table::Table;
use crate::data::number::Number;
use crate::working::is_written_out;
use crate::{Options, Samples, Symbol, Worked};

pub(super) const TAKES: Takes = &["bias", "targets"];

/// Negating a row of Y is the same as negating its target, so the rows are left as they are.
pub(crate) fn fit<N: Number>(
    squares: &LeastSquares<N, impl Table<N>>,
    samples: &Samples,
    options: &Options,
) -> Fitted<N> {
    let (rows, two_classes) = (0..samples.rows(), samples.classes() == 2);
    let sign = |row: usize| N::of(if two_classes { samples.sign(row, 0) } else { 1.0 });
    let targets: Vec<Vec<N>> = match two_classes {
        true => vec![rows.clone().map(|row| N::typed(options.target(row))).collect()],
        false => (0..samples.classes() as u32)
            .map(|class| {
                samples.labels().iter().map(|&label| N::of((label == class).into())).collect()
            })
            .collect(),
    };
    let signed = |values: &[N]| {
        Vec::from_iter(values.iter().enumerate().map(|(row, it)| sign(row) * it.clone()))
    };
    let lists = Vec::from_iter(targets.iter().map(|targets| squares.solve(&signed(targets))));

    let mut working = pseudo_inverse(squares, sign);
    if !working.is_empty() {
        let shown = Vec::from_iter(lists.iter().map(|list| &list[usize::from(!options.bias)..]));
        let products = Vec::from_iter(lists.iter().map(|list| signed(&squares.scores(list))));
        working.push(Worked::matrix(Symbol::Targets, &targets));
        working.push(Worked::matrix(Symbol::Weights, &shown));
        working.push(Worked::matrix(Symbol::Products, &products));
    }
    Fitted { lists, working }
}

/// Y and Y⁺, if they are small enough to write out.
pub(crate) fn pseudo_inverse<N: Number>(
    squares: &LeastSquares<N, impl Table<N>>,
    sign: impl Fn(usize) -> N,
) -> Vec<Worked> {
    let (rows, width) = (squares.weights.len(), 1 + squares.table.columns());
    if !is_written_out(rows, width) {
        return Vec::new();
    }
    let first = usize::from(squares.bias == Bias::None);
    let sample = |row: usize| {
        let augmented = [N::of(1.0)].into_iter().chain(squares.table.row(row));
        Vec::from_iter(augmented.skip(first).map(|x| sign(row) * x))
    };
    let unit = |own: usize| {
        Vec::from_iter((0..rows).map(|row| if row == own { sign(row) } else { N::zero() }))
    };
    let columns = Vec::from_iter((0..rows).map(|row| squares.solve(&unit(row))));
    let inverse =
        (first..width).map(|at| Vec::from_iter(columns.iter().map(|column| column[at].clone())));
    vec![
        Worked::matrix(Symbol::Samples, &Vec::from_iter((0..rows).map(sample))),
        Worked::matrix(Symbol::PseudoInverse, &Vec::from_iter(inverse)),
    ]
}
