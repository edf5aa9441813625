//! The training loop. It can be paused after any check and taken up again.

use std::ops::ControlFlow;

use super::Plan;
use super::pocket::Pocket;
use super::schedule::Schedule;
use super::shortcuts::Shortcuts;
use super::sweep::Stretch;
use super::weights::Weights;
use crate::{Counts, Inexact, Keep, Outcome, Result, Rule, Update};

/// A borrowed [`OnUpdate`](crate::OnUpdate).
pub(crate) type Observer<'a, 'b> = Option<&'a mut (dyn FnMut(&Update) -> ControlFlow<()> + 'b)>;

/// Trains one line, or all the scores of a rule with one score a class.
pub(crate) struct Learner<'a> {
    plan: &'a Plan<'a>,
    part: usize,
    weights: Weights,
    schedule: Schedule,
    shortcuts: Shortcuts,
    pocket: Option<Pocket>,
    updates: u64,
    checks: u64,
    /// The counts when the rows were last taken from the top by a restart. Passes have followed
    /// one another evenly since.
    restarted: Counts,
    /// The number of checks at the last update.
    clean_since: u64,
    /// Room for the weights that an observer sees.
    shown: Vec<f64>,
    pub outcome: Option<Outcome>,
}

impl<'a> Learner<'a> {
    /// `average` keeps the mean weights even if the options do not ask for them.
    pub fn for_each_part(plan: &'a Plan<'a>, average: bool) -> Result<Vec<Self>> {
        (0..plan.parts).map(|part| Self::new(plan, part, average)).collect()
    }

    fn new(plan: &'a Plan<'a>, part: usize, average: bool) -> Result<Self> {
        let options = plan.options;
        let pocket = options.keep == Some(Keep::Best);
        let mut weights = Weights::new(plan, part, average || options.keep == Some(Keep::Average));
        weights.review(plan, 0)?;
        Ok(Self {
            plan,
            part,
            weights,
            schedule: Schedule::new(options.order, plan.samples.rows(), options.seed),
            shortcuts: Shortcuts::default(),
            pocket: pocket.then(|| Pocket::new(plan, part)),
            updates: 0,
            checks: 0,
            restarted: Counts::default(),
            clean_since: 0,
            shown: Vec::new(),
            outcome: None,
        })
    }

    pub fn part(&self) -> usize {
        self.part
    }

    pub fn counts(&self) -> Counts {
        let passes = (self.checks - self.restarted.checks).div_ceil(self.rows());
        Counts {
            updates: self.updates,
            passes: self.restarted.passes + passes,
            checks: self.checks,
        }
    }

    pub fn inexact(&self) -> Option<Inexact> {
        self.weights.inexact
    }

    /// The weights that `keep` names, if they were kept; each list has a place for the bias.
    pub fn kept(&self, keep: Keep) -> Option<Vec<f64>> {
        match (keep, self.plan.options.rule) {
            (Keep::Last, _) => Some(self.weights.current().collect()),
            (Keep::Best, _) => self.pocket.as_ref().map(|pocket| pocket.weights.clone()),
            (Keep::Average, Rule::Single) => self.weights.mean(self.checks),
            (Keep::Average, Rule::Batch) => self.weights.mean(self.counts().passes),
        }
    }

    /// Runs until there is an outcome, or until `until` checks have been made in all (the batch
    /// rule finishes its pass).
    pub fn advance(&mut self, until: u64, mut observer: Observer) -> Result<()> {
        if self.checks == 0 {
            self.show(observer.as_deref_mut(), &[]);
        }
        while self.outcome.is_none() {
            if self.checks >= self.last_check()
                || Some(self.updates) == self.plan.options.max_updates
            {
                self.outcome = Some(Outcome::Limit);
                break;
            }
            if self.checks >= until {
                break;
            }
            if self.weights.headroom == 0 {
                self.weights.review(self.plan, self.updates)?;
            }
            let (counts, ahead) = ((self.checks, self.updates), self.last_check() - self.checks);
            self.shortcuts.review(self.plan, self.part, &mut self.weights, counts, ahead);
            match self.plan.options.rule {
                Rule::Single => self.visit_rows(until, observer.as_deref_mut()),
                Rule::Batch => self.batch_pass(observer.as_deref_mut()),
            }
            self.end_if_clean();
        }
        Ok(())
    }

    fn rows(&self) -> u64 {
        self.plan.samples.rows() as u64
    }

