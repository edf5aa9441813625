//! From a name to text of a known format. The content decides, never the extension.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::error::{quoted, refuse};
use crate::limits::{UNPACKED_BYTES, UNPACKED_RATIO};
use crate::table::layout::Layout;
use crate::table::{arff, delimited};
use crate::text::{Bytes, TextStream};
use crate::{BUILT_IN, Error, Note, ReadOptions, Result, Schema, builtin, libsvm, workbook};

/// Enough bytes to tell an encoding by.
const PEEK: u64 = 64 << 10;

/// Bytes not yet looked at.
pub(crate) struct RawFile<'a> {
    /// What messages call it.
    pub path: String,
    bytes: Bytes<'a>,
}

/// Text that stands at its first row of data.
pub(crate) struct OpenFile<'a> {
    pub text: TextStream<'a>,
    pub format: Format,
    pub notes: Vec<Note>,
}

pub(crate) enum Format {
    Table(Layout),
    Libsvm,
}

impl<'a> RawFile<'a> {
    pub fn new(path: &str, bytes: impl Read + Send + 'a) -> Self {
        Self { path: path.into(), bytes: Box::new(bytes) }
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
            Err(error) if error.kind() == io::ErrorKind::NotFound => Error::new(format!(
                "there is no such file; give a path, - for standard input, or one of {}",
                BUILT_IN.join(", ")
            )),
            Err(error) => error.into(),
        };
        Err(error.in_file(&name))
    }

    /// Works out the format. A model's `schema` helps to tell a header from data.
    pub fn open(self, options: &ReadOptions, schema: Option<&Schema>) -> Result<OpenFile<'a>> {
        let mut notes = Vec::new();
        let (mut start, mut rest) = peek(self.bytes)?;
        if start.starts_with(b"\x1f\x8b") {
            let packed = Cursor::new(start).chain(rest).take(u64::MAX);
            (start, rest) = peek(Box::new(Gunzip(MultiGzDecoder::new(packed), 0)))?;
        }
        if start.starts_with(b"\xd0\xcf\x11\xe0") {
            refuse!("this is an old or password-protected workbook; save it as .xlsx or CSV");
        }
        let is_sheet = start.starts_with(b"PK\x03\x04");
        let mut text = TextStream::new(if is_sheet {
            let bytes = Cursor::new(start).chain(rest);
            Box::new(Cursor::new(workbook::sheet_as_text(bytes, options, &mut notes)?))
        } else if let Some(sheet) = &options.sheet {
            refuse!("--sheet {} is for workbooks, and this is not one", quoted(sheet));
        } else {
            decode(start, rest, options.encoding.as_deref())?
        });
        text.skip_lines(options.skip)?;

        let head = text.head()?;
        require_text(head)?;
        let may_be_other = !is_sheet && options.delimiter.is_none();
        let format = if may_be_other && arff::recognise(head) {
            Format::Table(arff::layout(&mut text)?)
        } else if may_be_other && libsvm::recognise(head) {
            Format::Libsvm
        } else {
            Format::Table(delimited::layout(&mut text, is_sheet, options, schema, &mut notes)?)
        };
        Ok(OpenFile { text, format, notes })
    }
}

fn peek(mut bytes: Bytes) -> Result<(Vec<u8>, Bytes)> {
    let mut start = Vec::new();
    if bytes.by_ref().take(PEEK).read_to_end(&mut start)? < PEEK as usize {
        // A terminal would wait for a second end of input.
        bytes = Box::new(io::empty());
    }
    Ok((start, bytes))
}

fn decode<'a>(start: Vec<u8>, rest: Bytes<'a>, label: Option<&str>) -> Result<Bytes<'a>> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            let label = quoted(label);
            Error::new(format!("--encoding {label} is unknown; try utf-8, gbk, utf-16le or latin1"))
        })?,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&start, false);
            // A short GBK file is told from other encodings only with this hint.
            detector.guess(Some(b"cn"), Utf8Detection::Allow)
        }
    };
    // UTF-8 passes through uncopied; its words are validated one by one.
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|&encoding| encoding != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(start).chain(rest));
    Ok(Box::new(decoder))
}

/// Refuses what is plainly no table, which would otherwise get a baffling message.
fn require_text(head: &[u8]) -> Result<()> {
    let start = head[..head.len().min(1024)].trim_ascii_start();
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..27).contains(&byte)).count();
    if controls > 4 && controls * 20 > start.len() {
        refuse!("this is not text; give CSV, xlsx, ARFF or LIBSVM, or name its --encoding");
    }
    let begins = |with: &&str| {
        start.get(..with.len()).is_some_and(|start| start.eq_ignore_ascii_case(with.as_bytes()))
    };
    if ["<!doctype", "<html", "<?xml"].iter().any(begins) {
        refuse!("this is a web page or XML, not a table; download the raw file, or save it as CSV");
    }
    if ["{\"", "{\n", "{\r", "[{", "[[", "[\n", "[\r"].iter().any(begins) {
        refuse!("this is JSON, not a table; give the data as CSV, xlsx, ARFF or LIBSVM");
    }
    Ok(())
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
