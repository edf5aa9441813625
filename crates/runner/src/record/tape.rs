//! The updates of one part of a run, thinned to fit in bounded memory.
//!
//! Keeping every k-th update could land on the same phase of a cycle each time and hide it. So a
//! tape keeps evenly spaced *bursts* of consecutive updates, with the start and the end of the run,
//! and beside them the lowest and highest value of each weight over *every* update.

use rosenblatt::Update;

/// How many of an update's mistaken rows, and of its step's components, are kept.
pub const LISTED: usize = 8;

/// One kept update, or the start.
#[derive(Debug, Clone, Copy)]
pub struct Frame<'a> {
    pub update: u64,
    pub pass: u64,
    /// How many rows were corrected for.
    pub mistakes: usize,
    /// The first few of them.
    pub rows: &'a [u32],
    /// The step, or the first few of its components.
    pub step: &'a [f64],
    pub weights: &'a [f64],
}

/// The extremes of each weight over a stretch of updates.
#[derive(Debug, Clone)]
pub struct Band {
    pub first: u64,
    pub last: u64,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Band {
    fn widen(&mut self, last: u64, low: &[f64], high: &[f64]) {
        self.last = last;
        self.low.iter_mut().zip(low).for_each(|(mine, &new)| *mine = mine.min(new));
        self.high.iter_mut().zip(high).for_each(|(mine, &new)| *mine = mine.max(new));
    }
}

/// All of a frame but its weights.
#[derive(Debug, Clone, Copy)]
struct Header {
    update: u64,
    pass: u64,
    mistakes: u32,
    steps: u32,
    rows: [u32; LISTED],
    step: [f64; LISTED],
}

impl Header {
    fn of(Update { counts, mistakes, step, .. }: &Update) -> Self {
        Self {
            update: counts.updates,
            pass: counts.passes,
            mistakes: mistakes.len() as u32,
            steps: step.len().min(LISTED) as u32,
            rows: std::array::from_fn(|at| mistakes.get(at).map_or(0, |&row| row as u32)),
            step: std::array::from_fn(|at| step.get(at).copied().unwrap_or(0.0)),
        }
    }
}

/// Frames side by side, so that keeping one allocates nothing.
#[derive(Debug, Clone)]
struct Frames {
    width: usize,
    headers: Vec<Header>,
    weights: Vec<f64>,
}

impl Frames {
    fn new(width: usize) -> Self {
        Self { width, headers: Vec::new(), weights: Vec::new() }
    }

    fn span(&self, index: usize) -> std::ops::Range<usize> {
        index * self.width..(index + 1) * self.width
    }

    /// Writes over a frame, or adds one at the end.
    fn set(&mut self, index: usize, header: Header, weights: &[f64]) {
        if index == self.headers.len() {
            self.headers.push(header);
            self.weights.extend(weights);
        } else {
            let span = self.span(index);
            self.headers[index] = header;
            self.weights[span].copy_from_slice(weights);
        }
    }

    fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        let mut kept = 0;
        for index in 0..self.headers.len() {
            if keep(self.headers[index].update) {
                let (from, to) = (self.span(index), self.span(kept).start);
                self.headers[kept] = self.headers[index];
                self.weights.copy_within(from, to);
                kept += 1;
            }
        }
        self.headers.truncate(kept);
        self.weights.truncate(self.span(kept).start);
    }
}

/// Which updates are kept: the head of the run, and then one burst in every `stride`.
#[derive(Debug, Clone, Copy)]
struct Sieve {
    first: u64,
    head: u64,
    /// A power of two, as is `stride`.
    burst: u64,
    stride: u64,
}

impl Sieve {
    fn keeps(self, update: u64) -> bool {
        let since = update - self.first;
        since < self.head || since & (self.burst * self.stride - 1) < self.burst
    }
}

