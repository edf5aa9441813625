//! Sample space: the samples, the boundary after each update, and the returned one.

mod fisher;
mod lines;
mod marks;
mod projection;
mod regions;
mod three;
mod view;

use rosenblatt::Method;
use rosenblatt_runner::ends_at_once;
use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::Lang;

use crate::Figures;
use crate::draw::style::{self, BLUE, RED, class_colour};
use crate::draw::{Axes, Drawing, Labels, Layer, Path, Span};
use crate::figures::Step;
use regions::{COARSE, FINE, Probes, Region};
use view::{Layout, View};

/// How many scores are held at a time.
const SCORES_AT_ONCE: usize = 1 << 22;

struct Plot<'a> {
    figures: &'a Figures<'a>,
    lang: Lang,
    view: View,
    steps: &'a [Step<'a>],
    /// For each step, the positive side or the region of each class.
    regions: Vec<Vec<Region>>,
    drawing: Drawing,
    labels: Labels,
}

pub fn draw(figures: &Figures, steps: &[Step]) -> Drawing {
    // Fisher's figure is about the projection, so it stays flat.
    let is_fisher = figures.options.method == Method::Fisher;
    let is_plane = figures.scheme == Scheme::Two && figures.model.is_linear();
    if figures.features == 3 && is_plane && !is_fisher {
        return three::draw(figures, steps);
    }
    let (view, lang) = (View::of(figures), figures.lang);
    let (mut drawing, labels) = (Drawing::new(Axes::HEIGHT, lang), Labels::within(view.axes.frame));
    view.axes.draw_titled(&mut drawing.ground, &view.titles);
    drawing.axes = matches!(view.layout, Layout::Features).then_some(view.axes);
    drawing.caption.extend(figures.ending());
    drawing.caption.extend(view.note.clone());
    let regions = Probes::new(figures, &view, COARSE).regions_at(figures, steps);
    let fine = Probes::new(figures, &view, FINE);

    let mut plot = Plot { figures, lang, view, steps, regions, drawing, labels };
    plot.draw_samples();
    plot.draw_proof();
    if is_fisher {
        plot.draw_fisher();
    }
    plot.number_samples();
    match figures.scheme {
        Scheme::Two => plot.draw_lines(&fine),
        Scheme::Rest | Scheme::Scores => plot.draw_regions(&fine),
    }
    Drawing { layers: plot.layers(), ..plot.drawing }
}

impl Plot<'_> {
    /// Several classes: the region that each wins under the returned model.
    fn draw_regions(&mut self, probes: &Probes) {
        let (drawing, lang) = (&mut self.drawing, self.lang);
        let regions = probes.regions(&self.figures.model, 0.0);
        for (class, region) in regions.iter().enumerate() {
            drawing.result.path(&region.area, &region_style(class, 0.13));
        }
        // Each border belongs to two regions, whose dashes would fill each other's gaps.
        let solved = self.figures.run.parts.iter().any(|part| part.source.is_solvers());
        let stroke = style::line(if solved { style::INK } else { RED }, 1.6);
        drawing.result.path(&borders(&regions), &stroke);
        drawing.key(style::DASH, &stroke, lang.pick("Borders between classes", "各类的分界线"));
        let tinted = lang.pick(
            "Each region is tinted for the class that scores highest there.",
            "每个区域按得分最高的类别着色。",
        );
        drawing.caption.insert(0, tinted.into());
    }

    /// Each step's regions, their borders, and rings round its mistakes.
    fn layers(&mut self) -> Vec<Layer<String>> {
        let (scheme, classes) = (self.figures.scheme, self.figures.samples.classes());
        let tinted = if scheme == Scheme::Two { 1 } else { classes.min(CLASSES_FOLLOWED) };
        let tints = (0..tinted).map(|class| {
            // Against the rest, a step has only its own class's region; otherwise it has them all.
            let areas = self.steps.iter().zip(&self.regions).map(|(step, regions)| {
                let region = class.checked_sub(step.update.part).and_then(|at| regions.get(at));
                region.map_or(String::new(), |region| region.area.clone())
            });
            Layer::new(&region_style(class, 0.11), Span::Now, areas)
        });
        let lines = self.regions.iter().map(|regions| borders(regions));
        let styles = [style::line(BLUE, 2.6), style::dashed(BLUE, 1.3)];
        let mut lines = moving_boundary(self.figures, &mut self.drawing, styles, lines);
        if scheme != Scheme::Scores {
            // The spans overlap, so a later line is drawn more often and looks darker.
            let faint = style::faint(style::line(BLUE, 0.8), 0.08);
            let spans = [Span::Trail, Span::Last(16), Span::Last(8), Span::Last(4)];
            lines.styles.extend(spans.map(|span| (faint.clone(), span)));
        }
        let rings = self.steps.iter().map(|step| {
            let rows = self.figures.singled_out(step.update).iter();
            Path::marks(rows.map(|&row| self.view.place(row)), style::RING)
        });
        tints.chain([lines, Layer::new(style::MISTAKE, Span::Now, rings)]).collect()
    }
}

/// The boundary in one style after an update and in another before it, with the keys of a replay.
fn moving_boundary<Shape>(
    figures: &Figures,
    drawing: &mut Drawing,
    [now, before]: [String; 2],
    shapes: impl Iterator<Item = Shape>,
) -> Layer<Shape> {
    if !ends_at_once(figures.options) {
        drawing.key_moving(style::DASH, &now, ["After this update", "本次修正后"]);
        drawing.key_moving(style::DASH, &before, ["Before it", "本次修正前"]);
        if figures.singles_out() {
            drawing.key_moving(style::RING, style::MISTAKE, ["Row corrected for", "被修正的样本"]);
        }
    }
    Layer::new(&now, Span::Now, shapes).and(&before, Span::Before)
}

/// The path data of some regions' borders.
fn borders(regions: &[Region]) -> String {
    let borders = regions.iter().flat_map(|region| &region.borders);
    borders.map(|border| Path::line(border.iter().copied())).collect()
}

fn region_style(class: usize, opacity: f64) -> String {
    style::tint(class_colour(class), opacity) + r#" fill-rule="evenodd""#
}
