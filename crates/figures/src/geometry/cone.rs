//! Planes in the cube [−1, 1]³, and the solid that they bound.

use super::{Vector, between, clip, distance, dot, extent, norm, sides};

/// Points nearer to a plane than this lie in it.
const FLAT: f64 = 1e-9;

/// The points where `normal · p + offset` is 0; the normal has length 1.
#[derive(Debug, Clone, Copy)]
pub struct Plane {
    pub normal: Vector,
    pub offset: f64,
}

impl Plane {
    pub fn new(normal: Vector, offset: f64) -> Option<Self> {
        let length = norm(&normal);
        (length > 0.0)
            .then(|| Self { normal: normal.map(|it| it / length), offset: offset / length })
    }

    /// The signed distance to a point.
    pub fn value(&self, point: Vector) -> f64 {
        dot(&self.normal, &point) + self.offset
    }

    /// The six sides of the cube, facing inwards.
    pub fn walls() -> impl Iterator<Item = Self> {
        (0..6).map(|wall| {
            let mut normal = [0.0; 3];
            normal[wall / 2] = if wall % 2 == 0 { 1.0 } else { -1.0 };
            Self { normal, offset: 1.0 }
        })
    }

    /// The polygon in which the plane meets the cube.
    pub fn section(&self) -> Vec<Vector> {
        let least = (0..3).min_by(|&a, &b| self.normal[a].abs().total_cmp(&self.normal[b].abs()));
        let u = cross(self.normal, std::array::from_fn(|axis| f64::from(Some(axis) == least)));
        let v = cross(self.normal, u);
        let square = [[4.0, 4.0], [-4.0, 4.0], [-4.0, -4.0], [4.0, -4.0]].map(|[s, t]| {
            std::array::from_fn(|axis| s * u[axis] + t * v[axis] - self.offset * self.normal[axis])
        });
        Self::walls().fold(square.to_vec(), |kept, wall| clip(&kept, |at| wall.value(at) + FLAT))
    }
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// One side of a [`Cone`].
#[derive(Debug, Clone)]
pub struct Face {
    pub plane: Plane,
    pub corners: Vec<Vector>,
    /// The sample whose plane this is; none for a side of the cube.
    pub row: Option<usize>,
}

impl Face {
    pub fn area(&self) -> f64 {
        let twice = sides(&self.corners).map(|(a, b)| dot(&cross(a, b), &self.plane.normal));
        twice.sum::<f64>().abs() / 2.0
    }
}

/// The part of the cube on the positive side of every plane given so far.
#[derive(Debug, Clone)]
pub struct Cone {
    pub faces: Vec<Face>,
}

impl Cone {
    pub fn cube() -> Self {
        let face = |plane: Plane| Face { plane, corners: plane.section(), row: None };
        Self { faces: Plane::walls().map(face).collect() }
    }

    pub fn cut(&mut self, plane: Plane, row: usize) {
        let corners = self.faces.iter().flat_map(|face| &face.corners);
        let [low, high] = extent(corners.map(|&corner| plane.value(corner)));
        if low > -4.0 * FLAT {
            return;
        }
        if high < 100.0 * FLAT {
            // What is left is flat, and its faces would no longer bound it.
            return self.faces.clear();
        }
        let within = |kept: Vec<Vector>, face: &Face| clip(&kept, |at| face.plane.value(at) + FLAT);
        let corners = self.faces.iter().fold(plane.section(), within);
        for face in &mut self.faces {
            face.corners = clip(&face.corners, |at| plane.value(at));
        }
        self.faces.push(Face { plane, corners, row: Some(row) });
        for face in &mut self.faces {
            face.corners.dedup_by(|a, b| distance(*a, *b) < FLAT);
        }
        self.faces.retain(|face| face.corners.len() > 2);
    }

    pub fn volume(&self) -> f64 {
        let inner =
            centre(&self.faces.iter().map(|face| centre(&face.corners)).collect::<Vec<_>>());
        self.faces.iter().map(|face| face.area() * face.plane.value(inner) / 3.0).sum()
    }
}

/// The mean of some points.
fn centre(points: &[Vector]) -> Vector {
    let places = points.iter().zip(1..);
    places.fold([0.0; 3], |mean, (&point, place)| between(mean, point, 1.0 / f64::from(place)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn three_planes_cut_out_an_octant_and_a_spare_plane_bounds_nothing() {
        let mut cone = Cone::cube();
        let normals = [[1., 1., 1.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [2., 0., 0.]];
        for (row, normal) in normals.into_iter().enumerate() {
            cone.cut(Plane::new(normal, 0.0).unwrap(), row);
        }
        assert!((cone.volume() - 1.0).abs() < 1e-6);
        let bounding = cone.faces.iter().filter(|face| face.area() > 1e-6);
        assert_eq!(bounding.filter_map(|face| face.row).collect::<Vec<_>>(), [1, 2, 3]);
    }

    #[test]
    fn the_planes_of_xor_leave_nothing() {
        let mut cone = Cone::cube();
        for normal in [[1., 0., 0.], [1., 1., 1.], [-1., -1., 0.], [-1., 0., -1.]] {
            cone.cut(Plane::new(normal, 0.0).unwrap(), 0);
        }
        assert!(cone.volume().abs() < 1e-8);
    }

    fn vector() -> impl Strategy<Value = Vector> {
        prop::array::uniform3(-1.0..1.0f64)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_corner_of_the_cone_passes_every_plane(
            normals in prop::collection::vec(vector(), 1..9),
        ) {
            let planes: Vec<Plane> = normals.iter().flat_map(|&n| Plane::new(n, 0.0)).collect();
            let mut cone = Cone::cube();
            planes.iter().for_each(|&plane| cone.cut(plane, 0));
            for corner in cone.faces.iter().flat_map(|face| &face.corners) {
                prop_assert!(planes.iter().all(|plane| plane.value(*corner) > -1e-6));
            }
        }
    }
}
