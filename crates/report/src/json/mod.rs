//! Results as JSON. Keys and values are the same in every language.

mod checked;
mod layout;
mod parts;
mod study;
mod trace;
mod trained;

pub use checked::Checked;
pub use layout::{write, write_rest};
pub use parts::Numbers;
pub use study::Summarized;
pub use trace::trace_entry;
pub use trained::{Tested, Trained};
