//! Choosing at most three coordinates for weights of any length.

use std::borrow::Cow;

use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::count;
use rosenblatt_text::say;

use crate::Figures;
use crate::draw::{Scale, Ticks};
use crate::figures::{Detail, Step};
use crate::geometry::cone::Plane;
use crate::geometry::{Vector, dot, extent, norm, reject, unit};
use crate::solid::cubed;

/// The weights of a run's first line as points of the cube [−1, 1]³, and its samples as planes.
/// With fewer than three weights, the last coordinate is unused.
pub struct Space<'a> {
    figures: &'a Figures<'a>,
    /// Orthonormal weight vectors, one for each axis.
    basis: Vec<Vec<f64>>,
    /// Under a kernel, each row's score under each of them.
    kernel_scores: Option<Vec<f64>>,
    pub scales: [Scale; 3],
    pub titles: Vec<String>,
    pub path: Vec<Vector>,
    pub pinned: Vec<Vector>,
    /// The returned weights, if they lie in the cube.
    pub returned: Option<Vector>,
    pub notes: Vec<String>,
}

impl<'a> Space<'a> {
    pub fn of(figures: &'a Figures<'a>, steps: &[Step]) -> Self {
        let lang = figures.lang;
        let (width, part) = (figures.inspector.width(), &figures.run.parts[0]);
        let mut notes = Vec::from_iter(subject(figures));
        if figures.options.weighs_rows() {
            notes.push(say!(
                lang,
                "Under a kernel, a holds each row's αt besides any bias, and a sample's y holds its kernel values with every row.",
                "使用核函数时，a 由各样本的 αt（及偏置）组成，样本的 y 由它与各样本的核函数值组成。"
            ));
        }
        let path: Vec<Cow<[f64]>> =
            steps.iter().map(|it| first_line(figures, &it.update.weights)).collect();
        let mut returned = first_line(figures, &figures.returned_weights()).into_owned();
        let reach = path.iter().map(|weights| norm(weights)).fold(0.0, f64::max) / norm(&returned);
        let far_off = reach.is_normal() && !(0.5..2.0).contains(&reach);
        if part.source.is_solvers() && figures.options.margin == 0.0 && far_off {
            returned.iter_mut().for_each(|weight| *weight *= reach);
            notes.push(say!(
                lang,
                "The solver's weights are scaled to fit, which leaves their boundary the same.",
                "求解器的权向量已按比例缩放以便显示，其分界面不变。"
            ));
        }

        let (basis, mut titles): (Vec<_>, Vec<_>) = if width <= 3 {
            let title = |weight: usize| {
                let [symbol, term] = figures.weight_name(weight);
                say!(lang, "{symbol} ({term})", "{symbol}（{term}）")
            };
            let axes = figures.written((0..width).collect()).into_iter();
            axes.map(|axis| (axis_vector(axis, width), title(axis))).unzip()
        } else {
            notes.push(say!(
                lang,
                "This is the slice of the {} weights along the returned ones and the two directions in which the path strays farthest. Planes and cone are exact in it; the path is projected.",
                "图中是 {} 维权空间的一个三维截面，由返回的权向量和路径偏离最远的两个方向张成；平面与解区是精确的截面，路径是投影。",
                count(figures.weight_count() as u64)
            ));
            let titles = [
                lang.pick("Along the returned weights", "返回的权向量方向"),
                lang.pick("Second direction", "第二方向"),
                lang.pick("Third direction", "第三方向"),
            ];
            (slice(&returned, &path), Vec::from(titles.map(String::from)))
        };
        let coordinates = |weights: &[f64], update: u64| -> Vector {
            let unused = if width == 1 { [0.0, update as f64, 0.0] } else { [0.0; 3] };
            std::array::from_fn(|axis| basis.get(axis).map_or(unused[axis], |it| dot(it, weights)))
        };
        let path =
            path.iter().zip(steps).map(|(weights, it)| coordinates(weights, it.update.number()));
        let path: Vec<Vector> = path.collect();
        let returned = coordinates(&returned, part.counts.updates);
        let pinned = figures.pinned.iter().flat_map(|pinned| pinned.steps(Detail::FIGURE));
        let pinned =
            Vec::from_iter(pinned.map(|it| coordinates(&it.update.weights, it.update.number())));

        // Beyond the returned weights there is room for the cone to open.
        let landmarks = [[0.0; 3], returned, returned.map(|value| value * 1.3)];
        let shown = if width == 1 { &landmarks[..2] } else { &landmarks };
        let landmarks = if figures.recording.ranged { &[] } else { shown };
        let mut scales = fit(&[&path, &pinned, landmarks].concat());
        if width == 1 {
            let updates = extent(steps.iter().map(|step| step.update.number() as f64));
            scales[1] = Scale::around(updates, 0.05).with(Ticks::Counts);
            titles.push(say!(lang, "Update", "修正次数"));
        }
        let cubed = |point: Vector| cubed(&scales, point);
        let kernel_scores = figures.options.weighs_rows().then(|| {
            let axes = Vec::from_iter(basis.iter().map(Vec::as_slice));
            figures.scorer.scores_under(&axes, figures.samples.matrix())
        });
        let inside = |point: &Vector| point.iter().all(|value| value.abs() <= 1.0);
        Self {
            path: path.into_iter().map(cubed).collect(),
            pinned: pinned.into_iter().map(cubed).collect(),
            returned: Some(cubed(returned)).filter(inside),
            figures,
            basis,
            kernel_scores: kernel_scores.and_then(Result::ok),
            scales,
            titles,
            notes,
        }
    }

