//! Fitting text to a width.

use std::borrow::Cow;

use itertools::Itertools;
use textwrap::{Options, WordSeparator};
use unicode_width::UnicodeWidthStr;

use super::style::LARGEST;

/// About how wide a label can get.
pub fn text_width(text: &str) -> f64 {
    LARGEST * ems(text)
}

/// A text's width at size 1. It errs on the wide side, since the reader's font is unknown.
fn ems(text: &str) -> f64 {
    // A Chinese character is one em and two columns wide. One column suits a small letter.
    let beyond_its_column = |character: char| match character {
        '.' | ',' => -0.21,
        '0'..='9' | '−' => 0.08,
        _ if character.is_uppercase() => 0.25,
        _ => 0.0,
    };
    0.5 * text.width() as f64 + text.chars().map(beyond_its_column).sum::<f64>()
}

/// A label cut short, if need be, to fit a width.
pub fn shorten(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.into();
    }
    let mut used = LARGEST;
    let fits = |character: &char| {
        used += text_width(character.encode_utf8(&mut [0; 4]));
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Labels cut short so that they can still be told apart: those with one beginning keep the part
/// where they differ, and any that are alike even so are numbered.
pub fn shorten_apart(texts: &[String], width: f64) -> Vec<String> {
    let mut labels = texts.iter().map(|text| shorten(text, width)).collect_vec();
    let alike = |labels: &[String]| {
        let groups = (0..labels.len()).into_group_map_by(|&at| labels[at].clone()).into_values();
        groups.filter(|group| !group.iter().map(|&at| &texts[at]).all_equal())
    };
    for group in alike(&labels) {
        let first = &texts[group[0]];
        let is_shared = |&end: &usize| group.iter().all(|&at| texts[at].starts_with(&first[..end]));
        let shared = first.char_indices().map(|(at, _)| at).take_while(is_shared).last();
        let shared = &first[..shared.unwrap_or(0)];
        // From the start of the word, if that is near.
        let word = shared.trim_end_matches(|it: char| it.is_ascii_alphanumeric()).len();
        let from = if shared.len() - word < 8 { word } else { shared.len() };
        for at in group {
            let end = shorten(&texts[at][from..], width * 0.6);
            labels[at] = shorten(&texts[at], width - text_width(&end)) + &end;
        }
    }
    for at in alike(&labels).flatten() {
        labels[at] = format!("{} #{}", shorten(&labels[at], width - 3.0 * LARGEST), at + 1);
    }
    labels
}

/// A paragraph as lines that fit a width.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<Cow<'_, str>> {
    let columns = (text.width() as f64 * width / (size * ems(text))) as usize;
    let layout = Options::new(columns).word_separator(WordSeparator::UnicodeBreakProperties);
    textwrap::wrap(text, layout)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_labels_stay_apart() {
        let apart = |ends: &[&str]| {
            let texts = ends.iter().map(|end| format!("Patients of the first trial who {end}"));
            shorten_apart(&texts.collect_vec(), 250.0)
        };
        let two = apart(&["recovered", "relapsed"]);
        assert!(two[0].starts_with("Patients") && two[0].ends_with("…recovered"), "{two:?}");
        assert!(two[1].ends_with("…relapsed"));
        let many = apart(&[
            "",
            "left",
            "stayed for the whole of year 1",
            "stayed for the whole of year 2",
        ]);
        assert!(many.iter().all_unique() && many.iter().all(|it| text_width(it) <= 250.0));
    }

    #[test]
    fn lines_break_at_spaces_and_never_before_chinese_punctuation() {
        assert_eq!(wrap("one two three", 10.0, 50.0), ["one two", "three"]);
        assert_eq!(wrap("权向量，解区。", 10.0, 30.0), ["权向", "量，解", "区。"]);
    }
}
