//! The slopes of sparse rows: those of the dense rows, at the cost of the values alone.
//!
//! A slope that is not zero owes nothing, so at each visit all such lose the same amount. Each is
//! stored as a level above a tide, and only the tide moves. When it reaches a level follows by formula.

use fearless_simd::Simd;

use super::Slopes;
use crate::Row;
use crate::fast::{Aligned, dot_row, prefetch};
use crate::methods::penalty::{Norms, Pull, pay};

/// The levels are renewed before the weights have shrunk by e to this power, which keeps them finite.
const MOST_SHRINKING: f64 = 140.0;

pub(super) struct Lazy {
    pull: Pull,
    /// Each has its slope's sign. The slope is `unit` times as much as it is above the tide.
    levels: Aligned,
    tide: f64,
    unit: f64,
    /// Every column whose level is not 0, and some others.
    listed: Vec<u32>,
    /// The visits since the levels were renewed, the most that there may be, and the scale then.
    age: usize,
    oldest: usize,
    first_scale: f64,
    /// The slopes that this visit has corrected, which have no level until they have paid.
    corrected: Vec<(usize, f64)>,
    /// How far the penalty had moved each slope when it last had no level.
    moved: Aligned,
    charged: f64,
    /// If norms are wanted: the levels above the tide, and those that it reaches at each age.
    above: Option<Census>,
    reached: Vec<Census>,
}

/// How many levels, and their norms.
#[derive(Clone, Copy, Default)]
struct Census(f64, Norms);

impl Lazy {
    pub fn new(start: &[f64], pull: Pull, wants_norms: bool) -> Self {
        let (width, has_l1) = (start.len(), pull.charge > 0.0);
        let counted = if has_l1 && wants_norms { width } else { usize::MAX };
        let mut slopes = Self {
            pull,
            levels: Aligned::zeros(width),
            tide: 0.0,
            unit: 1.0,
            listed: Vec::new(),
            age: 0,
            oldest: counted.min((MOST_SHRINKING / pull.rate) as usize),
            first_scale: 1.0,
            corrected: Vec::new(),
            moved: Aligned::zeros(if has_l1 { width } else { 0 }),
            charged: 0.0,
            above: wants_norms.then(Census::default),
            reached: Vec::new(),
        };
        start.iter().enumerate().for_each(|(column, &value)| slopes.put(column, value));
        slopes
    }

    #[inline(always)]
    fn has_l1(&self) -> bool {
        self.pull.charge > 0.0
    }

    /// The age at which the tide reaches a level.
    #[inline(always)]
    fn lifetime(&self, level: f64) -> f64 {
        self.pull.visits_to_zero(level.abs() * self.first_scale)
    }

    /// Adds a level to the census, or if `count` is −1 removes it.
    #[inline(always)]
    fn count(&mut self, count: f64, level: f64) {
        let Some(above) = self.above else { return };
        let with = |Census(all, norms)| Census(all + count, norms.with(count, level));
        let age = (self.lifetime(level) as usize).saturating_add(1);
        if age > self.age {
            self.above = Some(with(above));
            if self.has_l1() && age <= self.oldest {
                self.reached.resize(self.reached.len().max(age + 1), Census::default());
                self.reached[age] = with(self.reached[age]);
            }
        }
    }

    /// Gives a level to a column that has none.
    #[inline(always)]
    fn put(&mut self, column: usize, value: f64) {
        if value != 0.0 {
            let level = value + self.tide.copysign(value);
            self.levels[column] = level;
            self.listed.push(column as u32);
            self.count(1.0, level);
        }
    }

    /// Takes a column's level away, and gives how far that was above the tide.
    #[inline(always)]
    fn take(&mut self, column: usize) -> f64 {
        let level = std::mem::take(&mut self.levels[column]);
        if level != 0.0 {
            self.count(-1.0, level);
            if self.has_l1() {
                let unpaid = match level.abs() > self.tide {
                    true => 0.0,
                    false => self.pull.unpaid(self.lifetime(level), self.age as f64),
                };
                self.moved[column] = (self.charged - unpaid).copysign(-level);
            }
        }
        above_tide(level, self.tide)
    }

