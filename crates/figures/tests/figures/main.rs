//! The figures as a caller sees them.

mod boundary;
mod every_run;
mod files;
mod history;
mod replay;

use itertools::Itertools;
use resvg::usvg::roxmltree::Document;
use rosenblatt::{Keep, Kernel, Matrix, Method, Multiclass, Options, Rule, Samples, Source, Ties};
use rosenblatt_figures::{FONT, Figures, Format, Kind, font_face};
use rosenblatt_runner::record::Recording;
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

fn limited(updates: u64) -> Options {
    Options { max_updates: Some(updates), ..Options::default() }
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
