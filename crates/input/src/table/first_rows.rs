//! The first rows of delimited text, and what they show about each other.

use foldhash::HashSet;
use itertools::Itertools;

use super::delimiter::usual_width;
use super::headings::is_label_name;
use crate::text::{Record, any_reading};
use crate::vocabulary::{is_missing, key};
use crate::{Delimiter, ReadOptions, Schema};

pub(super) struct Row<'a> {
    pub record: Record<'a>,
    pub cells: Vec<String>,
}

impl<'a> Row<'a> {
    /// The words among `na` become `?`.
    pub fn new(record: Record<'a>, delimiter: Delimiter, na: &[String]) -> Self {
        let is_na = |cell: &str| {
            na.iter().any(|it| it.eq_ignore_ascii_case(cell) && any_reading(it).is_none())
        };
        let cells = delimiter.cells(record.text).map(|cell| cell.text());
        Self { record, cells: cells.map(|it| if is_na(&it) { "?".into() } else { it }).collect() }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.filled().filter_map(any_reading)
    }

    /// Its width without the empty cells at its end.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// How far it counts up, if it is like the headings that pandas gives to columns without
    /// names: `0,1,2,3`, or `0,1,2,0` where two tables were joined. Otherwise 0.
    pub fn counts_to(&self) -> usize {
        let cells = self.cells.iter().skip_while(|cell| cell.is_empty()).collect_vec();
        let numbers: Vec<usize> = cells.iter().map_while(|cell| cell.parse().ok()).collect();
        let counts = numbers.first().is_some_and(|&first| first <= 1)
            && numbers.windows(2).all(|it| it[1] == 0 || it[1] - 1 == it[0]);
        // The label alone may have a name.
        let is_whole_row = numbers.len() + 1 >= cells.len();
        numbers.into_iter().max().filter(|_| counts && is_whole_row).unwrap_or(0)
    }
}

/// Titles and a header may be among them, so the lower half tells what each column holds.
pub(super) struct FirstRows<'a> {
    pub rows: Vec<Row<'a>>,
    pub delimiter: Delimiter,
    pub is_sheet: bool,
    pub width: usize,
    pub numeric: Vec<bool>,
    /// How many columns have any values.
    in_use: usize,
    /// The keys of the headings that the options or a model name.
    expected: HashSet<String>,
    /// The keys of a model's categories and classes.
    pub words: HashSet<String>,
}

impl<'a> FirstRows<'a> {
    pub fn new(
        rows: Vec<Row<'a>>,
        delimiter: Delimiter,
        is_sheet: bool,
        options: &ReadOptions,
        schema: Option<&Schema>,
    ) -> Self {
        let usual = usual_width(rows.iter().map(|row| row.cells.len()));
        let regular = rows.iter().filter(|row| is_sheet || row.cells.len() == usual);
        let width = regular.map(Row::extent).max().unwrap_or(1);
        let asked = options.label.iter().chain(&options.features).chain(&options.ignore);
        let named = asked.map(String::as_str).chain(schema.into_iter().flat_map(Schema::headings));
        let expected = named.filter(|name| any_reading(name).is_none()).map(key).collect();
        let words = schema.into_iter().flat_map(Schema::words).map(|word| key(word)).collect();
        let (numeric, in_use) = Default::default();
        let first = Self { rows, delimiter, is_sheet, width, numeric, in_use, expected, words };

        let fitting = first.fitting().collect_vec();
        let values = |column| fitting[fitting.len() / 2..].iter().map(move |row| row.cell(column));
        let is_mostly_numbers = |column| {
            let given = values(column).filter(|cell| !is_missing(cell)).take(15);
            given.map(|cell| if any_reading(cell).is_some() { 1 } else { -1 }).sum::<i32>() > 0
        };
        let numeric = (0..width).map(is_mostly_numbers).collect();
        let in_use = (0..width).filter(|&at| values(at).any(|cell| !cell.is_empty())).count();
        Self { numeric, in_use, ..first }
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        self.numeric.get(column) == Some(&true)
    }

    /// Whether the first column is mostly numbers that are not whole, and so is no rows' names.
    pub fn starts_with_fractions(&self) -> bool {
        let numbers = self.rows.iter().filter_map(|row| any_reading(row.cell(0)));
        numbers.filter(|number| number.fract() != 0.0).count() * 2 >= self.rows.len() - 1
    }

    /// Whether a row has the table's width.
    pub fn fits(&self, row: &Row) -> bool {
        row.extent() <= self.width && (self.is_sheet || self.width <= row.cells.len())
    }

    fn fitting(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| self.fits(row))
    }

    /// Whether it also has enough in it to be the header or data, as a title has not.
    pub fn is_full(&self, row: &Row) -> bool {
        let filled = row.filled().count();
        // The columns of an index have no headings.
        let indent = row.cells.iter().take_while(|it| it.is_empty()).count();
        self.fits(row)
            && (filled * 2 > self.in_use || (filled > 1 && indent + filled == self.width))
    }

    /// Whether a row of words is one cell short, above rows whose first cells could be their names.
    pub fn is_one_short(&self, row: &Row) -> bool {
        !self.is_sheet
            && row.cells.len() + 1 == self.width
            && row.numbers().next().is_none()
            && self.fitting().map(|row| row.cell(0)).all_unique()
    }

    /// Whether this is surely a header as R writes it, with no cell above the rows' names.
    pub fn lacks_corner(&self, row: &Row) -> bool {
        let names = || self.fitting().map(|row| row.cell(0));
        let are_quoted = || self.rows.iter().all(|row| row.record.text.starts_with(b"\""));
        let count_rows = || names().zip(1..).all(|(name, at)| name.parse() == Ok(at));
        // Otherwise it might be the label's heading that is lacking, or the row might be a title.
        let names_label =
            matches!(&row.cells[..], [_, .., last] if last.len() > 1 && is_label_name(last));
        self.is_one_short(row)
            && (are_quoted()
                || (names_label && !self.starts_with_fractions())
                || (names().count() >= 10 && (count_rows() || !self.holds_numbers(0))))
    }

    pub fn is_known_heading(&self, name: &str) -> bool {
        is_label_name(name) || self.expected.contains(&key(name))
    }

    /// Whether a row's cell comes again in its column from row `below` on, or is a model's word.
    pub fn recurs(&self, row: &Row, column: usize, below: usize) -> bool {
        let cell = row.cell(column);
        self.rows[below..].iter().any(|lower| lower.cell(column) == cell)
            || self.words.contains(&key(cell))
    }

    /// How many of a row's words do so.
    pub fn recurring(&self, row: &Row, below: usize) -> usize {
        let words = (0..self.width).filter(|&at| !self.numeric[at] && !is_missing(row.cell(at)));
        words.filter(|&column| self.recurs(row, column, below)).count()
    }
}
