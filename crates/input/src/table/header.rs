//! Telling titles, the header and the data apart.

use foldhash::HashSet;
use rosenblatt_text::message;

use super::contents::ROWS_TO_ASK;
use super::delimiter::usual_width;
use super::label::is_label_name;
use crate::text::cells::Dialect;
use crate::text::number::any_reading;
use crate::text::records::{Comment, Record, Records, comment};
use crate::vocabulary::{is_missing, key};
use crate::{Delimiter, Error, ReadOptions, Result, Schema};

pub(super) struct Row<'a> {
    record: Record<'a>,
    cells: Vec<String>,
}

impl<'a> Row<'a> {
    pub fn new(record: Record<'a>, dialect: Dialect) -> Self {
        Self { record, cells: dialect.cells(record.text).map(|cell| cell.text()).collect() }
    }

    /// With a usual spelling in place of those that `--na` gives.
    pub fn with_missing(mut self, na: &[String]) -> Self {
        let is_word = |text: &&String| any_reading(text).is_none();
        let is_na =
            |cell: &&mut String| na.iter().filter(is_word).any(|it| it.eq_ignore_ascii_case(cell));
        self.cells.iter_mut().filter(is_na).for_each(|cell| *cell = "?".into());
        self
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Its width without the empty cells at its end.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.filled().filter_map(any_reading)
    }
}

/// What stands above the data.
#[derive(Default)]
pub(super) struct Preamble {
    /// Its line, and its names.
    pub header: Option<(usize, Vec<String>)>,
    /// The first data row's place in the sample.
    pub first_row: usize,
    /// The length of it all in bytes.
    pub end: usize,
}

/// The first rows of a table, and what its lower rows say that each column holds.
pub(super) struct FirstRows<'a> {
    rows: Vec<Row<'a>>,
    dialect: Dialect,
    is_sheet: bool,
    pub width: usize,
    numeric: Vec<bool>,
    /// How many columns have any values.
    in_use: usize,
    /// The keys of the headings that the options or a model lead us to expect.
    expected: HashSet<String>,
    /// The keys of a model's categories and classes.
    words: HashSet<String>,
}

impl<'a> FirstRows<'a> {
    pub fn new(
        rows: Vec<Row<'a>>,
        dialect: Dialect,
        is_sheet: bool,
        options: &ReadOptions,
        schema: Option<&Schema>,
    ) -> Self {
        let usual = usual_width(rows.iter().map(|row| row.cells.len()));
        let regular = rows.iter().filter(|row| is_sheet || row.cells.len() == usual);
        let width = regular.map(Row::extent).max().unwrap_or(1);
        let asked = options.label.iter().chain(&options.features).chain(&options.ignore);
        let expected =
            asked.map(String::as_str).chain(schema.into_iter().flat_map(Schema::headings));
        let expected = expected.filter(|name| any_reading(name).is_none());
        let expected = expected.map(|name| key(name, false)).collect();
        let words =
            schema.into_iter().flat_map(Schema::words).map(|word| key(word, false)).collect();
        let (numeric, in_use) = Default::default();
        let mut first = Self { rows, dialect, is_sheet, width, numeric, in_use, expected, words };

        let fitting: Vec<_> = first.rows.iter().filter(|row| first.fits(row)).collect();
        let lower = &fitting[fitting.len() / 2..];
        let values = |column| lower.iter().map(move |row| row.cell(column));
        let balance = |column| -> isize {
            let values = values(column).filter(|cell| !is_missing(cell)).take(15);
            values.map(|cell| if any_reading(cell).is_some() { 1 } else { -1 }).sum()
        };
        let numeric = (0..width).map(|column| balance(column) > 0).collect();
        first.in_use = (0..width).filter(|&at| values(at).any(|cell| !cell.is_empty())).count();
        first.numeric = numeric;
        first
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        self.numeric.get(column) == Some(&true)
    }

    pub fn into_cells(self, first_row: usize) -> Vec<Vec<String>> {
        self.rows.into_iter().skip(first_row).map(|row| row.cells).collect()
    }

