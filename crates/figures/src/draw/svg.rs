//! Writing SVG compactly. It uses plain attributes and no ids, so that any number of figures can
//! share a page and any editor can open one.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use itertools::Itertools;
use rosenblatt_text::table::escape;
use textwrap::{Options, WordSeparator};
use unicode_width::UnicodeWidthStr;

use super::style::LARGEST;
use crate::geometry::Point;

/// About how wide a label can get.
pub fn text_width(text: &str) -> f64 {
    LARGEST * ems(text)
}

/// A text's width at size 1. It errs on the wide side, since the reader's font is unknown.
fn ems(text: &str) -> f64 {
    // A column is half the square of a Chinese character, which suits small letters.
    let beyond_its_column = |character: char| match character {
        '.' | ',' => -0.21,
        '0'..='9' | '−' => 0.08,
        _ if character.is_uppercase() => 0.25,
        _ => 0.0,
    };
    0.5 * text.width() as f64 + text.chars().map(beyond_its_column).sum::<f64>()
}

/// A label cut short, if need be, to fit a width.
pub fn shorten(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.into();
    }
    let mut used = LARGEST;
    let fits = |character: &char| {
        used += text_width(character.encode_utf8(&mut [0; 4]));
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Labels cut short so that they can still be told apart: those with one beginning keep the part
/// where they differ, and any that are alike even so are numbered.
pub fn shorten_apart(texts: &[String], width: f64) -> Vec<String> {
    let mut labels = texts.iter().map(|text| shorten(text, width)).collect_vec();
    let alike = |labels: &[String]| {
        let groups = (0..labels.len()).into_group_map_by(|&at| labels[at].clone()).into_values();
        groups.filter(|group| !group.iter().map(|&at| &texts[at]).all_equal())
    };
    for group in alike(&labels) {
        let first = &texts[group[0]];
        let is_shared = |&end: &usize| group.iter().all(|&at| texts[at].starts_with(&first[..end]));
        let shared = first.char_indices().map(|(at, _)| at).take_while(is_shared).last();
        let shared = &first[..shared.unwrap_or(0)];
        // From the start of the word, if that is near.
        let word = shared.trim_end_matches(|it: char| it.is_ascii_alphanumeric()).len();
        let from = if shared.len() - word < 8 { word } else { shared.len() };
        for at in group {
            let end = shorten(&texts[at][from..], width * 0.6);
            labels[at] = shorten(&texts[at], width - text_width(&end)) + &end;
        }
    }
    for at in alike(&labels).flatten() {
        labels[at] = format!("{} #{}", shorten(&labels[at], width - 3.0 * LARGEST), at + 1);
    }
    labels
}

/// A paragraph as lines that fit a width.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<Cow<'_, str>> {
    let columns = (text.width() as f64 * width / (size * ems(text))) as usize;
    textwrap::wrap(
        text,
        Options::new(columns).word_separator(WordSeparator::UnicodeBreakProperties),
    )
}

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
            if point != last {
                for axis in 0..2 {
                    let change = Tenths(point[axis].0 - last[axis].0);
                    let gap = if separator == " " && change.0 < 0 { "" } else { separator };
                    let _ = write!(data, "{gap}{change}");
                    separator = " ";
                }
                last = point;
            }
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

    #[test]
    fn long_labels_stay_apart() {
        let apart = |ends: &[&str]| {
            let texts = ends.iter().map(|end| format!("Patients of the first trial who {end}"));
            shorten_apart(&texts.collect_vec(), 250.0)
        };
        let two = apart(&["recovered", "relapsed"]);
        assert!(two[0].starts_with("Patients") && two[0].ends_with("…recovered"), "{two:?}");
        assert!(two[1].ends_with("…relapsed"));
        let many = apart(&[
            "",
            "left",
            "stayed for the whole of year 1",
            "stayed for the whole of year 2",
        ]);
        assert!(many.iter().all_unique() && many.iter().all(|it| text_width(it) <= 250.0));
    }

    #[test]
    fn lines_break_at_spaces_and_never_before_chinese_punctuation() {
        assert_eq!(wrap("one two three", 10.0, 50.0), ["one two", "three"]);
        assert_eq!(wrap("权向量，解区。", 10.0, 30.0), ["权向", "量，解", "区。"]);
    }
}
