//! History: each weight, the criterion and the errors against the update number.

mod column;
mod series;

use std::ops::RangeInclusive;

use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::count;
use rosenblatt_text::say;
use serde_json::json;

use crate::Figures;
use crate::draw::style::{self, class_colour, class_dashes};
use crate::draw::{Anchor, Drawing, Layer, Span, Svg, Ticks, WIDTH, shorten_apart};
use crate::figures::{Detail, Step};
use column::{Column, is_dense};
use series::{CLOSE_UP, Chart, Series};

/// Where the labels of the first column may begin.
const LEFT: f64 = 2.0;

pub fn draw(figures: &Figures, steps: &[Step], detail: Detail) -> Drawing {
    let lang = figures.lang;
    let chart = Chart::of(figures, detail);
    let [first, last] = figures.extent();
    let whole = first..=last;
    let close_up = close_up(&chart).filter(|_| is_dense(&whole));

    let divide = if close_up.is_some() { 300.0 } else { WIDTH - 24.0 };
    let overview = Column::new(&chart, whole, LEFT, divide);
    let close_up = close_up.map(|updates| Column::new(&chart, updates, divide + 8.0, WIDTH - 24.0));
    let mut drawing = Drawing::new(overview.last_axes().frame.bottom + 48.0, lang);
    let title = |[symbol, meaning]: &[String; 2]| match meaning.as_str() {
        "" => symbol.clone(),
        _ => say!(lang, "{symbol}: {meaning}", "{symbol}：{meaning}"),
    };
    let titles = Vec::from_iter(chart.panels.iter().map(title));
    for (panel, title) in shorten_apart(&titles, WIDTH - 24.0 - overview.left).iter().enumerate() {
        let above = [overview.left, overview.axes(panel).frame.top - 11.0];
        drawing.ground.text(above, title, Anchor::Start, "");
    }
    // The last column is the one that a page's script redraws to zoom, so it has a layer to itself.
    let zoomed = close_up.as_ref().unwrap_or(&overview);
    let mut column = Svg::default();
    zoomed.draw(&chart, &mut column);
    drawing.ground.group("rb-zoomed", &column);
    overview.last_axes().title_below(&mut drawing.ground, &say!(lang, "Update", "修正次数"));
    if let Some(close_up) = &close_up {
        overview.draw(&chart, &mut drawing.ground);
        let title = lang.pick("Close-up", "局部放大");
        close_up.last_axes().title_below(&mut drawing.ground, title);
        let mut window = Svg::default();
        window.path(&overview.upright(*close_up.updates.start()), &style::dashed(style::GREY, 1.0));
        drawing.ground.group("rb-window", &window);
    }

    let cursors = steps.iter().map(|step| overview.upright(step.update.number()));
    drawing.layers = vec![Layer::new(style::CURSOR, Span::Now, cursors)];
    figures.key_series(&mut drawing);
    add_caption(&mut drawing, figures, &chart, is_dense(&overview.updates));
    let columns = [Some(&overview), close_up.as_ref()].into_iter().flatten();
    let columns = columns.map(|Column { left, right, updates, .. }| {
        json!({ "left": left, "right": right, "updates": [updates.start(), updates.end()] })
    });
    let panels = (0..chart.panels.len()).map(|panel| {
        let (frame, (held, ticks)) = (overview.axes(panel).frame, chart.scaling(panel));
        json!({ "top": frame.top, "bottom": frame.bottom, "held": held, "ticks": ticks })
    });
    let script = json!({
        "columns": columns.collect::<Vec<_>>(),
        "edge": if close_up.is_some() { divide + 8.0 } else { LEFT },
        "panels": panels.collect::<Vec<_>>(),
        "series": chart.series.iter().map(Series::script).collect::<Vec<_>>(),
    });
    drawing.script = Some(json!({ "history": script }));
    drawing
}

