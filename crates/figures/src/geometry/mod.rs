//! Plane and solid geometry, with no notion of drawing.

pub mod cone;
pub mod contour;

pub type Point = [f64; 2];
pub type Vector = [f64; 3];

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The Euclidean length, safe from overflow and underflow.
pub fn norm(vector: &[f64]) -> f64 {
    let largest = vector.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    if largest == 0.0 {
        return 0.0;
    }
    largest * vector.iter().map(|value| (value / largest).powi(2)).sum::<f64>().sqrt()
}

/// Scales a vector to length 1, unless it is zero.
pub fn unit(mut vector: Vec<f64>) -> Option<Vec<f64>> {
    let length = norm(&vector);
    vector.iter_mut().for_each(|value| *value /= length);
    (length > 0.0).then_some(vector)
}

/// Removes from a vector its component along a unit vector.
pub fn reject(vector: &mut [f64], along: &[f64]) {
    let shared = dot(vector, along);
    vector.iter_mut().zip(along).for_each(|(value, along)| *value -= shared * along);
}

pub fn between<const N: usize>(a: [f64; N], b: [f64; N], share: f64) -> [f64; N] {
    std::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

pub fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// The lowest and highest of some values, ignoring NaN.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let empty = [f64::INFINITY, f64::NEG_INFINITY];
    values.into_iter().fold(empty, |[low, high], value| [low.min(value), high.max(value)])
}

/// Each side of a polygon.
pub fn sides<P: Copy>(polygon: &[P]) -> impl Iterator<Item = (P, P)> + '_ {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The part of a convex polygon where a linear function is positive (Sutherland–Hodgman).
pub fn clip<const N: usize>(
    polygon: &[[f64; N]],
    value: impl Fn([f64; N]) -> f64,
) -> Vec<[f64; N]> {
    let mut kept = Vec::new();
    for (from, to) in sides(polygon) {
        let (here, there) = (value(from), value(to));
        if here > 0.0 {
            kept.push(from);
        }
        if (here > 0.0) != (there > 0.0) {
            kept.push(between(from, to, here / (here - there)));
        }
    }
    kept
}

/// Twice the signed area of a triangle.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The corners of the convex hull, in order.
pub fn hull(mut points: Vec<Point>) -> Vec<Point> {
    // Most of many points lie inside the hull of a few, and need no sorting.
    let inner = chained(points.iter().copied().step_by(points.len().isqrt().max(1)).collect());
    let edges = Vec::from_iter(sides(&inner));
    points.retain(|&point| !edges.iter().all(|&(a, b)| turn(a, b, point) > 0.0));
    chained(points)
}

/// The same by Andrew's monotone chain.
fn chained(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

pub fn area(polygon: &[Point]) -> f64 {
    sides(polygon).map(|(a, b)| turn([0.0; 2], a, b)).sum::<f64>().abs() / 2.0
}

/// A line with the points dropped that move it by less than `tolerance` (Douglas–Peucker).
pub fn simplify(line: &[Point], tolerance: f64) -> Vec<Point> {
    let [first, inner @ .., last] = line else { return line.to_vec() };
    let length = distance(*first, *last);
    let offset = |point: Point| {
        if length > 0.0 {
            turn(*first, *last, point).abs() / length
        } else {
            distance(*first, point)
        }
    };
    let farthest = (0..inner.len()).max_by(|&a, &b| offset(inner[a]).total_cmp(&offset(inner[b])));
    match farthest.filter(|&at| offset(inner[at]) > tolerance) {
        None => vec![*first, *last],
        Some(at) => {
            let mut kept = simplify(&line[..=at + 1], tolerance);
            kept.pop();
            kept.extend(simplify(&line[at + 1..], tolerance));
            kept
        }
    }
}

/// An upright rectangle in a picture, whose y grows downwards.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn around([x, y]: Point, width: f64, height: f64) -> Self {
        let (across, down) = (width / 2.0, height / 2.0);
        Self { left: x - across, top: y - down, right: x + across, bottom: y + down }
    }

    pub fn corners(self) -> [Point; 4] {
        let Self { left, top, right, bottom } = self;
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }

    pub fn holds(self, [x, y]: Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.left < other.right && other.left < self.right)
            && (self.top < other.bottom && other.top < self.bottom)
    }

    /// Whether some points all lie on one of the sides.
    pub fn has_on_a_side(self, points: &[Point]) -> bool {
        let sides = [(0, self.left), (0, self.right), (1, self.top), (1, self.bottom)];
        sides.iter().any(|&(axis, side)| points.iter().all(|it| (it[axis] - side).abs() < 1e-6))
    }

    /// The stretches of a region's outline that do not run along the sides.
    pub fn inner_edges(self, outline: &[Point]) -> Vec<Vec<Point>> {
        let mut edges: Vec<Vec<Point>> = Vec::new();
        for (from, to) in sides(outline).filter(|&(from, to)| !self.has_on_a_side(&[from, to])) {
            match edges.last_mut() {
                Some(edge) if edge.last() == Some(&from) => edge.push(to),
                _ => edges.push(vec![from, to]),
            }
        }
        edges
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: Rect = Rect { left: 0.0, top: 0.0, right: 4.0, bottom: 4.0 };

    fn line_of(value: impl Fn(Point) -> f64) -> Vec<Vec<Point>> {
        SQUARE.inner_edges(&clip(&SQUARE.corners(), value))
    }

    #[test]
    fn upright_level_and_diagonal_lines_span_the_frame() {
        assert_eq!(line_of(|[x, _]| x - 1.0), [[[1.0, 4.0], [1.0, 0.0]]]);
        assert_eq!(line_of(|[_, y]| 3.0 - y), [[[4.0, 3.0], [0.0, 3.0]]]);
        assert_eq!(line_of(|[x, y]| x - y), [[[4.0, 4.0], [0.0, 0.0]]]);
    }

    #[test]
    fn zero_weights_and_distant_lines_draw_nothing() {
        assert!(line_of(|_| 0.0).is_empty());
        assert!(line_of(|_| 1.0).is_empty());
        assert!(line_of(|[x, _]| x - 9.0).is_empty());
    }

    #[test]
    fn a_hull_has_no_inner_or_collinear_corners() {
        let grid = (0..25).map(|at| [f64::from(at % 5), f64::from(at / 5)]).collect();
        assert_eq!(hull(grid), SQUARE.corners());
        assert_eq!(hull(vec![[0.0, 0.0], [2.0, 2.0], [1.0, 1.0]]), [[0.0, 0.0], [2.0, 2.0]]);
        assert_eq!(hull(vec![[1.0, 1.0]; 3]), [[1.0, 1.0]]);
    }

    #[test]
    fn dropping_inner_points_changes_no_hull() {
        for many in [0, 1, 2, 3, 10, 5000] {
            let point = |at: i32| [f64::from(at).sin(), f64::from(at * at).cos()];
            let points = Vec::from_iter((0..many).map(point));
            assert_eq!(hull(points.clone()), chained(points));
        }
    }

    #[test]
    fn simplifying_keeps_the_corners() {
        let line = [[0.0, 0.0], [1.0, 0.01], [2.0, 0.0], [2.0, 1.0], [2.0, 2.0]];
        assert_eq!(simplify(&line, 0.1), [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0]]);
    }
}
