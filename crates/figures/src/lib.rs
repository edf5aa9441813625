//! Figures and replays of perceptron runs, in English and Chinese.

mod lang;
mod names;
pub mod number;

pub use lang::{Lang, UnknownLang};
pub use names::Names;
