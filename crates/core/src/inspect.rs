//! What some weights make of the samples: the numbers that traces, replays and figures show.

use std::ops::Range;
use std::sync::Arc;

use crate::kernel::Likeness;
use crate::kernel::support::Support;
use crate::methods;
use crate::methods::perceptron::Perceptron;
use crate::model::exact::{ExactScorer, NO_LINE};
use crate::model::line::{Line, largest};
use crate::model::predict::Predictor;
use crate::rule::by_hand::ByHand;
use crate::rule::layout::Layout;
use crate::rule::plan::Plan;
use crate::{Decimal, Matrix, Method, Model, Options, Result, Samples, Ties};

/// How many scores are held at once when many weights are measured.
const SCORES_AT_ONCE: usize = 1 << 22;

/// Judges any weights of a run by that run's own rule, as by hand.
///
/// Weights are those of an [`Update`](crate::Update): one list for the class `part` against the
/// rest, or under a rule with one score a class each class's list in turn.
///
/// ```
/// use rosenblatt::{Inspector, Options, Samples};
///
/// let samples = Samples::two_classes(&[[3., 3.], [4., 3.]], &[[1., 1.]])?;
/// let standing = Inspector::new(&samples, &Options::default())?.standing(0, &[0.1, 0.1, 0.1]);
/// assert_eq!(standing.products, [0.7, 0.8, -0.3]);
/// assert_eq!((standing.mistakes, standing.criterion), (vec![2], 0.3));
/// # Ok::<(), rosenblatt::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Inspector<'a> {
    /// With every term, also the empty ones.
    samples: Samples<'a>,
    options: Options,
    layout: Layout,
    in_doubles: bool,
    /// How many values a row had as it was given.
    inputs: usize,
    /// The rows that the weights belong to, under a kernel.
    support: Option<Arc<Support>>,
}

/// How some weights stand with every row.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Each row's [`product`](Inspector::product).
    pub products: Vec<f64>,
    /// The rows that keep the weights from separating the data.
    pub mistakes: Vec<usize>,
    /// J(a), added up by sample weight: the squared errors under `lms`, half the squared distances
    /// from the margin under `relaxation`, and otherwise how far the products fall short of it.
    pub criterion: f64,
}

/// The two numbers by which a run's progress is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// As [`Standing::criterion`], but summed in floating point.
    pub criterion: f64,
    /// How many rows are predicted wrongly.
    pub errors: usize,
}

impl<'a> Inspector<'a> {
    /// For a run of `options` on `samples`.
    pub fn new(samples: &Samples<'a>, options: &Options) -> Result<Self> {
        let options = options.resolved(samples)?.into_owned();
        let (inputs, layout) = (samples.features(), Layout::of(&options, samples)?);
        let likeness = Likeness::new(&options, inputs).filter(|_| options.weighs_rows());
        let support = likeness.map(|it| Support::of_all(it, samples.matrix())).transpose()?;
        let samples = samples.expanded(options.expansion())?;
        Ok(Self { samples, options, layout, in_doubles: false, inputs, support })
    }

    pub(crate) fn of(plan: &Plan<'a>) -> Self {
        let (mut samples, layout) = (plan.samples().clone(), plan.layout);
        samples.matrix = plan.terms.all.clone();
        let support = plan.tiled.as_ref().map(|tiled| tiled.support.clone());
        Self {
            samples,
            options: plan.options.clone(),
            layout,
            in_doubles: false,
            inputs: plan.inputs,
            support,
        }
    }

    /// The model that these weights make: one line, which calls its class 0 and the rest 1, or each
    /// class's list in turn. Its [`scores_under`](Model::scores_under) takes any of the run's updates.
    pub fn model(&self, weights: &[f64]) -> Result<Model> {
        let lists = weights.chunks(self.width()).map(<[f64]>::to_vec).collect();
        match &self.support {
            Some(support) => Model::on_support(lists, support.clone(), &self.options),
            None => Model::new(lists, self.inputs, &self.options),
        }
    }

    /// The same, but with scores that are only as close as doubles make them. Their signs are still
    /// exact, and on long rows they cost far less.
    pub fn in_doubles(self) -> Self {
        Self { in_doubles: true, ..self }
    }

