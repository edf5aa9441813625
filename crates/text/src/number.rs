//! Numbers as people write them. The text is ASCII until it goes through [`typeset`].

/// The shortest text that reads back as the same number, with an exponent only at extreme sizes.
///
/// ```
/// use rosenblatt_text::number::exact;
///
/// assert_eq!([0.2, -0.0, -20000.0, 5.6e-17].map(exact), ["0.2", "0", "-20000", "5.6e-17"]);
/// ```
pub fn exact(value: f64) -> String {
    if value == 0.0 {
        "0".into()
    } else if (1e-5..1e15).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// The nearest number of so many significant digits.
pub fn round(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.max(1) - 1).parse().unwrap_or(value)
}

/// A number for reading at a glance: whole if it has at most ten digits, as a hand calculation's
/// numbers do, and otherwise rounded to six.
///
/// ```
/// use rosenblatt_text::number::short;
///
/// assert_eq!([short(-123456.7), short(1.0 / 3.0)], ["-123456.7", "0.333333"]);
/// ```
pub fn short(value: f64) -> String {
    let whole = exact(value);
    if whole.len() <= 10 || round(value, 10) == value { whole } else { exact(round(value, 6)) }
}

/// A count with its thousands marked: `87,776`.
pub fn count(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

/// Numbers with true minus signs, for figures and pages.
pub fn typeset(numbers: &str) -> String {
    numbers.replace('-', "−")
}

/// What was typed on a Chinese keyboard, or pasted from a book, in the ASCII that it stands for.
///
/// ```
/// assert_eq!(rosenblatt_text::number::half_width("（－１，0。2、−3）"), "(-1,0.2,-3)");
/// ```
pub fn half_width(text: &str) -> String {
    let plain = |c| match c {
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '。' | '｡' => '.',
        '、' => ',',
        '−' | '–' | '—' | '﹣' => '-',
        '【' => '[',
        '】' => ']',
        '\u{3000}' | '\u{a0}' => ' ',
        other => other,
    };
    text.chars().map(plain).collect()
}

/// A number in subscript digits.
pub fn subscript(value: usize) -> String {
    in_digits(value, ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'])
}

/// A number in superscript digits.
pub fn superscript(value: usize) -> String {
    in_digits(value, ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'])
}

fn in_digits(value: usize, digits: [char; 10]) -> String {
    value.to_string().bytes().map(|digit| digits[usize::from(digit - b'0')]).collect()
}

pub(crate) fn push_list(
    line: &mut String,
    values: &[f64],
    between: &str,
    write: fn(f64) -> String,
) {
    for (index, &value) in values.iter().enumerate() {
        line.push_str(if index == 0 { "" } else { between });
        push_number(line, value, write);
    }
}

/// A long trace is mostly whole numbers, which print several times faster as integers.
pub(crate) fn push_number(line: &mut String, value: f64, write: fn(f64) -> String) {
    if f64::from(value as i32) == value {
        line.push_str(itoa::Buffer::new().format(value as i32));
    } else {
        line.push_str(&write(value));
    }
}
