//! From bytes to UTF-8. ASCII is the same in every guess, so the guess waits for other bytes.

use std::io::{Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rosenblatt_text::number::half_width;
use rosenblatt_text::refuse;

use crate::error::quoted;
use crate::{Note, ReadOptions, Result};

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// Enough bytes to tell an encoding by.
const JUDGED: usize = 64 << 10;

#[derive(Clone, Copy, Default)]
pub(super) enum Decoding {
    /// The user named it, or this crate wrote the text.
    #[default]
    Known,
    /// There has been nothing to guess from yet.
    OnlyAscii {
        prefers_chinese: bool,
    },
    Guessed(&'static Encoding),
}

impl Decoding {
    pub fn new<'a>(bytes: Bytes<'a>, options: &ReadOptions) -> Result<(Self, Bytes<'a>)> {
        let Some(name) = &options.encoding else {
            return Ok((Self::OnlyAscii { prefers_chinese: options.prefers_chinese }, bytes));
        };
        match Encoding::for_label_no_replacement(half_width(name).as_bytes()) {
            Some(encoding) => Ok((Self::Known, decoded(bytes, encoding))),
            None => refuse!(
                "--encoding {} is unknown; try utf-8, gbk, utf-16le or latin1",
                "--encoding 为 {}，但没有这种编码；可试试 utf-8、gbk、utf-16le 或 latin1",
                quoted(name)
            ),
        }
    }

    /// Guesses from the `first` bytes that are not all ASCII, and decodes them and the `rest`.
    pub fn settle<'a>(&mut self, mut first: Vec<u8>, mut rest: Bytes<'a>) -> Result<Bytes<'a>> {
        rest.by_ref().take(JUDGED as u64).read_to_end(&mut first)?;
        let start = Encoding::ascii_valid_up_to(&first);
        let end = first.len().min(start + JUDGED);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&first[..end], false);
        // A few words of GBK are told from other encodings only with this hint.
        let hint = matches!(self, Self::OnlyAscii { prefers_chinese: true }).then_some(&b"cn"[..]);
        let marked = Encoding::for_bom(&first).map(|(encoding, _)| encoding);
        let encoding = marked.unwrap_or_else(|| detector.guess(hint, Utf8Detection::Allow));
        *self = Self::Guessed(encoding);
        Ok(decoded(Box::new(Cursor::new(first).chain(rest)), encoding))
    }

    pub fn note(self) -> Option<Note> {
        let Self::Guessed(encoding) = self else { return None };
        (encoding != UTF_8).then(|| Note::Encoding { name: encoding.name() })
    }
}

fn decoded<'a>(bytes: Bytes<'a>, encoding: &'static Encoding) -> Bytes<'a> {
    // UTF-8 passes through uncopied; its words are validated one by one.
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    Box::new(decoder)
}
