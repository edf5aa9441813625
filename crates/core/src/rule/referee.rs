//! The definition of a mistake. The fast code leaves every close call to this file.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::plan::{Units, in_units};
use crate::score::Line;
use crate::{Decimal, Row, Ties};

pub(super) struct Referee {
    /// Present while the run is exact.
    pub units: Option<Units>,
    /// In the weights' unit.
    pub margin: f64,
    pub ties: Ties,
    /// Set once floating point has passed a row by so little that rounding may be the cause.
    pub passed_narrowly: AtomicBool,
    /// Whether a row must also pass exactly, because rounding has faked a clean pass.
    pub strict: bool,
}

impl Referee {
    /// Whether a row of the class with this `sign` is a mistake for one line.
    #[cold]
    pub fn is_mistake(&self, line: &[f64], row: Row, sign: f64) -> bool {
        let positive = sign > 0.0;
        let wins_tie = self.ties == if positive { Ties::Positive } else { Ties::Negative };
        let sides = if positive { [Some(line), None] } else { [None, Some(line)] };
        !self.leads(sides, row, self.margin, wins_tie)
    }

    /// Whether the first line's score exceeds the second's by more than `margin`. An absent line
    /// scores 0, and `wins_tie` counts only when there is no margin.
    #[cold]
    pub fn leads(&self, lines: [Option<&[f64]>; 2], row: Row, margin: f64, wins_tie: bool) -> bool {
        let wins = |order: Ordering| order.is_gt() || (order.is_eq() && wins_tie && margin == 0.0);
        if let Some(Units { data, .. }) = self.units {
            // Weights and values are below 10¹⁵ here, and a row has fewer than 10⁸ of them.
            let whole = |value: f64| i128::from(value as i64);
            let [ahead, behind] = lines.map(|line| {
                line.map_or(0, |line| {
                    let terms =
                        row.entries().map(|(at, x)| whole(line[at + 1]) * whole(in_units(x, data)));
                    whole(line[0]) * whole(data) + terms.sum::<i128>()
                })
            });
            return wins((ahead - behind).cmp(&(whole(margin) * whole(data))));
        }
        let [ahead, behind] = lines.map(|line| {
            line.map_or(0.0, |line| {
                row.entries().fold(line[0], |sum, (at, x)| sum + line[at + 1] * x)
            })
        });
        if !(ahead - behind).partial_cmp(&margin).is_some_and(wins) {
            return false;
        }
        if !self.strict {
            self.passed_narrowly.store(true, Relaxed);
            return true;
        }
        let [ahead, behind] =
            lines.map(|line| line.map_or(Decimal::ZERO, |line| Line::new(line, true).exact(row)));
        wins((&ahead - &behind).cmp(&Decimal::of(margin)))
    }
}
