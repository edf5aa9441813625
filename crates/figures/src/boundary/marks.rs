//! The samples themselves, and the proof that they cannot be separated.

use std::collections::HashSet;

use itertools::Itertools;
use rosenblatt::Witness;
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::count;
use rosenblatt_text::say;

use super::Plot;
use super::view::Layout;
use crate::draw::labels::merged;
use crate::draw::style::{self, INK, class_colour, class_dashes, class_mark};
use crate::draw::svg::Path;
use crate::geometry::{Point, Rect, extent, hull};

/// Up to this many samples are all drawn.
const ALL_DRAWN: usize = 2000;
/// Up to this many samples are numbered.
const NUMBERED: usize = 20;
const CLASSES_IN_LEGEND: usize = 30;

impl<'a> Plot<'a> {
    fn witness(&self) -> Option<&'a Witness> {
        self.figures.witness.as_ref().filter(|_| self.figures.scheme == Scheme::Two)
    }

    /// The rows to draw: of many, an even share, and then one in each patch that is still bare, so
    /// that both the density and the outliers show.
    fn shown_rows(&self) -> Vec<usize> {
        let rows = self.view.points.len();
        if rows <= ALL_DRAWN {
            return (0..rows).collect();
        }
        let labels = self.figures.samples.labels();
        let side = 10.0 * (self.figures.samples.classes() as f64).sqrt();
        let patch = |row: usize| (labels[row], self.view.place(row).map(|at| (at / side) as i32));
        // The golden ratio spreads the picks without falling in step with a period in the rows.
        let spread = (0..ALL_DRAWN / 2).map(|at| (at as f64 * 0.618_033_988_749_895).fract());
        let mut shown: Vec<usize> = spread.map(|share| (share * rows as f64) as usize).collect();
        shown.extend(self.witness().iter().flat_map(|witness| &witness.rows));
        let mut covered: HashSet<_> = shown.iter().map(|&row| patch(row)).collect();
        shown.extend((0..rows).filter(|&row| covered.insert(patch(row))));
        shown.into_iter().sorted().dedup().collect()
    }

    pub fn draw_samples(&mut self) {
        let (samples, shown) = (&self.figures.samples, self.shown_rows());
        let radius = match shown.len() {
            ..=40 => 4.5,
            41..=400 => 3.0,
            _ => 2.0,
        };
        for class in 0..samples.classes() {
            let rows = shown.iter().filter(|&&row| samples.labels()[row] as usize == class);
            let (shape, style) = class_mark(class, radius);
            self.drawing
                .top
                .path(&Path::marks(rows.map(|&row| self.view.place(row)), &shape), &style);
            if class < CLASSES_IN_LEGEND {
                let (shape, style) = class_mark(class, 4.0);
                let sign = match (self.figures.scheme, class) {
                    (Scheme::Two, 0) => " (+)",
                    (Scheme::Two, _) => " (−)",
                    _ => "",
                };
                self.drawing.key_mark(&shape, &style, self.figures.class_key(class) + sign);
            }
        }
        // Numbered samples leave room for the ring that a replay puts round them.
        let room = if shown.len() <= NUMBERED { 19.0 } else { 2.0 * radius + 1.0 };
        shown.iter().for_each(|&row| self.labels.avoid(self.view.place(row), room));
        if shown.len() < samples.rows() {
            self.drawing.caption.push(say!(
                self.lang,
                "{} of the {} samples are drawn, outliers included.",
                "画出了 {} 个样本（共 {} 个），离群点均已保留。",
                count(shown.len() as u64),
                count(samples.rows() as u64)
            ));
        }
    }

    /// Writes row numbers beside a few samples, or else beside those of a short witness.
    pub fn number_samples(&mut self) {
        let rows: Vec<usize> = match (self.view.points.len(), self.witness()) {
            (rows @ ..=NUMBERED, _) => (0..rows).collect(),
            (_, Some(witness)) if witness.rows.len() <= NUMBERED => witness.rows.clone(),
            _ => return,
        };
        let symbols = rows.iter().map(|&row| (self.view.place(row), self.figures.y_symbol(row)));
        for (place, text) in merged(symbols) {
            self.labels.beside(&mut self.drawing.top, &[place], &text, INK);
        }
    }

    /// Draws the witness, with both hulls wherever the proof is about the hulls in this plane.
    pub fn draw_proof(&mut self) {
        let (Some(witness), lang) = (self.witness(), self.lang) else { return };
        let ring = style::line(INK, 1.2);
        self.drawing.top.path(&self.view.rings(&witness.rows), &ring);
        witness.rows.iter().for_each(|&row| self.labels.avoid(self.view.place(row), 17.0));
        self.drawing.key_mark(style::RING, &ring, say!(lang, "Witness rows", "证据样本"));
        let projected = matches!(self.view.layout, Layout::Projected(_));
        let model = &self.figures.model;
        if !model.bias() || (!model.is_linear() && !projected) {
            self.drawing.caption.push(say!(
                lang,
                "No weights can put all the ringed samples on their own sides.",
                "任何权向量都无法把圈出的样本全部分对。"
            ));
            return;
        }

        let class_of = |row: usize| self.figures.samples.labels()[row] as usize;
        for class in 0..2 {
            let rows = (0..self.view.points.len()).filter(|&row| class_of(row) == class);
            let edge = style::patch(class_colour(class), 0.12, class_colour(class), 1.3);
            let edge = edge + class_dashes(class);
            self.drawing.ground.path(&Path::polygon(self.hull_of(rows)), &edge);
            let sign = ["+", "−"][class];
            self.drawing.key_area(&edge, say!(lang, "Convex hull ({sign})", "凸包 ({sign})"));
        }
        let mut shared = [0.0; 2];
        for (&row, weight) in witness.rows.iter().zip(&witness.weights) {
            (0..2).for_each(|axis| shared[axis] += weight / 2.0 * self.view.place(row)[axis]);
        }
        if witness.rows.len() <= NUMBERED {
            let spokes = witness.rows.iter().map(|&row| Path::line([self.view.place(row), shared]));
            self.drawing.ground.path(&spokes.collect::<String>(), &style::line(INK, 0.7));
        }
        let star = style::patch("#ffd43b", 1.0, INK, 1.0);
        self.drawing.top.path(&Path::marks([shared], style::STAR), &star);
        self.labels.avoid(shared, 16.0);
        self.drawing.key_mark(
            style::STAR,
            &star,
            say!(lang, "Point in both hulls", "两个凸包的公共点"),
        );
        self.drawing.caption.push(say!(
            lang,
            "The star is a weighted mean of the ringed samples of each class, so it lies in both convex hulls and no linear boundary can part them.",
            "星号同时是两类中圈出样本的加权平均，即同属两个凸包，因此不存在能分开两类的线性分界。"
        ));
    }

    /// The hull of some samples; with one feature, the upright band that they span.
    fn hull_of(&self, rows: impl Iterator<Item = usize>) -> Vec<Point> {
        let places = rows.map(|row| self.view.place(row));
        if !matches!(self.view.layout, Layout::Lanes) {
            return hull(places.collect());
        }
        let [left, right] = extent(places.map(|[x, _]| x));
        Rect { left, right, ..self.view.axes.frame }.corners().into()
    }
}
