//! The quantities that a history plots.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rosenblatt::{Method, Symbol};
use rosenblatt_runner::record::tape::{Tape, in_order};
use rosenblatt_runner::record::{CLASSES_FOLLOWED, KeptUpdate, Scheme};
use rosenblatt_text::number::round;
use rosenblatt_text::say;
use serde_json::{Value, json};

use crate::Figures;
use crate::draw::style::{BLUE, INK, Look, PINNED_LOOK, RED, class_look};
use crate::draw::{Stretch, Ticks, compressed};
use crate::figures::Detail;
use crate::geometry::extent;

/// Up to this many weights each have a panel.
const ALL_WEIGHTS: usize = 6;
/// How many products may be spent on J and the errors.
const MEASURING_WORK: usize = 1 << 26;
/// Up to this many are spent if it takes more to measure them at `FEW_BURSTS` updates.
const MOST_MEASURING_WORK: usize = 1 << 30;
const FEW_BURSTS: usize = 10 * CLOSE_UP;
/// The length of a close-up, and of each burst in which J and the errors are measured.
pub const CLOSE_UP: usize = 48;
/// How many stretches an envelope has.
const STRETCHES: usize = 100;

/// One quantity of one class against the update number.
pub struct Series {
    pub panel: usize,
    pub look: Look,
    /// The updates at which it is known, rising, and its values there.
    pub points: Vec<(u64, f64)>,
    pub envelope: Vec<Stretch>,
    /// Those of the points that a page holds for zooming in.
    zoomable: Vec<(u64, f64)>,
}

pub struct Chart {
    /// Each panel's symbol, and what that stands for.
    pub panels: Vec<[String; 2]>,
    pub series: Vec<Series>,
    /// How the weights and the criterion are labelled: in powers of ten if the run diverged far.
    pub ticks: Ticks,
    /// What the criterion is, for the caption.
    pub criterion: &'static str,
    /// The fewest updates of any one part at which J and the errors are known, if that is not all.
    pub measured: Option<usize>,
}

impl Chart {
    pub fn of(figures: &Figures, detail: Detail) -> Self {
        let lang = figures.lang;
        let weights = charted_weights(figures);
        let mut panels: Vec<_> = weights.iter().map(|&it| figures.weight_name(it)).collect();
        let [meaning, criterion] = criterion_words(figures).map(|words| lang.of(words));
        panels.push(["J(a)".into(), meaning.into()]);
        panels.push([say!(lang, "Errors", "错误数"), String::new()]);
        let ends = figures.recording.tapes.iter().filter_map(|tape| tape.kept.last());
        let is_far = ends.flat_map(|end| &end.weights).any(|weight| weight.abs() > 1e4);
        let diverged = is_far && figures.run.parts.iter().any(|part| part.diverged);
        let ticks = if diverged { Ticks::Powers } else { Ticks::Numbers };
        let mut chart = Self { panels, series: Vec::new(), ticks, criterion, measured: None };
        if let Some(pinned) = &figures.pinned {
            chart.add(pinned, 0, &weights, Detail::FIGURE);
            chart.measured = None;
            // Another method's criterion is another quantity.
            let is_alike = criterion_words(pinned) == criterion_words(figures);
            chart.series.retain(|series| is_alike || series.panel != weights.len());
            chart.series.iter_mut().for_each(|series| series.look = PINNED_LOOK);
        }
        for part in 0..figures.recording.tapes.len() {
            chart.add(figures, part, &weights, detail);
        }
        chart
    }

    /// The values that a panel's scale must hold, and its labels. J and the errors head for 0.
    pub fn scaling(&self, panel: usize) -> (&'static [f64], Ticks) {
        match self.panels.len() - panel {
            1 => (&[0.0, 1.0], Ticks::Counts),
            2 => (&[0.0], self.ticks),
            _ => (&[], self.ticks),
        }
    }

