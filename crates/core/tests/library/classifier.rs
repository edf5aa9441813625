//! Several classes, transforms and prediction.

use dashu_ratio::RBig;
use rosenblatt::{
    Finisher, Matrix, Model, Multiclass, Options, Outcome, Polynomial, Samples, Source, train,
};

use crate::naive::{self, Number};
use crate::sets::{as_sparse, cloud, fruit, labelled, rows_of, xor};

#[test]
fn the_three_joint_rules() {
    let samples = labelled(&[[-1., -1.], [0., 0.], [1., 1.]], &[0, 1, 2]);
    for (multiclass, updates, weights) in [
        (Multiclass::All, 4, [[-2., -2., -2.], [0., 0., 0.], [-2., 2., 2.]]),
        (Multiclass::Rivals, 4, [[-1., -1., -1.], [0., 0., 0.], [-2., 2., 2.]]),
        (Multiclass::Top, 5, [[-1., -1., -1.], [1., 0., 0.], [0., 1., 1.]]),
    ] {
        let run = train(&samples, &Options { multiclass, ..Options::default() }).unwrap();
        assert_eq!((run.outcome, run.counts.updates), (Outcome::Separated, updates));
        assert_eq!(run.model.weights(), weights);
    }
}

#[test]
fn a_joint_rule_ends_with_an_answer() {
    let options = Options { multiclass: Multiclass::Top, ..Options::default() };
    let narrow = labelled(&[[0.], [1.], [1.000001], [2.], [3.]], &[0, 0, 1, 1, 2]);
    let run = train(&narrow, &options).unwrap();
    assert_eq!((run.outcome, run.finished_by), (Outcome::Separated, Finisher::Solver));
    assert_eq!(run.model.errors(&narrow), Ok(0));

    let mixed = cloud(1, 200, 3, 3, 0.2);
    let run = train(&mixed, &options).unwrap();
    let (witness, rows) = (run.witness().unwrap(), naive::augmented::<RBig>(&mixed, true));
    let mut sums = vec![vec![RBig::ZERO; 4]; 3];
    for ((&row, &rival), part) in witness.rows.iter().zip(&witness.rivals).zip(&witness.multipliers)
    {
        for (at, x) in rows[row].iter().enumerate() {
            sums[mixed.labels()[row] as usize][at] += x * naive::fraction(&part.to_string());
            sums[rival][at] -= x * naive::fraction(&part.to_string());
        }
    }
    assert!(!witness.rows.is_empty() && sums.concat().iter().all(|sum| *sum == RBig::ZERO));
    assert!(run.errors < 50, "{} errors", run.errors);
}

#[test]
fn scores_are_comparable_when_the_rule_and_the_solver_share_the_classes() {
    // Three groups on a line, in large units: the middle one cannot be cut from the rest.
    let rows = rows_of(&cloud(2, 150, 2, 2, 0.0));
    let labels: Vec<u32> = (0..150).map(|row| row / 50).collect();
    let place =
        |(row, &label): (&Vec<f64>, &u32)| [1e3 * (row[0] + 4.0 * f64::from(label)), 1e3 * row[1]];
    let samples = labelled(&rows.iter().zip(&labels).map(place).collect::<Vec<_>>(), &labels);
    let run = train(&samples, &Options::default()).unwrap();
    let outcomes: Vec<_> = run.parts.iter().map(|part| part.outcome).collect();
    assert_eq!(outcomes, [Outcome::Separated, Outcome::NotSeparable, Outcome::Separated]);
    assert!(run.errors <= 3, "{} errors", run.errors);
}

#[test]
fn large_data_grouped_by_class_still_gets_good_weights() {
    let samples = cloud(3, 4000, 12, 2, 0.1);
    let mut order: Vec<usize> = (0..samples.rows()).collect();
    order.sort_by_key(|&row| samples.labels()[row]);
    let grouped = as_sparse(&samples.select(&order).unwrap());
    // Empty columns must not make it too large for the solver.
    let (mut starts, mut indices, mut values) = (vec![0], vec![], vec![]);
    for row in 0..grouped.rows() {
        for (column, value) in grouped.matrix().row(row).entries() {
            indices.push(column as u32);
            values.push(value);
        }
        starts.push(values.len());
    }
    let matrix = Matrix::sparse(starts, indices, values, 2000).unwrap();
    let run =
        train(&Samples::new(matrix, grouped.labels().to_vec(), 2).unwrap(), &Options::default())
            .unwrap();
    assert_eq!((run.outcome, run.parts[0].source), (Outcome::NotSeparable, Source::Solver));
    assert!(run.errors < 400, "{} errors", run.errors);
}

#[test]
fn wide_data_that_only_a_shuffle_separates_is_called_separated() {
    let (rows, columns) = (2000, 1100);
    let mut values = vec![0.0; rows * columns];
    (0..rows).for_each(|row| values[row * columns] = if row < rows / 2 { 101.0 } else { 100.0 });
    let labels = (0..rows).map(|row| (row >= rows / 2).into()).collect();
    let samples = Samples::new(Matrix::dense(values, columns).unwrap(), labels, 2).unwrap();
    let run = train(&samples, &Options::default()).unwrap();
    assert_eq!((run.outcome, run.model.errors(&samples)), (Outcome::Separated, Ok(0)));
}

