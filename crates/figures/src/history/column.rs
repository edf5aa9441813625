//! A stack of panels over one range of updates.

use std::ops::RangeInclusive;

use super::series::{Chart, Series, Stretch};
use crate::draw::axes::{Axes, Scale, Ticks, widest};
use crate::draw::style;
use crate::draw::svg::{Path, Svg};
use crate::geometry::{Rect, extent, simplify};

/// Up to this many updates are drawn as a line, and more as an envelope.
const LINE_UP_TO: u64 = 400;
const DOTS_UP_TO: u64 = 60;
/// The least height of a panel.
const PANEL: f64 = 60.0;
/// The room above each panel, for its title.
const GAP: f64 = 26.0;

pub struct Column {
    pub updates: RangeInclusive<u64>,
    scales: Vec<Scale>,
    pub left: f64,
    pub right: f64,
}

pub fn is_dense(updates: &RangeInclusive<u64>) -> bool {
    updates.end() - updates.start() > LINE_UP_TO
}

impl Column {
    pub fn new(chart: &Chart, updates: RangeInclusive<u64>, edge: f64, right: f64) -> Self {
        let scale = |panel: usize| {
            let range = |series: &Series| match is_dense(&updates) {
                true => extent(series.envelope.iter().flat_map(|stretch| stretch.values)),
                false => extent(series.within(&updates).iter().map(|point| point.1)),
            };
            let series = chart.series.iter().filter(|series| series.panel == panel);
            let values = series.flat_map(range).filter(|value| value.is_finite());
            // The criterion and the errors are heading for 0, so their scales hold it.
            let (held, ticks) = match chart.panels.len() - panel {
                1 => (&[0.0, 1.0][..], Ticks::Counts),
                2 => (&[0.0][..], chart.ticks),
                _ => (&[][..], chart.ticks),
            };
            Scale::around(extent(values.chain(held.iter().copied())), 0.08).with(ticks)
        };
        let scales = (0..chart.panels.len()).map(scale).collect();
        let mut column = Self { updates, scales, left: edge, right };
        let labels = (0..chart.panels.len()).map(|panel| widest(&column.axes(panel).y_labels()));
        column.left += labels.fold(0.0, f64::max).round() + 8.0;
        column
    }

    pub fn axes(&self, panel: usize) -> Axes {
        // Together the panels are as tall as any other plot, unless that makes them too low.
        let pitch = ((Axes::HEIGHT - 48.0) / self.scales.len() as f64).max(PANEL + GAP);
        let top = GAP + panel as f64 * pitch;
        let (first, last) = (*self.updates.start() as f64, *self.updates.end() as f64);
        Axes {
            frame: Rect { left: self.left, top, right: self.right, bottom: top + pitch - GAP },
            x: Scale::around([first, last.max(first + 1.0)], 0.02).with(Ticks::Counts),
            y: self.scales[panel],
        }
    }

    pub fn last_axes(&self) -> Axes {
        self.axes(self.scales.len() - 1)
    }

    /// A line down through every panel at one update.
    pub fn upright(&self, update: u64) -> String {
        let [x, _] = self.axes(0).place([update as f64, 0.0]);
        Path::line([[x, self.axes(0).frame.top], [x, self.last_axes().frame.bottom]])
    }

    pub fn draw(&self, chart: &Chart, svg: &mut Svg) {
        (0..self.scales.len()).for_each(|it| self.axes(it).draw(svg, it + 1 == self.scales.len()));
        for series in &chart.series {
            let axes = self.axes(series.panel);
            if is_dense(&self.updates) {
                let band = style::patch(series.colour, 0.35, series.colour, 1.0);
                svg.path(&envelope_path(&axes, &series.envelope), &band);
                continue;
            }
            let points = series.within(&self.updates).iter();
            let places: Vec<_> =
                points.map(|&(update, value)| axes.place([update as f64, value])).collect();
            let line = style::line(series.colour, 1.3) + series.dashes;
            svg.path(&Path::line(places.iter().copied()), &line);
            if self.updates.end() - self.updates.start() <= DOTS_UP_TO && chart.series.len() <= 16 {
                let size = if self.right - self.left > 300.0 { 5.0 } else { 3.0 };
                svg.path(&Path::marks(places, style::DOT), &style::line(series.colour, size));
            }
        }
    }
}

/// The area between the lowest and the highest values, from the first update to the last.
fn envelope_path(axes: &Axes, envelope: &[Stretch]) -> String {
    let edge = |side: usize| {
        let corners = envelope.iter().flat_map(|stretch| {
            stretch.updates.map(|update| axes.place([update as f64, stretch.values[side]]))
        });
        simplify(&corners.collect::<Vec<_>>(), 0.6)
    };
    Path::polygon(edge(1).into_iter().chain(edge(0).into_iter().rev()))
}
