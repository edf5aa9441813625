//! The values on an axis, and which of them are labelled.

use rosenblatt_text::number::{count, exact, round, superscript, typeset};
use serde::Serialize;

use super::text::text_width;

/// The values that an axis spans.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub ticks: Ticks,
}

/// Which values of a [`Scale`] are labelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ticks {
    Numbers,
    Counts,
    /// The scale holds [`compressed`] values, and the labels are the powers of ten they stand for.
    Powers,
    None,
}

/// A value's signed logarithm, which runs straight between −10 and 10.
pub fn compressed(value: f64) -> f64 {
    if value.abs() < 10.0 { value / 10.0 } else { value.abs().log10().copysign(value) }
}

impl Scale {
    /// A scale over some values, with a share of their spread to spare at each end.
    pub fn around([low, high]: [f64; 2], spare: f64) -> Self {
        let [low, high] = if low <= high { [low, high] } else { [0.0; 2] };
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            spread if spread > size * 1e-14 => spread * spare,
            _ if size > 0.0 => size / 2.0,
            _ => 1.0,
        };
        Self { low: low - margin, high: high + margin, ticks: Ticks::Numbers }
    }

    pub fn with(self, ticks: Ticks) -> Self {
        Self { ticks, ..self }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    pub fn value(&self, share: f64) -> f64 {
        self.low + share * (self.high - self.low)
    }

    /// At most `most + 1` round values, each with its share and its label.
    pub fn labels(&self, most: usize) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / most as f64;
        let rough = if self.ticks == Ticks::Numbers { rough } else { rough.max(1.0) };
        let power = 10f64.powf(rough.log10().floor());
        // Exponents that run to ±45 would otherwise have no label but 0.
        let factors =
            if self.ticks == Ticks::Powers { [1., 3., 5., 10.] } else { [1., 2., 5., 10.] };
        let mut steps = factors.into_iter().map(|factor| factor * power);
        let step = steps.find(|&step| step >= rough && self.ticks != Ticks::None);
        let Some(step) = step else { return Vec::new() };
        let first = (self.low / step - 1e-9).ceil();
        let values = (0..=most).map(|index| round((first + index as f64) * step, 15));
        let extreme = step >= 1e6 || self.low.abs().max(self.high.abs()) < 1e-3;
        let label = |value: f64| match self.ticks {
            Ticks::Powers if value != 0.0 => {
                typeset(&exact(10.0 * value.signum())) + &superscript(value.abs() as usize)
            }
            Ticks::Counts if !extreme => count(value as u64),
            _ if extreme && value != 0.0 => scientific(value),
            _ => typeset(&exact(value)),
        };
        let within = values.filter(|&value| self.share(value) <= 1.0 + 1e-9);
        within.map(|value| (self.share(value), label(value))).collect()
    }

    /// As many labels as fit side by side in a length.
    pub fn labels_along(&self, length: f64) -> Vec<(f64, String)> {
        let fits = |labels: &Vec<(f64, String)>| {
            labels.len() < 2 || (labels[1].0 - labels[0].0) * length > widest(labels) + 10.0
        };
        (1..=8).rev().map(|most| self.labels(most)).find(fits).unwrap_or_default()
    }
}

fn scientific(value: f64) -> String {
    let text = format!("{value:e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if power.starts_with('-') { "⁻" } else { "" };
    let size = power.trim_start_matches('-').parse().unwrap_or(0);
    format!("{}×10{sign}{}", typeset(digits), superscript(size))
}

pub fn widest(labels: &[(f64, String)]) -> f64 {
    labels.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> Vec<String> {
        Scale::around([low, high], 0.0).labels(4).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_at_any_size_and_offset() {
        assert_eq!(labels(-0.1, 0.7), ["0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels(-1e-6, 2.5e-6), ["−1×10⁻⁶", "0", "1×10⁻⁶", "2×10⁻⁶"]);
        assert_eq!(labels(0.0, 1e6), ["0", "500000", "1000000"]);
        assert_eq!(
            labels(1e6, 1e6 + 0.003),
            ["1000000", "1000000.001", "1000000.002", "1000000.003"]
        );
        assert_eq!(labels(0.0, 0.0), ["−1", "−0.5", "0", "0.5", "1"]);
    }
}
