//! Claims about how the weights moved: whether the bias crept, and whether they went round.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rosenblatt::{Method, Options, Samples, Source, Update};
use rosenblatt_runner::Trial;
use rosenblatt_text::number::{count, round};
use rosenblatt_text::phrase::{capitalized, measure, number};
use rosenblatt_text::{Lang, say};

use super::Runs;

/// "Far more" means at least this many times.
const FAR: f64 = 10.0;
/// A shorter run is quick enough to need no explaining.
const LONG_RUN: u64 = 1000;
const WIDEST_SPARSE: usize = 4096;
/// A cycle is looked for in so many updates of a zoom.
const MOST_ZOOMED: usize = 2048;
const MOST_CYCLES_TOLD: usize = 3;

/// Follows one list of weights, bias first.
#[derive(Debug, Default)]
pub(crate) struct Motion {
    zoom: Option<RangeInclusive<u64>>,
    /// The first and the latest weights.
    ends: [Vec<f64>; 2],
    updates: u64,
    /// The largest move of the bias, and of any other weight.
    strides: [f64; 2],
    /// The sum of the other weights' moves.
    travel: f64,
    zoomed: Vec<Moment>,
}

#[derive(Debug)]
struct Moment {
    update: u64,
    bias: f64,
    /// A hash of the other weights.
    others: u64,
}

impl Runs<'_> {
    /// What a lone run's bias did, and the cycles that the runs' zooms show.
    pub(super) fn motions(&self, motions: &[(&Trial, &Motion)]) -> Vec<String> {
        let lang = self.lang;
        if let ([_], [(trial, motion), ..]) = (&self.trials[..], motions) {
            let creep =
                motion.creep(trial, lang).filter(|_| trial.converged() || self.is_separable(trial));
            let lap = || motion.lap(lang).filter(|_| creep.is_some());
            let cycle = motion.cycle(lang).or_else(lap).map(|it| capitalized(&it));
            return creep.into_iter().chain(cycle).collect();
        }
        let cycles =
            motions.iter().filter_map(|&(trial, motion)| Some((trial, motion.cycle(lang)?)));
        let cycles = cycles.collect_vec();
        let finding = |cycle: &String| {
            let some = cycles.iter().filter(|it| it.1 == *cycle).map(|it| it.0).collect_vec();
            capitalized(&say!(lang, "{}: {cycle}", "{}：{cycle}", self.names(&some)))
        };
        cycles.iter().map(|it| &it.1).unique().take(MOST_CYCLES_TOLD).map(finding).collect()
    }
}

impl Motion {
    /// Whether a run is the perceptron's, of one line with a bias, and cheap to read at each update.
    pub fn suits(samples: &Samples, options: &Options) -> bool {
        let cheap = !samples.matrix().is_sparse() || samples.features() <= WIDEST_SPARSE;
        let is_plain = options.method == Method::Perceptron && options.kernel.is_none();
        is_plain && options.bias && samples.classes() == 2 && cheap
    }

    pub fn new(zoom: Option<RangeInclusive<u64>>) -> Self {
        Self { zoom, ..Self::default() }
    }

    pub fn record(&mut self, update: &Update) {
        let (now, weights) = (update.counts.updates, update.weights);
        if update.passed.is_some() {
            return;
        }
        if now == 0 {
            self.ends[0] = weights.to_vec();
        }
        for (index, (before, after)) in update.before.iter().zip(weights).enumerate() {
            let (moved, stride) = ((after - before).abs(), &mut self.strides[index.min(1)]);
            *stride = stride.max(moved);
            self.travel += if index > 0 { moved } else { 0.0 };
        }
        weights.clone_into(&mut self.ends[1]);
        self.updates = now;
        if self.zoomed.len() < MOST_ZOOMED && self.zoom.as_ref().is_some_and(|it| it.contains(&now))
        {
            let mut others = DefaultHasher::new();
            // Adding zero makes −0 hash as 0.
            weights[1..].iter().for_each(|weight| (weight + 0.0).to_bits().hash(&mut others));
            self.zoomed.push(Moment { update: now, bias: weights[0], others: others.finish() });
        }
    }

