//! Looking at the cube: the choice of a viewpoint, and the walls and axes seen from it.

use serde::Serialize;

use crate::draw::axes::widest;
use crate::draw::labels::Labels;
use crate::draw::style::{GRID, SMALL, TICK_TEXT};
use crate::draw::svg::{Anchor, Path, Svg, text_width};
use crate::geometry::{Point, Vector, area, distance, dot, hull};

/// The height of the picture above its legend.
pub const HEIGHT: f64 = 440.0;
/// Where the cube's centre is drawn, and how many pixels its half side takes across and up.
const CENTRE: Point = [296.0, 200.0];
const SIZE: Point = [150.0, 122.0];
const WALL: &str = r##"fill="#f8f9fa" stroke="#adb5bd""##;

/// A parallel view of the cube with its third axis upright. Angles are in radians.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Camera {
    azimuth: f64,
    elevation: f64,
    centre: Point,
    size: Point,
}

/// The labels of one side of the cube.
#[derive(Debug, Serialize)]
pub struct Axis {
    pub title: String,
    /// Each tick's share of the side, and its label.
    pub ticks: Vec<(f64, String)>,
}

impl Camera {
    /// The view that best spreads out the path, opens the cone, and sees no plane edge-on.
    pub fn best(normals: &[Vector], path: &[Vector], cone: &[Vector]) -> Self {
        let merit = |camera: &Self| {
            let slants = normals.iter().map(|normal| dot(normal, &camera.eye()).abs());
            // Planes seen full on would all cover one another.
            let covering = slants.clone().sum::<f64>() / normals.len().max(1) as f64;
            let open_planes = slants.fold(0.25, f64::min) / 0.25 - covering;
            let seen: Vec<Point> = path.iter().map(|&point| camera.project(point)).collect();
            let pairs = (0..path.len().min(24)).flat_map(|a| (0..a).map(move |b| (a, b)));
            let shrinkage = pairs
                .filter(|&(a, b)| path[a] != path[b])
                .map(|(a, b)| distance(seen[a], seen[b]) / (distance(path[a], path[b]) * SIZE[1]));
            let clear_path = shrinkage.fold(0.7, f64::min) / 0.7;
            let journey = seen.first().zip(seen.last()).map_or(0.0, |(&a, &b)| distance(a, b));
            let spread = |points: Vec<Point>| area(&hull(points)).sqrt() / (2.0 * SIZE[1]);
            let cone = spread(cone.iter().map(|&corner| camera.project(corner)).collect());
            open_planes + clear_path + journey / (2.0 * SIZE[0]) + spread(seen) + cone
        };
        // Views nearly along a wall would crowd its labels.
        let azimuths =
            (0..4).flat_map(|quarter| [30, 40, 50, 60].map(|it| it - 90 * (quarter + 1)));
        let cameras = azimuths.flat_map(|azimuth| [24, 16, 30].map(|it| Self::at(azimuth, it)));
        let rated = cameras.map(|camera| (merit(&camera), camera));
        rated.min_by(|a, b| b.0.total_cmp(&a.0)).map_or(Self::at(-60, 24), |(_, camera)| camera)
    }

    fn at(azimuth: i32, elevation: i32) -> Self {
        let [azimuth, elevation] = [azimuth, elevation].map(|it| f64::from(it).to_radians());
        Self { azimuth, elevation, centre: CENTRE, size: SIZE }
    }

    /// The direction from the cube to the viewer.
    pub fn eye(&self) -> Vector {
        let (sin, cos) = self.azimuth.sin_cos();
        [cos * self.elevation.cos(), sin * self.elevation.cos(), self.elevation.sin()]
    }

    pub fn project(&self, [x, y, z]: Vector) -> Point {
        let (sin, cos) = self.azimuth.sin_cos();
        let up = z * self.elevation.cos() - (x * cos + y * sin) * self.elevation.sin();
        [self.centre[0] + self.size[0] * (y * cos - x * sin), self.centre[1] - self.size[1] * up]
    }

    /// Draws the three far walls with their grids, and labels three outer edges.
    pub fn draw_box(&self, svg: &mut Svg, labels: &mut Labels, axes: &[Axis]) {
        let near = self.eye().map(f64::signum);
        let (mut walls, mut grid) = (String::new(), String::new());
        for (wall, near) in near.iter().enumerate() {
            let [first, second] = [(wall + 1) % 3, (wall + 2) % 3];
            let on_wall = |[s, t]: Point| {
                let mut point = [-near; 3];
                (point[first], point[second]) = (s, t);
                self.project(point)
            };
            walls += &Path::polygon([[-1., -1.], [1., -1.], [1., 1.], [-1., 1.]].map(on_wall));
            let ticks = |axis: usize| axes[axis].ticks.iter().map(|(share, _)| 2.0 * share - 1.0);
            grid.extend(ticks(first).map(|s| Path::line([[s, -1.], [s, 1.]].map(on_wall))));
            grid.extend(ticks(second).map(|t| Path::line([[-1., t], [1., t]].map(on_wall))));
        }
        svg.path(&walls, WALL);
        svg.path(&grid, GRID);
        // The two near edges of the floor, and the leftmost upright.
        let edges = [[0.0, near[1], -1.0], [near[0], 0.0, -1.0], [near[1], -near[0], 0.0]];
        for (index, (axis, middle)) in axes.iter().zip(edges).enumerate() {
            let along = |share: f64| {
                let mut point = middle;
                point[index] = 2.0 * share - 1.0;
                self.project(point)
            };
            self.label_edge(svg, labels, axis, &along);
        }
    }

    fn label_edge(
        &self,
        svg: &mut Svg,
        labels: &mut Labels,
        axis: &Axis,
        along: &dyn Fn(f64) -> Point,
    ) {
        let ([x0, y0], [x1, y1], middle) = (along(0.0), along(1.0), along(0.5));
        let length = distance([x0, y0], [x1, y1]);
        let normal = [(y0 - y1) / length, (x1 - x0) / length];
        let away = dot(&normal, &[middle[0] - self.centre[0], middle[1] - self.centre[1]]).signum();
        let out = |[x, y]: Point, by: f64| [x + normal[0] * away * by, y + normal[1] * away * by];
        let depth = |width: f64| normal[0].abs() * width + normal[1].abs() * SMALL;
        let mut ticks = Svg::default();
        for (share, text) in &axis.ticks {
            let place = out(along(*share), 6.0 + depth(text_width(text, SMALL)) / 2.0);
            if labels.claim(place, text) {
                ticks.text(place, text, Anchor::Middle, "");
            }
        }
        svg.styled(TICK_TEXT, &ticks);
        let degrees = if (x1 - x0).abs() < 1e-6 {
            -90.0
        } else {
            ((y1 - y0) / (x1 - x0)).atan().to_degrees()
        };
        svg.turned_text(out(middle, 19.0 + depth(widest(&axis.ticks))), &axis.title, degrees);
    }
}
