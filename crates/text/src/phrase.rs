//! Pieces of sentences: counts with their units, shares and lists. Minus signs are typeset.

use crate::Lang;
use crate::number::{count, push_list, round, short, typeset};

/// A longer list of rows, names or numbers is cut short.
pub const LONGEST_LIST: usize = 12;
/// How many numbers stand for a vector that is cut short.
const SHOWN_OF_LONGER: usize = 4;

/// Something counted: the English singular and plural, and the Chinese with its measure word.
pub type Unit = [&'static str; 3];
pub const UPDATES: Unit = ["update", "updates", "次修正"];
pub const PASSES: Unit = ["pass", "passes", "轮"];
pub const CHECKS: Unit = ["check", "checks", "次判别"];
pub const ERRORS: Unit = ["error", "errors", "个错误"];
pub const ROWS: Unit = ["row", "rows", "行"];

pub fn counted(amount: u64, [one, many, chinese]: Unit, lang: Lang) -> String {
    format!("{} {}", count(amount), lang.pick(if amount == 1 { one } else { many }, chinese))
}

/// To a tenth of a percent, but 100% only if nothing is missing.
pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round().min(if share < 1.0 { 999.0 } else { 1000.0 });
    format!("{:.1}%", tenths / 10.0)
}

pub fn number(value: f64) -> String {
    typeset(&short(value))
}

/// A length or a ratio, to four digits.
pub fn measure(value: f64) -> String {
    number(round(value, 4))
}

/// "(1, −2, 0)", cut short if long.
pub fn vector(values: &[f64]) -> String {
    let mut text = String::new();
    push_vector(&mut text, values, short);
    typeset(&text)
}

pub(crate) fn push_vector(line: &mut String, values: &[f64], write: fn(f64) -> String) {
    line.push('(');
    if values.len() <= LONGEST_LIST {
        push_list(line, values, ", ", write);
    } else {
        push_list(line, &values[..SHOWN_OF_LONGER], ", ", short);
        line.push_str(", …");
    }
    line.push(')');
}

/// "a, b, c", cut short if long.
pub fn comma_list(items: &[String], lang: Lang) -> String {
    let comma = lang.pick(", ", "、");
    match items {
        [.., last] if items.len() > LONGEST_LIST => {
            format!("{}{comma}…{comma}{last}", items[..LONGEST_LIST / 2].join(comma))
        }
        _ => items.join(comma),
    }
}

/// "a, b and c", cut short if long.
pub fn and_list(items: &[String], lang: Lang) -> String {
    match items {
        [first @ .., last] if lang == Lang::En && (2..=LONGEST_LIST).contains(&items.len()) => {
            format!("{} and {last}", first.join(", "))
        }
        _ => comma_list(items, lang),
    }
}

pub fn capitalized(sentence: &str) -> String {
    with_first_letter(sentence, str::make_ascii_uppercase)
}

/// A name keeps its capital.
pub fn uncapitalized(sentence: &str) -> String {
    if ["LMS", "Ho–Kashyap", "Fisher"].iter().any(|name| sentence.starts_with(name)) {
        return sentence.into();
    }
    with_first_letter(sentence, str::make_ascii_lowercase)
}

fn with_first_letter(sentence: &str, change: fn(&mut str)) -> String {
    let mut sentence = sentence.to_owned();
    sentence.get_mut(..1).map(change);
    sentence
}
