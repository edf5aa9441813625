//! Everything this crate can refuse.

use crate::Setting;

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. Each prints as a finished message.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The library refused.
    #[error("{}", as_typed(.0))]
    Core(rosenblatt::Error),
    /// A file could not be read.
    #[error(transparent)]
    Input(#[from] rosenblatt_input::Error),
    /// A request makes no sense.
    #[error("{0}")]
    Refused(String),
    /// The range to be recorded holds none of the run's updates.
    #[error(
        "there is nothing to draw from update {first}: the run ends at update {updates}; \
         choose a rising range that starts within it"
    )]
    EmptyRange { first: u64, updates: u64 },
    /// Another error, and where it arose.
    #[error("{place}: {error}")]
    At {
        /// A line of a study file, or one run of a sweep.
        place: String,
        /// What went wrong there.
        error: Box<Error>,
    },
}

impl Error {
    /// Says where the error arose.
    pub fn at(self, place: impl Into<String>) -> Self {
        Self::At { place: place.into(), error: Box::new(self) }
    }
}

impl From<rosenblatt::Error> for Error {
    fn from(error: rosenblatt::Error) -> Self {
        Self::Core(error)
    }
}

/// The library names an option by its field, and people know it by its flag.
fn as_typed(error: &rosenblatt::Error) -> String {
    use rosenblatt::Error::{BadOption, NotTaken};
    let message = error.to_string();
    if let BadOption { option, .. } | NotTaken { option, .. } = error
        && let Some(setting) = Setting::of_field(option)
    {
        return message.replacen(option, &format!("--{setting}"), 1);
    }
    message
}
