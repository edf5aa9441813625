use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::Matrix;
use crate::data::matrix::Builder;
use crate::watch::Pulse;

fn random_rows(rows: usize, columns: usize, filled: f64) -> Vec<Vec<f64>> {
    let mut random = Pcg64Mcg::seed_from_u64(columns as u64);
    let mut value =
        || if random.random_bool(filled) { random.random_range(-1.0..1.0) } else { 0.0 };
    (0..rows).map(|_| (0..columns).map(|_| value()).collect()).collect()
}

#[test]
fn the_factor_solves_the_normal_equations() {
    let pulse = &Pulse::new(None);
    for (size, filled) in [(1, 1.0), (7, 1.0), (8, 1.0), (61, 0.1), (129, 1.0), (340, 0.4)] {
        let table = random_rows(4 * size + 200, size, filled);
        let mut builder = Builder::new(size, filled < 1.0);
        table.iter().for_each(|row| builder.push(row.iter().copied().enumerate()));
        let matrix = builder.finish(None);
        let rows = Vec::from_iter((0..table.len()).map(|row| (row, 1.0 + (row % 3) as f64)));
        let mut gram = Gram::of(&matrix, &rows, pulse).unwrap();
        gram.add_rows(&matrix, &rows[..50], -1.0, pulse).unwrap();

        let (wanted, mut b) = (&random_rows(1, size, 1.0)[0], vec![0.0; size]);
        for &(row, factor) in &rows[50..] {
            let score: f64 = table[row].iter().zip(wanted).map(|(x, w)| x * w).sum();
            b.iter_mut().zip(&table[row]).for_each(|(b, x)| *b += factor * factor * score * x);
        }
        let found = Cholesky::new(gram, 1e-9, pulse).unwrap().solve(&b);
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-9), "{size}");
    }
}

#[test]
fn dependent_columns_are_named_with_their_combination() {
    let (mut table, pulse) = (random_rows(400, 150, 1.0), &Pulse::new(None));
    table.iter_mut().for_each(|row| (row[5], row[140]) = (0.0, 2.0 * row[3] - row[131]));
    let rows = Vec::from_iter((0..400).map(|row| (row, 1.0)));
    let gram = Gram::of(&Matrix::from_rows(&table).unwrap(), &rows, pulse).unwrap();
    let factor = Cholesky::new(gram, 1e-9, pulse).unwrap();
    assert_eq!(Vec::from_iter(factor.dependent()), [5, 140]);
    let mut shares = factor.combination(140);
    (shares[3], shares[131]) = (shares[3] - 2.0, shares[131] + 1.0);
    assert!(shares.iter().all(|left| left.abs() < 1e-10));
}
