//! Predictions set against the truth.

use rosenblatt_figures::number::count;
use rosenblatt_figures::{Lang, say};

use crate::Block;
use crate::table::{Cell, Column, Table};
use crate::words::{comma_list, percent};

/// A wider matrix is shown as one line for each class.
const CLASSES_ACROSS: usize = 12;

/// How often each true label was given each class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confusion {
    classes: usize,
    /// The model's classes, then any labels that it does not know.
    pub(crate) labels: Vec<String>,
    /// One row for each label, with one count for each class.
    pub(crate) counts: Vec<Vec<u64>>,
}

impl Confusion {
    /// With nothing counted yet, for a model of so many classes.
    pub fn new(classes: usize) -> Self {
        Self { classes, labels: Vec::new(), counts: Vec::new() }
    }

    /// Counts the rows that have a true label. `labels` names every label so far.
    pub fn add(&mut self, truth: &[Option<u32>], predicted: &[u32], labels: &[String]) {
        self.labels.extend_from_slice(&labels[self.labels.len()..]);
        self.counts.resize(labels.len(), vec![0; self.classes]);
        for (truth, &class) in truth.iter().zip(predicted) {
            truth.inspect(|&label| self.counts[label as usize][class as usize] += 1);
        }
    }

    /// How many rows had a true label.
    pub fn rows(&self) -> u64 {
        self.counts.iter().flatten().sum()
    }

    /// How many of them were given it.
    pub fn right(&self) -> u64 {
        self.counts.iter().enumerate().filter_map(|(label, row)| row.get(label)).sum()
    }

    /// The share that was right.
    pub fn accuracy(&self) -> f64 {
        self.right() as f64 / self.rows() as f64
    }

    /// "96.7% (29 of 30 rows)"
    pub fn summary(&self, lang: Lang) -> String {
        let (share, right, rows) =
            (percent(self.accuracy()), count(self.right()), count(self.rows()));
        say!(lang, "{share} ({right} of {rows} rows)", "{share}（{rows} 行中分对 {right} 行）")
    }

    /// The matrix, and a warning about labels that the model cannot give.
    pub fn blocks(&self, lang: Lang) -> Vec<Block> {
        let unknown = &self.labels[self.classes..];
        let warning = (!unknown.is_empty()).then(|| {
            let unknown = comma_list(unknown, lang);
            Block::Paragraph(say!(
                lang,
                "The model has no class for {unknown}, so those rows count as wrong.",
                "模型中没有类别 {unknown}，这些行均计为分错。"
            ))
        });
        [Block::Table(self.table(lang))].into_iter().chain(warning).collect()
    }

    fn table(&self, lang: Lang) -> Table {
        let whole = self.classes <= CLASSES_ACROSS;
        let mut columns = vec![Column::text(lang.pick("True class", "真实类别"))];
        if whole {
            let called = |class| Column::number(say!(lang, "as {class}", "判为 {class}"));
            columns.extend(self.labels[..self.classes].iter().map(called));
        } else {
            columns.push(Column::number(lang.pick("Rows", "行数")));
        }
        columns.push(Column::number(lang.pick("Right", "正确率")));
        let row = |(label, counts): (usize, &Vec<u64>)| {
            let (rows, right) = (counts.iter().sum(), counts.get(label).copied().unwrap_or(0));
            let mut cells = vec![Cell::from(&self.labels[label])];
            cells.extend(
                if whole { counts.clone() } else { vec![rows] }.into_iter().map(Cell::Count),
            );
            cells.push(if rows == 0 { "".into() } else { Cell::Share(right as f64 / rows as f64) });
            cells
        };
        Table::new(columns, self.counts.iter().enumerate().map(row))
    }
}
