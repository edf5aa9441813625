//! One line's weights as fractions, for the methods whose corrections are not whole multiples of y.

use super::plan::Plan;
use crate::algebra::table::FractionTable;
use crate::data::number::{Fraction, Number, short_fraction};
use crate::methods::passes::Term;
use crate::methods::{Correction, Measured, Trainable};
use crate::{Arithmetic, Decay, Inexact, Options, Samples, Symbol, Worked};

/// Tables are worked in fractions up to this many values, or that many if exactness is demanded.
const SMALL: (usize, usize) = (1000, 50_000);

/// Why a run of these options on these samples cannot start in fractions, if it cannot.
pub(crate) fn ruled_out(samples: &Samples, options: &Options) -> Option<Inexact> {
    let most = if options.arithmetic == Some(Arithmetic::Exact) { SMALL.1 } else { SMALL.0 };
    let scalars = [options.margin, options.min_step];
    let lists = [&options.init[..], &options.step, &options.targets, &scalars];
    let mut numbers = lists.into_iter().chain(samples.all_weights()).flatten();
    let is_large = samples.rows() * (samples.features() + 1) > most;
    options.never_exact().or(is_large.then_some(Inexact::Large)).or_else(|| {
        let short =
            samples.survey.places.is_some() && numbers.all(|&it| short_fraction(it).is_some());
        (!short).then_some(Inexact::LongDecimals)
    })
}

pub(crate) struct Fractions<'a> {
    plan: &'a Plan<'a>,
    part: usize,
    /// Each row's (1, x), with a 0 for the 1 if there is no bias.
    rows: Vec<Vec<Fraction>>,
    row_weights: Vec<Fraction>,
    targets: Vec<Fraction>,
    margin: Fraction,
    given_step: Vec<Fraction>,
    step: Vec<Fraction>,
    pub weights: Vec<Fraction>,
    /// The weights before the last update, and its terms.
    before: Vec<Fraction>,
    terms: Vec<Term<Fraction>>,
}

impl<'a> Fractions<'a> {
    pub fn new(plan: &'a Plan<'a>, part: usize, start: &[f64]) -> Self {
        let (options, mut rows) = (plan.options, FractionTable::of(plan.samples().matrix()).0);
        rows.iter_mut().for_each(|row| row.insert(0, Fraction::of(options.bias.into())));
        let by_row = |value: &dyn Fn(usize) -> f64| {
            (0..rows.len()).map(|row| Fraction::typed(value(row))).collect()
        };
        let step = Vec::from_iter(plan.step.iter().map(|&step| Fraction::typed(step)));
        Self {
            plan,
            part,
            row_weights: by_row(&|row| plan.row_weight(row, part)),
            targets: by_row(&|row| options.target(row)),
            rows,
            margin: Fraction::typed(options.margin),
            given_step: step.clone(),
            step,
            weights: start.iter().map(|&weight| Fraction::typed(weight)).collect(),
            before: Vec::new(),
            terms: Vec::new(),
        }
    }

    /// Takes up the step that follows so many updates. Only η/k is a fraction.
    pub fn set_step(&mut self, updates: u64) {
        if self.plan.options.decay == Some(Decay::Inverse) {
            let floor = Fraction::typed(self.plan.options.min_step);
            let decayed = |step: &Fraction| (step / Fraction::from(updates + 1)).max(floor.clone());
            self.step = self.given_step.iter().map(decayed).collect();
        }
    }

    pub fn apply(&mut self, terms: Vec<Term<Fraction>>) {
        self.before.clone_from(&self.weights);
        for Term { row, times, .. } in &terms {
            let times = times * &self.row_weights[*row];
            for ((weight, x), step) in
                self.weights.iter_mut().zip(&self.rows[*row]).zip(self.step.iter().cycle())
            {
                *weight += step * &times * x;
            }
        }
        self.terms = terms;
    }

    /// The last update's terms, as the doubles nearest them.
    pub fn last_terms(&self) -> Vec<Term<f64>> {
        let rounded =
            |term: &Term<Fraction>| Term { row: term.row, line: 0, times: term.times.double() };
        self.terms.iter().map(rounded).collect()
    }

    pub fn working(&self) -> Vec<Worked> {
        let mut working = vec![Worked::vector(
            Symbol::Weights,
            &self.weights[usize::from(!self.plan.options.bias)..],
        )];
        if let ([step], [_, ..]) = (&self.step[..], &self.terms[..]) {
            let sign = |row: usize| Fraction::of(self.plan.samples().sign(row, self.part));
            let product =
                |term: &Term<_>| sign(term.row) * Number::dot(&self.before, &self.rows[term.row]);
            let multiple = |term: &Term<Fraction>| {
                sign(term.row) * step * &term.times * &self.row_weights[term.row]
            };
            working.push(Worked::vector(
                Symbol::Products,
                &Vec::from_iter(self.terms.iter().map(product)),
            ));
            working.push(Worked::vector(
                Symbol::Multiples,
                &Vec::from_iter(self.terms.iter().map(multiple)),
            ));
        }
        working
    }
}

impl Measured for Fractions<'_> {
    type Number = Fraction;

    fn product(&self, row: usize) -> Fraction {
        let score = Number::dot(&self.weights, &self.rows[row]);
        if self.is_positive(row) { score } else { -score }
    }

    fn squared_length(&self, row: usize) -> Fraction {
        Number::dot(&self.rows[row], &self.rows[row])
    }

    fn margin(&self) -> Fraction {
        self.margin.clone()
    }

    fn target(&self, row: usize) -> Fraction {
        self.targets[row].clone()
    }

    fn is_positive(&self, row: usize) -> bool {
        self.plan.samples().sign(row, self.part) > 0.0
    }
}

impl Trainable<Fraction> for Fractions<'_> {
    fn correct(&mut self, row: usize, correction: impl Correction<Fraction>, _: usize) {
        let lines = correction.by_line(self.plan.samples().sign(row, self.part));
        self.apply(lines.map(|(line, times)| Term { row, line, times }).collect());
    }
}
