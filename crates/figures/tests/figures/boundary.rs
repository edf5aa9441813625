//! Sample space.

use super::*;

#[test]
fn a_kernel_marks_the_rows_that_it_uses() {
    let samples = fruit();
    let options = Options { kernel: Some(Kernel::Gauss), ..Options::default() };
    let used =
        record(&samples, options.clone()).run.parts[0].alpha.iter().filter(|&&it| it > 0.0).count();
    let drawn = figures(&samples, options);
    let svg = drawn.figure(Kind::Boundary).svg;
    let document = Document::parse(&svg).unwrap();
    let halos =
        document.descendants().find(|it| it.attribute("stroke") == Some("#ffd43b")).unwrap();
    assert!(used < 8 && halos.attribute("d").unwrap().matches('M').count() == used);
    assert!(texts(&drawn.figure(Kind::WeightSpace).svg).contains(&"Solution cone".into()));
}

#[test]
fn three_features_have_a_plane_through_the_box() {
    let samples =
        Samples::two_classes(&[[0., 0., 0.], [1., 0., 1.]], &[[0., 1., 1.], [1., 1., 0.]]).unwrap();
    let a = record(&samples, Options::default()).run.weights().to_vec();
    let script = script(&figures(&samples, Options::default()).replay(&[Kind::Boundary]));
    let corners = script["figures"][0]["solid"]["scene"]["run"][0]["strokes"][0][0].clone();
    let corners: Vec<[f64; 3]> = serde_json::from_value(corners).unwrap();
    assert!(corners.len() >= 3);
    for corner in corners {
        // The box runs from −0.2 to 1.2, and a corner is in thousandths of its half side.
        let terms = corner.iter().zip(&a[1..]).map(|(at, a)| a * (0.5 + 0.7 * at / 1000.0));
        assert!((a[0] + terms.sum::<f64>()).abs() < 0.01);
    }
}

#[test]
fn the_solvers_line_is_never_the_perceptrons() {
    let samples = Samples::two_classes(&[[1000.0], [1000.001]], &[[1000.002], [1000.003]]).unwrap();
    let drawn = figures(&samples, Options::default());
    assert_eq!(record(&samples, Options::default()).run.parts[0].source, Source::Widest);
    let boundary = drawn.figure(Kind::Boundary);
    assert!(!boundary.svg.contains(RED) && boundary.caption.contains("The solver separated"));
    for svg in [boundary.svg, drawn.figure(Kind::WeightSpace).svg] {
        let texts = texts(&svg);
        assert!(texts.contains(&"Solver's solution".into()) && !texts.contains(&"Solution".into()));
    }
}

#[test]
fn xor_shows_its_proof_and_then_its_curve() {
    let samples = xor();
    let proof = texts(&figures(&samples, Options::default()).figure(Kind::Boundary).svg);
    assert!(proof.contains(&"Point in both hulls".into()));
    let curved = figures(&samples, Options { degree: 2, ..Options::default() });
    let svg = curved.figure(Kind::Boundary).svg;
    let document = Document::parse(&svg).unwrap();
    let curve = document.descendants().find(|node| node.attribute("stroke") == Some(RED)).unwrap();
    assert_eq!(curve.attribute("d").unwrap().matches('M').count(), 2, "a hyperbola's branches");
}

#[test]
fn many_samples_make_a_small_file() {
    let samples = clouds(100_000, 2, 2, 1.0);
    let figure = figures(&samples, limited(5)).figure(Kind::Boundary);
    assert!(figure.svg.len() < 60_000 && figure.caption.contains("of the 100,000 samples"));
}

#[test]
fn a_projection_with_errors_speaks_of_the_predicted_side() {
    let samples = clouds(40, 5, 2, 1.0);
    assert!(record(&samples, limited(1)).run.errors > 0);
    let caption = figures(&samples, limited(1)).figure(Kind::Boundary).caption;
    assert!(caption.contains("predicted side") && !caption.contains("true side"), "{caption}");
}

#[test]
fn older_lines_are_fainter() {
    let samples = fruit();
    let svg = figures(&samples, Options::default()).figure(Kind::Boundary).svg;
    let document = Document::parse(&svg).unwrap();
    let opacities = document.descendants().filter_map(|it| it.attribute("stroke-opacity"));
    let opacities = opacities.map(|it| it.parse::<f64>().unwrap()).collect_vec();
    assert!(opacities.len() >= 3 && opacities.is_sorted_by(|later, earlier| later > earlier));
}

#[test]
fn a_pinned_line_has_a_key_only_if_it_is_in_the_picture() {
    let (near, far) = (square(), fruit());
    let has_key = |pinned| {
        let drawn =
            figures(&far, limited(9)).with_pinned(Some(figures(pinned, Options::default())));
        texts(&drawn.figure(Kind::Boundary).svg).contains(&"Pinned run".into())
    };
    assert_eq!([has_key(&far), has_key(&near)], [true, false]);
}
