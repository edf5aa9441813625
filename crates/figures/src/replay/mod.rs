//! The replay: figures for a page, with what its script needs to set them moving.

mod methods;
mod working;

use itertools::Itertools;
use rosenblatt_runner::record::{Scheme, Trace};
use rosenblatt_text::number::typeset;
use rosenblatt_text::table::{self, Cell, Table, escape};
use rosenblatt_text::{Lang, say};
use serde_json::{Value, json};

use crate::draw::Drawing;
use crate::figures::{Detail, Step};
use crate::{FONT_FAMILY, Figure, Figures, Kind, font_face};

/// The style sheet of every replay on a page.
pub const REPLAY_CSS: &str = include_str!("../../web/replay.css");

/// The script of every replay on a page; it belongs at the end of the body. For replays added
/// later it defines `rosenblatt.mount(element)`.
pub const REPLAY_JS: &str = concat!(
    "(() => {\n\"use strict\";\n",
    include_str!("../../web/drawing.js"),
    include_str!("../../web/axes.js"),
    include_str!("../../web/solid.js"),
    include_str!("../../web/history.js"),
    include_str!("../../web/replay.js"),
    "})();\n"
);

impl Figures<'_> {
    /// Some figures of the run as an HTML fragment. They show as they are without scripts; with
    /// [`REPLAY_CSS`] and [`REPLAY_JS`] they play, turn and zoom. A page may hold any number.
    pub fn replay(&self, kinds: &[Kind]) -> String {
        self.fragment(kinds, Detail::FIGURE)
    }

    /// A self-contained page that holds a replay, with more of a long run than a fragment has.
    pub fn page(&self, kinds: &[Kind]) -> String {
        let lang = self.lang;
        let titles: Vec<&str> = kinds.iter().map(|kind| kind.title(lang)).collect();
        let style = "body{max-width:1280px;margin:0 auto;padding:12px}";
        html_page(&titles.join(" · "), style, &self.fragment(kinds, Detail::PAGE), "", lang)
    }

    fn fragment(&self, kinds: &[Kind], detail: Detail) -> String {
        let lang = self.lang;
        // Curves take far more room than lines.
        let costly = !self.model.is_linear() && kinds.contains(&Kind::Boundary);
        let detail =
            if costly { Detail { numbers: detail.numbers, ..Detail::FIGURE } } else { detail };
        let steps = self.steps(detail);
        let (mut figures, mut scripts, mut keys) = (String::new(), Vec::new(), Vec::new());
        // Beside other figures, one that has nothing to show is left out.
        let shown = kinds.iter().copied().filter(|&kind| !self.has_nothing_for(kind)).collect_vec();
        for &kind in if shown.is_empty() { kinds } else { &shown } {
            let drawing = self.drawing(kind, &steps, detail);
            figures += &figure_element(&drawing, kind);
            keys.extend(drawing.moving_keys);
            scripts.push(drawing.script.unwrap_or_else(|| json!({ "layers": drawing.layers })));
        }
        let mut ending = vec![self.ending().unwrap_or(say!(lang, "Result", "结果"))];
        ending.extend(self.result_lines());
        let Table { columns, rows } = self.trace(&steps);
        let step = |(step, cells): (&Step, &Vec<Cell>)| {
            let (part, update, follows) = (step.update.part, step.update.number(), step.follows);
            let cells = cells.iter().map(cell_text).join("\t");
            let lines = self.working(step);
            json!({ "part": part, "update": update, "follows": follows, "cells": cells, "lines": lines })
        };
        let data = json!({
            "words": words(lang),
            "header": columns.iter().map(|column| &column.title).collect_vec(),
            "steps": steps.iter().zip(&rows).map(step).collect::<Value>(),
            "keys": keys,
            "ending": ending,
            "figures": scripts,
        });
        // With no "<" or "&" in it, no name can end the script or be taken for markup.
        let data = data.to_string().replace('<', "\\u003c").replace('&', "\\u0026");
        format!(
            r#"<div class="rb-replay"><div class="rb-figures">{figures}</div><script type="application/json">{data}</script></div>"#
        )
    }

    /// The trace of the steps, less what a narrow panel can do without.
    fn trace(&self, steps: &[Step]) -> Table {
        let trace = Trace::new(&self.samples, self.names, self.options, self.lang);
        let rows =
            steps.iter().map(|step| trace.row_after(step.before, step.update, table::Format::Html));
        let mut table = Table::new(trace.columns(table::Format::Html), rows);
        ["class", "pass", "J(a)"].into_iter().for_each(|field| table.remove(field));
        if self.scheme == Scheme::Scores {
            // Up to the first class's weights.
            table.columns.truncate(4);
            table.rows.iter_mut().for_each(|row| row.truncate(4));
        }
        table
    }
}

/// A cell for the script, with `!` before a mistake's a·y.
fn cell_text(cell: &Cell) -> String {
    let mark = if matches!(cell, Cell::Mistake(_)) { "!" } else { "" };
    format!("{mark}{}", typeset(&cell.digits()))
}

/// A self-contained page round some HTML that holds replays, with their style, script and font,
/// and any style and script of its own. Only the title is escaped.
pub fn html_page(title: &str, style: &str, body: &str, script: &str, lang: Lang) -> String {
    let (tag, title, font) = (lang.tag(), escape::html(title), font_face(body));
    format!(
        r#"<!doctype html>
<html lang="{tag}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{font}body{{font-family:{FONT_FAMILY}}}
{REPLAY_CSS}{style}</style>
</head>
<body>
{body}
<script>{REPLAY_JS}{script}</script>
</body>
</html>
"#
    )
}

fn figure_element(drawing: &Drawing, kind: Kind) -> String {
    let title = kind.title(drawing.lang);
    let Figure { svg, caption, .. } = Figure::new(drawing, title);
    let caption = format!("<figcaption><b>{title}</b> {}</figcaption>", escape::html(&caption));
    let axes = drawing.axes.map_or(String::new(), |axes| format!(" data-axes='{}'", json!(axes)));
    format!(r#"<figure class="rb-figure rb-{kind}"{axes}>{svg}{caption}</figure>"#)
}

/// The wording of the controls.
fn words(lang: Lang) -> Value {
    json!({
        "play": lang.pick("Play", "播放"),
        "pause": lang.pick("Pause", "暂停"),
        "start": lang.pick("Go to the start", "回到开头"),
        "back": lang.pick("Step back", "上一步"),
        "forward": lang.pick("Step forward", "下一步"),
        "end": lang.pick("Go to the result", "跳到结果"),
        "position": lang.pick("Position in the run", "训练进度"),
        "speed": lang.pick("Speed", "速度"),
        "turn": lang.pick("Drag or use the arrow keys to turn", "拖动或按方向键旋转"),
        "zoom": lang.pick("Drag across a range to zoom", "拖动选取范围即可放大"),
        "notKept": lang.pick("Not kept", "未保留"),
        "redraw": lang.pick(
            "This page has only some of the updates. To draw these:",
            "本页只保留了部分修正。要画出这一段：",
        ),
        "zoomIn": lang.pick("Zoom in", "放大"),
        "zoomOut": lang.pick("Zoom out", "缩小"),
        "reset": lang.pick("Reset", "复位"),
    })
}
