//! The method as the textbook states it, in fractions or in plain doubles. It shares no code with
//! the library.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_ratio::RBig;
use rand::seq::SliceRandom;
use rosenblatt::{Counts, Decay, Keep, Multiclass, Options, Order, Rule, Samples, Ties};

use crate::sets::{random, rows_of};

pub trait Number:
    Clone
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn of(value: f64) -> Self;
    fn double(&self) -> f64;
}

impl Number for f64 {
    fn of(value: f64) -> Self {
        value
    }

    fn double(&self) -> f64 {
        *self
    }
}

impl Number for RBig {
    fn of(value: f64) -> Self {
        fraction(&format!("{value:e}"))
    }

    fn double(&self) -> f64 {
        self.to_f64().value()
    }
}

pub fn fraction(text: &str) -> RBig {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len() as i32);
    let exponent = exponent.parse::<i32>().unwrap() - places;
    let whole = RBig::from(digits.replace('.', "").parse::<IBig>().unwrap());
    let power = RBig::from(IBig::from(10).pow(exponent.unsigned_abs() as usize));
    if exponent < 0 { whole / power } else { whole * power }
}

pub fn dot<N: Number>(a: &[N], b: &[N]) -> N {
    a.iter().zip(b).fold(N::of(0.0), |sum, (a, b)| sum + a.clone() * b.clone())
}

/// Each row as (1, x), or as x with no bias.
pub fn augmented<N: Number>(samples: &Samples, bias: bool) -> Vec<Vec<N>> {
    let augment = |row: Vec<f64>| bias.then_some(1.0).into_iter().chain(row).map(N::of).collect();
    rows_of(samples).into_iter().map(augment).collect()
}

pub fn predict<N: Number>(lines: &[Vec<N>], row: &[N], ties: Ties) -> usize {
    let scores: Vec<N> = lines.iter().map(|line| dot(line, row)).collect();
    match &scores[..] {
        [score] if ties == Ties::Positive => usize::from(*score < N::of(0.0)),
        [score] => usize::from(*score <= N::of(0.0)),
        _ => scores.iter().position(|score| scores.iter().all(|other| score >= other)).unwrap(),
    }
}

pub struct Naive {
    pub separated: bool,
    pub counts: Counts,
    pub weights: Vec<Vec<f64>>,
}

/// Trains one class against the rest, or all classes under a joint rule. Needs a limit.
pub fn train<N: Number>(samples: &Samples, options: &Options, class: usize) -> Naive {
    let rows = augmented::<N>(samples, options.bias);
    let joint = samples.classes() > 2 && options.multiclass != Multiclass::Rest;
    let width = rows[0].len();
    let start: Vec<N> = (0..width).map(|at| N::of(*options.init.get(at).unwrap_or(&0.0))).collect();
    let mut lines = vec![start; if joint { samples.classes() } else { 1 }];
    let label = |row: usize| samples.labels()[row] as usize;
    let weight = |row: usize| samples.weights().map_or(1.0, |weights| weights[row]);
    let exact_rows = augmented::<RBig>(samples, options.bias);
    let errors = |lines: &[Vec<N>]| {
        let lines = fractions(&doubles(lines));
        let wanted = |row| if joint { label(row) } else { usize::from(label(row) != class) };
        let wrong = (0..rows.len())
            .filter(|&row| predict(&lines, &exact_rows[row], options.ties) != wanted(row));
        wrong.map(weight).sum::<f64>()
    };
    let step = |at: usize, k: f64| {
        let step = options.step[at.min(options.step.len() - 1)];
        N::of(match options.decay {
            None => step,
            Some(Decay::Exp) => (step * libm::exp(-options.decay_rate * k)).max(options.min_step),
            Some(Decay::Inverse) => (step / k).max(options.min_step),
        })
    };

    let mut order: Vec<usize> = (0..rows.len()).collect();
    let mut random = random(options.seed);
    match options.order {
        Order::Reverse => order.reverse(),
        Order::ShuffleOnce => order.shuffle(&mut random),
        _ => {}
    }
    let (mut counts, mut separated) = (Counts::default(), false);
    let mut pocket = (errors(&lines), lines.clone());
    let mut held = Vec::new();
    // Once doubles have faked a clean pass, a row has to pass in fractions too.
    let mut strict = false;
    let at_limit = |counts: &Counts| Some(counts.updates) == options.max_updates;
    while !separated && Some(counts.passes) != options.max_passes && !at_limit(&counts) {
        counts.passes += 1;
        if options.order == Order::Shuffle {
            order.shuffle(&mut random);
        }
        let groups = match options.rule {
            Rule::Single => order.iter().map(|&row| vec![row]).collect(),
            Rule::Batch => vec![(0..rows.len()).collect::<Vec<_>>()],
        };
        separated = true;
        for group in groups {
            counts.checks += group.len() as u64;
            let blame = |row: usize| {
                let exact_lines = if strict { fractions(&doubles(&lines)) } else { Vec::new() };
                let order = |pair, bar| {
                    let order = compare(&lines, &rows[row], pair, bar);
                    if strict {
                        order.min(compare(&exact_lines, &exact_rows[row], pair, bar))
                    } else {
                        order
                    }
                };
                let blamed = blame(order, lines.len(), label(row), class, options);
                blamed.into_iter().map(move |(line, sign)| (row, line, N::of(sign * weight(row))))
            };
            let mistakes: Vec<_> = group.into_iter().flat_map(blame).collect();
            if !mistakes.is_empty() {
                counts.updates += 1;
                separated = false;
                for (line, at) in
                    (0..lines.len()).flat_map(|line| (0..width).map(move |at| (line, at)))
                {
                    let step = step(at, counts.updates as f64);
                    let own = mistakes.iter().filter(|mistake| mistake.1 == line);
                    let sum = |gain: N| {
                        let terms = own
                            .clone()
                            .map(|(row, _, by)| gain.clone() * by.clone() * rows[*row][at].clone());
                        terms.fold(N::of(0.0), N::add)
                    };
                    let change = if options.rule == Rule::Batch {
                        step * sum(N::of(1.0))
                    } else {
                        sum(step)
                    };
                    lines[line][at] = lines[line][at].clone() + change;
                }
                if options.keep == Some(Keep::Best) && errors(&lines) < pocket.0 {
                    pocket = (errors(&lines), lines.clone());
                }
            }
            if options.keep == Some(Keep::Average) {
                held.push(lines.clone());
            }
            if !mistakes.is_empty() && (options.restart || at_limit(&counts)) {
                break;
            }
        }
        if separated && !passes_exactly(samples, options, class, &doubles(&lines)) {
            (separated, strict) = (false, true);
        }
    }

    if options.keep == Some(Keep::Best) && !separated {
        lines = pocket.1;
    }
    if !held.is_empty() {
        let mean = |line: usize, at: usize| {
            let sum = held.iter().map(|lines| lines[line][at].clone()).fold(N::of(0.0), N::add);
            sum / N::of(held.len() as f64)
        };
        let means: Vec<Vec<N>> =
            (0..lines.len()).map(|l| (0..width).map(|at| mean(l, at)).collect()).collect();
        if !separated || passes_exactly(samples, options, class, &doubles(&means)) {
            lines = means;
        }
    }
    Naive { separated, counts, weights: doubles(&lines) }
}

