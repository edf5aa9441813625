//! The samples' planes, and the cone of solutions that they bound.

use itertools::Itertools;
use rosenblatt::{Method, Outcome};
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::number;
use rosenblatt_text::say;

use super::Plot;
use crate::draw::style::{self, class_colour, class_dashes};
use crate::geometry::cone::{Cone, Plane};
use crate::geometry::{Vector, between, distance, sides};
use crate::solid::{Label, Shape, Stroke};

/// More translucent planes than this cannot be told apart.
const MOST_PLANES: usize = 8;
/// How many are chosen when there are more.
const CHOSEN_PLANES: usize = 6;
const GOLD: &str = "#fcc419";
const DARK_GOLD: &str = "#a67c00";

impl Plot<'_> {
    fn planes(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Plane)> {
        rows.filter_map(|row| Some((row, self.space.plane(row)?)))
    }

    /// The part of the solution cone that lies in the box, if there is any to see.
    pub fn cone(&self) -> Option<Cone> {
        if self.figures.witness.is_some() {
            return None;
        }
        let mut cone = Cone::cube();
        self.planes(0..self.figures.samples.rows()).for_each(|(row, plane)| cone.cut(plane, row));
        (cone.volume() > 1e-7).then_some(cone)
    }

    /// Every plane if they are few, and otherwise those that matter most.
    pub fn choose_planes(&mut self, cone: Option<&Cone>) -> Vec<(usize, Plane)> {
        let (lang, margin) = (self.lang, number(self.figures.options.margin));
        let shape =
            lang.of(if self.space.is_flat() { ["line", "直线"] } else { ["plane", "平面"] });
        self.drawing.caption.push(say!(
            lang,
            "Each augmented sample y gives the {shape} a·y = {margin}.",
            "每个增广样本 y 对应{shape} a·y = {margin}。"
        ));
        if self.figures.options.method == Method::Relaxation && self.figures.options.margin > 0.0 {
            self.drawing.tell([
                "Relaxation aims at this margin, and may separate the data before it gets there.",
                "松弛法以此余量为目标，但可能在到达之前就已分开数据。",
            ]);
        }
        let few = self.planes(0..self.figures.samples.rows()).take(MOST_PLANES + 1).collect_vec();
        if few.len() <= MOST_PLANES {
            return few;
        }
        let (rows, which): (Vec<usize>, _) = match (cone, &self.figures.witness) {
            (Some(cone), _) => {
                let faces = cone.faces.iter().filter(|face| face.area() > 1e-7);
                let largest_first = faces.sorted_by(|a, b| b.area().total_cmp(&a.area()));
                let rows = largest_first.filter_map(|face| face.row).collect();
                (rows, ["that bound the solution cone", "围成解区的"])
            }
            (None, Some(witness)) => (witness.rows.clone(), ["of the witness", "作为证据的"]),
            (None, None) if !self.figures.corrects_mistakes() => {
                let end = self.space.path.last().or(self.space.returned.as_ref());
                let gap = |plane: &Plane| end.map_or(0.0, |&end| plane.value(end).abs());
                let planes = self.planes(0..self.figures.samples.rows());
                let nearest =
                    planes.k_smallest_by(CHOSEN_PLANES, |a, b| gap(&a.1).total_cmp(&gap(&b.1)));
                let which = ["that pass nearest to the weights", "离权向量最近的"];
                (nearest.map(|(row, _)| row).collect(), which)
            }
            (None, None) => {
                let rows = self.steps.iter().rev().flat_map(|step| &step.update.mistakes);
                (rows.copied().collect(), ["that were last mistaken", "最近被错分的"])
            }
        };
        let chosen = self.planes(rows.into_iter().unique()).take(CHOSEN_PLANES).collect_vec();
        let (drawn, all) = (chosen.len(), count(self.figures.samples.rows() as u64));
        let which = lang.of(which);
        self.drawing.caption.push(say!(
            lang,
            "Of the {all} samples, only {drawn} {which} are drawn.",
            "{all} 个样本中只画出{which} {drawn} 个。"
        ));
        chosen
    }

    /// What is drawn of a polygon: itself, or in a flat figure its edge on the cube's top.
    pub fn outline(&self, corners: Vec<Vector>) -> Stroke {
        match self.space.is_flat() {
            true => Stroke::line(corners.into_iter().filter(|it| it[2] > 0.0).collect_vec()),
            false => Stroke::polygon(corners),
        }
    }

    pub fn add_planes(&mut self, chosen: &[(usize, Plane)]) {
        let (figures, flat) = (self.figures, self.space.is_flat());
        let side_of = |row: usize| usize::from(figures.samples.labels()[row] != 0);
        let opacity = if chosen.len() > 4 { 0.045 } else { 0.1 };
        let width = if flat { 1.5 } else { 0.9 };
        let look = |side: usize, opacity: f64| {
            let colour = class_colour(side);
            style::patch(colour, if flat { 0.0 } else { opacity }, colour, width)
                + class_dashes(side)
        };
        for &(row, plane) in chosen {
            let colour = class_colour(side_of(row));
            let outline = self.outline(plane.section());
            let mut edges: Vec<(Vector, Vector)> = sides(&outline.0).collect();
            let prominence = |&(a, b): &(Vector, Vector)| a[2] + b[2] + distance(a, b);
            edges.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
            let along =
                |&(a, b): &(Vector, Vector)| [0.1, 0.9, 0.3, 0.7, 0.5].map(|it| between(a, b, it));
            let places = edges.iter().take(2).flat_map(along).collect();
            self.scene.ground_labels.push(Label { text: figures.y_symbol(row), colour, places });
            self.scene.ground.push(Shape::new(&look(side_of(row), opacity), [outline]));
        }
        for side in chosen.iter().map(|&(row, _)| side_of(row)).sorted().dedup() {
            let label = match (figures.scheme, side) {
                (Scheme::Rest, 1) => say!(self.lang, "The rest", "其余各类"),
                _ => figures.class_key(side),
            };
            self.drawing.key(
                if flat { style::DASH } else { style::AREA },
                &look(side, 0.15),
                &label,
            );
        }
    }

    pub fn add_cone(&mut self, cone: Option<&Cone>) {
        let Some(cone) = cone else {
            return self.drawing.tell(match self.figures.run.parts[0].outcome {
                _ if self.figures.witness.is_some() => [
                    "No point is on the positive side of them all, so there is no solution cone.",
                    "不存在位于所有平面正侧的点，因此没有解区。",
                ],
                Outcome::Separated if self.space.returned.is_some() => {
                    ["The solution cone is too thin to see.", "解区太窄，图中无法显示。"]
                }
                _ => ["No solution cone can be seen in this range.", "此范围内看不到解区。"],
            });
        };
        let flat = self.space.is_flat();
        let fill = style::patch(GOLD, if flat { 0.4 } else { 0.27 }, DARK_GOLD, 1.1);
        for face in cone.faces.iter().filter(|face| !flat || face.plane.normal[2] < -0.5) {
            // Under the planes, whose edges it would dim.
            self.scene.ground.insert(0, Shape::new(&fill, [Stroke::polygon(&*face.corners)]));
        }
        let swatch = style::patch(GOLD, 0.45, DARK_GOLD, 1.1);
        self.drawing.key(style::AREA, &swatch, self.lang.pick("Solution cone", "解区"));
    }
}
