//! Telling titles, the header and the data apart. A row is judged against those from `below` on.

use itertools::Itertools;
use rosenblatt_text::refuse;

use super::first_rows::{FirstRows, Row};
use crate::text::{Comment, Record, Records, any_reading, comment};
use crate::vocabulary::is_missing;
use crate::{Delimiter, Result};

/// From this many rows on, a first row with a class of its own is asked about, not taken for a header.
pub(crate) const ROWS_TO_ASK: usize = 20;

/// What stands above the data.
#[derive(Default)]
pub(super) struct Preamble {
    /// Its line, and its names.
    pub header: Option<(usize, Vec<String>)>,
    /// The first data row's place among the first rows.
    pub first_row: usize,
    /// The length of it all in bytes.
    pub end: usize,
}

/// Finds the header and the first row of data. `stated` says whether there is a header.
pub(super) fn preamble(table: &FirstRows, head: &[u8], stated: Option<bool>) -> Result<Preamble> {
    let rows = &table.rows;
    let (header, first_row) = match stated {
        Some(false) => return Ok(Preamble::default()),
        Some(true) => {
            let at = rows.iter().position(|row| table.is_full(row) || table.is_one_short(row));
            (at.or(Some(0)), at.unwrap_or(0) + 1)
        }
        None => header_and_first_row(table),
    };
    let above = rows[..first_row].last();
    let header = match header.map(|at| &rows[at]) {
        Some(row) => {
            let corner = table.is_one_short(row).then(String::new);
            Some((row.record, corner.into_iter().chain(row.cells.clone()).collect()))
        }
        None => commented_header(table, head, first_row).or_else(|| aligned_header(table, above?)),
    };
    if let (None, Some(row)) = (&header, above) {
        require_title(table, row).map_err(|error| error.at_line(row.record.line))?;
    }
    if let (None, Some(row)) = (&header, rows.get(first_row)) {
        require_data(table, row, first_row + 1).map_err(|error| error.at_line(row.record.line))?;
    }
    let end = above.map_or(0, |row| row.record.end).max(header.as_ref().map_or(0, |it| it.0.end));
    Ok(Preamble { header: header.map(|(record, names)| (record.line, names)), first_row, end })
}

fn header_and_first_row(table: &FirstRows) -> (Option<usize>, usize) {
    let rows = &table.rows;
    let is_data = |at: usize| table.is_full(&rows[at]) && !is_header(table, &rows[at], at + 1);
    let surely_data = (0..rows.len()).find(|&at| is_data(at)).unwrap_or(rows.len());
    // The header has more different names than a row of units, or of the columns' groups.
    let merit = |&at: &usize| {
        let names = rows[at].filled().unique().filter(|name| !name.starts_with(['(', '[', '-']));
        (rows[at].filled().any(|name| table.is_known_heading(name)), names.count(), usize::MAX - at)
    };
    let header = (0..surely_data)
        .filter(|&at| table.is_full(&rows[at]) || table.lacks_corner(&rows[at]))
        .max_by_key(merit);
    // A faulty row of data must reach the parser, and not be passed over as a title.
    let may_be_data = |&at: &usize| {
        let (row, numbers) = (&rows[at], rows[at].numbers().count());
        let numeric = match header {
            Some(_) => numbers > 0,
            None => numbers * 2 > row.filled().count() || any_reading(row.cell(0)).is_some(),
        };
        numeric || table.recurring(row, at + 1) > 0 || row.filled().all(is_missing)
    };
    let first_row = (header.map_or(0, |at| at + 1)..surely_data).find(may_be_data);
    (header, first_row.unwrap_or(surely_data))
}

fn is_header(table: &FirstRows, row: &Row, below: usize) -> bool {
    let numbers = row.numbers().collect_vec();
    let is_word = |at| !is_missing(row.cell(at)) && any_reading(row.cell(at)).is_none();
    let words_over_numbers =
        (0..table.width).filter(|&at| table.numeric[at] && is_word(at)).count();
    let has_known_heading = row.cells.iter().enumerate().any(|(at, cell)| {
        // A lone `y` beside numbers is more likely to mean yes.
        (numbers.is_empty() || cell.len() > 1 || table.holds_numbers(at))
            && is_word(at)
            && table.is_known_heading(cell)
            && !table.recurs(row, at, below)
    });
    let is_first = !table.rows[..below.saturating_sub(1)].iter().any(|row| table.is_full(row));
    if numbers.is_empty() {
        let recurring = table.recurring(row, below);
        return words_over_numbers > recurring
            || (has_known_heading && (is_first || recurring == 0))
            || (is_first && heads_words(table, row, below));
    }
    let are_years = numbers.len() >= 3 && numbers.windows(2).all(|it| it[1] == it[0] + 1.0);
    let heads_years = are_years && words_over_numbers > 0;
    is_first && (has_known_heading || heads_years || is_numbered_header(table, row, below))
}

/// In a table of nothing but words, the header is a row whose words do not come again.
fn heads_words(table: &FirstRows, row: &Row, below: usize) -> bool {
    let (lower, last) = (&table.rows[below..], table.width - 1);
    let classes = lower.iter().map(|row| row.cell(last)).unique().count();
    let classes_repeat = classes >= 2 && (classes * 2..ROWS_TO_ASK).contains(&lower.len());
    !table.numeric.contains(&true)
        && !table.recurs(row, last, below)
        && ((lower.len() >= 2 && table.recurring(row, below) == 0)
            || (classes_repeat && table.words.is_empty()))
}

