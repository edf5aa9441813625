//! The path of the weights, and where it ends.

use rosenblatt::{Outcome, Source};
use rosenblatt_text::number::count;

use super::Plot;
use crate::draw::style::{self, INK, RED};
use crate::draw::{Layer, Span, merged};
use crate::geometry::Vector;
use crate::solid::{Label, Shape, Stroke};

/// Up to this many points of the path are all numbered.
const NUMBERED: usize = 24;

impl Plot<'_> {
    /// Adds a mark to the run, and its key.
    fn add_mark(&mut self, place: Vector, shape: &str, style: &str, label: &str) {
        self.scene.run.push(Shape::new(style, [Stroke::mark(place, shape)]));
        self.drawing.key(shape, style, label);
    }

    pub fn add_path(&mut self) {
        let (path, steps, lang) = (self.space.path.clone(), self.steps, self.lang);
        if !self.space.pinned.is_empty() {
            self.scene.ground.push(Shape::new(style::PINNED, [Stroke::line(&*self.space.pinned)]));
            self.drawing.key_pinned();
        }
        let Some(&start) = path.first() else { return };
        let places: Vec<usize> = (0..path.len()).collect();
        let bursts: Vec<&[usize]> = places.chunk_by(|_, &next| steps[next].follows).collect();
        let through = |burst: &[usize]| Stroke::line(&path[burst[0]..=burst[burst.len() - 1]]);
        let few = path.len() <= NUMBERED;
        let solid = style::line(RED, if few { 2.0 } else { 1.1 });
        let dashed = style::dashed(RED, 0.9);
        self.scene.run.push(Shape::new(&solid, bursts.iter().map(|it| through(it))));
        self.drawing.key(style::DASH, &style::line(RED, 2.0), lang.pick("Path of a", "a 的路径"));
        if bursts.len() > 1 {
            let jumps = bursts[1..].iter().map(|burst| through(&[burst[0] - 1, burst[0]]));
            self.scene.run.push(Shape::new(&dashed, jumps));
            self.drawing.key(style::DASH, &dashed, lang.pick("Updates left out", "略去的修正"));
        }
        if few {
            let dots = path.iter().map(|&point| Stroke::mark(point, style::DOT));
            self.scene.run.push(Shape::new(&style::line(RED, 6.0), dots));
        }
        let square = style::patch("#fff", 1.0, RED, 1.8);
        self.add_mark(start, style::SQUARE, &square, lang.pick("Start", "起点"));
        let every = if few { 1 } else { path.len().div_ceil(5) };
        let numbered = places.iter().filter(|&&at| match bursts.len() {
            1 => at % every == 0 || at + 1 == path.len(),
            _ => at + 1 == path.len() || (!steps[at].follows && at < bursts[bursts.len() - 1][0]),
        });
        let numbers = merged(numbered.map(|&at| (path[at], count(steps[at].update.number()))));
        let label = |(place, text)| Label { text, colour: RED, places: vec![place] };
        self.scene.run_labels.extend(numbers.into_iter().map(label));
    }

    /// Marks the returned weights. They are never joined to the path unless they lie on it.
    pub fn add_returned(&mut self) {
        let Some(returned) = self.space.returned else { return };
        let part = &self.figures.run.parts[0];
        let (shape, colour) = match (part.source, part.outcome) {
            (Source::Solver | Source::Widest, _) => (style::DIAMOND, style::SOFT),
            (_, Outcome::Separated) => (style::TRIANGLE, "#ffe600"),
            _ => (style::TRIANGLE, "#fff"),
        };
        let mark = style::patch(colour, 1.0, INK, 1.3);
        self.add_mark(returned, shape, &mark, self.figures.returned_label());
    }

    /// The path so far, its tip and the planes of the mistakes, for each of `total` steps.
    pub fn add_layers(&mut self, total: usize) {
        let (path, steps) = (&self.space.path, self.steps);
        if !steps.is_empty() && self.figures.singles_out() {
            let label = ["Plane of the row corrected for", "被修正样本的平面"];
            self.drawing.key_moving(style::DASH, style::CURSOR, label);
        }
        let layer = |style: &str, span: Span, strokes: &dyn Fn(usize) -> Vec<Stroke>| {
            let shapes =
                (0..total).map(|at| if at < steps.len() { strokes(at) } else { Vec::new() });
            Layer::new(style, span, shapes)
        };
        let leg = |at: usize, follows: bool| match at > 0 && steps[at].follows == follows {
            true => vec![Stroke::line([path[at - 1], path[at]])],
            false => Vec::new(),
        };
        let mistaken = |at: usize| {
            let rows = self.figures.singled_out(steps[at].update).iter();
            let planes = rows.filter_map(|&row| self.space.plane(row));
            planes.map(|plane| self.outline(plane.section())).collect()
        };
        let tip = |at: usize| vec![Stroke::mark(path[at], style::DOT)];
        let legs = layer(&style::line(RED, 1.2), Span::Trail, &|at| leg(at, true));
        self.scene.layers = vec![
            layer(style::CURSOR, Span::Now, &mistaken),
            layer(&style::dashed(RED, 0.9), Span::Trail, &|at| leg(at, false)),
            legs.and(&style::line(RED, 3.0), Span::Now),
            layer(&style::line(RED, 10.0), Span::Now, &tip),
        ];
    }
}
