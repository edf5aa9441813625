//! A whole run or a verdict over blocks, by the steps that are taken in memory.

use rayon::prelude::*;

use super::coordinator::{Coordinator, FEWEST_PASSES};
use super::request::Question;
use super::spread::{Ask, Blocks};
use crate::data::terms::ALWAYS_KEPT;
use crate::rule::change::Standardizer;
use crate::solver::fit::summary::Summary;
use crate::training::answer::{Data, Finding, answers, answers_beside};
use crate::training::ending::Ending;
use crate::training::unlimited::BY_HAND;
use crate::watch::Pulse;
use crate::{Decimal, Model, OnProgress, Options, Outcome, Result, Run, Separator, Verdict};

/// As [`train`](crate::train), for blocks that have so many features and classes. With no limit it ends
/// with the same verdict, and with weights that are all but the same if they are the solver's.
///
/// ```
/// use rosenblatt::blocks::{self, Request};
/// use rosenblatt::{Options, Samples};
///
/// let first = Samples::two_classes(&[[0., 0.]], &[[1., 0.]])?;
/// let second = Samples::two_classes(&[[1., 1.]], &[[0., 1.]])?;
/// let ask = |request: &Request| {
///     Ok(request.answer(&first, 0, &|row| row)?.and(request.answer(&second, 1, &|row| 2 + row)?))
/// };
/// let run = blocks::train(&Options::default(), (2, 2), &ask, None)?;
/// assert_eq!(run.witness().unwrap().rows, [0, 1, 2, 3]);
/// # Ok::<(), rosenblatt::Error>(())
/// ```
pub fn train(
    options: &Options,
    shape: (usize, usize),
    ask: Ask,
    on_progress: Option<OnProgress>,
) -> Result<Run> {
    let pulse = &Pulse::new(on_progress);
    let blocks = &Blocks::new(options, shape, ask, pulse)?;
    let rule = &mut Coordinator::unscaled(options, blocks.asked.rows, shape)?;
    if options.standardize {
        let summaries = Summary::whole(blocks.terms(), &|windows| blocks.summarise(windows))?;
        rule.standardizer = Some(Standardizer::from_summaries(
            &summaries,
            options.bias && summaries.len() <= ALWAYS_KEPT,
        ));
    }
    let mut endings = match options.has_limit() {
        true => give_turn(rule, blocks, u64::MAX)?,
        false => with_solver(rule, blocks)?,
    };
    let lists = endings.iter_mut().flat_map(|ending| ending.lists.drain(..));
    let lists = Vec::from_iter(lists.map(|mut list| list.split_off((!options.bias).into())));
    let errors = blocks.count(Question::Errors(lists.clone()))?;
    let parts = endings.into_iter().map(|ending| ending.part).collect();
    Ok(Run::new(parts, Model::new(lists, shape.0, options)?, errors, options, rule.inexact))
}

/// As [`check_for`](crate::check_for), for blocks that have so many features and classes.
pub fn check(
    options: &Options,
    shape: (usize, usize),
    ask: Ask,
    on_progress: Option<OnProgress>,
) -> Result<Vec<Verdict>> {
    let pulse = &Pulse::new(on_progress);
    let blocks = &Blocks::new(&Options { margin: 0.0, ..options.clone() }, shape, ask, pulse)?;
    let (layout, first) = (blocks.asked.layout, usize::from(!options.bias));
    // The rows of narrow data that settle it are few. Wide data needs many, so a fit is tried first.
    if layout.width <= BY_HAND * BY_HAND {
        return (0..layout.parts)
            .into_par_iter()
            .map(|part| Ok(blocks.verdict(part, &[])?.0))
            .collect();
    }
    let answers = answers(&blocks.scaled()?, blocks.asked, vec![Finding::NotAsked; layout.parts])?;
    let verdicts = answers.into_iter().enumerate().map(|(part, answer)| match answer.witness {
        Some(witness) => Ok(Verdict::NotSeparable(witness)),
        None if answer.outcome == Outcome::Separated => {
            let weights = answer.lists.iter().flat_map(|list| &list[first..]);
            Ok(Verdict::Separable(Separator {
                weights: weights.map(|&it| Decimal::of(it)).collect(),
            }))
        }
        None => Ok(blocks.verdict(part, &answer.lists)?.0),
    });
    verdicts.collect()
}

fn with_solver(rule: &mut Coordinator, blocks: &Blocks) -> Result<Vec<Ending>> {
    let keeps_own = blocks.options.keep.is_some();
    let is_by_hand = keeps_own || blocks.shape.0 <= BY_HAND;
    let is_done =
        |endings: &[Ending]| is_by_hand && endings.iter().all(|it| it.finding().is_some());
    let mut endings = give_turn(rule, blocks, if is_by_hand { FEWEST_PASSES } else { 1 })?;
    if is_done(&endings) {
        return Ok(endings);
    }
    let data = &blocks.scaled()?;
    let mut findings = Vec::from_iter(endings.iter().map(|it| it.finding().unwrap_or_default()));
    // Mixed weights match no hand calculation, so they get a second turn only if they are wanted.
    if keeps_own || is_by_hand && blocks.options.supports().sums_over_blocks {
        for (part, finding) in findings.iter_mut().enumerate().filter(|(_, it)| !it.is_separable())
        {
            *finding = data.decide(part, &[])?;
            if !finding.is_separable() {
                rule.close(part);
            }
        }
        if keeps_own || findings.iter().all(Finding::is_separable) {
            endings = give_turn(rule, blocks, u64::MAX)?;
            findings = endings
                .iter()
                .zip(findings)
                .map(|(it, known)| it.finding().unwrap_or(known))
                .collect();
        }
    }
    if !is_done(&endings) {
        let answers = match keeps_own {
            true => answers_beside(data, &endings, findings)?,
            false => answers(data, blocks.asked, findings)?,
        };
        endings.iter_mut().zip(answers).for_each(|(ending, answer)| ending.take(answer, keeps_own));
    }
    Ok(endings)
}

/// Runs the rule until it ends, or has made so many passes.
fn give_turn(rule: &mut Coordinator, blocks: &Blocks, passes: u64) -> Result<Vec<Ending>> {
    while let Some(round) = rule.round()?.filter(|_| rule.passes < passes) {
        rule.combine(&blocks.ask(Question::Pass(round.into()))?.replies)?;
    }
    Ok(rule.endings())
}
