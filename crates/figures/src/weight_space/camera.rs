//! Looking at the cube, and choosing from where.

use serde::Serialize;

use crate::geometry::{Point, Vector, area, distance, dot, hull};

/// Where the cube's centre is drawn, and how many pixels its half side takes across and up.
const CENTRE: Point = [296.0, 200.0];
const SIZE: Point = [150.0, 122.0];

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
}
