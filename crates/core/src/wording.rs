//! The words of an error, which always come in both languages.

use std::fmt;
use std::ops::Deref;

/// The same words in English and in Chinese. It prints as, and dereferences to, the English.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wording {
    english: Box<str>,
    chinese: Box<str>,
}

/// Formats both templates of a [`Wording`], which capture what they need by name.
#[doc(hidden)]
#[macro_export]
macro_rules! wording {
    ($english:literal, $chinese:literal $(,)?) => {
        $crate::Wording::new(format!($english), format!($chinese))
    };
}

impl Wording {
    /// Pairs two texts that mean the same.
    pub fn new(english: impl Into<Box<str>>, chinese: impl Into<Box<str>>) -> Self {
        Self { english: english.into(), chinese: chinese.into() }
    }

    /// A number or a name, which is written alike in both.
    pub fn verbatim(text: impl ToString) -> Self {
        let text = text.to_string();
        Self::new(&*text, &*text)
    }

    /// The English.
    pub fn as_str(&self) -> &str {
        &self.english
    }

    /// The Simplified Chinese.
    pub fn chinese(&self) -> &str {
        &self.chinese
    }
}

impl Deref for Wording {
    type Target = str;

    fn deref(&self) -> &str {
        &self.english
    }
}

impl AsRef<str> for Wording {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Wording {
    fn eq(&self, english: &str) -> bool {
        self.as_str() == english
    }
}

impl PartialEq<&str> for Wording {
    fn eq(&self, english: &&str) -> bool {
        self.as_str() == *english
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self)
    }
}

impl From<Wording> for String {
    fn from(wording: Wording) -> Self {
        wording.english.into()
    }
}
