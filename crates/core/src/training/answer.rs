//! The solver's weights for a run with no limit, with the verdict that they rest on.
//!
//! Separable rows get a separator near the widest, and others a regularised fit. It is the same work
//! whether the rows are in memory or in separate blocks.

use rayon::prelude::*;

use super::ending::Ending;
use crate::rule::layout::Layout;
use crate::solver::fit::scaling::Scaling;
use crate::solver::fit::task::Task;
use crate::solver::fit::{Fit, RIDGE, Rows, TOLERANCE, refit_among_rivals};
use crate::{Decimal, Error, Finisher, Outcome, Result, Separator, Source, Verdict, Witness};

/// Lists of weights in the run's own form.
pub(crate) type Lists = Vec<Vec<f64>>;

/// The data of a run.
pub(crate) trait Data: Sync {
    fn scaled(&self) -> (&dyn Rows, &Scaling);
    /// Whether a part's lists pass every row exactly, by the run's own margin and ties.
    fn is_passed_by(&self, part: usize, lists: &Lists) -> Result<bool>;
    /// Whether a witness is plain to see, so that no fit need try to separate the rows.
    fn has_plain_witness(&self, part: usize) -> Result<bool>;
    /// `guess` holds lists that may fail few rows, or none.
    fn decide(&self, part: usize, guess: &[Vec<f64>]) -> Result<Finding>;
}

/// What is known of one part.
#[derive(Debug, Clone, Default)]
pub(crate) enum Finding {
    #[default]
    NotAsked,
    /// With lists that pass every row, unless no doubles that do were found.
    Separable(Option<Lists>),
    NotSeparable(Witness),
    /// The search would need more memory than it may have.
    TooLarge,
}

impl Finding {
    pub fn of(
        verdict: Result<Verdict>,
        in_doubles: impl Fn(&Separator) -> Option<Lists>,
    ) -> Result<Self> {
        match verdict {
            Ok(Verdict::Separable(separator)) => Ok(Self::Separable(in_doubles(&separator))),
            Ok(Verdict::NotSeparable(witness)) => Ok(Self::NotSeparable(witness)),
            Err(Error::TooLarge { .. }) => Ok(Self::TooLarge),
            Err(error) => Err(error),
        }
    }

    pub fn is_separable(&self) -> bool {
        matches!(self, Self::Separable(_))
    }
}

pub(crate) struct Answer {
    pub outcome: Outcome,
    pub lists: Lists,
    pub witness: Option<Witness>,
    source: Source,
    /// Whether the rows are separable, but by no weights that doubles can hold.
    is_narrow: bool,
}

/// The shape of a run.
#[derive(Clone, Copy)]
pub(crate) struct Asked {
    pub layout: Layout,
    pub rows: u64,
    pub is_weighted: bool,
    pub margin: f64,
}

/// One answer for each part, given what has been found so far.
pub(crate) fn answers(
    data: &dyn Data,
    asked: Asked,
    findings: Vec<Finding>,
) -> Result<Vec<Answer>> {
    let (rows, scaling) = data.scaled();
    let answerer = Answerer { data, asked, rows, scaling };
    if asked.layout.lines > 1 {
        return findings.into_iter().map(|finding| answerer.all_scores(finding)).collect();
    }
    let line = |(class, finding)| answerer.one_line(class, finding);
    let lines = match findings.len() {
        1 => findings.into_iter().enumerate().map(line).collect::<Result<Vec<_>>>()?,
        _ => findings.into_par_iter().enumerate().map(line).collect::<Result<_>>()?,
    };
    let (mut answers, mut directions): (Vec<Answer>, Vec<_>) = lines.into_iter().unzip();
    if answers.len() > 1 {
        let is_free = |class: &usize| answers[*class].outcome != Outcome::Separated;
        let free = Vec::from_iter((0..answers.len()).filter(is_free));
        refit_among_rivals(rows, &mut directions, free.iter().copied(), RIDGE)?;
        free.into_iter()
            .for_each(|at| answers[at].lists = vec![scaling.weights(&directions[at], 4)]);
    }
    Ok(answers)
}

/// The same for a run that keeps the rule's weights wherever it can.
pub(crate) fn answers_beside(
    data: &dyn Data,
    endings: &[Ending],
    findings: Vec<Finding>,
) -> Result<Vec<Answer>> {
    let answer = |(class, (ending, finding)): (usize, (&Ending, Finding))| {
        let mut answer = finding.answer(Vec::new());
        if endings.len() > 1 && answer.outcome == Outcome::Separated && ending.finding().is_none() {
            rescale(data, class, &mut answer.lists, &ending.lists[0], data.scaled().1)?;
        }
        Ok(answer)
    };
    endings.iter().zip(findings).enumerate().map(answer).collect()
}

impl Ending {
    /// Ends as the solver says. If it `keeps_own` weights, only a separator that it lacks replaces them.
    pub(super) fn take(
        &mut self,
        Answer { outcome, lists, witness, source, is_narrow }: Answer,
        keeps_own: bool,
    ) {
        let part = &mut self.part;
        if keeps_own && part.outcome != Outcome::Limit {
            return;
        }
        if part.outcome != outcome || is_narrow {
            part.finished_by = Finisher::Solver;
        }
        if !keeps_own || outcome == Outcome::Separated {
            (self.lists, part.source) = (lists, source);
        }
        (part.outcome, part.witness) = (outcome, witness);
    }

    /// What the rule has found, if it has separated the rows.
    pub(super) fn finding(&self) -> Option<Finding> {
        let separated = self.part.outcome == Outcome::Separated;
        separated.then(|| Finding::Separable(Some(self.lists.clone())))
    }
}

struct Answerer<'a> {
    data: &'a dyn Data,
    asked: Asked,
    rows: &'a dyn Rows,
    scaling: &'a Scaling,
}

