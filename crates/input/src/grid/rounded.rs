//! Numbers whose doubles do not print as they were typed: fractions, and those of many digits.

use foldhash::HashMap;
use rosenblatt_text::{Message, message};

use crate::error::quoted;
use crate::text::loses_digits;

/// What was typed, by its place in a list of values.
#[derive(Default)]
pub(crate) struct Rounded(Vec<(usize, Box<str>)>);

impl Rounded {
    /// Remembers the text at the next place, if its double stands for another number.
    pub fn notice(&mut self, at: usize, text: &str, value: f64) {
        self.0.extend((text.contains('/') || loses_digits(text, value)).then(|| (at, text.into())));
    }

    pub fn append(&mut self, other: &mut Self, offset: usize) {
        self.0.extend(other.0.drain(..).map(|(at, text)| (at + offset, text)));
    }

    #[inline]
    pub fn typed(&self, at: usize) -> Option<&str> {
        self.0.binary_search_by_key(&at, |entry| entry.0).ok().map(|found| &*self.0[found].1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Counts the ones that lost digits among features, each given as its place, column and value.
    /// `for_training`, one whose rounding could change a verdict is an error, with its place.
    pub fn count(
        &self,
        features: impl Iterator<Item = (usize, usize, f64)> + Clone,
        for_training: bool,
    ) -> Result<usize, (usize, Message)> {
        if self.is_empty() {
            return Ok(0);
        }
        let (mut count, mut firsts) = (0, HashMap::default());
        let refusal = |at, typed, value: f64, harm: Message| {
            let message = message!(
                "{} would lose digits and become {value}{}, as a number holds about 16, down to \
                 1e-308; subtract a common offset, change the unit, or --ignore the column",
                "{} 会丢失数位而变成 {value}{}，因为一个数只能保留约 16 位有效数字，最小到 \
                 1e-308；请减去共同的偏移量、换一个单位，或用 --ignore 去掉这一列",
                quoted(typed),
                harm
            );
            Err((at, message))
        };
        for (at, column, value) in features.clone() {
            let Some(typed) = self.typed(at).filter(|it| !it.contains('/')) else { continue };
            // Past 2^53 even units are lost, unless the text is a double written in full.
            let loses_units = value.abs() >= 2_f64.powi(53) && typed != format!("{value:.0}");
            if for_training && (loses_units || !value.is_normal()) {
                return refusal(at, typed, value, Message::default());
            }
            firsts.entry((column, value.to_bits())).or_insert((at, typed));
            count += 1;
        }
        for (at, column, value) in features.take_while(|_| for_training && count > 0) {
            if let Some(&(first, typed)) = firsts.get(&(column, value.to_bits()))
                && self.typed(at) != Some(typed)
            {
                let harm = message!(", the same as another row's value", "，与另一行的值相同");
                return refusal(first, typed, value, harm);
            }
        }
        Ok(count)
    }
}