    /// Adds the series of one part.
    fn add(&mut self, figures: &Figures, part: usize, weights: &[usize], detail: Detail) {
        let (tapes, width) = (&figures.recording.tapes, figures.inspector.width());
        let (tape, Some([first, last])) = (&tapes[part], tapes[part].extent) else { return };
        let classes = figures.inspector.lists().min(CLASSES_FOLLOWED);
        let each = detail.numbers / (tapes.len() * (classes * weights.len() + 2));
        let zoomable = tape.pick(detail.bursts, (each / (detail.bursts + 3)).max(2));
        let wanted = in_order([&zoomable[..], &tape.pick(STRETCHES, CLOSE_UP)].concat());
        let measured = affordable(figures, tape, &wanted);
        if measured.len() as u64 <= last - first {
            self.measured = Some(self.measured.unwrap_or(usize::MAX).min(measured.len()));
        }
        let scaled = if self.ticks == Ticks::Powers { compressed } else { |value| value };
        let mut push = |panel, look, mut points: Vec<(u64, f64)>, mut bands: Vec<Stretch>| {
            points.retain(|point| point.1.is_finite());
            if bands.is_empty() {
                let alone =
                    |&(at, value): &(u64, f64)| Stretch { ends: [at; 2], values: [value; 2] };
                bands = points.iter().map(alone).collect();
            }
            let find = |it: &&KeptUpdate| points.binary_search_by_key(&it.number(), |it| it.0).ok();
            let zoomable = match points.len() <= zoomable.len() {
                true => points.clone(),
                false => zoomable.iter().filter_map(find).map(|at| points[at]).collect(),
            };
            let envelope = coarsen(&bands, first, last);
            self.series.push(Series { panel, look, points, envelope, zoomable });
        };

        let drawn = in_order([wanted, measured.clone()].concat());
        for (panel, weight) in weights.iter().enumerate() {
            for class in 0..classes {
                let at = class * width + weight;
                let points = drawn.iter().map(|it| (it.number(), scaled(it.weights[at]))).collect();
                let bands = tape.bands.iter().map(|band| Stretch {
                    ends: [band.first, band.last],
                    values: [band.low[at], band.high[at]].map(scaled),
                });
                let is_alone = figures.scheme == Scheme::Two;
                let look = if is_alone { (BLUE, "") } else { class_look(part + class) };
                push(panel, look, points, bands.collect());
            }
        }
        let moments: Vec<&[f64]> = measured.iter().map(|update| &update.weights[..]).collect();
        let measures = figures.inspector.measure(part, &moments);
        for (which, colour) in [RED, INK].into_iter().enumerate() {
            let values = measures.iter().zip(&measured).map(|(it, update)| {
                let criterion = squared_errors(figures, update).unwrap_or(it.criterion);
                [scaled(criterion), it.errors as f64][which]
            });
            let points = measured.iter().map(|update| update.number()).zip(values);
            let look = if figures.scheme == Scheme::Rest { class_look(part) } else { (colour, "") };
            push(weights.len() + which, look, points.collect(), Vec::new());
        }
    }
}

/// Ho–Kashyap's ‖e‖². Its targets move, and are known only where the working is written out.
fn squared_errors(figures: &Figures, update: &KeptUpdate) -> Option<f64> {
    let errors = update.working.iter().find(|it| it.symbol == Symbol::Errors)?.rows[0].iter();
    let weight = |row: usize| figures.inspector.row_weight(update.part, row);
    Some(errors.enumerate().map(|(row, error)| weight(row) * error.value.powi(2)).sum())
}

