//! From a name to text of a known format. The content decides, never the extension.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rosenblatt_text::{Message, message, refuse};

use super::{builtin, foreign, typed};
use crate::error::quoted;
use crate::limits::{UNPACKED_BYTES, UNPACKED_RATIO};
use crate::table::{Origin, arff};
use crate::text::{Bytes, TextStream};
use crate::{Error, Note, ReadOptions, Result, libsvm, workbook};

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
            _ if path.is_dir() => Error::new(message!(
                "this is a folder; name a file in it",
                "这是一个文件夹；请指定其中的文件"
            )),
            Ok(file) => return Ok(Self::new(&name, file)),
            Err(_) if typed::is_typed(&name) => return Self::typed(&name),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Error::new(message!(
                "there is no such file; give a path, - for standard input, points such as '(0,0) \
                 (0,1)', or one of {}",
                "没有这个文件；请给出文件路径、-（标准输入）、'(0,0) (0,1)' 这样的样本，\
                 或内置数据 {} 之一",
                Message::list(builtin::BUILT_IN)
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
            let decoder = MultiGzDecoder::new(bytes.take(u64::MAX));
            (start, bytes) = peek(Box::new(Gunzip { decoder, unpacked: 0 }))?;
        }
        foreign::refuse_binary(&start)?;
        let is_sheet = workbook::recognise(&start);
        let mut text = match &options.sheet {
            _ if is_sheet => TextStream::of(workbook::sheet_as_text(bytes, options, notes)?),
            Some(sheet) => refuse!(
                "--sheet {} is for workbooks, and this is not one",
                "--sheet {} 只适用于 Excel 等工作簿，而这个文件不是",
                quoted(sheet)
            ),
            None => TextStream::decode(bytes, options)?,
        };
        text.skip_lines(options.skip)?;

        let head = text.head()?;
        foreign::refuse_other_text(head)?;
        let format = match options.delimiter {
            _ if is_sheet => Format::Table(Origin::Sheet),
            None if arff::recognise(head) => Format::Table(Origin::Arff),
            None if foreign::is_vowpal_wabbit(head) => refuse!(
                "this is a Vowpal Wabbit file, which is not read; convert it to LIBSVM, or pass \
                 --delimiter '|' if it is a table",
                "这是 Vowpal Wabbit 文件，无法读取；请转换为 LIBSVM 格式；如果它其实是表格，请用 \
                 --delimiter '|'"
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
struct Gunzip<R> {
    /// `Take` is there only to count.
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let refusal = |message| io::Error::other(Error::new(message));
        let read = self.decoder.read(buffer).map_err(|error| {
            refusal(message!(
                "the gzip data is damaged or cut short ({error}); fetch it again",
                "gzip 数据已损坏或不完整；请重新获取"
            ))
        })?;
        self.unpacked += read as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > UNPACKED_BYTES + UNPACKED_RATIO * packed {
            return Err(refusal(message!(
                "it unpacks to more than the limit of {UNPACKED_RATIO} times its size; if that \
                 is intended, unpack it first",
                "解压后超过了原大小 {UNPACKED_RATIO} 倍的上限；如果确实如此，请先解压"
            )));
        }
        Ok(read)
    }
}
