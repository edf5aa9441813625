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
use crate::draw::axes::{Ticks, compressed};
use crate::draw::style::{self, BLUE, INK, RED, class_colour};
use crate::figures::Detail;
use crate::geometry::extent;

/// Up to this many weights each have a panel.
const ALL_WEIGHTS: usize = 6;
/// How many products may be spent on J and the errors, and how many to reach a few bursts of them.
const MEASURING_WORK: usize = 1 << 26;
const MOST_MEASURING_WORK: usize = 1 << 30;
const FEW_BURSTS: usize = 10 * CLOSE_UP;
/// The length of a close-up, and of each burst in which J and the errors are measured.
pub const CLOSE_UP: usize = 48;
/// How many stretches an envelope has.
const STRETCHES: usize = 100;

/// The lowest and highest value over a stretch of updates.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub updates: [u64; 2],
    pub values: [f64; 2],
}

/// One quantity of one class against the update number.
pub struct Series {
    pub panel: usize,
    pub colour: &'static str,
    /// Dashes that tell it from the other series of its panel.
    pub dashes: &'static str,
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
    /// Those of the weights and the criterion: powers of ten if the run diverged far.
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
            for series in &mut chart.series {
                (series.colour, series.dashes) = (style::GREY, style::class_dashes(2));
            }
        }
        (0..figures.recording.tapes.len())
            .for_each(|part| chart.add(figures, part, &weights, detail));
        chart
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
        let mut push = |panel,
                        (colour, dashes),
                        mut points: Vec<(u64, f64)>,
                        mut bands: Vec<Stretch>| {
            points.retain(|point| point.1.is_finite());
            if bands.is_empty() {
                bands.extend(
                    points.iter().map(|&(at, it)| Stretch { updates: [at; 2], values: [it; 2] }),
                );
            }
            let is_held = |&(at, _): &(u64, f64)| {
                points.len() <= zoomable.len()
                    || zoomable.binary_search_by_key(&at, |it| it.number()).is_ok()
            };
            let zoomable = points.iter().copied().filter(is_held).collect();
            let envelope = coarsen(&bands, first, last);
            self.series.push(Series { panel, colour, dashes, points, envelope, zoomable });
        };
        let look = |class: usize, of_class: bool, colour| match of_class {
            true => (class_colour(class), style::class_dashes(class)),
            false => (colour, ""),
        };

        let drawn = in_order([wanted, measured.clone()].concat());
        for (panel, weight) in weights.iter().enumerate() {
            for class in 0..classes {
                let at = class * width + weight;
                let points = drawn.iter().map(|it| (it.number(), scaled(it.weights[at]))).collect();
                let bands = tape.bands.iter().map(|band| Stretch {
                    updates: [band.first, band.last],
                    values: [band.low[at], band.high[at]].map(scaled),
                });
                let look = look(part + class, figures.scheme != Scheme::Two, BLUE);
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
            let look = look(part, figures.scheme == Scheme::Rest, colour);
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

/// Every weight if they are few; otherwise the bias and those that end largest. The returned
/// weights may be others altogether.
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
    // Under a kernel each row is scored against those in use, though many weights share that work.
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
    let slot = |it: &Stretch| (it.updates[0] - first) * STRETCHES as u64 / (last - first + 1);
    let join = |same: &[Stretch]| Stretch {
        updates: [same[0].updates[0], same[same.len() - 1].updates[1]],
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
        let stretch = |Stretch { updates: [first, last], values: [low, high] }: &Stretch| {
            json!([first, last, compact(*low, 6), compact(*high, 6)])
        };
        let bursts: Vec<Value> = self.zoomable.chunk_by(|a, b| a.0 + 1 == b.0).map(burst).collect();
        let envelope: Value =
            self.envelope.iter().filter(|_| bursts.len() != 1).map(stretch).collect();
        json!({
            "panel": self.panel,
            "colour": self.colour,
            "dashes": self.dashes,
            "bursts": bursts,
            "envelope": envelope,
        })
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
