//! Sample space: the samples, the boundary after each update, and the returned one.

mod marks;
mod view;

use rosenblatt::{Outcome, Source};
use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::{short, typeset};
use rosenblatt_text::{Lang, Names, say};

use crate::Recording;
use crate::draw::axes::{Axes, Scale, Ticks};
use crate::draw::labels::{Labels, merged};
use crate::draw::style::{self, BLUE, RED, SOLVER_LINE, class_colour};
use crate::draw::svg::Path;
use crate::draw::{Drawing, Layer, Span, WIDTH};
use crate::geometry::{Point, between, clip, contour, extent};
use crate::record::Step;
use view::{Field, Layout, View};

/// The side in pixels of the cells on which curves are traced.
const FINE: f64 = 4.0;
const COARSE: f64 = 12.0;
/// Up to this many lines carry their update's number.
const NUMBERED: usize = 16;

/// Closed outlines in the picture.
type Region = Vec<Vec<Point>>;

struct Plot<'a> {
    recording: &'a Recording<'a>,
    view: View,
    axes: Axes,
    lang: Lang,
}

pub fn draw(recording: &Recording, steps: &[Step], lang: Lang) -> Drawing {
    let plot = Plot::new(recording, lang);
    let mut drawing = Drawing::new(WIDTH, Axes::HEIGHT);
    let mut labels = Labels::within(plot.axes.frame);
    plot.axes.draw_titled(&mut drawing.ground, plot.view.titles.each_ref().map(String::as_str));
    drawing.caption.push(recording.run_ending(lang));
    drawing.caption.extend(plot.view.note.clone());
    plot.draw_samples(&mut drawing, &mut labels);
    plot.draw_proof(&mut drawing, &mut labels);
    plot.number_samples(&mut drawing, &mut labels);

    let regions: Vec<Vec<Region>> =
        steps.iter().map(|step| plot.regions(step.frame.weights, COARSE)).collect();
    if recording.scheme == Scheme::Two {
        plot.draw_lines(&mut drawing, &mut labels, steps, &regions);
    } else {
        plot.draw_regions(&mut drawing);
    }
    drawing.layers = plot.layers(steps, &regions);
    if matches!(plot.view.layout, Layout::Features) {
        drawing.axes = Some(plot.axes);
    }
    drawing
}

/// The plane of two features, with no samples on it yet.
pub fn blank(names: &Names, window: [[f64; 2]; 2]) -> Drawing {
    let [x, y] = window.map(|ends| Scale::around(ends, 0.0));
    let (axes, mut drawing) = (Axes::filling(x, y), Drawing::new(WIDTH, Axes::HEIGHT));
    axes.draw_titled(&mut drawing.ground, [&names.feature(0), &names.feature(1)]);
    Drawing { axes: Some(axes), ..drawing }
}

impl<'a> Plot<'a> {
    fn new(recording: &'a Recording<'a>, lang: Lang) -> Self {
        let view = View::of(recording, lang);
        // A few samples leave room round them for the lines that miss them.
        let spare = if view.points.len() <= 20 { 0.4 } else { 0.06 };
        let spread = |axis: usize| extent(view.points.iter().map(|point| point[axis]));
        let [x, y] = match (&view.layout, recording.window) {
            (Layout::Features, Some(window)) => window.map(|ends| Scale::around(ends, 0.0)),
            (Layout::Lanes, _) => {
                [Scale::around(spread(0), spare), Scale::around(spread(1), 0.8).with(Ticks::None)]
            }
            _ => [0, 1].map(|axis| Scale::around(spread(axis), spare)),
        };
        Self { recording, view, axes: Axes::filling(x, y), lang }
    }

