//! Fisher's discriminant (1936): w = S⁻¹(m₁ − m₂), with the boundary midway between the means.
//!
//! Fitting the target 1/n₁ to one class and −1/n₂ to the other by least squares gives a multiple of
//! w (Duda, Hart and Stork, section 5.8.2). So every class can use the same factors, and where S is
//! singular the fit still finds the direction that parts the classes best.

use super::{Fitted, Takes};
use crate::algebra::least_squares::{LeastSquares, sum};
use crate::algebra::table::Table;
use crate::data::number::Number;
use crate::working::is_written_out;
use crate::{Samples, Symbol, Worked};

pub(super) const TAKES: Takes = &[];
/// S is written out only if that takes no noticeable time.
const MOST_ROWS_WORKED: usize = 2000;

pub(crate) fn fit<N: Number>(
    squares: &LeastSquares<N, impl Table<N>>,
    samples: &Samples,
    class: usize,
) -> Fitted<N> {
    let (table, weights) = (&squares.table, &squares.weights);
    let side = |row: usize| usize::from(samples.labels()[row] as usize != class);
    // Each row's share in the mean of one side.
    let shares = [0, 1].map(|own| {
        let weight =
            |(row, weight): (usize, &N)| if side(row) == own { weight.clone() } else { N::zero() };
        let weights = Vec::from_iter(weights.iter().enumerate().map(weight));
        let size = sum(&weights);
        let share = if size > N::zero() { N::of(1.0) / size } else { size };
        (Vec::from_iter(weights.into_iter().map(|weight| weight * share.clone())), share)
    });
    let targets = [shares[0].1.clone(), -shares[1].1.clone()];
    let mut list =
        squares.solve(&Vec::from_iter((0..weights.len()).map(|row| targets[side(row)].clone())));

    // Along w the gap between the means equals the scatter, which fixes the multiple.
    let scores = squares.scores(&list);
    let means = shares.each_ref().map(|(shares, _)| N::dot(shares, &scores));
    let square = |(row, score): (usize, &N)| {
        let offset = score.clone() - means[side(row)].clone();
        offset.clone() * offset
    };
    let scatter = N::dot(weights, &Vec::from_iter(scores.iter().enumerate().map(square)));
    let gap = means[0].clone() - means[1].clone();
    let is_singular = gap > N::zero() && scatter <= N::of(N::NOISE) * gap.clone();
    let multiple = match is_singular {
        true => N::of(2.0) / gap,
        false if gap > N::zero() => gap / scatter,
        false => N::zero(),
    };
    list[0] = list[0].clone() - sum(&means) / N::of(2.0);
    list.iter_mut().for_each(|weight| *weight = weight.clone() * multiple.clone());

    let mut working = Vec::new();
    if is_written_out(table.columns(), table.columns()) && weights.len() <= MOST_ROWS_WORKED {
        let means = shares.each_ref().map(|(shares, _)| table.combination(shares));
        let mut scatter = vec![vec![N::zero(); table.columns()]; table.columns()];
        for (row, weight) in weights.iter().enumerate() {
            let mut offset = table.row(row);
            N::add_scaled(&mut offset, &means[side(row)], &N::of(-1.0));
            let pairs = scatter.iter_mut().zip(&offset);
            pairs.for_each(|(sums, x)| N::add_scaled(sums, &offset, &(weight.clone() * x.clone())));
        }
        working = vec![
            Worked::matrix(Symbol::Means, &means),
            Worked::matrix(Symbol::Scatter, &scatter),
            Worked::vector(
                if is_singular { Symbol::NullDirection } else { Symbol::Direction },
                &list[1..],
            ),
            Worked::vector(Symbol::Threshold, &[-list[0].clone()]),
        ];
    }
    Fitted { lists: vec![list], working }
}