    pub fn is_flat(&self) -> bool {
        self.basis.len() < 3
    }

    /// The plane on whose positive side a row is no mistake, if the row constrains this line.
    pub fn plane(&self, row: usize) -> Option<Plane> {
        let figures = self.figures;
        let label = figures.samples.labels()[row];
        let side = if label == 0 { 1.0 } else { -1.0 };
        let product = |vector: &[f64]| -> f64 {
            figures.inspector.sample(0, row).map(|(at, y)| y * vector[at]).sum()
        };
        let (mut normal, mut offset) = ([0.0; 3], -figures.options.margin);
        for (axis, (vector, scale)) in self.basis.iter().zip(&self.scales).enumerate() {
            let y = match (figures.scheme, &self.kernel_scores) {
                (Scheme::Scores, _) if label > 1 => return None,
                (Scheme::Scores, _) => side * product(vector),
                (_, Some(scores)) => side * scores[row * self.basis.len() + axis],
                (_, None) => product(vector),
            };
            normal[axis] = y * (scale.high - scale.low) / 2.0;
            offset += y * scale.value(0.5);
        }
        Plane::new(normal, offset)
    }
}

/// The one line that is drawn: the first class's, or its difference from the second class's.
fn first_line<'w>(figures: &Figures, weights: &'w [f64]) -> Cow<'w, [f64]> {
    let (first, rest) = weights.split_at(figures.inspector.width());
    match figures.scheme {
        Scheme::Scores => first.iter().zip(rest).map(|(a, b)| a - b).collect(),
        Scheme::Two | Scheme::Rest => first.into(),
    }
}

fn subject(figures: &Figures) -> Option<String> {
    let lang = figures.lang;
    let [first, second] = [0, 1].map(|class| figures.class_phrase(class));
    match figures.scheme {
        Scheme::Two => None,
        Scheme::Rest => Some(say!(
            lang,
            "These are the weights of {first} against the rest.",
            "图中是{first}对其余各类的权向量。"
        )),
        Scheme::Scores => Some(say!(
            lang,
            "These are the weights of {first} minus those of {second}, with those two classes' samples.",
            "图中是{first}与{second}的权向量之差，以及这两类的样本。"
        )),
    }
}

fn axis_vector(axis: usize, width: usize) -> Vec<f64> {
    (0..width).map(|at| f64::from(at == axis)).collect()
}

/// Three orthonormal directions: the returned weights, and then whatever is farthest from the
/// directions so far (Gram–Schmidt with pivoting).
fn slice(returned: &[f64], path: &[Cow<[f64]>]) -> Vec<Vec<f64>> {
    let mut basis = Vec::from_iter(unit(returned.to_vec()));
    while basis.len() < 3 {
        let remainder = |weights: &[f64]| {
            let mut rest = weights.to_vec();
            basis.iter().for_each(|known| reject(&mut rest, known));
            let length = norm(&rest);
            (length > 1e-6 * norm(weights)).then_some((length, rest))
        };
        let farthest =
            path.iter().filter_map(|it| remainder(it)).max_by(|a, b| a.0.total_cmp(&b.0));
        let any = || (0..returned.len()).find_map(|at| remainder(&axis_vector(at, returned.len())));
        let next = farthest.or_else(any).and_then(|(_, rest)| unit(rest));
        basis.push(next.unwrap_or_else(|| axis_vector(basis.len(), returned.len())));
    }
    basis
}

/// A box round some points. An axis on which they all agree is as long as the longest.
fn fit(points: &[Vector]) -> [Scale; 3] {
    let extents = [0, 1, 2].map(|axis| extent(points.iter().map(|point| point[axis])));
    let longest = extents.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
    extents.map(|[low, high]| match high - low > 1e-9 * longest {
        true => Scale::around([low, high], 0.15),
        false => Scale::around([low - longest / 2.0, high + longest / 2.0], 0.15),
    })
}
