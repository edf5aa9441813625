//! The report as one page, with every figure and table also a file beside it.

mod method;
mod set;

use askama::Template;
use itertools::Itertools;
use rayon::prelude::*;
use rosenblatt_figures::{Figure, Format as FigureFormat, html_page};
use rosenblatt_runner::{Data, Result, Setting, command_line, describe_options};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::capitalized;
use rosenblatt_text::{Lang, say};

use set::SetView;

use crate::document::render;
use crate::report::{Chapter, Exhibit};
use crate::table::{Cell, Column, Format};
use crate::{Block, Report, Summary};

const TABLE_FILES: [(Format, &str, &str); 3] = [
    (Format::Csv, "csv", "CSV"),
    (Format::Markdown, "md", "Markdown"),
    (Format::Latex, "tex", "LaTeX"),
];

/// How many digits of a table fit across A4.
const PAPER_WIDTH: usize = 108;

/// A file of a report, named from the report's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub content: Vec<u8>,
}

// In the views below, a field named `html` is markup already. The template escapes all others.

#[derive(Template)]
#[template(path = "report.html")]
struct Body<'a> {
    lang: Lang,
    title: &'a str,
    intro: &'a str,
    scope: String,
    method_html: String,
    sets: Vec<SetView<'a>>,
    chapters: Vec<ChapterView<'a>>,
}

struct ChapterView<'a> {
    number: usize,
    title: String,
    note: &'a str,
    table_html: String,
    histogram: Option<Figure>,
    links: Vec<Link>,
    findings: &'a [String],
    summary: &'a str,
    one_figure: bool,
    runs: Vec<RunView<'a>>,
}

struct RunView<'a> {
    number: String,
    title: String,
    outcome: &'a str,
    command: String,
    /// Each with whether it is the zoom.
    replays_html: Vec<(bool, &'a str)>,
    trace_html: String,
    links: Vec<Link>,
}

struct Link {
    path: String,
    text: String,
}

/// Gathers the files while the page's views are made.
struct PageBuilder<'a> {
    report: &'a Report<'a>,
    formats: &'a [FigureFormat],
    files: Vec<File>,
    figures: Vec<(String, Figure, FigureFormat)>,
}

impl Report<'_> {
    /// `index.html`, then each table as CSV, Markdown and LaTeX, and each figure as SVG and
    /// in any further `formats`.
    pub fn files(&self, formats: &[FigureFormat]) -> Result<Vec<File>> {
        let mut builder =
            PageBuilder { report: self, formats, files: Vec::new(), figures: Vec::new() };
        let page = File { path: "index.html".into(), content: builder.page()?.into_bytes() };
        let draw = |(path, figure, format): &(String, Figure, FigureFormat)| {
            Ok(File { path: path.clone(), content: figure.render(*format)? })
        };
        let figures: Vec<_> = builder.figures.par_iter().map(draw).collect::<Result<_>>()?;
        Ok([page].into_iter().chain(builder.files).chain(figures).collect())
    }
}

impl<'a> PageBuilder<'a> {
    fn page(&mut self) -> Result<String> {
        let Report { study, subjects, lang, chapters } = self.report;
        let (lang, runs) = (*lang, chapters.iter().map(|chapter| chapter.runs.len() as u64).sum());
        let body = Body {
            lang,
            title: self.report.heading(),
            intro: study.intro.get(lang),
            scope: method::scope(chapters.len() as u64, runs, lang),
            method_html: render(&method::blocks(self.report), Format::Html),
            sets: (0..subjects.len()).map(|index| self.set(index)).try_collect()?,
            chapters: (0..chapters.len()).map(|index| self.chapter(index)).try_collect()?,
        };
        let style = include_str!("../../templates/report.css");
        let script = include_str!("../../templates/report.js");
        Ok(html_page(self.report.heading(), style, &body.to_string(), script, lang))
    }

