//! Figures in three dimensions: shapes in the cube [−1, 1]³, which a page can turn.

mod camera;
mod scene;
mod walls;

use serde_json::json;

use crate::draw::{AROUND, Drawing, Labels, Scale, WIDTH, shorten_apart};
use crate::geometry::{Rect, Vector};
pub use camera::Camera;
pub use scene::{Label, Scene, Shape, Stroke};
use walls::{Axis, Walls};

/// Where in the cube some values lie.
pub fn cubed(scales: &[Scale; 3], values: Vector) -> Vector {
    std::array::from_fn(|axis| 2.0 * scales[axis].share(values[axis]) - 1.0)
}

/// Draws a scene within the cube's walls and axes.
pub fn draw(
    mut drawing: Drawing,
    scene: &Scene,
    camera: Camera,
    titles: &[String],
    scales: &[Scale; 3],
) -> Drawing {
    let titles = shorten_apart(titles, 240.0);
    let axes = [0, 1, 2].map(|axis| Axis::new(&titles[axis], scales[axis]));
    let whole = Rect { left: 0.0, top: 0.0, right: WIDTH, bottom: drawing.height };
    let mut labels = Labels::within(whole);
    Walls::seen_from(camera.eye(), &axes).draw(&mut drawing.ground, &mut labels, &camera, &axes);
    scene.draw(&mut drawing, &mut labels, &|point| camera.project(point));

    // A page can be turned to look from any quarter, and its script picks that quarter's walls.
    let eyes = [[1., 1., 1.], [-1., 1., 1.], [1., -1., 1.], [-1., -1., 1.]];
    let walls = eyes.map(|eye| Walls::seen_from(eye, &axes));
    let solid = json!({
        "camera": camera, "axes": axes, "walls": walls, "scene": scene, "directions": AROUND
    });
    Drawing { script: Some(json!({ "solid": solid })), ..drawing }
}
