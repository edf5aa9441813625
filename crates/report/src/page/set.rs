//! The report's account of one set of data: its samples, its picture and its verdict.

use itertools::Itertools;
use rosenblatt::{Options, Outcome, Verdict};
use rosenblatt_figures::{Figure, Kind, Lang, Recorder, say};

use super::{Binder, Link};
use crate::document::render;
use crate::table::{Cell, Column, Format, Table};
use crate::{Block, Data, Report, Result, Subject};

/// A longer set of data is described, but not listed.
const MOST_SAMPLES_LISTED: usize = 20;

pub struct SetView<'a> {
    pub name: &'a str,
    pub note: &'a str,
    pub facts_html: String,
    pub samples_html: String,
    pub figure: Option<Figure>,
    pub verdict_html: String,
    pub links: Vec<Link>,
}

impl<'a> Binder<'a> {
    pub fn set(&mut self, index: usize) -> Result<SetView<'a>> {
        let Report { study, subjects, lang, .. } = self.report;
        let (subject, lang, stem) = (&subjects[index], *lang, format!("data-{}", index + 1));
        let narrator = subject.data.narrator(lang);
        let samples =
            samples_table(&subject.data, lang).map(Block::Table).into_iter().collect_vec();
        let mut links = Vec::new();
        if !samples.is_empty() {
            links =
                self.table(&format!("{stem}-samples"), lang.pick("samples", "样本"), |_| {
                    Ok(samples.clone())
                })?;
        }
        let figure = picture(subject, lang)?;
        links.extend(
            figure.iter().flat_map(|figure| self.figure(&stem, lang.pick("figure", "图"), figure)),
        );
        let verdict = match &subject.check {
            Err(limit) => {
                vec![Block::Paragraph(say!(lang, "No verdict: {limit}.", "未能判定：{limit}。"))]
            }
            Ok(check) => {
                let blocks = |format| match format {
                    Format::Csv => Ok(vec![Block::Table(check.table(&narrator))]),
                    _ => Ok(narrator.check(check)),
                };
                links.extend(self.table(
                    &format!("{stem}-proof"),
                    lang.pick("proof", "证明"),
                    blocks,
                )?);
                narrator.check(check)
            }
        };
        Ok(SetView {
            name: &subject.data.name,
            note: study.data[index].note.get(lang),
            facts_html: render(&[subject.data.summary(None, lang)], Format::Html),
            samples_html: render(&samples, Format::Html),
            verdict_html: render(&verdict, Format::Html),
            figure,
            links,
        })
    }
}

/// Samples in the plane with their proof: a run of no updates, which starts at the separator or is
/// handed the witness.
fn picture(subject: &Subject, lang: Lang) -> Result<Option<Figure>> {
    let (Data { samples, names, .. }, mut options) = (&subject.data, Options::default());
    let Some(verdict) = subject.verdict(&options).filter(|_| samples.features() == 2) else {
        return Ok(None);
    };
    let (witness, caption) = match (verdict, subject.widest(&options)) {
        (Verdict::NotSeparable(witness), _) => (
            Some(witness.clone()),
            lang.pick(
                "The classes' convex hulls meet, so no line parts them.",
                "两类的凸包相交，所以没有直线能把它们分开。",
            ),
        ),
        (_, Some(widest)) => {
            options.init = widest.separator.to_f64();
            (None, lang.pick("The solver's widest separator.", "求解器给出的最大间隔分界线。"))
        }
        _ => return Ok(None),
    };
    options.max_updates = Some(0);
    let mut recorder = Recorder::new(samples, &options, None);
    let mut record = |update: &rosenblatt::Update| {
        recorder.record(update);
        std::ops::ControlFlow::Continue(())
    };
    let watch = rosenblatt::Watch { on_update: Some(&mut record), on_progress: None };
    let mut run = rosenblatt::train_with(samples, &options, watch)?;
    if witness.is_some() {
        run.outcome = Outcome::NotSeparable;
        (run.parts[0].outcome, run.parts[0].witness) = (run.outcome, witness);
    }
    let mut figure = recorder.finish(samples, names, &options, run)?.figure(Kind::Boundary, lang);
    figure.caption = caption.into();
    Ok(Some(figure))
}

fn samples_table(data: &Data, lang: Lang) -> Option<Table> {
    let rows = (data.samples.rows() <= MOST_SAMPLES_LISTED)
        .then(|| (0..data.samples.rows()).collect_vec())?;
    let points = data.narrator(lang).points(&rows, 1)?;
    let mut columns = vec![Column::number(lang.pick("Row", "行")).in_csv(["row"])];
    columns.extend(data.names.features.iter().map(Column::number));
    columns.push(Column::text(lang.pick("Class", "类别")).in_csv(["class"]));
    let row = |(row, point): (usize, Vec<f64>)| {
        let class = data.names.class(data.samples.labels()[row] as usize).into();
        let values = point.into_iter().map(Cell::Number);
        [Cell::Count(data.names.row(row) as u64)].into_iter().chain(values).chain([class]).collect()
    };
    Some(Table::new(columns, points.into_iter().enumerate().map(row)))
}
