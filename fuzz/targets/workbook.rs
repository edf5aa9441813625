//! Any workbook is read or refused. Checksums would stop most changes to a zip file, so an input
//! that starts with `=` lists the parts of one: `=NAME`, a line end, the content and a zero byte.
#![no_main]

use std::io::{Cursor, Write};

use rosenblatt_input::{Missing, ReadOptions, read_bytes};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { missing: Missing::Fill, ..ReadOptions::default() };
    let _ = read_bytes("data", zipped(bytes).as_deref().unwrap_or(bytes), &options);
});

fn zipped(parts: &[u8]) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for part in parts.split(|&byte| byte == 0) {
        let (name, content) = str::from_utf8(part).ok()?.strip_prefix('=')?.split_once('\n')?;
        zip.start_file(name, stored).ok()?;
        zip.write_all(content.as_bytes()).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}
