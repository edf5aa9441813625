//! Samples that stand in columns, rewritten as rows.

use rosenblatt_text::message;

use crate::text::{Cell, Comment, OtherLines, comment};
use crate::{Delimiter, Error, Result};

/// The text with a line for each of its columns. The rows of a sheet may be `ragged`.
pub(super) fn transposed(
    text: &[u8],
    delimiter: Delimiter,
    ragged: bool,
    other_lines: &mut OtherLines,
) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    for record in delimiter.records(text) {
        other_lines.joined += record.joined;
        if delimiter.is_blank(record.text) {
            other_lines.empty += 1;
        } else if comment(record.text) == Comment::Surely {
            other_lines.comments += 1;
        } else {
            let cells = || delimiter.cells(record.text);
            rows.push((record.line, cells().count(), cells()));
        }
    }
    let width = rows.iter().map(|row| row.1).max().unwrap_or(0);
    if let Some((line, found, _)) = rows.iter().find(|row| row.1 != width && !ragged) {
        let message = message!(
            "the line has {found} values, but another has {width}; with --transpose each needs \
             one for every sample, and --skip passes over a title",
            "这一行有 {found} 个值，而另一行有 {width} 个；使用 --transpose 时，\
             每个样本在每一行都要有一个值；标题行可用 --skip 跳过"
        );
        return Err(Error::new(message).at_line(*line));
    }
    let mut turned = Vec::with_capacity(text.len());
    for _ in 0..width {
        for (at, (line, _, cells)) in rows.iter_mut().enumerate() {
            match delimiter {
                _ if at == 0 => {}
                Delimiter::Byte(byte) => turned.push(byte),
                Delimiter::Spaces => turned.push(b' '),
                Delimiter::FullWidth => turned.push(b','),
            }
            match cells.next() {
                Some(cell) if cell.broken => {
                    let message =
                        message!("the quotes do not pair up; close them", "引号不配对；请补全");
                    return Err(Error::new(message).at_line(*line));
                }
                Some(cell) => write(&cell, &mut turned),
                None => {}
            }
        }
        turned.push(b'\n');
    }
    Ok(turned)
}

fn write(cell: &Cell, text: &mut Vec<u8>) {
    // A word at the start of a line must not pass for a comment.
    if cell.quoted || comment(&cell.bytes) != Comment::No {
        let inside =
            String::from_utf8_lossy(&cell.bytes).replace('"', "\"\"").replace(['\n', '\r'], " ");
        text.extend(format!("\"{inside}\"").as_bytes());
    } else {
        text.extend(&*cell.bytes);
    }
}
