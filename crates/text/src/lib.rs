//! Languages, messages, numbers, names and tables as people read them, in English and Chinese.

mod lang;
mod message;
mod names;
pub mod number;
pub mod phrase;
mod system;
pub mod table;

pub use lang::{Lang, UnknownLang};
pub use message::{Message, Part};
pub use names::Names;
