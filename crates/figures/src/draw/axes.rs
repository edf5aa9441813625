//! Scales, ticks and the frame of a flat plot.

use rosenblatt_text::number::{count, exact, round, superscript, typeset};
use serde::Serialize;

use super::style::{FRAME, GRID, LARGEST, TICK_TEXT};
use super::svg::{Anchor, Path, Svg, shorten, shorten_apart, text_width};
use crate::geometry::{Point, Rect};

/// The values that an axis spans.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub ticks: Ticks,
}

/// Which values of a [`Scale`] are labelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ticks {
    Numbers,
    Counts,
    /// The scale holds [`compressed`] values, and the labels are the powers of ten they stand for.
    Powers,
    None,
}

/// A value's signed logarithm, which runs straight between −10 and 10.
pub fn compressed(value: f64) -> f64 {
    if value.abs() < 10.0 { value / 10.0 } else { value.abs().log10().copysign(value) }
}

impl Scale {
    /// A scale over some values, with a share of their spread to spare at each end.
    pub fn around([low, high]: [f64; 2], spare: f64) -> Self {
        let [low, high] = if low <= high { [low, high] } else { [0.0; 2] };
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            spread if spread > size * 1e-14 => spread * spare,
            _ if size > 0.0 => size / 2.0,
            _ => 1.0,
        };
        Self { low: low - margin, high: high + margin, ticks: Ticks::Numbers }
    }

    pub fn with(self, ticks: Ticks) -> Self {
        Self { ticks, ..self }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    pub fn value(&self, share: f64) -> f64 {
        self.low + share * (self.high - self.low)
    }

    /// At most `most + 1` round values, each with its share and its label.
    pub fn labels(&self, most: usize) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / most as f64;
        let rough = if self.ticks == Ticks::Numbers { rough } else { rough.max(1.0) };
        let power = 10f64.powf(rough.log10().floor());
        // Exponents that run to ±45 would otherwise have no label but 0.
        let factors =
            if self.ticks == Ticks::Powers { [1., 3., 5., 10.] } else { [1., 2., 5., 10.] };
        let mut steps = factors.into_iter().map(|factor| factor * power);
        let Some(step) = steps.find(|&step| step >= rough).filter(|_| self.ticks != Ticks::None)
        else {
            return Vec::new();
        };
        let first = (self.low / step - 1e-9).ceil();
        let values = (0..=most).map(|index| round((first + index as f64) * step, 15));
        let extreme = step >= 1e6 || self.low.abs().max(self.high.abs()) < 1e-3;
        let label = |value: f64| match self.ticks {
            Ticks::Powers if value != 0.0 => {
                format!(
                    "{}10{}",
                    if value < 0.0 { "−" } else { "" },
                    superscript(value.abs() as usize)
                )
            }
            Ticks::Counts if !extreme => count(value as u64),
            _ if extreme && value != 0.0 => scientific(value),
            _ => typeset(&exact(value)),
        };
        let within = values.filter(|&value| self.share(value) <= 1.0 + 1e-9);
        within.map(|value| (self.share(value), label(value))).collect()
    }

    /// As many labels as fit side by side in a length.
    pub fn labels_along(&self, length: f64) -> Vec<(f64, String)> {
        let fits = |labels: &Vec<(f64, String)>| {
            labels.windows(2).all(|pair| (pair[1].0 - pair[0].0) * length > widest(labels) + 10.0)
        };
        (1..=8).rev().map(|most| self.labels(most)).find(fits).unwrap_or_default()
    }
}

fn scientific(value: f64) -> String {
    let text = format!("{value:e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if power.starts_with('-') { "⁻" } else { "" };
    let size = power.trim_start_matches('-').parse().unwrap_or(0);
    format!("{}×10{sign}{}", typeset(digits), superscript(size))
}

pub fn widest(labels: &[(f64, String)]) -> f64 {
    labels.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max)
}

/// A rectangle of the picture with a scale on each side.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Axes {
    pub frame: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    /// The height of a figure that is one plot, above its legend.
    pub const HEIGHT: f64 = 440.0;

    /// Axes that fill a figure, with room for their labels and titles.
    pub fn filling(x: Scale, y: Scale) -> Self {
        let left = (widest(&y.labels(9)) + 32.0).max(58.0).round();
        let frame =
            Rect { left, top: 12.0, right: super::WIDTH - 24.0, bottom: Self::HEIGHT - 48.0 };
        Self { frame, x, y }
    }

    pub fn across(&self, share: f64) -> f64 {
        self.frame.left + share * (self.frame.right - self.frame.left)
    }

    pub fn up(&self, share: f64) -> f64 {
        self.frame.bottom - share * (self.frame.bottom - self.frame.top)
    }

    /// Where in the picture a pair of values lies.
    pub fn place(&self, [x, y]: Point) -> Point {
        [self.across(self.x.share(x)), self.up(self.y.share(y))]
    }

    /// The values at a place in the picture.
    pub fn values(&self, [x, y]: Point) -> Point {
        let Rect { left, top, right, bottom } = self.frame;
        [self.x.value((x - left) / (right - left)), self.y.value((bottom - y) / (bottom - top))]
    }

    pub fn y_labels(&self) -> Vec<(f64, String)> {
        self.y.labels((((self.frame.bottom - self.frame.top) / LARGEST) as usize).min(9))
    }

    /// Draws the grid, the frame, the labels on the left and, if asked, those underneath.
    pub fn draw(&self, svg: &mut Svg, labelled_below: bool) {
        let Rect { left, top, right, bottom } = self.frame;
        let (mut grid, mut labels) = (String::new(), Svg::default());
        for (share, label) in self.x.labels_along(right - left) {
            let x = self.across(share);
            grid += &Path::line([[x, top], [x, bottom]]);
            // A long label at the very end would run off the picture.
            if labelled_below && x + text_width(&label) / 2.0 < right + 24.0 {
                labels.text([x, bottom + 13.0], &label, Anchor::Middle, "");
            }
        }
        for (share, label) in self.y_labels() {
            let y = self.up(share);
            grid += &Path::line([[left, y], [right, y]]);
            labels.text([left - 5.0, y], &label, Anchor::End, "");
        }
        svg.path(&grid, GRID);
        svg.path(&Path::polygon(self.frame.corners()), FRAME);
        svg.styled(TICK_TEXT, &labels);
    }

    pub fn title_below(&self, svg: &mut Svg, title: &str) {
        let title = shorten(title, self.frame.right - self.frame.left);
        svg.text([self.frame.centre()[0], self.frame.bottom + 33.0], &title, Anchor::Middle, "");
    }

    /// Draws everything, for axes that fill a figure.
    pub fn draw_titled(&self, svg: &mut Svg, titles: &[String]) {
        self.draw(svg, true);
        let titles = shorten_apart(titles, self.frame.bottom - self.frame.top);
        self.title_below(svg, &titles[0]);
        svg.turned_text([13.0, self.frame.centre()[1]], &titles[1], -90.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> Vec<String> {
        Scale::around([low, high], 0.0).labels(4).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_at_any_size_and_offset() {
        assert_eq!(labels(-0.1, 0.7), ["0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels(-1e-6, 2.5e-6), ["−1×10⁻⁶", "0", "1×10⁻⁶", "2×10⁻⁶"]);
        assert_eq!(labels(0.0, 1e6), ["0", "500000", "1000000"]);
        assert_eq!(
            labels(1e6, 1e6 + 0.003),
            ["1000000", "1000000.001", "1000000.002", "1000000.003"]
        );
        assert_eq!(labels(0.0, 0.0), ["−1", "−0.5", "0", "0.5", "1"]);
    }
}
