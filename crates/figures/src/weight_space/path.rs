//! The path of the weights, and where it ends.

use rosenblatt::{Outcome, Source};
use rosenblatt_text::number::count;
use rosenblatt_text::say;

use super::Plot;
use crate::draw::labels::merged;
use crate::draw::style::{self, INK, RED};
use crate::draw::{Layer, Span};
use crate::geometry::Vector;
use crate::solid::scene::{Label, Shape, Stroke};

/// Up to this many points of the path are all numbered.
const NUMBERED: usize = 24;

impl Plot<'_> {
    /// Adds a mark to the run, and its key.
    fn add_mark(&mut self, place: Vector, shape: &str, style: &str, label: &str) {
        self.scene.run.push(Shape::new(style, vec![Stroke::new(vec![place], shape)]));
        self.drawing.key_mark(shape, style, label.into());
    }

    pub fn add_path(&mut self) {
        let (path, steps, lang) = (self.space.path.clone(), self.steps, self.lang);
        if !self.space.pinned.is_empty() {
            self.scene
                .ground
                .push(Shape::new(style::PINNED, vec![Stroke::new(self.space.pinned.clone(), "")]));
            self.drawing.key_pinned(lang);
        }
        let Some(&start) = path.first() else { return };
        let places: Vec<usize> = (0..path.len()).collect();
        let bursts: Vec<&[usize]> = places.chunk_by(|_, &next| steps[next].follows).collect();
        let through = |burst: &[usize]| Stroke::new(burst.iter().map(|&at| path[at]).collect(), "");
        let few = path.len() <= NUMBERED;
        let (solid, dashed) =
            (style::line(RED, if few { 2.0 } else { 1.1 }), style::dashed(RED, 0.9));
        self.scene.run.push(Shape::new(&solid, bursts.iter().map(|it| through(it))));
        self.drawing.key_line(&style::line(RED, 2.0), say!(lang, "Path of a", "a 的路径"));
        if bursts.len() > 1 {
            let jumps = bursts[1..].iter().map(|burst| through(&[burst[0] - 1, burst[0]]));
            self.scene.run.push(Shape::new(&dashed, jumps));
            self.drawing.key_line(&dashed, say!(lang, "Updates left out", "略去的修正"));
        }
        if few {
            let dots = path.iter().map(|&point| Stroke::new(vec![point], style::DOT));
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
            (Source::Solver | Source::Widest, _) => (style::DIAMOND, "#495057"),
            (_, Outcome::Separated) => (style::TRIANGLE, "#ffe600"),
            _ => (style::TRIANGLE, "#fff"),
        };
        let mark = style::patch(colour, 1.0, INK, 1.3);
        self.add_mark(returned, shape, &mark, self.figures.returned_label());
    }

    /// The path so far, its tip and the planes of the mistakes, for each of `total` steps.
    pub fn add_layers(&mut self, total: usize) {
        let (path, steps) = (&self.space.path, self.steps);
        let corrected = style::line(style::ORANGE, 2.0);
        if !steps.is_empty() && self.figures.singles_out() {
            let label = say!(self.lang, "Plane of the row corrected for", "被修正样本的平面");
            self.drawing.key_moving(style::DASH, &corrected, label);
        }
        let layer = |style: &str, span: Span, strokes: &dyn Fn(usize) -> Vec<Stroke>| {
            let shapes =
                (0..total).map(|at| if at < steps.len() { strokes(at) } else { Vec::new() });
            Layer::new(style, span, shapes)
        };
        let leg = |at: usize, follows: bool| match at > 0 && steps[at].follows == follows {
            true => vec![Stroke::new(path[at - 1..=at].to_vec(), "")],
            false => Vec::new(),
        };
        let mistaken = |at: usize| {
            let planes = self
                .figures
                .singled_out(steps[at].update)
                .iter()
                .filter_map(|&row| self.space.plane(row));
            planes.map(|plane| self.outline(plane.section())).collect()
        };
        let tip = |at: usize| vec![Stroke::new(vec![path[at]], style::DOT)];
        let mut legs = layer(&style::line(RED, 1.2), Span::Trail, &|at| leg(at, true));
        legs.styles.push((style::line(RED, 3.0), Span::Now));
        self.scene.layers = vec![
            layer(&corrected, Span::Now, &mistaken),
            layer(&style::dashed(RED, 0.9), Span::Trail, &|at| leg(at, false)),
            legs,
            layer(&style::line(RED, 10.0), Span::Now, &tip),
        ];
    }
}
