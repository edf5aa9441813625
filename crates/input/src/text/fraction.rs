//! Fractions as people type them: `1/2`, `-3/4`.

use rosenblatt::Decimal;

/// One whole number over another.
#[derive(Debug, Clone, Copy)]
pub struct Fraction {
    pub(crate) numerator: f64,
    pub(crate) denominator: u64,
}

impl Fraction {
    /// `None` for any other text, which includes dates and seasons such as `03/14` and `2019/20`.
    pub fn parse(text: &str) -> Option<Self> {
        let (above, below) = text.split_once('/')?;
        let whole = |text: &str| {
            let is_plain = text.bytes().all(|byte| byte.is_ascii_digit()) && text.len() <= 15;
            text.parse::<u64>().ok().filter(|_| is_plain && (text == "0" || !text.starts_with('0')))
        };
        let (sign, above) = match above.strip_prefix(['-', '−']) {
            Some(above) => (-1.0, above),
            None => (1.0, above.strip_prefix('+').unwrap_or(above)),
        };
        let numerator = whole(above).filter(|year| !(1901..2100).contains(year))? as f64;
        let denominator = whole(below).filter(|&number| number > 0)?;
        Some(Self { numerator: sign * numerator + 0.0, denominator })
    }

    /// The nearest double.
    pub fn value(self) -> f64 {
        self.numerator / self.denominator as f64
    }

    /// Whether its double means exactly this, as that of 1/5 does and that of 1/3 does not.
    pub fn is_decimal(self) -> bool {
        let product = &Decimal::of(self.value()) * &Decimal::of(self.denominator as f64);
        product == Decimal::of(self.numerator)
    }
}
