//! How a measure is spread over the seeds: a panel for each setting, on the same scales.

use itertools::Itertools;
use rosenblatt_runner::{Histogram, Statistics};
use rosenblatt_text::phrase::{capitalized, counted};
use rosenblatt_text::{Lang, say};

use crate::Figure;
use crate::draw::style::{self, BLUE, RED};
use crate::draw::{Anchor, Axes, Drawing, Path, Scale, Ticks, shorten};
use crate::geometry::Rect;

/// The panels share this height, unless that leaves each less than the least.
const PANELS_HEIGHT: f64 = 320.0;
const LEAST_HEIGHT: f64 = 120.0;
/// The room above a panel for its setting, and under the last for the scale.
const HEADING: f64 = 26.0;
const FOOT: f64 = 48.0;
/// The room over the tallest bar, for the mean.
const HEADROOM: f64 = 22.0;

impl Figure {
    /// The histogram of these statistics.
    pub fn histogram(statistics: &Statistics, histogram: &Histogram, lang: Lang) -> Self {
        let Histogram { measure, edges, counts } = histogram;
        let label = lang.of(measure.label());
        // A bar of whole numbers is centred on them.
        let (factor, shift, ticks, title) = match measure.is_accuracy() {
            true => (100.0, 0.0, Ticks::Numbers, say!(lang, "{label} (%)", "{label}（%）")),
            false => (1.0, -0.5, Ticks::Counts, label.into()),
        };
        let edges = edges.iter().map(|edge| edge * factor + shift).collect_vec();
        let x = Scale::around([edges[0], edges[edges.len() - 1]], 0.02).with(ticks);
        let panels = counts.len().min(Histogram::MOST_SHOWN);
        let height = (PANELS_HEIGHT / panels as f64).max(LEAST_HEIGHT).round();
        let high = histogram.tallest() as f64 * (height - HEADING) / (height - HEADING - HEADROOM);
        let y = Scale { low: 0.0, high, ticks: Ticks::Counts };
        let whole = Axes::filling(x, y).frame;

        let mut drawing = Drawing::new(panels as f64 * height + FOOT, lang);
        let (bar, mean_line) = (style::patch(BLUE, 0.35, BLUE, 1.0), style::dashed(RED, 2.0));
        for (place, name) in statistics.names(lang).iter().enumerate().take(panels) {
            let (group, top) = (&statistics.groups[place], place as f64 * height);
            let frame = Rect { top: top + HEADING, bottom: top + height, ..whole };
            let (axes, is_last) = (Axes { frame, x, y }, place + 1 == panels);
            axes.draw(&mut drawing.ground, is_last);
            if is_last {
                axes.title_below(&mut drawing.ground, &title);
            }
            let heading = shorten(&capitalized(name), frame.width());
            drawing.top.text([frame.left, frame.top - 10.0], &heading, Anchor::Start, "");
            let outline = |((&low, &high), &runs): ((&f64, &f64), &u64)| {
                let corners = [[low, 0.0], [low, runs as f64], [high, runs as f64], [high, 0.0]];
                Path::polygon(corners.map(|corner| axes.place(corner)))
            };
            let bins = edges.iter().tuple_windows().zip(&counts[place]);
            drawing.result.path(&bins.filter(|bin| *bin.1 > 0).map(outline).join(""), &bar);

            let Some(spread) = group.spread(*measure) else { continue };
            let at = axes.across(x.share(spread.mean * factor));
            drawing.result.path(&axes.upright(spread.mean * factor), &mean_line);
            let (mean, sd) = (measure.text(spread.mean), measure.text(spread.sd));
            let numbers = say!(lang, "mean {mean}, SD {sd}", "平均 {mean}，标准差 {sd}");
            let (beside, anchor) = match at < frame.centre()[0] {
                true => (at + 6.0, Anchor::Start),
                false => (at - 6.0, Anchor::End),
            };
            drawing.top.text([beside, frame.top + HEADROOM / 2.0], &numbers, anchor, "");
        }
        let middle = (HEADING + panels as f64 * height) / 2.0;
        drawing.ground.turned_text([14.0, middle], lang.pick("Runs", "训练次数"), -90.0);

        let runs = counted(statistics.runs() as u64, ["run", "runs", "次训练"], lang);
        drawing.caption.push(say!(
            lang,
            "{label} over {runs}, in which each setting is repeated with different seeds.",
            "{runs}的{label}；每组设置以不同的随机种子重复训练。"
        ));
        drawing.caption.extend(histogram.left_out(lang));
        Self::new(&drawing, lang.pick("Histogram", "直方图"))
    }
}
