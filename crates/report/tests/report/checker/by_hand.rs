//! The naive perceptron and geometry that the checker works from.

use itertools::Itertools;

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

pub fn degrees(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).clamp(-1.0, 1.0).acos().to_degrees()
}

/// The weights after each update of the textbook run, which must last so long.
pub fn path([positive, negative]: &[Vec<[i32; 2]>; 2], updates: usize) -> Vec<[i32; 3]> {
    let rows = positive.iter().map(|&[x, y]| [1, x, y]);
    let rows = rows.chain(negative.iter().map(|&[x, y]| [-1, -x, -y]));
    let mut path = vec![[0; 3]];
    for y in rows.cycle().take(8 * updates) {
        let a = path[path.len() - 1];
        if (0..3).map(|at| a[at] * y[at]).sum::<i32>() <= 0 {
            path.push([0, 1, 2].map(|at| a[at] + y[at]));
        }
    }
    path
}

/// The line farthest from both classes, if any parts them. Its normal joins two samples, or is at
/// right angles to a line that does.
pub fn widest(classes: &[Vec<[i32; 2]>; 2]) -> Option<Vec<f64>> {
    let pairs = classes.concat().into_iter().cartesian_product(classes.concat());
    let normals = pairs.flat_map(|([a, b], [c, d])| [[a - c, b - d], [d - b, a - c]]);
    let lines = normals.filter_map(|[u, v]| {
        let scores = |class: usize| classes[class].iter().map(move |[x, y]| u * x + v * y);
        let [low, high, u, v] = [scores(0).min()?, scores(1).max()?, u, v].map(f64::from);
        (low > high).then(|| ((low - high) / u.hypot(v), vec![-(low + high) / 2.0, u, v]))
    });
    lines.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}
