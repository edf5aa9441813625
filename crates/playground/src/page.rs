//! The page's own files, all of them part of the program.

use rosenblatt::Options;
use rosenblatt_figures::{FONT_FAMILY, Kind, REPLAY_CSS, REPLAY_JS};
use rosenblatt_input::BUILT_IN;
use rosenblatt_runner::{SETTINGS, Setting};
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
        "settings": SETTINGS.iter().map(control).collect::<Value>(),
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

/// What the page needs to offer a setting: its label, its default, any choices, and when to
/// hide it.
fn control(setting: &Setting) -> Value {
    let usual = Options::default();
    let choice = |(text, options)| json!([text, in_both(|lang| setting.value(&options, lang))]);
    let switches =
        setting.switches(&usual).into_iter().map(|(other, text)| json!([other.name, text]));
    json!({
        "name": setting.name,
        "title": in_both(|lang| lang.of(setting.label).into()),
        "help": in_both(|lang| lang.of(setting.help).into()),
        "prominent": setting.prominent,
        "applies": setting.applies(&usual),
        "switches": switches.collect::<Value>(),
        "usual": setting.text(&usual),
        "hint": in_both(|lang| setting.value(&usual, lang)),
        "choices": setting.choices(&usual).into_iter().map(choice).collect::<Value>(),
    })
}
