//! Why a file was refused.

use std::fmt;

use rosenblatt_text::table::escape::terminal;
use rosenblatt_text::{Lang, Message, Part, message};

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal. It prints as the English of its [`message`](Self::message).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<Box<Message>>,
    line: Option<usize>,
    column: Option<Box<Message>>,
    cause: Box<Message>,
}

impl Error {
    pub(crate) fn new(cause: Message) -> Self {
        Self { file: None, line: None, column: None, cause: Box::new(cause) }
    }

    /// The file, the place, the cause and the remedy.
    pub fn message(&self) -> Message {
        let [file, column] = [&self.file, &self.column].map(|it| it.as_deref().cloned());
        let line = self.line.map(|line| message!("line {line}", "第 {line} 行"));
        let parts = [file, line, column].into_iter().flatten();
        let place = parts.reduce(|all, part| message!("{}, {}", "{}，{}", all, part));
        place.map_or(*self.cause.clone(), |place| message!("{}: {}", "{}：{}", place, *self.cause))
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(self, file: impl Part) -> Self {
        let printable = || Box::new(file.to_message().map(|it| terminal(it).into()));
        Self { file: self.file.or_else(|| Some(printable())), ..self }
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

    pub(crate) fn followed_by(self, more: Message) -> Self {
        Self { cause: Box::new(*self.cause + more), ..self }
    }

    pub(crate) fn in_column(self, column: impl Part) -> Self {
        Self { column: Some(Box::new(column.to_message())), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message().text(Lang::En))
    }
}

impl std::error::Error for Error {}

impl From<Message> for Error {
    fn from(cause: Message) -> Self {
        Self::new(cause)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            Self::new(message!("cannot be read: {}", "无法读取：{}", error))
        })
    }
}

impl From<rosenblatt::Error> for Error {
    fn from(error: rosenblatt::Error) -> Self {
        Self::new(error.wording().into())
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
pub(crate) fn listed(items: impl IntoIterator<Item = impl Part>) -> Message {
    let mut items = items.into_iter();
    let shown = Message::list(items.by_ref().take(10));
    match items.count() {
        0 => shown,
        more => message!("{} and {more} more", "{}（另有 {more} 个）", shown),
    }
}
