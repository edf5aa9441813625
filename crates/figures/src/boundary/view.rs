//! Laying samples of any number of features out on a plane.

use rosenblatt::Method;
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::number::count;
use rosenblatt_text::say;

use super::projection::{Projection, project};
use crate::Figures;
use crate::draw::{Axes, Scale, Ticks};
use crate::geometry::{Point, extent};

pub struct View {
    /// Each sample, in the units of the axes.
    pub points: Vec<Point>,
    pub axes: Axes,
    pub titles: [String; 2],
    pub layout: Layout,
    /// What the view is, unless it is simply the two features.
    pub note: Option<String>,
}

pub enum Layout {
    /// One feature across, and a lane for each class.
    Lanes,
    /// The two features.
    Features,
    Projected(Projection),
}

impl View {
    pub fn of(figures: &Figures) -> Self {
        let (samples, names, lang) = (&figures.samples, figures.names, figures.lang);
        let feature = |row: usize, column: usize| samples.matrix().row(row).get(column);
        let rows = 0..samples.rows();
        let (points, layout, titles, note): (Vec<Point>, _, _, _) = match samples.features() {
            1 => {
                let points = rows.map(|row| [feature(row, 0), -f64::from(samples.labels()[row])]);
                let note = say!(
                    lang,
                    "With one feature, each class has its own lane and a boundary is an upright line.",
                    "只有一个特征：每一类占一行，分界点画成竖线。"
                );
                let titles = [names.feature(0), say!(lang, "Class", "类别")];
                (points.collect(), Layout::Lanes, titles, Some(note))
            }
            2 => {
                let points = rows.map(|row| [feature(row, 0), feature(row, 1)]).collect();
                (points, Layout::Features, [names.feature(0), names.feature(1)], None)
            }
            _ => {
                let (points, projection) = project(samples.matrix(), &figures.model);
                let (titles, note) = describe(figures, projection.from_scores);
                (points, Layout::Projected(projection), titles, Some(note))
            }
        };
        // A few samples leave room round them for the lines that miss them.
        let spare = if points.len() <= 20 { 0.4 } else { 0.06 };
        let scale =
            |axis: usize, spare| Scale::around(extent(points.iter().map(|it| it[axis])), spare);
        let is_fishers = figures.options.method == Method::Fisher && figures.scheme == Scheme::Two;
        let [x, y] = match (&layout, figures.window) {
            (Layout::Features, Some(window)) => window.map(|ends| Scale::around(ends, 0.0)),
            (Layout::Lanes, _) => [scale(0, spare), scale(1, 0.8).with(Ticks::None)],
            (Layout::Features, None) if is_fishers => {
                with_right_angles([scale(0, spare), scale(1, spare)])
            }
            _ => [scale(0, spare), scale(1, spare)],
        };
        Self { points, axes: Axes::filling(x, y), titles, layout, note }
    }

    /// Where in the picture a sample lies.
    pub fn place(&self, row: usize) -> Point {
        self.axes.place(self.points[row])
    }
}

/// Widens one scale until a unit is as long on both, unless that would flatten the samples.
fn with_right_angles([x, y]: [Scale; 2]) -> [Scale; 2] {
    let frame = Axes::filling(x, y).frame;
    let ratio = (x.high - x.low) / frame.width() * frame.height() / (y.high - y.low);
    let widened = |it: Scale, by: f64| Scale::around([it.low, it.high], (by - 1.0) / 2.0);
    match ratio {
        0.25..1.0 => [widened(x, 1.0 / ratio), y],
        1.0..4.0 => [x, widened(y, ratio)],
        _ => [x, y],
    }
}

/// The titles of a projection's axes, and what it shows.
fn describe(figures: &Figures, from_scores: usize) -> ([String; 2], String) {
    let lang = figures.lang;
    let features = count(figures.features as u64);
    let component = |n: usize| say!(lang, "Principal component {n}", "第 {n} 主成分");
    let of_scores =
        |n: usize| say!(lang, "Component {n} of the class scores", "各类得分的第 {n} 主成分");
    let remaining = say!(lang, "Direction of greatest remaining spread", "其余方向中的主成分");
    if from_scores == 0 {
        let note = say!(
            lang,
            "The {features} features are projected on their first two principal components.",
            "{features} 个特征投影到前两个主成分上。"
        );
        return ([component(1), component(2)], note);
    }
    if figures.scheme == Scheme::Two {
        let mut note = vec![say!(
            lang,
            "The {features} features are projected on the returned weights (across) and on the main direction that remains (up), so each sample lies on its predicted side of the returned boundary.",
            "{features} 个特征投影到返回的权向量（横轴）和其余方向中的主成分（纵轴）上，因此每个样本都落在其预测类别的一侧。"
        )];
        let others = lang.pick(
            "Other lines show where a boundary cuts this plane.",
            "其他直线是各分界面与此平面的交线。",
        );
        note.extend((figures.run.counts.updates > 0).then(|| others.into()));
        let score = say!(lang, "Score under the returned weights", "返回的权向量给出的得分");
        return ([score, remaining], lang.paragraph(&note));
    }
    let faithful = match figures.samples.classes() {
        3 => lang.pick("each sample lies in the region of its predicted class", "每个样本都落在其预测类别的区域内"),
        _ => lang.pick(
            "the regions are those of this plane, so a sample may be predicted as another class than the one it lies in",
            "各区域只是此平面上的截面，样本的预测类别可能与其所在区域不同",
        ),
    };
    let note = say!(
        lang,
        "The {features} features are projected on the plane in which the class scores differ most; {faithful}.",
        "{features} 个特征投影到各类得分差异最大的平面上；{faithful}。"
    );
    ([of_scores(1), if from_scores == 2 { of_scores(2) } else { remaining }], note)
}
