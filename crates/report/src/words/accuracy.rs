//! Predictions set against the truth, on test rows or on folds.

use itertools::Itertools;
use rosenblatt_runner::{Confusion, CrossValidation, Measure, Spread};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{comma_list, percent};
use rosenblatt_text::{Lang, say};

use crate::table::{Cell, Column, Table};
use crate::{Block, Fact};

/// A wider matrix is shown as one line for each class.
const CLASSES_ACROSS: usize = 12;

/// "96.7% (29 of 30 rows)"
pub fn accuracy(confusion: &Confusion, lang: Lang) -> String {
    let (share, right, rows) =
        (percent(confusion.accuracy()), count(confusion.right()), count(confusion.rows()));
    say!(lang, "{share} ({right} of {rows} rows)", "{share}（{rows} 行中分对 {right} 行）")
}

/// The line of a result that gives the mean, and each fold's accuracy.
pub(super) fn folds_accuracy(cv: &CrossValidation, seed: u64, lang: Lang) -> Fact {
    let Spread { mean, sd, .. } = cv.spread();
    let each = comma_list(&cv.accuracies.iter().copied().map(percent).collect_vec(), lang);
    let folds = match CrossValidation::is_shuffled(seed) {
        true => say!(lang, "folds drawn by seed {seed}", "按随机种子 {seed} 分折"),
        false => say!(lang, "folds in the rows' order", "按样本顺序分折"),
    };
    let (mean, sd) = (percent(mean), percent(sd));
    let line =
        say!(lang, "{mean} (SD {sd}); {folds}: {each}", "{mean}（标准差 {sd}）；{folds}：{each}");
    (lang.of(Measure::CvAccuracy.label()), line)
}

/// The matrix, and a warning about labels that the model cannot give.
pub fn confusion_blocks(confusion: &Confusion, lang: Lang) -> Vec<Block> {
    let unknown = &confusion.labels[confusion.classes..];
    let warning = (!unknown.is_empty()).then(|| {
        let unknown = comma_list(unknown, lang);
        Block::Paragraph(say!(
            lang,
            "The model has no class for {unknown}, so those rows count as wrong.",
            "模型中没有类别 {unknown}，这些行均计为分错。"
        ))
    });
    [Block::Table(table(confusion, lang))].into_iter().chain(warning).collect()
}

fn table(confusion: &Confusion, lang: Lang) -> Table {
    let whole = confusion.classes <= CLASSES_ACROSS;
    let mut columns = vec![Column::text(lang.pick("True class", "真实类别"))];
    if whole {
        let called = |class| Column::number(say!(lang, "as {class}", "判为 {class}"));
        columns.extend(confusion.labels[..confusion.classes].iter().map(called));
    } else {
        columns.push(Column::number(lang.pick("Rows", "行数")));
    }
    columns.push(Column::number(lang.pick("Right", "正确率")));
    let row = |(label, counts): (usize, &Vec<u64>)| {
        let (rows, right) = (counts.iter().sum(), counts.get(label).copied().unwrap_or(0));
        let mut cells = vec![Cell::from(&confusion.labels[label])];
        cells.extend(if whole { counts.clone() } else { vec![rows] }.into_iter().map(Cell::Count));
        cells.push(if rows == 0 { "".into() } else { Cell::Share(right as f64 / rows as f64) });
        cells
    };
    Table::new(columns, confusion.counts.iter().enumerate().map(row))
}
