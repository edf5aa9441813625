//! ARFF as Weka reads it: declarations of the columns, then dense or sparse rows.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use rosenblatt_text::{message, refuse};

use super::layout::{Holds, Layout, Origin, name_columns, too_wide};
use crate::error::{listed, quoted};
use crate::grid::{Grid, require_numbers};
use crate::limits::{COLUMNS, SHEET_CELLS};
use crate::text::{
    Comment, DecimalStyle, Records, TextStream, Wanted, comment, content_lines, unescaped,
};
use crate::vocabulary::{Vocabulary, printable};
use crate::{Delimiter, ReadOptions, Result};

/// Enough cells to tell ids by.
const SAMPLED_CELLS: usize = 1 << 12;

pub(crate) fn recognise(head: &[u8]) -> bool {
    let starts = |line| ["@relation", "@attribute"].iter().any(|word| after(line, word).is_some());
    // A stray line before the declarations then gets a message as one.
    content_lines(head).take(3).any(starts)
}

/// Consumes the declarations.
pub(crate) fn layout(text: &mut TextStream, options: &ReadOptions) -> Result<Layout> {
    let (mut declared, mut at_data) = (Vec::new(), false);
    while !at_data {
        if text.is_finished() {
            refuse!(
                "the ARFF file has no @data line; check that it was saved whole",
                "ARFF 文件没有 @data 行；请检查是否已完整保存"
            );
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
            declared.extend(column);
            if declared.len() > COLUMNS {
                return Err(too_wide().at_line(lines + line.line));
            }
        }
        text.consume(end);
    }
    if declared.is_empty() {
        refuse!(
            "the ARFF file declares no column; add an @attribute line for each",
            "ARFF 文件没有声明任何列；请为每一列添加 @attribute 行"
        );
    }
    let (names, holds): (Vec<_>, _) = declared.into_iter().unzip();
    let head = text.head()?;
    let has_commas = content_lines(head).next().is_none_or(|line| line.contains(&b','));
    let mut layout = Layout {
        origin: Origin::Arff,
        delimiter: if has_commas { Delimiter::Byte(b',') } else { Delimiter::Spaces },
        style: DecimalStyle::Usual,
        columns: name_columns(names),
        has_header: true,
        has_given_labels: false,
        may_open_files: false,
        sample: Default::default(),
        holds,
        na: options.na.clone(),
    };
    let (width, mut first_rows) = (layout.columns.len(), Grid::new(&layout.columns));
    let wanted = vec![Wanted::Value; width];
    for line in content_lines(head).take((SAMPLED_CELLS / width).clamp(4, 200)) {
        if parse_row(&layout, line, &wanted, &mut first_rows).is_err() {
            break;
        }
        first_rows.lines.push(0);
    }
    let cells = |row| (0..width).map(|slot| first_rows.text(row, slot)).collect();
    layout.sample = (0..first_rows.rows()).map(cells).collect();
    Ok(layout)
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
        refuse!(
            "{} stands before @data; add that line, or start this one with %",
            "{} 出现在 @data 之前；请补上 @data 行，或在这一行的开头加 %",
            quoted(line)
        );
    };
    let mut rest = Tokens(rest);
    let name = rest.value(true)?.unwrap_or_default();
    let is_list = rest.take(b'{');
    let is_any = |kinds: &[&str]| kinds.iter().any(|word| after(rest.0, word).is_some());
    let holds = if is_list {
        let (mut names, ends_at_space) = (Vec::new(), !rest.has_commas());
        while let Some(name) = rest.value(ends_at_space)? {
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
            "{} 中应先写列名，再写 numeric、string、date，或 {{yes, no}} 这样的取值列表",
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

    fn number(&mut self) -> Result<Option<f64>> {
        Ok(self.value(true)?.and_then(|text| str::from_utf8(&text).ok()?.parse().ok()))
    }

    /// The next value. Weka wants quotes around one with spaces, but where commas divide values
    /// files often have none.
    fn value(&mut self, ends_at_space: bool) -> Result<Option<Cow<'a, [u8]>>> {
        self.skip_gap();
        if let [quote @ (b'\'' | b'"'), inside @ ..] = self.0 {
            let Some((value, rest)) = unescaped(inside, *quote) else {
                refuse!(
                    "the quotes around {} do not pair up; close them",
                    "{} 两侧的引号不配对；请补全",
                    quoted(self.0)
                );
            };
            self.0 = rest;
            return Ok(Some(value));
        }
        let ends = |byte: &u8| {
            matches!(byte, b',' | b'%' | b'{' | b'}') || (ends_at_space && *byte <= b' ')
        };
        let value;
        (value, self.0) = self.0.split_at(self.0.iter().position(ends).unwrap_or(self.0.len()));
        Ok((!value.is_empty()).then(|| value.trim_ascii_end().into()))
    }
}