#[derive(Debug, Clone)]
pub struct Tape {
    frames: Frames,
    capacity: usize,
    sieve: Sieve,
    /// The latest updates, as a ring, until [`Tape::close`].
    tail: Frames,
    bands: Vec<Band>,
    band_length: u64,
    /// Whether the tail and the bands are kept, which reads every weight at every update.
    follows_all: bool,
    last: Option<Header>,
}

impl Tape {
    /// A tape for the updates from `first` on, with room for `capacity` frames.
    pub fn new(width: usize, first: u64, capacity: usize, follows_all: bool) -> Self {
        let capacity = capacity.max(6);
        let burst = (capacity as u64 / 128).next_power_of_two().min(256);
        Self {
            frames: Frames::new(width),
            capacity,
            sieve: Sieve { first, head: capacity as u64 / 16 + 1, burst, stride: 1 },
            tail: Frames::new(width),
            bands: Vec::new(),
            band_length: 1,
            follows_all,
            last: None,
        }
    }

    pub fn record(&mut self, update: &Update) {
        let (header, number) = (Header::of(update), update.counts.updates);
        self.last = Some(header);
        while self.sieve.keeps(number) && self.len() == self.capacity {
            self.sieve.stride *= 2;
            let sieve = self.sieve;
            self.frames.retain(|kept| sieve.keeps(kept));
        }
        if self.sieve.keeps(number) {
            self.frames.set(self.len(), header, update.weights);
        }
        if self.follows_all {
            let slot = (number - self.sieve.first) & (self.sieve.burst - 1);
            self.tail.set(slot as usize, header, update.weights);
            self.widen_bands(number, update.weights);
        }
    }

    fn widen_bands(&mut self, number: u64, weights: &[f64]) {
        match self.bands.last_mut() {
            Some(band) if number - band.first < self.band_length => {
                band.widen(number, weights, weights);
            }
            _ => {
                if self.bands.len() == (self.capacity / 4).next_power_of_two().clamp(2, 512) {
                    let merged = self.bands.chunks_exact(2).map(|pair| {
                        let mut band = pair[0].clone();
                        band.widen(pair[1].last, &pair[1].low, &pair[1].high);
                        band
                    });
                    self.bands = merged.collect();
                    self.band_length *= 2;
                }
                let (low, high) = (weights.to_vec(), weights.to_vec());
                self.bands.push(Band { first: number, last: number, low, high });
            }
        }
    }

    /// Adds the end of the run to the frames.
    pub fn close(&mut self) {
        let tail = std::mem::replace(&mut self.tail, Frames::new(0));
        let mut slots: Vec<usize> = (0..tail.headers.len()).collect();
        slots.sort_by_key(|&slot| tail.headers[slot].update);
        let Some(&oldest) = slots.first() else { return };
        self.frames.retain(|kept| kept < tail.headers[oldest].update);
        for slot in slots {
            self.frames.set(self.len(), tail.headers[slot], &tail.weights[tail.span(slot)]);
        }
    }

    /// Supplies the weights of the last update seen, if it is this one and was not kept.
    pub fn end_with(&mut self, update: u64, weights: impl FnOnce() -> Vec<f64>) {
        let kept = self.frames.headers.last().is_some_and(|header| header.update == update);
        if let Some(header) = self.last.filter(|header| header.update == update && !kept) {
            self.frames.set(self.len(), header, &weights());
        }
    }

    #[expect(clippy::len_without_is_empty, reason = "a tape begins with its first frame")]
    pub fn len(&self) -> usize {
        self.frames.headers.len()
    }

    /// The first and the last update that the tape saw, kept or not.
    pub fn extent(&self) -> Option<[u64; 2]> {
        self.last.map(|last| [self.sieve.first, last.update])
    }

    pub fn is_thinned(&self) -> bool {
        self.sieve.stride > 1
    }

    pub fn bands(&self) -> &[Band] {
        &self.bands
    }

    pub fn frame(&self, index: usize) -> Frame<'_> {
        let header = &self.frames.headers[index];

