//! A file's rows once they are parsed, and which of them are used.

mod cells;
mod kept;
mod numbering;
mod rounded;
mod strays;

pub(crate) use cells::{Grid, NONE, ONE_COLUMN, Word, extend};
pub(crate) use kept::{KeptRows, Tally, missing_value};
pub(crate) use numbering::Numbering;
pub(crate) use rounded::Rounded;
pub(crate) use strays::{is_miswritten, not_a_number, require_numbers, stray_number, stray_word};
