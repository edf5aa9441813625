//! From a column of labels to numbered classes.

use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

use crate::dataset::Classes;
use crate::error::{listed, quoted};
use crate::grid::{Grid, KeptRows, NONE};
use crate::limits::CLASSES;
use crate::schema::OtherLabels;
use crate::vocabulary::{Vocabulary, key};
use crate::{ColumnName, Note, ReadOptions, Result};

/// Pairs in which the positive class is evident, and first.
#[rustfmt::skip]
const EVIDENT: [(&str, &str); 16] = [
    ("1", "-1"), ("1", "0"), ("+", "-"), ("+", "−"), ("true", "false"), ("t", "f"),
    ("yes", "no"), ("y", "n"), ("positive", "negative"), ("pos", "neg"),
    ("是", "否"), ("真", "假"), ("正", "负"), ("正类", "负类"), ("正例", "反例"), ("正例", "负例"),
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
        let had_several = !self.codes.iter().filter(|&&code| code != NONE).all_equal();
        let mut weightless = kept.weightless(&self.codes);
        let mut labels = kept.retain(std::mem::take(&mut self.codes));
        let mut class_of = vec![NONE; self.vocabulary.names().len()];
        // The codes in use, in order of appearance.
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
        if let [only] = order[..] {
            return Err(self.only_one_class(quoted(name(only)), had_several, kept).into());
        }
        if !self.picked.is_empty() {
            order.clone_from(&self.picked);
        }
        let is_evident = |&&[a, b]: &&[u32; 2]| EVIDENT.contains(&(&key(name(a)), &key(name(b))));
        let evident = match order[..] {
            [a, b] => [[a, b], [b, a]].iter().find(is_evident).map(|pair| pair[0]),
            _ => None,
        };
        order.sort_by_key(|&code| Some(code) != positive.or(evident));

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

    fn only_one_class(&self, only: String, had_several: bool, kept: &KeptRows) -> Message {
        match (had_several, kept.tally.missing) {
            (true, 0) => message!(
                "dropping the rows of weight zero leaves only the class {only}; check the weights",
                "略去权重为 0 的行之后，只剩下类别 {only}；请检查样本权重"
            ),
            (true, _) => message!(
                "dropping the rows with a missing value leaves only the class {only}; keep them \
                 with --missing fill, or --ignore the columns that have the gaps",
                "略去含缺失值的行之后，只剩下类别 {only}；可用 --missing fill 保留这些行，或用 \
                 --ignore 去掉有缺失值的列"
            ),
            (false, _) => message!(
                "every row has the class {only} in {}, and two classes are needed; add rows of \
                 another, or pick the column of classes with --label",
                "{}中每一行的类别都是 {only}，而训练需要两类样本；请添加另一类样本，或用 --label \
                 指定类别所在的列",
                self.column
            ),
        }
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
    known: &mut Vocabulary,
    grid: &Grid,
    row: usize,
    slot: usize,
) -> Result<u32> {
    if grid.lacks(row, slot) {
        return Ok(NONE);
    }
    let text = grid.text(row, slot);
    let code = known.add(&text, grid.occurrences(row, slot));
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
