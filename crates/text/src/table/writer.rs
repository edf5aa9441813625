//! Writes a table row by row, in constant memory.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::folding::LONG_WORDS;
use super::{Cell, Column, Format, latex};

/// The rows that are held back to choose the columns' widths.
const LOOK_AHEAD: usize = 256;
/// LaTeX cannot break a `tabular`, and a page holds about this many rows.
const ROWS_ON_A_PAGE: usize = 45;

/// A table on its way out. A later row that needs more room widens its column from there on.
pub struct TableWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    columns: Vec<Column>,
    widths: Vec<usize>,
    /// The first rows, until the heading is written.
    held: Option<Vec<Vec<Cell>>>,
    environment: &'static str,
    /// Room for one line and one cell, so that a long table allocates nothing.
    line: String,
    cell: String,
}

impl<'a> TableWriter<'a> {
    /// Nothing is written until the first rows are in.
    pub fn new(out: &'a mut dyn Write, format: Format, columns: Vec<Column>) -> Self {
        let (widths, held) = (vec![0; columns.len()], Some(Vec::new()));
        let (line, cell) = Default::default();
        Self { out, format, columns, widths, held, environment: "tabular", line, cell }
    }

    /// Adds a row, with one cell for each column.
    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        // CSV has no widths to choose, and its rows may be very long.
        let enough = |held: &mut Vec<_>| held.len() == LOOK_AHEAD || self.format == Format::Csv;
        if let Some(held) = self.held.take_if(enough) {
            self.begin(&held)?;
        }
        match &mut self.held {
            Some(held) => held.push(cells.to_vec()),
            None => self.write_row(cells)?,
        }
        Ok(())
    }

    /// Ends the table.
    pub fn finish(mut self) -> io::Result<()> {
        if let Some(held) = self.held.take() {
            self.begin(&held)?;
        }
        match self.format {
            Format::Latex => writeln!(self.out, "\\hline\n\\end{{{}}}", self.environment),
            Format::Html => writeln!(self.out, "</tbody></table></div>"),
            _ => Ok(()),
        }
    }

    /// Writes the heading and the first rows.
    pub(super) fn begin(&mut self, rows: &[Vec<Cell>]) -> io::Result<()> {
        self.held = None;
        let titles = self.columns.iter().map(|column| Cell::from(&column.title)).collect_vec();
        if matches!(self.format, Format::Text | Format::Markdown) {
            rows.iter().chain([&titles]).for_each(|row| self.set_aligned(row));
        }
        if rows.len() > ROWS_ON_A_PAGE {
            self.environment = "longtable";
        }
        if self.format == Format::Latex {
            let cells = rows.iter().flatten().chain(&titles);
            self.out.write_all(latex::needs(cells.filter_map(Cell::words)).as_bytes())?;
        }
        self.write_heading(&titles)?;
        rows.iter().try_for_each(|row| self.write_row(row))
    }

    fn write_heading(&mut self, titles: &[Cell]) -> io::Result<()> {
        match self.format {
            Format::Text => {
                self.write_row(titles)?;
                let rules = self.widths.iter().map(|&width| "─".repeat(width)).join("  ");
                writeln!(self.out, "{rules}")
            }
            Format::Markdown => {
                self.write_row(titles)?;
                for (column, width) in self.columns.iter().zip(&self.widths) {
                    let end = if column.numeric { ':' } else { '-' };
                    write!(self.out, "|{}{end}", "-".repeat(width + 1))?;
                }
                writeln!(self.out, "|")
            }
            Format::Csv => {
                writeln!(self.out, "{}", self.columns.iter().map(|it| &it.csv_heading).format(","))
            }
            Format::Latex => {
                let long = self.environment == "longtable";
                let needs = if long { "% Needs \\usepackage{longtable}.\n" } else { "" };
                let sides = self.columns.iter().map(|c| if c.numeric { 'r' } else { 'l' }).join("");
                writeln!(self.out, "{needs}\\begin{{{}}}{{{sides}}}\n\\hline", self.environment)?;
                self.write_row(titles)?;
                writeln!(self.out, "\\hline{}", if long { "\n\\endhead" } else { "" })
            }
            Format::Html => {
                self.set_html(titles, "th");
                let head = &self.line;
                writeln!(self.out, r#"<div class="table"><table><thead>{head}</thead><tbody>"#)
            }
        }
    }

    fn write_row(&mut self, cells: &[Cell]) -> io::Result<()> {
        match self.format {
            Format::Text | Format::Markdown => self.set_aligned(cells),
            Format::Html => self.set_html(cells, "td"),
            Format::Csv => self.set_csv(cells),
            Format::Latex => self.set_latex(cells),
        }
        self.line.push('\n');
        self.out.write_all(self.line.as_bytes())
    }

    fn set_aligned(&mut self, cells: &[Cell]) {
        let Self { line, cell: text, format, .. } = self;
        let (before, after) = if *format == Format::Markdown { ("| ", " ") } else { ("", "  ") };
        line.clear();
        for ((cell, column), width) in cells.iter().zip(&self.columns).zip(&mut self.widths) {
            text.clear();
            cell.push(text, *format);
            let used = if text.is_ascii() { text.len() } else { text.width() };
            *width = used.max(*width);
            let spare = *width - used;
            let (left, right) = if column.numeric { (spare, 0) } else { (0, spare) };
            line.push_str(before);
            line.extend(std::iter::repeat_n(' ', left));
            line.push_str(text);
            line.extend(std::iter::repeat_n(' ', right));
            line.push_str(after);
        }
        line.push_str(before);
        line.truncate(line.trim_end().len());
    }

    fn set_csv(&mut self, cells: &[Cell]) {
        self.line.clear();
        for (cell, column) in cells.iter().zip(&self.columns) {
            cell.push_csv(&mut self.line, column.csv_fields);
            self.line.push(',');
        }
        self.line.pop();
    }

    fn set_latex(&mut self, cells: &[Cell]) {
        self.line.clear();
        for (index, cell) in cells.iter().enumerate() {
            self.line.push_str(if index == 0 { "" } else { " & " });
            cell.push(&mut self.line, Format::Latex);
        }
        self.line.push_str(" \\\\");
    }

    fn set_html(&mut self, cells: &[Cell], tag: &str) {
        self.line = "<tr>".into();
        for (cell, column) in cells.iter().zip(&self.columns) {
            let class = match cell {
                Cell::Mistake(_) => r#" class="number wrong""#,
                Cell::Vector(_) | Cell::WholeVector(_) => r#" class="vector""#,
                Cell::Digits(digits) if digits.starts_with('(') => r#" class="vector""#,
                Cell::Text(text) if text.width() > LONG_WORDS && column.numeric => {
                    r#" class="number long""#
                }
                Cell::Text(text) if text.width() > LONG_WORDS => r#" class="long""#,
                _ if column.numeric => r#" class="number""#,
                _ => "",
            };
            let title = cell.unrounded().map_or(String::new(), |all| format!(r#" title="{all}""#));
            self.line.push_str(&format!("<{tag}{class}{title}>"));
            cell.push(&mut self.line, Format::Html);
            self.line.push_str(&format!("</{tag}>"));
        }
        self.line.push_str("</tr>");
    }
}
