//! A run as an animated GIF.

use std::mem::take;

use super::raster::gif;
use crate::draw::style::{LARGEST, TEXT};
use crate::draw::{Anchor, Drawing, Span, Svg, WIDTH, shorten};
use crate::figures::{Detail, Step};
use crate::files::element;
use crate::{Error, Figure, Figures, Kind};

const HEADING: f64 = 22.0;

impl Figures<'_> {
    /// One frame for each step under a line that names it, and then the finished figure.
    pub(crate) fn animation(&self, kind: Kind) -> Result<Vec<u8>, Error> {
        let lang = self.lang;
        let mut steps = self.steps(Detail::ANIMATION);
        if kind == Kind::WeightSpace && steps.first().is_some_and(|it| it.update.part == 0) {
            steps.retain(|step| step.update.part == 0);
        }
        let mut drawing = self.drawing(kind, &steps, Detail::ANIMATION);
        drawing.keys.append(&mut drawing.moving_keys);
        let lowered = |picture: &Svg| {
            let mut svg = Svg::default();
            svg.styled(&format!(r#"transform="translate(0 {HEADING})""#), picture);
            svg
        };
        // The axes, the legend and the caption are turned into pixels once, for all the frames.
        let (result, top) = (take(&mut drawing.result), take(&mut drawing.top));
        let mut backdrop = Figure::new(&drawing, kind.title(lang));
        (backdrop.body, backdrop.height) = (lowered(&backdrop.body), backdrop.height + HEADING);
        let frame = |run: Svg, heading: &str| {
            let mut svg = lowered(&Svg(run.0 + &top.0));
            let heading = shorten(heading, (WIDTH - 16.0) * LARGEST / TEXT);
            svg.text([WIDTH / 2.0, 16.0], &heading, Anchor::Middle, "");
            element("", backdrop.height, &svg.0)
        };
        let moments = (0..steps.len())
            .map(|now| frame(moment(&drawing, &steps, now), &self.headline(steps[now].update)));
        gif(
            &backdrop.captioned(""),
            &Vec::from_iter(moments),
            &frame(result, lang.pick("Result", "结果")),
        )
    }
}

/// The moving layers at one step, as `moment` in web/drawing.js draws them for a page.
fn moment(drawing: &Drawing, steps: &[Step], now: usize) -> Svg {
    let first = steps.partition_point(|step| step.update.part < steps[now].update.part);
    let mut svg = Svg::default();
    for layer in &drawing.layers {
        for (style, span) in &layer.styles {
            let shown = match *span {
                Span::Now => now..now + 1,
                Span::Before => now - usize::from(steps[now].follows)..now,
                Span::Trail => first..now + 1,
                Span::Last(few) => now.saturating_sub(few).max(first)..now,
            };
            svg.path(&layer.shapes[shown].concat(), style);
        }
    }
    svg
}
