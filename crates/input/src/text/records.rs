//! Where records end: at a line end of any kind, unless a quoted cell holds it.

use memchr::{memchr, memchr2_iter, memchr3, memrchr2};

use crate::{Delimiter, Note, Result};

/// A line, or several if a quoted cell spans them.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// Without its line end.
    pub text: &'a [u8],
    /// The line that it starts on, from 1.
    pub line: usize,
    /// How many more lines a quoted cell takes it over.
    pub joined: usize,
    /// Where the next record starts.
    pub end: usize,
}

/// The lines that are neither the header nor the start of a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct OtherLines {
    /// Titles, units and whatever `--skip` passes over.
    pub above: usize,
    pub comments: usize,
    pub empty: usize,
    /// Those that go on with a quoted cell.
    pub joined: usize,
}

impl OtherLines {
    pub fn add(&mut self, other: Self) {
        self.above += other.above;
        self.comments += other.comments;
        self.empty += other.empty;
        self.joined += other.joined;
    }

    pub fn notes(self) -> impl Iterator<Item = Note> {
        let Self { above, comments, empty, joined } = self;
        let passed = Note::LinesPassedOver { above, comments, empty };
        let passed = (above + comments + empty > 0).then_some(passed);
        passed.into_iter().chain((joined > 0).then_some(Note::LinesJoined { lines: joined }))
    }
}

pub(crate) struct Records<'a> {
    pub text: &'a [u8],
    at: usize,
    pub lines_passed: usize,
    /// For the caller to count what it makes no row of.
    pub other_lines: OtherLines,
    /// The delimiter after which a quote opens a cell, if quoted cells may span lines.
    quoting: Option<Delimiter>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], quoting: Option<Delimiter>) -> Self {
        Self { text, at: 0, lines_passed: 0, other_lines: OtherLines::default(), quoting }
    }

    pub fn lines(text: &'a [u8]) -> Self {
        Self::new(text, None)
    }

    /// Hands `parse` each line of data, trimmed, with its number, and counts the other lines.
    #[inline]
    pub fn parse_lines(
        &mut self,
        is_comment: impl Fn(&[u8]) -> bool,
        mut parse: impl FnMut(&[u8], usize) -> Result<()>,
    ) -> Result<()> {
        while let Some(record) = self.next() {
            match record.text.trim_ascii() {
                [] | b"\x1a" => self.other_lines.empty += 1,
                line if is_comment(line) => self.other_lines.comments += 1,
                line => parse(line, record.line).map_err(|error| error.at_line(record.line))?,
            }
        }
        Ok(())
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    #[inline]
    fn next(&mut self) -> Option<Record<'a>> {
        let rest = self.text.get(self.at..).filter(|rest| !rest.is_empty())?;
        let line = self.lines_passed + 1;
        let quoting = self.quoting.filter(|_| comment(rest) != Comment::Surely);
        let mut end = 0;
        loop {
            end = memchr3(b'\n', b'\r', b'"', &rest[end..]).map_or(rest.len(), |at| end + at);
            if rest.get(end) != Some(&b'"') {
                break;
            }
            let opens = quoting.is_some_and(|delimiter| delimiter.precedes_cell(&rest[..end]));
            end += 1;
            if opens {
                let inside = &rest[end..];
                let length = closing_quote(inside).map_or(inside.len(), |at| at + 1);
                self.lines_passed += line_ends(&inside[..length]);
                end += length;
            }
        }
        let line_end = if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.at += (end + line_end).min(rest.len());
        self.lines_passed += 1;
        Some(Record { text: &rest[..end], line, joined: self.lines_passed - line, end: self.at })
    }
}

/// The quote that ends a cell, given the text after its opening one. A doubled quote is text.
pub(crate) fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

pub(crate) fn line_ends(text: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).count()
}

/// The length of the records that are whole, whatever text may follow.
pub(crate) fn whole_records(text: &[u8], quoting: Option<Delimiter>) -> usize {
    if quoting.is_some() && memchr(b'"', text).is_some() {
        let ends = Records::new(text, quoting).map(|record| record.end);
        return ends.take_while(|&end| end < text.len()).last().unwrap_or(0);
    }
    // A carriage return at the very end may be half of a line end.
    memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map_or(0, |at| at + 1)
}

/// Whether a line is a comment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comment {
    No,
    /// The mark touches what follows, as in the data `#ff0000` or `#N/A`.
    Perhaps,
    Surely,
}

#[inline]
pub(crate) fn comment(line: &[u8]) -> Comment {
    let indent = line.iter().take_while(|&&byte| byte == b' ').count();
    match &line[indent..] {
        [b'`', b'`', b'`', ..] => Comment::Surely,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] => match rest {
            [] | [b' ' | b'\t' | b'\r' | b'\n' | b'#' | b'%', ..] => Comment::Surely,
            _ => Comment::Perhaps,
        },
        _ => Comment::No,
    }
}

/// The lines that are neither blank nor comments, trimmed.
pub(crate) fn content_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = Records::lines(text).map(|line| line.text.trim_ascii());
    lines.filter(|line| !line.is_empty() && comment(line) == Comment::No)
}
