//! What a replay says of each update.

use std::ops::RangeInclusive;

use rosenblatt_runner::Error;

use super::*;

fn working(drawn: &Figures, step: usize) -> Vec<String> {
    let lines = &script(&drawn.replay(&[]))["steps"][step]["lines"];
    serde_json::from_value(lines.clone()).unwrap()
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
fn the_last_row_of_a_separated_run_has_no_mistake_whoever_gets_the_ties() {
    let samples = square();
    for ties in [Ties::Mistake, Ties::Positive, Ties::Negative] {
        let script = script(&figures(&samples, Options { ties, ..Options::default() }).replay(&[]));
        let last = script["steps"].as_array().unwrap().last().unwrap()["cells"].as_str().unwrap();
        assert!(!last.contains('!'), "{last}");
        assert_eq!(last.split('\t').skip(4).contains(&"0"), ties != Ties::Mistake, "{last}");
    }
}