#[test]
fn standardizing_is_the_rule_on_z_scores() {
    let options = Options { standardize: true, ..Options::default() };
    let run = train(&fruit(), &options).unwrap();
    assert_eq!((run.counts.updates, run.model.errors(&fruit())), (7, Ok(0)));

    let samples = cloud(4, 60, 3, 2, 0.1);
    let stretch = |row: &Vec<f64>| vec![row[0] * 1e4, row[1] + 500.0, row[2] * 1e-3];
    let rows: Vec<_> = rows_of(&samples).iter().map(stretch).collect();
    let z = |x: f64, at: usize| {
        let mean = rows.iter().map(|row| row[at]).sum::<f64>() / 60.0;
        (x - mean) / (rows.iter().map(|row| (row[at] - mean).powi(2)).sum::<f64>() / 60.0).sqrt()
    };
    let scaled: Vec<Vec<_>> =
        rows.iter().map(|row| (0..3).map(|at| z(row[at], at)).collect()).collect();
    let options = Options { max_passes: Some(5), ..options };
    let (raw, scaled) = (labelled(&rows, samples.labels()), labelled(&scaled, samples.labels()));
    let (run, naive) = (train(&raw, &options).unwrap(), naive::train::<f64>(&scaled, &options, 0));
    assert_eq!(run.counts, naive.counts);
    for (score, row) in
        run.model.scores(raw.matrix()).unwrap().iter().zip(naive::augmented(&scaled, true))
    {
        assert!((score - naive::dot(&naive.weights[0], &row)).abs() < 1e-6);
    }
}

#[test]
fn a_curve_separates_xor() {
    let run = train(&xor(), &Options { degree: 2, ..Options::default() }).unwrap();
    assert_eq!((run.outcome, run.weights().len()), (Outcome::Separated, 6));
    assert_eq!(run.model.predict(xor().matrix()).unwrap(), [0, 0, 1, 1]);
}

#[test]
fn polynomial_features_are_the_products_by_hand() {
    let samples = labelled(&[[0.1, 0.3, -7.0], [0.0, 1.1, 0.7], [0.0, 0.0, 0.0]], &[0, 1, 0]);
    for degree in 1..5 {
        let polynomial = Polynomial::new(3, degree).unwrap();
        assert_eq!(polynomial.terms().len(), polynomial.outputs());
        for form in [&samples, &as_sparse(&samples)] {
            let expanded = polynomial.expand(form.matrix()).unwrap();
            for (at, row) in rows_of(&samples).iter().enumerate() {
                for (feature, term) in polynomial.terms().iter().enumerate() {
                    let product =
                        term.iter().fold(RBig::ONE, |all, &input| all * RBig::of(row[input]));
                    assert_eq!(expanded.row(at).get(feature), product.double());
                }
            }
        }
    }
}

#[test]
fn prediction_is_exact_at_ties_and_at_extremes() {
    let model = |weights: Vec<Vec<f64>>| Model::new(weights, 2, &Options::default()).unwrap();
    let rows = Matrix::from_rows(&[[1.0, 1.0], [1e-300, 0.0], [1e300, -1e300]]).unwrap();
    let three = model(vec![vec![0.3, 0.0, 0.0], vec![0.0, 0.1, 0.2], vec![-1.0, 0.0, 0.0]]);
    assert_eq!(three.predict(&rows).unwrap(), [0, 0, 0]);
    assert_eq!(three.exact_scores(&rows).unwrap()[..3], [0.3, 0.3, -1.0]);
    assert_eq!(model(vec![vec![0.0, 1e-300, -1.0]]).predict(&rows).unwrap(), [1, 0, 0]);
    assert_eq!(model(vec![vec![-1.0, 1e300, 1e300]]).predict(&rows).unwrap(), [0, 1, 1]);
}

#[test]
fn prediction_on_wide_rows_equals_the_exact_highest_score() {
    // Whole numbers tie often, and the other scales strain the 16-bit estimates.
    for (grid, row_scale, weight_scale) in
        [(1.5, 1.0, 1.0), (1.5, 0.1, 0.3), (1e9, 1e-170, 1e-9), (1e9, 1e160, 1e130)]
    {
        let place = |seed, rows, columns, scale: f64| -> Vec<Vec<f64>> {
            let snap = |row: &Vec<f64>| row.iter().map(|x| (x * grid).round() * scale).collect();
            rows_of(&cloud(seed, rows, columns, 2, 0.0)).iter().map(snap).collect()
        };
        let (weights, samples) =
            (place(1, 5, 71, weight_scale), labelled(&place(2, 40, 70, row_scale), &[0; 40]));
        let lines: Vec<Vec<_>> =
            weights.iter().map(|line| line.iter().map(|&w| RBig::of(w)).collect()).collect();
        let rows = naive::augmented::<RBig>(&samples, true);
        let wanted: Vec<_> =
            rows.iter().map(|row| naive::predict(&lines, row, Default::default()) as u32).collect();
        let model = Model::new(weights, 70, &Options::default()).unwrap();
        assert_eq!(model.predict(samples.matrix()).unwrap(), wanted);
    }
}
