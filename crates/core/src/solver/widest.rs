//! The widest margin, and the bound on mistakes that follows from it.

use super::frame::{Axis, Frame, short_inverse};
use super::{Goal, Solver};
use crate::data::terms::Terms;
use crate::watch::Pulse;
use crate::{OnProgress, Proof, Question, Result, Samples, Separator, Verdict};

const WIDEST: Goal = Goal { aim: 1.0 - 1e-9, floor: 1.0 - 1e-6, slack: 1e-7 };
/// A bias input this many times the data's size makes the bias all but free.
const FREE_BIAS: f64 = 1000.0;

/// The best that a line can do on separable data. Margins are within a millionth of the widest.
#[derive(Debug, Clone, PartialEq)]
pub struct Widest {
    /// The line farthest from both classes, scaled so that the nearest rows score about ±1.
    pub separator: Separator,
    /// Its distance from the nearest rows.
    pub margin: f64,
    /// The rows that hold it in place, in rising order.
    pub rows: Vec<usize>,
    /// R, the length of the longest augmented sample y.
    pub radius: f64,
    /// γ, the widest margin among the augmented samples, where the bias counts in a's length.
    pub gamma: f64,
    /// (R/γ)²: by Novikoff's theorem, the most updates that the single-sample rule can take from a
    /// zero start with a constant step.
    pub mistake_bound: f64,
}

/// The widest-margin separator of `class` from the rest, or `None` if there is no separator.
///
/// ```
/// use rosenblatt::{Question, Samples, widest};
///
/// let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]])?;
/// let widest = widest(&samples, 0, Question::default(), None)?.expect("separable");
/// assert_eq!(widest.separator.to_f64(), [-2.0, 0.5, 0.5]);
/// assert_eq!(widest.rows, [0, 2]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn widest(
    samples: &Samples,
    class: usize,
    question: Question,
    on_progress: Option<OnProgress>,
) -> Result<Option<Widest>> {
    let (terms, pulse) = (Terms::new(samples, question.degree, [])?, &Pulse::new(on_progress));
    let solver =
        Solver { proof: Proof::Quick, ..Solver::new(&terms.samples, question.bias, pulse) };
    if !solver.decide(class)?.is_separable() {
        return Ok(None);
    }
    let (problem, matrix) = (solver.problem(class), terms.samples.matrix());
    let solve = |bias_input: f64, axes: Vec<Axis>| -> Result<_> {
        let frame = Frame { bias_input, axes, features: matrix.columns() };
        match solver.solve(problem, &frame, WIDEST)? {
            (Verdict::Separable(separator), rows) => Ok((separator, rows)),
            (Verdict::NotSeparable(_), _) => unreachable!("two proofs cannot disagree"),
        }
    };

    let bias_input = f64::from(question.bias);
    let row_length =
        |row: usize| length(matrix.row(row).entries().map(|(_, x)| x).chain([bias_input]));
    let radius = (0..matrix.rows()).map(row_length).fold(0.0, f64::max);
    let scale = short_inverse(radius);
    let used = problem.used_columns(&(0..matrix.rows()).collect::<Vec<_>>());
    let axes = used.into_iter().map(|column| Axis { column, origin: 0.0, scale }).collect();
    let (mut separator, mut rows) = solve(bias_input * scale, axes)?;
    let gamma = 1.0 / length(separator.to_f64().into_iter());

    if question.bias {
        // The bias is free when the origin lies on the line, so move it there, from the middle of
        // the data, and solve again. Each round shrinks the error by FREE_BIAS².
        let mut axes = solver.frame().axes.clone();
        let scale = axes.iter().map(|axis| axis.scale).fold(1e308, f64::min);
        axes.iter_mut().for_each(|axis| axis.scale = scale);
        for _ in 0..2 {
            move_onto(&separator.to_f64(), &mut axes);
            (separator, rows) = solve(FREE_BIAS, axes.clone())?;
        }
    }
    rows.sort_unstable();
    let margin = 1.0 / length(separator.to_f64().into_iter().skip(question.bias.into()));
    Ok(Some(Widest {
        separator: separator.widened(&terms),
        margin,
        rows,
        radius,
        gamma,
        mistake_bound: (radius / gamma).powi(2),
    }))
}

/// Moves the origin to the nearest point of the line, if that is within the data's reach.
fn move_onto(weights: &[f64], axes: &mut [Axis]) {
    let slope = |axis: &Axis| weights[axis.column + 1];
    let steepness = length(axes.iter().map(slope));
    let score = weights[0] + axes.iter().map(|axis| slope(axis) * axis.origin).sum::<f64>();
    let (distance, reach) = (score / steepness, (axes.len() as f64).sqrt());
    for axis in axes.iter_mut().filter(|axis| (distance * axis.scale).abs() <= reach) {
        axis.origin -= distance * (slope(axis) / steepness);
    }
}

/// The Euclidean length, with no overflow or underflow on the way.
fn length(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let unit = values.clone().fold(f64::MIN_POSITIVE, |unit, value| unit.max(value.abs()));
    unit * values.map(|value| (value / unit).powi(2)).sum::<f64>().sqrt()
}
