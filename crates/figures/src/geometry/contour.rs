//! The outline of the region where a curved function is positive, by marching squares.

use std::collections::BTreeMap;

use super::{Point, Rect, between, simplify};

/// A node of the grid, by column and row.
type Node = [usize; 2];

/// Evenly spaced places that cover a frame, at which a function is sampled.
pub struct Grid {
    frame: Rect,
    /// About how wide a cell is.
    cell: f64,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

impl Grid {
    pub fn new(frame: Rect, cell: f64) -> Self {
        let spaced = |low: f64, high: f64| {
            let cells = ((high - low) / cell).ceil();
            (0..=cells as usize).map(|at| low + (high - low) * at as f64 / cells).collect()
        };
        Self {
            frame,
            cell,
            xs: spaced(frame.left, frame.right),
            ys: spaced(frame.top, frame.bottom),
        }
    }

    pub fn places(&self) -> Vec<Point> {
        self.xs.iter().flat_map(|&x| self.ys.iter().map(move |&y| [x, y])).collect()
    }
}

/// Closed outlines, to be filled by the even-odd rule, from a value for each of a grid's places.
pub fn outlines(Grid { frame, cell, xs, ys }: &Grid, given: &[f64]) -> Vec<Vec<Point>> {
    // The outermost nodes are doubled and the copies count as outside, which closes each outline
    // along the frame.
    let mut values = vec![vec![0.0; ys.len() + 2]; xs.len() + 2];
    for (column, given) in values[1..].iter_mut().zip(given.chunks(ys.len())) {
        column[1..=ys.len()].copy_from_slice(given);
    }
    let place =
        |[column, row]: Node| [xs[column.clamp(1, xs.len()) - 1], ys[row.clamp(1, ys.len()) - 1]];
    let at = |[column, row]: Node| values[column][row];
    let inside = |node: Node| at(node) > 0.0;

    // Each crossing of a cell's side, named by its inner and outer node, leads to the next.
    let mut next: BTreeMap<[Node; 2], [Node; 2]> = BTreeMap::new();
    for column in 0..=xs.len() {
        for row in 0..=ys.len() {
            let corners =
                [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]];
            let corner = |index: usize| corners[index % 4];
            for exit in (0..4).filter(|&side| inside(corner(side)) && !inside(corner(side + 1))) {
                if let Some(entry) = (exit + 2..=exit + 4).find(|&index| inside(corner(index))) {
                    next.insert(
                        [corner(exit), corner(exit + 1)],
                        [corner(entry), corner(entry - 1)],
                    );
                }
            }
        }
    }

    let crossing = |[inner, outer]: [Node; 2]| {
        between(place(inner), place(outer), at(inner) / (at(inner) - at(outer)))
    };
    let mut outlines = Vec::new();
    while let Some((start, mut side)) = next.pop_first() {
        let mut outline = vec![crossing(start), crossing(side)];
        while let Some(following) = next.remove(&side) {
            outline.push(crossing(following));
            side = following;
        }
        outlines.push(simplify_inside(*frame, &outline, cell / 40.0));
    }
    outlines
}

/// Simplifies an outline, but keeps the points at which it meets and leaves the frame.
fn simplify_inside(frame: Rect, outline: &[Point], tolerance: f64) -> Vec<Point> {
    let on_frame = |[x, y]: Point| {
        [x - frame.left, x - frame.right, y - frame.top, y - frame.bottom]
            .iter()
            .any(|gap| gap.abs() < 1e-6)
    };
    let stretches = outline.chunk_by(|a, b| on_frame(*a) == on_frame(*b));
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
        outlines(&grid, &Vec::from_iter(grid.places().into_iter().map(value)))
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
