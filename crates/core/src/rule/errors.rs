//! Counting the training rows that some weights predict wrongly, through the sketch if there is one.

use std::ops::Range;

use crate::Ties;
use crate::fast::{Coarse, sparse_lookahead, vectorised};
use crate::model::exact::ExactScorer;
use crate::model::line::Line;
use crate::model::predict::{Predictor, fetch_ahead, settled_class};
use crate::parallel::map_blocks;
use crate::rule::plan::Plan;

/// The errors of a whole run's lists.
pub(crate) fn errors(plan: &Plan, lists: &[Vec<f64>]) -> usize {
    let (samples, exact) = (plan.samples(), &ExactScorer::new(plan.samples().matrix()));
    let lines: Vec<_> = lists.iter().map(|list| Line::new(list, true)).collect();
    let predictor = predictor(plan, &lines, exact);
    let classes = match &plan.tiled {
        Some(tiled) => {
            let lines = Vec::from_iter(lines.iter().map(Line::parts));
            tiled.support.classes(&lines, predictor.ties_positive, samples.matrix())
        }
        None if samples.matrix().is_sparse() && lines.len() > 1 => predictor.classes(),
        None => return tally(plan, &predictor, 0, |_| 1.0, f64::INFINITY) as usize,
    };
    let classes = classes.expect("the samples have been scored before");
    classes.iter().zip(samples.labels()).filter(|(got, want)| got != want).count()
}

/// The total sample weight of one part's errors. Counting stops once it reaches `enough`, as it
/// soon does for most of the weights that a pocket is offered.
pub(crate) fn weighted_errors(
    plan: &Plan,
    part: usize,
    weights: &[f64],
    enough: f64,
    exact: &ExactScorer,
) -> f64 {
    let lines: Vec<_> = weights.chunks(plan.width()).map(|list| Line::new(list, true)).collect();
    tally(plan, &predictor(plan, &lines, exact), part, |row| plan.row_weight(row, part), enough)
}

pub(crate) fn predictor<'a>(
    plan: &Plan,
    lines: &'a [Line],
    exact: &'a ExactScorer,
) -> Predictor<'a> {
    Predictor { lines, ties_positive: plan.options.ties == Ties::Positive, exact }
}

/// A single line stands for `class` against the rest.
fn tally(
    plan: &Plan,
    predictor: &Predictor,
    class: usize,
    cost: impl Fn(usize) -> f64 + Sync,
    enough: f64,
) -> f64 {
    let (samples, matrix, size) = (plan.samples(), plan.samples().matrix(), plan.row_size());
    let (lines, sketch) = (predictor.lines, plan.sketch());
    let coarse = Coarse::of(if sketch.is_some() { lines } else { &[] });
    let ahead = sparse_lookahead(matrix.mean_stored());
    let wrong_among = |rows: Range<usize>| {
        let mut wrong = 0.0;
        vectorised!(simd => for row in rows {
            fetch_ahead(matrix, row, ahead);
            let quick = match sketch {
                Some(sketch) => settled_class(
                    lines.len(),
                    #[inline(always)]
                    |at| sketch.estimate(simd, row, &coarse[at]).widened(lines[at].rounding(matrix.columns(), size)),
                ),
                None => None,
            };
            let predicted = match quick {
                Some(predicted) => predicted,
                None => predictor.class(simd, row, size),
            };
            wrong += f64::from(predicted != plan.wanted_class(row, class, lines.len())) * cost(row);
        });
        wrong
    };
    let stretch = (samples.rows() / 8).max(64);
    let mut errors = 0.0;
    for first in (0..samples.rows()).step_by(stretch) {
        let count = stretch.min(samples.rows() - first);
        let work = matrix.mean_stored() * lines.len();
        let blocks =
            map_blocks(count, work, |rows| wrong_among(first + rows.start..first + rows.end));
        errors += blocks.iter().sum::<f64>();
        if errors >= enough {
            break;
        }
    }
    errors
}