        let mistakes = header.mistakes as usize;
        Frame {
            update: header.update,
            pass: header.pass,
            mistakes,
            rows: &header.rows[..mistakes.min(LISTED)],
            step: &header.step[..header.steps as usize],
            weights: &self.frames.weights[self.frames.span(index)],
        }
    }

    /// The update just before a frame, if that was kept too.
    pub fn before(&self, index: usize) -> Option<Frame<'_>> {
        let previous = self.frame(index.checked_sub(1)?);
        (previous.update + 1 == self.frame(index).update).then_some(previous)
    }

    /// The rising indices of at most `(bursts + 3) * length` frames: the start, the end, and evenly
    /// spaced bursts, which begin at the same updates whatever their length.
    pub fn pick(&self, bursts: usize, length: usize) -> Vec<usize> {
        let headers = &self.frames.headers;
        if headers.len() <= (bursts + 3) * length {
            return (0..headers.len()).collect();
        }
        let (first, last) = (headers[0].update, headers[headers.len() - 1].update);
        let starts = (1..=bursts as u64).map(|burst| {
            let update = first + (last - first) * burst / (bursts as u64 + 1);
            let start = headers.partition_point(|header| header.update < update);
            // Near the end of a kept burst, begin with that burst instead of running off it.
            let offset = (headers[start].update - first) % self.sieve.burst;
            if self.sieve.stride > 1 { start.saturating_sub(offset as usize) } else { start }
        });
        let starts = [0, length, headers.len() - length].into_iter().chain(starts);
        let mut picked: Vec<usize> =
            starts.flat_map(|start| start..(start + length).min(headers.len())).collect();
        picked.sort_unstable();
        picked.dedup();
        picked
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rosenblatt::Counts;

    use super::*;

    /// A creeping weight, and one that cycles with a period that every stride divides by.
    fn weights_at(update: u64) -> [f64; 2] {
        [update as f64, if update == 777 { 99.0 } else { (update % 4) as f64 }]
    }

    fn tape_of(first: u64, last: u64, capacity: usize) -> Tape {
        let mut tape = Tape::new(2, first, capacity, true);
        for updates in first..=last {
            let counts = Counts { updates, ..Counts::default() };
            let weights = &weights_at(updates);
            tape.record(&Update { part: 0, counts, mistakes: &[0], step: &[1.0], weights });
        }
        tape.close();
        tape
    }

    #[test]
    fn a_long_run_keeps_its_cycle_and_its_one_spike() {
        let tape = tape_of(0, 300_000, 1024);
        assert!(tape.len() <= 1024 + 8 && tape.bands().len() <= 512);
        let middle = tape.pick(1, 8)[16..24].to_vec();
        assert_eq!(middle.iter().map(|&at| tape.frame(at).weights[1]).sum::<f64>(), 12.0);
        assert_eq!(tape.bands()[0].high[1], 99.0);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn frames_and_bands_are_true(
            first in 0..50u64,
            length in 0..3000u64,
            capacity in 0..700usize,
        ) {
            let last = first + length;
            let tape = tape_of(first, last, capacity);
            let frames: Vec<Frame> = (0..tape.len()).map(|index| tape.frame(index)).collect();
            prop_assert!(frames.windows(2).all(|pair| pair[0].update < pair[1].update));
            prop_assert!(frames.iter().all(|frame| frame.weights == weights_at(frame.update)));
            let picked = tape.pick(3, 4);
            prop_assert!(picked.len() <= 24);
            prop_assert_eq!(frames[picked[0]].update, first);
            prop_assert_eq!(frames[picked[picked.len() - 1]].update, last);
            let mut next = first;
            for band in tape.bands() {
                let values = (next..=band.last).map(|update| weights_at(update)[1]);
                prop_assert_eq!(band.high[1], values.fold(0.0, f64::max));
                prop_assert_eq!(band.low[0], next as f64);
                next = band.last + 1;
            }
            prop_assert_eq!(next, last + 1);
        }
    }
}
