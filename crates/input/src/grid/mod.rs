//! A file's rows once they are parsed, and which of them are used.

mod cells;
mod kept;
mod numbering;
mod rounded;
pub(crate) mod strays;

pub(crate) use cells::{Grid, NONE, ONE_COLUMN, Word, extend};
pub(crate) use kept::{KeptRows, Tally, missing_value};
pub(crate) use numbering::Numbering;
pub(crate) use rounded::Rounded;
