//! Data for the tests.

use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rosenblatt::{Matrix, Samples};

pub fn square() -> Samples<'static> {
    Samples::two_classes(&[[0., 0.], [0., 1.]], &[[1., 0.], [1., 1.]]).unwrap()
}

pub fn fruit() -> Samples<'static> {
    let positive = [[90., 150.], [90., 160.], [80., 150.], [60., 140.]];
    Samples::two_classes(&positive, &[[60., 105.], [50., 80.], [50., 90.], [80., 125.]]).unwrap()
}

pub fn xor() -> Samples<'static> {
    Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]]).unwrap()
}

pub fn labelled(rows: &[impl AsRef<[f64]>], labels: &[u32]) -> Samples<'static> {
    let classes = (*labels.iter().max().unwrap() as usize + 1).max(2);
    Samples::new(Matrix::from_rows(rows).unwrap(), labels.to_vec(), classes).unwrap()
}

pub fn rows_of(samples: &Samples) -> Vec<Vec<f64>> {
    let row = |at| (0..samples.features()).map(|j| samples.matrix().row(at).get(j)).collect();
    (0..samples.rows()).map(row).collect()
}

pub fn as_sparse(samples: &Samples) -> Samples<'static> {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..samples.rows() {
        for (column, value) in samples.matrix().row(row).entries().filter(|entry| entry.1 != 0.0) {
            indices.push(column as u32);
            values.push(value);
        }
        starts.push(values.len());
    }
    let matrix = Matrix::sparse(starts, indices, values, samples.features()).unwrap();
    let sparse = Samples::new(matrix, samples.labels().to_vec(), samples.classes()).unwrap();
    match samples.weights() {
        Some(weights) => sparse.with_weights(weights.to_vec()).unwrap(),
        None => sparse,
    }
}

pub fn random(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

/// Uniform rows labelled by hidden linear scores, with a share of the labels drawn at random.
pub fn cloud(seed: u64, rows: usize, columns: usize, classes: u32, noise: f64) -> Samples<'static> {
    let mut random = random(seed);
    let mut draw = |count| -> Vec<Vec<f64>> {
        (0..count).map(|_| (0..columns).map(|_| random.random_range(-1.0..1.0)).collect()).collect()
    };
    let (hidden, rows) = (draw(classes as usize), draw(rows));
    let mut label = |row: &Vec<f64>| {
        let score =
            |class: u32| hidden[class as usize].iter().zip(row).map(|(w, x)| w * x).sum::<f64>();
        let best = (0..classes).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap();
        if random.random_bool(noise) { random.random_range(0..classes) } else { best }
    };
    let labels = rows.iter().map(&mut label).collect();
    Samples::new(Matrix::from_rows(&rows).unwrap(), labels, classes as usize).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("THOROUGH").map_or(1, |times| times.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1958), failure_persistence: None, ..Config::default() }
}