impl Figures<'_> {
    /// The keys of the pinned run's line, and of each class's.
    pub(crate) fn key_series(&self, drawing: &mut Drawing) {
        if self.pinned.is_some() {
            drawing.key_pinned();
        }
        if self.scheme != Scheme::Two {
            for class in 0..self.samples.classes().min(CLASSES_FOLLOWED) {
                let line = style::line(class_colour(class), 1.6) + class_dashes(class);
                drawing.key(style::DASH, &line, &self.class_key(class));
            }
        }
    }
}

/// Consecutive updates from the middle of the longest part, at which everything is known.
fn close_up(chart: &Chart) -> Option<RangeInclusive<u64>> {
    let errors = chart.series.iter().filter(|series| series.panel + 1 == chart.panels.len());
    let points = &errors.max_by_key(|series| series.points.last().map(|point| point.0))?.points;
    let middle = points.first()?.0.midpoint(points.last()?.0);
    let ends = points.windows(CLOSE_UP).map(|window| window[0].0..=window[CLOSE_UP - 1].0);
    let whole = ends.filter(|range| range.end() - range.start() < CLOSE_UP as u64);
    whole.min_by_key(|range| range.start().abs_diff(middle))
}

fn add_caption(drawing: &mut Drawing, figures: &Figures, chart: &Chart, has_bands: bool) {
    let (lang, criterion) = (figures.lang, chart.criterion);
    drawing.caption.push(say!(
        lang,
        "The weights, J(a) and the errors after each update. J(a) is {criterion}.",
        "每次修正后的权值、J(a) 和错误数。J(a) 是{criterion}。"
    ));
    drawing.caption.extend(figures.ending());
    if chart.ticks == Ticks::Powers {
        drawing.tell([
            "The scales of the weights and J(a) are logarithmic beyond ±10.",
            "权值和 J(a) 在 ±10 之外采用对数刻度。",
        ]);
    }
    drawing.caption.extend(figures.range_note());
    let errors = chart.series.last().map_or(&[][..], |series| &series.points);
    if figures.corrects_mistakes() && errors.iter().rev().skip(1).any(|point| point.1 == 0.0) {
        drawing.tell([
            "A sample on the boundary, or within the margin, can need an update without being \
             an error.",
            "恰在分界线上或余量之内的样本可能不计入错误数，但仍需修正。",
        ]);
    }
    if chart.panels.len() - 2 < figures.inspector.width() {
        let (shown, width) = (chart.panels.len() - 2, count(figures.weight_count() as u64));
        let (bias, largest) = match figures.options.bias {
            true => (lang.pick("the bias and ", "偏置和"), shown - 1),
            false => ("", shown),
        };
        drawing.caption.push(say!(
            lang,
            "Of {width} weights, {bias}the {largest} that are largest at the last update are drawn.",
            "{width} 个权值中画出{bias}最后一次修正后绝对值最大的 {largest} 个。"
        ));
    }
    if figures.samples.classes() > CLASSES_FOLLOWED {
        drawing.caption.push(say!(
            lang,
            "Only the first {CLASSES_FOLLOWED} classes are drawn.",
            "只画出前 {CLASSES_FOLLOWED} 类。"
        ));
    }
    if figures.recording.tapes.iter().any(|tape| tape.bands.is_empty() && tape.is_thinned()) {
        let kept = figures.recording.tapes.iter().map(|tape| tape.kept.len()).max().unwrap_or(0);
        drawing.caption.push(say!(
            lang,
            "Thinned: the weights are known at {kept} updates.",
            "已抽稀：只记录了 {kept} 次修正后的权值。"
        ));
    } else if has_bands {
        drawing.tell([
            "Thinned to bands that span the lowest and highest value reached, so the oscillation \
             shows as their width.",
            "已抽稀为色带：上下沿是该段内的最大值和最小值，带宽即振荡幅度。",
        ]);
    }
    if let Some(measured) = chart.measured.map(|it| count(it as u64)) {
        drawing.caption.push(say!(
            lang,
            "J(a) and the errors are measured at {measured} updates.",
            "J(a) 和错误数取自其中 {measured} 次修正。"
        ));
    }
}
