//! The layout of delimited text, from its first lines.

use rosenblatt_text::refuse;

use super::first_rows::{FirstRows, Row};
use super::layout::{Holds, Layout, Origin, name_columns, too_wide};
use super::rows::require_no_swallowed_rows;
use super::transpose::transposed;
use super::{delimiter, header};
use crate::error::quoted;
use crate::limits::COLUMNS;
use crate::text::{Comment, DecimalStyle, OtherLines, Records, TextStream, any_reading, comment};
use crate::{DecimalMark, Delimiter, Note, ReadOptions, Result, Schema};

/// Works out the layout, and consumes what stands above the data.
pub(crate) fn layout(
    text: &mut TextStream,
    origin: Origin,
    options: &ReadOptions,
    schema: Option<&Schema>,
    notes: &mut Vec<Note>,
) -> Result<Layout> {
    let is_sheet = origin == Origin::Sheet;
    let delimiter = match options.delimiter.or(stated_delimiter(text)?) {
        _ if is_sheet => Delimiter::Byte(b','),
        _ if origin == Origin::Typed => Delimiter::Byte(b'\t'),
        Some(delimiter) => delimiter,
        None => delimiter::guess(text.head()?, options.decimal),
    };
    if options.transpose {
        text.rewrite(|text, other_lines| transposed(text, delimiter, is_sheet, other_lines))?;
    }
    let lines = text.lines();
    let head = text.head()?;
    let style = match options.decimal {
        Some(mark) => DecimalStyle::Known(mark),
        // A sheet's own numbers say nothing of how those typed as text are meant.
        None if is_sheet => DecimalStyle::Unknown,
        None => delimiter::decimal_style(head, delimiter),
    };
    if style == DecimalStyle::Known(DecimalMark::Comma) && options.decimal.is_none() {
        notes.push(Note::DecimalComma);
    }

    let mut rows = Vec::new();
    for record in delimiter::sample(head, delimiter) {
        if delimiter.cells(record.text).nth(COLUMNS).is_some() {
            return Err(too_wide().at_line(lines + record.line));
        }
        rows.push(Row::new(record, delimiter, &options.na));
    }
    if rows.is_empty() {
        refuse!(
            "there is no data in it; check that it was saved or exported whole",
            "其中没有数据；请检查是否已完整保存或导出"
        );
    }
    let first_rows = FirstRows::new(rows, delimiter, is_sheet, options, schema);
    let stated = if origin == Origin::Typed { Some(false) } else { options.header };
    let preamble =
        header::preamble(&first_rows, head, stated).map_err(|error| error.below(lines))?;

    let (header_line, mut headings) = preamble.header.unzip();
    headings.get_or_insert_default().resize(first_rows.width, String::new());
    let holds = |at| if first_rows.holds_numbers(at) { Holds::Numbers } else { Holds::Anything };
    let layout = Layout {
        origin,
        delimiter,
        style,
        columns: name_columns(headings.into_iter().flatten()),
        has_header: header_line.is_some(),
        has_given_labels: false,
        may_open_files: false,
        holds: (0..first_rows.width).map(holds).collect(),
        sample: first_rows.rows.into_iter().skip(preamble.first_row).map(|it| it.cells).collect(),
        na: options.na.clone(),
    };
    if options.decimal.is_none() && origin != Origin::Typed {
        require_no_typed_pairs(&layout)?;
    }
    let passed = count_lines(&head[..preamble.end], header_line, &layout);
    text.other_lines.add(passed.map_err(|it| it.below(lines))?);
    text.consume(preamble.end);
    Ok(layout)
}

/// Counts what stands above the data, but for the header.
fn count_lines(text: &[u8], header_line: Option<usize>, layout: &Layout) -> Result<OtherLines> {
    let mut lines = OtherLines::default();
    for record in layout.delimiter.records(text) {
        require_no_swallowed_rows(layout, record)?;
        lines.joined += record.joined;
        match comment(record.text) {
            _ if Some(record.line) == header_line => {}
            _ if layout.delimiter.is_blank(record.text) => lines.empty += 1,
            Comment::No => lines.above += 1,
            _ => lines.comments += 1,
        }
    }
    Ok(lines)
}

/// Refuses rows such as `0,1 yes`, which are as likely two features as one with a decimal comma.
fn require_no_typed_pairs(layout: &Layout) -> Result<()> {
    let is_spaced = matches!(layout.delimiter, Delimiter::Spaces | Delimiter::Byte(b'\t'));
    let is_pair = |cell: &str| cell.contains(',') && any_reading(cell).is_some();
    if let (true, 2, Some(first)) = (is_spaced, layout.columns.len(), layout.sampled(0).next())
        && layout.sampled(0).all(is_pair)
    {
        refuse!(
            "{} may be one number or two; pass --decimal comma if it is one, or else put the \
             same delimiter before the label",
            "{} 可能是一个数，也可能是两个；如果是一个，请用 --decimal comma，\
             否则请在标签前使用同样的分隔符",
            quoted(first)
        );
    }
    Ok(())
}

/// Consumes a first line such as `sep=;`, which tells Excel the delimiter.
fn stated_delimiter(text: &mut TextStream) -> Result<Option<Delimiter>> {
    let stated = Records::lines(text.head()?).next().and_then(|line| {
        let line_text = str::from_utf8(line.text).ok()?.trim_matches('"');
        Some((line_text.strip_prefix("sep=")?.parse().ok()?, line.end))
    });
    text.other_lines.above += usize::from(stated.is_some());
    text.consume(stated.map_or(0, |(_, end)| end));
    Ok(stated.map(|(delimiter, _)| delimiter))
}
