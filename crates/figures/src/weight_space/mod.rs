//! Weight space: a plane for each sample, the solution cone, and the path of the weights.

mod path;
mod planes;
mod space;

use rosenblatt_text::Lang;

use crate::Figures;
use crate::draw::{Axes, Drawing, Labels};
use crate::figures::Step;
use crate::geometry::Vector;
use crate::solid::{self, Camera, Scene};
use space::Space;

struct Plot<'a> {
    figures: &'a Figures<'a>,
    /// The steps of the first part.
    steps: &'a [Step<'a>],
    space: Space<'a>,
    lang: Lang,
    scene: Scene,
    drawing: Drawing,
}

pub fn draw(figures: &Figures, all_steps: &[Step]) -> Drawing {
    let steps = &all_steps[..all_steps.partition_point(|step| step.update.part == 0)];
    let (space, lang) = (Space::of(figures, steps), figures.lang);
    let (scene, drawing) = (Scene::default(), Drawing::new(Axes::HEIGHT, lang));
    let mut plot = Plot { figures, steps, space, lang, scene, drawing };
    let cone = plot.cone();
    let planes = plot.choose_planes(cone.as_ref());
    plot.add_planes(&planes);
    plot.drawing.caption.append(&mut plot.space.notes);
    plot.add_cone(cone.as_ref());
    plot.add_path();
    plot.add_returned();
    plot.add_layers(all_steps.len());

    let Plot { space, scene, mut drawing, .. } = plot;
    drawing.caption.extend(figures.first_ending());
    drawing.caption.extend(figures.range_note());
    drawing.caption.extend(figures.thinning_note(steps));
    if space.is_flat() {
        let axes = Axes::filling(space.scales[0], space.scales[1]);
        axes.draw_titled(&mut drawing.ground, &space.titles);
        let project = |[x, y, _]: Vector| [axes.across((x + 1.0) / 2.0), axes.up((y + 1.0) / 2.0)];
        scene.draw(&mut drawing, &mut Labels::within(axes.frame), &project);
        return drawing;
    }
    let faces = cone.iter().flat_map(|cone| &cone.faces);
    let corners: Vec<Vector> = faces.flat_map(|face| face.corners.clone()).collect();
    let normals: Vec<Vector> = planes.iter().map(|(_, plane)| plane.normal).collect();
    let camera = Camera::best(&normals, &space.path, &corners);
    solid::draw(drawing, &scene, camera, &space.titles, &space.scales)
}
