//! Formats that are not read. They are recognised so that the error can say what to do.

use rosenblatt_text::{Message, refuse};

use crate::Result;
use crate::text::content_lines;

/// The English and the Chinese.
type Words = [&'static str; 2];

const UNPACK: Words = ["unpack it first", "请先解压"];
const BZCAT: Words =
    ["unpack it first, or pipe it through bzcat", "请先解压，或经 bzcat 用管道传入"];
const XZCAT: Words =
    ["unpack it first, or pipe it through xzcat", "请先解压，或经 xzcat 用管道传入"];
const FROM_NUMPY: Words = ["save it with numpy.savetxt", "请用 numpy.savetxt 另存"];
const EXPORT: Words = ["export the table as CSV", "请把表格导出为 CSV"];
const MATLAB: Words = ["a MATLAB .mat file", "MATLAB 的 .mat 文件"];
const FROM_MATLAB: Words =
    ["save it with writematrix([X y], 'data.csv')", "请用 writematrix([X y], 'data.csv') 另存"];
const R: Words = ["an R data file", "R 数据文件"];
const FROM_R: Words = ["save it with write.csv", "请用 write.csv 另存"];

/// How each starts, what it is, and the remedy.
const BINARY: [(&[u8], Words, Words); 15] = [
    (b"BZh91AY&SY", ["packed with bzip2", "bzip2 压缩文件"], BZCAT),
    (b"\xfd7zXZ", ["packed with xz", "xz 压缩文件"], XZCAT),
    (b"\x28\xb5\x2f\xfd", ["packed with zstd", "zstd 压缩文件"], UNPACK),
    (b"7z\xbc\xaf", ["a 7z archive", "7z 压缩包"], UNPACK),
    (b"Rar!\x1a", ["a RAR archive", "RAR 压缩包"], UNPACK),
    (b"PAR1\x15", ["a Parquet file", "Parquet 文件"], EXPORT),
    (b"ARROW1\0", ["an Arrow or Feather file", "Arrow 或 Feather 文件"], EXPORT),
    (b"MATLAB 5.0 MAT", MATLAB, FROM_MATLAB),
    (b"MATLAB 7.3 MAT", MATLAB, FROM_MATLAB),
    (b"\x93NUMPY", ["a NumPy .npy file", "NumPy 的 .npy 文件"], FROM_NUMPY),
    (b"\x89HDF", ["an HDF5 file", "HDF5 文件"], EXPORT),
    (b"SQLite format 3", ["an SQLite database", "SQLite 数据库"], EXPORT),
    (b"RDX3\nX\n", R, FROM_R),
    (b"X\n\0\0\0", R, FROM_R),
    (b"%PDF-", ["a PDF", "PDF 文件"], EXPORT),
];

/// Refuses a binary format that is known by its first bytes.
pub(crate) fn refuse_binary(start: &[u8]) -> Result<()> {
    // The digit in bzip2's mark is its block size.
    let start = match start {
        [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => &[b"BZh9", rest].concat(),
        _ => start,
    };
    if let Some(&(_, what, remedy)) = BINARY.iter().find(|format| start.starts_with(format.0)) {
        let [what, remedy] = [what, remedy].map(Message::from);
        refuse!("this is {}, which is not read; {}", "这是 {}，无法读取；{}", what, remedy);
    }
    Ok(())
}

/// Refuses text of another kind, and what is no text at all.
pub(crate) fn refuse_other_text(head: &[u8]) -> Result<()> {
    let start = head[..head.len().min(1024)].trim_ascii_start();
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..27).contains(&byte)).count();
    if controls > 4 && controls * 20 > start.len() {
        refuse!(
            "this is not text; give CSV, a workbook, ARFF or LIBSVM, or name its --encoding",
            "这不是文本文件；请提供 CSV、Excel 工作簿、ARFF 或 LIBSVM 文件，或用 --encoding \
             指定编码"
        );
    }
    let begins = |with: &&str| {
        start.get(..with.len()).is_some_and(|start| start.eq_ignore_ascii_case(with.as_bytes()))
    };
    if ["<!doctype", "<html", "<?xml"].iter().any(begins) {
        refuse!(
            "this is a web page or XML, not a table; download the raw file, or save it as CSV",
            "这是网页或 XML，不是表格；请下载原始文件，或另存为 CSV"
        );
    }
    if ["{\"", "{\n", "{\r", "[{", "[[", "[\n", "[\r"].iter().any(begins) {
        refuse!(
            "this is JSON, not a table; give the data as CSV, a workbook, ARFF or LIBSVM",
            "这是 JSON，不是表格；请提供 CSV、Excel 工作簿、ARFF 或 LIBSVM 文件"
        );
    }
    Ok(())
}

/// Whether the lines are like `1 |words a:2 b`: a label, and after a bar a list of features.
pub(crate) fn is_vowpal_wabbit(head: &[u8]) -> bool {
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    let is_example = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        let Some((label, features)) = line.split_once('|') else { return false };
        let has_namespace = label.ends_with(' ') && features.starts_with(char::is_alphabetic);
        let is_feature = |token: &str| {
            (has_namespace && !token.starts_with('|'))
                || token.split_once(':').is_some_and(|(_, value)| is_number(value))
        };
        let is_table = line.contains([',', '\t']) || features.contains(" | ");
        !is_table
            && label.split(' ').next().is_some_and(is_number)
            && features.split(' ').skip(1).any(is_feature)
    };
    let mut lines = content_lines(head).take(20).peekable();
    lines.peek().is_some() && lines.all(is_example)
}