impl Answerer<'_> {
    /// With the same line in scaled columns.
    fn one_line(&self, class: usize, mut finding: Finding) -> Result<(Answer, Vec<f64>)> {
        let mut minimiser = self.rows.minimiser(Task::AgainstRest(class), &[])?;
        let fit = minimiser.minimise(RIDGE, TOLERANCE)?;
        let mut fitted = self.scaling.weights(&fit.direction, 4);
        let decide = || self.data.decide(class, std::slice::from_ref(&fitted));
        // With so few rows for their columns, a separator is likely, and is the quickest proof.
        let is_likely = fit.separates() || self.asked.rows <= 2 * self.scaling.width() as u64;
        if matches!(finding, Finding::NotAsked)
            && (!is_likely || !fit.separates() && self.data.has_plain_witness(class)?)
        {
            finding = decide()?;
        }
        let mut source = Source::Solver;
        if matches!(finding, Finding::NotAsked | Finding::Separable(_)) {
            let mut wide = fit.clone();
            // Weights have no bearing on which separator is widest.
            if self.asked.is_weighted {
                minimiser =
                    self.rows.minimiser(Task::Evenly { class, without: None }, &fit.direction)?;
                wide = minimiser.minimise(RIDGE, TOLERANCE)?;
            }
            wide = wide.widened(&mut *minimiser, finding.is_separable())?;
            if !wide.separates() && !finding.is_separable() {
                finding = decide()?;
                if finding.is_separable() {
                    wide = wide.widened(&mut *minimiser, true)?;
                }
            }
            if let Some(lists) = self.as_separator(class, &wide)? {
                (finding, source) = (Finding::Separable(Some(lists)), Source::Widest);
            } else if matches!(finding, Finding::NotAsked) {
                finding = decide()?;
            }
        }
        let mut direction = fit.direction;
        if self.asked.layout.parts == 1 && self.is_flat(&direction) && !finding.is_separable() {
            let task = Task::Evenly { class, without: Some(0) };
            direction = self.rows.minimiser(task, &[])?.minimise(RIDGE, TOLERANCE)?.direction;
            fitted = self.scaling.weights(&direction, 4);
        }
        let mut answer = Answer { source, ..finding.answer(vec![fitted.clone()]) };
        if self.asked.layout.parts > 1 && answer.outcome == Outcome::Separated {
            rescale(self.data, class, &mut answer.lists, &fitted, self.scaling)?;
            direction = self.scaling.direction(&answer.lists[0]);
        }
        Ok((answer, direction))
    }

    /// On symmetric data such as XOR the best fit is no line at all. Leaving a row out gives one.
    fn is_flat(&self, direction: &[f64]) -> bool {
        direction.iter().all(|component| component.abs() < 1e-6)
    }

    /// The fit in as few digits as pass every row, if any do.
    fn as_separator(&self, class: usize, fit: &Fit) -> Result<Option<Lists>> {
        let stretch = (2.0 * self.asked.margin / fit.standing.least).max(1.0);
        let direction = Vec::from_iter(fit.direction.iter().map(|component| component * stretch));
        for places in [4, 8, 14].into_iter().filter(|_| fit.separates()) {
            let lists = vec![self.scaling.weights(&direction, places)];
            if self.data.is_passed_by(class, &lists)? {
                return Ok(Some(lists));
            }
        }
        Ok(None)
    }

    /// For a rule with one score a class.
    fn all_scores(&self, mut finding: Finding) -> Result<Answer> {
        let classes = 0..self.asked.layout.lines;
        let fit = |class| {
            Ok(self
                .rows
                .minimiser(Task::AgainstRest(class), &[])?
                .minimise(RIDGE, TOLERANCE)?
                .direction)
        };
        let mut lines = classes.clone().into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
        refit_among_rivals(self.rows, &mut lines, classes, RIDGE)?;
        let lists = lines.iter().map(|line| self.scaling.weights(line, 4)).collect();
        if self.data.is_passed_by(0, &lists)? {
            finding = Finding::Separable(Some(lists.clone()));
        } else if matches!(finding, Finding::NotAsked) {
            finding = self.data.decide(0, &lists)?;
        }
        Ok(finding.answer(lists))
    }
}

impl Finding {
    /// With the separator if there is one, and `otherwise` with these lists.
    pub fn answer(self, otherwise: Lists) -> Answer {
        let is_narrow = matches!(self, Self::Separable(None));
        let (outcome, lists, witness) = match self {
            Self::Separable(Some(lists)) => (Outcome::Separated, lists, None),
            Self::NotSeparable(witness) => (Outcome::NotSeparable, otherwise, Some(witness)),
            _ => (Outcome::Limit, otherwise, None),
        };
        Answer { outcome, lists, witness, source: Source::Solver, is_narrow }
    }
}

/// Makes a class's separator as steep as `like`. A line is the same at any positive scale, but a
/// narrow gap makes for huge scores, which would outvote every other class.
fn rescale(
    data: &dyn Data,
    class: usize,
    lists: &mut Lists,
    like: &[f64],
    scaling: &Scaling,
) -> Result<()> {
    let factor = scaling.steepness(like) / scaling.steepness(&lists[0]);
    if factor.is_normal() && !(0.8..1.25).contains(&factor) {
        // Two digits, so that short weights stay short and pass the rows as before.
        let factor = Decimal::of(factor).rounded(2);
        let times = |&weight: &f64| (&Decimal::of(weight) * &factor).to_f64();
        let scaled = vec![Vec::from_iter(lists[0].iter().map(times))];
        if scaled[0].iter().all(|weight| weight.is_finite()) && data.is_passed_by(class, &scaled)? {
            *lists = scaled;
        }
    }
    Ok(())
}
