//! The figures as a caller sees them.

use std::ops::RangeInclusive;

use itertools::Itertools;
use resvg::usvg::roxmltree::Document;
use rosenblatt::{Keep, Kernel, Matrix, Method, Multiclass, Options, Rule, Samples, Source, Ties};
use rosenblatt_figures::{FONT, Figures, Format, Kind, font_face};
use rosenblatt_runner::Error;
use rosenblatt_runner::record::Recording;
use rosenblatt_text::number::subscript;
use rosenblatt_text::{Lang, Names};
use serde_json::{Value, json};

const RED: &str = "#d6201f";
static UNNAMED: Names = Names {
    features: Vec::new(),
    first_index: None,
    classes: Vec::new(),
    rows: Vec::new(),
    held_out: false,
};

fn square() -> Samples<'static> {
    Samples::two_classes(&[[0., 0.], [0., 1.]], &[[1., 0.], [1., 1.]]).unwrap()
}

fn xor() -> Samples<'static> {
    Samples::two_classes(&[[0., 0.], [1., 1.]], &[[1., 0.], [0., 1.]]).unwrap()
}

fn fruit() -> Samples<'static> {
    let positive = [[90., 150.], [90., 160.], [80., 150.], [60., 140.]];
    Samples::two_classes(&positive, &[[60., 105.], [50., 80.], [50., 90.], [80., 125.]]).unwrap()
}

/// Overlapping clouds, one for each class.
fn clouds(rows: usize, features: usize, classes: usize, scale: f64) -> Samples<'static> {
    let value = |at: usize| {
        let (class, column) = (at / features % classes, at % features);
        let noise = ((at as f64).powi(2).sin() * 100.0).round() / 100.0;
        (noise + ((class * (column + 1)) % 5) as f64) * scale
    };
    let matrix = Matrix::dense((0..rows * features).map(value).collect::<Vec<_>>(), features);
    let labels = (0..rows).map(|row| (row % classes) as u32).collect();
    Samples::new(matrix.unwrap(), labels, classes).unwrap()
}

fn record(samples: &Samples, options: Options) -> Recording {
    Recording::train(samples, &options, None, None).unwrap()
}

/// The figures of a run. Its recording lasts as long as the tests do.
fn named<'a>(samples: &'a Samples, options: Options, names: &'a Names, lang: Lang) -> Figures<'a> {
    Figures::new(Box::leak(record(samples, options).into()), samples, names, lang).unwrap()
}

fn figures<'a>(samples: &'a Samples, options: Options) -> Figures<'a> {
    named(samples, options, &UNNAMED, Lang::En)
}

fn limited(updates: u64) -> Options {
    Options { max_updates: Some(updates), ..Options::default() }
}

/// The text of an SVG, which must be well formed.
fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_string()).collect()
}

/// What a replay gives its script.
fn script(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"<script type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn working(drawn: &Figures, step: usize) -> Vec<String> {
    let lines = &script(&drawn.replay(&[]))["steps"][step]["lines"];
    serde_json::from_value(lines.clone()).unwrap()
}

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

fn by(method: Method, updates: u64) -> Options {
    Options { max_updates: Some(updates), ..Options::of(method) }
}

fn with(kernel: Kernel) -> Options {
    Options { kernel: Some(kernel), ..limited(12) }
}

