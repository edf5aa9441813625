//! The embedded font, which lets Chinese render on a machine that has none.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use font_subset::Font;
use unicode_width::UnicodeWidthChar;

/// A TrueType subset of Noto Sans CJK SC under the SIL Open Font License; see `font/`. It is
/// stored unpacked, so the system reads none of it until a glyph is needed.
pub static FONT: &[u8] = include_bytes!("../font/rosenblatt-sans.ttf");

/// The CSS font families of figures and pages. The embedded font, which supplies only Chinese, must
/// come first: as a fallback, Chromium loads it too late for the first words that need it.
pub const FONT_FAMILY: &str = "'Rosenblatt Sans','Helvetica Neue',Arial,'Liberation Sans',\
    'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif";

/// A CSS rule that embeds the Chinese characters of a text, or nothing if it has none.
pub fn font_face(text: &str) -> String {
    let wanted: BTreeSet<char> = text.chars().filter(|it| it.width() == Some(2)).collect();
    if wanted.is_empty() {
        return String::new();
    }
    let font = Font::opentype(FONT).expect("the embedded font is valid");
    let held: BTreeSet<char> = wanted.into_iter().filter(|&it| font.contains_char(it)).collect();
    match (!held.is_empty()).then(|| font.subset(&held)) {
        Some(Ok(subset)) => format!(
            "@font-face{{font-family:'Rosenblatt Sans';src:url(data:font/ttf;base64,{})}}",
            STANDARD.encode(subset.to_opentype())
        ),
        _ => String::new(),
    }
}
