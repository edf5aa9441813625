//! How many corrections each pass made.

use rosenblatt::Method;
use rosenblatt_runner::record::{Scheme, Tally};
use rosenblatt_text::say;

use crate::Figures;
use crate::draw::axes::{Axes, Scale, Ticks};
use crate::draw::style::{self, BLUE, class_colour, class_dashes};
use crate::draw::svg::Path;
use crate::draw::{Drawing, Layer, Span};
use crate::figures::Step;
use crate::geometry::simplify;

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
        Scheme::Rest => (class_colour(part), class_dashes(part)),
        Scheme::Two | Scheme::Scores => (BLUE, ""),
    };
    let pinned = figures.pinned.iter().map(|it| ((style::GREY, class_dashes(2)), tallies(it, 0)));
    let own = (0..figures.recording.tapes.len()).map(|part| (look(part), tallies(figures, part)));
    let series: Vec<(_, Vec<Tally>)> = pinned.chain(own).collect();
    let all = || series.iter().flat_map(|(_, tallies)| tallies);
    let passes = all().map(|tally| tally.last).fold(2, u64::max);
    let most = all().map(|tally| tally.high).fold(1, u64::max);
    let scale = |low: f64, high: u64| Scale::around([low, high as f64], 0.04).with(Ticks::Counts);
    let axes = Axes::filling(scale(1.0, passes), scale(0.0, most));

    let mut drawing = Drawing::new(Axes::HEIGHT);
    axes.draw_titled(&mut drawing.ground, &[say!(lang, "Pass", "轮"), lang.of(what).into()]);
    let place = |pass: u64, count: u64| axes.place([pass as f64, count as f64]);
    for ((colour, dashes), tallies) in &series {
        let edge = |count: fn(&Tally) -> u64| {
            let corners =
                tallies.iter().flat_map(|it| [it.first, it.last].map(|at| place(at, count(it))));
            corners.collect::<Vec<_>>()
        };
        let (high, low) = (edge(|it| it.high), edge(|it| it.low));
        if tallies.iter().any(|tally| tally.first < tally.last) {
            let band =
                simplify(&high, 0.6).into_iter().chain(simplify(&low, 0.6).into_iter().rev());
            drawing.ground.path(&Path::polygon(band), &style::patch(colour, 0.35, colour, 1.0));
            continue;
        }
        drawing.ground.path(&Path::line(high.clone()), &(style::line(colour, 1.5) + dashes));
        if passes <= DOTS_UP_TO {
            let dots = Path::marks(high.into_iter().step_by(2), style::DOT);
            drawing.ground.path(&dots, &style::line(colour, 6.0));
        }
    }
    let cursor = |step: &Step| {
        let [x, _] = place(step.update.counts.passes.max(1), 0);
        Path::line([[x, axes.frame.top], [x, axes.frame.bottom]])
    };
    drawing.layers =
        vec![Layer::new(&style::line(style::ORANGE, 2.0), Span::Now, steps.iter().map(cursor))];
    if figures.scheme != Scheme::Scores {
        figures.key_series(&mut drawing);
    }

    drawing.caption = vec![lang.of(sentence).into(), figures.run_ending()];
    if options.method == Method::Lms {
        drawing.caption.push(say!(
            lang,
            "LMS corrects for every row, right or wrong; the history shows its progress.",
            "LMS 对每个样本都修正，不论对错；其进展见训练过程图。"
        ));
    }
    if all().any(|tally| tally.first < tally.last) {
        drawing.caption.push(say!(
            lang,
            "Thinned to a band from the fewest to the most in each stretch of passes.",
            "已抽稀为色带：上下沿是该段各轮中的最大值和最小值。"
        ));
    }
    drawing
}
