//! The samples themselves, and the proof that they cannot be separated.

use itertools::Itertools;
use rosenblatt::Witness;
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::count;
use rosenblatt_text::say;

use super::Plot;
use super::view::Layout;
use crate::Figures;
use crate::draw::style::{self, INK, class_colour, class_dashes, class_mark};
use crate::draw::{Drawing, Path, WIDTH, merged};
use crate::geometry::{Point, Rect, extent, hull};

/// Up to this many samples are all drawn.
const ALL_DRAWN: usize = 2000;
/// Up to this many samples are numbered.
const NUMBERED: usize = 20;
const CLASSES_IN_LEGEND: usize = 30;

/// Some rows that are drawn alike, with the shape and the style of their mark.
pub type Marked = (Vec<usize>, String, String);

impl Figures<'_> {
    /// The witness, if it is about the one boundary that is drawn.
    pub(super) fn drawn_witness(&self) -> Option<&Witness> {
        self.witness.as_ref().filter(|_| self.scheme == Scheme::Two)
    }

    /// The rows to draw: of many, an even share, and then one in each patch that is still bare, so
    /// that both the density and the outliers show.
    fn shown_rows(&self, place: impl Fn(usize) -> Point) -> Vec<usize> {
        let (rows, labels) = (self.samples.rows(), self.samples.labels());
        if rows <= ALL_DRAWN {
            return (0..rows).collect();
        }
        let side = 10.0 * (self.samples.classes() as f64).sqrt();
        let across = (WIDTH / side) as usize + 1;
        let patch = |row: usize| {
            let [x, y] = place(row).map(|at| ((at / side) as usize).min(across - 1));
            (labels[row] as usize * across + y) * across + x
        };
        // The golden ratio spreads the picks without falling in step with a period in the rows.
        let spread = (0..ALL_DRAWN / 2).map(|at| (at as f64 * 0.618_033_988_749_895).fract());
        let mut shown: Vec<usize> = spread.map(|share| (share * rows as f64) as usize).collect();
        shown.extend(self.drawn_witness().iter().flat_map(|witness| &witness.rows));
        let mut is_bare = vec![true; self.samples.classes() * across * across];
        shown.iter().for_each(|&row| is_bare[patch(row)] = false);
        shown.extend((0..rows).filter(|&row| std::mem::take(&mut is_bare[patch(row)])));
        shown.into_iter().sorted().dedup().collect()
    }

    /// The samples' marks from the bottom up, with their keys put in the drawing: a halo for the
    /// rows that the dual form uses, each class, and rings round the witness.
    pub(super) fn sample_marks(
        &self,
        drawing: &mut Drawing,
        place: impl Fn(usize) -> Point,
    ) -> Vec<Marked> {
        let (samples, lang, shown) = (&self.samples, self.lang, self.shown_rows(place));
        let radius = match shown.len() {
            ..=40 => 4.5,
            41..=400 => 3.0,
            _ => 2.0,
        };
        let mut marks = Vec::new();
        for class in 0..samples.classes() {
            let rows = shown.iter().filter(|&&row| samples.labels()[row] as usize == class);
            let (shape, style) = class_mark(class, radius);
            marks.push((rows.copied().collect(), shape, style));
            if class < CLASSES_IN_LEGEND {
                let (shape, style) = class_mark(class, 4.0);
                let sign = match (self.scheme, class) {
                    (Scheme::Two, 0) => " (+)",
                    (Scheme::Two, _) => " (−)",
                    _ => "",
                };
                drawing.key(&shape, &style, &(self.class_key(class) + sign));
            }
        }
        let alphas = |row: usize| self.run.parts.iter().filter_map(move |it| it.alpha.get(row));
        let used = shown.iter().copied().filter(|&row| alphas(row).any(|&it| it != 0.0));
        let used = used.collect_vec();
        if !used.is_empty() {
            // Only the solver's can be negative.
            let is_signed = used.iter().any(|&row| alphas(row).any(|&it| it < 0.0));
            let test = if is_signed { "α ≠ 0" } else { "α > 0" };
            let halo = |width: f64| style::faint(style::line(style::YELLOW, width), 0.7);
            drawing.key(style::DOT, &halo(14.0), &say!(lang, "Rows with {test}", "{test} 的样本"));
            marks.insert(0, (used, style::DOT.into(), halo(4.0 * radius + 1.0)));
        }
        if let Some(witness) = self.drawn_witness() {
            let ring = style::line(INK, 1.2);
            drawing.key(style::RING, &ring, lang.pick("Witness rows", "证据样本"));
            marks.push((witness.rows.clone(), style::RING.into(), ring));
        }
        if shown.len() < samples.rows() {
            let [shown, all] = [shown.len(), samples.rows()].map(|it| count(it as u64));
            drawing.caption.push(say!(
                lang,
                "{shown} of the {all} samples are drawn, outliers included.",
                "画出了 {shown} 个样本（共 {all} 个），离群点均已保留。"
            ));
        }
        marks
    }

    /// A few samples' rows, or else those of a short witness.
    pub(super) fn numbered_rows(&self) -> Vec<usize> {
        match (self.samples.rows(), self.drawn_witness()) {
            (rows @ ..=NUMBERED, _) => (0..rows).collect(),
            (_, Some(witness)) if witness.rows.len() <= NUMBERED => witness.rows.clone(),
            _ => Vec::new(),
        }
    }

    /// Says what the witness proves. If that is about hulls `in_view`, gives the style of the star
    /// to draw at their shared point.
    pub(super) fn explain_witness(&self, drawing: &mut Drawing, in_view: bool) -> Option<String> {
        let lang = self.lang;
        if !in_view {
            drawing.tell([
                "No weights can put all the ringed samples on their own sides.",
                "任何权向量都无法把圈出的样本全部分对。",
            ]);
            return None;
        }
        let star = style::patch(style::YELLOW, 1.0, INK, 1.0);
        drawing.key(style::STAR, &star, lang.pick("Point in both hulls", "两个凸包的公共点"));
        drawing.tell([
            "The star is a weighted mean of the ringed samples of each class, so it lies in both \
             convex hulls and no linear boundary can part them.",
            "星号同时是两类中圈出样本的加权平均，即同属两个凸包，因此不存在能分开两类的线性分界。",
        ]);
        Some(star)
    }
}

