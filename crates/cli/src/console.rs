//! Results go to standard output, and notes to standard error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, StdoutLock, Write};

use clap::{Args, ValueEnum};
use rosenblatt_report::document::{self, Screen};
use rosenblatt_report::table::{Table, escape};
use rosenblatt_report::{Block, Format, data_notes, json};
use rosenblatt_runner::{Data, Result};
use rosenblatt_text::Lang;
use serde::Serialize;

use crate::language::tr;

/// Longer lines are hard to read, however wide the terminal.
const WIDEST_TEXT: usize = 100;
const BUFFER: usize = 1 << 16;

#[derive(Args)]
pub struct Output {
    #[arg(long, value_enum, default_value = "text", ignore_case = true, help_heading = tr("Output", "输出"))]
    #[arg(help = tr("How to write the results", "结果的格式"))]
    format: Choice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

impl Output {
    /// `None` for JSON.
    pub fn format(&self) -> Option<Format> {
        match self.format {
            Choice::Json => None,
            Choice::Text => Some(Format::Text),
            Choice::Csv => Some(Format::Csv),
            Choice::Markdown => Some(Format::Markdown),
            Choice::Latex => Some(Format::Latex),
        }
    }

    /// Tells how the data was read, if the format leaves no room for that in words.
    pub fn note_reading(&self, data: &Data, lang: Lang) {
        if matches!(self.format, Choice::Json | Choice::Csv) {
            notes(data_notes(data, lang));
        }
    }
}

pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(BUFFER, io::stdout().lock())
}

pub fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = stdout();
    forgive_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

pub fn forgive_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn print_blocks(blocks: &[Block], format: Format) -> io::Result<()> {
    print(|out| document::write(out, blocks, format, screen()))
}

pub fn print_table(table: &Table, format: Format) -> io::Result<()> {
    print(|out| table.write(out, format))
}

pub fn print_json(object: &impl Serialize) -> io::Result<()> {
    print(|out| json::write(out, object).and_then(|()| writeln!(out)))
}

/// Writes results as they are made. If that fails, whatever waits in the buffer is dropped, so
/// that a job refused at its start prints nothing.
pub fn stream<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = stdout();
    let written = write(&mut out);
    match written {
        Ok(_) => forgive_closed_pipe(out.flush())?,
        Err(_) => drop(out.into_parts()),
    }
    written
}

/// Whether results go to a file. A pipe may lead to a pager, which has the screen.
pub fn is_file() -> bool {
    std::fs::metadata("/dev/stdout").is_ok_and(|target| target.is_file())
}

pub fn terminal_width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// The columns that a paragraph may fill.
pub fn text_width() -> usize {
    terminal_width().unwrap_or(WIDEST_TEXT).min(WIDEST_TEXT)
}

fn screen() -> Option<Screen> {
    Some(Screen { width: terminal_width()?.min(WIDEST_TEXT), bold: console::colors_enabled() })
}

/// One line on standard error. If that is closed there is nobody left to tell.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", escape::words(text, Format::Text));
}

pub fn notes(notes: impl IntoIterator<Item = String>) {
    notes.into_iter().for_each(|text| note(&format!("{}{text}", tr("note: ", "说明："))));
}