    fn chapter(&mut self, index: usize) -> Result<ChapterView<'a>> {
        let (report, number) = (self.report, index + 1);
        let chapter = &report.chapters[index];
        let table = |format| Block::Table(report.table(&chapter.runs, format));
        let shown = chapter.runs.iter().enumerate().filter(|_| chapter.experiment.is_shown());
        let (stem, lang) = (format!("experiment-{number}"), report.lang);
        let mut links =
            self.table(&stem, lang.pick("table", "表格"), |it| Ok(vec![table(it)]))?;
        let over_seeds = chapter.statistics.as_ref().filter(|it| it.statistics.is_over_seeds());
        let histogram = over_seeds.and_then(Summary::figure);
        if let Some(summary) = over_seeds {
            links.extend(self.statistics(&stem, summary, histogram.as_ref())?);
        }
        Ok(ChapterView {
            number,
            title: report.title(index),
            note: chapter.experiment.note.get(report.lang),
            table_html: html(&overview(report, chapter, number)),
            histogram,
            links,
            findings: &chapter.findings,
            summary: &chapter.summary,
            one_figure: chapter.runs.iter().all(|run| {
                run.trace.is_none()
                    && chapter.runs.len() > 1
                    && run.views.iter().flat_map(|view| &view.figures).count() == 1
            }),
            runs: shown
                .map(|(at, run)| self.run(chapter, run, format!("{number}.{}", at + 1)))
                .try_collect()?,
        })
    }

    fn run(&mut self, chapter: &Chapter, run: &'a Exhibit, number: String) -> Result<RunView<'a>> {
        let (report, lang, options) = (self.report, self.report.lang, &run.trial.options);
        let (data, stem) =
            (&report.subjects[run.subject].data, format!("run-{}", number.replace('.', "-")));
        let mut links = Vec::new();
        for view in &run.views {
            for (kind, figure) in &view.figures {
                let (name, title) = match view.zoomed {
                    true => ("zoom".into(), lang.pick("zoom", "局部放大").into()),
                    false => (kind.to_string(), kind.title(lang).to_lowercase()),
                };
                links.extend(self.figure(&format!("{stem}-{name}"), &title, figure));
            }
        }
        let trace = |format| report.trace_blocks(run, format);
        if run.trace.is_some() {
            links.extend(self.table(
                &format!("{stem}-trace"),
                lang.pick("trace", "修正过程"),
                trace,
            )?);
        }
        let mut trace = trace(Format::Html)?;
        trace.extend(run.trace.iter().filter(|ends| ends.left_out > 0).map(|ends| {
            let rows = count(ends.left_out);
            Block::Paragraph(say!(
                lang,
                "The table skips {rows} of its rows; the command below with --trace prints them all.",
                "表中省略了 {rows} 行；在下面的命令后加 --trace 可输出全部。"
            ))
        }));
        Ok(RunView {
            title: run_title(chapter, run, data, lang),
            // The findings have said how a lone run ended.
            outcome: if chapter.runs.len() > 1 { &run.ending } else { "" },
            command: command_line(
                "train",
                &report.study.data_words(chapter.experiment, run.subject),
                options,
            ),
            replays_html: run
                .views
                .iter()
                .map(|view| (view.zoomed, view.replay.as_str()))
                .collect(),
            trace_html: html(&trace),
            number,
            links,
        })
    }

    /// The files of an experiment's means and of its histogram.
    fn statistics(
        &mut self,
        stem: &str,
        summary: &Summary,
        histogram: Option<&Figure>,
    ) -> Result<Vec<Link>> {
        let lang = self.report.lang;
        let means = |format| Ok(vec![Block::Table(summary.table(format))]);
        let mut links =
            self.table(&format!("{stem}-means"), lang.pick("means", "平均值"), means)?;
        if let Some(figure) = histogram {
            let stem = format!("{stem}-histogram");
            links.extend(self.figure(&stem, lang.pick("histogram", "直方图"), figure));
            let counts = |format| Ok(summary.histogram_blocks(format));
            links.extend(self.table(&stem, lang.pick("its counts", "频数"), counts)?);
        }
        Ok(links)
    }

    fn figure(&mut self, stem: &str, title: &str, figure: &Figure) -> Vec<Link> {
        let file = |&format: &FigureFormat| {
            let (path, name) =
                (format!("figures/{stem}.{format}"), format.to_string().to_uppercase());
            self.figures.push((path.clone(), figure.clone(), format));
            Link {
                path,
                text: if format == FigureFormat::Svg { format!("{title} {name}") } else { name },
            }
        };
        [FigureFormat::Svg].iter().chain(self.formats).map(file).collect()
    }

    fn table(
        &mut self,
        stem: &str,
        title: &str,
        blocks: impl Fn(Format) -> Result<Vec<Block>>,
    ) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for (format, extension, name) in TABLE_FILES {
            let (path, text) =
                (format!("tables/{stem}.{extension}"), render(&blocks(format)?, format));
            // Without the mark, Excel takes UTF-8 for the local code page.
            let mark = if format == Format::Csv && !text.is_ascii() { "\u{feff}" } else { "" };
            self.files
                .push(File { path: path.clone(), content: format!("{mark}{text}").into_bytes() });
            links.push(Link {
                path,
                text: if links.is_empty() { format!("{title} {name}") } else { name.into() },
            });
        }
        Ok(links)
    }
}

