//! The far walls of the cube, with their grids, and the axes along its outer edges.

use serde::Serialize;

use super::camera::Camera;
use super::scene::{Shape, Stroke};
use crate::draw::style::{GRID, LARGEST, TICK_TEXT};
use crate::draw::{Anchor, Labels, Scale, Svg, text_width, widest};
use crate::geometry::{Point, Vector, between, distance, dot};

const WALL: &str = r##"fill="#f8f9fa" stroke="#adb5bd""##;

#[derive(Debug, Serialize)]
pub struct Axis {
    title: String,
    /// Each tick's share of the side, and its label.
    ticks: Vec<(f64, String)>,
}

#[derive(Debug, Serialize)]
pub struct Walls {
    shapes: [Shape; 2],
    /// For each axis, the edge of the cube that carries its labels.
    edges: [Stroke; 3],
}

impl Walls {
    pub fn seen_from(eye: Vector, axes: &[Axis; 3]) -> Self {
        let [x, y, z] = eye.map(f64::signum);
        let (mut walls, mut grid) = (Vec::new(), Vec::new());
        for (wall, near) in [x, y, z].into_iter().enumerate() {
            let [first, second] = [(wall + 1) % 3, (wall + 2) % 3];
            let on_wall = |[s, t]: Point| {
                let mut point = [-near; 3];
                (point[first], point[second]) = (s, t);
                point
            };
            walls.push(Stroke::polygon([[-1., -1.], [1., -1.], [1., 1.], [-1., 1.]].map(on_wall)));
            let ticks = |axis: usize| axes[axis].ticks.iter().map(|(share, _)| 2.0 * share - 1.0);
            let lines = ticks(first).map(|s| [[s, -1.], [s, 1.]]);
            let lines = lines.chain(ticks(second).map(|t| [[-1., t], [1., t]]));
            grid.extend(lines.map(|ends| Stroke::line(ends.map(on_wall))));
        }
        // The two near edges of the floor, and the leftmost upright.
        let edges = [
            [[-1., y, -1.], [1., y, -1.]],
            [[x, -1., -1.], [x, 1., -1.]],
            [[y, -x, -1.], [y, -x, 1.]],
        ];

        Self {
            shapes: [Shape::new(WALL, walls), Shape::new(GRID, grid)],
            edges: edges.map(Stroke::line),
        }
    }

    pub fn draw(&self, svg: &mut Svg, labels: &mut Labels, camera: &Camera, axes: &[Axis; 3]) {
        self.shapes.iter().for_each(|shape| shape.draw(svg, &|point| camera.project(point)));
        for (axis, Stroke(ends, _)) in axes.iter().zip(&self.edges) {
            axis.draw(svg, labels, [ends[0], ends[1]].map(|it| camera.project(it)), camera.centre);
        }
    }
}

impl Axis {
    pub fn new(title: &str, scale: Scale) -> Self {
        Self { title: title.into(), ticks: scale.labels(6) }
    }

    /// Writes the labels beside an edge, on the side away from the centre.
    fn draw(&self, svg: &mut Svg, labels: &mut Labels, [from, to]: [Point; 2], centre: Point) {
        let ([x0, y0], [x1, y1], length) = (from, to, distance(from, to));
        let normal = [(y0 - y1) / length, (x1 - x0) / length];
        let away = dot(&normal, &[x0 - centre[0], y0 - centre[1]]).signum();
        let out = |share: f64, by: f64| {
            let [x, y] = between(from, to, share);
            [x + normal[0] * away * by, y + normal[1] * away * by]
        };
        let depth = |width: f64| normal[0].abs() * width + normal[1].abs() * LARGEST;
        let mut ticks = Svg::default();
        for (share, text) in &self.ticks {
            let place = out(*share, 4.0 + depth(text_width(text)) / 2.0);
            if labels.claim(place, text) {
                ticks.text(place, text, Anchor::Middle, "");
            }
        }
        svg.styled(TICK_TEXT, &ticks);
        let upright = (x1 - x0).abs() < 1e-6;
        let degrees = if upright { -90.0 } else { ((y1 - y0) / (x1 - x0)).atan().to_degrees() };
        svg.turned_text(out(0.5, 17.0 + depth(widest(&self.ticks))), &self.title, degrees);
    }
}
