//! Looking at the cube, and choosing from where.

use itertools::Itertools;
use serde::Serialize;

use crate::geometry::{Point, Vector, area, distance, dot, hull};

/// Where the cube's centre is drawn, and how many pixels its half side takes across and up.
const CENTRE: Point = [306.0, 196.0];
const SIZE: Point = [144.0, 118.0];

/// A parallel view of the cube with its third axis upright. Angles are in radians.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Camera {
    azimuth: f64,
    elevation: f64,
    pub centre: Point,
    size: Point,
}

impl Camera {
    /// The view that best spreads out the path, opens the cone, and sees no plane edge-on.
    pub fn best(normals: &[Vector], path: &[Vector], cone: &[Vector]) -> Self {
        Self::of_most(|camera| {
            let slants = normals.iter().map(|normal| dot(normal, &camera.eye()).abs());
            // Planes seen full on would all cover one another.
            let covering = slants.clone().sum::<f64>() / normals.len().max(1) as f64;
            let open_planes = slants.fold(0.25, f64::min) / 0.25 - covering;
            let seen: Vec<Point> = path.iter().map(|&point| camera.project(point)).collect();
            let journey = seen.first().zip(seen.last()).map_or(0.0, |(&a, &b)| distance(a, b));
            let spread = |points: Vec<Point>| area(&hull(points)).sqrt() / (2.0 * SIZE[1]);
            let cone = spread(cone.iter().map(|&corner| camera.project(corner)).collect());
            open_planes + camera.clearness(path) + journey / (2.0 * SIZE[0]) + spread(seen) + cone
        })
    }

    /// The view that sees a plane nearly edge-on, so that points fall visibly on either side.
    pub fn along(normal: Vector, points: &[Vector]) -> Self {
        let slant = |camera: &Self| dot(&normal, &camera.eye()).abs();
        Self::of_most(|camera| camera.clearness(points) - 8.0 * (slant(camera) - 0.15).abs())
    }

    /// From 0 if two of the first points hide each other, to 1 if all are well apart.
    fn clearness(&self, points: &[Vector]) -> f64 {
        let pairs = points.iter().take(24).array_combinations().filter(|[a, b]| a != b);
        let shrinkage = pairs.map(|[&a, &b]| {
            distance(self.project(a), self.project(b)) / (distance(a, b) * SIZE[1])
        });
        shrinkage.fold(0.7, f64::min) / 0.7
    }

    fn of_most(merit: impl Fn(&Self) -> f64) -> Self {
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
}
