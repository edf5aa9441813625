//! Everything this crate can refuse.

use rosenblatt_text::{Lang, Message, message};

/// Why a figure could not be made. It prints as the English of its [`message`](Self::message).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message().text(Lang::En))]
#[non_exhaustive]
pub enum Error {
    /// The samples do not fit the recording.
    Core(#[from] rosenblatt::Error),
    /// A file name or a word names no [`Format`](crate::Format).
    UnknownFormat(String),
    /// The format cannot be had of this figure, or in a build without the feature `export`.
    Unavailable(crate::Format),
    /// A picture could not be turned into pixels or a PDF.
    Raster(String),
}

impl Error {
    /// What to tell the user.
    pub fn message(&self) -> Message {
        match self {
            Self::Core(error) => error.wording().into(),
            Self::UnknownFormat(name) => message!(
                "{name:?} names no figure format; use .svg, .pdf, .png, .gif or .html",
                "{name:?} 不是支持的图片格式；请用 .svg、.pdf、.png、.gif 或 .html"
            ),
            Self::Unavailable(format) => message!(
                "this figure cannot be written as .{format} here",
                "这里无法把这幅图存为 .{format}"
            ),
            Self::Raster(cause) => message!(
                "the figure could not be rendered: {cause}",
                "这幅图无法转成这种格式；请改存为 .svg"
            ),
        }
    }
}

impl From<Error> for rosenblatt_runner::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Core(error) => Self::Core(error),
            other => Self::Refused(other.message()),
        }
    }
}
