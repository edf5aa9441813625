//! Shows a run's updates to whoever watches them.

use std::ops::ControlFlow;

use crate::rule::plan::Plan;
use crate::rule::weights::Weights;
use crate::{Counts, Inspector, OnUpdate, Update};

pub(crate) struct Observer<'a> {
    listener: OnUpdate<'a>,
    inspector: Inspector<'a>,
    /// The weights as users see them, around the latest update.
    before: Vec<f64>,
    after: Vec<f64>,
    step: Vec<f64>,
}

impl<'a> Observer<'a> {
    pub fn new(plan: &Plan<'a>, listener: OnUpdate<'a>) -> Self {
        let length = plan.layout.lines * plan.layout.width;
        let (before, after) = (vec![0.0; length], vec![0.0; length]);
        Self { listener, inspector: Inspector::of(plan), before, after, step: Vec::new() }
    }

    /// Shows the update with this `number`, or with no `mistakes` the start.
    pub fn show(
        &mut self,
        weights: &Weights,
        counts: Counts,
        mistakes: &[usize],
        number: u64,
    ) -> ControlFlow<()> {
        let (plan, options) = (weights.plan, weights.plan.options);
        std::mem::swap(&mut self.before, &mut self.after);
        for (line, list) in self.after.chunks_mut(plan.layout.width).enumerate() {
            let (bias, slopes) = list.split_at_mut(options.bias.into());
            let mut current = weights.current_of(line);
            bias.fill(current.next().expect("a place for the bias"));
            if current.len() == slopes.len() {
                // With no column left out, this copy is vectorised.
                slopes.iter_mut().zip(current).for_each(|(slope, weight)| *slope = weight);
            } else {
                current.enumerate().for_each(|(at, it)| slopes[plan.terms.original(at)] = it);
            }
        }
        let (mut before, mut step) = (&[][..], &[][..]);
        if !mistakes.is_empty() {
            (before, step) = (&self.before, &options.step);
            if options.decay.is_some() {
                self.step.clear();
                self.step.extend(options.decayed(&options.step, number));
                step = &self.step;
            }
        }
        let (part, weights, inspector) = (weights.part, &self.after, &self.inspector);
        (self.listener)(&Update { part, counts, mistakes, step, before, weights, inspector })
    }
}
