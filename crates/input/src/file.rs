//! From a name to text of a known format. The content decides, never the extension.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{quoted, refuse};
use crate::limits::{UNPACKED_BYTES, UNPACKED_RATIO};
use crate::table::arff;
use crate::table::layout::Origin;
use crate::text::{Bytes, TextStream};
use crate::{
    BUILT_IN, Error, Note, ReadOptions, Result, builtin, foreign, libsvm, typed, workbook,
};

/// Enough bytes to tell a binary format by.
const PEEK: u64 = 32;

/// Bytes not yet looked at.
pub(crate) struct RawFile<'a> {
    /// What messages call it.
    pub path: String,
    pub is_typed: bool,
    bytes: Bytes<'a>,
}

pub(crate) enum Format {
    Table(Origin),
    Libsvm,
}

impl<'a> RawFile<'a> {
    pub fn new(path: &str, bytes: impl Read + Send + 'a) -> Self {
        Self { path: path.into(), is_typed: false, bytes: Box::new(bytes) }
    }

    pub fn typed(points: &str) -> Result<Self> {
        let path = quoted(points);
        let table = typed::as_table(points).map_err(|error| error.in_file(&path))?;
        Ok(Self { path, is_typed: true, bytes: Box::new(Cursor::new(table)) })
    }

    pub fn at(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        if name == "-" {
            return Ok(Self::new("stdin", io::stdin()));
        }
        if let Some(text) = builtin::text(&name) {
            return Ok(Self::new(&name, text.as_bytes()));
        }
        let error = match File::open(path) {
            _ if path.is_dir() => Error::new("this is a folder; name a file in it"),
            Ok(file) => return Ok(Self::new(&name, file)),
            Err(_) if typed::is_typed(&name) => return Self::typed(&name),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Error::new(format!(
                "there is no such file; give a path, - for standard input, \
                 points such as '(0,0) (0,1)', or one of {}",
                BUILT_IN.join(", ")
            )),
            Err(error) => error.into(),
        };
        Err(error.in_file(&name))
    }

    /// The file's name without its folder.
    pub fn name(&self) -> String {
        let name = Path::new(&self.path).file_name().filter(|_| !self.is_typed);
        name.map_or(self.path.clone(), |name| name.to_string_lossy().into())
    }

    /// Unpacks and decodes it, and works out the format.
    pub fn open(
        self,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<(TextStream<'a>, Format)> {
        if self.is_typed {
            let text = TextStream::decode(self.bytes, &ReadOptions::default())?;
            return Ok((text, Format::Table(Origin::Typed)));
        }
        let (mut start, mut bytes) = peek(self.bytes)?;
        if start.starts_with(b"\x1f\x8b") {
            (start, bytes) = peek(Box::new(Gunzip(MultiGzDecoder::new(bytes.take(u64::MAX)), 0)))?;
        }
        foreign::refuse_binary(&start)?;
        let is_sheet = workbook::recognise(&start);
        let mut text = match &options.sheet {
            _ if is_sheet => TextStream::of(workbook::sheet_as_text(bytes, options, notes)?),
            Some(sheet) => {
                refuse!("--sheet {} is for workbooks, and this is not one", quoted(sheet))
            }
            None => TextStream::decode(bytes, options)?,
        };
        text.skip_lines(options.skip)?;

        let head = text.head()?;
        foreign::refuse_other_text(head)?;
        let format = match options.delimiter {
            _ if is_sheet => Format::Table(Origin::Sheet),
            None if arff::recognise(head) => Format::Table(Origin::Arff),
            None if foreign::is_vowpal_wabbit(head) => refuse!(
                "this is a Vowpal Wabbit file, which is not read; \
                 convert it to LIBSVM, or pass --delimiter '|' if it is a table"
            ),
            None if libsvm::recognise(head) => Format::Libsvm,
            _ => Format::Table(Origin::Text),
        };
        Ok((text, format))
    }
}

/// A copy of the first bytes, and all of them still to be read.
fn peek(mut bytes: Bytes) -> Result<(Vec<u8>, Bytes)> {
    let mut start = Vec::new();
    if bytes.by_ref().take(PEEK).read_to_end(&mut start)? < PEEK as usize {
        // A terminal would wait for a second end of input.
        bytes = Box::new(io::empty());
    }
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// Unpacks gzip, counting the bytes that come out against those that go in.
struct Gunzip<R>(MultiGzDecoder<io::Take<R>>, u64);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let refusal = |message| io::Error::other(Error::new(message));
        let Self(decoder, unpacked) = self;
        let read = decoder.read(buffer).map_err(|error| {
            refusal(format!("the gzip data is damaged or cut short ({error}); fetch it again"))
        })?;
        *unpacked += read as u64;
        let packed = u64::MAX - decoder.get_ref().limit();
        if *unpacked > UNPACKED_BYTES + UNPACKED_RATIO * packed {
            return Err(refusal(format!(
                "it unpacks to more than the limit of {UNPACKED_RATIO} times its size; \
                 if that is intended, unpack it first"
            )));
        }
        Ok(read)
    }
}
