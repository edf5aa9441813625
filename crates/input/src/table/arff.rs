//! Weka's ARFF: declarations of the columns, then rows of delimited text.

use super::delimiter;
use super::layout::{Declared, Layout, name_columns, too_wide};
use crate::error::{quoted, refuse};
use crate::limits::COLUMNS;
use crate::text::TextStream;
use crate::text::cells::{Dialect, unescaped};
use crate::text::number::DecimalStyle;
use crate::text::records::{Comment, Records, comment, content_lines};
use crate::vocabulary::Vocabulary;
use crate::{Delimiter, Result};

const COMMAS: Dialect = Dialect { delimiter: Delimiter::Byte(b','), arff: true };

pub(crate) fn recognise(head: &[u8]) -> bool {
    let starts = |line| ["@relation", "@attribute"].iter().any(|word| after(line, word).is_some());
    content_lines(head).next().is_some_and(starts)
}

/// Consumes the declarations.
pub(crate) fn layout(text: &mut TextStream) -> Result<Layout> {
    let (mut names, mut declared) = (Vec::new(), Vec::new());
    let mut at_data = false;
    while !at_data {
        if text.is_finished() {
            refuse!("the ARFF file has no @data line; check that it was saved whole");
        }
        let (lines, mut end) = (text.lines(), 0);
        for line in Records::lines(text.head()?) {
            end = line.end;
            let content = line.text.trim_ascii();
            if after(content, "@data").is_some() {
                at_data = true;
                break;
            }
            let column = declaration(content).map_err(|error| error.at_line(lines + line.line))?;
            if let Some((name, kind)) = column {
                names.push(name);
                declared.push(kind);
            }
            if names.len() > COLUMNS {
                return Err(too_wide().at_line(lines + line.line));
            }
        }
        text.consume(end);
    }
    if names.is_empty() {
        refuse!("the ARFF file declares no column; add an @attribute line for each");
    }
    let head = text.head()?;
    let has_commas = content_lines(head).next().is_none_or(|line| line.contains(&b','));
    let dialect =
        if has_commas { COMMAS } else { Dialect { delimiter: Delimiter::Spaces, ..COMMAS } };
    let sample = delimiter::sample(head, dialect).into_iter();
    let cells = |line| dialect.cells(line).take(names.len()).map(|cell| cell.text()).collect();
    Ok(Layout {
        dialect,
        style: DecimalStyle::Usual,
        sample: sample.map(|record| cells(record.text)).collect(),
        starts_with_words: false,
        columns: name_columns(names),
        has_header: true,
        is_sheet: false,
        declared,
    })
}

/// The rest of a line that starts with a keyword, in any case.
fn after<'a>(line: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword.as_bytes()).then(|| rest.trim_ascii())
}

/// The column that a line declares, if it declares one.
fn declaration(line: &[u8]) -> Result<Option<(String, Declared)>> {
    let Some(rest) = after(line, "@attribute") else {
        if line.is_empty() || comment(line) != Comment::No || line.starts_with(b"@") {
            return Ok(None);
        }
        refuse!("{} stands before @data; add that line, or start this one with %", quoted(line));
    };
    let (name, kind) = match rest {
        [quote @ (b'\'' | b'"'), rest @ ..] => unescaped(rest, *quote).unwrap_or_default(),
        _ => {
            let length =
                rest.iter().take_while(|&&b| !b.is_ascii_whitespace() && b != b'{').count();
            (rest[..length].into(), &rest[length..])
        }
    };
    let kind = kind.trim_ascii();
    let is_any = |kinds: &[&str]| kinds.iter().any(|word| after(kind, word).is_some());
    let declared = match (kind.first(), kind.iter().rposition(|&byte| byte == b'}')) {
        (Some(b'{'), Some(end)) => {
            Declared::OneOf(Vocabulary::of(COMMAS.cells(&kind[1..end]).map(|cell| cell.text())))
        }
        _ if is_any(&["numeric", "real", "integer"]) => Declared::Numbers,
        _ if is_any(&["string", "date"]) => Declared::Anything,
        _ => refuse!(
            "{} needs a name and then numeric, string, date or a list such as {{yes, no}}",
            quoted(line)
        ),
    };
    Ok(Some((String::from_utf8_lossy(&name).into(), declared)))
}
