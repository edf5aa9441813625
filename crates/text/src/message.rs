//! What an error says: both languages at once, and the settings that it names.

use std::borrow::Cow;
use std::ops::{Add, Range};

use rosenblatt::Wording;

use crate::Lang;

/// Words whose reader is not yet known. It has no `Display`, so that English cannot slip into a
/// Chinese sentence: [`message!`](crate::message!) makes one, and [`text`](Self::text) shows it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Message {
    texts: [Box<str>; 2],
    /// The flags that it names, without their dashes. The first is the one that it concerns.
    settings: Vec<String>,
}

/// Makes a [`Message`] from an English and a Chinese template. An argument that is itself a
/// message is put in the same language. A setting is named by its flag.
///
/// ```
/// use rosenblatt_text::{Lang, message};
///
/// let number = 3;
/// let column = message!("column {number}", "第 {number} 列");
/// let empty = message!("{} is empty; --ignore it", "{}为空；可用 --ignore 略去", column);
/// assert_eq!(empty.text(Lang::Zh), "第 3 列为空；可用 --ignore 略去");
/// assert_eq!(empty.setting(), Some("ignore"));
/// ```
#[macro_export]
macro_rules! message {
    ($english:literal, $chinese:literal $(, $part:expr)* $(,)?) => {
        $crate::Message::compose(
            $english,
            &[$($crate::Part::to_message(&$part)),*],
            // Naming `$part` is what repeats the call, once for each.
            |lang, _next| $crate::say!(lang, $english, $chinese $(, _next(stringify!($part)))*),
        )
    };
}

/// Returns an error made from a [`message!`](crate::message!).
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::message!($($message)*).into()) };
}

impl Message {
    #[doc(hidden)]
    pub fn compose(
        template: &str,
        parts: &[Self],
        fill: impl Fn(Lang, &mut dyn FnMut(&str) -> String) -> String,
    ) -> Self {
        let texts = [Lang::En, Lang::Zh].map(|lang| {
            let mut parts = parts.iter().map(|part| part.text(lang));
            fill(lang, &mut |_| parts.next().unwrap_or_default().into()).into()
        });
        // Flags are sought in the template alone, so that a user's text is never taken for one.
        let (mut settings, mut parts) = (Vec::new(), parts.iter());
        for piece in template.split_inclusive("{}") {
            settings.extend(flags(piece).map(|(_, name)| name.to_owned()));
            settings.extend(parts.next().into_iter().flat_map(|part| part.settings.clone()));
        }
        settings.extend(parts.flat_map(|part| part.settings.clone()));
        Self { texts, settings }
    }

    /// A name, a number or a user's text, which is written alike in both languages.
    pub fn verbatim(text: impl ToString) -> Self {
        Wording::verbatim(text).into()
    }

    /// What `words` gives in each language.
    pub fn in_each(words: impl Fn(Lang) -> String) -> Self {
        [&*words(Lang::En), &*words(Lang::Zh)].into()
    }

    /// The flag of a setting.
    pub fn flag(name: &str) -> Self {
        Self::verbatim(format!("--{name}")).about(name)
    }

    /// Several, with `gap` between them.
    pub fn joined(items: impl IntoIterator<Item = impl Part>, gap: impl Part) -> Self {
        let join = |all, item| all + gap.to_message() + item;
        items.into_iter().map(|item| item.to_message()).reduce(join).unwrap_or_default()
    }

    /// Several, with commas between them.
    pub fn list(items: impl IntoIterator<Item = impl Part>) -> Self {
        Self::joined(items, message!(", ", "、"))
    }

    /// Says which setting it concerns, where that is not the first that it names.
    pub fn about(mut self, setting: &str) -> Self {
        self.settings.insert(0, setting.into());
        self
    }

    /// The same change to the text in each language.
    pub fn map(self, change: impl Fn(&str) -> String) -> Self {
        Self { texts: self.texts.map(|text| change(&text).into()), ..self }
    }

    /// The name of the setting that it concerns.
    pub fn setting(&self) -> Option<&str> {
        self.settings.first().map(String::as_str)
    }

    pub fn text(&self, lang: Lang) -> &str {
        lang.pick(&*self.texts[0], &*self.texts[1])
    }

    /// The text with other words for its flags. `reword` gets a setting's name and the text after
    /// its flag, and gives the words and what is then left of that text.
    pub fn reworded(
        &self,
        lang: Lang,
        reword: impl for<'a> Fn(&str, &'a str) -> Option<(String, &'a str)>,
    ) -> String {
        let is_named = |(_, name): &(_, &str)| self.settings.iter().any(|it| it == name);
        let (mut done, mut rest) = (String::new(), self.text(lang));
        while let Some((place, name)) = flags(rest).find(is_named) {
            let (before, flag, after) =
                (&rest[..place.start], &rest[place.clone()], &rest[place.end..]);
            let (words, after) = reword(name, after).unwrap_or((flag.into(), after));
            // Chinese sets a flag off with spaces, which words of its own do not need.
            let is_tight = lang == Lang::Zh && !words.is_ascii();
            done += if is_tight { before.strip_suffix(' ').unwrap_or(before) } else { before };
            done += &words;
            rest = if is_tight { after.strip_prefix(' ').unwrap_or(after) } else { after };
        }
        done + rest
    }
}

/// The place and name of each flag in a text.
fn flags(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("--").filter_map(|(start, _)| {
        let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let name = text[start + 2..].split(|c| !is_letter(c)).next()?;
        (!name.is_empty()).then(|| (start..start + 2 + name.len(), name))
    })
}

impl Add for Message {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        message!("{}{}", "{}{}", self, more)
    }
}

impl From<Wording> for Message {
    fn from(wording: Wording) -> Self {
        [wording.as_str(), wording.chinese()].into()
    }
}

/// A pair from a table: the English and the Chinese.
impl From<[&str; 2]> for Message {
    fn from(texts: [&str; 2]) -> Self {
        Self { texts: texts.map(Into::into), settings: Vec::new() }
    }
}

/// What may be an argument of [`message!`](crate::message!). Not all that prints is, since an
/// error prints in English.
pub trait Part {
    fn to_message(&self) -> Message;
}

impl Part for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

impl<T: Part + ?Sized> Part for &T {
    fn to_message(&self) -> Message {
        (**self).to_message()
    }
}

macro_rules! verbatim_parts {
    ($($kind:ty),*) => {$(
        impl Part for $kind {
            fn to_message(&self) -> Message {
                Message::verbatim(self)
            }
        }
    )*};
}
verbatim_parts!(str, String, Cow<'_, str>, std::path::Display<'_>, char, u32, u64, usize, f64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_flags_of_a_template_are_reworded() {
        let heading = "--step";
        let wrong = message!("{heading} is no --label", "{heading} 不能用作 --label",);
        let advice = message!("{}; try --labels", "{}；可用 --labels 指定", wrong);
        let labelled = |lang| advice.reworded(lang, |name, rest| Some((format!("“{name}”"), rest)));
        assert_eq!(labelled(Lang::En), "--step is no “label”; try “labels”");
        assert_eq!(labelled(Lang::Zh), "--step 不能用作“label”；可用“labels”指定");
        assert_eq!(advice.setting(), Some("label"));
    }
}
