//! A run as an animated GIF.

use super::raster::gif;
use crate::draw::style::{LARGEST, TEXT};
use crate::draw::svg::{Anchor, Svg, shorten};
use crate::draw::{Drawing, Span, WIDTH};
use crate::figures::{Detail, Step};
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
        let frame = |run: &Svg, heading: &str| {
            let mut figure = Figure::new(&drawing, run, kind.title(lang), lang);
            let picture = std::mem::take(&mut figure.body);
            figure.body.styled(&format!(r#"transform="translate(0 {HEADING})""#), &picture);
            let heading = shorten(heading, (WIDTH - 16.0) * LARGEST / TEXT);
            figure.body.text([WIDTH / 2.0, 16.0], &heading, Anchor::Middle, "");
            figure.height += HEADING;
            figure.captioned("")
        };
        let moments = steps.iter().enumerate();
        let moments = moments
            .map(|(now, step)| frame(&moment(&drawing, &steps, now), &self.headline(step.update)));
        let finished = frame(&drawing.result, lang.pick("Result", "结果"));
        gif(&moments.collect::<Vec<_>>(), &finished)
    }
}

/// The moving layers at one step.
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
