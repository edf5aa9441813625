//! TOML values that know their key and their line.
//!
//! They stand in for a derived `Deserialize`, which cannot keep the lines of keys that come from the
//! tables of options, nor word its refusals in Chinese.

use rosenblatt_text::{Message, message};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Text;
use crate::{DataSetting, Error, Result, Setting};

/// Where each line of a file starts.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at + 1).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    lines: &'a Lines,
}

pub fn entries<'a>(table: &'a DeTable<'a>, lines: &'a Lines) -> Vec<Node<'a>> {
    let mut nodes: Vec<_> =
        table.iter().map(|(key, value)| Node { key: key.get_ref(), value, lines }).collect();
    nodes.sort_by_key(|node| node.value.span().start);
    nodes
}

impl<'a> Node<'a> {
    pub fn line(&self) -> usize {
        self.lines.at(self.value.span().start)
    }

    /// The key as a flag spells it.
    pub fn name(&self) -> String {
        self.key.replace('_', "-").to_lowercase()
    }

    pub fn blame(&self, error: Error) -> Error {
        // The same settings are flags on a command line, and plain keys here.
        let message = error.message().map(|text| text.strip_prefix("--").unwrap_or(text).into());
        Error::Refused(message).at_line(self.line())
    }

    pub fn refuse<T>(&self, message: Message) -> Result<T> {
        Err(self.blame(Error::Refused(message)))
    }

    pub fn must_be<T>(&self, legal: Message) -> Result<T> {
        self.refuse(message!("`{}` must be {}", "`{}` 必须是{}", self.key, legal))
    }

    pub fn unknown<T>(&self, known: &[&str]) -> Result<T> {
        let name = self.name();
        if Setting::named(&name).is_ok() {
            return self.refuse(message!(
                "`{name}` belongs in an [[experiment]]",
                "`{name}` 应写在 [[experiment]] 之下"
            ));
        } else if DataSetting::named(&name).is_some() {
            return self
                .refuse(message!("`{name}` belongs under [data]", "`{name}` 应写在 [data] 之下"));
        }
        let likeness = |known: &&&str| (strsim::jaro_winkler(known, &name) * 100.0) as u32;
        let remedy = match known.iter().max_by_key(likeness).filter(|near| likeness(near) > 85) {
            Some(near) => message!("did you mean `{near}`?", "是不是想写 `{near}`？"),
            None => message!("the keys here are {}", "此处可用的键有 {}", Message::list(known)),
        };
        self.refuse(message!("unknown key `{}`; {}", "没有 `{}` 这个键；{}", self.key, remedy))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_array(&self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_number(&self) -> bool {
        matches!(self.value.get_ref(), DeValue::Integer(_) | DeValue::Float(_))
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        match self.value.get_ref() {
            DeValue::Table(table) => Ok(entries(table, self.lines)),
            _ => self.must_be(message!("a table of keys and values", "由键和值组成的表")),
        }
    }

    /// The items of a list, or else the value alone.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    /// As [`items`](Self::items), but an empty list is refused.
    pub fn some_items(&self) -> Result<Vec<Self>> {
        Some(self.items())
            .filter(|items| !items.is_empty())
            .map_or_else(|| self.must_be(message!("one value or more", "一个或多个值")), Ok)
    }

    /// A single value, as it would be typed after a flag.
    pub fn scalar(&self) -> Result<String> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(integer) => integer.to_string(),
            DeValue::Float(float) => float.as_str().into(),
            DeValue::Boolean(yes) => yes.to_string(),
            _ => {
                return self.must_be(message!(
                    "a word, a number, or true or false",
                    "文字、数字、true 或 false"
                ));
            }
        })
    }

    pub fn switch(&self) -> Result<bool> {
        crate::options::value::switch(&self.scalar()?)
            .map_or_else(|| self.must_be(message!("true or false", " true 或 false")), Ok)
    }

    /// Words, or a table of them by language.
    pub fn text(&self) -> Result<Text> {
        if !self.is_table() {
            let words = self.scalar()?;
            return Ok(Text { en: words.clone(), zh: words });
        }
        let (mut en, mut zh) = (None, None);
        for node in self.entries()? {
            match node.key {
                "en" => en = Some(node.scalar()?),
                "zh" => zh = Some(node.scalar()?),
                _ => return node.unknown(&["en", "zh"]),
            }
        }
        let either = en.clone().or(zh.clone()).unwrap_or_default();
        Ok(Text { en: en.unwrap_or(either.clone()), zh: zh.unwrap_or(either) })
    }
}
