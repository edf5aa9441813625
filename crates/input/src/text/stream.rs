//! A stream of text, handed out in blocks of whole records.

use std::io::{Cursor, Read};

use rosenblatt_text::message;

use super::encoding::{Bytes, Decoding};
use super::records::{OtherLines, Records, content_lines, line_ends, whole_records};
use crate::limits::LINE_BYTES;
use crate::{Delimiter, Error, Note, ReadOptions, Result};

/// A block and the numbers parsed from it stay within a core's own cache.
const BLOCK: usize = 128 << 10;
/// The head holds at least this many lines of content, however long they are.
const HEAD_LINES: usize = 16;
/// Blocks in flight at once; they bound the memory that parsing needs.
pub(crate) const ROUND: usize = 8;

pub(crate) struct TextStream<'a> {
    /// `None` once it has ended.
    source: Option<Bytes<'a>>,
    /// Read, but not yet handed out.
    pending: Vec<u8>,
    /// Lines before `pending`, or before the blocks in flight.
    lines: usize,
    decoding: Decoding,
    pub other_lines: OtherLines,
}

impl<'a> TextStream<'a> {
    /// Bytes in any encoding.
    pub fn decode(bytes: Bytes<'a>, options: &ReadOptions) -> Result<Self> {
        let (decoding, source) = Decoding::new(bytes, options)?;
        Ok(Self { source: Some(source), decoding, ..Self::of(Vec::new()) })
    }

    /// Text that this crate has written.
    pub fn of(text: Vec<u8>) -> Self {
        let (pending, lines, decoding, other_lines) = Default::default();
        Self { source: Some(Box::new(Cursor::new(text))), pending, lines, decoding, other_lines }
    }

    /// Puts what `change` makes of the remaining text in its place, with lines counted anew.
    pub fn rewrite(
        &mut self,
        change: impl FnOnce(&[u8], &mut OtherLines) -> Result<Vec<u8>>,
    ) -> Result<()> {
        while self.source.is_some() {
            self.read(BLOCK)?;
        }
        let changed =
            change(&self.pending, &mut self.other_lines).map_err(|it| it.below(self.lines));
        *self =
            Self { decoding: self.decoding, other_lines: self.other_lines, ..Self::of(changed?) };
        Ok(())
    }

    /// Names the encoding, if it was guessed to be other than UTF-8.
    pub fn encoding_note(&self) -> Option<Note> {
        self.decoding.note()
    }

    pub fn is_finished(&self) -> bool {
        self.source.is_none() && self.pending.is_empty()
    }

    /// How many lines have been consumed.
    pub fn lines(&self) -> usize {
        self.lines
    }

    /// The next whole lines, unconsumed: enough to tell a layout by.
    pub fn head(&mut self) -> Result<&[u8]> {
        let mut end = self.fill(None).map_err(|error| error.below(self.lines))?;
        while self.source.is_some()
            && self.pending.len() < LINE_BYTES
            && content_lines(&self.pending[..end]).nth(HEAD_LINES).is_none()
        {
            self.read(self.pending.len())?;
            end = self.whole_length(None);
        }
        Ok(&self.pending[..end])
    }

    /// Drops whole lines from the start of the head.
    pub fn consume(&mut self, bytes: usize) {
        self.lines += line_ends(&self.pending[..bytes]);
        self.pending.drain(..bytes);
    }

    pub fn skip_lines(&mut self, lines: usize) -> Result<()> {
        while self.lines < lines && !self.is_finished() {
            let left = lines - self.lines;
            let end = Records::lines(self.head()?).take(left).last().map_or(0, |line| line.end);
            self.consume(end);
        }
        self.other_lines.above += self.lines;
        Ok(())
    }

