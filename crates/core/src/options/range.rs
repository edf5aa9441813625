//! The ranges that numbers must lie in.

use crate::{Error, Result, Wording, wording};

/// Each holds only finite numbers.
#[derive(Clone, Copy)]
pub(crate) enum Range {
    Finite,
    Positive,
    NotNegative,
    Share,
    /// Neither none nor all.
    ProperShare,
}

impl Range {
    /// Refuses an option that has a value outside it.
    pub fn require(self, option: &'static str, values: &[f64]) -> Result<()> {
        let is_legal = |value: f64| value.is_finite() & self.holds(value);
        // A start may be very long, and a loop with no way out is several times as fast.
        if values.iter().fold(true, |all, &value| all & is_legal(value)) {
            return Ok(());
        }
        let bad = values.iter().find(|&&value| !is_legal(value));
        bad.map_or(Ok(()), |value| Err(Error::bad_option(option, value, self.wording())))
    }

    fn holds(self, value: f64) -> bool {
        match self {
            Self::Finite => true,
            Self::Positive => value > 0.0,
            Self::NotNegative => value >= 0.0,
            Self::Share => (0.0..=1.0).contains(&value),
            Self::ProperShare => value > 0.0 && value < 1.0,
        }
    }

    pub fn wording(self) -> Wording {
        match self {
            Self::Finite => wording!("finite", "是有限的数"),
            Self::Positive => wording!("a positive number", "是正数"),
            Self::NotNegative => wording!("0 or a positive number", "是 0 或正数"),
            Self::Share => wording!("from 0 to 1", "在 0 到 1 之间"),
            Self::ProperShare => wording!("above 0 and below 1", "大于 0 且小于 1"),
        }
    }
}
