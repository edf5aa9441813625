//! Values counted in bins of a round width.

use itertools::Itertools;
use rosenblatt_text::{Lang, say};

use crate::Measure;

/// The values span at most this many widths.
const MOST_WIDTHS: u64 = 20;
/// Accuracies are binned in whole numbers of these parts, so that no edge is blurred by rounding.
const PARTS_OF_ONE: u64 = 100_000_000;

/// How many runs of each setting fall in each bin. A bin holds its lower edge and not its upper,
/// except that an accuracy of 1 falls in the last.
#[derive(Debug, Clone, PartialEq)]
pub struct Histogram {
    pub measure: Measure,
    /// One more than there are bins.
    pub edges: Vec<f64>,
    /// For each setting, one count a bin.
    pub counts: Vec<Vec<u64>>,
}

impl Histogram {
    /// A terminal or a figure shows this many settings.
    pub const MOST_SHOWN: usize = 12;

    /// Of several lists of values, in the same bins. `None` if they are all empty.
    pub fn new(measure: Measure, series: &[&[f64]]) -> Option<Self> {
        let unit = if measure.is_accuracy() { PARTS_OF_ONE } else { 1 };
        let ceiling = if measure.is_accuracy() { PARTS_OF_ONE - 1 } else { u64::MAX };
        let whole = |value: &f64| (value * unit as f64).round() as u64;
        let all = series.iter().copied().flatten().map(whole).sorted_unstable().collect_vec();
        let (low, high) = (ceiling.min(*all.first()?), ceiling.min(*all.last()?));

        // Few values fill few bins, and bins finer than the values' own steps would alternate
        // with empty ones.
        let longest = series.iter().map(|values| values.len() as u64).max()?;
        let widths = (2 * longest.isqrt()).clamp(4, MOST_WIDTHS);
        let step = all.iter().dedup().tuple_windows().map(|(a, b)| b - a).min();
        let step = if measure.is_accuracy() { step.unwrap_or(unit / 100) } else { 1 };
        let narrowest = (high - low).div_ceil(widths).max(step.min(unit.div_ceil(10)));
        let mut round = (0..19).flat_map(|power| [1, 2, 5].map(|it| it * 10u64.pow(power)));
        let width = round.find(|&width| width >= narrowest)?;

        let (first, last) = (low / width, high / width);
        let count = |values: &&[f64]| {
            let mut counts = vec![0; (last - first + 1) as usize];
            for value in *values {
                counts[(whole(value).min(ceiling) / width - first) as usize] += 1;
            }
            counts
        };
        let edges = (first..=last + 1).map(|edge| (edge * width) as f64 / unit as f64).collect();
        Some(Self { measure, edges, counts: series.iter().map(count).collect() })
    }

    /// What to say if there are more settings than are shown.
    pub fn left_out(&self, lang: Lang) -> Option<String> {
        let (shown, all) = (Self::MOST_SHOWN, self.counts.len());
        (all > shown).then(|| {
            say!(
                lang,
                "The histogram shows the first {shown} of {all} settings; JSON has them all.",
                "直方图只显示 {all} 组设置中的前 {shown} 组；JSON 中有全部。"
            )
        })
    }

    /// The most runs in one bin.
    pub fn tallest(&self) -> u64 {
        self.counts.iter().flatten().copied().max().unwrap_or(0)
    }
}
