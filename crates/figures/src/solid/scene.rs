//! Shapes in the cube, and how they are drawn from one viewpoint. The replay's script draws the
//! same [`Scene`] from any other.

use serde::{Serialize, Serializer};

use crate::draw::style::DOT;
use crate::draw::{Drawing, Labels, Layer, Path, Svg};
use crate::geometry::{Point, Vector};

/// From the cube to the picture.
type Project<'a> = &'a dyn Fn(Vector) -> Point;

/// A line through points of the cube, and the path data that ends it: `z`, a mark, or nothing.
#[derive(Debug, Clone, Serialize)]
pub struct Stroke(#[serde(serialize_with = "in_thousandths")] pub Vec<Vector>, pub String);

impl Stroke {
    pub fn line(points: impl Into<Vec<Vector>>) -> Self {
        Self(points.into(), String::new())
    }

    pub fn polygon(corners: impl Into<Vec<Vector>>) -> Self {
        Self(corners.into(), "z".into())
    }

    pub fn mark(point: Vector, shape: &str) -> Self {
        Self(vec![point], shape.into())
    }
}

fn in_thousandths<S: Serializer>(points: &[Vector], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(points.iter().map(|point| point.map(|value| (value * 1000.0).round() as i32)))
}

#[derive(Debug, Serialize)]
pub struct Shape {
    pub style: String,
    pub strokes: Vec<Stroke>,
}

impl Shape {
    pub fn new(style: &str, strokes: impl IntoIterator<Item = Stroke>) -> Self {
        Self { style: style.into(), strokes: strokes.into_iter().collect() }
    }

    pub fn draw(&self, svg: &mut Svg, project: Project) {
        svg.path(&path(&self.strokes, project), &self.style);
    }
}

fn path(strokes: &[Stroke], project: Project) -> String {
    let line =
        |Stroke(points, end): &Stroke| Path::line(points.iter().map(|&it| project(it))) + end;
    strokes.iter().filter(|stroke| !stroke.0.is_empty()).map(line).collect()
}

#[derive(Debug, Serialize)]
pub struct Label {
    pub text: String,
    pub colour: &'static str,
    /// Where it may go, best first.
    #[serde(serialize_with = "in_thousandths")]
    pub places: Vec<Vector>,
}

#[derive(Debug, Default, Serialize)]
pub struct Scene {
    /// What stands still, drawn in this order from any side: planes are too faint to need sorting.
    pub ground: Vec<Shape>,
    pub ground_labels: Vec<Label>,
    /// The run as a whole.
    pub run: Vec<Shape>,
    pub run_labels: Vec<Label>,
    pub layers: Vec<Layer<Vec<Stroke>>>,
}

impl Scene {
    pub fn draw(&self, drawing: &mut Drawing, labels: &mut Labels, project: Project) {
        self.ground.iter().for_each(|shape| shape.draw(&mut drawing.ground, project));
        self.run.iter().for_each(|shape| shape.draw(&mut drawing.result, project));

        let marks = self.run.iter().flat_map(|shape| &shape.strokes);
        for Stroke(points, mark) in marks.filter(|stroke| !stroke.1.is_empty()) {
            labels.avoid(project(points[0]), if mark == DOT { 6.0 } else { 16.0 });
        }
        let seen = |places: &[Vector]| places.iter().map(|&it| project(it)).collect::<Vec<_>>();
        for Label { text, colour, places } in &self.run_labels {
            labels.beside(&mut drawing.result, &seen(places), text, colour);
        }
        for Label { text, colour, places } in &self.ground_labels {
            labels.on(&mut drawing.top, &seen(places), text, colour);
        }
        let flatten = |layer: &Layer<Vec<Stroke>>| Layer {
            styles: layer.styles.clone(),
            shapes: layer.shapes.iter().map(|strokes| path(strokes, project)).collect(),
        };
        drawing.layers = self.layers.iter().map(flatten).collect();
    }
}
