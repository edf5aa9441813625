//! History: each weight, the criterion and the errors against the update number.

mod series;

use std::ops::RangeInclusive;

use rosenblatt_runner::record::{CLASSES_FOLLOWED, Scheme};
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};
use serde_json::json;

use crate::Recording;
use crate::draw::axes::{Axes, Scale, Ticks, widest};
use crate::draw::style::{self, SMALL, TEXT, class_colour, class_dashes};
use crate::draw::svg::{Anchor, Path, Svg, shorten};
use crate::draw::{Drawing, Layer, Span, WIDTH};
use crate::geometry::{Rect, extent, simplify};
use crate::record::{Detail, Step};
use series::{CLOSE_UP, Chart, Series, Stretch};

/// Up to this many updates are drawn as a line, and more as an envelope.
const LINE_UP_TO: u64 = 400;
const DOTS_UP_TO: u64 = 60;
/// The least height of a panel.
const PANEL: f64 = 60.0;
const GAP: f64 = 10.0;
/// The room for the panels' titles.
const TITLES: f64 = 36.0;

/// A stack of panels over one range of updates.
struct Column {
    updates: RangeInclusive<u64>,
    scales: Vec<Scale>,
    left: f64,
    right: f64,
}

pub fn draw(recording: &Recording, steps: &[Step], detail: Detail, lang: Lang) -> Drawing {
    let chart = Chart::of(recording, detail, lang);
    let tapes = recording.tapes.iter().chain(recording.pinned.iter().flat_map(|it| &it.tapes));
    let [first, last] = extent(tapes.flat_map(|tape| tape.extent()).flatten().map(|it| it as f64));
    let whole = first as u64..=last as u64;
    let close_up = close_up(&chart).filter(|_| is_dense(&whole));

    let bottom = rows(chart.panels.len() - 1, chart.panels.len())[1];
    let mut drawing = Drawing::new(WIDTH, bottom + 48.0);
    let divide = if close_up.is_some() { 322.0 } else { WIDTH - 24.0 };
    let overview = Column::new(&chart, whole, TITLES, divide);
    let close_up = close_up.map(|updates| Column::new(&chart, updates, divide + 6.0, WIDTH - 24.0));
    for (panel, [symbol, meaning]) in chart.panels.iter().enumerate() {
        let middle = overview.axes(panel).frame.centre()[1];
        drawing.ground.turned_text([11.0, middle], symbol, -90.0);
        let mut small = Svg::default();
        small.turned_text([26.0, middle], &shorten(meaning, SMALL, PANEL + GAP), -90.0);
        drawing.ground.styled(style::TICK_TEXT, &small);
    }
    // The last column is the one that a page's script redraws to zoom, so it has a layer to itself.
    let zoomed = close_up.as_ref().unwrap_or(&overview);
    let mut column = Svg::default();
    zoomed.draw(&chart, &mut column);
    drawing.ground.group("rb-zoomed", &column);
    overview.title(&mut drawing.ground, &say!(lang, "Update", "修正次数"));
    if let Some(close_up) = &close_up {
        overview.draw(&chart, &mut drawing.ground);
        close_up
            .title(&mut drawing.ground, &say!(lang, "Update (close-up)", "修正次数（局部放大）"));
        let mut window = Svg::default();
        window.path(&overview.upright(*close_up.updates.start()), &style::dashed(style::GREY, 1.0));
        drawing.ground.group("rb-window", &window);
    }

    let cursors = steps.iter().map(|step| overview.upright(step.frame.update));
    drawing.layers = vec![Layer::new(&style::line(style::ORANGE, 2.0), Span::Now, cursors)];
    add_keys(recording, &mut drawing, lang);
    drawing.caption = caption(recording, &chart, &overview, close_up.is_some(), lang);
    let columns = [Some(&overview), close_up.as_ref()].into_iter().flatten();
    let columns = columns.map(|Column { left, right, updates, .. }| {
json!({ "left": left, "right": right, "updates": [updates.start(), updates.end()] })
});
    let panels = (0..chart.panels.len()).map(|panel| {
        let Axes { frame, y, .. } = overview.axes(panel);
        json!({ "top": frame.top, "bottom": frame.bottom, "ticks": y.ticks })
    });
    let script = json!({
        "columns": columns.collect::<Vec<_>>(),
        "edge": if close_up.is_some() { divide + 6.0 } else { TITLES },
        "panels": panels.collect::<Vec<_>>(),
        "series": chart.series.iter().map(Series::script).collect::<Vec<_>>(),
    });
    drawing.script = Some(json!({ "history": script }));
    drawing
}

/// The top and bottom of one of some panels, which together are as tall as any other plot.
fn rows(panel: usize, panels: usize) -> [f64; 2] {
    let pitch = ((Axes::HEIGHT - 60.0 + GAP) / panels as f64).max(PANEL + GAP);
    let top = 12.0 + panel as f64 * pitch;
    [top, top + pitch - GAP]
}

