//! Numbers as people write them. Each becomes the double nearest to the decimal written.

use unicode_normalization::UnicodeNormalization;

use super::digits::{any_prefix, prefix};
use super::fraction::Fraction;
use crate::DecimalMark;

/// A decimal mark that no number holds.
pub(crate) const NO_MARK: u8 = b'\n';

/// What is known about a file's decimal mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum DecimalStyle {
    /// The other mark groups thousands.
    Known(DecimalMark),
    /// Nothing shows it, so a point is decimal as usual, and a comma is refused.
    Usual,
    /// Nothing shows it and either is likely, so 1.234 and 1,234 are both refused.
    Unknown,
}

impl DecimalStyle {
    /// The mark that [`prefix`] may trust.
    pub fn byte(self) -> u8 {
        match self {
            Self::Known(DecimalMark::Point) | Self::Usual => b'.',
            Self::Known(DecimalMark::Comma) => b',',
            Self::Unknown => NO_MARK,
        }
    }

    /// The value of a trimmed cell, if it has just one.
    pub fn read(self, text: &str) -> Option<f64> {
        match self {
            Self::Known(mark) => with_mark(text, mark),
            Self::Usual if text.contains(',') => None,
            Self::Usual => with_mark(text, DecimalMark::Point),
            Self::Unknown => match readings(text) {
                (Some(point), Some(comma)) if point != comma => None,
                (point, comma) => point.or(comma),
            },
        }
    }
}

/// The value with a decimal point, and with a decimal comma.
pub(crate) fn readings(text: &str) -> (Option<f64>, Option<f64>) {
    (with_mark(text, DecimalMark::Point), with_mark(text, DecimalMark::Comma))
}

/// The value under either mark, or as a fraction.
pub(crate) fn any_reading(text: &str) -> Option<f64> {
    with_mark(text, DecimalMark::Point)
        .or_else(|| with_mark(text, DecimalMark::Comma))
        .or_else(|| Fraction::parse(text).map(Fraction::value))
}

/// Whether a number's text means something else than the shortest decimal of its double does.
/// A double that a program printed with spare digits, as `%.18e` does, loses nothing.
pub(crate) fn loses_digits(text: &str, value: f64) -> bool {
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or(text).nfkc();
        mantissa.filter(char::is_ascii_digit).collect::<String>().trim_matches('0').to_owned()
    };
    let typed = digits(text);
    let is_whole = value.abs() >= 1.0 && !text.contains(['.', ',', 'e', 'E']);
    // No double has more than 767 digits.
    let printed = || digits(&format!("{value:.*e}", typed.len().clamp(1, 800) - 1));
    (typed.len() > 15 || !value.is_normal())
        && typed != digits(&format!("{value:e}"))
        && (is_whole || typed != printed())
}

fn with_mark(text: &str, mark: DecimalMark) -> Option<f64> {
    let (mark, grouper) = if mark == DecimalMark::Point { (b'.', b',') } else { (b',', b'.') };
    if let Some((value, [])) = prefix(text.as_bytes(), mark) {
        return Some(value);
    }
    let mut plain = Vec::new();
    for c in text.chars() {
        let byte = match c {
            '−' | '–' | '－' => b'-',
            '。' => b'.',
            '＋' | '．' | '０'..='９' => (c as u32 - 0xfee0) as u8,
            // A plain space is not among these: it may be a delimiter.
            '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => grouper,
            '0'..='9' | '+' | '-' | '.' | ',' | 'e' | 'E' => c as u8,
            _ => return None,
        };
        plain.push(match byte {
            _ if byte == mark => b'.',
            _ if byte == grouper => b',',
            _ => byte,
        });
    }
    if plain.contains(&b',') {
        let unsigned = &plain[usize::from(matches!(plain[0], b'-' | b'+'))..];
        let whole = unsigned.iter().take_while(|&&b| b.is_ascii_digit() || b == b',').count();
        let mut groups = unsigned[..whole].split(|&byte| byte == b',');
        let leads = groups.next().is_some_and(|g| (1..=3).contains(&g.len()) && g[0] != b'0');
        if !leads || !groups.all(|group| group.len() == 3) || unsigned[whole..].contains(&b',') {
            return None;
        }
        plain.retain(|&byte| byte != b',');
    }
    any_prefix(&plain).filter(|&(_, length)| length == plain.len()).map(|(value, _)| value)
}

/// A number with text around it, such as `$5` or `2.5 kg`: before, value and after.
pub(crate) fn decorated(text: &str) -> Option<(&str, f64, &str)> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let value = any_reading(&text[start..end].replace(' ', "'"))?;
    Some((text[..start].trim_matches(['-', '+', '.']), value, &text[end..]))
}
