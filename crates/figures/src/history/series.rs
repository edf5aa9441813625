//! The quantities that a history plots.

use std::ops::RangeInclusive;

use rosenblatt_runner::record::tape::Tape;
use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::round;
use rosenblatt_text::{Lang, say};
use serde_json::{Value, json};

use crate::Recording;
use crate::draw::style::{self, BLUE, INK, RED, class_colour};
use crate::geometry::extent;
use crate::record::Detail;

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
    /// The updates that a page holds for zooming in, as indices into `points`.
    zoomable: Vec<usize>,
}

pub struct Chart {
    /// Each panel's symbol, and what that stands for.
    pub panels: Vec<[String; 2]>,
    pub series: Vec<Series>,
    /// The fewest updates of any one part at which J and the errors are known, if that is not all.
    pub measured: Option<usize>,
}

impl Chart {
    pub fn of(recording: &Recording, detail: Detail, lang: Lang) -> Self {
        let weights = charted_weights(recording);
        let mut panels: Vec<_> =
            weights.iter().map(|&it| recording.weight_name(it, lang)).collect();
        panels.push(["J(a)".into(), say!(lang, "criterion", "准则函数")]);
        panels.push([say!(lang, "Errors", "错误数"), String::new()]);
        let mut chart = Self { panels, series: Vec::new(), measured: None };
        if let Some(pinned) = recording.pinned {
            chart.add(pinned, 0, &weights, Detail::FIGURE);
            chart.measured = None;
            for series in &mut chart.series {
                (series.colour, series.dashes) = (style::GREY, style::class_dashes(2));
            }
        }
        (0..recording.tapes.len()).for_each(|part| chart.add(recording, part, &weights, detail));
        chart
    }

    /// Adds the series of one part.
    fn add(&mut self, recording: &Recording, part: usize, weights: &[usize], detail: Detail) {
        let tape = &recording.tapes[part];
        let Some([first, last]) = tape.extent() else { return };
        let lists = tape.frame(0).weights.len() / recording.width();
        let classes = lists.min(CLASSES_FOLLOWED);
        let series = recording.tapes.len() * (classes * weights.len() + 2);
        let length = detail.numbers / series / (detail.bursts + 3);
        let zoomable = tape.pick(detail.bursts, length.max(2));
        let look = |class: Option<usize>, alone: &'static str| match class {
            Some(class) if recording.scheme != Scheme::Two => {
                (class_colour(class), style::class_dashes(class))
            }
            _ => (alone, ""),
        };
        let mut push = |panel,
                        (colour, dashes),
                        frames: &[usize],
                        values: Vec<f64>,
                        envelope: Vec<Stretch>| {
            let known = frames.iter().zip(values).filter(|(_, value)| value.is_finite());
            let (frames, values): (Vec<usize>, Vec<f64>) = known.unzip();
            let points: Vec<_> =
                frames.iter().map(|&at| tape.frame(at).update).zip(values).collect();
            let single = |&(update, value): &(u64, f64)| Stretch {
                updates: [update; 2],
                values: [value; 2],
            };
            let envelope =
                if envelope.is_empty() { points.iter().map(single).collect() } else { envelope };
            let zoomable = match frames.len() <= zoomable.len() {
                true => (0..frames.len()).collect(),
                false => zoomable.iter().filter_map(|at| frames.binary_search(at).ok()).collect(),
            };
            let envelope = coarsen(&envelope, first, last);
            self.series.push(Series { panel, colour, dashes, points, envelope, zoomable });
        };

        let frames = measured_frames(recording, tape, &zoomable, lists);
        let drawn = merge(&frames, &merge(&zoomable, &tape.pick(STRETCHES, CLOSE_UP)));
        for (panel, weight) in weights.iter().enumerate() {
            for class in 0..classes {
                let at = class * recording.width() + weight;
                let values = drawn.iter().map(|&frame| tape.frame(frame).weights[at]).collect();
                let bands = tape.bands().iter().map(|band| Stretch {
                    updates: [band.first, band.last],
                    values: [band.low[at], band.high[at]],
                });
                push(panel, look(Some(part + class), BLUE), &drawn, values, bands.collect());
            }
        }
        let all_weights: Vec<&[f64]> = frames.iter().map(|&at| tape.frame(at).weights).collect();
        let measures = recording.measure(part, &all_weights);
        for (which, colour) in [RED, INK].into_iter().enumerate() {
            let values = measures.iter().map(|measure| measure[which]).collect();
            let class = (recording.scheme == Scheme::Rest).then_some(part);
            push(weights.len() + which, look(class, colour), &frames, values, Vec::new());
        }
        if frames.len() as u64 <= last - first {
            self.measured = Some(self.measured.unwrap_or(usize::MAX).min(frames.len()));
        }
    }
}

/// Every weight if they are few; otherwise the bias and the largest of those returned.
fn charted_weights(recording: &Recording) -> Vec<usize> {
    let mut weights: Vec<usize> = (0..recording.width()).collect();
    if weights.len() > ALL_WEIGHTS {
        let lists = recording.run.model.weights();
        let size = |weight: usize| match weight < recording.bias_width() {
            true => f64::INFINITY,
            false => lists.iter().map(|list| list[weight].abs()).sum(),
        };
        weights.select_nth_unstable_by(4, |&a, &b| size(b).total_cmp(&size(a)).then(a.cmp(&b)));
        weights.truncate(4);
        weights.sort_unstable();
    }
    weights
}

/// The frames at which J and the errors can be afforded.
fn measured_frames(
    recording: &Recording,
    tape: &Tape,
    zoomable: &[usize],
    lists: usize,
) -> Vec<usize> {
    // A row costs something beyond its products.
    let each = (recording.terms.stored() + 24 * recording.terms.rows()) * lists;
    let frames_for = |work: usize| work / recording.tapes.len() / each;
    let affordable =
        frames_for(MEASURING_WORK).max(frames_for(MOST_MEASURING_WORK).min(FEW_BURSTS));
    let wanted = merge(zoomable, &tape.pick(STRETCHES, CLOSE_UP));
    match affordable {
        _ if wanted.len() <= affordable => wanted,
        FEW_BURSTS.. => tape.pick(affordable / CLOSE_UP - 3, CLOSE_UP),
        _ => tape.pick(affordable.max(12) - 3, 1),
    }
}

fn merge(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut both = [a, b].concat();
    both.sort();
    both.dedup();
    both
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
        let points: Vec<(u64, f64)> = self.zoomable.iter().map(|&at| self.points[at]).collect();
        let bursts: Vec<Value> = points
            .chunk_by(|a, b| a.0 + 1 == b.0)
            .map(|burst| {
                json!([burst[0].0, burst.iter().map(|it| compact(it.1, 8)).collect::<Value>()])
            })
            .collect();
        let stretch = |it: &Stretch| {
            json!([
                it.updates[0],
                it.updates[1],
                compact(it.values[0], 6),
                compact(it.values[1], 6)
            ])
        };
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