fn is_dense(updates: &RangeInclusive<u64>) -> bool {
    updates.end() - updates.start() > LINE_UP_TO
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

impl Column {
    fn new(chart: &Chart, updates: RangeInclusive<u64>, edge: f64, right: f64) -> Self {
        let scale = |panel: usize| {
            let values =
                chart.series.iter().filter(|it| it.panel == panel).flat_map(
                    |series| match is_dense(&updates) {
                        true => extent(series.envelope.iter().flat_map(|stretch| stretch.values)),
                        false => extent(series.within(&updates).iter().map(|point| point.1)),
                    },
                );
            let values = values.filter(|value| value.is_finite());
            // The criterion and the errors are heading for 0, so their scales hold it.
            let zero = (panel + 2 >= chart.panels.len()).then_some(0.0);
            let scale = Scale::around(extent(values.chain(zero)), 0.08);
            scale.with(if panel + 1 == chart.panels.len() { Ticks::Counts } else { Ticks::Numbers })
        };
        let scales = (0..chart.panels.len()).map(scale).collect();
        let mut column = Self { updates, scales, left: edge, right };
        let labels = (0..chart.panels.len()).map(|panel| widest(&column.axes(panel).y_labels()));
        column.left += labels.fold(0.0, f64::max).round() + 8.0;
        column
    }

    fn axes(&self, panel: usize) -> Axes {
        let [top, bottom] = rows(panel, self.scales.len());
        let (first, last) = (*self.updates.start() as f64, *self.updates.end() as f64);
        Axes {
            frame: Rect { left: self.left, top, right: self.right, bottom },
            x: Scale::around([first, last.max(first + 1.0)], 0.02).with(Ticks::Counts),
            y: self.scales[panel],
        }
    }

    fn last_axes(&self) -> Axes {
        self.axes(self.scales.len() - 1)
    }

    /// A line down through every panel at one update.
    fn upright(&self, update: u64) -> String {
        let [x, _] = self.axes(0).place([update as f64, 0.0]);
        Path::line([[x, self.axes(0).frame.top], [x, self.last_axes().frame.bottom]])
    }

    fn title(&self, svg: &mut Svg, title: &str) {
        let frame = self.last_axes().frame;
        svg.text(
            [frame.centre()[0], frame.bottom + 32.0],
            &shorten(title, TEXT, 200.0),
            Anchor::Middle,
            "",
        );
    }

    fn draw(&self, chart: &Chart, svg: &mut Svg) {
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
            svg.path(
                &Path::line(places.iter().copied()),
                &(style::line(series.colour, 1.3) + series.dashes),
            );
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

fn add_keys(recording: &Recording, drawing: &mut Drawing, lang: Lang) {
    if recording.pinned.is_some() {
        drawing.key_line(style::PINNED, say!(lang, "Pinned run", "固定的对照"));
    }
    if recording.scheme != Scheme::Two {
        for class in 0..recording.samples.classes().min(CLASSES_FOLLOWED) {
            let line = style::line(class_colour(class), 1.6) + class_dashes(class);
            drawing.key_line(&line, recording.class_key(class, lang));
        }
    }
}

fn caption(
    recording: &Recording,
    chart: &Chart,
    overview: &Column,
    has_close_up: bool,
    lang: Lang,
) -> Vec<String> {
    let mut caption = vec![say!(
        lang,
        "The perceptron's weights, criterion J(a) and errors after each update.",
        "每次修正后感知器的权值、准则函数 J(a) 和错误数。"
    )];
    caption.push(recording.run_ending(lang));
    caption.extend(recording.range_note(lang));
    let errors = chart.series.last().map_or(&[][..], |series| &series.points);
    if errors.iter().rev().skip(1).any(|point| point.1 == 0.0) {
        caption.push(say!(
            lang,
            "A sample on the boundary, or within the margin, can need an update without being an error.",
            "恰在分界线上或余量之内的样本可能不计入错误数，但仍需修正。"
        ));
    }
    if chart.panels.len() - 2 < recording.width() {
        let (shown, width) = (chart.panels.len() - 2, count(recording.width() as u64));
        caption.push(match recording.options.bias {
            true => say!(
                lang,
                "Of {width} weights, the bias and the {} largest are drawn.",
                "{width} 个权值中画出偏置和最大的 {} 个。",
                shown - 1
            ),
            false => say!(
                lang,
                "Of {width} weights, the {shown} largest are drawn.",
                "{width} 个权值中画出最大的 {shown} 个。"
            ),
        });
    }
    if recording.samples.classes() > CLASSES_FOLLOWED {
        caption.push(say!(
            lang,
            "Only the first {CLASSES_FOLLOWED} classes are drawn.",
            "只画出前 {CLASSES_FOLLOWED} 类。"
        ));
    }
    if recording.tapes.iter().any(|tape| tape.bands().is_empty() && tape.is_thinned()) {
        let kept = recording.tapes.iter().map(|tape| tape.len()).max().unwrap_or(0);
        caption.push(say!(
            lang,
            "Thinned: the weights are known at {kept} updates.",
            "已抽稀：只记录了 {kept} 次修正后的权值。"
        ));
    } else if is_dense(&overview.updates) {
        caption.push(say!(
            lang,
            "Thinned to bands that span the lowest and highest value reached, so the oscillation shows as their width.",
            "已抽稀为色带：上下沿是该段内的最大值和最小值，带宽即振荡幅度。"
        ));
    }
    caption.extend(chart.measured.map(|measured| {
        let measured = count(measured as u64);
        say!(
            lang,
            "J(a) and the errors are measured at {measured} updates.",
            "J(a) 和错误数取自其中 {measured} 次修正。"
        )
    }));
    if has_close_up {
        caption.push(say!(lang, "On the right is a close-up.", "右侧是局部放大图。"));
    }
    caption
}