    /// Where a field is above each of some others.
    fn region(&self, field: &Field, others: &[&Field], cell: f64) -> Region {
        let lead = |other: &Field, place: Point| {
            let point = self.axes.values(place);
            field.at(point) - other.at(point)
        };
        if field.is_curved() || others.iter().any(|other| other.is_curved()) {
            let least = |place| others.iter().map(|it| lead(it, place)).fold(f64::MAX, f64::min);
            return contour::outlines(self.axes.frame, cell, least);
        }
        let frame = self.axes.frame.corners().to_vec();
        vec![others.iter().fold(frame, |kept, other| clip(&kept, |place| lead(other, place)))]
    }

    /// Where one list of weights scores above a level.
    fn above(&self, weights: &[f64], level: f64, cell: f64) -> Region {
        self.region(&self.view.field(self.recording, weights), &[&Field::constant(level)], cell)
    }

    /// The positive side of one list of weights, or the region that each of several lists wins.
    fn regions(&self, weights: &[f64], cell: f64) -> Vec<Region> {
        if weights.len() == self.recording.width() {
            return vec![self.above(weights, 0.0, cell)];
        }
        let lists = weights.chunks(self.recording.width());
        let fields: Vec<Field> = lists.map(|list| self.view.field(self.recording, list)).collect();
        let won = |class: usize| {
            let others: Vec<&Field> = fields[..class].iter().chain(&fields[class + 1..]).collect();
            self.region(&fields[class], &others, cell)
        };
        (0..fields.len()).map(won).collect()
    }

    fn edges(&self, region: &Region) -> Vec<Vec<Point>> {
        region.iter().flat_map(|outline| self.axes.frame.inner_edges(outline)).collect()
    }