    /// Finds the header and the first row of data. `stated` says whether there is a header.
    pub fn preamble(&self, head: &[u8], stated: Option<bool>) -> Result<Preamble> {
        let (header, first_row) = match stated {
            Some(false) => return Ok(Preamble::default()),
            Some(true) => {
                let is_header = |row| self.is_full(row) || self.is_one_short(row);
                let at = self.rows.iter().position(is_header).unwrap_or(0);
                (Some(at), at + 1)
            }
            None => self.divide(),
        };
        let end = first_row.checked_sub(1).map_or(0, |above| self.rows[above].record.end);
        if let Some(row) = header.map(|at| &self.rows[at]) {
            let corner = self.is_one_short(row).then(String::new);
            let names = corner.into_iter().chain(row.cells.iter().cloned()).collect();
            return Ok(Preamble { header: Some((row.record.line, names)), first_row, end });
        }
        if let Some((line, names)) = self.commented_header(head, first_row) {
            return Ok(Preamble {
                header: Some((line.line, names)),
                first_row,
                end: line.end.max(end),
            });
        }
        if let Some(above) = self.rows[..first_row].last() {
            if let Some(names) = self.aligned_header(above) {
                return Ok(Preamble { header: Some((above.record.line, names)), first_row, end });
            }
            self.require_title(above)?;
        }
        if let Some(row) = self.rows.get(first_row) {
            self.require_data(row, first_row + 1)?;
        }
        Ok(Preamble { header: None, first_row, end })
    }

    fn divide(&self) -> (Option<usize>, usize) {
        let rows = &self.rows;
        let is_data = |at: usize| self.is_full(&rows[at]) && !self.is_header(&rows[at], at + 1);
        let surely_data = (0..rows.len()).find(|&at| is_data(at)).unwrap_or(rows.len());
        // Of several rows of words, units are short and group names repeat.
        let merit = |&at: &usize| {
            let names: HashSet<_> = rows[at].filled().collect();
            let units = names.iter().filter(|name| name.starts_with(['(', '[', '-'])).count();
            (names.iter().any(|name| self.is_known(name)), names.len() - units, usize::MAX - at)
        };

        let header = (0..surely_data)
            .filter(|&at| self.is_full(&rows[at]) || self.lacks_corner(&rows[at]))
            .max_by_key(merit);
        // A faulty row of data must reach the parser, and not be passed over as a title.
        let may_be_data = |&at: &usize| {
            let (row, numbers) = (&rows[at], rows[at].numbers().count());
            let numeric = match header {
                Some(_) => numbers > 0,
                None => numbers * 2 > row.filled().count() || any_reading(row.cell(0)).is_some(),
            };
            numeric || self.recurring(row, at + 1) > 0 || row.filled().all(is_missing)
        };
        let first_row = (header.map_or(0, |at| at + 1)..surely_data).find(may_be_data);
        (header, first_row.unwrap_or(surely_data))
    }

    fn fits(&self, row: &Row) -> bool {
        row.extent() <= self.width && (self.is_sheet || self.width <= row.cells.len())
    }

    fn is_full(&self, row: &Row) -> bool {
        // The columns of an index have no headings.
        let (filled, indent) =
            (row.filled().count(), row.cells.iter().take_while(|it| it.is_empty()).count());
        self.fits(row)
            && (filled * 2 > self.in_use || (filled > 1 && indent + filled == self.width))
    }

    /// Whether a row of words is one cell short, above rows whose first cells could be their names.
    fn is_one_short(&self, row: &Row) -> bool {
        let mut seen = HashSet::default();
        !self.is_sheet
            && row.cells.len() + 1 == self.width
            && row.numbers().next().is_none()
            && self.rows.iter().filter(|row| self.fits(row)).all(|row| seen.insert(row.cell(0)))
    }

    /// Whether this is surely a header as R writes it, with no cell above the rows' names.
    fn lacks_corner(&self, row: &Row) -> bool {
        let names = || self.rows.iter().filter(|row| self.fits(row)).map(|row| row.cell(0));
        let are_quoted = || self.rows.iter().all(|row| row.record.text.starts_with(b"\""));
        let count_rows = || names().zip(1..).all(|(name, at)| name.parse() == Ok(at));
        // Otherwise it might be the label's heading that is lacking, or the row might be a title.
        let names_label = row.cells.len() > 1
            && row.cells.last().is_some_and(|it| it.len() > 1 && is_label_name(it));
        self.is_one_short(row)
            && (are_quoted()
                || (names_label && !self.holds_fractions(0))
                || (names().count() >= 10 && (count_rows() || !self.holds_numbers(0))))
    }

    /// Whether most of a column's cells are numbers that are not whole.
    fn holds_fractions(&self, column: usize) -> bool {
        let numbers = self.rows.iter().filter_map(|row| any_reading(row.cell(column)));
        numbers.filter(|number| number.fract() != 0.0).count() * 2 >= self.rows.len() - 1
    }

