//! ARFF as Weka reads it: declarations of the columns, then dense or sparse rows.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::contents::require_numbers;
use super::layout::{Holds, Layout, Origin, name_columns, too_wide};
use crate::error::{listed, quoted, refuse};
use crate::grid::Grid;
use crate::limits::{COLUMNS, SHEET_CELLS};
use crate::text::TextStream;
use crate::text::cells::{Dialect, Wanted, unescaped};
use crate::text::number::DecimalStyle;
use crate::text::records::{Comment, Records, comment, content_lines};
use crate::vocabulary::{Vocabulary, printable};
use crate::{Delimiter, ReadOptions, Result};

pub(crate) fn recognise(head: &[u8]) -> bool {
    let starts = |line| ["@relation", "@attribute"].iter().any(|word| after(line, word).is_some());
    content_lines(head).next().is_some_and(starts)
}

/// Consumes the declarations.
pub(crate) fn layout(text: &mut TextStream, options: &ReadOptions) -> Result<Layout> {
    let (mut names, mut holds) = (Vec::new(), Vec::new());
    let mut at_data = false;
    while !at_data {
        if text.is_finished() {
            refuse!("the ARFF file has no @data line; check that it was saved whole");
        }
        let (lines, mut end) = (text.lines(), 0);
        for line in Records::lines(text.head()?) {
            end = line.end;
            let content = line.text.trim_ascii();
            if after(content, "@data").is_some() {
                at_data = true;
                break;
            }
            let column = declaration(content).map_err(|error| error.at_line(lines + line.line))?;
            if let Some((name, kind)) = column {
                names.push(name);
                holds.push(kind);
            }
            if names.len() > COLUMNS {
                return Err(too_wide().at_line(lines + line.line));
            }
        }
        text.consume(end);
    }
    if names.is_empty() {
        refuse!("the ARFF file declares no column; add an @attribute line for each");
    }
    let head = text.head()?;
    let has_commas = content_lines(head).next().is_none_or(|line| line.contains(&b','));
    let mut sample = Vec::new();
    for line in content_lines(head).take((COLUMNS / names.len()).clamp(4, 200)) {
        let mut row = Vec::new();
        let read = read_row(line, 0, &holds, &mut |_, value| {
            row.push(String::from_utf8_lossy(value).into_owned());
            Ok(())
        });
        sample.extend(read.is_ok().then_some(row));
    }
    Ok(Layout {
        origin: Origin::Arff,
        dialect: Dialect::new(if has_commas { Delimiter::Byte(b',') } else { Delimiter::Spaces }),
        style: DecimalStyle::Usual,
        columns: name_columns(names),
        has_header: true,
        has_given_labels: false,
        sample,
        holds,
        na: options.na.clone(),
    })
}

/// The rest of a line that starts with a keyword, in any case.
fn after<'a>(line: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword.as_bytes()).then(|| rest.trim_ascii())
}

/// The column that a line declares, if it declares one.
fn declaration(line: &[u8]) -> Result<Option<(String, Holds)>> {
    let Some(rest) = after(line, "@attribute") else {
        if line.is_empty() || comment(line) != Comment::No || line.starts_with(b"@") {
            return Ok(None);
        }
        refuse!("{} stands before @data; add that line, or start this one with %", quoted(line));
    };
    let mut rest = Tokens(rest);
    let name = rest.value(true)?.unwrap_or_default();
    let is_list = rest.take(b'{');
    let is_any = |kinds: &[&str]| kinds.iter().any(|word| after(rest.0, word).is_some());
    let holds = if is_list {
        let (mut names, spaces_part) = (Vec::new(), !rest.has_commas());
        while let Some(name) = rest.value(spaces_part)? {
            names.push(printable(&String::from_utf8_lossy(&name)));
        }
        rest.take(b'}').then(|| Holds::OneOf(Box::new(Vocabulary::of(names))))
    } else if is_any(&["numeric", "real", "integer"]) {
        Some(Holds::Numbers)
    } else {
        is_any(&["string", "date"]).then_some(Holds::Anything)
    };
    match holds {
        Some(holds) => Ok(Some((String::from_utf8_lossy(&name).into(), holds))),
        None => refuse!(
            "{} needs a name and then numeric, string, date or a list such as {{yes, no}}",
            quoted(line)
        ),
    }
}

/// The rest of a line: values, between which commas and white space count alike, and braces.
struct Tokens<'a>(&'a [u8]);

impl<'a> Tokens<'a> {
    fn skip_gap(&mut self) {
        let gap = self.0.iter().take_while(|&&it| it == b',' || it <= b' ').count();
        self.0 = if self.0.get(gap) == Some(&b'%') { &[] } else { &self.0[gap..] };
    }

    fn has_commas(&self) -> bool {
        self.0.iter().take_while(|&&it| it != b'%').any(|&it| it == b',')
    }

    fn take(&mut self, brace: u8) -> bool {
        self.skip_gap();
        self.0.strip_prefix(&[brace]).inspect(|rest| self.0 = rest).is_some()
    }

    /// The next value. Weka wants quotes around one with spaces, but where commas part the values
    /// files often have none.
    fn value(&mut self, spaces_part: bool) -> Result<Option<Cow<'a, [u8]>>> {
        self.skip_gap();
        if let [quote @ (b'\'' | b'"'), inside @ ..] = self.0 {
            let Some((value, rest)) = unescaped(inside, *quote) else {
                refuse!("the quotes around {} do not pair up; close them", quoted(self.0));
            };
            self.0 = rest;
            return Ok(Some(value));
        }
        let ends =
            |byte: &u8| matches!(byte, b',' | b'%' | b'{' | b'}') || (spaces_part && *byte <= b' ');
        let value;
        (value, self.0) = self.0.split_at(self.0.iter().position(ends).unwrap_or(self.0.len()));
        Ok((!value.is_empty()).then(|| value.trim_ascii_end().into()))
    }
}

