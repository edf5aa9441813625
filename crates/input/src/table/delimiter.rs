//! Telling the delimiter and the decimal mark from the start of a table.

use itertools::Itertools;

use crate::limits::COLUMNS;
use crate::text::{Cell, Comment, DecimalStyle, Record, any_reading, comment, readings};
use crate::{DecimalMark, Delimiter};

/// In order of preference, where two read a table equally well.
const CANDIDATES: [Delimiter; 6] = [
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b','),
    Delimiter::Byte(b'|'),
    Delimiter::FullWidth,
    Delimiter::Spaces,
];
/// The size of the sample.
const FEWEST_ROWS: usize = 4;
const MOST_ROWS: usize = 200;
const MOST_BYTES: usize = 1 << 20;
/// Wide rows say no more than narrow ones, so only this many of their cells are judged.
const JUDGED_CELLS: usize = 32;

/// The first records that hold data, a header or a title.
pub(super) fn sample(head: &[u8], delimiter: Delimiter) -> Vec<Record<'_>> {
    let records = || delimiter.records(head).filter(move |record| !delimiter.is_blank(record.text));
    let first = |kinds: &[Comment]| -> Vec<_> {
        let mut bytes = 0;
        let has_room = |(at, record): &(usize, Record)| {
            bytes += record.text.len();
            *at < FEWEST_ROWS || (*at < MOST_ROWS && bytes < MOST_BYTES)
        };
        let records = records().filter(|record| kinds.contains(&comment(record.text)));
        records.enumerate().take_while(has_room).map(|(_, record)| record).collect()
    };
    // When little else is there, lines like `#1,…` are the data.
    Some(first(&[Comment::No]))
        .filter(|plain| plain.len() > 1)
        .unwrap_or_else(|| first(&[Comment::No, Comment::Perhaps]))
}

/// The commonest width above 1, the larger of a tie; or 1, if at most a quarter have it.
pub(super) fn usual_width(widths: impl Iterator<Item = usize> + Clone) -> usize {
    let counts = widths.clone().filter(|&width| width > 1).counts();
    let commonest = counts.into_iter().map(|(width, count)| (count, width)).max();
    commonest.filter(|&(count, _)| count * 4 > widths.count()).map_or(1, |(_, width)| width)
}

/// The delimiter that gives the most rows of one width with the most sensible cells.
pub(super) fn guess(head: &[u8], mark: Option<DecimalMark>) -> Delimiter {
    let mut best = (CANDIDATES[0], 0.0);
    for delimiter in CANDIDATES {
        let splits_at_commas = matches!(delimiter, Delimiter::Byte(b',') | Delimiter::FullWidth);
        if splits_at_commas && mark == Some(DecimalMark::Comma) && !head.contains(&b'"') {
            continue;
        }
        let score = score(head, delimiter);
        if score > best.1 {
            best = (delimiter, score);
        }
        if score == 1.0 {
            break;
        }
    }
    best.0
}

/// From 0 to 1, for rows that all have one width and only sensible cells.
fn score(head: &[u8], delimiter: Delimiter) -> f64 {
    let records = sample(head, delimiter);
    let width_of = |record: &Record| delimiter.cells(record.text).take(COLUMNS + 1).count();
    let widths: Vec<_> = records.iter().map(width_of).collect();
    let width = usual_width(widths.iter().copied());
    if width == 1 {
        return 0.0;
    }
    let judged = width.min(JUDGED_CELLS);
    let rows = records.iter().zip(&widths).filter(|&(_, &found)| found == width);
    let cells = rows.flat_map(|(record, _)| delimiter.cells(record.text).take(judged));
    // Even odd cells count for something, so that a table of them gets a message about them.
    let points: usize = cells.map(|cell| if is_sensible(&cell) { 8 } else { 1 }).sum();
    points as f64 / (8 * judged * records.len()) as f64
}

/// Whether a cell looks like one value, and not like several that were left joined.
fn is_sensible(cell: &Cell) -> bool {
    if cell.quoted {
        return !cell.broken;
    }
    let text = cell.text();
    let is_number = |text: &str| any_reading(text).is_some();
    if is_number(&text) {
        return !text.ends_with(',') && !text.starts_with(',');
    }
    let joins_numbers = text.split_whitespace().skip(1).filter(|part| is_number(part)).count() > 1
        || text.split_whitespace().next().is_some_and(is_number);
    !joins_numbers && !text.contains([',', ';', '\t', '|', '，', '；'])
}

/// The mark that most numbers prove, in any column: 0,5 and 1.234,5 do, 1,234 does not.
pub(super) fn decimal_style(head: &[u8], delimiter: Delimiter) -> DecimalStyle {
    const ENOUGH: usize = 1000;
    let (mut points, mut commas) = (0, 0);
    let records = delimiter.records(head);
    let records = records.filter(|record| comment(record.text) != Comment::Surely);
    let cells = records.flat_map(|record| delimiter.cells(record.text));
    for cell in cells.filter(|cell| cell.bytes.iter().any(|byte| b".,".contains(byte))) {
        match readings(&cell.text()) {
            (Some(_), None) => points += 1,
            (None, Some(_)) => commas += 1,
            _ => {}
        }
        if points + commas == ENOUGH {
            break;
        }
    }
    match (points, commas) {
        // Semicolons are what spreadsheets write where the comma is decimal.
        (0, 0) if delimiter == Delimiter::Byte(b';') => DecimalStyle::Unknown,
        (0, 0) => DecimalStyle::Usual,
        (0, _) => DecimalStyle::Known(DecimalMark::Comma),
        (_, 0) => DecimalStyle::Known(DecimalMark::Point),
        // With both in use, neither may be taken to group thousands.
        _ => DecimalStyle::Unknown,
    }
}