/// The criterion's name for its panel, and in full.
fn criterion_words(figures: &Figures) -> [[&'static str; 2]; 2] {
    let mut kept = figures.recording.tapes.iter().filter_map(|tape| tape.kept.first());
    let squared = ["squared error", "平方误差"];
    match figures.options.method {
        Method::Lms => [squared, ["the squared error Σ(a·y − b)²", "平方误差 Σ(a·y − b)²"]],
        Method::Relaxation => [
            ["relaxation criterion", "松弛准则"],
            [
                "the relaxation criterion, Σ(b − a·y)²/(2‖y‖²) over the rows with a·y < b",
                "松弛准则 Σ(b − a·y)²/(2‖y‖²)，对 a·y < b 的样本求和",
            ],
        ],
        _ if kept.any(|update| squared_errors(figures, update).is_some()) => {
            [squared, ["the squared error ‖Ya − b‖²", "平方误差 ‖Ya − b‖²"]]
        }
        _ => [
            ["perceptron criterion", "感知器准则函数"],
            ["the perceptron criterion", "感知器准则函数"],
        ],
    }
}

/// Every weight if they are few; otherwise the bias and those that are largest at the last update,
/// which need not be the largest of the returned weights.
fn charted_weights(figures: &Figures) -> Vec<usize> {
    let (width, bias) = (figures.inspector.width(), usize::from(figures.options.bias));
    let ends = figures.recording.tapes.iter().filter_map(|tape| tape.kept.last());
    let lists = ends.flat_map(|end| end.weights.chunks(width).take(CLASSES_FOLLOWED)).collect_vec();
    let size = |weight: usize| match weight < bias {
        true => f64::INFINITY,
        false => lists.iter().map(|list| list[weight].abs()).sum(),
    };
    let larger = |&a: &usize, &b: &usize| size(a).total_cmp(&size(b)).then(b.cmp(&a));
    let largest = (0..width).k_largest_by(if width <= ALL_WEIGHTS { width } else { 4 }, larger);
    figures.written(largest.sorted().collect())
}

/// The updates at which J and the errors can be afforded: the wanted ones, or else fewer.
fn affordable<'a>(
    figures: &Figures,
    tape: &'a Tape,
    wanted: &[&'a KeptUpdate],
) -> Vec<&'a KeptUpdate> {
    // A row costs something beyond its products.
    let each = (figures.inspector.terms().stored() + 24 * figures.samples.rows())
        * figures.inspector.lists();
    // Under a kernel a row also meets every row in use, but many updates share those values.
    let each = each * figures.model.kernel().map_or(1, |(.., used)| used.rows().div_ceil(32));
    let within = |work: usize| work / figures.recording.tapes.len() / each;
    match within(MEASURING_WORK).max(within(MOST_MEASURING_WORK).min(FEW_BURSTS)) {
        most if wanted.len() <= most => wanted.to_vec(),
        most @ FEW_BURSTS.. => tape.pick(most / CLOSE_UP - 3, CLOSE_UP),
        most => tape.pick(most.max(12) - 3, 1),
    }
}

/// Joins the stretches that begin in the same hundredth of a run.
fn coarsen(stretches: &[Stretch], first: u64, last: u64) -> Vec<Stretch> {
    let slot = |it: &Stretch| (it.ends[0] - first) * STRETCHES as u64 / (last - first + 1);
    let join = |same: &[Stretch]| Stretch {
        ends: [same[0].ends[0], same[same.len() - 1].ends[1]],
        values: extent(same.iter().flat_map(|stretch| stretch.values)),
    };
    stretches.chunk_by(|a, b| slot(a) == slot(b)).map(join).collect()
}

impl Series {
    pub fn within(&self, updates: &RangeInclusive<u64>) -> &[(u64, f64)] {
        let from = self.points.partition_point(|point| point.0 < *updates.start());
        &self.points[from..self.points.partition_point(|point| point.0 <= *updates.end())]
    }

    /// The series for a page's script: bursts as a first update and its values, and the envelope
    /// if there are gaps between them.
    pub fn script(&self) -> Value {
        let burst = |points: &[(u64, f64)]| {
            json!([points[0].0, points.iter().map(|point| compact(point.1, 8)).collect::<Value>()])
        };
        let stretch = |Stretch { ends: [first, last], values: [low, high] }: &Stretch| {
            json!([first, last, compact(*low, 6), compact(*high, 6)])
        };
        let bursts: Vec<Value> = self.zoomable.chunk_by(|a, b| a.0 + 1 == b.0).map(burst).collect();
        let envelope: Value =
            self.envelope.iter().filter(|_| bursts.len() != 1).map(stretch).collect();
        json!({ "panel": self.panel, "look": self.look, "bursts": bursts, "envelope": envelope })
    }
}

/// A number that JSON writes briefly.
fn compact(value: f64, digits: usize) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        json!(value as i64)
    } else {
        json!(round(value, digits))
    }
}