/// Where the point in both hulls lies, from the places of the witness's rows.
pub fn shared_point<const N: usize>(
    witness: &Witness,
    place: impl Fn(usize) -> [f64; N],
) -> [f64; N] {
    let terms = || witness.rows.iter().zip(&witness.weights);
    std::array::from_fn(|axis| terms().map(|(&row, weight)| weight / 2.0 * place(row)[axis]).sum())
}

impl Plot<'_> {
    pub fn draw_samples(&mut self) {
        let place = |row: usize| self.view.place(row);
        let is_few = self.figures.samples.rows() <= NUMBERED;
        for (rows, shape, style) in self.figures.sample_marks(&mut self.drawing, place) {
            let places = || rows.iter().map(|&row| place(row));
            self.drawing.top.path(&Path::marks(places(), &shape), &style);
            // Numbered samples leave room for the ring that a replay puts round them.
            let room = if is_few || shape == style::RING { 19.0 } else { 7.0 };
            places().for_each(|place| self.labels.avoid(place, room));
        }
    }

    pub fn number_samples(&mut self) {
        let rows = self.figures.numbered_rows();
        let symbols = rows.iter().map(|&row| (self.view.place(row), self.figures.y_symbol(row)));
        for (place, text) in merged(symbols) {
            self.labels.beside(&mut self.drawing.top, &[place], &text, INK);
        }
    }

    /// Draws the witness, with both hulls wherever the proof is about the hulls in this plane.
    pub fn draw_proof(&mut self) {
        let (Some(witness), lang) = (self.figures.drawn_witness(), self.lang) else { return };
        let model = &self.figures.model;
        let projected = matches!(self.view.layout, Layout::Projected(_));
        let in_view = model.bias() && (model.is_linear() || projected);
        let Some(star) = self.figures.explain_witness(&mut self.drawing, in_view) else { return };

        for class in 0..2 {
            let edge = style::patch(class_colour(class), 0.12, class_colour(class), 1.3);
            let edge = edge + class_dashes(class);
            self.drawing.ground.path(&Path::polygon(self.hull_of(class)), &edge);
            let label = say!(lang, "Convex hull ({})", "凸包 ({})", ["+", "−"][class]);
            self.drawing.key(style::AREA, &edge, &label);
        }
        let shared = shared_point(witness, |row| self.view.place(row));
        if witness.rows.len() <= NUMBERED {
            let spokes = witness.rows.iter().map(|&row| Path::line([self.view.place(row), shared]));
            self.drawing.ground.path(&spokes.collect::<String>(), &style::line(INK, 0.7));
        }
        self.drawing.top.path(&Path::marks([shared], style::STAR), &star);
        self.labels.avoid(shared, 16.0);
    }

    /// The hull of a class; with one feature, the upright band that it spans.
    fn hull_of(&self, class: usize) -> Vec<Point> {
        let places = self.figures.rows_of(class).map(|row| self.view.place(row));
        if !matches!(self.view.layout, Layout::Lanes) {
            return hull(places.collect());
        }
        let [left, right] = extent(places.map(|[x, _]| x));
        Rect { left, right, ..self.view.axes.frame }.corners().into()
    }
}