fn parse_row(layout: &Layout, line: &[u8], wanted: &[Wanted], grid: &mut Grid) -> Result<()> {
    let (mut tokens, start, width) = (Tokens(line), grid.cells.len(), wanted.len());
    let has_commas = tokens.has_commas();
    let ends_at_space = |column: usize| !has_commas || layout.holds_numbers(column);
    let store = |grid: &mut Grid, column: usize, value: &[u8]| {
        grid.push(grid.cells.len() - start, value, wanted[column], layout.style)
    };
    if tokens.take(b'{') {
        let mut next = tokens.number()?;
        for (column, holds) in layout.holds.iter().enumerate() {
            match holds {
                _ if next == Some(column as f64) => {
                    store(grid, column, &tokens.value(ends_at_space(column))?.unwrap_or_default())?;
                    next = tokens.number()?;
                }
                // What a sparse row leaves out is 0, or the first of the declared values.
                Holds::Numbers => store(grid, column, b"0")?,
                Holds::OneOf(values) => {
                    store(grid, column, values.names().first().map_or(b"?", String::as_bytes))?
                }
                Holds::Anything => store(grid, column, b"?")?,
            }
        }
        if next.is_some() || !tokens.take(b'}') {
            refuse!(
                "a sparse row needs rising indices from 0 to {}, like {{0 1.5, 2 yes}}",
                "稀疏行的下标必须在 0 到 {} 之间递增，如 {{0 1.5, 2 yes}}",
                width - 1
            );
        }
    } else {
        let mut column = 0;
        while column < width {
            tokens.skip_gap();
            let mut cells = layout.delimiter.cells(tokens.0);
            column += cells.plain_numbers(b'.', &wanted[column..], &mut grid.cells);
            tokens.0 = cells.rest();
            if column < width {
                let Some(value) = tokens.value(ends_at_space(column))? else {
                    refuse!(
                        "the row has {column} values, but {width} are declared; write ? for a \
                         missing one",
                        "这一行有 {column} 个值，而声明了 {width} 列；缺失值请写 ?"
                    );
                };
                store(grid, column, &value)?;
                column += 1;
            }
        }
    }
    if tokens.take(b'{') {
        match tokens.number()?.filter(|it| it.is_finite() && *it >= 0.0 && tokens.take(b'}')) {
            Some(weight) => grid.weights.push((grid.lines.rows, weight)),
            None => refuse!(
                "a row's weight must be a number of 0 or more, like {{2}}",
                "样本权重必须是非负数，如 {{2}}"
            ),
        }
    }
    tokens.skip_gap();
    if !tokens.0.is_empty() {
        refuse!(
            "{} follows the {width} declared values; correct the row",
            "声明的 {width} 个值之后还有 {}；请改正这一行",
            quoted(tokens.0)
        );
    }
    Ok(())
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
    let is_comment =
        |line: &[u8]| line[0] == b'%' || (comment(line) != Comment::No && !starts_value(line[0]));
    records.parse_lines(is_comment, |line, number| {
        let spread = || sparse_cells.fetch_add(wanted.len(), Ordering::Relaxed) as u64;
        if line[0] == b'{' && spread() > SHEET_CELLS {
            refuse!(
                "the sparse rows are past the limit of {SHEET_CELLS} cells; save them as LIBSVM",
                "稀疏行超过了 {SHEET_CELLS} 个单元格的上限；请另存为 LIBSVM 格式"
            );
        }
        parse_row(layout, line, wanted, grid).map(|()| grid.lines.push(number))
    })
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
            if grid.lacks(row, slot) || values.find(&text).is_some() {
                return Ok(0);
            }
            let message = message!(
                "{} is not among the declared values {}; correct it or the declaration",
                "{} 不在声明的取值 {} 之中；请改正它或声明",
                quoted(text),
                listed(values.names().iter().map(quoted))
            );
            Err(grid.fault(row, slot, message))
        })?;
    }
    Ok(())
}
