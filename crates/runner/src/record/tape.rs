//! The updates of one part of a run, thinned to fit in bounded memory.
//!
//! Keeping every k-th update could land on the same phase of a cycle each time and hide it. So a
//! tape keeps evenly spaced *bursts* of consecutive updates, with the start and the end of the run,
//! and beside them the lowest and highest value of each weight over *every* update.

use std::borrow::Cow;

use rosenblatt::Update;
use rosenblatt_text::phrase::LONGEST_LIST;

use super::{KeptUpdate, UsedColumns};

/// The extremes of each weight over a stretch of updates.
#[derive(Debug, Clone)]
pub struct Band {
    pub first: u64,
    pub last: u64,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Band {
    #[inline(always)]
    fn widen(&mut self, last: u64, low: &[f64], high: &[f64]) {
        self.last = last;
        for ((lowest, highest), (&low, &high)) in
            self.low.iter_mut().zip(&mut self.high).zip(low.iter().zip(high))
        {
            *lowest = if low < *lowest { low } else { *lowest };
            *highest = if high > *highest { high } else { *highest };
        }
    }
}

/// Which updates are kept: the head of the run, and then one burst in every `stride`.
#[derive(Debug, Clone, Copy)]
struct Thinning {
    first: u64,
    head: u64,
    /// A power of two, as is `stride`.
    burst: u64,
    stride: u64,
}

impl Thinning {
    fn keeps(self, update: u64) -> bool {
        let since = update - self.first;
        since < self.head || since & (self.burst * self.stride - 1) < self.burst
    }
}

#[derive(Debug, Clone)]
pub struct Tape {
    /// In the order of the run.
    pub kept: Vec<KeptUpdate>,
    pub bands: Vec<Band>,
    /// The first and the last update that the tape saw, kept or not.
    pub extent: Option<[u64; 2]>,
    capacity: usize,
    thinning: Thinning,
    /// A ring of the latest updates that are not kept, since they may turn out to end the run.
    passed_over: Vec<KeptUpdate>,
    band_length: u64,
    /// Whether the weights are read at every update, for the bands and the end of the run.
    reads_all: bool,
}

impl Tape {
    /// A tape for the updates from `first` on, with room for `capacity` of them.
    pub(super) fn new(first: u64, capacity: usize, reads_all: bool) -> Self {
        let capacity = capacity.max(6);
        let burst = (capacity as u64 / 128).next_power_of_two().min(256);
        let thinning = Thinning { first, head: capacity as u64 / 16 + 1, burst, stride: 1 };
        let (kept, bands, passed_over) = Default::default();
        Self {
            kept,
            bands,
            extent: None,
            capacity,
            thinning,
            passed_over,
            band_length: 1,
            reads_all,
        }
    }

    #[inline]
    pub(super) fn record(&mut self, update: &Update, columns: Option<&UsedColumns>) {
        let (number, Thinning { first, burst, .. }) = (update.counts.updates, self.thinning);
        self.extent = Some([first, number]);
        while self.thinning.keeps(number) && self.kept.len() == self.capacity {
            self.thinning.stride *= 2;
            self.kept.retain(|kept| self.thinning.keeps(kept.number()));
        }
        let keeps = self.thinning.keeps(number);
        let weights: Cow<[f64]> = match columns {
            _ if !(keeps || self.reads_all) => Cow::default(),
            Some(columns) => columns.pick(update.weights).collect(),
            None => update.weights.into(),
        };
        if self.reads_all {
            self.widen_bands(number, &weights);
        }
        // One more than is ever written out shows that a list goes on.
        let listed = LONGEST_LIST + 1;
        if keeps {
            return self.kept.push(KeptUpdate::abridged(update, listed, &weights));
        }
        if self.passed_over.is_empty() {
            self.passed_over.resize_with(burst as usize, KeptUpdate::default);
        }
        self.passed_over[(number & (burst - 1)) as usize].overwrite(update, listed, &weights);
    }

    fn widen_bands(&mut self, number: u64, weights: &[f64]) {
        if let Some(band) = self.bands.last_mut().filter(|it| number - it.first < self.band_length)
        {
            return band.widen(number, weights, weights);
        }
        if self.bands.len() == (self.capacity / 4).next_power_of_two().clamp(2, 512) {
            let joined = self.bands.chunks_exact(2).map(|pair| {
                let mut band = pair[0].clone();
                band.widen(pair[1].last, &pair[1].low, &pair[1].high);
                band
            });
            self.bands = joined.collect();
            self.band_length *= 2;
        }
        let (low, high) = (weights.to_vec(), weights.to_vec());
        self.bands.push(Band { first: number, last: number, low, high });
    }

