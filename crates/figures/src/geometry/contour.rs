//! The outline of the region where a curved function is positive.

use contour::ContourBuilder;

use super::{Point, Rect, simplify};

/// Evenly spaced places that cover a frame, at which a function is sampled.
pub struct Grid {
    frame: Rect,
    /// How many cells lie across and down, and the width and height of one.
    cells: [usize; 2],
    cell: Point,
}

impl Grid {
    pub fn new(frame: Rect, widest_cell: f64) -> Self {
        let size = [frame.width(), frame.height()];
        let cells = size.map(|side| (side / widest_cell).ceil() as usize);
        Self { frame, cells, cell: [0, 1].map(|axis| size[axis] / cells[axis] as f64) }
    }

    pub fn places(&self) -> impl Iterator<Item = Point> {
        let &Self { frame, cells: [across, down], cell: [width, height] } = self;
        let place = move |x: usize, y: usize| {
            [frame.left + x as f64 * width, frame.top + y as f64 * height]
        };
        (0..=down).flat_map(move |y| (0..=across).map(move |x| place(x, y)))
    }

    /// Closed outlines, to be filled by the even-odd rule, from a value for each place.
    pub fn outlines(&self, values: &[f64]) -> Vec<Vec<Point>> {
        let &Self { frame, cells: [across, down], cell: [width, height] } = self;
        // The library takes each value as a pixel, so its outlines reach half a cell too far.
        let place = |x: f64, y: f64| {
            let (x, y) = ((x - 0.5).clamp(0.0, across as f64), (y - 0.5).clamp(0.0, down as f64));
            [frame.left + x * width, frame.top + y * height]
        };
        let lines =
            ContourBuilder::new(across + 1, down + 1, true).lines(values, &[f64::MIN_POSITIVE]);
        let rings = lines.iter().flatten().flat_map(|line| line.geometry());
        let rings = rings.map(|ring| Vec::from_iter(ring.coords().map(|it| place(it.x, it.y))));
        rings.map(|ring| simplify_inside(frame, &ring, width / 40.0)).collect()
    }
}

/// Simplifies an outline, but keeps the points at which it meets and leaves the frame.
fn simplify_inside(frame: Rect, outline: &[Point], tolerance: f64) -> Vec<Point> {
    let stretches =
        outline.chunk_by(|a, b| frame.has_on_a_side(&[*a]) == frame.has_on_a_side(&[*b]));
    let mut kept: Vec<Point> = stretches.flat_map(|line| simplify(line, tolerance)).collect();
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{area, distance};

    const FRAME: Rect = Rect { left: 0.0, top: 0.0, right: 100.0, bottom: 80.0 };

    fn traced(value: impl Fn(Point) -> f64) -> Vec<Vec<Point>> {
        let grid = Grid::new(FRAME, 2.0);
        grid.outlines(&Vec::from_iter(grid.places().map(value)))
    }

    #[test]
    fn a_circle_is_one_outline_on_the_circle() {
        let found = traced(|point| 900.0 - distance(point, [50.0, 40.0]).powi(2));
        assert_eq!(found.len(), 1);
        assert!(found[0].iter().all(|&point| (distance(point, [50.0, 40.0]) - 30.0).abs() < 0.05));
        assert!((area(&found[0]) / (900.0 * std::f64::consts::PI) - 1.0).abs() < 0.01);
    }

    #[test]
    fn a_hyperbola_has_two_branches_and_no_edge_along_the_frame() {
        let value = |[x, y]: Point| (x - 50.0) * (y - 40.0) - 100.0;
        let found = traced(value);
        assert_eq!(found.len(), 2);
        let edges = found.iter().flat_map(|outline| FRAME.inner_edges(outline));
        assert!(edges.flatten().all(|point| value(point).abs() < 1e-6));
    }

    #[test]
    fn a_constant_fills_the_frame_or_nothing() {
        assert_eq!(area(&traced(|_| 1.0)[0]), 8000.0);
        assert!(traced(|_| 0.0).is_empty());
    }
}