    /// What the weights after the bias multiply: the features, and any products of them.
    pub fn terms(&self) -> &Matrix<'a> {
        self.samples.matrix()
    }

    /// How many weights make a list.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// How many lists an update has.
    pub fn lists(&self) -> usize {
        self.layout.lines
    }

    /// How many parts the run has.
    pub fn parts(&self) -> usize {
        self.layout.parts
    }

    /// The stored components of a row's y, each with its place in a list of weights. Under a rule
    /// with one score a class no row is negated.
    pub fn sample(&self, part: usize, row: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let (sign, shift) = (self.sign(part, row), usize::from(self.options.bias));
        let terms = self.terms().row(row).entries().map(move |(at, x)| (at + shift, x));
        let augmented = self.options.bias.then_some((0, 1.0)).into_iter().chain(terms);
        augmented.map(move |(at, x)| (at, sign * x + 0.0))
    }

    /// Up to `length` components of the sum of some rows' y, each times a factor. They are
    /// calculated exactly and rounded once.
    pub fn sum_of_samples(
        &self,
        part: usize,
        rows: impl IntoIterator<Item = (usize, f64)>,
        length: usize,
    ) -> Vec<f64> {
        let mut sum = vec![Decimal::of(0.0); length.min(self.width())];
        for (row, factor) in rows {
            for (at, y) in self.sample(part, row).take_while(|&(at, _)| at < length) {
                sum[at] = &sum[at] + &(&Decimal::of(factor) * &Decimal::of(y));
            }
        }
        sum.iter().map(Decimal::to_f64).collect()
    }

    /// The factor on a row's corrections.
    pub fn row_weight(&self, part: usize, row: usize) -> f64 {
        self.layout.row_weight(&self.samples, row, part)
    }

    /// A row's score under each list, calculated exactly and rounded once.
    pub fn scores(&self, weights: &[f64], row: usize) -> Vec<f64> {
        self.parts_of(weights).map(|line| self.score(line, row)).collect()
    }

    fn score(&self, line: (f64, &[f64]), row: usize) -> f64 {
        if let Some(support) = &self.support {
            return support.gap([line, NO_LINE], 0.0, self.terms().row(row)).0;
        }
        let exact = ExactScorer::new(self.terms());
        if self.in_doubles { exact.signed(line, row) } else { exact.rounded_once(line, row) }
    }

    /// A row's a·y, or under a rule with one score a class how far its own class's score is above
    /// the best other. It is calculated exactly and rounded once.
    pub fn product(&self, part: usize, weights: &[f64], row: usize) -> f64 {
        match self.lists() {
            1 => {
                self.parts_of(weights)
                    .map(|it| self.sign(part, row) * self.score(it, row))
                    .sum::<f64>()
                    + 0.0
            }
            _ => {
                let exact = ExactScorer::new(self.terms());
                let mut scores: Vec<_> =
                    self.parts_of(weights).map(|line| exact.exact(line, row)).collect();
                let own = scores.swap_remove(self.samples.labels()[row] as usize);
                (&own - scores.iter().max().expect("other classes")).to_f64_keeping_sign()
            }
        }
    }

    /// Every row's product, the mistakes and the criterion. It is slow, and meant for small tables.
    pub fn standing(&self, part: usize, weights: &[f64]) -> Standing {
        let rows = 0..self.samples.rows();
        let products: Vec<f64> = rows.clone().map(|row| self.product(part, weights, row)).collect();
        let mistakes: Vec<usize> = if self.support.is_some() {
            let (perceptron, margin) = (Perceptron::new(&self.options), self.options.margin);
            let fails = |&row: &usize| {
                perceptron
                    .is_mistake(products[row].total_cmp(&margin), || self.sign(part, row) > 0.0)
            };
            rows.clone().filter(fails).collect()
        } else {
            let by_hand = ByHand::new(&self.samples, &self.options, part, self.lines(weights));
            rows.clone().filter(|&row| by_hand.is_mistake(row)).collect()
        };
        if matches!(self.options.method, Method::Relaxation | Method::Lms) {
            let criterion = rows.map(|row| self.loss(part, row, products[row])).sum();
            return Standing { products, mistakes, criterion };
        }
        let terms = mistakes
            .iter()
            .map(|&row| [self.options.margin, products[row], self.row_weight(part, row)]);
        let rough: f64 =
            terms.clone().map(|[margin, product, weight]| (margin - product) * weight).sum();
        // Doubles are exact on small whole numbers, which long traces mostly hold.
        let is_whole = |value: f64| f64::from(value as i32) == value;
        let criterion = if terms.clone().flatten().chain([rough]).all(is_whole) {
            rough + 0.0
        } else {
            let decimals = terms.map(|term| term.map(|value| Decimal::of(value.max(f64::MIN))));
            decimals
                .map(|[margin, product, weight]| &(&margin - &product) * &weight)
                .sum::<Decimal>()
                .to_f64()
        };
        Standing { products, mistakes, criterion }
    }

    /// The criterion and the errors under each of many weights, quickly.
    pub fn measure(&self, part: usize, all: &[&[f64]]) -> Vec<Measure> {
        let (rows, exact) = (self.samples.rows(), &ExactScorer::new(self.terms()));
        let mut measures = vec![Measure::default(); all.len()];
        let at_once = (SCORES_AT_ONCE / (rows * self.lists())).max(1);
        for (some, measures) in all.chunks(at_once).zip(measures.chunks_mut(at_once)) {
            let lines: Vec<Line> = some.iter().flat_map(|weights| self.lines(weights)).collect();
            let predictor = Predictor { lines: &lines, ties_positive: false, exact };
            let scores = match &self.support {
                Some(support) => {
                    support.scores(&Vec::from_iter(lines.iter().map(Line::parts)), self.terms())
                }
                None => predictor.scores(),
            };
            let scores = scores.expect("samples are finite");
            for (row, scores) in scores.chunks(lines.len()).enumerate() {
                for (measure, scores) in measures.iter_mut().zip(scores.chunks(self.lists())) {
                    let (product, is_right) = self.rough_product(part, row, scores);
                    measure.criterion += self.loss(part, row, product);
                    measure.errors += usize::from(!is_right);
                }
            }
        }
        measures
    }

    fn loss(&self, part: usize, row: usize, product: f64) -> f64 {
        let squared_length = || self.sample(part, row).map(|(_, y)| y * y).sum();
        self.row_weight(part, row) * methods::loss(&self.options, row, product, squared_length)
    }

    /// A row's product from its scores, and whether those predict its class.
    fn rough_product(&self, part: usize, row: usize, scores: &[f64]) -> (f64, bool) {
        if let [score] = *scores {
            let positive = score > 0.0 || (score == 0.0 && self.options.ties == Ties::Positive);
            return (self.sign(part, row) * score, positive == (self.sign(part, row) > 0.0));
        }
        let own = self.samples.labels()[row] as usize;
        let gap = |others: Range<usize>| {
            others.map(|at| scores[own] - scores[at]).fold(f64::INFINITY, f64::min)
        };
        let (over_earlier, over_later) = (gap(0..own), gap(own + 1..scores.len()));
        (over_earlier.min(over_later), over_earlier > 0.0 && over_later >= 0.0)
    }

    fn sign(&self, part: usize, row: usize) -> f64 {
        if self.lists() == 1 { self.samples.sign(row, part) } else { 1.0 }
    }

    fn lines<'w>(&self, weights: &'w [f64]) -> Vec<Line<'w>> {
        debug_assert!(largest(weights).is_finite());
        weights.chunks(self.width()).map(|list| Line::new(list, self.options.bias)).collect()
    }

    /// Each list as its bias and slopes. Unlike a [`Line`], that reads no weight beforehand.
    fn parts_of<'w>(&self, weights: &'w [f64]) -> impl Iterator<Item = (f64, &'w [f64])> + use<'w> {
        let bias = self.options.bias;
        weights
            .chunks(self.width())
            .map(move |list| if bias { (list[0], &list[1..]) } else { (0.0, list) })
    }
}
