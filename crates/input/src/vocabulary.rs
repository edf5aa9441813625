//! Names that stay the same name in another case, spacing or Unicode form.

use foldhash::HashMap;
use itertools::Itertools;
use rosenblatt_text::refuse;
use unicode_normalization::UnicodeNormalization;

use crate::error::quoted;
use crate::text::{DecimalStyle, is_invisible, loses_digits};
use crate::{ColumnName, Note, Result};

/// Whether a trimmed cell stands for no value.
pub(crate) fn is_missing(text: &str) -> bool {
    let spellings = ["", "?", "？", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "\\N"];
    spellings.iter().any(|spelling| text.eq_ignore_ascii_case(spelling)) || is_sheet_error(text)
}

/// Whether a cell is a formula's failure, such as `#DIV/0!`.
pub(crate) fn is_sheet_error(text: &str) -> bool {
    let has_marks = text.len() > 4 && text.starts_with('#') && text.ends_with(['!', '?']);
    text == "#N/A" || (has_marks && !text.contains(char::is_lowercase))
}

/// What all spellings of a name share. `1`, `+1` and `1.0` are one name, as are `yes` and `Yes.`.
pub(crate) fn key(text: &str) -> String {
    cased_key(text).to_lowercase()
}

/// The same, where case counts.
fn cased_key(text: &str) -> String {
    // A name is stored in its printable form, which must have the same key.
    let text = printable(text);
    let text = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(&text);
    if let Some(number) = DecimalStyle::Usual.read(text).filter(|&it| !loses_digits(text, it)) {
        return number.to_string();
    }
    let mut key: String = text.nfkc().filter(|&c| !is_invisible(c) && !c.is_control()).collect();
    if key.chars().any(char::is_alphanumeric) {
        key.truncate(key.trim_end_matches(['.', '。']).len());
    }
    key
}

/// A name on one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control());
    parts.filter(|part| !part.is_empty()).join(" ").nfc().collect()
}

/// A numbered list of names: classes, categories, headings or sheets.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    names: Vec<String>,
    /// Every spelling met, with its name's number and how often it was written.
    spellings: indexmap::IndexMap<String, (usize, usize), foldhash::fast::RandomState>,
    keys: HashMap<String, usize>,
    keep_case: bool,
    /// Whether names were given beforehand.
    is_settled: bool,
}

impl Vocabulary {
    pub fn new(keep_case: bool) -> Self {
        Self { keep_case, ..Self::default() }
    }

    /// Names that are settled. Each keeps its own number, however alike two are.
    pub fn of(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map_into().collect_vec();
        let mut vocabulary = Self { is_settled: !names.is_empty(), names, ..Self::default() };
        for (at, name) in vocabulary.names.iter().enumerate() {
            vocabulary.spellings.entry(name.clone()).or_insert((at, usize::MAX));
            vocabulary.keys.entry(cased_key(name)).or_insert(at);
        }
        for (at, name) in vocabulary.names.iter().enumerate() {
            vocabulary.keys.entry(key(name)).or_insert(at);
        }
        vocabulary
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether a name would change if it were read as a number, as `1.10` would.
    pub fn needs_text(&self) -> bool {
        let changes =
            |name: &str| DecimalStyle::Usual.read(name).is_some_and(|it| it.to_string() != name);
        self.names.iter().any(|name| changes(name))
    }

    /// Whether exactly this text is a name.
    pub fn holds(&self, text: &str) -> bool {
        self.spellings.contains_key(text)
    }

    /// The number of the name that is spelled most like `text`.
    pub fn find(&self, text: &str) -> Option<usize> {
        let exact = self.spellings.get(text).map(|spelling| spelling.0);
        let by_key = |key: String| self.keys.get(&key).copied();
        exact.or_else(|| by_key(cased_key(text))).or_else(|| by_key(self.key(text)))
    }

    fn key(&self, text: &str) -> String {
        if self.keep_case { cased_key(text) } else { key(text) }
    }

    /// Numbers a spelling that is written `count` times. A name takes its commonest spelling.
    pub fn add(&mut self, text: &str, count: usize) -> usize {
        if self.is_settled
            && let Some(at) = self.find(text)
        {
            return at;
        }
        let spelling = printable(text);
        let at = *self.keys.entry(self.key(text)).or_insert(self.names.len());
        if at == self.names.len() {
            self.names.push(spelling.clone());
        }
        let written = &mut self.spellings.entry(spelling.clone()).or_insert((at, 0)).1;
        *written = written.saturating_add(count);
        if *written > self.spellings[&self.names[at]].1 {
            self.names[at] = spelling;
        }
        at
    }

    /// Says which spellings were merged, or refuses if their case seems to be the very point.
    pub fn merges(&self, column: &ColumnName) -> Result<Vec<Note>> {
        let mut others = vec![Vec::new(); self.names.len()];
        for (spelling, &(at, _)) in &self.spellings {
            others[at].extend((*spelling != self.names[at]).then(|| spelling.clone()));
        }
        let merged: Vec<_> = self.names.iter().zip(others).filter(|m| !m.1.is_empty()).collect();
        let by_case = |(kept, others): &&(&String, Vec<String>)| {
            others.iter().any(|other| cased_key(other) != cased_key(kept))
        };
        let letters = merged.iter().filter(by_case).filter(|m| m.0.chars().count() == 1).count();
        if let Some((kept, others)) = merged.iter().find(by_case)
            && (letters >= 3 || (self.names.len() == 1 && kept.chars().count() <= 2))
        {
            refuse!(
                "{} has {} and {}, which differ only in case; pass --keep-case if they are \
                 different, or spell them alike",
                "{}中的 {} 和 {} 只有大小写不同；如果它们确实不同，请用 --keep-case，\
                 否则请统一写法",
                column,
                quoted(kept),
                quoted(&others[0])
            );
        }
        let note = |(kept, spellings): (&String, _)| Note::Merged {
            column: column.clone(),
            kept: kept.clone(),
            spellings,
        };
        Ok(merged.into_iter().map(note).collect())
    }
}
