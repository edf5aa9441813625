//! What recorded weights make of the samples.

use rosenblatt::{Arithmetic, Decimal, Model, Options};
use rosenblatt_runner::record::Scheme;

use crate::Figures;

/// How many scores are held at once.
const SCORES_AT_ONCE: usize = 1 << 22;

impl Figures<'_> {
    /// How many weights one class has.
    pub(crate) fn width(&self) -> usize {
        self.terms().columns() + self.bias_width()
    }

    pub(crate) fn bias_width(&self) -> usize {
        usize::from(self.options.bias)
    }

    pub(crate) fn terms(&self) -> &rosenblatt::Matrix<'_> {
        self.expanded.as_ref().unwrap_or(self.samples.matrix())
    }

    /// The stored components of a row's augmented sample, before any negation.
    pub(crate) fn augmented(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let shift = self.bias_width();
        let terms = self.terms().row(row).entries().map(move |(term, value)| (term + shift, value));
        self.options.bias.then_some((0, 1.0)).into_iter().chain(terms)
    }

    /// A row's score in floating point.
    pub(crate) fn score(&self, weights: &[f64], row: usize) -> f64 {
        self.augmented(row).map(|(at, value)| weights[at] * value).sum()
    }

    /// A sum of products in the run's own arithmetic.
    pub(crate) fn sum_of_products(&self, pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
        match self.run.arithmetic {
            Arithmetic::Float => pairs.map(|(a, b)| a * b).sum(),
            Arithmetic::Exact => pairs
                .fold(Decimal::of(0.0), |sum, (a, b)| &sum + &(&Decimal::of(a) * &Decimal::of(b)))
                .to_f64(),
        }
    }

    pub(crate) fn sample_weight(&self, row: usize) -> f64 {
        self.samples.weights().map_or(1.0, |weights| weights[row])
    }

    /// The criterion J and the number of errors under each of a part's frames of weights.
    pub(crate) fn measure(&self, part: usize, frames: &[&[f64]]) -> Vec<[f64; 2]> {
        let lists = frames.first().map_or(1, |weights| weights.len() / self.width());
        let at_once = (SCORES_AT_ONCE / (self.samples.rows() * lists)).max(1);
        let mut measures = vec![[0.0; 2]; frames.len()];
        for (frames, measures) in frames.chunks(at_once).zip(measures.chunks_mut(at_once)) {
            let Ok(scores) = self.scores(frames) else {
                // Scores that overflow have no place on an axis.
                measures.fill([f64::NAN; 2]);
                continue;
            };
            for (row, scores) in scores.chunks(scores.len() / self.samples.rows()).enumerate() {
                for (measure, scores) in measures.iter_mut().zip(scores.chunks(lists)) {
                    let (product, right) = self.judge(part, row, scores);
                    let shortfall = (self.options.margin - product).max(0.0);
                    measure[0] += self.sample_weight(row) * shortfall;
                    measure[1] += f64::from(!right);
                }
            }
        }
        measures
    }

    /// Each row's scores, with exact signs, from one model that has every list as a class.
    fn scores(&self, frames: &[&[f64]]) -> rosenblatt::Result<Vec<f64>> {
        let lists = frames.iter().flat_map(|weights| weights.chunks(self.width()));
        let mut lists: Vec<Vec<f64>> = lists.map(<[f64]>::to_vec).collect();
        if lists.len() == 2 {
            // No model has exactly two lists.
            lists.push(lists[1].clone());
        }
        let options = Options { bias: self.options.bias, ..Options::default() };
        Model::new(lists, self.terms().columns(), &options)?.scores(self.terms())
    }

    pub(crate) fn scores_under(
        &self,
        lists: &[&[f64]],
        rows: &rosenblatt::Matrix,
    ) -> rosenblatt::Result<Vec<f64>> {
        let mut all: Vec<Vec<f64>> = lists.iter().map(|it| it.to_vec()).collect();
        if lists.len() == 2 {
            all.push(all[1].clone());
        }
        let n = all.len();
        let scores = Model::new(all, rows.columns(), self.options)?.scores(rows)?;
        Ok(scores.chunks(n).flat_map(|it| &it[..lists.len()]).copied().collect())
    }

    /// A row's a·y, or its lead over the best other class, and whether it is classified rightly.
    fn judge(&self, part: usize, row: usize, scores: &[f64]) -> (f64, bool) {
        if self.scheme == Scheme::Scores {
            let class = self.samples.labels()[row] as usize;
            let lead = |others: &[f64]| {
                others.iter().map(|other| scores[class] - other).fold(f64::INFINITY, f64::min)
            };
            let (earlier, later) = (lead(&scores[..class]), lead(&scores[class + 1..]));
            return (earlier.min(later), earlier > 0.0 && later >= 0.0);
        }
        let sign = self.samples.sign(row, part);
        let positive = scores[0] > 0.0 || (scores[0] == 0.0 && self.model.ties_positive());
        (sign * scores[0], positive == (sign > 0.0))
    }
}
