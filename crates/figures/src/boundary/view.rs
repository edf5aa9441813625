//! Laying samples of any number of features out on a plane.

use rosenblatt::Matrix;
use rosenblatt_runner::record::Scheme;
use rosenblatt_text::{Lang, say};

use crate::Recording;
use crate::geometry::{Point, dot, reject, unit};

/// About how many stored values, and at most how many rows, choose a projection.
const SURVEYED_VALUES: usize = 1 << 20;
const SURVEYED_ROWS: usize = 4000;

/// The samples on a plane, and the way from that plane back to their features.
pub struct View {
    pub points: Vec<Point>,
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
    /// Two linear functions of the terms. A point p stands for the augmented sample
    /// `origin + p[0]·along[0] + p[1]·along[1]`, the best linear guess at the samples drawn there.
    Projected { origin: Vec<f64>, along: [Vec<f64>; 2] },
}

/// A score over the plane of a [`View`]: coefficients with the powers of x and y.
pub struct Field(Vec<(f64, [i32; 2])>);

impl Field {
    pub fn at(&self, [x, y]: Point) -> f64 {
        self.0.iter().map(|&(factor, [i, j])| factor * x.powi(i) * y.powi(j)).sum()
    }

    pub fn constant(value: f64) -> Self {
        Self(vec![(value, [0, 0])])
    }

    pub fn is_curved(&self) -> bool {
        self.0.iter().any(|&(factor, [i, j])| factor != 0.0 && i + j > 1)
    }
}

impl View {
    pub fn of(recording: &Recording, lang: Lang) -> Self {
        let (samples, names) = (recording.samples, recording.names);
        let feature = |row: usize, column: usize| samples.matrix().row(row).get(column);
        let rows = 0..samples.rows();
        match samples.features() {
            1 => Self {
                points: rows
                    .map(|row| [feature(row, 0), -f64::from(samples.labels()[row])])
                    .collect(),
                titles: [names.feature(0), say!(lang, "Class", "类别")],
                layout: Layout::Lanes,
                note: Some(say!(
                    lang,
                    "With one feature, each class has its own lane and a boundary is an upright line.",
                    "只有一个特征：每一类占一行，分界点画成竖线。"
                )),
            },
            2 => Self {
                points: rows.map(|row| [feature(row, 0), feature(row, 1)]).collect(),
                titles: [names.feature(0), names.feature(1)],
                layout: Layout::Features,
                note: None,
            },
            _ => projected(recording, lang),
        }
    }

    /// The score that a list of weights gives each point of the plane.
    pub fn field(&self, recording: &Recording, weights: &[f64]) -> Field {
        if let Layout::Projected { origin, along } = &self.layout {
            let parts = [(origin, [0, 0]), (&along[0], [1, 0]), (&along[1], [0, 1])];
            return Field(parts.map(|(part, powers)| (dot(weights, part), powers)).into());
        }
        let powers = |weight: usize| {
            let Some(term) = weight.checked_sub(recording.bias_width()) else { return [0, 0] };
            let factors = recording.products.get(term).map_or(std::slice::from_ref(&term), |it| it);
            [0, 1].map(|axis| factors.iter().filter(|&&factor| factor == axis).count() as i32)
        };
        Field(weights.iter().enumerate().map(|(at, &weight)| (weight, powers(at))).collect())
    }
}

/// A view in which the returned boundary is exact, as far as two dimensions allow.
fn projected(recording: &Recording, lang: Lang) -> View {
    let terms = &recording.terms;
    let affordable = SURVEYED_VALUES / (terms.stored() / terms.rows()).max(1);
    let wanted = affordable.clamp(50, SURVEYED_ROWS).min(terms.rows());
    let rows: Vec<usize> = (0..wanted).map(|at| at * terms.rows() / wanted).collect();
    let scores = |weights: &[f64]| -> Vec<f64> {
        rows.iter().map(|&row| recording.score(weights, row)).collect()
    };
    let varies = |weights: &Vec<f64>| {
        let [low, high] = crate::geometry::extent(scores(weights));
        high - low > 1e-9 * high.abs().max(low.abs())
    };
    // The part of an axis that is uncorrelated with another.
    let apart = |mut axis: Vec<f64>, other: &[f64]| {
        let known = centred(scores(other));
        let shared = slope(&known, &scores(&axis));
        axis.iter_mut().zip(other).for_each(|(mine, theirs)| *mine -= shared * theirs);
        axis
    };
    let spread = |beyond: Option<&[f64]>| {
        let surveyed = terms.select(&rows);
        let component = principal(&surveyed, &precisions(&surveyed), beyond.map(scores));
        [vec![0.0; recording.bias_width()], component].concat()
    };

    let contrasts = contrasts(recording, &rows);
    let from_weights = contrasts.first().is_some_and(varies);
    let first = if from_weights { contrasts[0].clone() } else { spread(None) };
    let size = |weights: &[f64]| crate::geometry::norm(&centred(scores(weights)));
    let second = (contrasts.get(1).map(|contrast| apart(contrast.clone(), &first)))
        .filter(|second| size(second) > 1e-7 * size(&first));
    let both = from_weights && second.is_some();
    let mut second = second.unwrap_or_else(|| spread(Some(&first)));
    if size(&apart(second.clone(), &first)) > 1e-7 * size(&second) {
        second = apart(second, &first);
    } else {
        // The samples lie on a line, and what is left is rounding.
        second.fill(0.0);
    }

    let axes = [first, second];
    let mut origin = vec![0.0; recording.width()];
    let along = axes.each_ref().map(|axis| {
        let offsets = centred(scores(axis));
        let variance = dot(&offsets, &offsets).max(f64::MIN_POSITIVE);
        let mut along = vec![0.0; recording.width()];
        for (&row, offset) in rows.iter().zip(offsets) {
            recording.augmented(row).for_each(|(at, value)| along[at] += value * offset / variance);
        }
        let centre = mean(&scores(axis));
        origin.iter_mut().zip(&along).for_each(|(origin, along)| *origin -= centre * along);
        along
    });
    for &row in &rows {
        recording.augmented(row).for_each(|(at, value)| origin[at] += value / rows.len() as f64);
    }
    let points = (0..terms.rows()).map(|row| axes.each_ref().map(|it| recording.score(it, row)));
    let (titles, note) = describe(recording, [from_weights, both], lang);
    View {
        points: points.collect(),
        titles,
        layout: Layout::Projected { origin, along },
        note: Some(note),
    }
}