/// Blocks for the page. A table that is too wide for paper is there again in parts, for print.
fn html(blocks: &[Block]) -> String {
    let one = |block: &Block| render(std::slice::from_ref(block), Format::Html);
    let fitted = |block: &Block| match block {
        Block::Table(table) => match table.folded(PAPER_WIDTH) {
            parts if parts.len() > 1 => {
                let (whole, parts) =
                    (one(block), parts.iter().map(|it| it.render(Format::Html)).join(""));
                format!(
                    r#"<div class="on-screen">{whole}</div><div class="on-paper">{parts}</div>"#
                )
            }
            _ => one(block),
        },
        _ => one(block),
    };
    blocks.iter().map(fitted).collect()
}

/// An experiment's table for the page: as narrow as it can be, with a link to each run.
fn overview(report: &Report, chapter: &Chapter, number: usize) -> Vec<Block> {
    let lang = report.lang;
    let (setup, mut table) = (report.setup(chapter), report.table(&chapter.runs, Format::Html));
    if chapter.runs.iter().all(|run| run.trial.converged() && run.trial.run.errors == 0) {
        table.remove("outcome");
        table.remove("errors");
    }
    if chapter.experiment.is_shown() {
        table.columns.insert(0, Column::text(lang.pick("Run", "编号")));
        for (run, row) in (1..).zip(&mut table.rows) {
            row.insert(
                0,
                Cell::Link { text: format!("{number}.{run}"), id: format!("run-{number}.{run}") },
            );
        }
    }
    [vec![Block::Facts(setup)], chapter.tables(table, Format::Html)].concat()
}

/// What sets a run apart from the others of its experiment.
fn run_title(chapter: &Chapter, run: &Exhibit, data: &Data, lang: Lang) -> String {
    let (options, changed) = (&run.trial.options, Setting::changed(&run.trial.options));
    let varied = Setting::varying(&chapter.experiment.runs);
    // A default is worth naming when it is one of few things compared.
    let of_one_method = chapter.experiment.runs.iter().map(|it| (it.method, it.kernel)).all_equal();
    let telling = |it: &&Setting| {
        changed.contains(it)
            || it.name == "method"
            || of_one_method && (varied.len() <= 2 || it.name == "step")
    };
    let settings = match varied.iter().copied().filter(telling).collect_vec() {
        none if none.is_empty() => describe_options(options, lang),
        telling => Setting::phrases(&telling, &run.trial.as_run(), lang),
    };
    match chapter.experiment.data.len() {
        1 => capitalized(&settings),
        _ => say!(lang, "{}: {settings}", "{}：{settings}", data.name),
    }
}
