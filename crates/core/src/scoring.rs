//! Classes and scores for a block of rows.

use std::ops::Range;

use fearless_simd::Simd;

use crate::kernel::{Coarse, Sketch, vectorised};
use crate::score::{Estimate, Line, size_of_row};
use crate::survey::require_finite;
use crate::{Matrix, Result, Row};

/// Short rows share one bound on their size, taken over about this many values.
const VALUES_PER_GROUP: usize = 512;
/// Rounding a row to 16 bits pays if it has this many values and meets this many lines.
const WORTH_ROUNDING: (usize, usize) = (64, 4);

pub(crate) fn classes(
    lines: &[Line],
    ties_positive: bool,
    matrix: &Matrix,
    rows: Range<usize>,
) -> Result<Vec<u32>> {
    let mut classes = Vec::with_capacity(rows.len());
    let rounds = Sketch::suits(matrix, 0.0)
        && matrix.columns() >= WORTH_ROUNDING.0
        && lines.len() >= WORTH_ROUNDING.1
        && rows.len() > lines.len();
    let (coarse, mut coarse_row) =
        (Coarse::of(if rounds { lines } else { &[] }), Coarse::default());
    vectorised!(simd => each_row(
        simd,
        matrix,
        rows,
        #[inline(always)]
        |row, size| {
            let mut quick = None;
            if rounds {
                coarse_row.set_to_row(simd, row);
                quick = settled_class(
                    lines.len(),
                    #[inline(always)]
                    |class| coarse[class].estimate(simd, &coarse_row).widened(lines[class].rounding(row.stored(), size)),
                );
            }
            classes.push(match quick {
                Some(class) => class,
                None => classify(simd, lines, ties_positive, row, size),
            });
        },
    ))?;
    Ok(classes)
}

pub(crate) fn scores(lines: &[Line], matrix: &Matrix, rows: Range<usize>) -> Result<Vec<f64>> {
    let mut scores = Vec::with_capacity(rows.len() * lines.len());
    vectorised!(simd => each_row(
        simd,
        matrix,
        rows,
        #[inline(always)]
        |row, size| {
            for line in lines {
                scores.push(line.signed(simd, row, size));
            }
        },
    ))?;
    Ok(scores)
}

pub(crate) fn exact_scores(
    lines: &[Line],
    matrix: &Matrix,
    rows: Range<usize>,
) -> Result<Vec<f64>> {
    let mut scores = Vec::new();
    for index in rows {
        require_finite(matrix, index)?;
        let row = matrix.row(index);
        scores.extend(lines.iter().map(|line| match line.close_estimate(row) {
            whole if whole.error == 0.0 => whole.value + 0.0,
            _ => line.exact(row).to_f64(),
        }));
    }
    Ok(scores)
}

/// Visits each row with a bound on its Σ|x|, and refuses one that is not finite.
#[inline(always)]
fn each_row<S: Simd>(
    simd: S,
    matrix: &Matrix,
    rows: Range<usize>,
    mut visit: impl FnMut(Row, f64),
) -> Result<()> {
    let length = (VALUES_PER_GROUP / matrix.mean_stored().max(1)).max(1);
    for first in rows.clone().step_by(length) {
        let group = first..rows.end.min(first + length);
        let size = size_of_row(simd, matrix.values_of(group.clone()));
        if !size.is_finite() {
            group.clone().try_for_each(|index| require_finite(matrix, index))?;
        }
        for index in group {
            visit(matrix.row(index), size);
        }
    }
    Ok(())
}

/// The class of one row, whose Σ|x| is at most `size`.
#[inline(always)]
pub(crate) fn classify<S: Simd>(
    simd: S,
    lines: &[Line],
    ties_positive: bool,
    row: Row,
    size: f64,
) -> u32 {
    let quick = settled_class(
        lines.len(),
        #[inline(always)]
        |class| lines[class].estimate(simd, row, size),
    );
    quick.unwrap_or_else(|| classify_closely(lines, ties_positive, row))
}

/// The class that estimates of each line's score point to, if their errors leave no doubt.
#[inline(always)]
pub(crate) fn settled_class(lines: usize, score: impl Fn(usize) -> Estimate) -> Option<u32> {
    if lines == 1 {
        let Estimate { value, error } = score(0);
        return (value.abs() > error && value.is_finite()).then_some((value < 0.0).into());
    }
    let (mut leader, mut best) = (0, score(0));
    let (mut rival, mut finite) = (f64::NEG_INFINITY, best.value.is_finite());
    for class in 1..lines {
        let mut other = score(class);
        finite &= other.value.is_finite();
        if other.value > best.value {
            (leader, best, other) = (class, other, best);
        }
        rival = rival.max(other.value + other.error);
    }
    (finite && best.value - best.error > rival).then_some(leader as u32)
}

#[cold]
fn classify_closely(lines: &[Line], ties_positive: bool, row: Row) -> u32 {
    if let [line] = lines {
        let score = line.signed_closely(row);
        return u32::from(score < 0.0 || (score == 0.0 && !ties_positive));
    }
    let higher = |best: usize, next: usize| {
        if lines[next].compare(&lines[best], row).is_gt() { next } else { best }
    };
    (1..lines.len()).fold(0, higher) as u32
}
