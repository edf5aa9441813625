//! The history, and the passes.

use rosenblatt_text::number::subscript;

use super::*;

#[test]
fn divergence_is_drawn_in_powers_of_ten() {
    let samples = square();
    let history = figures(&samples, diverging()).figure(Kind::History);
    assert!(history.caption.contains("diverged") && history.caption.contains("squared error"));
    assert!(texts(&history.svg).contains(&"10¹⁰⁰".into()));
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
fn the_mark_of_the_close_up_crosses_no_title() {
    let samples = fruit();
    let svg = figures(&samples, limited(999)).figure(Kind::History).svg;
    let document = Document::parse(&svg).unwrap();
    let window = document.descendants().find(|it| it.attribute("class") == Some("rb-window"));
    let data = window.unwrap().first_child().unwrap().attribute("d").unwrap();
    // Each stroke is "Mx topl0 length".
    let numbers = data.split(['M', 'l', ' ']).filter_map(|it| it.parse::<f64>().ok());
    let strokes = numbers.tuples().map(|(_, top, _, length)| top..top + length).collect_vec();
    let titles = document.descendants().filter(|it| it.has_tag_name("text")).take(5);
    let mut heights = titles.map(|it| it.attribute("y").unwrap().parse::<f64>().unwrap());
    assert_eq!(strokes.len(), 5);
    assert!(heights.all(|y| !strokes.iter().any(|stroke| stroke.contains(&y))));
}