fn doubles<N: Number>(lines: &[Vec<N>]) -> Vec<Vec<f64>> {
    lines.iter().map(|line| line.iter().map(N::double).collect()).collect()
}

fn fractions(lines: &[Vec<f64>]) -> Vec<Vec<RBig>> {
    lines.iter().map(|line| line.iter().map(|&weight| RBig::of(weight)).collect()).collect()
}

/// Whether the weights, as they print, leave the rule nothing to correct.
pub fn passes_exactly(
    samples: &Samples,
    options: &Options,
    class: usize,
    lines: &[Vec<f64>],
) -> bool {
    passes(&augmented(samples, options.bias), samples.labels(), options, class, &fractions(lines))
}

pub fn passes(
    rows: &[Vec<RBig>],
    labels: &[u32],
    options: &Options,
    class: usize,
    lines: &[Vec<RBig>],
) -> bool {
    rows.iter().zip(labels).all(|(row, &label)| {
        let order = |pair, bar| compare(lines, row, pair, bar);
        blame(order, lines.len(), label as usize, class, options).is_empty()
    })
}

/// How one line's score, less another's, compares with `bar`. A line past the last scores 0.
fn compare<N: Number>(lines: &[Vec<N>], row: &[N], pair: [usize; 2], bar: f64) -> Ordering {
    let [first, second] = pair.map(|at| lines.get(at).map_or(N::of(0.0), |line| dot(line, row)));
    (first - second).partial_cmp(&N::of(bar)).unwrap()
}

/// The lines to correct for a row, each with the sign of its correction.
fn blame(
    order: impl Fn([usize; 2], f64) -> Ordering,
    lines: usize,
    label: usize,
    class: usize,
    options: &Options,
) -> Vec<(usize, f64)> {
    let fails = |pair, wins_tie: bool| match wins_tie && options.margin == 0.0 {
        true => order(pair, 0.0).is_lt(),
        false => order(pair, options.margin).is_le(),
    };
    if lines == 1 {
        let (pair, sign, own_ties) = if label == class {
            ([0, 1], 1.0, Ties::Positive)
        } else {
            ([1, 0], -1.0, Ties::Negative)
        };
        return if fails(pair, options.ties == own_ties) { vec![(0, sign)] } else { vec![] };
    }
    let top = options.multiclass == Multiclass::Top;
    let others: Vec<usize> = (0..lines).filter(|&other| other != label).collect();
    let mut lowered = others.clone();
    lowered.retain(|&other| fails([label, other], top && label < other));
    if lowered.is_empty() {
        return vec![];
    }
    if top {
        let unbeaten =
            |&&one: &&usize| lowered.iter().all(|&other| order([other, one], 0.0).is_le());
        lowered = vec![*lowered.iter().find(unbeaten).unwrap()];
    } else if options.multiclass == Multiclass::All {
        lowered = others;
    }
    lowered.into_iter().map(|other| (other, -1.0)).chain([(label, 1.0)]).collect()
}
