//! The bytes that each delimiter stands for.

use crate::Delimiter;

const FULL_WIDTH: [&[u8]; 4] = [b",", "，".as_bytes(), "；".as_bytes(), "、".as_bytes()];
const SPACES: [&[u8]; 4] = [b" ", b"\t", "\u{a0}".as_bytes(), "\u{3000}".as_bytes()];

impl Delimiter {
    /// The length of the delimiter that `text` starts with, if it does.
    #[inline]
    pub(super) fn at_start(self, text: &[u8]) -> Option<usize> {
        let any = |marks: &[&[u8]]| marks.iter().find(|m| text.starts_with(m)).map(|m| m.len());
        match self {
            Self::Byte(byte) => (text.first() == Some(&byte)).then_some(1),
            Self::Spaces => any(&SPACES),
            Self::FullWidth => any(&FULL_WIDTH),
        }
    }

    /// Whether a new cell starts after this much of a record.
    pub(crate) fn precedes_cell(self, before: &[u8]) -> bool {
        let padding = before.iter().rev().take_while(|&&byte| self.pads(byte)).count();
        let before = &before[..before.len() - padding];
        before.is_empty()
            || match self {
                Self::Byte(byte) => before.ends_with(&[byte]),
                Self::Spaces => padding > 0 || SPACES.iter().any(|mark| before.ends_with(mark)),
                Self::FullWidth => FULL_WIDTH.iter().any(|mark| before.ends_with(mark)),
            }
    }

    #[inline]
    pub(super) fn pads(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self != Self::Byte(b'\t'))
    }
}
