//! Takes one part of a run through its passes. It can be paused after any check and taken up again.

mod abreast;
mod watched;

pub(crate) use abreast::Abreast;

use super::dead_step::DeadStep;
use super::observer::{Moment, Observer};
use super::schedule::Schedule;
use super::stopping::PassJudge;
use crate::data::terms::copy_over_zeros;
use crate::engine::{self, Engine, Position};
use crate::methods::passes::Visits;
use crate::model::line::largest;
use crate::rule::plan::Plan;
use crate::{Counts, Decimal, Inexact, Keep, Options, Outcome, PassSummary, Result, StoppedBy};

/// A point in a run: wherever any one of these counts is reached.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Until {
    pub checks: u64,
    pub passes: u64,
    pub updates: u64,
    /// Work that the checks do not show. Close calls can make it far more than all the rest.
    pub exact_work: u64,
}

impl Until {
    pub const NEVER: Self =
        Self { checks: u64::MAX, passes: u64::MAX, updates: u64::MAX, exact_work: u64::MAX };

    pub fn limits_of(options: &Options) -> Self {
        let [passes, updates] =
            [options.most_passes(), options.max_updates].map(|most| most.unwrap_or(u64::MAX));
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
    /// Set once it can go no further: the method has ended, or the run was stopped.
    pub outcome: Option<Outcome>,
    pub engine: Box<dyn Engine + 'a>,
    pub stopped_by: Option<StoppedBy>,
    part: usize,
    schedule: Schedule<'a>,
    judge: Option<PassJudge<'a>>,
    dead_step: Option<DeadStep>,
    /// The first weights with the fewest errors (Gallant, 1990), and those errors.
    pocket: Option<(Vec<f64>, f64)>,
    /// In the dual form, how often each row has been corrected for. Otherwise empty.
    corrections: Vec<u64>,
    limit: Until,
    /// Updates made on other rows, which a decaying step counts too.
    earlier_updates: u64,
    has_begun: bool,
    updates: u64,
    checks: u64,
    /// The pass of the next visit and its position there, both from 0.
    place: (u64, u64),
    /// The counts when a restart last took the rows from the top. Passes have been whole since.
    restarted: Counts,
    /// The number of checks, and the engine's extra work, at the last update.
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
        let (options, rows) = (plan.options, plan.samples().rows());
        let chosen = plan.split.as_ref().map(|split| &split.training[..]);
        let mut learner = Self {
            plan,
            outcome: None,
            engine: engine::start(plan, part, keeps_mean || options.keep == Some(Keep::Average)),
            part,
            stopped_by: None,
            schedule: Schedule::new(options.order, rows, chosen, options.seed, earlier.passes),
            judge: PassJudge::new(plan, part),
            dead_step: options.decay.map(|_| DeadStep::default()),
            pocket: (options.keep == Some(Keep::Best)).then_some((Vec::new(), f64::INFINITY)),
            corrections: vec![0; if options.kernel.is_some() { rows } else { 0 }],
            limit,
            earlier_updates: earlier.updates,
            has_begun: false,
            updates: 0,
            checks: 0,
            place: (0, 0),
            restarted: Counts::default(),
            clean_since: 0,
            exact_work: 0,
        };
        learner.offer_to_pocket();
        learner
    }

