//! Labels in a file of their own, matched to the data's rows by place.

use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

use super::delimited;
use super::headings::is_label_name;
use super::layout::{Layout, Origin, StoredColumns};
use super::part::Part;
use crate::error::quoted;
use crate::grid::{Grid, ONE_COLUMN};
use crate::text::{TextStream, any_reading, content_lines};
use crate::vocabulary::key;
use crate::{Delimiter, Error, ReadOptions, Result};

pub(crate) struct LabelFile<'a> {
    pub part: Part<'a>,
    /// With the heading, if there is one.
    labels: Grid<'static>,
    pub heading: Option<String>,
    /// How many rows of data have been labelled.
    used: usize,
}

impl<'a> LabelFile<'a> {
    /// Reads a column of labels, one beside an index as pandas writes it, or a single row of them.
    pub fn read(
        path: Message,
        mut text: TextStream<'a>,
        origin: Origin,
        column: &Option<String>,
        data: &Layout,
    ) -> Result<Self> {
        let head = text.head()?;
        let is_row = content_lines(head).nth(1).is_none();
        // Spaces are part of a label such as `not spam`.
        let has_words = content_lines(head).all(|line| {
            line[0].is_ascii_alphabetic() && !line.iter().any(|byte| b",;".contains(byte))
        });
        let options = ReadOptions {
            header: Some(false),
            transpose: is_row,
            delimiter: (has_words && !is_row).then_some(Delimiter::Byte(b'\t')),
            ..ReadOptions::default()
        };
        let layout = delimited::layout(&mut text, origin, &options, None, &mut Vec::new())?;
        let at = label_column(&layout, column)?;
        require_same_order(&layout, data)?;

        let stored = StoredColumns::new(&layout, |it| it == at, |_| None);
        let (mut part, mut labels) = (Part { path, text, layout }, Grid::new(&ONE_COLUMN));
        part.read(&stored, usize::MAX, &mut labels)?;
        labels.require_few_words(0)?;
        if labels.rows() == 0 {
            refuse!("there are no labels in it", "文件中没有标签");
        }
        let first = labels.text(0, 0);
        let is_lone_word =
            labels.word(labels.cell(0, 0)).is_some_and(|it| !it.missing && it.count == 1);
        // pandas heads an unnamed column with 0, and its index with nothing.
        let is_pandas = first == "0"
            && (part.layout.cells(0).next() == Some("") || data.columns[0].title() == "0");
        let heading = (is_lone_word || is_pandas).then_some(first);
        Ok(Self { part, labels, heading, used: 0 })
    }

    /// Puts the next labels in a grid's last column. `is_last` says that no rows follow.
    pub fn label(&mut self, grid: &mut Grid, is_last: bool) -> Result<()> {
        let rows = self.used + grid.rows();
        if is_last && self.used == 0 && rows == self.labels.rows() {
            // With no line to spare, the lone word is a class of one row.
            self.heading.take_if(|heading| !is_label_name(heading));
        }
        let first = usize::from(self.heading.is_some());
        let count = self.labels.rows() - first;
        if rows > count || (is_last && rows < count) {
            let more = if is_last { Message::default() } else { message!("at least ", "至少") };
            let message = message!(
                "it has {count} labels, but the data has {}{rows} rows; give one label a row",
                "文件中有 {count} 个标签，而数据{}有 {rows} 行；每行样本应有一个标签",
                more
            );
            return Err(Error::new(message).in_file(&self.part.path));
        }
        let slot = grid.width() - 1;
        for (row, own) in (0..grid.rows()).zip(first + self.used..) {
            match self.labels.cell(own, 0) {
                number if !number.is_nan() && self.labels.rounded.typed(own).is_none() => {
                    grid.cells[row * (slot + 1) + slot] = number
                }
                _ => grid.put_word(row, slot, &self.labels.text(own, 0))?,
            }
        }
        self.used = rows;
        Ok(())
    }
}

fn label_column(layout: &Layout, wanted: &Option<String>) -> Result<usize> {
    let width = layout.columns.len();
    let is_wanted = |&at: &usize| {
        let heading = layout.cells(at).next().filter(|it| any_reading(it).is_none());
        heading.is_some_and(|heading| wanted.iter().any(|wanted| key(heading) == key(wanted)))
    };
    match (0..width).find(is_wanted) {
        Some(at) => Ok(at),
        None if wanted.is_some() => Ok(layout.find_one("label", wanted)?.unwrap_or(0)),
        None if width == 1 || (width == 2 && layout.cells(0).all_unique()) => Ok(width - 1),
        None => refuse!(
            "it has {width} columns; pick the one with the labels with --label",
            "文件有 {width} 列；请用 --label 指定标签所在的列"
        ),
    }
}

/// Refuses two files that start with the same column of ids, in different orders.
fn require_same_order(labels: &Layout, data: &Layout) -> Result<()> {
    let mut ids = labels.cells(0);
    if labels.columns.len() > 1
        && data.has_header
        && ids.next() == Some(data.columns[0].title())
        && let Some((own, other)) = ids.zip(data.cells(0)).find(|(own, other)| own != other)
    {
        refuse!(
            "it has the row {} where the data has {}, and labels are matched by place; sort them \
             alike",
            "同一位置上，这个文件是 {}，数据却是 {}；标签是按位置对应的，请把两者排成相同的顺序",
            quoted(own),
            quoted(other)
        );
    }
    Ok(())
}
