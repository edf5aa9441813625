//! Takes one part of a run through its passes. It can be paused after any check and taken up again.

use super::observer::Observer;
use super::pocket::Pocket;
use super::schedule::Schedule;
use crate::accelerator::{Accelerator, Stretch};
use crate::fast::vectorised;
use crate::methods::{passes, with_method};
use crate::model::line::{Line, largest};
use crate::rule::by_hand::ByHand;
use crate::rule::change::Change;
use crate::rule::plan::Plan;
use crate::rule::weights::Weights;
use crate::{Counts, Inexact, Keep, Options, Outcome, Result};

/// A point in a run: wherever any one of these counts is reached.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Until {
    pub checks: u64,
    pub passes: u64,
    pub updates: u64,
    /// Work in long decimals, which close calls can make far more than all the rest.
    pub exact_work: u64,
}

impl Until {
    pub const NEVER: Self =
        Self { checks: u64::MAX, passes: u64::MAX, updates: u64::MAX, exact_work: u64::MAX };

    pub fn limits_of(options: &Options) -> Self {
        let [passes, updates] =
            [options.max_passes, options.max_updates].map(|most| most.unwrap_or(u64::MAX));
        Self { passes, updates, ..Self::NEVER }
    }

    /// Whichever comes first.
    pub fn or(self, other: Self) -> Self {
        Self {
            checks: self.checks.min(other.checks),
            passes: self.passes.min(other.passes),
            updates: self.updates.min(other.updates),
            exact_work: self.exact_work.min(other.exact_work),
        }
    }
}

/// Trains one line, or all the scores of a rule with one score a class.
pub(crate) struct Learner<'a> {
    pub plan: &'a Plan<'a>,
    /// Set once it can go no further: the data is separated, or the run was stopped.
    pub outcome: Option<Outcome>,
    pub accelerator: Accelerator<'a>,
    weights: Weights<'a>,
    schedule: Schedule,
    pocket: Option<Pocket>,
    limit: Until,
    /// Updates made on other rows, which a decaying step counts too.
    earlier_updates: u64,
    updates: u64,
    checks: u64,
    /// The counts when a restart last took the rows from the top. Passes have been whole since.
    restarted: Counts,
    /// The number of checks, and the exact work, at the last update.
    clean_since: u64,
    exact_work: u64,
}

impl<'a> Learner<'a> {
    /// `keeps_mean` keeps the mean weights even if the options do not ask for them. `earlier` is
    /// the work that led to the start, if training is being resumed.
    pub fn new(
        plan: &'a Plan<'a>,
        part: usize,
        limit: Until,
        keeps_mean: bool,
        earlier: Counts,
    ) -> Self {
        let options = plan.options;
        let weights = Weights::new(plan, part, keeps_mean || options.keep == Some(Keep::Average));
        let rows = plan.samples().rows();
        Self {
            plan,
            outcome: None,
            accelerator: Accelerator::default(),
            schedule: Schedule::new(options.order, rows, options.seed, earlier.passes),
            pocket: (options.keep == Some(Keep::Best)).then(|| Pocket::new(&weights)),
            weights,
            limit,
            earlier_updates: earlier.updates,
            updates: 0,
            checks: 0,
            restarted: Counts::default(),
            clean_since: 0,
            exact_work: 0,
        }
    }

    /// Runs until there is an outcome, or to the limit or the pause. A batch finishes its pass.
    pub fn advance(&mut self, pause: Until, mut observer: Option<&mut Observer>) -> Result<()> {
        if self.checks == 0 && self.weights.headroom == 0 {
            self.weights.renew_bounds(self.earlier_updates)?;
            self.show(observer.as_deref_mut(), &[]);
        }
        let until = self.limit.or(pause);
        while self.can_advance(until) {
            if self.weights.headroom == 0 {
                self.weights.renew_bounds(self.earlier_updates + self.updates)?;
                self.accelerator.catch_up(&self.weights);
            }
            let ahead = self.last_check(self.limit) - self.checks;
            self.accelerator.choose_shortcuts(&self.weights, self.counts(), ahead);
            match self.plan.options.supports().row_order {
                true => self.visit_rows(until, observer.as_deref_mut()),
                false => self.batch_pass(observer.as_deref_mut()),
            }
            self.end_if_clean();
        }
        Ok(())
    }

