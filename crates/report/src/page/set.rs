//! The report's account of one set of data: its samples, its picture and its verdict.

use itertools::Itertools;
use rosenblatt::{Model, Options, Outcome, Source, Verdict};
use rosenblatt_figures::{Figure, Figures, Kind};
use rosenblatt_runner::record::Recording;
use rosenblatt_runner::{Data, Result, Subject};
use rosenblatt_text::{Lang, say};

use super::{Link, PageBuilder, html};
use crate::table::{Cell, Column, Format, Table};
use crate::{Block, Narrator, Report, data_summary};

/// A longer set of data is described, but not listed.
const MOST_SAMPLES_LISTED: usize = 20;
/// Past this a figure leaves samples out, and the caption here would not say so.
const MOST_SAMPLES_DRAWN: usize = 2000;

pub struct SetView<'a> {
    pub name: &'a str,
    pub note: &'a str,
    pub samples_html: String,
    pub figure: Option<Figure>,
    pub verdict_html: String,
    pub links: Vec<Link>,
}

impl<'a> PageBuilder<'a> {
    pub fn set(&mut self, index: usize) -> Result<SetView<'a>> {
        let Report { study, subjects, lang, .. } = self.report;
        let (subject, lang, stem) = (&subjects[index], *lang, format!("data-{}", index + 1));
        let narrator = Narrator::of(&subject.data, lang);
        let samples =
            samples_table(&subject.data, lang).map(Block::Table).into_iter().collect_vec();
        let mut links = Vec::new();
        if !samples.is_empty() {
            let blocks = |_| Ok(samples.clone());
            links = self.files.table(&format!("{stem}-samples"), ["samples", "样本"], blocks)?;
        }
        let figure = picture(subject, lang)?;
        if let Some(figure) = &figure {
            links.extend(self.files.figure(&stem, lang.pick("figure", "图"), figure));
        }
        let verdict = match &subject.check {
            Err(limit) => {
                let limit = limit.text(lang);
                vec![Block::Paragraph(say!(lang, "No verdict: {limit}.", "未能判定：{limit}。"))]
            }
            Ok(check) => {
                let blocks = |format| match format {
                    Format::Csv => Ok(vec![Block::Table(narrator.proof_table(check))]),
                    _ => Ok(narrator.check(check)),
                };
                links.extend(self.files.table(
                    &format!("{stem}-proof"),
                    ["proof", "证明"],
                    blocks,
                )?);
                narrator.check(check)
            }
        };
        Ok(SetView {
            name: &subject.data.name,
            note: study.data[index].note.get(lang),
            samples_html: html(&[vec![data_summary(&subject.data, None, lang)], samples].concat()),
            verdict_html: html(&verdict),
            figure,
            links,
        })
    }
}

/// Samples in the plane with their proof, drawn as a run that the solver finished at once.
fn picture(subject: &Subject, lang: Lang) -> Result<Option<Figure>> {
    let Data { samples, names, .. } = &subject.data;
    let options = Options { max_updates: Some(0), ..Options::default() };
    let fits = samples.features() == 2 && samples.rows() <= MOST_SAMPLES_DRAWN;
    let Some(verdict) = subject.verdict(&options).filter(|_| fits) else { return Ok(None) };
    let mut recording = Recording::train(samples, &options, None, None)?;
    let run = &mut recording.run;
    let part = &mut run.parts[0];
    let caption = match (verdict, subject.widest(&options)) {
        (Verdict::NotSeparable(witness), _) => {
            (part.outcome, part.witness) = (Outcome::NotSeparable, Some(witness.clone()));
            [
                "The classes' convex hulls meet, so no line parts them.",
                "两类的凸包相交，所以没有直线能把它们分开。",
            ]
        }
        (_, Some(widest)) => {
            (part.outcome, part.source) = (Outcome::Separated, Source::Solver);
            run.model = Model::new(vec![widest.separator.to_f64()], 2, &options)?;
            ["The line farthest from both classes.", "离两类都最远的分界线。"]
        }
        _ => return Ok(None),
    };
    run.outcome = part.outcome;
    let mut figure = Figures::new(&recording, samples, names, lang)?.figure(Kind::Boundary);
    figure.caption = lang.of(caption).into();
    Ok(Some(figure))
}

fn samples_table(data: &Data, lang: Lang) -> Option<Table> {
    let rows = (data.samples.rows() <= MOST_SAMPLES_LISTED)
        .then(|| (0..data.samples.rows()).collect_vec())?;
    let points = Narrator::of(data, lang).points(&rows, 1)?;
    let mut columns = vec![Column::number(lang.pick("Row", "行")).in_csv(["row"])];
    columns.extend((0..data.samples.features()).map(|at| Column::number(data.names.feature(at))));
    columns.push(Column::text(lang.pick("Class", "类别")).in_csv(["class"]));
    let row = |(row, point): (usize, Vec<f64>)| {
        let class = data.names.class(data.samples.labels()[row] as usize).into();
        let values = point.into_iter().map(Cell::Number);
        [Cell::Count(data.names.row(row) as u64)].into_iter().chain(values).chain([class]).collect()
    };
    Some(Table::new(columns, points.into_iter().enumerate().map(row)))
}
