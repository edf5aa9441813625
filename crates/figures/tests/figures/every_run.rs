//! Every kind of figure, of runs of every shape and size.

use super::*;

#[test]
fn every_kind_draws_every_shape_of_run() {
    let variants = [
        Options::default(),
        limited(0),
        Options { bias: false, ..limited(30) },
        Options { rule: Rule::Batch, margin: 1.0, keep: Some(Keep::Average), ..limited(30) },
        Options { multiclass: Multiclass::Rivals, standardize: true, ..limited(30) },
        Options { degree: 2, keep: Some(Keep::Best), ..limited(4) },
    ];
    let sets = [
        (1, 2, 1.0),
        (1, 3, 1e-6),
        (2, 2, 1e6),
        (2, 3, 1.0),
        (2, 2, 0.0),
        (4, 2, 0.0),
        (5, 12, 1.0),
    ];
    for (features, classes, scale) in sets {
        let samples = clouds(24, features, classes, scale);
        for options in &variants {
            let drawn = figures(&samples, options.clone());
            for kind in Kind::ALL {
                let svg = drawn.figure(kind).svg;
                assert!(texts(&svg).len() > 5, "{kind} of {features} features: {options:?}");
                assert!(!svg.contains("NaN") && !svg.contains("inf"), "{kind}: {options:?}");
            }
            assert!(!script(&drawn.replay(&[])).to_string().contains("NaN"));
        }
    }
}

#[test]
fn every_kind_draws_every_method_in_the_embedded_font() {
    let font = font_subset::Font::opentype(FONT).unwrap();
    let variants = [
        by(Method::Absolute, 5),
        Options { bias_last: true, ..by(Method::Relaxation, 5) },
        Options { bias: false, ..by(Method::Lms, 5) },
        diverging(),
        by(Method::HoKashyap, 5),
        Options::of(Method::Mse),
        Options::of(Method::Fisher),
        Options::of(Method::SoftMargin),
        with(Kernel::Linear),
        with(Kernel::Gauss),
        Options { bias: false, ..with(Kernel::Hermite) },
    ];
    for (features, classes, scale) in
        [(1, 2, 1.0), (2, 2, 0.0), (2, 3, 1.0), (3, 2, 1.0), (4, 2, 1.0)]
    {
        let samples = clouds(9, features, classes, scale);
        for options in &variants {
            let lang = if features % 2 == 0 { Lang::Zh } else { Lang::En };
            let drawn = named(&samples, options.clone(), &UNNAMED, lang);
            for kind in Kind::ALL {
                let figure = drawn.figure(kind);
                assert!(
                    !figure.svg.contains("NaN") && !figure.svg.contains("inf"),
                    "{kind}: {options:?}"
                );
                let words = texts(&figure.svg).concat() + &figure.caption;
                assert_eq!(words.chars().find(|&it| !font.contains_char(it)), None);
            }
            assert!(!script(&drawn.replay(&[])).to_string().contains("NaN"));
        }
    }
}

#[test]
fn a_fit_made_at_once_has_its_working_and_no_history() {
    let samples = fruit();
    let drawn = figures(&samples, Options::of(Method::Fisher));
    let boundary = texts(&drawn.figure(Kind::Boundary).svg);
    assert!(["m₁", "m₂", "w"].iter().all(|label| boundary.contains(&label.to_string())));
    assert!(!texts(&drawn.figure(Kind::WeightSpace).svg).contains(&"Path of a".into()));
    assert!(texts(&drawn.figure(Kind::History).svg).join(" ").contains("no updates to draw"));
    let script = script(&drawn.replay(&Kind::ALL));
    assert_eq!((script["figures"].as_array().unwrap().len(), &script["steps"]), (2, &json!([])));
    assert_eq!(script["ending"][1], "m = (80, 150); (60, 100)");
}

#[test]
fn a_long_run_is_small_and_says_that_it_is_thinned() {
    let samples = xor();
    let drawn = figures(&samples, limited(1_000_000));
    for kind in Kind::ALL {
        let figure = drawn.figure(kind);
        assert!(figure.caption.contains("Thinned") && figure.svg.len() < 25_000, "{kind}");
    }
    let script = script(&drawn.replay(&[Kind::History]));
    let envelope = script["figures"][0]["history"]["series"][0]["envelope"].as_array().unwrap();
    assert!(envelope.iter().all(|stretch| stretch[2] == -1 && stretch[3] == 1));
    assert_eq!(script["steps"].as_array().unwrap().last().unwrap()["update"], 1_000_000);
}

#[test]
fn wide_sparse_data_keeps_its_last_update() {
    let (starts, indices) =
        (Vec::from_iter((0..=40).map(|row| row * 500)), Vec::from_iter(0..20_000));
    let matrix = Matrix::sparse(starts, indices, vec![1.0; 20_000], 20_000).unwrap();
    let samples = Samples::new(matrix, (0..40).map(|row| row % 2).collect(), 2).unwrap();
    let drawn = figures(&samples, Options::default());
    let script = script(&drawn.replay(&Kind::ALL));
    assert_eq!(
        script["steps"].as_array().unwrap().last().unwrap()["update"],
        record(&samples, Options::default()).run.counts.updates
    );
}

#[test]
fn empty_columns_are_not_recorded_and_change_no_figure() {
    let (indices, values) = (vec![3, 700, 900, 700, 3, 999], vec![1., 2., -1., -3., 5., 1.]);
    let sparse = Matrix::sparse(vec![0, 2, 3, 4, 6], indices, values, 20_000).unwrap();
    let dense = Vec::from_iter((0..80_000).map(|at| sparse.row(at / 20_000).get(at % 20_000)));
    let both = [sparse, Matrix::dense(dense, 20_000).unwrap()];
    let [sparse, dense] = both.map(|matrix| Samples::new(matrix, vec![0, 1, 1, 0], 2).unwrap());
    assert!(record(&sparse, limited(9)).tapes[0].kept[0].weights.len() < 20);
    for kind in Kind::ALL {
        let [narrow, wide] = [&sparse, &dense].map(|it| figures(it, limited(9)).figure(kind));
        assert_eq!(narrow.caption, wide.caption);
        assert_eq!(narrow.svg, wide.svg);
    }
}

#[test]
fn long_names_with_one_beginning_are_told_apart() {
    let long = |ends: [&str; 2]| ends.map(|end| "a very long beginning, ".repeat(4) + end);
    let (samples, names) =
        (square(), Names::new(&long(["width", "depth"]), &long(["ripe", "raw"])));
    let drawn = named(&samples, Options::default(), &names, Lang::En);
    for kind in [Kind::Boundary, Kind::WeightSpace] {
        let words = texts(&drawn.figure(kind).svg).concat();
        assert!(["…ripe", "…raw"].iter().all(|end| words.contains(end)), "{words}");
    }
    let words = texts(&drawn.figure(Kind::Boundary).svg).concat();
    assert!(words.contains("…width") && words.contains("…depth"));
}
