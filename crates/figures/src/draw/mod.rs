//! What the kinds of figure share: axes, marks, labels, a legend and moving layers.

mod axes;
mod labels;
mod scale;
pub mod style;
mod svg;
mod text;

use rosenblatt_runner::Words;
use rosenblatt_text::Lang;
use serde::Serialize;

pub use axes::{Axes, Stretch};
pub use labels::{AROUND, Labels, merged};
pub use scale::{Scale, Ticks, compressed, widest};
pub use svg::{Anchor, Path, Svg};
pub use text::{shorten, shorten_apart, text_width, wrap};

/// The width of a figure.
pub const WIDTH: f64 = 560.0;

/// A figure in layers. A replay hides `result` and draws the moving layers in its place.
#[derive(Debug, Default)]
pub struct Drawing {
    pub lang: Lang,
    /// The height above the legend.
    pub height: f64,
    /// Axes, and whatever else lies under the run.
    pub ground: Svg,
    /// The run as a whole.
    pub result: Svg,
    /// Samples, and whatever else lies over the run.
    pub top: Svg,
    pub keys: Vec<Key>,
    /// The keys of the moving layers.
    pub moving_keys: Vec<Key>,
    /// The sentences of the caption.
    pub caption: Vec<String>,
    pub layers: Vec<Layer<String>>,
    /// What a page's script needs instead of the layers, to turn or zoom the figure.
    pub script: Option<serde_json::Value>,
    /// Where the features' values lie, if the picture is simply of two features.
    pub axes: Option<Axes>,
}

/// One entry of a legend.
#[derive(Debug, Serialize)]
pub struct Key {
    /// Path data relative to the middle of the swatch.
    shape: String,
    style: String,
    label: String,
}

/// Paths that change from step to step.
#[derive(Debug, Serialize)]
pub struct Layer<Shape> {
    /// Each style in which the shapes show, with the steps that show in it.
    pub styles: Vec<(String, Span)>,
    /// One for each step.
    pub shapes: Vec<Shape>,
}

/// Which steps of a [`Layer`] show at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    /// The current step.
    Now,
    /// The step before it, if that is the update before.
    Before,
    /// The current step and all the earlier ones of its part.
    Trail,
    /// So many of the steps before it, in its part.
    Last(usize),
}

impl<Shape> Layer<Shape> {
    pub fn new(style: &str, span: Span, shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self { styles: vec![(style.into(), span)], shapes: shapes.into_iter().collect() }
    }

    /// Shows the same shapes in another style too.
    pub fn and(mut self, style: &str, span: Span) -> Self {
        self.styles.push((style.into(), span));
        self
    }
}

impl Drawing {
    pub fn new(height: f64, lang: Lang) -> Self {
        Self { height, lang, ..Self::default() }
    }

    /// Adds a sentence to the caption.
    pub fn tell(&mut self, sentence: Words) {
        self.caption.push(self.lang.of(sentence).into());
    }

    /// Adds an entry to the legend.
    pub fn key(&mut self, shape: &str, style: &str, label: &str) {
        self.keys.push(Key { shape: shape.into(), style: style.into(), label: label.into() });
    }

    pub fn key_moving(&mut self, shape: &str, style: &str, label: Words) {
        let label = self.lang.of(label).into();
        self.moving_keys.push(Key { shape: shape.into(), style: style.into(), label });
    }

    /// Adds a line to the result, with its key unless it misses the picture.
    pub fn keyed_line(&mut self, data: &str, style: &str, label: &str) {
        if !data.is_empty() {
            self.result.path(data, style);
            self.key(style::DASH, style, label);
        }
    }

    pub fn key_pinned(&mut self) {
        self.key(style::DASH, style::PINNED, self.lang.pick("Pinned run", "固定的对照"));
    }

    /// The whole picture, and its height.
    pub fn compose(&self) -> (Svg, f64) {
        let mut svg = Svg::default();
        svg.group("rb-ground", &self.ground);
        svg.group("rb-result", &self.result);
        svg.group("rb-top", &self.top);
        let height = self.legend(&mut svg);
        (svg, height)
    }

    /// Sets the keys in centred rows under the picture, and returns where they end.
    fn legend(&self, svg: &mut Svg) -> f64 {
        const SWATCH: f64 = 29.0;
        const GAP: f64 = 6.0;
        const ROW: f64 = 22.0;
        let room = |key: &Key| SWATCH + text_width(&key.label) + GAP;
        let fill = |limit: f64| {
            let mut rows: Vec<(f64, Vec<&Key>)> = Vec::new();
            for key in &self.keys {
                match rows.last_mut() {
                    Some((used, row)) if *used + room(key) < limit => {
                        *used += room(key);
                        row.push(key);
                    }
                    _ => rows.push((room(key), vec![key])),
                }
            }
            rows
        };
        // Narrower rows are more even, so the narrowest are taken that need no further row.
        let widest = fill(WIDTH);
        let mut narrower = (10..20).map(|twentieths| fill(WIDTH * f64::from(twentieths) / 20.0));
        let rows = narrower.find(|rows| rows.len() == widest.len()).unwrap_or(widest);
        let mut y = self.height + ROW / 2.0;
        for (used, row) in rows {
            let mut x = (WIDTH - used + GAP) / 2.0;
            for key in row {
                svg.path(&Path::marks([[x + 12.0, y]], &key.shape), &key.style);
                svg.text([x + SWATCH, y], &key.label, Anchor::Start, "");
                x += room(key);
            }
            y += ROW;
        }
        (y - 4.0).round()
    }
}