    /// Parses up to `most` blocks in parallel, and passes the results to `take` in file order,
    /// each with the number of lines before it. `parse` counts lines from its block's start.
    ///
    /// While one round of blocks is parsed, this thread takes the round before and reads the next.
    pub fn parse<T: Send>(
        &mut self,
        most: usize,
        quoting: Option<Delimiter>,
        parse: impl Fn(&mut Records) -> Result<T> + Sync,
        mut take: impl FnMut(T, usize) -> Result<()>,
    ) -> Result<()> {
        let parse = |block: Result<Vec<u8>>| {
            let block = block?;
            let mut records = Records::new(&block, quoting);
            Ok((parse(&mut records)?, records.lines_passed, records.other_lines))
        };
        let (mut lines, mut other_lines) = (self.lines, self.other_lines);
        let mut take = |parsed: Result<(T, usize, OtherLines)>| {
            let (piece, passed, others) = parsed.map_err(|error| error.below(lines))?;
            take(piece, lines)?;
            lines += passed;
            other_lines.add(others);
            Ok::<_, Error>(())
        };
        let mut left = most;
        let mut round = |text: &mut Self| {
            let blocks = std::iter::from_fn(|| text.block(quoting)).take(left.min(ROUND));
            blocks.inspect(|_| left -= 1).collect::<Vec<_>>()
        };

        let mut blocks = round(self);
        if blocks.len() == 1 {
            // A small file is not worth starting threads for.
            blocks.drain(..).map(parse).try_for_each(&mut take)?;
        }
        let mut parsed = Vec::new();
        while !blocks.is_empty() {
            let mut results: Vec<_> = blocks.iter().map(|_| None).collect();
            blocks = rayon::in_place_scope(|scope| {
                for (block, result) in blocks.into_iter().zip(&mut results) {
                    scope.spawn(|_| *result = Some(parse(block)));
                }
                parsed.drain(..).try_for_each(&mut take).map(|()| round(self))
            })?;
            parsed.extend(results.into_iter().flatten());
        }
        parsed.into_iter().try_for_each(take)?;
        (self.lines, self.other_lines) = (lines, other_lines);
        Ok(())
    }

    fn block(&mut self, quoting: Option<Delimiter>) -> Option<Result<Vec<u8>>> {
        match self.fill(quoting) {
            Ok(0) => None,
            Ok(end) => {
                let rest = self.pending.split_off(end);
                Some(Ok(std::mem::replace(&mut self.pending, rest)))
            }
            Err(error) => {
                (self.source, self.pending) = (None, Vec::new());
                Some(Err(error))
            }
        }
    }

    /// Reads until `pending` starts with a block of whole records, and returns its length.
    fn fill(&mut self, quoting: Option<Delimiter>) -> Result<usize> {
        self.read(BLOCK.saturating_sub(self.pending.len()))?;
        loop {
            let end = self.whole_length(quoting);
            if end > 0 || self.source.is_none() {
                return Ok(end);
            }
            if self.pending.len() > LINE_BYTES {
                let message = message!(
                    "the line is past the limit of {} MiB; look for a quote that is never closed",
                    "这一行超过了 {} MiB 的上限；请检查是否有引号没有闭合",
                    LINE_BYTES >> 20
                );
                return Err(Error::new(message).at_line(1));
            }
            self.read(self.pending.len().min(LINE_BYTES + 2 - self.pending.len()))?;
        }
    }

    /// How much of `pending` is whole records.
    fn whole_length(&self, quoting: Option<Delimiter>) -> usize {
        match self.source {
            Some(_) => whole_records(&self.pending, quoting),
            None => self.pending.len(),
        }
    }

    fn read(&mut self, bytes: usize) -> Result<()> {
        let Some(mut source) = self.source.take() else { return Ok(()) };
        let start = self.pending.len();
        self.pending.reserve(bytes);
        let goes_on = source.by_ref().take(bytes as u64).read_to_end(&mut self.pending)? == bytes;
        self.source = goes_on.then_some(source);
        if matches!(self.decoding, Decoding::OnlyAscii { .. }) && !self.pending[start..].is_ascii()
        {
            let rest = self.source.take().unwrap_or_else(|| Box::new(std::io::empty()));
            self.source = Some(self.decoding.settle(self.pending.split_off(start), rest)?);
            return self.read(bytes);
        }
        Ok(())
    }
}