fn diverging() -> Options {
    Options { step: vec![5.0], rule: Rule::Batch, ..by(Method::Lms, 500) }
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
fn each_method_shows_its_own_working() {
    let samples = square();
    let lines = |options, step| working(&figures(&samples, options), step)[1..].to_vec();
    assert_eq!(
        lines(by(Method::Relaxation, 3), 2),
        [
            "a·y₃ = −1 < 1",
            "ρ = η(b − a·y₃)/‖y₃‖² = 1",
            "a ← a + ρy₃ = a + 1×(−1, −1, 0) = (0, −1, 0)",
        ]
    );
    assert_eq!(
        lines(Options { step: vec![0.25], bias_last: true, ..by(Method::Lms, 3) }, 2),
        [
            "a·y₂ = 1/4",
            "ρ = η(b − a·y₂) = 3/16",
            "a ← a + ρy₂ = a + (3/16)×(0, 1, 1) = (0, 3/16, 7/16)",
        ]
    );
    assert_eq!(
        lines(Options { degree: 2, ..with(Kernel::Poly) }, 2),
        ["t₃(Σ αtK(x, x₃) + b) = −2 ≤ 0", "α₃: 0 → 1,  b: 1 → 0", "α = (1, 0, 1, 0)"]
    );
    assert_eq!(lines(with(Kernel::Linear), 2).last().unwrap(), "α = (1, 0, 1, 0)");
    assert!(lines(by(Method::HoKashyap, 3), 0).contains(&"e = (0, 0, 0, 0)".into()));
}

#[test]
fn a_fit_made_at_once_has_its_working_and_no_history() {
    let samples = fruit();
    let drawn = figures(&samples, Options::of(Method::Fisher));
    let boundary = texts(&drawn.figure(Kind::Boundary).svg);
    assert!(["m₁", "m₂", "w"].iter().all(|label| boundary.contains(&label.to_string())));
    assert!(!texts(&drawn.figure(Kind::WeightSpace).svg).contains(&"Path of a".into()));
    assert!(texts(&drawn.figure(Kind::History).svg)[0].contains("no updates to draw"));
    let script = script(&drawn.replay(&Kind::ALL));
    assert_eq!((script["figures"].as_array().unwrap().len(), &script["steps"]), (2, &json!([])));
    assert_eq!(script["ending"][1], "m = (80, 150); (60, 100)");
}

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
fn divergence_is_drawn_in_powers_of_ten() {
    let samples = square();
    let history = figures(&samples, diverging()).figure(Kind::History);
    assert!(history.caption.contains("diverged") && history.caption.contains("squared error"));
    assert!(texts(&history.svg).contains(&"10¹⁰⁰".into()));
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
fn the_passes_are_drawn_down_to_the_clean_one() {
    let samples = square();
    let recording = record(&samples, Options::default());
    let counts = recording.passes.of(0, recording.run.counts.passes);
    assert_eq!(Vec::from_iter(counts.iter().map(|it| it.high)), [2, 2, 1, 0]);
    let svg = figures(&samples, Options::default()).figure(Kind::Passes).svg;
    assert_eq!(svg.matches("h0").count(), 4);
}

#[test]
fn an_update_is_written_out_as_by_hand() {
    let samples = square();
    let options = Options { init: vec![-1., -2., 0.], step: vec![0.2], ..Options::default() };
    assert_eq!(
        working(&figures(&samples, options.clone()), 2),
        [
            "Update 2, pass 1: row 2 is a mistake",
            "a·y₂ = (−0.8)×1 + (−2)×0 + 0×1 = −0.8 ≤ 0",
            "a ← a + ρy₂ = (−0.8, −2, 0) + 0.2×(1, 0, 1) = (−0.6, −2, 0.2)",
        ]
    );
    assert_eq!(
        working(&figures(&samples, Options { rule: Rule::Batch, ..options }), 1),
        [
            "Update 1, pass 1: rows 1 and 2 are mistakes",
            "a·y₁ = −1 ≤ 0,  a·y₂ = −1 ≤ 0",
            "Σy = y₁ + y₂ = (2, 0, 1)",
            "a ← a + ρΣy = (−1, −2, 0) + 0.2×(2, 0, 1) = (−0.6, −2, 0.2)",
        ]
    );
}

#[test]
fn the_trace_marks_what_the_rule_calls_a_mistake() {
    let samples = square();
    let start = |ties| {
        let figures = figures(&samples, Options { ties, ..limited(0) });
        script(&figures.replay(&[]))["steps"][0]["cells"].as_str().unwrap().replace('\t', "|")
    };
    assert_eq!(start(Ties::Mistake), "0|||(0, 0, 0)|!0|!0|!0|!0");
    assert_eq!(start(Ties::Positive), "0|||(0, 0, 0)|0|0|!0|!0");
}

#[test]
fn the_history_holds_the_criterion_and_the_errors() {
    let samples = square();
    let drawn = figures(&samples, Options { init: vec![-1., -2., 0.], ..Options::default() });
    let series = &script(&drawn.replay(&[Kind::History]))["figures"][0]["history"]["series"];
    let values = |panel: usize| series[panel]["bursts"].to_string();
    assert_eq!(values(0), "[[0,[-1,0,1,0,1]]]");
    assert_eq!(values(3), "[[0,[2,0,0,0,0]]]");
    assert_eq!(values(4), "[[0,[2,2,0,2,0]]]");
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
fn a_range_has_each_of_its_updates_and_must_meet_the_run() {
    let samples = fruit();
    let ranged = |range: RangeInclusive<u64>| {
        Recording::train(&samples, &Options::default(), Some(range), None)
    };
    let recording = ranged(40_000..=40_060).unwrap();
    let script =
        script(&Figures::new(&recording, &samples, &UNNAMED, Lang::En).unwrap().replay(&[]));
    let updates =
        script["steps"].as_array().unwrap().iter().map(|step| step["update"].as_u64().unwrap());
    assert!(updates.eq(40_000..=40_060));
    assert!(matches!(ranged(90_000..=u64::MAX), Err(Error::EmptyRange { updates: 87_776, .. })));
}

#[test]
fn many_samples_make_a_small_file() {
    let samples = clouds(100_000, 2, 2, 1.0);
    let figure = figures(&samples, limited(5)).figure(Kind::Boundary);
    assert!(figure.svg.len() < 60_000 && figure.caption.contains("of the 100,000 samples"));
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
fn a_history_draws_the_weights_that_end_largest_in_it() {
    let labels = (0..60u32).map(|row| row.pow(2) / 7 % 2).collect();
    let samples = Samples::new(clouds(60, 10, 2, 1.0).matrix().clone(), labels, 2).unwrap();
    let recording = record(&samples, Options::default());
    let largest = |weights: &[f64]| {
        let ranked = (1..=10).sorted_by(|&a, &b| weights[b].abs().total_cmp(&weights[a].abs()));
        ranked.take(3).sorted().map(|at| format!("a{0}: x{0}", subscript(at))).collect_vec()
    };
    let drawn = largest(&recording.tapes[0].kept.last().unwrap().weights);
    assert_ne!(drawn, largest(recording.run.weights()), "the solver's are others");
    assert_eq!(
        texts(&figures(&samples, Options::default()).figure(Kind::History).svg)[1..4],
        drawn
    );
}

#[test]
fn a_projection_with_errors_speaks_of_the_predicted_side() {
    let samples = clouds(40, 5, 2, 1.0);
    assert!(record(&samples, limited(1)).run.errors > 0);
    let caption = figures(&samples, limited(1)).figure(Kind::Boundary).caption;
    assert!(caption.contains("predicted side") && !caption.contains("true side"), "{caption}");
}

#[test]
fn the_last_row_of_a_separated_run_has_no_mistake_whoever_gets_the_ties() {
    let samples = square();
    for ties in [Ties::Mistake, Ties::Positive, Ties::Negative] {
        let script = script(&figures(&samples, Options { ties, ..Options::default() }).replay(&[]));
        let last = script["steps"].as_array().unwrap().last().unwrap()["cells"].as_str().unwrap();
        assert!(!last.contains('!'), "{last}");
        assert_eq!(last.split('\t').skip(4).contains(&"0"), ties != Ties::Mistake, "{last}");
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
fn a_pdf_carries_its_font_and_no_pixels() {
    let samples = square();
    let pdf = named(&samples, limited(1), &UNNAMED, Lang::Zh).render(Kind::Boundary, Format::Pdf);
    let pdf = String::from_utf8_lossy(&pdf.unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("/FontFile2") && pdf.contains("/ToUnicode"));
    assert!(!pdf.contains("/Subtype /Image") && pdf.len() < 100_000);
}

#[test]
fn names_stay_text() {
    let names = Names::new(&["<b>", "a&b\u{1}"], &["</script>", "<!--\"'"]);
    let samples = square();
    let drawn = named(&samples, Options::default(), &names, Lang::En);
    let texts = texts(&drawn.figure(Kind::Boundary).file());
    for name in ["<b>", "a&b ", "</script> (+)", "<!--\"' (−)"] {
        assert!(texts.contains(&name.into()), "{name} is not among {texts:?}");
    }
    let replay = drawn.replay(&Kind::ALL);
    assert_eq!(replay.matches("</script>").count(), 1);
    assert!(!replay.contains("<!--"));
    assert_eq!(script(&replay)["figures"][1]["solid"]["axes"][1]["title"], "a₁ (<b>)");
}

#[test]
fn the_embedded_font_has_every_character_and_only_chinese_embeds_it() {
    let font = font_subset::Font::opentype(FONT).unwrap();
    let names = Names::new(&["花萼长度", "密度"], &["鸢尾", "好瓜"]);
    for (samples, lang) in
        [(xor(), Lang::Zh), (fruit(), Lang::Zh), (clouds(9, 4, 3, 1e-6), Lang::En)]
    {
        let drawn = named(&samples, limited(500), &names, lang);
        for kind in Kind::ALL {
            let file = drawn.figure(kind).file();
            let missing: String =
                texts(&file).concat().chars().filter(|&it| !font.contains_char(it)).collect();
            assert_eq!(missing, "");
            assert!(file.contains("@font-face") && file.len() < 80_000);
        }
    }
    assert_eq!(font_face("a·y ≤ 0"), "");
}

#[test]
fn a_png_is_twice_the_size_and_a_gif_has_a_frame_for_each_step() {
    let samples = square();
    let drawn = named(&samples, limited(1), &UNNAMED, Lang::Zh);
    let png = drawn.render(Kind::Boundary, Format::Png).unwrap();
    assert_eq!(resvg::tiny_skia::Pixmap::decode_png(&png).unwrap().width(), 1120);
    let gif = drawn.render(Kind::Boundary, Format::Gif).unwrap();
    let frames = gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter();
    assert_eq!(frames.map(Result::unwrap).count(), 3, "the start, one update and the result");
}
