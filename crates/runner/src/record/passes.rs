//! How many rows each pass corrected for, in bounded memory.

use rosenblatt::Update;

/// The most stretches that a part's passes are divided into.
const STRETCHES: u64 = 256;

/// The fewest and the most rows corrected for in any one of some consecutive passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tally {
    pub first: u64,
    pub last: u64,
    pub low: u64,
    pub high: u64,
}

/// The counts of every pass of a run. Those of a long run are joined into stretches.
#[derive(Debug, Clone, Default)]
pub struct Passes {
    parts: Vec<Counter>,
}

#[derive(Debug, Clone, Default)]
struct Counter {
    tallies: Vec<Tally>,
    /// How often the stretches have been doubled in length.
    doublings: u32,
    /// The passes that are tallied, and the count so far in the next.
    closed: u64,
    count: u64,
}

impl Passes {
    /// Takes note of one update.
    #[inline]
    pub fn record(&mut self, update: &Update) {
        if update.part >= self.parts.len() {
            self.parts.resize_with(update.part + 1, Counter::default);
        }
        let counter = &mut self.parts[update.part];
        counter.close_up_to(update.counts.passes.saturating_sub(1));
        counter.count += update.mistakes.len() as u64;
    }

    /// The counts of a part that began so many passes, the clean ones included.
    pub fn of(&self, part: usize, passes: u64) -> Vec<Tally> {
        let mut counter = self.parts.get(part).cloned().unwrap_or_default();
        counter.close_up_to(passes);
        counter.tallies
    }
}

impl Counter {
    #[inline]
    fn close_up_to(&mut self, pass: u64) {
        while self.closed < pass {
            if self.closed == STRETCHES << self.doublings {
                self.tallies = self.tallies.chunks(2).map(|pair| pair[0].joined(pair[1])).collect();
                self.doublings += 1;
            }
            let (count, next) = (std::mem::take(&mut self.count), self.closed + 1);
            let tally = Tally { first: next, last: next, low: count, high: count };
            match self.tallies.get_mut((self.closed >> self.doublings) as usize) {
                Some(stretch) => *stretch = stretch.joined(tally),
                None => self.tallies.push(tally),
            }
            self.closed = next;
        }
    }
}

impl Tally {
    fn joined(self, next: Self) -> Self {
        Self {
            last: next.last,
            low: self.low.min(next.low),
            high: self.high.max(next.high),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use rosenblatt::{Options, Samples, Watch, train_with};

    use super::*;

    #[test]
    fn each_stretch_has_the_extremes_of_its_passes() {
        let samples =
            Samples::two_classes(&[[9., 15.], [6., 14.]], &[[6., 10.], [8., 12.5]]).unwrap();
        for limit in [0, 1, 256, 257, 1500] {
            let options =
                Options { max_passes: Some(limit), all_passes: true, ..Options::default() };
            let (mut passes, mut counts) = (Passes::default(), vec![0; limit as usize + 1]);
            let mut on_update = |update: &Update| {
                passes.record(update);
                counts[update.counts.passes as usize] += update.mistakes.len() as u64;
                ControlFlow::Continue(())
            };
            let watch = Watch { on_update: Some(&mut on_update), on_progress: None };
            let made = train_with(&samples, &options, watch).unwrap().counts.passes;
            let mut next = 1;
            for Tally { first, last, low, high } in passes.of(0, made) {
                let within = &counts[next as usize..=last as usize];
                assert_eq!(
                    (first, Some(&low), Some(&high)),
                    (next, within.iter().min(), within.iter().max())
                );
                assert!(limit > STRETCHES || first == last);
                next = last + 1;
            }
            assert_eq!(next, limit + 1);
        }
    }
}
