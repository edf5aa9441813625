//! Everything this crate can refuse.

use std::{fmt, io};

use rosenblatt::Wording;
use rosenblatt_text::{Lang, Message, message};
use serde::Serialize;

use crate::options::labelled;
use crate::{DataSetting, Setting};

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. It prints as the English of its [`message`](Self::message).
#[derive(Debug)]
pub enum Error {
    /// The library refused.
    Core(rosenblatt::Error),
    /// A file could not be read.
    Input(rosenblatt_input::Error),
    /// The operating system refused.
    System(io::Error),
    /// A request makes no sense.
    Refused(Message),
    /// The range to be recorded holds none of the run's updates.
    EmptyRange { first: u64, updates: u64 },
    /// Another error, and where it arose.
    At {
        /// A line of a study file, or one run of a sweep.
        place: Message,
        /// What went wrong there.
        error: Box<Error>,
    },
}

/// An error for someone who sees a form, and no flags.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FormError {
    /// The name of the setting whose field is to be marked.
    pub setting: Option<&'static str>,
    pub text: String,
}

impl Error {
    /// Says where the error arose.
    pub fn at(self, place: Message) -> Self {
        Self::At { place, error: Box::new(self) }
    }

    /// Says at which line of a study file.
    pub fn at_line(self, line: usize) -> Self {
        self.at(message!("line {line}", "第 {line} 行"))
    }

    /// What to tell someone who types flags.
    pub fn message(&self) -> Message {
        match self {
            // The library names an option by its field, and people know it by its flag.
            Self::Core(error) => match error.option().and_then(Setting::of_field) {
                Some(it) => Message::from(error.wording_with(&format!("--{it}"))).about(it.name),
                None => error.wording().into(),
            },
            Self::Input(error) => error.message(),
            Self::System(error) => error.into(),
            Self::Refused(message) => message.clone(),
            Self::EmptyRange { first, updates } => message!(
                "there is nothing to draw from update {first}: the run ends at update {updates}; \
                 choose a rising range that starts within it",
                "从第 {first} 次修正起没有内容可画：训练在第 {updates} 次修正后就结束了；\
                 请选一个起点在此之内、从小到大的范围"
            ),
            Self::At { place, error } => message!("{}: {}", "{}：{}", place, error.message()),
        }
    }

    /// The same with each field's label in place of its flag.
    pub fn on_form(&self, lang: Lang) -> FormError {
        let message = self.with_choice_as_shown().as_ref().unwrap_or(self).message();
        let setting = message.setting().and_then(|name| {
            let of_data = DataSetting::named(name).map(|it| it.name);
            of_data.or_else(|| Some(Setting::named(name).ok()?.name))
        });
        FormError { setting, text: labelled(&message, lang) }
    }

    /// A Chinese form shows a choice in words, not as it is typed.
    fn with_choice_as_shown(&self) -> Option<Self> {
        let Self::Core(rosenblatt::Error::BadOption { option, value, legal }) = self else {
            return None;
        };
        let shown = Setting::of_field(option)?.choice(value, Lang::Zh)?;
        let value = Wording::new(value.as_str(), format!("“{shown}”"));
        Some(Self::Core(rosenblatt::Error::BadOption { option, value, legal: legal.clone() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message().text(Lang::En))
    }
}

impl std::error::Error for Error {}

impl From<rosenblatt::Error> for Error {
    fn from(error: rosenblatt::Error) -> Self {
        Self::Core(error)
    }
}

impl From<rosenblatt_input::Error> for Error {
    fn from(error: rosenblatt_input::Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Refused(message)
    }
}
