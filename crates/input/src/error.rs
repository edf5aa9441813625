//! Why a file was refused.

use std::fmt;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal. It prints as the file, the place, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    line: Option<usize>,
    column: Option<String>,
    message: String,
}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use refuse;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, column: None, message: message.into() }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: self.file.or_else(|| Some(file.replace(char::is_control, " "))), ..self }
    }

    pub(crate) fn in_no_file(self) -> Self {
        Self { file: None, ..self }
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Turns a line counted within a block of text into a line of the file.
    pub(crate) fn below(self, lines: usize) -> Self {
        Self { line: self.line.map(|line| line + lines), ..self }
    }

    pub(crate) fn followed_by(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }

    pub(crate) fn in_column(self, column: impl fmt::Display) -> Self {
        Self { column: Some(column.to_string()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let place: Vec<_> =
            [&self.file, &line, &self.column].into_iter().flatten().cloned().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(format!("cannot be read: {error}")))
    }
}

impl From<rosenblatt::Error> for Error {
    fn from(error: rosenblatt::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// A user's text for a message: in quotes, shortened, and harmless to a terminal.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 48;
    let text = String::from_utf8_lossy(text.as_ref());
    let shown = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let start: String = text.chars().take(SHOWN).map(shown).collect();
    format!("\"{start}{}\"", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// The first few items, with a count of the rest.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(10).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
