//! The methods that end at once.

use super::ending::Ending;
use super::observer::Observer;
use crate::algebra::least_squares::LeastSquares;
use crate::algebra::table::Table;
use crate::data::number::Number;
use crate::methods::{Fitted, fisher, mse, soft_margin};
use crate::model::line::largest;
use crate::rule::plan::Plan;
use crate::watch::Pulse;
use crate::{Counts, Error, Finisher, Method, Outcome, Part, Result, Source};

pub(crate) fn train(
    plan: &Plan,
    mut observer: Option<&mut Observer>,
    pulse: &Pulse,
) -> Result<Vec<Ending>> {
    let tuned = (plan.options.method == Method::SoftMargin).then(|| soft_margin::fit(plan, pulse));
    let mut tuned = tuned.transpose()?;
    let finish = |part: usize| {
        pulse.searching()?;
        let Fitted { lists, working } = match &mut tuned {
            Some(tuned) => {
                Fitted { lists: vec![std::mem::take(&mut tuned.lists[part])], working: Vec::new() }
            }
            None => match &plan.squares().fractions {
                Some(squares) => fit(plan, part, squares),
                None => fit(plan, part, &plan.squares().doubles),
            },
        };
        if let Some(weight) = lists.iter().map(|list| largest(list)).find(|it| !it.is_finite()) {
            return Err(Error::Overflow { value: plan.samples().survey.largest, weight });
        }
        let stopped = observer
            .as_mut()
            .is_some_and(|it| it.show_fit(plan, part, &lists, &working).is_break());
        let outcome = match plan.separates(part, lists.iter().map(Vec::as_slice)) {
            _ if stopped => Outcome::Stopped,
            true => Outcome::Separated,
            false => Outcome::Fitted,
        };
        let part = Part {
            working,
            tuning: tuned.as_ref().map(|tuned| tuned.tuning),
            ..Part::new(outcome, Finisher::Perceptron, Source::Last, Counts::default())
        };
        Ok(Ending { part, lists, inexact: plan.inexact })
    };
    (0..plan.layout.parts).map(finish).collect()
}

fn fit<N: Number>(
    plan: &Plan,
    part: usize,
    squares: &LeastSquares<N, impl Table<N>>,
) -> Fitted<f64> {
    let Fitted { lists, working } = match plan.options.method {
        Method::Fisher => fisher::fit(squares, plan.samples(), part),
        _ => mse::fit(squares, plan.samples(), plan.options),
    };
    Fitted {
        lists: lists.iter().map(|list| list.iter().map(N::double).collect()).collect(),
        working,
    }
}
