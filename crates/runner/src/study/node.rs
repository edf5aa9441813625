//! TOML values that know their key and their line.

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
        let message = error.to_string();
        Error::Refused(message.strip_prefix("--").unwrap_or(&message).into())
            .at(format!("line {}", self.line()))
    }

    pub fn refuse<T>(&self, message: String) -> Result<T> {
        Err(self.blame(Error::Refused(message)))
    }

    pub fn must_be<T>(&self, legal: &str) -> Result<T> {
        self.refuse(format!("`{}` must be {legal}", self.key))
    }

    pub fn unknown<T>(&self, known: &[&str]) -> Result<T> {
        let name = self.name();
        if Setting::named(&name).is_ok() {
            return self.refuse(format!("`{name}` belongs in an [[experiment]]"));
        } else if DataSetting::named(&name).is_some() {
            return self.refuse(format!("`{name}` belongs under [data]"));
        }
        let likeness = |known: &&&str| (strsim::jaro_winkler(known, &name) * 100.0) as u32;
        let remedy = match known.iter().max_by_key(likeness).filter(|near| likeness(near) > 85) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the keys here are {}", known.join(", ")),
        };
        self.refuse(format!("unknown key `{}`; {remedy}", self.key))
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
            _ => self.must_be("a table of keys and values"),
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
            .map_or_else(|| self.must_be("one value or more"), Ok)
    }

    /// A single value, as it would be typed after a flag.
    pub fn scalar(&self) -> Result<String> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(integer) => integer.to_string(),
            DeValue::Float(float) => float.as_str().into(),
            DeValue::Boolean(yes) => yes.to_string(),
            _ => return self.must_be("a word, a number, or true or false"),
        })
    }

    pub fn switch(&self) -> Result<bool> {
        crate::options::value::switch(&self.scalar()?)
            .map_or_else(|| self.must_be("true or false"), Ok)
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
