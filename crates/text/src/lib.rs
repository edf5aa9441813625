//! Languages, numbers, names and tables as people read them, in English and Chinese.

mod lang;
mod names;
pub mod number;
pub mod phrase;
pub mod table;

pub use lang::{Lang, UnknownLang};
pub use names::Names;
