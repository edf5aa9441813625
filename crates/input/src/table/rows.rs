//! The rows of delimited text. Every line is a row, or is counted as something else.

use rosenblatt_text::message;

use super::layout::{Layout, Origin};
use crate::error::quoted;
use crate::grid::Grid;
use crate::text::{Comment, Record, Records, Wanted, any_reading, comment};
use crate::vocabulary::{is_missing, is_sheet_error};
use crate::{Delimiter, Error, Result};

pub(super) fn parse_block(
    layout: &Layout,
    records: &mut Records,
    wanted: &[Wanted],
    grid: &mut Grid,
) -> Result<()> {
    let (own, given) = wanted.split_at(layout.columns.len());
    while let Some(record) = records.next() {
        if record.joined > 0 {
            require_no_swallowed_rows(layout, record)?;
            records.other_lines.joined += record.joined;
        }
        if layout.delimiter.is_blank(record.text) {
            records.other_lines.empty += 1;
        } else if is_comment(layout, record.text) {
            records.other_lines.comments += 1;
        } else {
            parse_row(layout, record.text, own, grid).map_err(|it| it.at_line(record.line))?;
            if !given.is_empty() {
                // Room for the label, which is put in later.
                grid.cells.push(0.0);
            }
            grid.lines.push(record.line);
        }
    }
    Ok(())
}

#[inline]
fn parse_row(layout: &Layout, record: &[u8], wanted: &[Wanted], grid: &mut Grid) -> Result<()> {
    let (mark, start) = (layout.style.byte(), grid.cells.len());
    let mut cells = layout.delimiter.cells(record);
    let mut column = 0;
    loop {
        column += cells.plain_numbers(mark, &wanted[column..], &mut grid.cells);
        let Some(&wanted) = wanted.get(column) else { break };
        let bytes = match cells.next() {
            Some(cell) if cell.broken => {
                let message = message!(
                    "the quotes around {} do not pair up; close them, and write a quote inside a \
                     cell twice",
                    "{} 两侧的引号不配对；请补全，单元格内的引号要连写两个",
                    quoted(&cell.bytes)
                );
                return Err(Error::new(message).in_column(&layout.columns[column]));
            }
            Some(cell) => cell.bytes,
            None if layout.origin == Origin::Sheet => Default::default(),
            None => return Err(wrong_width(layout, record)),
        };
        grid.push(grid.cells.len() - start, &bytes, wanted, layout.style)?;
        column += 1;
    }
    if cells.all(|cell| cell.is_empty()) { Ok(()) } else { Err(wrong_width(layout, record)) }
}

/// A line that starts with a comment mark is a row if it reads as one, such as `% off,7.5,yes`.
#[inline]
fn is_comment(layout: &Layout, record: &[u8]) -> bool {
    let kind = comment(record);
    kind != Comment::No && !is_marked_row(layout, record, kind)
}

#[cold]
fn is_marked_row(layout: &Layout, record: &[u8], kind: Comment) -> bool {
    let mut cells = layout.delimiter.cells(record);
    let first = cells.next().map(|cell| cell.text()).unwrap_or_default();
    let is_wide_enough = cells.count() + 1 >= layout.columns.len();
    if layout.holds_numbers(0) || !is_wide_enough {
        return is_wide_enough && is_sheet_error(&first);
    }
    // A mark before one of the column's own words comments a row out.
    let unmarked = first.trim_start_matches(['#', '%', '/', ' ']);
    let is_commented_out = layout.sampled(0).any(|cell| cell == unmarked);
    !is_commented_out && (kind == Comment::Perhaps || reads_as_row(layout, record))
}

/// Whether a line has the table's width, numbers where it has numbers, and some sign of being data.
fn reads_as_row(layout: &Layout, line: &[u8]) -> bool {
    let mut cells: Vec<_> = layout.delimiter.cells(line).map(|cell| cell.text()).collect();
    let width = layout.columns.len();
    if cells.len() < width || cells.drain(width..).any(|cell| !cell.is_empty()) {
        return false;
    }
    let numeric = || (0..width).filter(|&at| layout.holds_numbers(at) && !is_missing(&cells[at]));
    // Between spaces, a sentence with a number in it is no such sign.
    let has_number = numeric().next().is_some() && layout.delimiter != Delimiter::Spaces;
    let recurs = |at: usize| layout.sampled(at).any(|cell| cell == cells[at]);
    numeric().all(|at| any_reading(&cells[at]).is_some()) && (has_number || (0..width).any(recurs))
}

/// Refuses a quoted cell over several lines that would each be a row without the quotes.
#[cold]
pub(super) fn require_no_swallowed_rows(layout: &Layout, record: Record) -> Result<()> {
    let unquoted: Vec<_> = record.text.iter().copied().filter(|&byte| byte != b'"').collect();
    let mut lines = Records::lines(&unquoted);
    let is_whole = |line: Record| layout.delimiter.cells(line.text).count() >= layout.columns.len();
    if lines.next().is_some_and(is_whole) && lines.any(|line| reads_as_row(layout, line.text)) {
        let message = message!(
            "a quote opens here and runs on over {} lines, which look like rows; delete it, or \
             write it twice inside a cell that is itself in quotes",
            "从这里开始的引号跨了 {} 行，而这些行像是样本；请删去这个引号，\
             或给整个单元格加上引号并把它连写两个",
            record.joined + 1
        );
        return Err(Error::new(message).at_line(record.line));
    }
    Ok(())
}

#[cold]
fn wrong_width(layout: &Layout, record: &[u8]) -> Error {
    let (found, width) = (layout.delimiter.cells(record).count(), layout.columns.len());
    let values = if found == 1 { "value" } else { "values" };
    Error::new(message!(
        "{} has {found} {values}, but the table has {width} columns; correct the line, start it \
         with # to pass over it, or check --delimiter",
        "{} 有 {found} 个值，而表格有 {width} 列；请改正这一行，在行首加 # 跳过它，或检查 \
         --delimiter",
        quoted(record)
    ))
}