    fn visit_rows(&mut self, until: Until, observer: Option<&mut Observer>) {
        let (plan, options) = (self.plan, self.plan.options);
        // These all have something to do after each update.
        let one_by_one = observer.is_some()
            || self.pocket.is_some()
            || options.decay.is_some()
            || options.restart
            || self.weights.strict;
        let allowed = (until.updates - self.updates).min(self.weights.headroom);
        let most_updates = if one_by_one { 1 } else { allowed };
        let wanted = self.last_check(until) - self.checks;
        let since_restart = self.checks - self.restarted.checks;
        let pass = self.restarted.passes + since_restart / self.rows();
        let position = (since_restart % self.rows()) as usize;
        let scattered = self.schedule.is_scattered();
        let rows = self.schedule.upcoming(pass, position);
        let rows = &rows[..wanted.min(rows.len() as u64) as usize];

        let weights = &mut self.weights;
        weights.clock = self.checks;
        let visits = if plan.accelerated {
            self.accelerator
                .single_sample(weights, Stretch { rows, most_updates, scattered, places: None })
        } else {
            with_method!(options, plan.layout.lines, method => passes::single_sample(method, weights, rows, most_updates))
        };
        let visited =
            if visits.updates == most_updates { visits.at_last_update } else { rows.len() };
        let before = self.checks;
        self.checks += visited as u64;
        if visits.updates > 0 {
            let mistake = rows[visits.at_last_update - 1] as usize;
            self.clean_since = before + visits.at_last_update as u64;
            self.after_updates(visits.updates, observer, &[mistake]);
            if options.restart {
                self.restarted = self.counts();
            }
        }
    }

    fn batch_pass(&mut self, observer: Option<&mut Observer>) {
        let (plan, samples, weights) = (self.plan, self.plan.samples(), &self.weights);
        let terms = if plan.accelerated {
            self.accelerator.batch(weights)
        } else {
            let sign = |row| samples.sign(row, weights.part);
            vec![
                with_method!(plan.options, plan.layout.lines, method => passes::batch(method, weights, 0..samples.rows(), sign)),
            ]
        };
        // The mean is over passes here, so those are what the clock counts.
        self.weights.clock = self.counts().passes;
        self.checks += self.rows();
        if terms.iter().all(Vec::is_empty) {
            return;
        }
        let sums = self.accelerator.sum(&self.weights, &terms);
        vectorised!(_ => for (line, sum) in sums.chunks(plan.width()).enumerate() {
            self.weights.add(line, Change::by(sum), 0);
        });
        self.accelerator.catch_up(&self.weights);
        self.clean_since = self.checks;
        let mut mistakes = Vec::new();
        if observer.is_some() {
            mistakes.extend(terms.iter().flatten().map(|term| term.row));
            mistakes.dedup();
        }
        self.after_updates(1, observer, &mistakes);
    }

    fn after_updates(&mut self, updates: u64, observer: Option<&mut Observer>, mistakes: &[usize]) {
        self.updates += updates;
        self.weights.headroom -= updates;
        if let Some(pocket) = &mut self.pocket {
            pocket.offer(&self.weights);
        }
        self.exact_work = self.weights.exact.work();
        self.show(observer, mistakes);
        if self.plan.options.decay.is_some() {
            self.weights.set_step(self.earlier_updates + self.updates);
        }
    }

    fn show(&mut self, observer: Option<&mut Observer>, mistakes: &[usize]) {
        let Some(observer) = observer else { return };
        let number = self.earlier_updates + self.updates;
        if observer.show(&self.weights, self.counts(), mistakes, number).is_break() {
            self.outcome = Some(Outcome::Stopped);
        }
    }

