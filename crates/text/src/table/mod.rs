//! Tables, for a terminal, a spreadsheet, a write-up or a page.

mod cell;
pub mod escape;
mod folding;
pub mod latex;
mod writer;

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

pub use cell::Cell;
pub use writer::TableWriter;

/// How results are written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns.
    #[default]
    Text,
    /// One table, with every number in full and in a column of its own.
    Csv,
    /// With GitHub's tables.
    Markdown,
    /// A fragment for `\input`.
    Latex,
    /// A fragment of a page.
    Html,
}

/// The heading of a column.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub title: String,
    numeric: bool,
    /// What CSV has in its place: a column of vectors is spread over several. They are held as
    /// one piece of the heading, since a model may have millions of weights.
    csv_heading: String,
    csv_fields: usize,
}

impl Column {
    /// A column of words, set to the left.
    pub fn text(title: impl Into<String>) -> Self {
        let title = title.into();
        Self { csv_heading: escape::csv(&title).into(), csv_fields: 1, title, numeric: false }
    }

    /// A column of numbers, set to the right.
    pub fn number(title: impl Into<String>) -> Self {
        Self { numeric: true, ..Self::text(title) }
    }

    /// Gives the column other headings in CSV, one for each component of its vectors.
    pub fn in_csv(self, fields: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let (mut csv_heading, mut csv_fields) = (String::new(), 0);
        for field in fields {
            csv_heading
                .extend([if csv_fields == 0 { "" } else { "," }, &escape::csv(&field.into())]);
            csv_fields += 1;
        }
        Self { csv_heading, csv_fields, ..self }
    }
}

/// Headed columns of cells. See [`TableWriter`] for rows that do not fit in memory.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table of these rows.
    pub fn new(columns: Vec<Column>, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { columns, rows: rows.into_iter().collect() }
    }

    /// Takes out the column that CSV would call `field`.
    pub fn remove(&mut self, field: &str) {
        if let Some(place) = self.columns.iter().position(|column| column.csv_heading == field) {
            self.columns.remove(place);
            self.rows.iter_mut().for_each(|row| drop(row.remove(place)));
        }
    }

    /// How many columns of a terminal its text takes.
    pub fn width(&self) -> usize {
        self.render(Format::Text).lines().map(UnicodeWidthStr::width).max().unwrap_or(0)
    }

    /// Writes it out.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let mut writer = TableWriter::new(out, format, self.columns.clone());
        writer.begin(&self.rows)?;
        writer.finish()
    }

    /// What [`write`](Self::write) writes.
    pub fn render(&self, format: Format) -> String {
        in_memory(|out| self.write(out, format))
    }
}

/// What `write` writes, which must be text.
pub fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory succeeds");
    String::from_utf8(bytes).expect("only text was written")
}
