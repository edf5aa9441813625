//! Two classes of three features: the samples in a box, and the boundary as a plane.

use itertools::Itertools;

use super::lines::{margin_look, returned_look};
use super::marks::shared_point;
use super::moving_boundary;
use crate::Figures;
use crate::draw::style::{self, BLUE, GREY, INK};
use crate::draw::{Axes, Drawing, Layer, Scale, Span, merged};
use crate::figures::Step;
use crate::geometry::cone::Plane;
use crate::geometry::{Vector, dot, extent};
use crate::solid::{self, Camera, Label, Scene, Shape, Stroke, cubed};

/// Where a sample's label may lie from it, so that one is clear from any viewpoint.
const BESIDE: [Vector; 4] = [[0., 0., 0.15], [0., 0., -0.15], [0.12, 0.12, 0.], [0.12, -0.12, 0.]];

pub fn draw(figures: &Figures, steps: &[Step]) -> Drawing {
    let (samples, lang) = (&figures.samples, figures.lang);
    let values = |row: usize| [0, 1, 2].map(|column| samples.matrix().row(row).get(column));
    let rows = || 0..samples.rows();
    let spare = if samples.rows() <= 20 { 0.2 } else { 0.04 };
    let scales =
        [0, 1, 2].map(|axis| Scale::around(extent(rows().map(|it| values(it)[axis])), spare));
    let place = |row: usize| cubed(&scales, values(row));
    let plane = |weights: &[f64], level: f64| {
        let (bias, slopes) = weights.split_at(figures.options.bias.into());
        let normal = [0, 1, 2].map(|at| slopes[at] * (scales[at].high - scales[at].low) / 2.0);
        let at_centre = bias.iter().sum::<f64>() + dot(slopes, &scales.map(|it| it.value(0.5)));
        Plane::new(normal, at_centre - level)
    };
    let section = |weights: &[f64], level: f64| {
        let corners = plane(weights, level).map(|it| it.section()).filter(|it| !it.is_empty());
        Vec::from_iter(corners.map(Stroke::polygon))
    };
    let marks = |rows: &[usize], shape: &str| {
        Vec::from_iter(rows.iter().map(|&row| Stroke::mark(place(row), shape)))
    };

    let returned = &figures.model.weights()[0];
    let numbered = figures.numbered_rows();
    let normal = plane(returned, 0.0).map_or([0.0; 3], |plane| plane.normal);
    let camera = Camera::along(normal, &numbered.iter().map(|&row| place(row)).collect_vec());
    let (mut drawing, mut scene) = (Drawing::new(Axes::HEIGHT, lang), Scene::default());
    drawing.caption.extend(figures.ending());

    // A line down to the floor shows how deep in the box a sample lies.
    let plumb = |[x, y, z]: Vector| Stroke::line([[x, y, z], [x, y, -1.0]]);
    let plumbs = numbered.iter().map(|&row| plumb(place(row)));
    scene.ground.push(Shape::new(&style::dashed(GREY, 0.7), plumbs));
    for (rows, shape, style) in figures.sample_marks(&mut drawing, |it| camera.project(place(it))) {
        scene.ground.push(Shape::new(&style, marks(&rows, &shape)));
    }
    for (point, text) in merged(numbered.iter().map(|&row| (place(row), figures.y_symbol(row)))) {
        let places = BESIDE.map(|offset| std::array::from_fn(|axis| point[axis] + offset[axis]));
        scene.ground_labels.push(Label { text, colour: INK, places: places.into() });
    }
    if let Some(witness) = figures.drawn_witness()
        && let Some(star) = figures.explain_witness(&mut drawing, figures.options.bias)
    {
        let shared = shared_point(witness, place);
        let spokes = witness.rows.iter().map(|&row| Stroke::line([place(row), shared]));
        scene.ground.push(Shape::new(&style::line(INK, 0.7), spokes));
        scene.ground.push(Shape::new(&star, [Stroke::mark(shared, style::STAR)]));
    }
    if let Some(pinned) = &figures.pinned {
        let cut = section(&pinned.model.weights()[0], 0.0);
        if !cut.is_empty() {
            drawing.key_pinned();
        }
        scene.ground.push(Shape::new(style::PINNED, cut));
    }

    let (stroke, label) = returned_look(figures);
    let is_solvers = figures.run.parts[0].source.is_solvers();
    let tint = style::tint(if is_solvers { INK } else { style::RED }, 0.1);
    scene.run.extend([&tint, &stroke].map(|style| Shape::new(style, section(returned, 0.0))));
    drawing.key(style::DASH, &stroke, label);
    let margin = figures.options.margin;
    if margin > 0.0 {
        let sides = [margin, -margin].map(|level| section(returned, level)).concat();
        let (stroke, label) = margin_look(margin);
        scene.run.push(Shape::new(&stroke, sides));
        drawing.key(style::DASH, &stroke, &label);
    }
    if section(returned, 0.0).is_empty() {
        drawing.tell([
            "The returned weights draw no plane inside the box.",
            "返回的权向量在图框内没有分界面。",
        ]);
    }
    if steps.len() > 1 {
        drawing.tell([
            "Earlier planes would hide the samples; a replay shows them in turn.",
            "此前的分界面会遮住样本，故未画出；可在回放中逐个查看。",
        ]);
    }

    let planes = steps.iter().map(|step| section(&step.update.weights, 0.0));
    let styles = [style::patch(BLUE, 0.12, BLUE, 2.2), style::dashed(BLUE, 1.1)];
    let planes = moving_boundary(figures, &mut drawing, styles, planes);
    let rings = steps.iter().map(|step| marks(figures.singled_out(step.update), style::RING));
    scene.layers = vec![planes, Layer::new(style::MISTAKE, Span::Now, rings)];
    solid::draw(drawing, &scene, camera, &[0, 1, 2].map(|it| figures.names.feature(it)), &scales)
}
