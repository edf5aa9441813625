//! The layout of delimited text, from its first lines.

use super::delimiter;
use super::header::{Row, Survey};
use super::layout::{Layout, name_columns, too_wide};
use crate::error::refuse;
use crate::limits::COLUMNS;
use crate::text::Text;
use crate::text::cells::Dialect;
use crate::text::number::Marks;
use crate::text::records::Records;
use crate::{DecimalMark, Delimiter, Note, ReadOptions, Result};

/// Works out the layout, and consumes what stands above the data.
pub(crate) fn layout(
    text: &mut Text,
    is_sheet: bool,
    options: &ReadOptions,
    headings: &[&str],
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
    let asked = options.label.iter().chain(&options.features).chain(&options.ignore);
    let expected = asked.map(String::as_str).chain(headings.iter().copied());
    let survey = Survey::new(rows, dialect, is_sheet, expected);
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
    text.consume(top.end);
    Ok(layout)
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
