//! Files that are no table of ours, named so that they do not get a baffling message.

use crate::Result;
use crate::error::refuse;
use crate::text::records::content_lines;

const UNPACK: &str = "unpack it first";
const EXPORT: &str = "export the table as CSV";

/// How each starts, what it is, and the way on.
const BINARY: [(&[u8], &str, &str); 15] = [
    (b"BZh91AY&SY", "packed with bzip2", "unpack it first, or pipe it through bzcat"),
    (b"\xfd7zXZ", "packed with xz", "unpack it first, or pipe it through xzcat"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd", UNPACK),
    (b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (b"Rar!\x1a", "a RAR archive", UNPACK),
    (b"PAR1\x15", "a Parquet file", EXPORT),
    (b"ARROW1\0", "an Arrow or Feather file", EXPORT),
    (b"MATLAB 5.0 MAT", "a MATLAB .mat file", "save it with writematrix([X y], 'data.csv')"),
    (b"MATLAB 7.3 MAT", "a MATLAB .mat file", "save it with writematrix([X y], 'data.csv')"),
    (b"\x93NUMPY", "a NumPy .npy file", "save it with numpy.savetxt"),
    (b"\x89HDF", "an HDF5 file", EXPORT),
    (b"SQLite format 3", "an SQLite database", EXPORT),
    (b"RDX3\nX\n", "an R data file", "save it with write.csv"),
    (b"X\n\0\0\0", "an R data file", "save it with write.csv"),
    (b"%PDF-", "a PDF", EXPORT),
];

/// Refuses a binary format that is known by its first bytes.
pub(crate) fn refuse_binary(start: &[u8]) -> Result<()> {
    // The digit in bzip2's mark is its block size.
    let start = match start {
        [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => &[b"BZh9", rest].concat(),
        _ => start,
    };
    match BINARY.iter().find(|format| start.starts_with(format.0)) {
        Some((_, what, remedy)) => refuse!("this is {what}, which is not read; {remedy}"),
        None => Ok(()),
    }
}

/// Refuses text of another kind, and what is no text at all.
pub(crate) fn refuse_other_text(head: &[u8]) -> Result<()> {
    let start = head[..head.len().min(1024)].trim_ascii_start();
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..27).contains(&byte)).count();
    if controls > 4 && controls * 20 > start.len() {
        refuse!("this is not text; give CSV, a workbook, ARFF or LIBSVM, or name its --encoding");
    }
    let begins = |with: &&str| {
        start.get(..with.len()).is_some_and(|start| start.eq_ignore_ascii_case(with.as_bytes()))
    };
    if ["<!doctype", "<html", "<?xml"].iter().any(begins) {
        refuse!("this is a web page or XML, not a table; download the raw file, or save it as CSV");
    }
    if ["{\"", "{\n", "{\r", "[{", "[[", "[\n", "[\r"].iter().any(begins) {
        refuse!("this is JSON, not a table; give the data as CSV, a workbook, ARFF or LIBSVM");
    }
    Ok(())
}

/// Whether the lines are like `1 |words a:2 b`: a label, and after a bar a list of features.
pub(crate) fn is_vowpal_wabbit(head: &[u8]) -> bool {
    let is_example = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        line.split_once('|').is_some_and(|(label, features)| {
            let has_namespace = label.ends_with(' ') && features.starts_with(char::is_alphabetic);
            let mut tokens = features.split(' ').skip(1);
            let is_pair =
                |token: &str| token.split_once(':').is_some_and(|it| it.1.parse::<f64>().is_ok());
            label.split(' ').next().is_some_and(|label| label.parse::<f64>().is_ok())
                && !line.contains([',', '\t'])
                && !features.contains(" | ")
                && tokens.any(|token| has_namespace && !token.starts_with('|') || is_pair(token))
        })
    };
    let mut lines = content_lines(head).take(20).peekable();
    lines.peek().is_some() && lines.all(is_example)
}
