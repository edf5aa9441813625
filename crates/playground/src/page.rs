//! The page's own files, all of them part of the program.

use rosenblatt::{Method, Options};
use rosenblatt_figures::{FONT_FAMILY, Kind, REPLAY_CSS, REPLAY_JS};
use rosenblatt_input::BUILT_IN;
use rosenblatt_runner::{SETTINGS, Setting};
use rosenblatt_text::Lang;
use serde_json::{Value, json};

use crate::limits;

/// The settings that decide which others there are.
const CHOOSERS: [&str; 2] = ["method", "kernel"];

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
        "families": families(),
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

/// What the page needs to offer a setting: its label, and any choices.
fn control(setting: &Setting) -> Value {
    let choice = |(text, options)| json!([text, in_both(|lang| setting.value(&options, lang))]);
    json!({
        "name": setting.name,
        "title": in_both(|lang| lang.of(setting.label).into()),
        "help": in_both(|lang| lang.of(setting.help).into()),
        "prominent": setting.prominent,
        "choices": setting.choices(&Options::default()).into_iter().map(choice).collect::<Value>(),
    })
}

/// The other methods, then the perceptron under each kernel, and last the plain perceptron. Each
/// has the setting that chooses it, and how every setting behaves under it.
fn families() -> Value {
    let choosers = SETTINGS.iter().filter(|setting| CHOOSERS.contains(&setting.name));
    let chosen = choosers.flat_map(|setting| {
        let others = setting.choices(&Options::default()).into_iter();
        let others = others.filter(|(_, options)| *options != Options::default());
        others.map(|(text, options)| (json!([setting.name, text]), options))
    });
    let family = |(chosen_by, options): (Value, Options)| {
        let each = SETTINGS.iter().map(|setting| (setting.name, behaviour(setting, &options)));
        json!({ "chosenBy": chosen_by, "settings": each.collect::<Value>() })
    };
    chosen.chain([(Value::Null, Options::default())]).map(family).collect()
}

/// A setting's default in a family, and when to hide it.
fn behaviour(setting: &Setting, family: &Options) -> Value {
    let method = if CHOOSERS.contains(&setting.name) { Method::default() } else { family.method };
    let usual = Options::of(method);
    let switches = setting.switches(family).into_iter();
    let switches = switches.filter(|(other, _)| !CHOOSERS.contains(&other.name));
    // Here no rows are held out, so the seed can only shuffle them or draw a start.
    let is_idle = setting.name == "seed" && !family.takes("order") && !family.takes("init");
    json!({
        "applies": setting.applies(family) && !is_idle,
        "switches": switches.map(|(other, text)| json!([other.name, text])).collect::<Value>(),
        "usual": setting.text(&usual),
        "hint": in_both(|lang| setting.value(&usual, lang)),
    })
}
