//! How many corrections each pass made.

use rosenblatt::Method;
use rosenblatt_runner::record::{Scheme, Tally};
use rosenblatt_text::say;

use crate::Figures;
use crate::draw::style::{self, BLUE, PINNED_LOOK, class_look};
use crate::draw::{Axes, Drawing, Layer, Path, Scale, Span, Stretch, Ticks};
use crate::figures::Step;

const DOTS_UP_TO: u64 = 60;

fn tallies(figures: &Figures, part: usize) -> Vec<Tally> {
    figures.recording.passes.of(part, figures.run.parts[part].counts.passes)
}

pub fn draw(figures: &Figures, steps: &[Step]) -> Drawing {
    let (lang, options) = (figures.lang, figures.options);
    let (what, sentence) = match (options.supports().row_order, options.method) {
        (true, _) => {
            (["Updates", "修正次数"], ["The updates made in each pass.", "每一轮的修正次数。"])
        }
        (false, Method::HoKashyap) => (
            ["Targets raised", "增大的目标值个数"],
            [
                "A pass is one update, which raises the target b of each row with e > 0.",
                "每轮修正一次，增大 e > 0 的各样本的目标值 b。",
            ],
        ),
        (false, _) => (
            ["Rows corrected for", "参与修正的样本数"],
            [
                "A pass is one update, which corrects for this many rows.",
                "每轮修正一次，图中是参与修正的样本数。",
            ],
        ),
    };
    let look = |part: usize| match figures.scheme {
        Scheme::Rest => class_look(part),
        Scheme::Two | Scheme::Scores => (BLUE, ""),
    };
    let pinned = figures.pinned.iter().map(|it| (PINNED_LOOK, tallies(it, 0)));
    let own = (0..figures.recording.tapes.len()).map(|part| (look(part), tallies(figures, part)));
    let series: Vec<(_, Vec<Tally>)> = pinned.chain(own).collect();
    let all = || series.iter().flat_map(|(_, tallies)| tallies);
    let passes = all().map(|tally| tally.last).fold(2, u64::max);
    let most = all().map(|tally| tally.high).fold(1, u64::max);
    let scale = |low: f64, high: u64| Scale::around([low, high as f64], 0.04).with(Ticks::Counts);
    let axes = Axes::filling(scale(1.0, passes), scale(0.0, most));
    let is_thinned = |tally: &Tally| tally.first < tally.last;

    let mut drawing = Drawing::new(Axes::HEIGHT, lang);
    axes.draw_titled(&mut drawing.ground, &[say!(lang, "Pass", "轮"), lang.of(what).into()]);
    for ((colour, dashes), tallies) in &series {
        if tallies.iter().any(is_thinned) {
            let stretch = |it: &Tally| Stretch {
                ends: [it.first, it.last],
                values: [it.low as f64, it.high as f64],
            };
            axes.draw_band(
                &mut drawing.ground,
                &Vec::from_iter(tallies.iter().map(stretch)),
                colour,
            );
            continue;
        }
        let places = tallies.iter().map(|it| axes.place([it.first as f64, it.high as f64]));
        drawing.ground.path(&Path::line(places.clone()), &(style::line(colour, 1.5) + dashes));
        if passes <= DOTS_UP_TO {
            drawing.ground.path(&Path::marks(places, style::DOT), &style::line(colour, 6.0));
        }
    }
    let cursors = steps.iter().map(|step| axes.upright(step.update.counts.passes.max(1) as f64));
    drawing.layers = vec![Layer::new(style::CURSOR, Span::Now, cursors)];
    if figures.scheme != Scheme::Scores {
        figures.key_series(&mut drawing);
    }

    drawing.tell(sentence);
    drawing.caption.extend(figures.ending());
    if options.method == Method::Lms {
        drawing.tell([
            "LMS corrects for every row, right or wrong; the history shows its progress.",
            "LMS 对每个样本都修正，不论对错；其进展见训练过程图。",
        ]);
    }
    if all().any(is_thinned) {
        drawing.tell([
            "Thinned to a band from the fewest to the most in each stretch of passes.",
            "已抽稀为色带：上下沿是该段各轮中的最大值和最小值。",
        ]);
    }
    drawing
}