/// Whether a row counts up, unlike those below it. The less far it counts, the more must show.
fn is_numbered_header(table: &FirstRows, row: &Row, below: usize) -> bool {
    let (lower, highest, last) = (&table.rows[below..], row.counts_to(), table.width - 1);
    if highest == 0 || lower.len() < 2 || lower.iter().any(|row| row.counts_to() >= highest) {
        return false;
    }
    // A program writes the decimal mark in every row of a column, or in none.
    let has_marks = |&at: &usize| {
        lower.iter().all(|row| row.cell(at).contains(['.', ',']) || is_missing(row.cell(at)))
    };
    let marked = (0..table.width).filter(|&at| table.numeric[at]).filter(has_marks).count();
    let has_index = row.cell(0).is_empty() && lower.iter().all(|row| !row.cell(0).is_empty());
    let (starts_at_0, is_long) = (row.cell(0) == "0", lower.len() >= 8);
    match highest {
        _ if has_index || highest >= 5 => true,
        _ if any_reading(row.cell(last)).is_none() => false,
        1 => starts_at_0 && marked >= 2 && is_long,
        _ => (starts_at_0 && marked > 0) || (is_long && !table.recurs(row, last, below)),
    }
}

/// A comment right above the data, such as NumPy's `# x,y,class`, and the names in it.
fn commented_header<'a>(
    table: &FirstRows,
    head: &'a [u8],
    first_row: usize,
) -> Option<(Record<'a>, Vec<String>)> {
    let above = Records::lines(head).take(table.rows.get(first_row)?.record.line - 1);
    let line = above.filter(|line| !table.delimiter.is_blank(line.text)).last()?;
    if comment(line.text) == Comment::No {
        return None;
    }
    // The mark is part of the name in `#,x,y` and `% fat,x,y`.
    let whole = Row::new(line, table.delimiter, &[]);
    let text = line.text.trim_ascii_start().strip_prefix(b"#").unwrap_or(line.text);
    let bare = Row::new(Record { text, ..line }, table.delimiter, &[]);
    let row = if whole.cell(0) == "#" && table.fits(&whole) { whole } else { bare };
    let is_prose = table.delimiter == Delimiter::Spaces
        && ![0, table.width - 1].iter().any(|&at| table.is_known_heading(row.cell(at)));
    let is_names = table.is_full(&row) && row.numbers().next().is_none() && !is_prose;
    (is_names && is_header(table, &row, first_row)).then_some((line, row.cells))
}

/// Names with single spaces inside them, set apart by wider gaps.
fn aligned_header<'a>(table: &FirstRows, row: &Row<'a>) -> Option<(Record<'a>, Vec<String>)> {
    let text = String::from_utf8_lossy(row.record.text).replace('\t', "  ");
    let names =
        text.split("  ").map(str::trim).filter(|it| !it.is_empty()).map_into().collect_vec();
    (table.delimiter == Delimiter::Spaces && names.len() == table.width)
        .then_some((row.record, names))
}

/// Refuses to pass over a line that looks like a header of the wrong width.
fn require_title(table: &FirstRows, row: &Row) -> Result<()> {
    let (names, width, line) = (row.filled().count(), table.width, row.record.line);
    let is_spaced = table.delimiter == Delimiter::Spaces;
    let may_name_rows = table.rows.len() > 10 && !table.starts_with_fractions();
    if table.is_one_short(row) && names >= 2 && (names >= 3 || !is_spaced || may_name_rows) {
        refuse!(
            "the line has one name less than the table has columns; pass --header yes if the \
             rows start with their names, --skip {line} if it is a title, or add the missing name",
            "这一行的列名比表格的列数少一个；如果各行以行名开头，请用 --header yes；\
             如果它是标题，请用 --skip {line}；否则请补上缺少的列名"
        );
    }
    let has_known = names >= 2 && row.filled().any(|name| table.is_known_heading(name));
    if !table.fits(row) && (has_known || (names >= 3 && !is_spaced)) {
        refuse!(
            "the header has {names} names, but the table has {width} columns; correct it, put \
             quotes around names with spaces, or pass over it with --skip",
            "表头有 {names} 个列名，而表格有 {width} 列；请改正，给含空格的列名加上引号，或用 \
             --skip 跳过这一行"
        );
    }
    Ok(())
}

/// Refuses a first row that may be something else than data.
fn require_data(table: &FirstRows, row: &Row, below: usize) -> Result<()> {
    let (found, width, line) = (row.cells.len(), table.width, row.record.line);
    if found < width && !table.is_sheet {
        refuse!(
            "the line has {found} values, but the table has {width} columns; correct it, or pass \
             over it with --skip {line} if it is no sample",
            "这一行有 {found} 个值，而表格有 {width} 列；请改正；如果它不是样本，可用 --skip \
             {line} 跳过"
        );
    }
    let counts = row.cell(0) == "0" && row.counts_to() >= 2 && row.numbers().count() == width;
    let lower = &table.rows[below..];
    if counts && lower.len() >= 8 && lower.iter().all(|row| row.counts_to() < 2) {
        refuse!(
            "the line counts from 0, so it may be a header; say which with --header yes or \
             --header no",
            "这一行是从 0 开始的连续整数，可能是表头；请用 --header yes 或 --header no 指明"
        );
    }
    Ok(())
}
