//! Numbers as people write them. Each becomes the double nearest to the decimal written.

use unicode_normalization::UnicodeNormalization;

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

/// The finite number that `text` starts with, and the text after it, if it plainly loses no digits.
#[inline(always)]
pub(crate) fn prefix(text: &[u8], mark: u8) -> Option<(f64, &[u8])> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let negative = text.first() == Some(&b'-');
    let unsigned = &text[usize::from(negative)..];
    let (mut digits, mut count) = leading_digits(unsigned, 0);
    let mut rest = &unsigned[count..];
    let mut places = 0;
    if rest.first() == Some(&mark) {
        (digits, places) = many_digits(&rest[1..], digits);
        count += places;
        rest = &rest[1 + places..];
    }
    if count == 0 {
        return if let [b'+', b'0'..=b'9' | b'.', ..] = text {
            signless(&text[1..], mark)
        } else {
            None
        };
    }
    if count > 15 || matches!(rest, [b'e' | b'E', ..]) {
        let (value, length) = (mark == b'.').then(|| any_prefix(text))??;
        let exponent = &rest[..rest.len().saturating_sub(text.len() - length)];
        let is_kept = (count <= 15 && (value.is_normal() || digits == 0))
            || is_printed_double(value, digits, places, exponent);
        return is_kept.then_some((value, &text[length..]));
    }
    // Both are exact doubles, so their quotient is correctly rounded.
    let signed = if negative { -(digits as i64) } else { digits as i64 };
    Some((if places == 0 { signed as f64 } else { signed as f64 / TENS[places] }, rest))
}

/// [`prefix`] after a plus sign, kept out of the way of the usual case.
#[inline(never)]
fn signless(text: &[u8], mark: u8) -> Option<(f64, &[u8])> {
    prefix(text, mark)
}

/// The powers of a number from 0 up.
const fn powers<const COUNT: usize>(base: u128) -> [u128; COUNT] {
    let (mut powers, mut at) = ([1; COUNT], 1);
    while at < COUNT {
        powers[at] = powers[at - 1] * base;
        at += 1;
    }
    powers
}

/// Whether `value` prints as these `digits`, with so many `places` and an `exponent` such as `e-3`.
/// It spares numbers of the usual sizes the slow [`loses_digits`].
#[inline]
fn is_printed_double(value: f64, digits: u64, places: usize, exponent: &[u8]) -> bool {
    static FIVES: [u128; 33] = powers(5);
    let places = match exponent {
        [] => places,
        [_, b'-', power @ ..] => places.saturating_add(leading_digits(power, 0).0 as usize),
        [_, b'+', power @ ..] | [_, power @ ..] => {
            places.saturating_sub(leading_digits(power, 0).0 as usize)
        }
    };
    // The value is mantissa / 2^halvings, so its digits are mantissa · 5^places / 2^shift.
    let mantissa = u128::from(value.to_bits() & ((1 << 52) - 1) | 1 << 52);
    let halvings = 1075_usize.saturating_sub((value.abs().to_bits() >> 52) as usize);
    let (1..=32, shift @ 1..128) = (places, halvings.saturating_sub(places)) else {
        // Zero has any number of zeros.
        let is_zero = value == 0.0 && digits == 0 && places < 64;
        return is_zero || (places == 0 && value.abs() < 2_f64.powi(53) && exponent.is_empty());
    };
    let doubled = (mantissa * FIVES[places]) >> (shift - 1);
    // Only the last 64 bits of long `digits` are known, and only they can differ.
    doubled.div_ceil(2) as u64 == digits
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

/// Appends the digits at the start of `text` to `value`, and counts them.
#[inline(always)]
pub(crate) fn leading_digits(text: &[u8], mut value: u64) -> (u64, usize) {
    let mut count = 0;
    while let Some(digit @ 0..=9) = text.get(count).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        count += 1;
    }
    (value, count)
}

/// The same, eight bytes at a time, which pays from about four digits on.
#[inline(always)]
fn many_digits(text: &[u8], mut value: u64) -> (u64, usize) {
    static TENS: [u128; 9] = powers(10);
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let mut count = 0;
    while let Some(&bytes) = text[count..].first_chunk() {
        let bytes = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
        // A byte's top bit is set, or comes to be, unless it is now 0 to 9.
        let others = (bytes | bytes.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
        let found = others.trailing_zeros() as usize / 8;
        if found > 0 {
            // Neighbouring digits are joined in twos, then in fours, then all eight.
            let ones = bytes << (64 - 8 * found);
            let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_ffff_0000_ffff;
            let all = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
            value = value.wrapping_mul(TENS[found] as u64).wrapping_add(all);
        }
        count += found;
        if found < 8 {
            return (value, count);
        }
    }
    let (value, more) = leading_digits(&text[count..], value);
    (value, count + more)
}

/// A finite number in any notation, and its length.
fn any_prefix(text: &[u8]) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    // Adding zero turns −0 into 0, so that equal cells have equal bits.
    value.is_finite().then_some((value + 0.0, length))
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
