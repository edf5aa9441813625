//! Weight space: a plane for each sample, the solution cone, and the path of the weights.

mod camera;
mod scene;
mod space;

use rosenblatt::{Outcome, Source, Witness};
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::{count, short, typeset};
use rosenblatt_text::{Lang, say};
use serde_json::json;

use crate::Recording;
use crate::draw::axes::Axes;
use crate::draw::labels::{Labels, merged};
use crate::draw::style::{self, INK, RED, class_colour, class_dashes};
use crate::draw::svg::shorten;
use crate::draw::{Drawing, Layer, Span, WIDTH};
use crate::geometry::cone::{Cone, Plane, pieces};
use crate::geometry::{Rect, Vector, between, distance, sides};
use crate::record::Step;
use camera::{Axis, Camera};
use scene::{Label, Scene, Stroke};
use space::Space;

/// More translucent planes than this cannot be told apart.
const MOST_PLANES: usize = 8;
/// How many are chosen when there are more.
const CHOSEN_PLANES: usize = 6;
/// Up to this many points of the path are all numbered.
const NUMBERED: usize = 24;
const GOLD: &str = "#fcc419";
const DARK_GOLD: &str = "#a67c00";

struct Plot<'a> {
    recording: &'a Recording<'a>,
    steps: &'a [Step<'a>],
    space: Space<'a>,
    lang: Lang,
    scene: Scene,
    drawing: Drawing,
}

pub fn draw(recording: &Recording, steps: &[Step], lang: Lang) -> Drawing {
    let own = &steps[..steps.partition_point(|step| step.part == 0)];
    let space = Space::of(recording, own, lang);
    let mut drawing = Drawing::new(WIDTH, camera::HEIGHT);
    drawing.caption.clone_from(&space.notes);
    let mut plot = Plot { recording, steps: own, space, lang, scene: Scene::default(), drawing };
    let cone = plot.cone();
    let planes = plot.choose_planes(cone.as_ref());
    plot.add_planes(&planes);
    plot.add_cone(cone.as_ref());
    plot.add_path();
    plot.add_returned();
    plot.add_layers(steps.len());

    let Plot { space, scene, mut drawing, .. } = plot;
    drawing.caption.push(recording.ending(0, lang));
    drawing.caption.extend(recording.range_note(lang));
    drawing.caption.extend(recording.thinning_note(own, lang));
    if space.is_flat() {
        let axes = Axes::filling(space.scales[0], space.scales[1]);
        axes.draw_titled(&mut drawing.ground, [&space.titles[0], &space.titles[1]]);
        let Rect { left, top, right, bottom } = axes.frame;
        let project = |[x, y, _]: Vector| {
            [left + (x + 1.0) / 2.0 * (right - left), bottom - (y + 1.0) / 2.0 * (bottom - top)]
        };
        scene.draw(&mut drawing, &mut Labels::within(axes.frame), [0.0, 0.0, 1.0], &project);
    } else {
        let faces = cone.iter().flat_map(|cone| &cone.faces);
        let corners: Vec<Vector> = faces.flat_map(|face| face.corners.clone()).collect();
        let camera = Camera::best(&scene.normals, &space.path, &corners);
        let axes = space.titles.iter().zip(space.scales).map(|(title, scale)| Axis {
            title: shorten(title, style::TEXT, 200.0),
            ticks: scale.labels(6),
        });
        let axes: Vec<Axis> = axes.collect();
        let mut labels =
            Labels::within(Rect { left: 0.0, top: 0.0, right: WIDTH, bottom: camera::HEIGHT });
        camera.draw_box(&mut drawing.ground, &mut labels, &axes);
        scene.draw(&mut drawing, &mut labels, camera.eye(), &|point| camera.project(point));
        let solid = json!({ "camera": camera, "axes": axes, "scene": scene });
        drawing.script = Some(json!({ "solid": solid }));
    }
    drawing
}

