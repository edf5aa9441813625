//! The page's own files, all of them part of the program.

use rosenblatt::Options;
use rosenblatt_figures::{FONT_FAMILY, Kind, REPLAY_CSS, REPLAY_JS};
use rosenblatt_input::BUILT_IN;
use rosenblatt_runner::{Setting, Shape};
use rosenblatt_text::Lang;
use serde_json::{Value, json};

use crate::limits;

pub fn html() -> &'static str {
    include_str!("../web/index.html")
}

pub fn css() -> String {
    let font = "@font-face { font-family: 'Rosenblatt Sans'; src: url(font.ttf); \
        unicode-range: U+2E80-FFFF; }";
    let own = include_str!("../web/playground.css");
    format!("{font}\nbody {{ font-family: {FONT_FAMILY}; }}\n{REPLAY_CSS}{own}")
}

pub fn js(lang: Lang) -> String {
    let product = json!({
        "lang": lang,
        "builtIn": BUILT_IN,
        "fileBytes": limits::FILE_BYTES,
        "kinds": Kind::ALL.map(|kind| json!([kind, in_both(|lang| kind.title(lang).into())])),
        "settings": Setting::ALL.iter().copied().map(control).collect::<Value>(),
    });
    let own = concat!(
        include_str!("../web/address.js"),
        include_str!("../web/form.js"),
        include_str!("../web/editor.js"),
        include_str!("../web/playground.js"),
    );
    format!("{REPLAY_JS}(() => {{\n\"use strict\";\nconst PRODUCT = {product};\n{own}}})();\n")
}

fn in_both(words: impl Fn(Lang) -> String) -> Value {
    json!({ "en": words(Lang::En), "zh": words(Lang::Zh) })
}

/// What the page needs to offer a setting: its title, its default, and any choices.
fn control(setting: Setting) -> Value {
    let usual = setting.text(&Options::default());
    let mut texts = match setting.shape() {
        Shape::Word(words) => words.to_vec(),
        Shape::Switch => vec!["false", "true"],
        Shape::Whole | Shape::Number | Shape::Numbers => Vec::new(),
    };
    if !texts.is_empty() && !texts.contains(&usual.as_str()) {
        texts.insert(0, &usual);
    }
    let choices = texts.iter().filter_map(|text| {
        let mut options = Options::default();
        setting.apply(&mut options, text).ok()?;
        Some(json!([text, in_both(|lang| setting.value(&options, lang))]))
    });
    json!({
        "name": setting.name(),
        "title": in_both(|lang| setting.title(lang).into()),
        "usual": usual,
        "hint": in_both(|lang| setting.value(&Options::default(), lang)),
        "choices": choices.collect::<Value>(),
    })
}
