//! The language, which must be known before the arguments are parsed, since the help is in it.

use std::ffi::OsString;
use std::sync::OnceLock;

use rosenblatt_text::Lang;
use rosenblatt_text::number::half_width;

static LANG: OnceLock<Lang> = OnceLock::new();

/// Settles the language of this process: that of `--lang`, or else the system's.
pub fn settle(arguments: &[OsString]) -> Lang {
    let of_system = || sys_locale::get_locale()?.parse().ok();
    *LANG.get_or_init(|| asked_for(arguments).or_else(of_system).unwrap_or_default())
}

fn asked_for(arguments: &[OsString]) -> Option<Lang> {
    let words = arguments.iter().take_while(|&word| word != "--");
    let words = Vec::from_iter(words.map(|word| half_width(&word.to_string_lossy())));
    let at = words.iter().rposition(|word| word.split('=').next() == Some("--lang"))?;
    words[at].strip_prefix("--lang=").or_else(|| Some(words.get(at + 1)?))?.parse().ok()
}

pub fn current() -> Lang {
    LANG.get().copied().unwrap_or_default()
}

/// The one of two wordings that the user reads.
pub fn tr(english: &'static str, chinese: &'static str) -> &'static str {
    current().pick(english, chinese)
}

/// The end of a command's help. Each of the `examples` follows a line break.
pub fn with_examples(remarks: &str, examples: &str) -> String {
    format!("{remarks}\n\n{}{examples}", tr("Examples:", "示例:")).trim_start().into()
}
