//! The perceptron's relatives as their books state them, in fractions, on two classes.

use dashu_ratio::RBig;
use rosenblatt::{Decay, Kernel, Method, Options, Rule, Samples, Ties};

use crate::naive::{Number, augmented, dot};

pub type Vector = Vec<RBig>;

/// Y.
pub fn signed(samples: &Samples, bias: bool) -> Vec<Vector> {
    let rows = augmented::<RBig>(samples, bias).into_iter().enumerate();
    rows.map(|(at, row)| scaled(&row, &RBig::of(samples.sign(at, 0)))).collect()
}

pub fn scaled(vector: &[RBig], factor: &RBig) -> Vector {
    vector.iter().map(|x| x * factor).collect()
}

pub fn plus(a: &[RBig], b: &[RBig]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn minus(a: &[RBig], b: &[RBig]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn times(matrix: &[Vector], vector: &[RBig]) -> Vector {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

pub fn transposed(matrix: &[Vector]) -> Vec<Vector> {
    (0..matrix[0].len()).map(|at| matrix.iter().map(|row| row[at].clone()).collect()).collect()
}

/// Greville's method, which adds a column at a time.
pub fn pseudo_inverse(matrix: &[Vector]) -> Vec<Vector> {
    let (columns, mut inverse) = (transposed(matrix), Vec::<Vector>::new());
    let combination = |vectors: &[Vector], factors: &[RBig]| {
        let terms = vectors.iter().zip(factors).map(|(vector, factor)| scaled(vector, factor));
        terms.fold(vec![RBig::ZERO; matrix.len()], |sum, term| plus(&sum, &term))
    };
    for column in &columns {
        let d = times(&inverse, column);
        let c = minus(column, &combination(&columns, &d));
        let b = match dot(&c, &c) {
            length if length > RBig::ZERO => scaled(&c, &(RBig::ONE / length)),
            _ => scaled(&combination(&inverse, &d), &(RBig::ONE / (RBig::ONE + dot(&d, &d)))),
        };
        inverse = inverse.iter().zip(&d).map(|(row, d)| minus(row, &scaled(&b, d))).collect();
        inverse.push(b);
    }
    inverse
}

pub fn targets(options: &Options, rows: usize) -> Vector {
    options.targets.iter().cycle().take(rows).map(|&target| RBig::of(target)).collect()
}

fn wins_tie(samples: &Samples, options: &Options, row: usize) -> bool {
    let own = if samples.labels()[row] == 0 { Ties::Positive } else { Ties::Negative };
    options.ties == own && options.margin == 0.0
}

/// Absolute correction, relaxation or LMS, up to the limit on passes: the updates and the weights.
pub fn row_by_row(samples: &Samples, options: &Options) -> (u64, Vector) {
    let (ys, margin) = (signed(samples, options.bias), RBig::of(options.margin));
    let mut a: Vector =
        (0..ys[0].len()).map(|at| RBig::of(*options.init.get(at).unwrap_or(&0.0))).collect();
    let (b, mut updates) = (targets(options, ys.len()), 0u64);
    let rows = Vec::from_iter(0..ys.len());
    for _ in 0..options.max_passes.unwrap() {
        for group in rows.chunks(if options.rule == Rule::Batch { rows.len() } else { 1 }) {
            let correction = |&row: &usize| {
                let (product, length) = (dot(&a, &ys[row]), dot(&ys[row], &ys[row]));
                let times = match options.method {
                    Method::Lms => &b[row] - product,
                    Method::Relaxation if product >= margin => return None,
                    Method::Absolute
                        if product > margin
                            || product == margin && wins_tie(samples, options, row) =>
                    {
                        return None;
                    }
                    _ if length == RBig::ZERO => RBig::ZERO,
                    Method::Relaxation => (&margin - product) / length,
                    _ => RBig::from(((&margin - product) / length).floor()) + RBig::ONE,
                };
                Some(scaled(
                    &ys[row],
                    &(times * RBig::of(samples.weights().map_or(1.0, |all| all[row]))),
                ))
            };
            if let Some(sum) = group.iter().filter_map(correction).reduce(|a, b| plus(&a, &b)) {
                updates += 1;
                let k = RBig::from(if options.decay == Some(Decay::Inverse) { updates } else { 1 });
                a = plus(&a, &scaled(&sum, &(RBig::of(options.step[0]) / k)));
            }
        }
    }
    (updates, a)
}

/// The updates, the weights, and whether it ended by finding the data separable or not.
pub fn ho_kashyap(samples: &Samples, options: &Options) -> (u64, Vector, Option<bool>) {
    let ys = signed(samples, options.bias);
    let (inverse, mut b) = (pseudo_inverse(&ys), targets(options, ys.len()));
    let mut a: Vector = options.init.iter().map(|&weight| RBig::of(weight)).collect();
    if a.is_empty() {
        a = times(&inverse, &b);
    }
    for updates in 0..options.max_updates.unwrap() {
        let (products, is_fitted) = (times(&ys, &a), updates > 0 || options.init.is_empty());
        let e = minus(&products, &b);
        if products.iter().all(|product| *product > RBig::ZERO) {
            return (updates, a, Some(true));
        } else if is_fitted && e.iter().all(|e| *e <= RBig::ZERO) {
            return (updates, a, Some(false));
        }
        let rise = Vec::from_iter(e.into_iter().map(|e| e.max(RBig::ZERO)));
        b = plus(&b, &scaled(&rise, &RBig::of(2.0 * options.step[0])));
        a = times(&inverse, &b);
    }
    (options.max_updates.unwrap(), a, None)
}

/// The bias and w. Where S is singular and the means differ outside its range, w is that part.
pub fn fisher(samples: &Samples) -> Vector {
    let rows = augmented::<RBig>(samples, false);
    let means = [0, 1].map(|class| {
        let own = Vec::from_iter((0..rows.len()).filter(|&row| samples.labels()[row] == class));
        let sum = own.iter().map(|&row| rows[row].clone()).reduce(|a, b| plus(&a, &b)).unwrap();
        scaled(&sum, &(RBig::ONE / RBig::from(own.len())))
    });
    let offsets = Vec::from_iter(
        rows.iter().zip(samples.labels()).map(|(x, &class)| minus(x, &means[class as usize])),
    );
    let columns = transposed(&offsets);
    let scatter = Vec::from_iter(columns.iter().map(|column| times(&columns, column)));
    let gap = minus(&means[0], &means[1]);
    let mut w = times(&pseudo_inverse(&scatter), &gap);
    let outside = minus(&gap, &times(&scatter, &w));
    if dot(&outside, &outside) > RBig::ZERO {
        w = scaled(&outside, &(RBig::from(2) / dot(&outside, &gap)));
    }
    [vec![-dot(&w, &plus(&means[0], &means[1])) / RBig::from(2)], w].concat()
}

/// Under `gauss` the values are doubles, but equal distances give equal ones, so ties stay ties.
pub fn kernel(options: &Options, u: &[RBig], v: &[RBig]) -> RBig {
    let hermite = |x: &RBig| {
        let polynomials = [[1, 0, 0, 0], [0, 2, 0, 0], [-2, 0, 4, 0], [0, -12, 0, 8]];
        let value = |terms: &[i32; 4]| {
            terms.iter().rev().fold(RBig::ZERO, |sum, &term| sum * x + RBig::from(term))
        };
        Vec::from_iter(polynomials[..=options.degree as usize].iter().map(value))
    };
    match options.kernel.unwrap() {
        Kernel::Linear => dot(u, v),
        Kernel::Poly => {
            (0..options.degree).fold(RBig::ONE, |power, _| power * (RBig::ONE + dot(u, v)))
        }
        Kernel::Gauss => {
            RBig::of((-options.gamma.unwrap() * dot(&minus(u, v), &minus(u, v)).double()).exp())
        }
        _ => u
            .iter()
            .zip(v)
            .fold(RBig::ONE, |product, (u, v)| product * dot(&hermite(u), &hermite(v))),
    }
}

/// Each row's α, and then its score.
pub fn dual(samples: &Samples, options: &Options) -> (Vector, Vector) {
    let rows = augmented::<RBig>(samples, false);
    let bias = RBig::from(u8::from(options.bias));
    let gram = Vec::from_iter(
        rows.iter().map(|u| Vec::from_iter(rows.iter().map(|v| kernel(options, u, v) + &bias))),
    );
    let (mut weights, margin) = (vec![RBig::ZERO; rows.len()], RBig::of(options.margin));
    let sign = |row: usize| RBig::of(samples.sign(row, 0));
    for row in (0..rows.len()).cycle().take(rows.len() * options.max_passes.unwrap() as usize) {
        let product = sign(row) * dot(&gram[row], &weights);
        if product < margin || product == margin && !wins_tie(samples, options, row) {
            weights[row] += sign(row) * RBig::of(options.step[0]);
        }
    }
    ((0..rows.len()).map(|row| sign(row) * &weights[row]).collect(), times(&gram, &weights))
}
