//! The crate as its callers see it.

mod advice;
mod columns;
mod dialects;
mod digits;
mod filling;
mod formats;
mod large;
mod lines;
mod models;
mod round_trip;
mod shapes;
mod workbooks;

use proptest::test_runner::{Config, RngSeed};
use rosenblatt::Matrix;
use rosenblatt_input::{Dataset, ReadOptions, read_bytes};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Options from the inside of a JSON object, with `'` for `"`.
fn options(fields: &str) -> ReadOptions {
    let fields: Map<_, _> =
        serde_json::from_str(&format!("{{{}}}", fields.replace('\'', "\""))).unwrap();
    fn field<T: DeserializeOwned + Default>(fields: &Map<String, Value>, name: &str) -> T {
        fields.get(name).map_or_else(T::default, |value| T::deserialize(value).unwrap())
    }
    let text = |name| field::<Option<String>>(&fields, name);
    ReadOptions {
        label: text("label"),
        features: field(&fields, "features"),
        ignore: field(&fields, "ignore"),
        categorical: field(&fields, "categorical"),
        weight: text("weight"),
        positive: text("positive"),
        classes: field(&fields, "classes"),
        missing: text("missing").map(|it| it.parse().unwrap()).unwrap_or_default(),
        keep_case: field(&fields, "keep-case"),
        sheet: text("sheet"),
        encoding: text("encoding"),
        delimiter: text("delimiter").map(|it| it.parse().unwrap()),
        decimal: text("decimal").map(|it| it.parse().unwrap()),
        header: field(&fields, "header"),
        skip: field(&fields, "skip"),
        labels: field(&fields, "labels"),
        more_classes: field(&fields, "more-classes"),
        transpose: field(&fields, "transpose"),
        na: field(&fields, "na"),
        prefers_chinese: field(&fields, "chinese"),
        first_index: field(&fields, "first-index"),
    }
}

#[track_caller]
fn read(file: impl AsRef<[u8]>, fields: &str) -> Dataset {
    match read_bytes("data", file.as_ref(), &options(fields)) {
        Ok(dataset) => dataset,
        Err(error) => panic!("{error}\n{:.400}", String::from_utf8_lossy(file.as_ref())),
    }
}

#[track_caller]
fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, fields: &str, parts: &[&str]) {
    match read_bytes("data", file.as_ref(), &options(fields)) {
        Ok(dataset) => panic!("accepted as {:?}: {:.200}", dataset.features(), shown(&dataset)),
        Err(error) => assert_mentions(error, parts),
    }
}

fn rows(matrix: &Matrix) -> Vec<Vec<f64>> {
    let row = |row| (0..matrix.columns()).map(|column| matrix.row(row).get(column)).collect();
    (0..matrix.rows()).map(row).collect()
}

/// The samples as `1 2 yes; 3 4 no`.
fn shown(dataset: &Dataset) -> String {
    let row = |(row, &label): (Vec<f64>, &u32)| {
        let values: String = row.iter().map(|value| format!("{value} ")).collect();
        values + &dataset.classes()[label as usize]
    };
    let rows = rows(dataset.samples.matrix()).into_iter().zip(dataset.samples.labels());
    rows.map(row).collect::<Vec<_>>().join("; ")
}

/// A file with a line for each number below `count`.
fn lines(header: &str, count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(header.into(), |text, at| text + &line(at) + "\n")
}

fn seeded() -> Config {
    Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1958),
        failure_persistence: None,
        ..Config::default()
    }
}