    /// By hand, a run ends with the first pass that is clean from its first row to its last.
    ///
    /// In a fixed order that is certain earlier: after a pass's worth of checks with no update,
    /// every row has passed the present weights. The rest of the final pass is then counted without
    /// being made. A shuffled pass meets the rows in a new order, so it has to be made in full.
    fn end_if_clean(&mut self) {
        let (rows, start) = (self.rows(), self.restarted.checks);
        if self.checks < self.clean_since + rows {
            return;
        }
        let end = start + ((self.clean_since - start).div_ceil(rows) + 1) * rows;
        if self.checks < end && !self.schedule.is_fixed() {
            return;
        }
        if end > self.last_check(self.limit) {
            self.checks = self.last_check(self.limit);
            return;
        }
        (self.checks, self.clean_since) = (end, end);
        let is_suspect = *self.weights.passed_narrowly.get_mut() && !self.weights.strict;
        if is_suspect
            && !separates(self.plan, self.part(), self.weights.values.chunks(self.plan.width()))
        {
            self.weights.strict = true;
        } else {
            self.outcome = Some(Outcome::Separated);
        }
    }

    pub fn can_advance(&self, pause: Until) -> bool {
        let until = self.limit.or(pause);
        self.outcome.is_none()
            && self.checks < self.last_check(until)
            && self.updates < until.updates
            && self.exact_work < until.exact_work
    }

    /// The number of checks at `until`, unless its updates or work come first.
    fn last_check(&self, until: Until) -> u64 {
        let passes_left = until.passes.saturating_sub(self.restarted.passes);
        until
            .checks
            .min(passes_left.saturating_mul(self.rows()).saturating_add(self.restarted.checks))
    }

    fn rows(&self) -> u64 {
        self.plan.samples().rows() as u64
    }

    pub fn part(&self) -> usize {
        self.weights.part
    }

    pub fn counts(&self) -> Counts {
        let passes =
            self.restarted.passes + (self.checks - self.restarted.checks).div_ceil(self.rows());
        Counts { updates: self.updates, passes, checks: self.checks }
    }

    pub fn exact_work(&self) -> u64 {
        self.exact_work
    }

    pub fn inexact(&self) -> Option<Inexact> {
        self.weights.inexact
    }

    /// How many weights the mean is over.
    pub fn visits(&self) -> u64 {
        self.checks / self.plan.rows_per_update() as u64
    }

    /// The lists that `keep` names, if they were kept.
    pub fn kept(&self, keep: Keep) -> Option<Vec<Vec<f64>>> {
        match keep {
            Keep::Last => Some(self.lists(self.weights.current())),
            Keep::Best => Some(self.lists(self.pocket.as_ref()?.weights.iter().copied())),
            Keep::Average => Some(self.lists(self.weights.mean(self.visits())?))
                .filter(|lists| lists.iter().all(|list| largest(list).is_finite())),
        }
    }

    fn lists(&self, mut weights: impl Iterator<Item = f64>) -> Vec<Vec<f64>> {
        let list = |_| {
            // Zeros that are not written take no memory.
            let mut list = vec![0.0; self.plan.width()];
            let used = list.iter_mut().zip(&mut weights).filter(|(_, weight)| *weight != 0.0);
            used.for_each(|(place, weight)| *place = weight);
            list
        };
        (0..self.plan.layout.lines).map(list).collect()
    }
}

/// Whether one part's lists pass every row exactly, by the run's own margin and ties.
pub(crate) fn separates<'l>(
    plan: &Plan,
    part: usize,
    lists: impl IntoIterator<Item = &'l [f64]>,
) -> bool {
    let lines = lists.into_iter().map(|list| Line::new(list, true)).collect();
    ByHand::new(plan.samples(), plan.options, part, lines).passes_every_row()
}