    /// Keeps the end of the run. `unread` may supply the weights of an update that were not read.
    pub(super) fn close(&mut self, unread: impl Fn(u64) -> Option<Vec<f64>>) {
        let Some([_, last]) = self.extent else { return };
        let ending = (last + 1).saturating_sub(self.thinning.burst);
        let from = self.kept.partition_point(|kept| kept.number() < ending);
        for mut update in self.passed_over.drain(..).filter(|it| it.number() >= ending.max(1)) {
            if update.weights.is_empty() {
                update.weights = unread(update.number()).unwrap_or_default().into();
            }
            self.kept.extend((!update.weights.is_empty()).then_some(update));
        }
        self.kept[from..].sort_by_key(KeptUpdate::number);
    }

    pub fn is_thinned(&self) -> bool {
        self.thinning.stride > 1
    }

    /// The update just before one, if that was kept too.
    pub fn before(&self, update: &KeptUpdate) -> Option<&KeptUpdate> {
        let number = update.number().checked_sub(1)?;
        Some(&self.kept[self.kept.binary_search_by_key(&number, KeptUpdate::number).ok()?])
    }

    /// At most `(bursts + 3) * length` updates, in order: the start, the end, and evenly spaced
    /// bursts, which begin at the same updates whatever their length.
    pub fn pick(&self, bursts: usize, length: usize) -> Vec<&KeptUpdate> {
        let kept = &self.kept;
        if kept.len() <= (bursts + 3) * length {
            return kept.iter().collect();
        }
        let (first, last) = (kept[0].number(), kept[kept.len() - 1].number());
        let starts = (1..=bursts as u64).map(|burst| {
            let number = first + (last - first) * burst / (bursts as u64 + 1);
            let start = kept.partition_point(|update| update.number() < number);
            // Near the end of a kept burst, begin with that burst instead of running off it.
            let offset = (kept[start].number() - first) % self.thinning.burst;
            if self.is_thinned() { start.saturating_sub(offset as usize) } else { start }
        });
        let starts = [0, length, kept.len() - length].into_iter().chain(starts);
        in_order(starts.flat_map(|start| kept[start..].iter().take(length)).collect())
    }
}

/// Updates of one part in the order of the run, each once.
pub fn in_order(mut updates: Vec<&KeptUpdate>) -> Vec<&KeptUpdate> {
    updates.sort_by_key(|update| update.number());
    updates.dedup_by_key(|update| update.number());
    updates
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rosenblatt::{Counts, Inspector, Samples};

    use super::*;

    /// A creeping weight, and one that cycles with a period that every stride divides by.
    fn weights_at(update: u64) -> [f64; 2] {
        [update as f64, if update == 777 { 99.0 } else { (update % 4) as f64 }]
    }

    fn tape_of(first: u64, last: u64, capacity: usize) -> Tape {
        let mut tape = Tape::new(first, capacity, true);
        let samples = Samples::two_classes(&[[0.0]], &[[1.0]]).unwrap();
        let inspector = &Inspector::new(&samples, &Default::default()).unwrap();
        for updates in first..=last {
            let counts = Counts { updates, ..Counts::default() };
            let weights = &weights_at(updates);
            tape.record(
                &Update {
                    passed: None,
                    alpha: &[],
                    working: &[],
                    part: 0,
                    counts,
                    mistakes: &[0],
                    step: &[1.0],
                    before: &[],
                    weights,
                    inspector,
                },
                None,
            );
        }
        tape.close(|_| None);
        tape
    }

    #[test]
    fn a_long_run_keeps_its_cycle_and_its_one_spike() {
        let tape = tape_of(0, 300_000, 1024);
        assert!(tape.kept.len() <= 1024 + 8 && tape.bands.len() <= 512);
        let middle = tape.pick(1, 8)[16..24].to_vec();
        assert_eq!(middle.iter().map(|update| update.weights[1]).sum::<f64>(), 12.0);
        assert_eq!(tape.bands[0].high[1], 99.0);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn updates_and_bands_are_true(
            first in 0..50u64,
            length in 0..3000u64,
            capacity in 0..700usize,
        ) {
            let last = first + length;
            let tape = tape_of(first, last, capacity);
            prop_assert!(tape.kept.windows(2).all(|pair| pair[0].number() < pair[1].number()));
            prop_assert!(tape.kept.iter().all(|it| it.weights[..] == weights_at(it.number())));
            let picked = tape.pick(3, 4);
            prop_assert!(picked.len() <= 24);
            prop_assert_eq!(picked[0].number(), first);
            prop_assert_eq!(picked[picked.len() - 1].number(), last);
            let mut next = first;
            for band in &tape.bands {
                let values = (next..=band.last).map(|update| weights_at(update)[1]);
                prop_assert_eq!(band.high[1], values.fold(0.0, f64::max));
                prop_assert_eq!(band.low[0], next as f64);
                next = band.last + 1;
            }
            prop_assert_eq!(next, last + 1);
        }
    }
}