    fn edge_path<'r>(&self, regions: impl IntoIterator<Item = &'r Region>) -> String {
        regions.into_iter().flat_map(|region| self.edges(region)).map(Path::line).collect()
    }

    /// Two classes: the line after each update in blue, and the returned one over them.
    fn draw_lines(
        &self,
        drawing: &mut Drawing,
        labels: &mut Labels,
        steps: &[Step],
        regions: &[Vec<Region>],
    ) {
        let (recording, lang) = (self.recording, self.lang);
        let part = &recording.run.parts[0];
        let returned = self.above(recording.run.weights(), 0.0, FINE);
        drawing.result.path(&area_path(&returned), &region_style(0, 0.07));
        if let Some(pinned) = recording.pinned {
            let line = self.edge_path([&self.above(pinned.run.weights(), 0.0, FINE)]);
            drawing.ground.path(&line, style::PINNED);
            drawing.key_line(style::PINNED, say!(lang, "Pinned run", "固定的对照"));
        }

        let lines: Vec<String> = regions.iter().map(|regions| self.edge_path(regions)).collect();
        let blue = trail_style(lines.len());
        let mut distinct: Vec<&str> = lines.iter().map(String::as_str).collect();
        distinct.sort_unstable();
        distinct.dedup();
        drawing.result.path(&distinct.concat(), &blue);
        let after_each = say!(lang, "After each update", "每次修正后");
        if part.counts.updates > 0 {
            drawing.key_line(&style::line(BLUE, 1.0), after_each);
        }
        let at_end = steps.last().is_some_and(|step| step.frame.update == part.counts.updates);
        let last =
            lines.last().filter(|line| at_end && part.source != Source::Last && !line.is_empty());
        if let Some(last) = last {
            drawing.result.path(last, &style::line(BLUE, 2.2));
            drawing.key_line(
                &style::line(BLUE, 2.2),
                say!(lang, "After the last update", "最后一次修正后"),
            );
        }

        let (line, stroke) = (self.edge_path([&returned]), self.returned_style());
        drawing.result.path(&line, &stroke);
        if line.is_empty() {
            drawing.caption.push(say!(
                lang,
                "The returned weights draw no boundary inside the frame.",
                "返回的权向量在图框内没有分界线。"
            ));
        } else {
            let label = match (part.source, part.outcome) {
                (Source::Last, Outcome::Separated) => lang.pick("Final boundary", "最终分界线"),
                _ => recording.returned_label(0, lang),
            };
            drawing.key_line(&stroke, label.into());
        }
        self.draw_margin(drawing);

        if steps.len() <= NUMBERED {
            self.number_lines(drawing, labels, steps, regions);
        }
        drawing.caption.extend(recording.range_note(lang));
        drawing.caption.extend(recording.thinning_note(steps, lang));
        let absent =
            steps.iter().zip(&lines).filter(|(step, it)| step.frame.update > 0 && it.is_empty());
        let absent = absent.count();
        if absent > 0 {
            drawing.caption.push(say!(
                lang,
                "For {absent} of the updates the boundary misses the frame or does not exist.",
                "其中 {absent} 次修正后的分界线在图框之外或不存在。"
            ));
        }
    }

    fn returned_style(&self) -> String {
        let solved = self.recording.run.parts.iter().any(|part| part.source == Source::Solver);
        if solved { SOLVER_LINE.into() } else { style::line(RED, 2.8) }
    }

    fn draw_margin(&self, drawing: &mut Drawing) {
        let margin = self.recording.options.margin;
        if margin > 0.0 {
            let sides =
                [margin, -margin].map(|it| self.above(self.recording.run.weights(), it, FINE));
            let stroke = style::dashed(style::INK, 0.9);
            drawing.result.path(&self.edge_path(&sides), &stroke);
            drawing.key_line(&stroke, format!("a·y = {}", typeset(&short(margin))));
        }
    }

    fn number_lines(
        &self,
        drawing: &mut Drawing,
        labels: &mut Labels,
        steps: &[Step],
        regions: &[Vec<Region>],
    ) {
        let longest = |regions: &[Region]| self.edges(&regions[0]).into_iter().max_by_key(Vec::len);
        let lines = steps.iter().zip(regions).filter_map(|(step, regions)| {
            // Whole pixels in one direction, so that a line and its negation count as one.
            let mut line: Vec<Point> =
                longest(regions)?.iter().map(|at| at.map(f64::round)).collect();
            if line[0] > line[line.len() - 1] {
                line.reverse();
            }
            Some((line, step.frame.update.to_string()))
        });
        for (line, text) in merged(lines) {
            let along = |share: f64| {
                let at = share * (line.len() - 1) as f64;
                between(line[at as usize], line[at as usize + 1], at.fract())
            };
            let places = [0.95, 0.05, 0.88, 0.12, 0.8, 0.2, 0.5].map(along);
            labels.on(&mut drawing.result, &places, &text, BLUE);
        }
    }

    /// Several classes: the region that each wins under the returned weights.
    fn draw_regions(&self, drawing: &mut Drawing) {
        let regions = self.regions(&self.recording.run.model.weights().concat(), FINE);
        for (class, region) in regions.iter().enumerate() {
            drawing.result.path(&area_path(region), &region_style(class, 0.13));
        }
        // Each border belongs to two regions, whose dashes would fill each other's gaps.
        let solved = self.returned_style() == SOLVER_LINE;
        let stroke = style::line(if solved { style::INK } else { RED }, 1.6);
        drawing.result.path(&self.edge_path(&regions), &stroke);
        drawing.key_line(&stroke, say!(self.lang, "Borders between classes", "各类的分界线"));
        drawing.caption.insert(
            0,
            say!(
                self.lang,
                "Each region is tinted for the class that scores highest there.",
                "每个区域按得分最高的类别着色。"
            ),
        );
    }

    fn layers(&self, steps: &[Step], regions: &[Vec<Region>]) -> Vec<Layer<String>> {
        let scheme = self.recording.scheme;
        let tinted = match scheme {
            Scheme::Two => 1,
            _ => self.recording.samples.classes().min(CLASSES_FOLLOWED),
        };
        let tints = (0..tinted).map(|class| {
            let areas = steps.iter().zip(regions).map(|(step, regions)| match scheme {
                Scheme::Scores => area_path(&regions[class]),
                _ if step.part == class => area_path(&regions[0]),
                _ => String::new(),
            });
            Layer::new(&region_style(class, 0.11), Span::Now, areas)
        });
        let mut lines = Layer::new(
            &style::line(BLUE, 2.6),
            Span::Now,
            regions.iter().map(|regions| self.edge_path(regions)),
        );
        lines.styles.push((style::dashed(BLUE, 1.3), Span::Before));
        if scheme != Scheme::Scores {
            lines.styles.push((style::faint(style::line(BLUE, 0.8), 0.22), Span::Trail));
        }
        let rings =
            steps.iter().map(|step| self.rings(step.frame.rows.iter().map(|&row| row as usize)));
        tints.chain([lines, Layer::new(style::MISTAKE, Span::Now, rings)]).collect()
    }
}

