//! The layout of delimited text, from its first lines.

use super::delimiter;
use super::header::{Row, Survey};
use super::layout::{Layout, name_columns, too_wide};
use crate::error::{quoted, refuse};
use crate::limits::COLUMNS;
use crate::text::Text;
use crate::text::cells::Dialect;
use crate::text::number::{Marks, any_reading};
use crate::text::records::Records;
use crate::{DecimalMark, Delimiter, Note, ReadOptions, Result, Schema};

/// Works out the layout, and consumes what stands above the data.
pub(crate) fn layout(
    text: &mut Text,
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
    let marks = match options.decimal {
        Some(mark) => Marks::Known(mark),
        // A sheet's own numbers say nothing of how those typed as text are meant.
        None if is_sheet => Marks::Unknown,
        None => delimiter::marks(head, dialect),
    };
    if marks == Marks::Known(DecimalMark::Comma) && options.decimal.is_none() {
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
    let survey = Survey::new(rows, dialect, is_sheet, options, schema);
    let top = survey.top(head, options.header).map_err(|error| error.below(lines))?;
    notes.extend((top.skipped > 0).then_some(Note::LinesSkipped { lines: top.skipped }));

    let layout = Layout {
        dialect,
        marks,
        has_header: top.header.is_some(),
        columns: name_columns(
            top.header
                .into_iter()
                .flatten()
                .chain(std::iter::repeat(String::new()))
                .take(survey.width),
        ),
        is_sheet,
        starts_with_words: !survey.holds_numbers(0),
        sample: survey.into_cells(top.first_row),
        declared: Vec::new(),
    };
    if options.decimal.is_none() {
        require_no_typed_pairs(&layout)?;
    }
    text.consume(top.end);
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
fn stated_delimiter(text: &mut Text) -> Result<Option<Delimiter>> {
    let stated = Records::lines(text.head()?).next().and_then(|line| {
        let line_text = str::from_utf8(line.text).ok()?.trim_matches('"');
        Some((line_text.strip_prefix("sep=")?.parse().ok()?, line.end))
    });
    text.consume(stated.map_or(0, |(_, end)| end));
    Ok(stated.map(|(delimiter, _)| delimiter))
}
