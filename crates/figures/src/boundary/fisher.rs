//! Fisher's discriminant: the classes' means, the direction w, and the samples projected on it.

use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::subscript;

use super::Plot;
use super::view::Layout;
use crate::Figures;
use crate::draw::Path;
use crate::draw::style::{self, INK, class_colour};
use crate::geometry::{Point, between, clip, distance, dot, unit};

/// Up to this many samples are joined to their projections.
const JOINED: usize = 60;
/// At most about this many are projected.
const PROJECTED: usize = 600;

impl Plot<'_> {
    pub fn draw_fisher(&mut self) {
        let (figures, lang) = (self.figures, self.lang);
        let classes = figures.samples.classes().min(CLASSES_FOLLOWED);
        let means = Vec::from_iter((0..classes).filter_map(|it| Some((it, self.mean(it)?))));
        if let (Scheme::Two, &[(_, first), (_, second)]) = (figures.scheme, &means[..]) {
            self.draw_projection(between(first, second, 0.5));
        }
        let diamond = |colour: &str| style::patch(colour, 1.0, INK, 1.2);
        for (class, mean) in means {
            let (place, colour) = (self.view.axes.place(mean), class_colour(class));
            self.drawing.top.path(&Path::marks([place], style::DIAMOND), &diamond(colour));
            self.labels.avoid(place, 14.0);
            let name = format!("m{}", subscript(class + 1));
            self.labels.beside(&mut self.drawing.top, &[place], &name, colour);
        }
        self.drawing.key(style::DIAMOND, &diamond("#fff"), lang.pick("Class means", "各类均值"));
    }

    /// A class's mean by sample weight, in the units of the axes, unless the class is empty.
    fn mean(&self, class: usize) -> Option<Point> {
        let Figures { inspector, scheme, .. } = self.figures;
        let part = if *scheme == Scheme::Rest { class } else { 0 };
        let rows = self.figures.rows_of(class);
        let rows = rows.map(|row| (inspector.row_weight(part, row), self.view.points[row]));
        let total: f64 = rows.clone().map(|(weight, _)| weight).sum();
        let mean = |axis: usize| rows.clone().map(|(weight, at)| weight / total * at[axis]).sum();
        (total > 0.0).then(|| [0, 1].map(mean))
    }

    /// The direction of w in the units of the axes, unless the boundary is curved.
    fn direction(&self) -> Option<Vec<f64>> {
        let model = &self.figures.model;
        match &self.view.layout {
            Layout::Features if model.is_linear() => unit(model.weights()[0][1..].to_vec()),
            Layout::Projected(plane) if plane.from_scores > 0 => Some(vec![1.0, 0.0]),
            _ => None,
        }
    }

    /// Draws the line along w through a point, and each sample's foot on it.
    fn draw_projection(&mut self, centre: Point) {
        let Some(w) = self.direction() else { return };
        let (axes, lang, points) = (self.view.axes, self.lang, &self.view.points);
        let along = |by: f64| axes.place([centre[0] + by * w[0], centre[1] + by * w[1]]);
        let far = axes.x.high - axes.x.low + axes.y.high - axes.y.low;
        let frame = axes.frame;
        let sides: [&dyn Fn(Point) -> f64; 4] = [
            &|[x, _]| x - frame.left,
            &|[x, _]| frame.right - x,
            &|[_, y]| y - frame.top,
            &|[_, y]| frame.bottom - y,
        ];
        let head = along(far);
        let mut ends = sides.iter().fold(vec![along(-far), head], |kept, side| clip(&kept, side));
        ends.sort_by(|&a, &b| distance(a, head).total_cmp(&distance(b, head)));
        let [tip, .., tail] = ends[..] else { return };

        // `offset` moves a place by so many pixels along the line, and so many across it.
        let [dx, dy] = [0, 1].map(|axis| (tip[axis] - tail[axis]) / distance(tip, tail));
        let offset = |[x, y]: Point, on: f64, aside: f64| {
            [x + on * dx - aside * dy, y + on * dy + aside * dx]
        };
        let arrow = Path::line([tail, tip])
            + &Path::line([offset(tip, -11.0, 4.5), tip, offset(tip, -11.0, -4.5)]);
        let stroke = style::line(INK, 1.4);
        self.drawing.ground.path(&arrow, &stroke);
        self.drawing.key(style::DASH, &stroke, lang.pick("Direction w", "投影方向 w"));
        let beside_tip = [14.0, -14.0].map(|aside| offset(tip, -18.0, aside));
        self.labels.on(&mut self.drawing.top, &beside_tip, "w", INK);

        for class in 0..2 {
            let (mut ticks, mut joins) = (String::new(), String::new());
            for row in self.figures.rows_of(class).step_by(points.len().div_ceil(PROJECTED)) {
                let foot = along(dot(&w, &points[row]) - dot(&w, &centre));
                if frame.holds(foot) {
                    // Each class has its own side of the line, so that neither hides the other.
                    ticks += &Path::line([foot, offset(foot, 0.0, [8.0, -8.0][class])]);
                    joins += &Path::line([self.view.place(row), foot]);
                }
            }
            let colour = class_colour(class);
            if points.len() <= JOINED {
                self.drawing.ground.path(&joins, &style::faint(style::dashed(colour, 0.8), 0.6));
            }
            let width = if points.len() <= JOINED { 2.2 } else { 1.0 };
            self.drawing.ground.path(&ticks, &style::line(colour, width));
        }
        self.drawing.tell([
            "The ticks are the samples projected on w. The boundary passes midway between \
             the means.",
            "短线是各样本在 w 上的投影；分界线通过两类均值的中点。",
        ]);
    }
}