    fn is_known(&self, name: &str) -> bool {
        is_label_name(name) || self.expected.contains(&key(name, false))
    }

    fn recurs(&self, row: &Row, column: usize, below: usize) -> bool {
        let cell = row.cell(column);
        self.rows[below..].iter().any(|lower| lower.cell(column) == cell)
            || self.words.contains(&key(cell, false))
    }

    /// How many of a row's words come again in their columns, from row `below` on.
    fn recurring(&self, row: &Row, below: usize) -> usize {
        let words = (0..self.width).filter(|&at| !self.numeric[at] && !is_missing(row.cell(at)));
        words.filter(|&column| self.recurs(row, column, below)).count()
    }

    fn is_header(&self, row: &Row, below: usize) -> bool {
        let numbers: Vec<_> = row.numbers().collect();
        let is_word = |cell: &str| !is_missing(cell) && any_reading(cell).is_none();
        let words_over_numbers =
            (0..self.width).filter(|&at| self.numeric[at] && is_word(row.cell(at))).count();
        // A lone `y` beside numbers is more likely to mean yes.
        let is_named = (0..row.cells.len()).any(|at| {
            let cell = row.cell(at);
            (numbers.is_empty() || cell.len() > 1 || self.holds_numbers(at))
                && is_word(cell)
                && self.is_known(cell)
                && !self.recurs(row, at, below)
        });
        let is_first = !self.rows[..below.saturating_sub(1)].iter().any(|row| self.is_full(row));
        if numbers.is_empty() {
            let recurring = self.recurring(row, below);
            return words_over_numbers > recurring
                || (is_named && (is_first || recurring == 0))
                || (is_first && self.heads_words(row, below));
        }
        let are_years = numbers.len() >= 3 && numbers.windows(2).all(|it| it[1] == it[0] + 1.0);
        is_first
            && (is_named
                || (are_years && words_over_numbers > 0)
                || self.is_numbered_header(row, below))
    }

    /// How far a row counts up, if it is like the headings that pandas gives to columns without
    /// names: `0,1,2,3`, or `0,1,2,0` where two tables were joined.
    fn counts_to(row: &Row) -> usize {
        let cells: Vec<_> = row.cells.iter().skip_while(|cell| cell.is_empty()).collect();
        let numbers: Vec<usize> = cells.iter().map_while(|cell| cell.parse().ok()).collect();
        let counts = numbers.first().is_some_and(|&first| first <= 1)
            && numbers.windows(2).all(|it| it[1] == 0 || it[1] - 1 == it[0]);
        // The label alone may have a name.
        let is_whole_row = numbers.len() + 1 >= cells.len();
        numbers.into_iter().max().filter(|_| counts && is_whole_row).unwrap_or(0)
    }

    /// Whether a row that counts up is unlike the rows below it.
    fn is_numbered_header(&self, row: &Row, below: usize) -> bool {
        let (lower, highest) = (&self.rows[below..], Self::counts_to(row));
        // A program writes the decimal mark in every row of a column, or in none.
        let has_marks = |&at: &usize| {
            lower.iter().all(|row| row.cell(at).contains(['.', ',']) || is_missing(row.cell(at)))
        };
        let marked = (0..self.width).filter(|&at| self.numeric[at]).filter(has_marks).count();
        let has_index = row.cell(0).is_empty() && lower.iter().all(|row| !row.cell(0).is_empty());
        let ends_in_number = any_reading(row.cell(self.width - 1)).is_some();
        let is_no_class = || ends_in_number && !self.recurs(row, self.width - 1, below);
        match highest {
            0 => false,
            _ if lower.iter().any(|row| Self::counts_to(row) >= highest) || lower.len() < 2 => {
                false
            }
            _ if has_index || highest >= 5 => true,
            1 => lower.len() >= 8 && marked >= 2 && ends_in_number && row.cell(0) == "0",
            _ => {
                (marked > 0 && ends_in_number && row.cell(0) == "0")
                    || (lower.len() >= 8 && is_no_class())
            }
        }
    }