fn area_path(region: &Region) -> String {
    region.iter().map(|outline| Path::polygon(outline.iter().copied())).collect()
}

fn region_style(class: usize, opacity: f64) -> String {
    style::tint(class_colour(class), opacity) + r#" fill-rule="evenodd""#
}

/// The more lines there are, the lighter each is.
fn trail_style(lines: usize) -> String {
    match lines {
        ..=NUMBERED => style::line(BLUE, 1.0),
        _ => style::faint(style::line(BLUE, 0.6), 0.45),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rosenblatt::{Matrix, Options, Samples};

    use super::*;

    /// Rows of small whole numbers, with every class present.
    fn samples(values: &[i8], features: usize, classes: usize, scale: f64) -> Samples<'static> {
        let rows = values.len() / features;
        let values = values[..rows * features].iter().map(|&value| f64::from(value) * scale);
        let labels = (0..rows).map(|row| (row % classes) as u32).collect();
        Samples::new(Matrix::dense(values.collect::<Vec<_>>(), features).unwrap(), labels, classes)
            .unwrap()
    }

    fn limited() -> Options {
        Options { max_updates: Some(25), ..Options::default() }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_drawn_line_satisfies_a_y_equals_zero(
            values in prop::collection::vec(-9..9i8, 4..24),
            scale in prop::sample::select(&[1e-6, 1.0, 1e6][..]),
        ) {
            let (samples, names) = (samples(&values, 2, 2, scale), Names::default());
            let recording = Recording::train(&samples, &names, &limited(), None, None).unwrap();
            let plot = Plot::new(&recording, Lang::En);
            for step in recording.steps(crate::record::Detail::FIGURE) {
                let a = step.frame.weights;
                let ends = plot.edges(&plot.above(a, 0.0, FINE)).concat();
                for [x, y] in ends.iter().map(|&end| plot.axes.values(end)) {
                    let size = a[0].abs() + (a[1].abs() + a[2].abs()) * (scale + x.abs() + y.abs());
                    prop_assert!((a[0] + a[1] * x + a[2] * y).abs() <= 1e-9 * size);
                }
                let sides = plot.view.points.iter().map(|&[x, y]| a[0] + a[1] * x + a[2] * y);
                let [low, high] = extent(sides);
                prop_assert!(ends.len() == 2 || low >= 0.0 || high <= 0.0);
            }
        }

        #[test]
        fn a_projection_keeps_the_returned_scores_of_up_to_three_classes(
            values in prop::collection::vec(-9..9i8, 15..80),
            features in 3..6usize,
            classes in 2..4usize,
        ) {
            let (samples, names) = (samples(&values, features, classes, 1.0), Names::default());
            let recording = Recording::train(&samples, &names, &limited(), None, None).unwrap();
            let view = View::of(&recording, Lang::En);
            let lists = recording.run.model.weights();
            let rivals = lists.get(1..).filter(|rest| !rest.is_empty());
            for rival in rivals.unwrap_or(&[vec![0.0; features + 1]]) {
                let lead: Vec<f64> = lists[0].iter().zip(rival).map(|(a, b)| a - b).collect();
                let field = view.field(&recording, &lead);
                for (row, &point) in view.points.iter().enumerate() {
                    prop_assert!((field.at(point) - recording.score(&lead, row)).abs() < 1e-5);
                }
            }
        }
    }
}
