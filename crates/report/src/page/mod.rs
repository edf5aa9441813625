//! The report as one page, with every figure and table also a file beside it.

mod files;
mod method;
mod set;

use askama::Template;
use itertools::Itertools;
use rosenblatt_figures::{Figure, Format as FigureFormat, html_page};
use rosenblatt_runner::{Data, Result, Setting, command_line, describe_options};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{capitalized, counted};
use rosenblatt_text::{Lang, say};

pub use files::File;
use files::{Files, Link};
use set::SetView;

use crate::document::render;
use crate::report::{Chapter, Exhibit, View};
use crate::table::{Cell, Column, Format};
use crate::{Block, Report, Summary};

/// How many digits of a table fit across A4.
const PAPER_WIDTH: usize = 108;

// Fields that end in `html`, figures and replays are markup already. The template escapes the rest.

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
    /// Whether the runs are small enough to stand two abreast.
    one_figure: bool,
    runs: Vec<RunView<'a>>,
}

struct RunView<'a> {
    number: String,
    title: String,
    outcome: &'a str,
    command: String,
    views: &'a [View],
    trace_html: String,
    links: Vec<Link>,
}

/// Gathers the files while the page's views are made.
struct PageBuilder<'a> {
    report: &'a Report<'a>,
    files: Files<'a>,
}

impl Report<'_> {
    /// `index.html`, then each table as CSV, Markdown and LaTeX, and each figure as SVG and
    /// in any further `formats`.
    pub fn files(&self, formats: &[FigureFormat]) -> Result<Vec<File>> {
        let mut builder = PageBuilder { report: self, files: Files::new(formats, self.lang) };
        let page = builder.page()?;
        builder.files.after(page)
    }
}

impl<'a> PageBuilder<'a> {
    fn page(&mut self) -> Result<String> {
        let Report { study, subjects, lang, chapters } = self.report;
        let (lang, runs) = (*lang, chapters.iter().map(|chapter| chapter.runs.len() as u64).sum());
        let experiments =
            counted(chapters.len() as u64, ["experiment", "experiments", "个实验"], lang);
        let body = Body {
            lang,
            title: self.report.heading(),
            intro: study.intro.get(lang),
            scope: format!("{experiments} · {}", counted(runs, ["run", "runs", "次训练"], lang)),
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
        let table = |format| Ok(vec![Block::Table(report.table(&chapter.runs, format))]);
        let shown = chapter.runs.iter().enumerate().filter(|_| chapter.experiment.is_shown());
        let stem = format!("experiment-{number}");
        let mut links = self.files.table(&stem, ["table", "表格"], table)?;
        let over_seeds = chapter.statistics.as_ref().filter(|it| it.statistics.is_over_seeds());
        let histogram = over_seeds.and_then(Summary::figure);
        if let Some(summary) = over_seeds {
            let means = |format| Ok(vec![Block::Table(summary.table(format))]);
            links.extend(self.files.table(&format!("{stem}-means"), ["means", "平均值"], means)?);
            if let Some(figure) = &histogram {
                let stem = format!("{stem}-histogram");
                links.extend(self.files.figure(
                    &stem,
                    report.lang.pick("histogram", "直方图"),
                    figure,
                ));
                let counts = |format| Ok(summary.histogram_blocks(format));
                links.extend(self.files.table(&stem, ["its counts", "频数"], counts)?);
            }
        }
        let has_one_figure = |run: &Exhibit| {
            run.trace.is_none() && run.views.iter().flat_map(|view| &view.figures).count() == 1
        };
        Ok(ChapterView {
            number,
            title: report.title(index),
            note: chapter.experiment.note.get(report.lang),
            table_html: html(&overview(report, chapter, number)),
            histogram,
            links,
            findings: &chapter.findings,
            summary: &chapter.summary,
            one_figure: chapter.runs.len() > 1 && chapter.runs.iter().all(has_one_figure),
            runs: shown
                .map(|(at, run)| self.run(chapter, run, format!("{number}.{}", at + 1)))
                .try_collect()?,
        })
    }

    fn run(&mut self, chapter: &Chapter, run: &'a Exhibit, number: String) -> Result<RunView<'a>> {
        let (report, lang, options) = (self.report, self.report.lang, &run.trial.options);
        let data = &report.subjects[run.subject].data;
        let stem = format!("run-{}", number.replace('.', "-"));
        let mut links = Vec::new();
        for view in &run.views {
            for (kind, figure) in &view.figures {
                let (name, title) = match view.zoomed {
                    true => ("zoom".into(), lang.pick("zoom", "局部放大").into()),
                    false => (kind.to_string(), kind.title(lang).to_lowercase()),
                };
                links.extend(self.files.figure(&format!("{stem}-{name}"), &title, figure));
            }
        }
        let trace = |format| report.trace_blocks(run, format);
        if run.trace.is_some() {
            links.extend(self.files.table(
                &format!("{stem}-trace"),
                ["trace", "修正过程"],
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
        let data_words = report.study.data_words(chapter.experiment, run.subject);
        Ok(RunView {
            title: run_title(chapter, run, data, lang),
            // The findings have said how a lone run ended.
            outcome: if chapter.runs.len() > 1 { &run.ending } else { "" },
            command: command_line("train", &data_words, options),
            views: &run.views,
            trace_html: html(&trace),
            number,
            links,
        })
    }
}

/// Blocks for the page. A table that is too wide for paper is there again in parts, for print.
fn html(blocks: &[Block]) -> String {
    let fitted = |block: &Block| {
        let whole = render(std::slice::from_ref(block), Format::Html);
        let Block::Table(table) = block else { return whole };
        let parts @ [_, _, ..] = &table.folded(PAPER_WIDTH)[..] else { return whole };
        let parts = parts.iter().map(|part| part.render(Format::Html)).join("");
        format!(r#"<div class="on-screen">{whole}</div><div class="on-paper">{parts}</div>"#)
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
            let text = format!("{number}.{run}");
            row.insert(0, Cell::Link { id: format!("run-{text}"), text });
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
