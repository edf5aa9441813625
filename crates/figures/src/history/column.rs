//! A stack of panels over one range of updates.

use std::ops::RangeInclusive;

use super::series::{Chart, Series};
use crate::draw::{Axes, Path, Scale, Svg, Ticks, style, widest};
use crate::geometry::{Rect, extent};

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
            let (held, ticks) = chart.scaling(panel);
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

    /// A line through every panel at one update. It skips the titles between them.
    pub fn upright(&self, update: u64) -> String {
        (0..self.scales.len()).map(|panel| self.axes(panel).upright(update as f64)).collect()
    }

    pub fn draw(&self, chart: &Chart, svg: &mut Svg) {
        (0..self.scales.len()).for_each(|it| self.axes(it).draw(svg, it + 1 == self.scales.len()));
        for series in &chart.series {
            let (axes, (colour, dashes)) = (self.axes(series.panel), series.look);
            if is_dense(&self.updates) {
                axes.draw_band(svg, &series.envelope, colour);
                continue;
            }
            let points = series.within(&self.updates).iter();
            let places = points.map(|&(update, value)| axes.place([update as f64, value]));
            svg.path(&Path::line(places.clone()), &(style::line(colour, 1.3) + dashes));
            if self.updates.end() - self.updates.start() <= DOTS_UP_TO && chart.series.len() <= 16 {
                let size = if self.right - self.left > 300.0 { 5.0 } else { 3.0 };
                svg.path(&Path::marks(places, style::DOT), &style::line(colour, size));
            }
        }
    }
}
