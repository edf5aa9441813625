//! Text that stays text in a terminal, a spreadsheet, Markdown, LaTeX and a page.

use std::borrow::Cow;

use super::{Format, latex};

/// `text` as it must be written in `format` to be shown as it is. Where people copy numbers from,
/// a typeset minus becomes the one that programs read.
pub fn words(text: &str, format: Format) -> Cow<'_, str> {
    match format {
        Format::Text | Format::Markdown | Format::Csv if text.contains('−') => {
            words(&text.replace('−', "-"), format).into_owned().into()
        }
        Format::Text => terminal(text),
        Format::Csv => csv(text),
        Format::Markdown => markdown(text),
        Format::Latex => latex::words(text),
        Format::Html => html(text),
    }
}

/// On one line, and with nothing that a terminal would obey.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

/// One CSV field. What a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv(text: &str) -> Cow<'_, str> {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.parse().is_ok_and(f64::is_finite)
        && text.len() > 1;
    let text: Cow<str> = if formula { format!("'{text}").into() } else { text.into() };
    if text.contains([',', '"', '\n', '\r', ';', '\t']) {
        return format!("\"{}\"", text.replace('"', "\"\"")).into();
    }
    text
}

/// HTML or XML, in content and in quoted attributes.
pub fn html(text: &str) -> Cow<'_, str> {
    substitute(text, |c| {
        Some(Cow::Borrowed(match c {
            '&' => "&amp;",
            '<' => "&lt;",
            '>' => "&gt;",
            '"' => "&quot;",
            '\'' => "&#39;",
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => " ",
            _ => return None,
        }))
    })
}

/// Inline Markdown that shows `text` as it is, in a table's cell too.
fn markdown(text: &str) -> Cow<'_, str> {
    substitute(text, |c| {
        Some(match c {
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '$' | '~' | '#' => format!("\\{c}").into(),
            _ => return None,
        })
    })
}

/// The text on one line, `with` a replacement for some of its characters.
pub(super) fn substitute(
    text: &str,
    with: impl Fn(char) -> Option<Cow<'static, str>>,
) -> Cow<'_, str> {
    let text = terminal(text);
    if text.chars().all(|c| with(c).is_none()) {
        return text;
    }
    let mut out = String::with_capacity(text.len() + 16);
    for c in text.chars() {
        match with(c) {
            Some(replacement) => out.push_str(&replacement),
            None => out.push(c),
        }
    }
    out.into()
}
