//! What the page makes its controls from: the runner's tables of options, and the ready sets.

use rosenblatt::{Method, Options};
use rosenblatt_figures::Kind;
use rosenblatt_runner::{DATA_SETTINGS, DataSetting, SETTINGS, Setting, Shape, Takes, Words};
use rosenblatt_text::Lang;
use rosenblatt_text::phrase::capitalized;
use serde_json::{Value, json};

use crate::experiment::options_of;
use crate::sets::{SETS, Set};

/// The settings that decide which others there are.
const CHOOSERS: [&str; 2] = ["method", "kernel"];

pub fn controls() -> Value {
    json!({
        "sets": SETS.iter().map(ready_set).collect::<Value>(),
        "kinds": Kind::ALL.map(|kind| json!([kind, in_both(|lang| kind.title(lang).into())])),
        "reading": reading_settings().map(reading_control).collect::<Value>(),
        "settings": SETTINGS.iter().map(control).collect::<Value>(),
        "families": families(),
    })
}

/// The options for reading a file. None of them names another file.
pub fn reading_settings() -> impl Iterator<Item = &'static DataSetting> {
    DATA_SETTINGS.iter().filter(|setting| setting.commands.contains(&"play"))
}

pub fn in_both(words: impl Fn(Lang) -> String) -> Value {
    json!({ "en": words(Lang::En), "zh": words(Lang::Zh) })
}

fn both([english, chinese]: Words) -> Value {
    json!({ "en": english, "zh": chinese })
}

fn ready_set(set: &Set) -> Value {
    let attempt = |&(name, text): &(&str, &str)| {
        let options = options_of([(name, text)]).expect("a ready set's settings are valid");
        let setting = Setting::named(name).expect("it has just been applied");
        let title = in_both(|lang| capitalized(&setting.phrase(&options, lang)));
        json!({ "title": title, "settings": { name: text } })
    };
    json!({
        "name": set.name,
        "title": both([set.name, set.chinese]),
        "lesson": both(set.lesson),
        "tries": set.tries.iter().map(attempt).collect::<Value>(),
        "table": set.table().expect("a ready set can be read"),
    })
}

fn reading_control(setting: &DataSetting) -> Value {
    let choices = if setting.takes == Takes::Nothing { &[["yes", "是"]] } else { setting.choices };
    let choice = |&words: &Words| json!([words[0], both(words)]);
    json!({
        "name": setting.name,
        "title": both(setting.label),
        "help": both(setting.help),
        "choices": choices.iter().map(choice).collect::<Value>(),
    })
}

/// What the page needs to offer a setting: its label, and any choices.
fn control(setting: &Setting) -> Value {
    let choice = |(text, options)| json!([text, in_both(|lang| setting.value(&options, lang))]);
    json!({
        "name": setting.name,
        "title": both(setting.label),
        "help": both(setting.help),
        "prominent": setting.prominent,
        "choices": setting.choices(&Options::default()).into_iter().map(choice).collect::<Value>(),
    })
}

/// How every setting behaves under each method and kernel. The page takes the first family whose
/// `chosenBy` it has set, so the plain perceptron, which needs none, comes last.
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
    // Some settings need another to be given, whatever its value.
    let is_needed = |other: &&Setting| {
        let mut given = family.clone();
        other.shape == Shape::Number
            && other.apply(&mut given, "1").is_ok()
            && setting.applies(&given) != setting.applies(family)
    };
    let switches = switches.map(|(other, text)| json!([other.name, text]));
    let switches = switches.chain(SETTINGS.iter().filter(is_needed).map(|it| json!([it.name])));
    // Here no rows are held out, so the seed can only shuffle them or draw a start.
    let is_idle = setting.name == "seed" && !family.takes("order") && !family.takes("init");
    json!({
        "applies": setting.applies(family) && !is_idle,
        "switches": switches.collect::<Value>(),
        "usual": setting.text(&usual),
        "hint": in_both(|lang| setting.value(&usual, lang)),
    })
}