    /// Starts again with a tide of 0 and a unit of 1.
    #[inline(never)]
    fn renew(&mut self, scale: f64) {
        let (listed, unit) = (std::mem::take(&mut self.listed), self.unit);
        let slopes = listed.iter().map(|&column| (column, unit * self.take(column as usize)));
        let slopes = Vec::from_iter(slopes.filter(|&(_, value)| value != 0.0));
        (self.tide, self.unit, self.age, self.first_scale) = (0.0, 1.0, 0, scale);
        self.above = self.above.and(Some(Census::default()));
        self.reached.clear();
        slopes.into_iter().for_each(|(column, value)| self.put(column as usize, value));
    }
}

/// Without a branch, which the signs would defeat.
#[inline(always)]
fn above_tide(level: f64, tide: f64) -> f64 {
    let floor = if level > -tide { level } else { -tide };
    level - if floor < tide { floor } else { tide }
}

impl Slopes for Lazy {
    #[inline(always)]
    fn get(&self, column: usize) -> f64 {
        self.unit * above_tide(self.levels[column], self.tide)
    }

    #[inline(always)]
    fn dot<S: Simd>(&self, simd: S, row: Row) -> f64 {
        let (levels, tide) = (&self.levels[..], self.tide);
        let term = |(&column, x): (&u32, &f64)| above_tide(levels[column as usize], tide) * x;
        self.unit
            * match row {
                _ if !self.has_l1() => dot_row(simd, row, levels),
                Row::Sparse(columns, values) => columns.iter().zip(values).map(term).sum(),
                _ => row.entries().map(|(column, x)| term((&(column as u32), &x))).sum(),
            }
    }

    #[inline(always)]
    fn add(&mut self, row: Row, factor: f64) {
        let factor = factor / self.unit;
        if self.has_l1() {
            row.entries().for_each(|(column, _)| prefetch(&self.moved[column..column]));
            for (column, x) in row.entries() {
                let value = self.take(column) + x * factor;
                self.corrected.push((column, value));
            }
            return;
        }
        // There is no tide, so a level is the slope itself.
        let (levels, mut squares) = (&mut self.levels[..], 0.0);
        let mut end = self.listed.len();
        self.listed.resize(end + row.stored(), 0);
        for (column, x) in row.entries() {
            let old = levels[column];
            levels[column] = old + x * factor;
            squares += (levels[column] - old) * (levels[column] + old);
            self.listed[end] = column as u32;
            end += usize::from(old == 0.0);
        }
        self.listed.truncate(end);
        self.above.iter_mut().for_each(|Census(_, norms)| norms.squares += squares);
    }

    #[inline(always)]
    fn norms<S: Simd>(&self, _: S) -> Norms {
        let (Census(count, levels), tide) = (self.above.unwrap_or_default(), self.tide);
        let magnitudes = levels.magnitudes - count * tide;
        let norms =
            Norms { squares: levels.squares - tide * (levels.magnitudes + magnitudes), magnitudes };
        self.corrected
            .iter()
            .fold(norms, |norms, &(_, value)| norms.with(1.0, value))
            .times(self.unit)
    }

    #[inline(always)]
    fn charge(&mut self, charge: f64, scale: f64) {
        self.age += 1;
        if self.has_l1() {
            let whole_scale = scale * self.unit;
            (self.charged, self.tide) = (self.charged + charge, self.tide + charge / whole_scale);
            if let (Some(above), Some(Census(count, norms))) =
                (&mut self.above, self.reached.get(self.age))
            {
                above.0 -= count;
                above.1.squares -= norms.squares;
                above.1.magnitudes -= norms.magnitudes;
            }
            while let Some((column, mut value)) = self.corrected.pop() {
                pay(&mut value, &mut self.moved[column], self.charged, whole_scale);
                self.put(column, value);
            }
        }
        if self.age >= self.oldest || self.listed.len() > 8 * self.levels.len() {
            self.renew(scale);
        }
    }

    fn multiply(&mut self, factor: f64) {
        self.unit *= factor;
        if factor == 0.0 {
            self.renew(1.0);
        }
    }

    #[inline(always)]
    fn expect(&self, row: Row) {
        let levels = &self.levels[..];
        row.entries().for_each(|(column, _)| prefetch(&levels[column..column]));
    }
}
