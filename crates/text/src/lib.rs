//! Languages, numbers and names as people read them, in English and Chinese.

mod lang;
mod names;
pub mod number;
pub mod phrase;

pub use lang::{Lang, UnknownLang};
pub use names::Names;
