//! Text in any encoding, cut into records, cells and numbers.

mod cells;
mod delimiter;
mod digits;
mod encoding;
mod fraction;
mod number;
mod records;
mod stream;

pub(crate) use cells::{Cell, Wanted, is_invisible, trimmed, unescaped};
pub(crate) use digits::{leading_digits, prefix};
pub(crate) use encoding::Bytes;
pub use fraction::Fraction;
pub(crate) use number::{DecimalStyle, any_reading, decorated, loses_digits, readings};
pub(crate) use records::{Comment, OtherLines, Record, Records, comment, content_lines};
pub(crate) use stream::{ROUND, TextStream};
