//! From a column of labels to numbered classes.

use rosenblatt_text::{Message, message, refuse};

use crate::error::{listed, quoted};
use crate::grid::Grid;
use crate::kept::KeptRows;
use crate::limits::CLASSES;
use crate::vocabulary::{Vocabulary, key};
use crate::{ColumnName, Note, OtherLabels, ReadOptions, Result};

/// The code of a missing label or an unseen category.
pub(crate) const NONE: u32 = u32::MAX;

/// Pairs in which the positive class is evident, and first.
const EVIDENT: [(&str, &str); 16] = [
    ("1", "-1"),
    ("1", "0"),
    ("+", "-"),
    ("+", "−"),
    ("true", "false"),
    ("t", "f"),
    ("yes", "no"),
    ("y", "n"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("是", "否"),
    ("真", "假"),
    ("正", "负"),
    ("正类", "负类"),
    ("正例", "反例"),
    ("正例", "负例"),
];

/// Every row's label, before it is known which rows are used.
pub(crate) struct Labels {
    vocabulary: Vocabulary,
    codes: Vec<u32>,
    /// The codes that `--classes` names.
    picked: Vec<u32>,
    /// What messages call the column.
    column: ColumnName,
}

/// The classes of the rows in use.
pub(crate) struct Classes {
    pub names: Vec<String>,
    pub labels: Vec<u32>,
    /// The class of each row of weight zero that has one.
    pub weightless: Vec<u32>,
    pub other_labels: OtherLabels,
}

impl Labels {
    /// Reads the labels, and drops the rows that `--classes` does not name.
    pub fn read(
        grid: &Grid,
        slot: usize,
        mut vocabulary: Vocabulary,
        options: &ReadOptions,
        kept: &mut KeptRows,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let codes =
            grid.codes(slot, 0..grid.rows(), |row| add_label(&mut vocabulary, grid, row, slot))?;
        let column = &grid.columns[slot];
        notes.extend(vocabulary.merges(column)?);
        let mut labels = Self { vocabulary, codes, picked: Vec::new(), column: column.clone() };
        for name in &options.classes {
            let code = labels.find("classes", name)?;
            if labels.picked.contains(&code) {
                refuse!(
                    "--classes names {} twice; give different classes",
                    "--classes 中 {} 出现了两次；请给出不同的类别",
                    quoted(name)
                );
            }
            labels.picked.push(code);
        }
        if let [_] = labels.picked[..] {
            refuse!(
                "--classes needs two classes or more; --positive sets one against the rest",
                "--classes 至少要有两个类别；要把一类与其余各类分开，请用 --positive"
            );
        }
        if !labels.picked.is_empty() {
            let unwanted = |code| code != NONE && !labels.picked.contains(&code);
            kept.drop_classes(|row| unwanted(labels.codes[row]));
        }
        Ok(labels)
    }

    /// Numbers the classes of the rows that are left.
    pub fn classes(mut self, kept: &KeptRows, options: &ReadOptions) -> Result<Classes> {
        kept.require_rows()?;
        let mut given = self.codes.iter().filter(|&&code| code != NONE);
        let had_several = given.next().is_some_and(|first| given.any(|code| code != first));
        let mut weightless = kept.weightless(&self.codes);
        let mut labels = kept.retain(std::mem::take(&mut self.codes));
        let mut class_of = vec![NONE; self.vocabulary.names().len()];
        let mut order = Vec::new();
        for &code in &labels {
            if std::mem::replace(&mut class_of[code as usize], 0) == NONE {
                order.push(code);
            }
        }
        let name = |code: u32| &self.vocabulary.names()[code as usize];
        let positive = options.positive.as_ref().map(|name| self.find("positive", name));
        let positive = positive.transpose()?;
        if let Some(&absent) = self.picked.iter().chain(&positive).find(|c| !order.contains(c)) {
            let absent = quoted(name(absent));
            refuse!(
                "no row of the class {absent} is left once rows are dropped; check --missing, \
                 --classes and --positive",
                "略去一些行之后，类别 {absent} 已没有样本；请检查 --missing、--classes 和 \
                 --positive"
            );
        }
        if let [only] = order[..]
            && had_several
        {
            let only = quoted(name(only));
            if kept.tally.missing == 0 {
                refuse!(
                    "dropping the rows of weight zero leaves only the class {only}; check the \
                     weights",
                    "略去权重为 0 的行之后，只剩下类别 {only}；请检查样本权重"
                );
            }
            refuse!(
                "dropping the rows with a missing value leaves only the class {only}; keep them \
                 with --missing fill, or --ignore the columns that have the gaps",
                "略去含缺失值的行之后，只剩下类别 {only}；可用 --missing fill 保留这些行，或用 \
                 --ignore 去掉有缺失值的列"
            );
        }
        if let [only] = order[..] {
            refuse!(
                "every row has the class {} in {}, and two classes are needed; add rows of \
                 another, or pick the column of classes with --label",
                "{1}中每一行的类别都是 {0}，而训练需要两类样本；请添加另一类样本，或用 --label \
                 指定类别所在的列",
                quoted(name(only)),
                self.column
            );
        }
        if !self.picked.is_empty() {
            order.clone_from(&self.picked);
        }
        let evident = |&first: &u32| {
            let &[a, b] = &order[..] else { return false };
            let second = if first == a { b } else { a };
            EVIDENT.contains(&(&key(name(first), false), &key(name(second), false)))
        };
        if let Some(positive) = positive.or_else(|| order.iter().copied().find(evident)) {
            order.sort_by_key(|&code| code != positive);
        }

        let mut names: Vec<_> = order.iter().map(|&code| name(code).clone()).collect();
        let mut other_labels =
            if self.picked.is_empty() { OtherLabels::Unseen } else { OtherLabels::LeftOut };
        if positive.is_some() && names.len() > 2 {
            if other_labels == OtherLabels::LeftOut {
                refuse!(
                    "with --positive, --classes takes just two classes",
                    "使用 --positive 时，--classes 只能有两个类别"
                );
            }
            names = vec![names[0].clone(), format!("not {}", names[0])];
            other_labels = OtherLabels::Negative;
            class_of.fill(1);
        }
        for (class, &code) in order.iter().enumerate() {
            class_of[code as usize] = class.min(names.len() - 1) as u32;
        }
        let all = labels.iter_mut().chain(&mut weightless);
        all.for_each(|label| *label = class_of[*label as usize]);
        weightless.retain(|&class| class != NONE);
        Ok(Classes { names, labels, weightless, other_labels })
    }

    fn find(&self, setting: &str, name: &str) -> Result<u32> {
        match self.vocabulary.find(name) {
            Some(code) => Ok(code as u32),
            None => refuse!(
                "{} names {}, but the classes in {} are {}",
                "{} 指定了 {}，但{}中的类别只有 {}",
                Message::flag(setting),
                quoted(name),
                self.column,
                listed(self.vocabulary.names().iter().map(quoted))
            ),
        }
    }
}

/// Numbers the label in one cell.
pub(crate) fn add_label(
    labels: &mut Vocabulary,
    grid: &Grid,
    row: usize,
    slot: usize,
) -> Result<u32> {
    if grid.is_missing(grid.cell(row, slot)) {
        return Ok(NONE);
    }
    let text = grid.text(row, slot);
    let code = labels.add(&text, grid.occurrences(row, slot));
    if code >= CLASSES {
        let message = message!(
            "with {} the labels pass the limit of {CLASSES} classes, so they look continuous; \
             pick the column of classes with --label",
            "到 {} 为止，类别已超过 {CLASSES} 个的上限，这一列像是连续值；请用 --label \
             指定类别所在的列",
            quoted(text)
        );
        return Err(grid.fault(row, slot, message));
    }
    Ok(code as u32)
}