/// Hands `take` each value of a row from the column `first` on, and returns the row's weight.
fn read_row(
    text: &[u8],
    first: usize,
    holds: &[Holds],
    take: &mut impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<Option<f64>> {
    let mut tokens = Tokens(text);
    let has_commas = tokens.has_commas() || first > 0 && first + 1 == holds.len();
    let spaces_part = |column: usize| !has_commas || matches!(holds[column], Holds::Numbers);
    let number = |text: Option<Cow<[u8]>>| str::from_utf8(&text?).ok()?.parse::<f64>().ok();
    if first == 0 && tokens.take(b'{') {
        let mut next = number(tokens.value(true)?);
        for (column, kind) in holds.iter().enumerate() {
            match kind {
                _ if next == Some(column as f64) => {
                    take(column, &tokens.value(spaces_part(column))?.unwrap_or_default())?;
                    next = number(tokens.value(true)?);
                }
                // What a sparse row leaves out is 0, or the first of the declared values.
                Holds::Numbers => take(column, b"0")?,
                Holds::OneOf(values) => {
                    take(column, values.names().first().map_or(b"?", String::as_bytes))?
                }
                Holds::Anything => take(column, b"?")?,
            }
        }
        if next.is_some() || !tokens.take(b'}') {
            refuse!(
                "a sparse row needs rising indices from 0 to {}, like {{0 1.5, 2 yes}}",
                holds.len() - 1
            );
        }
    } else {
        for column in first..holds.len() {
            match tokens.value(spaces_part(column))? {
                Some(value) => take(column, &value)?,
                None => refuse!(
                    "the row has {column} values, but {} are declared; write ? for a missing one",
                    holds.len()
                ),
            }
        }
    }
    let mut weight = None;
    if tokens.take(b'{') {
        weight = number(tokens.value(true)?).filter(|it| it.is_finite() && *it >= 0.0);
        if weight.is_none() || !tokens.take(b'}') {
            refuse!("a row's weight must be a number of 0 or more, like {{2}}");
        }
    }
    tokens.skip_gap();
    if !tokens.0.is_empty() {
        refuse!(
            "{} follows the {} declared values; correct the row",
            quoted(tokens.0),
            holds.len()
        );
    }
    Ok(weight)
}

/// `sparse_cells` counts the cells that sparse rows have been spread over, in all blocks.
pub(super) fn parse_block(
    layout: &Layout,
    records: &mut Records,
    wanted: &[Wanted],
    grid: &mut Grid,
    sparse_cells: &AtomicUsize,
) -> Result<()> {
    // Weka has only % for comments, so a value may start with #.
    let starts_value = |mark: u8| match &layout.holds[0] {
        Holds::OneOf(values) => values.names().iter().any(|it| it.as_bytes().starts_with(&[mark])),
        holds => matches!(holds, Holds::Anything),
    };
    while let Some(record) = records.next() {
        let line = record.text.trim_ascii();
        match line {
            [] | b"\x1a" => records.other_lines.empty += 1,
            &[mark, ..]
                if mark == b'%' || (comment(line) != Comment::No && !starts_value(mark)) =>
            {
                records.other_lines.comments += 1;
            }
            [b'{', ..]
                if sparse_cells.fetch_add(wanted.len(), Ordering::Relaxed) as u64 > SHEET_CELLS =>
            {
                refuse!(
                    "the sparse rows are past the limit of {SHEET_CELLS} cells; save them as LIBSVM"
                );
            }
            _ => {
                parse_row(layout, line, wanted, grid).map_err(|it| it.at_line(record.line))?;
                grid.lines.push(record.line);
            }
        }
    }
    Ok(())
}

fn parse_row(layout: &Layout, line: &[u8], wanted: &[Wanted], grid: &mut Grid) -> Result<()> {
    let (start, mut cells) = (grid.cells.len(), layout.dialect.cells(line));
    let numbers = cells.plain_numbers(b'.', wanted, &mut grid.cells);
    let weight = read_row(cells.rest(), numbers, &layout.holds, &mut |column, value| match wanted
        [column]
    {
        Wanted::No => Ok(()),
        wanted => grid.push(
            grid.cells.len() - start,
            value,
            (wanted == Wanted::Value).then_some(layout.style),
        ),
    })?;
    let row = grid.rows();
    grid.weights.extend(weight.map(|weight| (row, weight)));
    Ok(())
}

/// Refuses a value that its column's declaration rules out.
pub(super) fn require_declared(grid: &Grid, layout: &Layout) -> Result<()> {
    for (slot, column) in grid.columns.iter().enumerate() {
        if layout.holds_numbers(column.number - 1) {
            require_numbers(grid, slot)?;
        }
        let Some(values) = layout.declared(column.number - 1) else { continue };
        grid.codes(slot, 0..grid.rows(), |row| {
            let text = grid.text(row, slot);
            if grid.is_missing(grid.cell(row, slot)) || values.find(&text).is_some() {
                return Ok(0);
            }
            let message = format!(
                "{} is not among the declared values {}; correct it or the declaration",
                quoted(text),
                listed(values.names().iter().map(quoted))
            );
            Err(grid.fault(row, slot, message))
        })?;
    }
    Ok(())
}