    /// In a long run the bias went far farther than the other weights, by far shorter moves.
    fn creep(&self, trial: &Trial, lang: Lang) -> Option<String> {
        let [start, end] = &self.ends;
        let mut moves = start.iter().zip(end).map(|(start, end)| (end - start).abs());
        let (bias, others): (f64, f64) = (moves.next()?, moves.sum());
        let [short, long] = self.strides;
        let creeps = bias > FAR * others && long > FAR * short && self.travel > FAR * others;
        (creeps && self.updates >= LONG_RUN).then_some(())?;
        let (from, to) = (number(start[0]), number(end[0]));
        let [short, long, others] = [short, long, others].map(measure);
        let whole = count(self.travel.round() as u64);
        let travel = if self.travel < 1e4 { measure(self.travel) } else { whole };
        let bias = match trial.converged() && trial.run.parts[0].source == Source::Last {
            true => say!(
                lang,
                "The bias had to go from {from} to {to}, but moved by at most {short} at an update.",
                "偏置要从 {from} 走到 {to}，每次修正却至多移动 {short}。"
            ),
            false => say!(
                lang,
                "The perceptron's bias crept from {from} as far as {to}, by at most {short} at an update.",
                "感知器的偏置从 {from} 慢慢走到了 {to}，每次修正至多移动 {short}。"
            ),
        };
        let others = say!(
            lang,
            "The other weights jumped by up to {long} and mostly undid their own moves: they \
             travelled {travel} in all to end {others} from where they began.",
            "其他权值每次最多跳动 {long}，而且大多来回抵消：它们一共走了 {travel}，终点离起点却只有 {others}。"
        );
        Some(lang.paragraph(&[bias, others]))
    }

    /// How far the bias moved between two moments at which the other weights were the same.
    fn drift(&self, from: usize, length: usize) -> Option<f64> {
        let (first, last) = (&self.zoomed[from], self.zoomed.get(from + length)?);
        (first.others == last.others).then(|| round(last.bias - first.bias, 9))
    }

    /// The same moves repeat, at least twice over, through the second half of the zoom or more.
    fn cycle(&self, lang: Lang) -> Option<String> {
        let all = self.zoomed.len();
        let (from, length, drift) = (1..all.div_ceil(2)).find_map(|length| {
            let drift = self.drift(all - 1 - length, length)?;
            let repeats = |&from: &usize| self.drift(from, length) == Some(drift);
            let from = (0..all - length).rev().take_while(repeats).last()?;
            (from <= all / 2 && all - from > 2 * length).then_some((from, length, drift))
        })?;
        (length > 1).then_some(())?;
        let [from, to] = [from, all - 1].map(|at| count(self.zoomed[at].update));
        let (length, moved) = (count(length as u64), number(drift));
        let each_time = match drift == 0.0 {
            true => {
                say!(lang, "every weight comes back, with no drift", "所有权值都回到原处，没有漂移")
            }
            false => say!(
                lang,
                "the bias drifts by {moved} and every other weight comes back",
                "偏置改变 {moved}，其他权值都回到原处"
            ),
        };
        Some(say!(
            lang,
            "the zoom shows a cycle of {length} updates, from update {from} to {to}: each time round, {each_time}.",
            "放大后可以看到长度为 {length} 的循环（第 {from} 至 {to} 次修正）：每循环一次，{each_time}。"
        ))
    }

    /// The other weights come back to where the zoom began, while the bias goes on its way.
    fn lap(&self, lang: Lang) -> Option<String> {
        let (length, drift) =
            (2..self.zoomed.len()).find_map(|length| Some((length, self.drift(0, length)?)))?;
        (drift * (self.ends[1][0] - self.ends[0][0]) > 0.0).then_some(())?;
        let (first, length, moved) =
            (count(self.zoomed[0].update), count(length as u64), number(drift));
        Some(say!(
            lang,
            "the zoom shows a cycle: {length} updates after update {first}, every other \
             weight is back where it was, and the bias has moved by {moved}.",
            "放大后可以看到循环：从第 {first} 次修正起再经过 {length} 次，其他权值都回到原处，偏置只改变了 {moved}。"
        ))
    }
}
