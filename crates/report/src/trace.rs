//! The table that a student would write by hand.

use std::collections::VecDeque;
use std::io::{self, Write};

use itertools::Itertools;
use rosenblatt::{Counts, Model, Multiclass, Options, Update};
use rosenblatt_text::number::{round, subscript};
use rosenblatt_text::phrase::{comma_list, vector};
use rosenblatt_text::say;
use serde::Serialize;

use crate::json::{Lists, Numbers, row_numbers};
use crate::table::{Cell, Column, Format, Table};
use crate::{Block, Narrator};

/// With more rows than this, the products a·y are left out.
const MOST_SCORED: usize = 12;
const MOST_MISTAKES_NAMED: usize = 12;

/// Turns the updates of one run into rows.
#[derive(Debug, Clone, Copy)]
pub struct Trace<'a> {
    narrator: Narrator<'a>,
    options: &'a Options,
    /// How many weights make a list, and how many lists an update has.
    width: usize,
    lists: usize,
    /// Whether classes are trained one after another.
    by_class: bool,
    scored: bool,
}

impl<'a> Trace<'a> {
    /// For a run of `options` on the narrator's samples.
    pub fn new(narrator: Narrator<'a>, options: &'a Options) -> Self {
        let classes = narrator.samples.classes();
        let by_class = classes > 2 && options.multiclass == Multiclass::Rest;
        let lists = if classes > 2 && !by_class { classes } else { 1 };
        let width = narrator.terms(options.into()).len();
        let scored = lists == 1 && narrator.samples.rows() <= MOST_SCORED && Cell::fits(width);
        Self { narrator, options, width, lists, by_class, scored }
    }

    /// The same without the products a·y, which take the most room.
    pub fn without_products(self) -> Self {
        Self { scored: false, ..self }
    }

    /// The samples y that the products refer to.
    pub fn legend(&self) -> Option<Block> {
        let Narrator { samples, names, lang } = self.narrator;
        let rows = (self.scored && !self.by_class).then(|| (0..samples.rows()).collect_vec())?;
        let points = self.narrator.points(&rows, self.options.degree)?;
        let sample = |(row, point): (usize, Vec<f64>)| {
            let augmented = self.options.bias.then_some(1.0).into_iter().chain(point);
            let y = augmented.map(|value| value * samples.sign(row, 0)).collect_vec();
            format!("y{} = {}", subscript(names.row(row)), vector(&y))
        };
        let (all, negative) = (
            comma_list(&points.into_iter().enumerate().map(sample).collect_vec(), lang),
            self.narrator.class(1),
        );
        Some(Block::Paragraph(say!(
            lang,
            "The samples, with those of {negative} negated: {all}.",
            "规范化增广样本（{negative}已取负）：{all}。"
        )))
    }

    /// The table's headings.
    pub fn columns(&self) -> Vec<Column> {
        let Narrator { samples, names, lang } = self.narrator;
        let indices = || (0..self.width).map(|index| index + usize::from(!self.options.bias));
        let mut columns = Vec::new();
        if self.by_class {
            columns.push(Column::text(lang.pick("Class", "类别")).in_csv(["class"]));
        }
        let step = Column::number(lang.pick("Step ρ", "步长 ρ"));
        columns.extend([
            Column::number(lang.pick("Update", "修正")).in_csv(["update"]),
            Column::number(lang.pick("Pass", "轮")).in_csv(["pass"]),
            Column::text(lang.pick("Mistaken rows", "错分样本")).in_csv(["mistakes"]),
            match self.options.step.len() {
                1 => step.in_csv(["step"]),
                _ => step.in_csv(indices().map(|index| format!("step{index}"))),
            },
        ]);
        for list in 0..self.lists {
            let of =
                if self.lists > 1 { format!(" ({})", names.class(list)) } else { String::new() };
            let title = say!(lang, "Weights a{of}", "权向量 a{of}");
            columns
                .push(Column::text(title).in_csv(indices().map(|index| format!("a{index}{of}"))));
        }
        for row in (0..samples.rows()).take_while(|_| self.scored).map(|row| names.row(row)) {
            columns.push(
                Column::number(format!("a·y{}", subscript(row))).in_csv([format!("a.y{row}")]),
            );
        }
        columns.extend(self.has_criterion().then(|| Column::number("J(a)")));
        columns
    }

    /// J(a) is plainly the sum of the columns beside it only with no margin and no sample weights.
    fn has_criterion(&self) -> bool {
        self.scored && self.options.margin == 0.0 && self.narrator.samples.weights().is_none()
    }

