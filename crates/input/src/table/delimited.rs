//! The layout of delimited text, from its first lines.

use super::delimiter;
use super::header::{FirstRows, Row};
use super::layout::{Layout, name_columns, too_wide};
use crate::error::{quoted, refuse};
use crate::limits::COLUMNS;
use crate::text::TextStream;
use crate::text::cells::Dialect;
use crate::text::number::{DecimalStyle, any_reading};
use crate::text::records::Records;
use crate::{DecimalMark, Delimiter, Note, ReadOptions, Result, Schema};

/// Works out the layout, and consumes what stands above the data.
pub(crate) fn layout(
    text: &mut TextStream,
    is_sheet: bool,
    options: &ReadOptions,
    schema: Option<&Schema>,
    notes: &mut Vec<Note>,
) -> Result<Layout> {
    let stated = stated_delimiter(text)?;
    let lines = text.lines();
    let head = text.head()?;
    let dialect = Dialect::new(match options.delimiter.or(stated) {
        _ if is_sheet => Delimiter::Byte(b','),
        Some(delimiter) => delimiter,
        None => delimiter::guess(head, options.decimal),
    });
    let style = match options.decimal {
        Some(mark) => DecimalStyle::Known(mark),
        // A sheet's own numbers say nothing of how those typed as text are meant.
        None if is_sheet => DecimalStyle::Unknown,
        None => delimiter::decimal_style(head, dialect),
    };
    if style == DecimalStyle::Known(DecimalMark::Comma) && options.decimal.is_none() {
        notes.push(Note::DecimalComma);
    }

    let mut rows = Vec::new();
    for record in delimiter::sample(head, dialect) {
        if dialect.cells(record.text).nth(COLUMNS).is_some() {
            return Err(too_wide().at_line(lines + record.line));
        }
        rows.push(Row::new(record, dialect));
    }
    if rows.is_empty() {
        refuse!("there is no data in it; check that it was saved or exported whole");
    }
    let first_rows = FirstRows::new(rows, dialect, is_sheet, options, schema);
    let preamble = first_rows.preamble(head, options.header).map_err(|error| error.below(lines))?;
    notes.extend((preamble.skipped > 0).then_some(Note::LinesSkipped { lines: preamble.skipped }));

    let has_header = preamble.header.is_some();
    let mut headings = preamble.header.unwrap_or_default();
    headings.resize(first_rows.width, String::new());
    let layout = Layout {
        dialect,
        style,
        has_header,
        columns: name_columns(headings),
        is_sheet,
        starts_with_words: !first_rows.holds_numbers(0),
        sample: first_rows.into_cells(preamble.first_row),
        declared: Vec::new(),
    };
    if options.decimal.is_none() {
        require_no_typed_pairs(&layout)?;
    }
    text.consume(preamble.end);
    Ok(layout)
}

/// Refuses rows such as `0,1 yes`, which are as likely two features as one with a decimal comma.
fn require_no_typed_pairs(layout: &Layout) -> Result<()> {
    let is_spaced = matches!(layout.dialect.delimiter, Delimiter::Spaces | Delimiter::Byte(b'\t'));
    let is_pair = |cell: &str| cell.contains(',') && any_reading(cell).is_some();
    if let (true, 2, Some(first)) = (is_spaced, layout.columns.len(), layout.sampled(0).next())
        && layout.sampled(0).all(is_pair)
    {
        refuse!(
            "{} may be one number or two; pass --decimal comma if it is one, \
             or else put the same delimiter before the label",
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
    text.consume(stated.map_or(0, |(_, end)| end));
    Ok(stated.map(|(delimiter, _)| delimiter))
}
