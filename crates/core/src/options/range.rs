//! The ranges that numbers must lie in.

use crate::{Error, Result, Wording, wording};

/// Each holds only finite numbers.
#[derive(Clone, Copy)]
pub(crate) enum Range {
    Finite,
    Positive,
    NotNegative,
}

impl Range {
    /// Refuses an option that has a value outside it.
    pub fn require(self, option: &'static str, values: &[f64]) -> Result<()> {
        let bad = values.iter().find(|&&value| !(value.is_finite() && self.holds(value)));
        bad.map_or(Ok(()), |value| Err(Error::bad_option(option, value, self.wording())))
    }

    fn holds(self, value: f64) -> bool {
        match self {
            Self::Finite => true,
            Self::Positive => value > 0.0,
            Self::NotNegative => value >= 0.0,
        }
    }

    pub fn wording(self) -> Wording {
        match self {
            Self::Finite => wording!("finite", "是有限的数"),
            Self::Positive => wording!("a positive number", "是正数"),
            Self::NotNegative => wording!("0 or a positive number", "是 0 或正数"),
        }
    }
}
