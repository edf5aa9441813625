//! The frame of a flat plot, with its grid and labels.

use serde::Serialize;

use super::scale::{Scale, widest};
use super::style::{self, FRAME, GRID, LARGEST, TICK_TEXT};
use super::svg::{Anchor, Path, Svg};
use super::text::{shorten, shorten_apart, text_width};
use crate::geometry::{Point, Rect, simplify};

/// The lowest and highest value over a stretch of updates or passes.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub ends: [u64; 2],
    pub values: [f64; 2],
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
        self.frame.left + share * self.frame.width()
    }

    pub fn up(&self, share: f64) -> f64 {
        self.frame.bottom - share * self.frame.height()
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

    /// As many labels as fit one above another, and at least the two that it takes to read a scale.
    pub fn y_labels(&self) -> Vec<(f64, String)> {
        let most = ((self.frame.height() / LARGEST) as usize).min(9);
        let mut labels = self.y.labels(most);
        if labels.len() < 2 {
            let mut finer = self.y.labels(2 * most).into_iter();
            labels = finer.next().into_iter().chain(finer.last()).collect();
        }
        labels
    }

    /// Path data for a line from the top of the frame to its bottom, at a value.
    pub fn upright(&self, value: f64) -> String {
        let x = self.across(self.x.share(value));
        Path::line([[x, self.frame.top], [x, self.frame.bottom]])
    }

    /// Draws the area between the lowest and the highest values.
    pub fn draw_band(&self, svg: &mut Svg, stretches: &[Stretch], colour: &str) {
        let edge = |side: usize| {
            let corners = |it: &Stretch| it.ends.map(|at| self.place([at as f64, it.values[side]]));
            simplify(&Vec::from_iter(stretches.iter().flat_map(corners)), 0.6)
        };
        let outline = edge(1).into_iter().chain(edge(0).into_iter().rev());
        svg.path(&Path::polygon(outline), &style::patch(colour, 0.35, colour, 1.0));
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
        let title = shorten(title, self.frame.width());
        svg.text([self.frame.centre()[0], self.frame.bottom + 33.0], &title, Anchor::Middle, "");
    }

    /// Draws everything, for axes that fill a figure.
    pub fn draw_titled(&self, svg: &mut Svg, titles: &[String]) {
        self.draw(svg, true);
        let titles = shorten_apart(titles, self.frame.height());
        self.title_below(svg, &titles[0]);
        svg.turned_text([13.0, self.frame.centre()[1]], &titles[1], -90.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_low_panel_has_two_labels_well_apart() {
        let frame = Rect { left: 0.0, top: 0.0, right: 99.0, bottom: 60.0 };
        for (low, spread) in itertools::iproduct!(-40..40, 1..90) {
            let y = Scale::around([low, low + spread].map(f64::from), 0.08);
            let labels = Axes { frame, x: y, y }.y_labels();
            assert!((labels[1].0 - labels[0].0) * frame.height() >= LARGEST, "{y:?}");
        }
    }
}