    /// The number of checks at which the limit on passes is reached.
    fn last_check(&self) -> u64 {
        self.plan.options.max_passes.map_or(u64::MAX, |passes| {
            let left = passes.saturating_sub(self.restarted.passes);
            left.saturating_mul(self.rows()).saturating_add(self.restarted.checks)
        })
    }

    fn visit_rows(&mut self, until: u64, observer: Observer) {
        let options = self.plan.options;
        let one_by_one = observer.is_some()
            || self.pocket.is_some()
            || options.decay.is_some()
            || options.restart;
        let allowed = options.max_updates.map_or(u64::MAX, |most| most - self.updates);
        let quota = if one_by_one { 1 } else { allowed.min(self.weights.headroom) };
        let wanted = until.min(self.last_check()) - self.checks;
        let since_restart = self.checks - self.restarted.checks;
        let pass = self.restarted.passes + since_restart / self.rows();
        let position = (since_restart % self.rows()) as usize;
        let scattered = self.schedule.is_scattered();
        let rows = self.schedule.upcoming(pass, position);
        let rows = &rows[..wanted.min(rows.len() as u64) as usize];

        let stretch = Stretch { rows, places: None, clock: self.checks, quota, scattered };
        let swept = self.shortcuts.sweep(self.plan, self.part, &mut self.weights, stretch);
        let visited = if swept.updates == quota { swept.last_update } else { rows.len() };
        let before = self.checks;
        self.checks += visited as u64;
        if swept.updates > 0 {
            let mistake = rows[swept.last_update - 1] as usize;
            self.clean_since = before + swept.last_update as u64;
            self.after_updates(swept.updates, observer, &[mistake]);
            if options.restart {
                self.restarted = self.counts();
            }
        }
    }

    fn batch_pass(&mut self, observer: Observer) {
        let mistakes = self.weights.mistakes(self.plan, self.part);
        let passes = self.counts().passes;
        self.checks += self.rows();
        if mistakes.iter().all(Vec::is_empty) {
            return;
        }
        let sums = self.weights.sum_of(self.plan, &mistakes);
        self.weights.apply_sums(self.plan, &sums, passes);
        self.clean_since = self.checks;
        let mut rows = Vec::new();
        if observer.is_some() {
            rows.extend(mistakes.iter().flatten().map(|&(row, ..)| row));
            rows.dedup();
        }
        self.after_updates(1, observer, &rows);
    }

    fn after_updates(&mut self, updates: u64, observer: Observer, mistakes: &[usize]) {
        self.updates += updates;
        self.weights.headroom -= updates;
        if let Some(pocket) = &mut self.pocket {
            pocket.offer(self.plan, self.part, self.weights.current().collect());
        }
        self.show(observer, mistakes);
        if self.plan.options.decay.is_some() {
            self.weights.step.clear();
            self.weights.step.extend(self.plan.step_at(self.updates + 1));
        }
    }

    fn show(&mut self, observer: Observer, mistakes: &[usize]) {
        let Some(observer) = observer else { return };
        let options = self.plan.options;
        self.shown.clear();
        self.shown.extend(self.weights.current());
        if !options.bias {
            self.shown = self.plan.visible(&self.shown).flatten().copied().collect();
        }
        let step = match options.decay {
            _ if mistakes.is_empty() => &[],
            Some(_) => &self.weights.step[self.weights.step.len() - options.step.len()..],
            None => &options.step[..],
        };
        let update =
            Update { part: self.part, counts: self.counts(), mistakes, step, weights: &self.shown };
        if observer(&update).is_break() {
            self.outcome = Some(Outcome::Stopped);
        }
    }

    /// Once every row has passed the present weights, the rest of the final pass is a formality.
    fn end_if_clean(&mut self) {
        let (rows, start) = (self.rows(), self.restarted.checks);
        if self.checks < self.clean_since + rows {
            return;
        }
        let end = start + ((self.clean_since - start).div_ceil(rows) + 1) * rows;
        if self.checks < end && !self.schedule.is_fixed() {
            return;
        }
        if end > self.last_check() {
            self.checks = self.last_check();
            return;
        }
        (self.checks, self.clean_since) = (end, end);
        if *self.weights.referee.passed_narrowly.get_mut() {
            self.weights.referee.strict = true;
            if !self.weights.mistakes(self.plan, self.part).iter().all(Vec::is_empty) {
                return;
            }
        }
        self.outcome = Some(Outcome::Separated);
    }
}