/// The returned weights, or the two mixtures of the classes' weights that differ most on the rows.
fn contrasts(recording: &Recording, rows: &[usize]) -> Vec<Vec<f64>> {
    let lists = recording.run.model.weights();
    if recording.scheme == Scheme::Two {
        return lists.to_vec();
    }
    let of_row = |&row: &usize| centred(lists.iter().map(|it| recording.score(it, row)).collect());
    let leads: Vec<f64> = rows.iter().flat_map(of_row).collect();
    let Ok(leads) = Matrix::dense(leads, lists.len()) else { return Vec::new() };
    let alike = vec![1.0; lists.len()];
    let first = principal(&leads, &alike, None);
    let second = principal(&leads, &alike, Some(times(&leads, &first)));
    let mix = |shares: Vec<f64>| {
        let shares = centred(shares);
        let mixed =
            |at: usize| lists.iter().zip(&shares).map(|(list, share)| list[at] * share).sum();
        (0..recording.width()).map(mixed).collect()
    };
    vec![mix(first), mix(second)]
}

fn describe(recording: &Recording, from_weights: [bool; 2], lang: Lang) -> ([String; 2], String) {
    let features = rosenblatt_text::number::count(recording.samples.features() as u64);
    let component = |n: usize| say!(lang, "Principal component {n}", "第 {n} 主成分");
    let of_scores =
        |n: usize| say!(lang, "Component {n} of the class scores", "各类得分的第 {n} 主成分");
    let remaining = say!(lang, "Direction of greatest remaining spread", "其余方向中的主成分");
    if !from_weights[0] {
        let note = say!(
            lang,
            "The {features} features are projected on their first two principal components.",
            "{features} 个特征投影到前两个主成分上。"
        );
        return ([component(1), component(2)], note);
    }
    if recording.scheme == Scheme::Two {
        let note = say!(
            lang,
            "The {features} features are projected on the returned weights (across) and on the main direction that remains (up), so each sample lies on its true side of the returned boundary. Other lines show where a boundary cuts this plane.",
            "{features} 个特征投影到返回的权向量（横轴）和其余方向中的主成分（纵轴）上，因此每个样本都位于最终分界面真实的一侧；其他直线是各分界面与此平面的交线。"
        );
        return (
            [say!(lang, "Score under the returned weights", "返回的权向量给出的得分"), remaining],
            note,
        );
    }
    let faithful = match recording.samples.classes() {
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
    ([of_scores(1), if from_weights[1] { of_scores(2) } else { remaining }], note)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn centred(mut values: Vec<f64>) -> Vec<f64> {
    let mean = mean(&values);
    values.iter_mut().for_each(|value| *value -= mean);
    values
}

/// The least-squares slope of some values against centred ones.
fn slope(known: &[f64], values: &[f64]) -> f64 {
    dot(known, values) / dot(known, known).max(f64::MIN_POSITIVE)
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    let product = |row| matrix.row(row).entries().map(|(at, value)| value * vector[at]).sum();
    (0..matrix.rows()).map(product).collect()
}

/// One over each column's range, so that no unit of measure dominates.
fn precisions(matrix: &Matrix) -> Vec<f64> {
    let start = if matrix.is_sparse() { [0.0; 2] } else { [f64::INFINITY, f64::NEG_INFINITY] };
    let mut extents = vec![start; matrix.columns()];
    for (at, value) in (0..matrix.rows()).flat_map(|row| matrix.row(row).entries()) {
        extents[at] = [extents[at][0].min(value), extents[at][1].max(value)];
    }
    extents
        .into_iter()
        .map(|[low, high]| if high > low { 1.0 / (high - low) } else { 0.0 })
        .collect()
}

/// The columns' coefficients in the first principal component of the scaled rows, once whatever
/// follows the values `beyond` is taken out. Found by power iteration.
fn principal(matrix: &Matrix, scales: &[f64], beyond: Option<Vec<f64>>) -> Vec<f64> {
    let beyond = beyond.map(centred).and_then(unit);
    let mut component = vec![0.0; matrix.columns()];
    let mut values: Vec<f64> = (1..=matrix.rows()).map(|row| (row as f64).sin()).collect();
    for _ in 0..24 {
        values = centred(values);
        beyond.iter().for_each(|beyond| reject(&mut values, beyond));
        let mut pull = vec![0.0; matrix.columns()];
        for (row, share) in values.iter().enumerate() {
            matrix
                .row(row)
                .entries()
                .for_each(|(at, value)| pull[at] += value * scales[at] * share);
        }
        let Some(direction) = unit(pull) else { break };
        component = direction.iter().zip(scales).map(|(value, scale)| value * scale).collect();
        values = times(matrix, &component);
    }
    component
}
