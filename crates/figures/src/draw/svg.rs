//! Writing SVG compactly. It uses plain attributes and no ids, so that any number of figures can
//! share a page and any editor can open one.

use std::fmt::{self, Display, Write};

use rosenblatt_text::table::escape;

use crate::geometry::Point;

/// A length in tenths of a pixel.
#[derive(Clone, Copy, PartialEq)]
struct Tenths(i32);

impl Tenths {
    fn of(pixels: f64) -> Self {
        Self((pixels.clamp(-1e6, 1e6) * 10.0).round() as i32)
    }
}

impl Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        match (size / 10, size % 10) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (0, tenth) => write!(f, "{sign}.{tenth}"),
            (whole, tenth) => write!(f, "{sign}{whole}.{tenth}"),
        }
    }
}

/// Makers of path data. Their results can be joined end to end.
pub struct Path;

impl Path {
    /// A line through some points.
    pub fn line(points: impl IntoIterator<Item = Point>) -> String {
        let mut data = String::new();
        let mut points = points.into_iter().map(|point| point.map(Tenths::of));
        let Some(mut last) = points.next() else { return data };
        let _ = write!(data, "M{} {}", last[0], last[1]);
        let mut separator = "l";
        for point in points {
            for axis in (0..2).filter(|_| point != last) {
                let change = Tenths(point[axis].0 - last[axis].0);
                let gap = if separator == " " && change.0 < 0 { "" } else { separator };
                let _ = write!(data, "{gap}{change}");
                separator = " ";
            }
            last = point;
        }
        data
    }

    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> String {
        let line = Self::line(corners);
        if line.is_empty() { line } else { line + "z" }
    }

    /// The same small shape, given as relative path data, at each of some points.
    pub fn marks(points: impl IntoIterator<Item = Point>, shape: &str) -> String {
        points.into_iter().map(|point| Self::line([point]) + shape).collect()
    }
}

/// Which part of a text lies at its position.
#[derive(Debug, Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A run of SVG elements. A style is a list of attributes.
#[derive(Debug, Clone, Default)]
pub struct Svg(pub String);

impl Svg {
    pub fn path(&mut self, data: &str, style: &str) {
        if !data.is_empty() {
            let _ = write!(self.0, r#"<path d="{data}" {style}/>"#);
        }
    }

    /// A line of text, centred vertically on its position.
    pub fn text(&mut self, [x, y]: Point, text: &str, anchor: Anchor, style: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let gap = if style.is_empty() { "" } else { " " };
        let (x, y, text) = (Tenths::of(x), Tenths::of(y + 5.0), escape::html(text));
        let _ = write!(self.0, r#"<text x="{x}" y="{y}"{anchor}{gap}{style}>{text}</text>"#);
    }

    /// A centred text turned clockwise by some degrees.
    pub fn turned_text(&mut self, [x, y]: Point, text: &str, degrees: f64) {
        let turn = format!(r#"transform="rotate({degrees:.0} {x:.0} {y:.0})""#);
        self.text([x, y], text, Anchor::Middle, &turn);
    }

    pub fn group(&mut self, class: &str, inner: &Svg) {
        self.styled(&format!(r#"class="{class}""#), inner);
    }

    /// Elements that share a style.
    pub fn styled(&mut self, style: &str, inner: &Svg) {
        let _ = write!(self.0, "<g {style}>{}</g>", inner.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_data_is_relative_and_does_not_drift() {
        let points = [[1.0, 2.0], [1.04, 2.0], [0.54, 4.26], [3.0, 4.0]];
        assert_eq!(Path::polygon(points), "M1 2l-.5 2.3 2.5-.3z");
    }
}
