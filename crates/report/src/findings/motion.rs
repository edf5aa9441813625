//! How the weights moved in a long run: whether the bias crept while the others went round.

use std::ops::RangeInclusive;

use rosenblatt::{Method, Options, Samples, Update};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{measure, number};
use rosenblatt_text::{Lang, say};

/// "Far more" means at least this many times.
const FAR: f64 = 10.0;
/// A shorter run is quick enough to need no explaining.
const LONG_RUN: u64 = 1000;
const WIDEST_SPARSE: usize = 4096;

/// Follows one list of weights, bias first.
#[derive(Debug, Default)]
pub(crate) struct Motion {
    zoom: Option<RangeInclusive<u64>>,
    start: Vec<f64>,
    latest: Vec<f64>,
    updates: u64,
    /// The largest move of the bias, and of any other weight.
    strides: [f64; 2],
    /// The sum of the other weights' moves.
    travel: f64,
    /// The first update in the zoom, and the weights then.
    mark: Option<(u64, Vec<f64>)>,
    /// When all but the bias first came back to the mark, and how far the bias had moved.
    lap: Option<(u64, f64)>,
}

impl Motion {
    /// Whether a run is the perceptron's and has one line with a bias, and weights few enough to read at every update.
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
        if now == 0 {
            self.start = weights.to_vec();
        }
        for (index, (before, after)) in update.before.iter().zip(weights).enumerate() {
            let (moved, stride) = ((after - before).abs(), &mut self.strides[index.min(1)]);
            *stride = stride.max(moved);
            self.travel += if index > 0 { moved } else { 0.0 };
        }
        weights.clone_into(&mut self.latest);
        self.updates = now;
        if self.lap.is_none() && self.zoom.as_ref().is_some_and(|zoom| zoom.contains(&now)) {
            let (first, marked) = self.mark.get_or_insert_with(|| (now, weights.to_vec()));
            self.lap = (now > *first && marked[1..] == weights[1..])
                .then(|| (now, weights[0] - marked[0]));
        }
    }

    pub fn sentences(&self, lang: Lang) -> Vec<String> {
        self.creep(lang).into_iter().chain(self.cycle(lang)).collect()
    }

    fn creep(&self, lang: Lang) -> Option<String> {
        let mut moves = self.start.iter().zip(&self.latest).map(|(start, end)| (end - start).abs());
        let (bias, others): (f64, f64) = (moves.next()?, moves.sum());
        let [short, long] = self.strides;
        let creeps = bias > FAR * others && long > FAR * short && self.travel > FAR * others;
        (creeps && self.updates >= LONG_RUN).then_some(())?;
        let (from, to) = (number(self.start[0]), number(self.latest[0]));
        let ([short, long, others], travel) =
            ([short, long, others].map(measure), count(self.travel.round() as u64));
        Some(say!(
            lang,
            "The bias had to go from {from} to {to}, but moved by at most {short} at an update. \
             The other weights jumped by up to {long} and mostly undid their own moves: they \
             travelled {travel} in all to end {others} from where they began.",
            "偏置要从 {from} 走到 {to}，每次修正却至多移动 {short}。其他权值每次最多跳动 {long}，\
             而且大多来回抵消：它们一共走了 {travel}，终点离起点却只有 {others}。"
        ))
    }

    fn cycle(&self, lang: Lang) -> Option<String> {
        let (&(first, _), (last, moved)) = (self.mark.as_ref()?, self.lap?);
        let (first, length) = (count(first), count(last - first));
        let moved = number(moved);
        Some(say!(
            lang,
            "The zoom shows a cycle: {length} updates after update {first}, every other weight is \
             back where it was, and the bias has moved by {moved}.",
            "放大后可以看到循环：从第 {first} 次修正起再经过 {length} 次，其他权值都回到原处，偏置只改变了 {moved}。"
        ))
    }
}
