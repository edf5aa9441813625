//! Where cells end.

use std::borrow::Cow;

use super::records::{Records, closing_quote};
use super::{digits, number};
use crate::Delimiter;

impl Delimiter {
    pub(crate) fn records(self, text: &[u8]) -> Records<'_> {
        Records::new(text, Some(self))
    }

    #[inline]
    pub(crate) fn cells(self, record: &[u8]) -> Cells<'_> {
        // MATLAB ends each row with a semicolon.
        let bare = record.strip_suffix(b";").filter(|_| self != Self::Byte(b';')).unwrap_or(record);
        let (record, stops) = match self {
            Self::Byte(byte) => (bare, [byte; 2]),
            Self::Spaces => (bare.trim_ascii_end(), *b" \t"),
            Self::FullWidth => (bare, [b','; 2]),
        };
        Cells { delimiter: self, stops, rest: Some(record) }
    }

    /// Whether every cell is empty.
    #[inline(always)]
    pub(crate) fn is_blank(self, record: &[u8]) -> bool {
        !record.first().is_some_and(u8::is_ascii_alphanumeric)
            && self.cells(record).all(|cell| cell.is_empty())
    }
}

/// Whether and how a column's cells are stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    No,
    Value,
    /// As text even if it looks like a number, so that `1.10` is not `1.1`.
    Name,
}

pub(crate) struct Cell<'a> {
    /// Without quotes, and without the ASCII spaces around it.
    pub bytes: Cow<'a, [u8]>,
    pub quoted: bool,
    /// Its quote is never closed, or text follows the closing one.
    pub broken: bool,
}

impl Cell<'_> {
    pub fn text(&self) -> String {
        trimmed(&String::from_utf8_lossy(&self.bytes)).into()
    }

    pub fn is_empty(&self) -> bool {
        !self.bytes.first().is_some_and(u8::is_ascii_graphic) && self.text().is_empty()
    }
}

/// Without the spaces and unseen characters at either end.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(is_invisible)
}

pub(crate) fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{200b}' | '\u{200e}' | '\u{feff}')
}

pub(crate) struct Cells<'a> {
    delimiter: Delimiter,
    /// The single bytes that end a cell.
    stops: [u8; 2],
    rest: Option<&'a [u8]>,
}

impl<'a> Cells<'a> {
    /// The fast path: takes cells for as long as they are plainly written numbers, at most one
    /// for each entry of `wanted`. Appends the wanted ones to `numbers`, and counts all.
    #[inline(never)]
    pub fn plain_numbers(&mut self, mark: u8, wanted: &[Wanted], numbers: &mut Vec<f64>) -> usize {
        let (Some(mut rest), stops) = (self.rest, self.stops) else { return 0 };
        // Where commas are both delimiter and decimal mark, fractions are in quotes.
        let mark = if mark == stops[0] { number::NO_MARK } else { mark };
        let mut taken = 0;
        for &wanted in wanted {
            while let [b' ', after @ ..] = rest {
                rest = after;
            }
            let Some((number, after)) = digits::prefix(rest, mark) else { break };
            if after.first().is_some_and(|&stop| stop != stops[0] && stop != stops[1]) {
                break;
            }
            if wanted == Wanted::Value {
                numbers.push(number);
            } else if wanted == Wanted::Name {
                break;
            }
            taken += 1;
            let Some(after) = after.get(1..) else {
                self.rest = None;
                return taken;
            };
            rest = after;
        }
        self.rest = Some(rest);
        taken
    }

    /// The text that has not been taken.
    pub fn rest(&self) -> &'a [u8] {
        self.rest.unwrap_or_default()
    }

    /// Takes the text up to the next delimiter.
    fn until_delimiter(&mut self, text: &'a [u8]) -> &'a [u8] {
        let delimiter = self.delimiter;
        let found = (0..text.len()).find_map(|at| Some((at, delimiter.at_start(&text[at..])?)));
        self.rest = found.map(|(at, length)| &text[at + length..]);
        found.map_or(text, |(at, _)| &text[..at]).trim_ascii()
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        let delimiter = self.delimiter;
        let mut rest = self.rest?;
        rest = &rest[rest.iter().take_while(|&&byte| delimiter.pads(byte)).count()..];
        if delimiter == Delimiter::Spaces {
            while let Some(length) = delimiter.at_start(rest) {
                rest = &rest[length..];
            }
        }
        let ends_cell = |after: &[u8]| {
            let after = after.trim_ascii_end();
            let padding = after.iter().take_while(|&&byte| delimiter.pads(byte)).count();
            after.is_empty()
                || [0, padding].iter().any(|&at| delimiter.at_start(&after[at..]).is_some())
        };
        let inside = match rest {
            [b'"', rest @ ..] => undoubled(rest),
            // A single quote is an apostrophe, unless another ends the cell.
            [b'\'', rest @ ..] if unescaped(rest, b'\'').is_some_and(|it| ends_cell(it.1)) => {
                unescaped(rest, b'\'')
            }
            _ => {
                let bytes = self.until_delimiter(rest).into();
                return Some(Cell { bytes, quoted: false, broken: false });
            }
        };
        let closed = inside.is_some();
        let (bytes, after) = inside.unwrap_or((rest.into(), &[]));
        let broken = !self.until_delimiter(after).is_empty() || !closed;
        Some(Cell { bytes, quoted: true, broken })
    }
}

/// A quoted cell's content and the text after it, where a quote is written twice.
fn undoubled(text: &[u8]) -> Option<(Cow<'_, [u8]>, &[u8])> {
    let end = closing_quote(text)?;
    let mut inside = Cow::from(text[..end].trim_ascii());
    if inside.contains(&b'"') {
        inside = String::from_utf8_lossy(&inside).replace("\"\"", "\"").into_bytes().into();
    }
    Some((inside, &text[end + 1..]))
}

/// The same, where a quote is written after a backslash. Escaped white space becomes a space.
pub(crate) fn unescaped(mut text: &[u8], quote: u8) -> Option<(Cow<'_, [u8]>, &[u8])> {
    let mut inside = Vec::new();
    loop {
        match text {
            [] => return None,
            [end, rest @ ..] if *end == quote => return Some((inside.into(), rest)),
            [b'\\', b'n' | b'r' | b't', rest @ ..] => {
                inside.push(b' ');
                text = rest;
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => {
                inside.push(*byte);
                text = rest;
            }
        }
    }
}