    /// Refuses a first row that may be something else.
    fn require_data(&self, row: &Row, below: usize) -> Result<()> {
        let (line, found, lower) = (row.record.line, row.cells.len(), &self.rows[below..]);
        let message = if found < self.width && !self.is_sheet {
            message!(
                "the line has {found} values, but the table has {} columns; correct it, or pass \
                 over it with --skip {line} if it is no sample",
                "这一行有 {found} 个值，而表格有 {} 列；请改正；如果它不是样本，可用 --skip \
                 {line} 跳过",
                self.width
            )
        } else if row.cell(0) == "0"
            && Self::counts_to(row) >= 2
            && row.numbers().count() == self.width
            && lower.len() >= 8
            && lower.iter().all(|row| Self::counts_to(row) < 2)
        {
            message!(
                "the line counts from 0, so it may be a header; say which with --header yes or \
                 --header no",
                "这一行是从 0 开始的连续整数，可能是表头；请用 --header yes 或 --header no 指明"
            )
        } else {
            return Ok(());
        };
        Err(Error::new(message).at_line(line))
    }

    /// In a table of nothing but words, the header is a row whose words do not come again.
    fn heads_words(&self, row: &Row, below: usize) -> bool {
        let (lower, last) = (&self.rows[below..], self.width - 1);
        let classes = lower.iter().map(|row| row.cell(last)).collect::<HashSet<_>>().len();
        // In a longer table a rare class is likelier, and the user is asked.
        let classes_repeat = classes >= 2 && (classes * 2..ROWS_TO_ASK).contains(&lower.len());
        !self.numeric.contains(&true)
            && !self.recurs(row, last, below)
            && ((lower.len() >= 2 && self.recurring(row, below) == 0)
                || (classes_repeat && self.words.is_empty()))
    }

    /// The names in a last comment such as NumPy's `# x,y,class`, after that line.
    fn commented_header<'h>(
        &self,
        head: &'h [u8],
        first_row: usize,
    ) -> Option<(Record<'h>, Vec<String>)> {
        let data = self.rows.get(first_row)?.record.line;
        let above = Records::lines(head).take(data - 1);
        let line = above.filter(|line| !self.dialect.is_blank(line.text)).last()?;
        if comment(line.text) == Comment::No {
            return None;
        }
        // The mark is part of the name in `#,x,y` and `% fat,x,y`.
        let whole = Row::new(line, self.dialect);
        let text = line.text.trim_ascii_start().strip_prefix(b"#").unwrap_or(line.text);
        let bare = Row::new(Record { text, ..line }, self.dialect);
        let row = if whole.cell(0) == "#" && self.fits(&whole) { whole } else { bare };
        let is_prose = self.dialect.delimiter == Delimiter::Spaces
            && ![0, self.width - 1].iter().any(|&at| self.is_known(row.cell(at)));
        let is_header = self.is_full(&row) && row.numbers().next().is_none() && !is_prose;
        (is_header && self.is_header(&row, first_row)).then_some((line, row.cells))
    }

    /// Names with single spaces inside them, set apart by wider gaps.
    fn aligned_header(&self, row: &Row) -> Option<Vec<String>> {
        let text = String::from_utf8_lossy(row.record.text).replace('\t', "  ");
        let names = text.split("  ").map(|name| name.trim().to_owned());
        let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        (self.dialect.delimiter == Delimiter::Spaces && names.len() == self.width).then_some(names)
    }

    /// Refuses to pass over a line that looks like a header of the wrong width.
    fn require_title(&self, row: &Row) -> Result<()> {
        let names = row.filled().count();
        let is_spaced = self.dialect.delimiter == Delimiter::Spaces;
        let is_long = self.rows.len() > 10 && !self.holds_fractions(0);
        if self.is_one_short(row) && names >= 2 && (names >= 3 || !is_spaced || is_long) {
            let message = message!(
                "the line has one name less than the table has columns; pass --header yes if the \
                 rows start with their names, --skip {} if it is a title, or add the missing name",
                "这一行的列名比表格的列数少一个；如果各行以行名开头，请用 --header yes；\
                 如果它是标题，请用 --skip {}；否则请补上缺少的列名",
                row.record.line
            );
            return Err(Error::new(message).at_line(row.record.line));
        }
        let many = names >= 3 && !is_spaced;
        if !self.fits(row) && (many || (names >= 2 && row.filled().any(|n| self.is_known(n)))) {
            let message = message!(
                "the header has {names} names, but the table has {} columns; correct it, put \
                 quotes around names with spaces, or pass over it with --skip",
                "表头有 {names} 个列名，而表格有 {} 列；请改正，给含空格的列名加上引号，或用 \
                 --skip 跳过这一行",
                self.width
            );
            return Err(Error::new(message).at_line(row.record.line));
        }
        Ok(())
    }
}
