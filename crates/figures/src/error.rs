//! Everything this crate can refuse.

/// Why a figure could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The samples do not fit the recording.
    #[error(transparent)]
    Core(#[from] rosenblatt::Error),
    /// A file name or a word names no [`Format`](crate::Format).
    #[error("{0:?} names no figure format; use .svg, .png, .gif or .html")]
    UnknownFormat(String),
    /// A picture could not be turned into pixels.
    #[error("the figure could not be rendered: {0}")]
    Raster(String),
}

impl From<Error> for rosenblatt_runner::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Core(error) => Self::Core(error),
            other => Self::Refused(other.to_string()),
        }
    }
}
