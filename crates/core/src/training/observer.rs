//! Shows a run's updates to whoever watches them.

use std::ops::ControlFlow;

use super::learner::Learner;
use crate::rule::plan::Plan;
use crate::rule::weights::Held;
use crate::{Counts, Inspector, OnUpdate, Update, Watch, Worked};

#[derive(Clone, Copy)]
pub(crate) enum Moment<'a> {
    Start,
    /// A visit to a row that needed no correction.
    Passed(usize),
    /// The rows corrected for, and the update's number as a decaying step counts it.
    Updated(&'a [usize], u64),
}

pub(crate) struct Observer<'a> {
    pub sees_visits: bool,
    listener: OnUpdate<'a>,
    inspector: Inspector<'a>,
    /// The weights in the run's own form; then as users see them, around the latest update.
    inner: Vec<f64>,
    before: Vec<f64>,
    after: Vec<f64>,
    step: Vec<f64>,
    alpha: Vec<f64>,
}

impl<'a> Observer<'a> {
    pub fn new<'w: 'a>(plan: &Plan<'a>, watch: Watch<'w>) -> Option<Self> {
        let (listener, length) = (watch.on_update?, plan.layout.lines * plan.layout.width);
        Some(Self {
            sees_visits: plan.options.every_visit && plan.supports.row_order,
            listener,
            inspector: Inspector::of(plan),
            inner: Vec::new(),
            before: vec![0.0; length],
            after: vec![0.0; length],
            step: Vec::new(),
            alpha: vec![0.0; plan.options.kernel.map_or(0, |_| plan.samples().rows())],
        })
    }

    pub fn show(&mut self, learner: &Learner, moment: Moment) -> ControlFlow<()> {
        learner.engine.write_weights(&mut self.inner);
        match moment {
            Moment::Start => self.alpha.fill(0.0),
            Moment::Updated(&[row], _) if !self.alpha.is_empty() => {
                self.alpha[row] = learner.alpha(row)
            }
            _ => {}
        }
        let mut working = learner.engine.working();
        // What the last update did is no news at a later visit.
        working.truncate(if let Moment::Passed(_) = moment { 1 } else { usize::MAX });
        self.tell(learner.plan, learner.part(), learner.counts(), moment, &working)
    }

    /// Shows an update of the perceptron with a constant step, which has no working.
    #[inline(always)]
    pub fn show_update(
        &mut self,
        plan: &Plan,
        part: usize,
        counts: Counts,
        row: usize,
        held: Held,
    ) -> ControlFlow<()> {
        held.write_to(&mut self.inner);
        self.tell(plan, part, counts, Moment::Updated(&[row], counts.updates), &[])
    }

    /// Shows the weights of a method that ends at once, as its start.
    pub fn show_fit(
        &mut self,
        plan: &Plan,
        part: usize,
        lists: &[Vec<f64>],
        working: &[Worked],
    ) -> ControlFlow<()> {
        self.inner = lists.concat();
        self.tell(plan, part, Counts::default(), Moment::Start, working)
    }

    #[inline(always)]
    fn tell(
        &mut self,
        plan: &Plan,
        part: usize,
        counts: Counts,
        moment: Moment,
        working: &[Worked],
    ) -> ControlFlow<()> {
        let options = plan.options;
        std::mem::swap(&mut self.before, &mut self.after);
        if self.inner.len() == self.after.len() && options.bias {
            std::mem::swap(&mut self.inner, &mut self.after);
        } else {
            for (list, inner) in
                self.after.chunks_mut(plan.layout.width).zip(self.inner.chunks(plan.width()))
            {
                let (bias, slopes) = list.split_at_mut(options.bias.into());
                bias.fill(inner[0]);
                (0..).zip(&inner[1..]).for_each(|(at, &it)| slopes[plan.terms.original(at)] = it);
            }
        }
        let (mut mistakes, mut passed, mut step, mut before) =
            (&[][..], None, &[][..], &self.before[..]);
        match moment {
            Moment::Start => before = &[],
            Moment::Passed(row) => passed = Some(row),
            Moment::Updated(rows, _) if options.decay.is_none() => {
                (mistakes, step) = (rows, &options.step)
            }
            Moment::Updated(rows, number) => {
                self.step.clear();
                self.step.extend(options.decayed(&options.step, number));
                (mistakes, step) = (rows, &self.step);
            }
        }
        let (weights, alpha, inspector) = (&self.after, &self.alpha, &self.inspector);
        (self.listener)(&Update {
            part,
            counts,
            mistakes,
            passed,
            step,
            before,
            weights,
            alpha,
            working,
            inspector,
        })
    }
}
