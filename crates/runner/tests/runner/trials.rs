use rosenblatt::{Matrix, Options, Samples};
use rosenblatt_runner::{Data, balanced, sweep, weigh};
use rosenblatt_text::Names;

const VALUES: [f64; 8] = [1., 2., 3., 4., 11., 12., 13., 14.];

fn samples(labels: [u32; 8], classes: usize) -> Samples<'static> {
    Samples::new(Matrix::dense(&VALUES[..], 1).unwrap(), labels.into(), classes).unwrap()
}

#[test]
fn borrowed_samples_are_split_and_swept() {
    let values = VALUES.to_vec();
    let matrix = Matrix::dense(&values[..], 1).unwrap();
    let samples = Samples::new(matrix, vec![0, 0, 0, 0, 1, 1, 1, 1], 2).unwrap();
    let data = Data { holdout: Some(0.25), ..Data::new(samples, Names::default()) };
    let runs = (0..5).map(|seed| Options { seed, ..Options::default() });
    let results = sweep(&data, runs, None, |seen, trial| {
        for row in 0..seen.samples.rows() {
            assert_eq!(seen.samples.matrix().row(row).get(0), VALUES[seen.names.row(row) - 1]);
        }
        Ok((trial.options.seed, seen.samples.rows(), trial.test.unwrap().rows()))
    });
    assert!(results.map(Result::unwrap).eq((0..5).map(|seed| (seed, 6, 2))));
}

#[test]
fn rows_that_count_for_nothing_are_left_out() {
    let (two, three) = (samples([0, 0, 0, 1, 1, 1, 1, 1], 2), samples([0, 0, 1, 1, 1, 1, 2, 2], 3));
    let rows = [0., 2., 1., 1., 1., 1., 1., 0.];
    let (weighed, kept) = weigh(two.clone(), Some(&rows), Some(&[3., 0.])).unwrap();
    assert_eq!((weighed.weights(), kept), (Some(&[6., 3.][..]), Some(vec![1, 2])));
    assert_eq!(weigh(three, None, Some(&[1., 0., 1.])).unwrap().1, None);
    assert!(weigh(two.clone(), Some(&[0.; 8]), None).is_err());
    assert!(weigh(two, Some(&[0.; 3]), None).is_err());
    assert_eq!(balanced(&[2, 4, 2, 8]), [2., 1., 2., 0.5]);
}
