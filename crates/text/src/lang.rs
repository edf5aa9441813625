//! The languages that results are worded in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Message, message};

/// English or Simplified Chinese.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

impl Lang {
    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Lang::En => english,
            Lang::Zh => chinese,
        }
    }

    /// The same, for a pair of wordings.
    pub fn of<T>(self, [english, chinese]: [T; 2]) -> T {
        self.pick(english, chinese)
    }

    /// The value of a page's `lang` attribute.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-Hans")
    }

    /// Sentences as one paragraph; Chinese puts no space between them.
    pub fn paragraph(self, sentences: &[String]) -> String {
        sentences.join(self.pick(" ", ""))
    }
}

/// Formats the one of two templates that is in the given language.
///
/// ```
/// use rosenblatt_text::{Lang, say};
///
/// let row = 3;
/// assert_eq!(say!(Lang::Zh, "row {row}", "第 {row} 行"), "第 3 行");
/// assert_eq!(say!(Lang::En, "row {}", "第 {} 行", row + 1), "row 4");
/// ```
#[macro_export]
macro_rules! say {
    ($lang:expr, $english:literal, $chinese:literal $(, $($arguments:tt)*)?) => {
        match $lang {
            $crate::Lang::En => format!($english $(, $($arguments)*)?),
            $crate::Lang::Zh => format!($chinese $(, $($arguments)*)?),
        }
    };
}

/// A language that there is no wording for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message().text(Lang::En))]
pub struct UnknownLang(pub String);

impl UnknownLang {
    /// What to tell the user.
    pub fn message(&self) -> Message {
        let Self(name) = self;
        message!(
            "the language is {name:?}, but it must be en or zh",
            "语言为 {name:?}，但必须是 en 或 zh"
        )
    }
}

impl FromStr for Lang {
    type Err = UnknownLang;

    /// Reads `en` or `zh`, alone or at the head of a locale such as `zh_CN.UTF-8`.
    fn from_str(text: &str) -> Result<Self, UnknownLang> {
        let language = text.split(['_', '-', '.']).next().unwrap_or_default();
        match language.to_ascii_lowercase().as_str() {
            "en" => Ok(Lang::En),
            "zh" => Ok(Lang::Zh),
            _ => Err(UnknownLang(text.into())),
        }
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.pick("en", "zh"))
    }
}
