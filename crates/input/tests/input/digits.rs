//! Numbers with more digits than a double keeps.

use proptest::prelude::*;
use rosenblatt_input::Note;

use crate::models::open;
use crate::{assert_refused, read, seeded, shown};

/// A column of two values in each format.
fn files(first: &str, second: &str) -> [String; 4] {
    [
        format!("t,class\n{first},a\n{second},b"),
        format!("t;class\n{first};a\n{second};b\n0.5;b").replace('.', ","),
        format!("@attribute t real\n@attribute c {{a,b}}\n@data\n{first},a\n{second},b"),
        format!("a 2:1 1:{first}\nb 1:{second}"),
    ]
}

#[test]
fn rounding_that_would_change_the_data_is_refused() {
    for (first, second) in [
        ("10000000000000001", "7"),
        ("-9007199254740993", "7"),
        ("1700000000123456789.0", "7"),
        ("1152921504606846976", "1152921504606847000"),
        ("0.10000000000000000001", "0.1"),
        ("1.000000000000000000002", "1.000000000000000000001"),
        ("1e-400", "7"),
        ("1.2345e-322", "7"),
    ] {
        for file in files(first, second) {
            assert_refused(file, "", &["line", "digits", "offset"]);
        }
    }
    let stamps = "t,x,class\n5,1,a\n10000000000000001,2,b";
    let parts = ["line 3, column 1", "\"10000000000000001\"", "become 10000000000000000,"];
    assert_refused(stamps, "", &parts);
    assert_eq!(shown(&read(stamps, "'ignore':['t']")), "1 a; 2 b");
    assert_eq!(shown(&read(stamps.replacen('t', "id", 1), "")), "1 a; 2 b");
    assert_eq!(shown(&read("a 1:1 2:1e-400\nb 1:2", "'ignore':['2']")), "1 a; 2 b");
}

#[test]
fn other_rounding_is_told() {
    for long in ["3.14159265358979323846", "1152921504606846976"] {
        for file in files(long, long) {
            assert!(read(&file, "").notes.contains(&Note::Rounded { values: 2 }), "{file}");
        }
    }
    let schema = read("1,a\n2,b", "").schema;
    let mut batches = open("10000000000000001\n1e-400", &schema, "").unwrap();
    assert_eq!(batches.next().unwrap().unwrap().rows, [1, 2]);
    assert_eq!(batches.notes(), [Note::Rounded { values: 2 }]);
}

#[test]
fn names_keep_every_digit() {
    let names = ["10000000000000001", "10000000000000000"];
    assert_eq!(read(format!("5,{}\n6,{}", names[0], names[1]), "").classes(), names);
    let data = read(format!("k,c\n{},a\n{},b", names[0], names[1]), "'categorical':['k']");
    assert_eq!(data.features(), names.map(|name| format!("k={name}")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn printed_doubles_lose_nothing(value in prop_oneof![-1e3..1e3, prop::num::f64::NORMAL]) {
        let value: f64 = value;
        let long = [format!("{value:.18e}"), format!("{value:.16e}"), format!("{value:.20}")];
        for text in long.into_iter().chain([value.to_string(), "1e22".into(), "0e-400".into()]) {
            prop_assert_eq!(read(format!("{text},a\n0.5,b"), "").notes, []);
        }
    }

    #[test]
    fn a_changed_last_digit_is_noticed(value in 1e-6..1e3_f64, places in 23..30_usize) {
        let mut text = format!("{value:.places$}");
        let last = text.pop().and_then(|digit| digit.to_digit(10)).unwrap();
        text += if last < 5 { "7" } else { "2" };
        prop_assert_eq!(read(format!("{text},a\n0.5,b"), "").notes, [Note::Rounded { values: 1 }]);
    }
}