    /// Sets `cells` to the row for one update.
    pub fn fill(&self, cells: &mut Vec<Cell>, update: &Update, format: Format) {
        cells.clear();
        cells.extend(self.by_class.then(|| self.narrator.names.class(update.part).into()));
        let started = update.counts.updates > 0;
        cells.extend([
            Cell::Count(update.counts.updates),
            if started { Cell::Count(update.counts.passes) } else { "".into() },
            self.mistakes(update.mistakes, format).into(),
            match update.step {
                [] => "".into(),
                &[step] => Cell::Number(step),
                steps => Cell::Vector(steps.to_vec()),
            },
        ]);
        cells.extend(update.weights.chunks(self.width).map(|list| Cell::Vector(list.to_vec())));
        let scores = self.scores(update).unwrap_or_default();
        cells.extend(scores.iter().copied().map(Cell::Score));
        if self.has_criterion() {
            let sum: f64 = scores.iter().map(|score| -score.min(0.0)).sum();
            // Adding decimals in doubles leaves dust in the last digit.
            cells.push(Cell::Number(if sum.fract() == 0.0 { sum } else { round(sum, 14) }));
        }
    }

    fn mistakes(&self, rows: &[usize], format: Format) -> String {
        let numbers = rows.iter().map(|&row| self.narrator.names.row(row));
        if format == Format::Csv || rows.len() <= MOST_MISTAKES_NAMED {
            return { numbers }.join(if format == Format::Csv { " " } else { ", " });
        }
        let (first, all) = (numbers.take(3).join(", "), rows.len());
        say!(self.narrator.lang, "{first}, … ({all} in all)", "{first}, …（共 {all} 个）")
    }

    fn scores(&self, update: &Update) -> Option<Vec<f64>> {
        let samples = self.scored.then_some(self.narrator.samples)?;
        let model =
            Model::new(vec![update.weights.to_vec()], samples.features(), self.options).ok()?;
        let mut scores = model.exact_scores(samples.matrix()).ok()?;
        (0..).zip(&mut scores).for_each(|(row, score)| *score *= samples.sign(row, update.part));
        Some(scores)
    }

    /// Writes one update as a JSON object.
    pub fn write_json(&self, out: &mut dyn Write, update: &Update) -> io::Result<()> {
        #[derive(Serialize)]
        struct Entry<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            class: Option<String>,
            update: u64,
            pass: u64,
            mistakes: Vec<usize>,
            step: Numbers<'a>,
            weights: Lists<Numbers<'a>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            scores: Option<Numbers<'a>>,
        }
        let (names, scores) = (self.narrator.names, self.scores(update));
        let entry = Entry {
            class: self.by_class.then(|| names.class(update.part)),
            update: update.counts.updates,
            pass: update.counts.passes,
            mistakes: row_numbers(update.mistakes, names),
            step: Numbers(update.step),
            weights: Lists(update.weights.chunks(self.width).map(Numbers).collect()),
            scores: scores.as_deref().map(Numbers),
        };
        out.write_all(&serde_json::to_vec(&entry)?)
    }
}

/// The first and last updates of a run, however long it is.
#[derive(Debug, Clone)]
pub struct Ends {
    each: usize,
    first: Vec<Kept>,
    last: VecDeque<Kept>,
    left_out: u64,
}

#[derive(Debug, Clone, Default)]
struct Kept {
    part: usize,
    counts: Counts,
    mistakes: Vec<usize>,
    step: Vec<f64>,
    weights: Vec<f64>,
}

impl Ends {
    /// Keeps this many at each end.
    pub fn new(each: usize) -> Self {
        Self { each, first: Vec::new(), last: VecDeque::new(), left_out: 0 }
    }

    /// Takes in the next update.
    pub fn record(&mut self, update: &Update) {
        let reused = if self.last.len() == self.each { self.last.pop_front() } else { None };
        self.left_out += u64::from(reused.is_some());
        let mut kept = reused.unwrap_or_default();
        (kept.part, kept.counts) = (update.part, update.counts);
        update.mistakes.clone_into(&mut kept.mistakes);
        update.step.clone_into(&mut kept.step);
        update.weights.clone_into(&mut kept.weights);
        if self.first.len() < self.each { self.first.push(kept) } else { self.last.push_back(kept) }
    }

    /// How many updates lie between the ends.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// The two ends, with a row of dots for any gap.
    pub fn table(&self, trace: &Trace, format: Format) -> Table {
        let inspector =
            &rosenblatt::Inspector::new(trace.narrator.samples, trace.options).expect("it has run");
        let row = |Kept { part, counts, mistakes, step, weights }: &Kept| {
            let mut cells = Vec::new();
            trace.fill(
                &mut cells,
                &Update {
                    part: *part,
                    counts: *counts,
                    mistakes,
                    step,
                    before: &[],
                    weights,
                    inspector,
                },
                format,
            );
            cells
        };
        let columns = trace.columns();
        let gap =
            (self.left_out > 0 && format != Format::Csv).then(|| vec!["⋮".into(); columns.len()]);
        Table::new(columns, self.first.iter().map(row).chain(gap).chain(self.last.iter().map(row)))
    }
}