impl Plot<'_> {
    fn planes(&self) -> impl Iterator<Item = (usize, Plane)> + '_ {
        (0..self.recording.samples.rows()).filter_map(|row| Some((row, self.space.plane(row)?)))
    }

    /// The proof that the line being drawn has no solution.
    fn witness(&self) -> Option<&Witness> {
        self.recording.run.parts[0]
            .witness
            .as_ref()
            .filter(|_| self.recording.scheme != Scheme::Scores)
    }

    /// The part of the solution cone that lies in the box, if there is any to see.
    fn cone(&self) -> Option<Cone> {
        if self.witness().is_some() {
            return None;
        }
        let mut cone = Cone::cube();
        self.planes().for_each(|(row, plane)| cone.cut(plane, row));
        (cone.volume() > 1e-7).then_some(cone)
    }

    /// Every plane if they are few, and otherwise those that matter most.
    fn choose_planes(&mut self, cone: Option<&Cone>) -> Vec<(usize, Plane)> {
        let (lang, margin) = (self.lang, typeset(&short(self.recording.options.margin)));
        self.drawing.caption.insert(
            0,
            match self.space.is_flat() {
                true => say!(
                    lang,
                    "Each augmented sample y gives the line a·y = {margin}.",
                    "每个增广样本 y 对应直线 a·y = {margin}。"
                ),
                false => say!(
                    lang,
                    "Each augmented sample y gives the plane a·y = {margin}.",
                    "每个增广样本 y 对应平面 a·y = {margin}。"
                ),
            },
        );
        let few: Vec<(usize, Plane)> = self.planes().take(MOST_PLANES + 1).collect();
        if few.len() <= MOST_PLANES {
            return few;
        }
        let (rows, which): (Vec<usize>, _) = match (cone, self.witness()) {
            (Some(cone), _) => {
                let mut faces: Vec<_> =
                    cone.faces.iter().filter(|face| face.area() > 1e-7).collect();
                faces.sort_by(|a, b| b.area().total_cmp(&a.area()));
                let rows = faces.iter().filter_map(|face| face.row).collect();
                (rows, lang.pick("that bound the solution cone", "围成解区的"))
            }
            (None, Some(witness)) => {
                (witness.rows.clone(), lang.pick("of the witness", "作为证据的"))
            }
            (None, None) => {
                let rows = self.steps.iter().rev().flat_map(|step| step.frame.rows);
                (
                    rows.map(|&row| row as usize).collect(),
                    lang.pick("that were last mistaken", "最近被错分的"),
                )
            }
        };
        let mut chosen: Vec<(usize, Plane)> = Vec::new();
        for row in rows {
            if chosen.len() < CHOSEN_PLANES && chosen.iter().all(|&(known, _)| known != row) {
                chosen.extend(self.space.plane(row).map(|plane| (row, plane)));
            }
        }
        let (drawn, all) = (chosen.len(), count(self.recording.samples.rows() as u64));
        self.drawing.caption.insert(
            1,
            say!(
                lang,
                "Of the {all} samples, only {drawn} {which} are drawn.",
                "{all} 个样本中只画出{which} {drawn} 个。"
            ),
        );
        chosen
    }

    /// What is drawn of a polygon: itself, or in a flat figure its edge on the cube's top.
    fn outline(&self, corners: Vec<Vector>) -> Stroke {
        match self.space.is_flat() {
            true => Stroke(corners.into_iter().filter(|corner| corner[2] > 0.0).collect(), ""),
            false => Stroke(corners, "z"),
        }
    }

    fn add_planes(&mut self, chosen: &[(usize, Plane)]) {
        let (recording, flat) = (self.recording, self.space.is_flat());
        let side_of = |row: usize| usize::from(recording.samples.labels()[row] != 0);
        let opacity = if chosen.len() > 4 { 0.045 } else { 0.1 };
        let width = if flat { 1.5 } else { 0.9 };
        let edge = |side: usize| style::line(class_colour(side), width) + class_dashes(side);
        let planes: Vec<Plane> = chosen.iter().map(|&(_, plane)| plane).collect();
        for (index, &(row, plane)) in chosen.iter().enumerate() {
            let colour = class_colour(side_of(row));
            let outline = self.outline(plane.section());
            let mut edges: Vec<(Vector, Vector)> = sides(&outline.0).collect();
            let prominence = |&(a, b): &(Vector, Vector)| a[2] + b[2] + distance(a, b);
            edges.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
            let along =
                |&(a, b): &(Vector, Vector)| [0.1, 0.9, 0.3, 0.7, 0.5].map(|it| between(a, b, it));
            let places = edges.iter().take(2).flat_map(along).collect();
            self.scene.edge_labels.push(Label { text: recording.y_symbol(row), colour, places });
            self.scene.add_edges(&edge(side_of(row)), vec![outline]);
            if !flat {
                self.scene.normals.push(plane.normal);
                for (corners, sides) in pieces(plane, &planes[..index]) {
                    self.scene.add_piece(&style::tint(colour, opacity), corners, sides);
                }
            }
        }
        for side in (0..2).filter(|&side| chosen.iter().any(|&(row, _)| side_of(row) == side)) {
            let label = match (recording.scheme, side) {
                (Scheme::Rest, 1) => say!(self.lang, "The rest", "其余各类"),
                _ => recording.class_key(side, self.lang),
            };
            if flat {
                self.drawing.key_line(&edge(side), label);
            } else {
                let colour = class_colour(side);
                self.drawing.key_area(
                    &(style::patch(colour, 0.15, colour, width) + class_dashes(side)),
                    label,
                );
            }
        }
    }

    fn add_cone(&mut self, cone: Option<&Cone>) {
        let lang = self.lang;
        let Some(cone) = cone else {
            let note = match self.recording.run.parts[0].outcome {
                _ if self.witness().is_some() => lang.pick(
                    "No point is on the positive side of them all, so there is no solution cone.",
                    "不存在位于所有平面正侧的点，因此没有解区。",
                ),
                Outcome::Separated if self.space.returned.is_some() => {
                    lang.pick("The solution cone is too thin to see.", "解区太窄，图中无法显示。")
                }
                _ => {
                    lang.pick("No solution cone can be seen in this range.", "此范围内看不到解区。")
                }
            };
            self.drawing.caption.push(note.into());
            return;
        };
        let flat = self.space.is_flat();
        let fill = style::patch(GOLD, if flat { 0.4 } else { 0.27 }, DARK_GOLD, 1.1);
        for face in cone.faces.iter().filter(|face| !flat || face.plane.normal[2] < -0.5) {
            self.scene.add_piece(&fill, face.corners.clone(), vec![1; self.scene.normals.len()]);
        }
        self.drawing.key_area(
            &style::patch(GOLD, 0.45, DARK_GOLD, 1.1),
            say!(lang, "Solution cone", "解区"),
        );
    }

    fn add_path(&mut self) {
        let (path, steps, lang) = (self.space.path.clone(), self.steps, self.lang);
        if !self.space.pinned.is_empty() {
            self.scene.add_edges(style::PINNED, vec![Stroke(self.space.pinned.clone(), "")]);
            self.drawing.key_line(style::PINNED, say!(lang, "Pinned run", "固定的对照"));
        }
        let places: Vec<usize> = (0..path.len()).collect();
        let bursts: Vec<&[usize]> = places.chunk_by(|_, &next| steps[next].follows).collect();
        let through = |burst: &[usize]| Stroke(burst.iter().map(|&at| path[at]).collect(), "");
        let few = path.len() <= NUMBERED;
        self.scene.add_run(
            &style::line(RED, if few { 2.0 } else { 1.1 }),
            bursts.iter().map(|it| through(it)).collect(),
        );
        self.drawing.key_line(&style::line(RED, 2.0), say!(lang, "Path of a", "a 的路径"));
        if bursts.len() > 1 {
            let jumps = bursts[1..].iter().map(|burst| through(&[burst[0] - 1, burst[0]]));
            self.scene.add_run(&style::dashed(RED, 0.9), jumps.collect());
            self.drawing
                .key_line(&style::dashed(RED, 0.9), say!(lang, "Updates left out", "略去的修正"));
        }
        if few {
            let dots = path.iter().map(|&point| Stroke(vec![point], style::DOT));
            self.scene.add_run(&style::line(RED, 6.0), dots.collect());
        }
        if let Some(&start) = path.first() {
            let square = style::patch("#fff", 1.0, RED, 1.8);
            self.scene.add_run(&square, vec![Stroke(vec![start], style::SQUARE)]);
            self.drawing.key_mark(style::SQUARE, &square, say!(lang, "Start", "起点"));
        }
        let every = if few { 1 } else { path.len().div_ceil(5) };
        let numbered = places.iter().filter(|&&at| match bursts.len() {
            1 => at % every == 0 || at + 1 == path.len(),
            _ => at + 1 == path.len() || (!steps[at].follows && at < bursts[bursts.len() - 1][0]),
        });
        let numbers = merged(numbered.map(|&at| (path[at], count(steps[at].frame.update))));
        let label = |(place, text)| Label { text, colour: RED, places: vec![place] };
        self.scene.run_labels.extend(numbers.into_iter().map(label));
    }

    /// Marks the returned weights. They are never joined to the path unless they lie on it.
    fn add_returned(&mut self) {
        let Some(returned) = self.space.returned else { return };
        let part = &self.recording.run.parts[0];
        let (shape, colour) = match (part.source, part.outcome) {
            (Source::Solver, _) => (style::DIAMOND, "#495057"),
            (_, Outcome::Separated) => (style::TRIANGLE, "#ffe600"),
            _ => (style::TRIANGLE, "#fff"),
        };
        let mark = style::patch(colour, 1.0, INK, 1.3);
        self.scene.add_run(&mark, vec![Stroke(vec![returned], shape)]);
        self.drawing.key_mark(shape, &mark, self.recording.returned_label(0, self.lang).into());
    }

    /// The path so far, its tip and the planes of the mistakes, for each of `total` steps.
    fn add_layers(&mut self, total: usize) {
        let (path, steps) = (&self.space.path, self.steps);
        let layer = |style: &str, span: Span, strokes: &dyn Fn(usize) -> Vec<Stroke>| {
            let shapes =
                (0..total).map(|at| if at < steps.len() { strokes(at) } else { Vec::new() });
            Layer::new(style, span, shapes)
        };
        let leg = |at: usize, follows: bool| match at > 0 && steps[at].follows == follows {
            true => vec![Stroke(path[at - 1..=at].to_vec(), "")],
            false => Vec::new(),
        };
        let mistaken = |at: usize| {
            let planes =
                steps[at].frame.rows.iter().filter_map(|&row| self.space.plane(row as usize));
            planes.map(|plane| self.outline(plane.section())).collect()
        };
        let mut legs = layer(&style::line(RED, 1.2), Span::Trail, &|at| leg(at, true));
        legs.styles.push((style::line(RED, 3.0), Span::Now));
        self.scene.layers = vec![
            layer(&style::line(style::ORANGE, 2.0), Span::Now, &mistaken),
            layer(&style::dashed(RED, 0.9), Span::Trail, &|at| leg(at, false)),
            legs,
            layer(&style::line(RED, 10.0), Span::Now, &|at| {
                vec![Stroke(vec![path[at]], style::DOT)]
            }),
        ];
    }
}
