//! Two classes: the line after each update in blue, and the returned one over them.

use itertools::Itertools;
use rosenblatt::{Outcome, Source};
use rosenblatt_text::phrase::number;
use rosenblatt_text::say;

use super::regions::Probes;
use super::{Plot, borders, region_style};
use crate::Figures;
use crate::draw::style::{self, BLUE, RED, SOLVER_LINE};
use crate::draw::{Svg, merged};
use crate::geometry::{Point, between};

/// Up to this many lines carry their update's number; more fade with age.
const NUMBERED: usize = 16;
/// How many lines, from the latest back, have each opacity.
const FADING: [(usize, f64); 5] = [(4, 0.7), (6, 0.42), (10, 0.25), (20, 0.15), (usize::MAX, 0.09)];

fn draw_fading(svg: &mut Svg, lines: &[String]) {
    let mut latest_first = lines.iter().rev().unique();
    for (many, opacity) in FADING {
        let style = style::faint(style::line(BLUE, 0.8), opacity);
        svg.path(&latest_first.by_ref().take(many).join(""), &style);
    }
}

/// The stroke of the returned boundary, and its key.
pub fn returned_look(figures: &Figures) -> (String, &'static str) {
    let part = &figures.run.parts[0];
    match (part.source, part.outcome) {
        (Source::Solver | Source::Widest, _) => (SOLVER_LINE.into(), figures.returned_label()),
        (Source::Last, Outcome::Separated) => {
            (style::line(RED, 2.8), figures.lang.pick("Final boundary", "最终分界"))
        }
        _ => (style::line(RED, 2.8), figures.returned_label()),
    }
}

/// The same of the lines at the margin.
pub fn margin_look(margin: f64) -> (String, String) {
    (style::dashed(style::INK, 0.9), format!("a·y = {}", number(margin)))
}

impl Plot<'_> {
    pub fn draw_lines(&mut self, probes: &Probes) {
        let Self { figures, steps, lang, drawing, .. } = self;
        let (part, lang) = (&figures.run.parts[0], *lang);
        let returned = probes.regions(&figures.model, 0.0);
        returned.iter().for_each(|side| drawing.result.path(&side.area, &region_style(0, 0.07)));
        if let Some(pinned) = &figures.pinned {
            let line = borders(&probes.regions(&pinned.model, 0.0));
            drawing.ground.path(&line, style::PINNED);
            if !line.is_empty() {
                drawing.key_pinned();
            }
        }

        let lines: Vec<String> = self.regions.iter().map(|regions| borders(regions)).collect();
        let thin = style::line(BLUE, 1.0);
        let label = if lines.len() <= NUMBERED {
            drawing.result.path(&lines.iter().unique().join(""), &thin);
            lang.pick("After each update", "每次修正后")
        } else {
            draw_fading(&mut drawing.result, &lines);
            lang.pick("After each update (older fainter)", "每次修正后（越早越淡）")
        };
        if part.counts.updates > 0 {
            drawing.key(style::DASH, &thin, label);
        }
        let at_end = steps.last().is_some_and(|step| step.update.number() == part.counts.updates);
        if let Some(last) = lines.last().filter(|_| at_end && part.source != Source::Last) {
            let label = lang.pick("After the last update", "最后一次修正后");
            drawing.keyed_line(last, &style::line(BLUE, 2.2), label);
        }

        let (stroke, label) = returned_look(figures);
        drawing.keyed_line(&borders(&returned), &stroke, label);
        if borders(&returned).is_empty() {
            drawing.tell([
                "The returned weights draw no boundary inside the frame.",
                "返回的权向量在图框内没有分界线。",
            ]);
        }
        let margin = figures.options.margin;
        if margin > 0.0 {
            let sides = [margin, -margin].map(|it| borders(&probes.regions(&figures.model, it)));
            let (stroke, label) = margin_look(margin);
            drawing.keyed_line(&sides.concat(), &stroke, &label);
        }

        drawing.caption.extend(figures.range_note());
        drawing.caption.extend(figures.thinning_note(steps));
        let updates = steps.iter().zip(&lines).filter(|(step, _)| step.update.number() > 0);
        let absent = updates.filter(|(_, line)| line.is_empty()).count();
        if absent > 0 {
            drawing.caption.push(say!(
                lang,
                "For {absent} of the updates the boundary misses the frame or does not exist.",
                "其中 {absent} 次修正后的分界线在图框之外或不存在。"
            ));
        }
        if lines.len() <= NUMBERED {
            self.number_lines();
        }
    }

    fn number_lines(&mut self) {
        let lines = self.steps.iter().zip(&self.regions).filter_map(|(step, regions)| {
            let longest = regions.first()?.borders.iter().max_by_key(|border| border.len())?;
            // Whole pixels in one direction, so that a line and its negation count as one.
            let mut line: Vec<Point> = longest.iter().map(|at| at.map(f64::round)).collect();
            if line[0] > line[line.len() - 1] {
                line.reverse();
            }
            Some((line, step.update.number().to_string()))
        });
        for (line, text) in merged(lines) {
            let along = |share: f64| {
                let at = share * (line.len() - 1) as f64;
                between(line[at as usize], line[at as usize + 1], at.fract())
            };
            let places = [0.95, 0.05, 0.88, 0.12, 0.8, 0.2, 0.5].map(along);
            self.labels.on(&mut self.drawing.result, &places, &text, BLUE);
        }
    }
}
