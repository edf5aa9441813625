//! Stopping when passes no longer help, by scikit-learn's rule.

use crate::engine::Engine;
use crate::model::exact::ExactScorer;
use crate::model::line::Line;
use crate::rule::errors::predictor;
use crate::rule::plan::Plan;
use crate::{Counts, PassSummary, StoppedBy};

/// A log ends after this many passes.
const LONGEST_LOG: usize = 10_000;

/// Looks at the end of each pass, for a stopping rule or a log.
pub(super) struct PassJudge<'a> {
    plan: &'a Plan<'a>,
    part: usize,
    /// The highest accuracy so far, or the lowest mean loss negated.
    best: f64,
    /// How many passes in a row have not improved on it by the tolerance.
    stale: u64,
    /// The counts at the last look.
    seen: Counts,
    weights: Vec<f64>,
    pub log: Vec<PassSummary>,
}

impl<'a> PassJudge<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize) -> Option<Self> {
        (plan.options.every_pass || plan.options.stopping_tol().is_some()).then(|| Self {
            plan,
            part,
            best: f64::NEG_INFINITY,
            stale: 0,
            seen: Counts::default(),
            weights: Vec::new(),
            log: Vec::new(),
        })
    }

    /// Takes note of a pass that has just ended, and says whether the run is to stop.
    pub fn after_pass(&mut self, engine: &mut dyn Engine, counts: Counts) -> Option<StoppedBy> {
        let options = self.plan.options;
        let visits = (counts.checks - std::mem::replace(&mut self.seen, counts).checks) as f64;
        let (loss, accuracy) = (engine.take_loss(), self.accuracy(engine));
        let objective = (loss.shortfall + loss.penalty) / visits;
        if options.every_pass && self.log.len() < LONGEST_LOG {
            engine.write_weights(&mut self.weights);
            let slopes = || self.weights.chunks(self.plan.width()).flat_map(|list| &list[1..]);
            let is_tallied = options.tallies_loss(self.plan.layout.lines);
            self.log.push(PassSummary {
                counts,
                norm: slopes().map(|slope| slope * slope).sum::<f64>().sqrt(),
                nonzero: slopes().filter(|&&slope| slope != 0.0).count(),
                bias: self.weights[0],
                loss: is_tallied.then_some(loss.shortfall / visits),
                objective: is_tallied.then_some(objective),
                accuracy,
            });
        }
        let merit = accuracy.unwrap_or(-objective);
        self.stale = if merit < self.best + options.stopping_tol()? { self.stale + 1 } else { 0 };
        self.best = self.best.max(merit);
        let by = accuracy.map_or(StoppedBy::Loss, |_| StoppedBy::Validation);
        (self.stale >= options.n_iter_no_change).then_some(by)
    }

    /// On the rows that are held out, by their sample weights but not their classes'.
    fn accuracy(&mut self, engine: &dyn Engine) -> Option<f64> {
        let (samples, split) = (self.plan.samples(), self.plan.split.as_ref()?);
        engine.write_weights_to_validate(&mut self.weights);
        let lists = self.weights.chunks(self.plan.width());
        let lines = Vec::from_iter(lists.map(|list| Line::new(list, true)));
        let classes = predictor(self.plan, &lines, &ExactScorer::new(&split.held_rows)).classes();
        let (mut right, mut all) = (0.0, 0.0);
        for (&row, class) in split.held_out.iter().zip(classes.expect("samples are finite")) {
            let weight = samples.own_weights.as_ref().map_or(1.0, |weights| weights[row]);
            let is_right = class == self.plan.wanted_class(row, self.part, lines.len());
            (right, all) = (right + f64::from(is_right) * weight, all + weight);
        }
        Some(right / all)
    }
}