    /// Runs until there is an outcome, or to the limit or the pause. A batch finishes its pass.
    pub fn advance(&mut self, pause: Until, mut observer: Option<&mut Observer>) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.prepare()?;
            self.show(observer.as_deref_mut(), Moment::Start);
        }
        let (until, row_order) = (self.limit.or(pause), self.plan.supports.row_order);
        while self.can_advance(until) {
            let room = self.prepare()?;
            match row_order {
                true => self.visit_rows(until, room, observer.as_deref_mut()),
                false => self.batch_pass(observer.as_deref_mut()),
            }
            self.look_back(observer.as_ref().is_some_and(|it| it.sees_visits));
        }
        Ok(())
    }

    /// Ends the run if the last stretch gives cause to.
    fn look_back(&mut self, shows_visits: bool) {
        if self.outcome.is_none() {
            self.outcome = self.engine.has_settled(self.place.1 == 0);
        }
        if self.outcome.is_none() && !self.plan.options.is_like_scikit_learn() {
            self.end_if_clean(shows_visits);
        }
        if self.judge.is_some() && self.place.1 == 0 {
            self.judge_pass();
        }
    }

    fn judge_pass(&mut self) {
        let counts = self.counts();
        let by = self.judge.as_mut().and_then(|judge| judge.after_pass(&mut *self.engine, counts));
        if by.is_some() && self.outcome.is_none() {
            (self.outcome, self.stopped_by) = (Some(Outcome::Fitted), by);
        }
    }

    fn prepare(&mut self) -> Result<u64> {
        let (updates, ahead) =
            (self.earlier_updates + self.updates, self.last_check(self.limit) - self.checks);
        self.engine.prepare(Position { counts: self.counts(), updates, ahead })
    }

    /// The most visits that the next stretch may have.
    fn checks_wanted(&self, until: Until) -> u64 {
        let wanted = self.last_check(until) - self.checks;
        let heeds_passes = self.judge.is_some() || self.engine.heeds_passes();
        if heeds_passes { wanted.min(self.rows() - self.place.1) } else { wanted }
    }

    fn visit_rows(&mut self, until: Until, room: u64, mut observer: Option<&mut Observer>) {
        let sees_visits = observer.as_ref().is_some_and(|it| it.sees_visits);
        let wanted = if sees_visits { 1 } else { self.checks_wanted(until) };
        let one_by_one = sees_visits || self.plan.goes_one_by_one();
        let mut most_updates = if one_by_one { 1 } else { room.min(until.updates - self.updates) };
        if let Some(observer) = observer.as_deref_mut() {
            if !one_by_one && self.visit_watched(wanted, most_updates, observer) {
                return;
            }
            most_updates = 1;
        }
        let stretch = self.schedule.stretch(self.place, wanted, most_updates);
        let visits = self.engine.visit(stretch, self.checks);
        let (visited, row) = (stretch.visited(&visits), stretch.last_row(&visits));
        self.count_visits(visited, visits, row, observer);
    }

    /// Takes account of a stretch. `row` is that of its last update, or else its first.
    fn count_visits(
        &mut self,
        visited: usize,
        visits: Visits,
        row: usize,
        observer: Option<&mut Observer>,
    ) {
        let before = self.checks;
        self.count_checks_to(before + visited as u64);
        if visits.updates == 0 {
            return self.show(observer.filter(|it| it.sees_visits), Moment::Passed(row));
        }
        self.clean_since = before + visits.at_last_update as u64;
        self.corrections.get_mut(row).into_iter().for_each(|count| *count += 1);
        self.after_updates(visits.updates, observer, &[row]);
        if self.plan.options.restart {
            self.restarted = self.counts();
            self.place = (self.restarted.passes, 0);
        }
    }

    fn batch_pass(&mut self, observer: Option<&mut Observer>) {
        let corrected = self.engine.batch(self.visits(), observer.is_some());
        self.count_checks_to(self.checks + self.rows());
        if let Some(rows) = corrected {
            self.clean_since = self.checks;
            self.after_updates(1, observer, &rows);
        }
    }

    fn after_updates(&mut self, updates: u64, observer: Option<&mut Observer>, rows: &[usize]) {
        self.updates += updates;
        self.offer_to_pocket();
        self.exact_work = self.engine.extra_work();
        let number = self.earlier_updates + self.updates;
        if let Some(step) = &mut self.dead_step
            && step.has_died(self.plan, &*self.engine, number, self.checks)
        {
            (self.outcome, self.stopped_by) = (Some(Outcome::Limit), Some(StoppedBy::Step));
        }
        self.show(observer, Moment::Updated(rows, number));
    }

    fn offer_to_pocket(&mut self) {
        let Some((best, fewest)) = &mut self.pocket else { return };
        let mut weights = Vec::new();
        self.engine.write_weights(&mut weights);
        let errors = self.engine.errors(&weights, *fewest);
        if errors < *fewest || best.is_empty() {
            (*best, *fewest) = (weights, errors);
        }
    }

    fn show(&mut self, observer: Option<&mut Observer>, moment: Moment) {
        if observer.is_some_and(|observer| observer.show(self, moment).is_break()) {
            self.outcome = Some(Outcome::Stopped);
        }
    }

    /// By hand, a run ends with the first pass that is clean from its first row to its last.
    ///
    /// In a fixed order that is certain earlier: after a pass's worth of checks with no update,
    /// every row has passed the present weights. The rest of the final pass is then counted without
    /// being made. A shuffled pass meets the rows in a new order, so it has to be made in full, as
    /// does one whose visits are all shown.
    fn end_if_clean(&mut self, shows_visits: bool) {
        let (rows, start, last) = (self.rows(), self.restarted.checks, self.last_check(self.limit));
        if self.checks < self.clean_since + rows {
            return;
        }
        let end = start + ((self.clean_since - start).div_ceil(rows) + 1) * rows;
        if self.checks < end && (shows_visits || !self.schedule.is_fixed()) {
            return;
        }
        if end > last {
            return self.count_checks_to(last);
        }
        self.count_checks_to(end);
        self.clean_since = end;
        self.outcome = self.engine.clean_pass();
        // The further passes that are asked for would be as clean as this one.
        if self.outcome.is_some() && self.plan.options.all_passes && end < last {
            match shows_visits {
                true => self.outcome = None,
                false => self.count_checks_to(last),
            }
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

    fn count_checks_to(&mut self, checks: u64) {
        let position = self.place.1.wrapping_add(checks.wrapping_sub(self.checks));
        self.checks = checks;
        // A division takes as long as a visit, so it is kept for the end of a pass.
        self.place.1 = position;
        if position >= self.rows() {
            let since_restart = checks - self.restarted.checks;
            self.place =
                (self.restarted.passes + since_restart / self.rows(), since_restart % self.rows());
        }
    }

    fn rows(&self) -> u64 {
        self.schedule.rows() as u64
    }

    pub fn part(&self) -> usize {
        self.part
    }

    pub fn counts(&self) -> Counts {
        let (pass, position) = self.place;
        Counts {
            updates: self.updates,
            passes: pass + u64::from(position > 0),
            checks: self.checks,
        }
    }

    pub fn log(&self) -> &[PassSummary] {
        self.judge.as_ref().map_or(&[], |judge| &judge.log)
    }

    pub fn exact_work(&self) -> u64 {
        self.exact_work
    }

    pub fn inexact(&self) -> Option<Inexact> {
        self.engine.inexact()
    }

    /// How many weights the mean is over.
    pub fn visits(&self) -> u64 {
        self.checks / self.plan.rows_per_update() as u64
    }

    /// In the dual form, one row's α.
    pub fn alpha(&self, row: usize) -> f64 {
        let factors =
            [self.corrections[row] as f64, self.plan.step[0], self.plan.row_weight(row, self.part)];
        factors
            .map(Decimal::of)
            .iter()
            .fold(Decimal::of(1.0), |product, factor| &product * factor)
            .to_f64()
    }

    /// The lists that `keep` names, if they were kept.
    pub fn kept(&self, keep: Keep) -> Option<Vec<Vec<f64>>> {
        let (plan, mut weights) = (self.plan, Vec::new());
        // A run that is stopped early may leave a thousand classes at their start of zero.
        if !self.has_begun && plan.options.init.is_empty() {
            return Some((0..plan.layout.lines).map(|_| vec![0.0; plan.width()]).collect());
        }
        match keep {
            Keep::Last => self.engine.write_weights(&mut weights),
            Keep::Best => weights.clone_from(&self.pocket.as_ref()?.0),
            Keep::Average => {
                weights =
                    self.engine.mean(self.visits()).filter(|mean| largest(mean).is_finite())?
            }
        }
        if plan.layout.parts * plan.layout.lines == 1 {
            return Some(vec![weights]);
        }
        let list = |weights: &[f64]| {
            let mut list = vec![0.0; weights.len()];
            copy_over_zeros(&mut list, weights);
            list
        };
        Some(weights.chunks(self.plan.width()).map(list).collect())
    }
}
