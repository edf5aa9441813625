//! Classes of rows that are stored column by column, as a data frame's are.

use std::ops::Range;

use super::vectorised;
use crate::model::line::{Estimate, Line, largest};
use crate::model::predict::settled_class;

/// Every whole number below this is a double.
const LONG: f64 = (1u64 << 53) as f64;

/// One feature's value in every row.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Column<'a> {
    /// Doubles.
    Doubles(&'a [f64]),
    /// Singles.
    Singles(&'a [f32]),
    /// Whole numbers.
    Integers(&'a [i64]),
}

impl Column<'_> {
    /// These rows' values, in `room` if they have to be converted. Long integers are rounded.
    #[inline(always)]
    pub fn doubles<'r>(&'r self, rows: Range<usize>, room: &'r mut Vec<f64>) -> &'r [f64] {
        room.clear();
        match *self {
            Self::Doubles(values) => return &values[rows],
            Self::Singles(values) => room.extend(values[rows].iter().map(|&x| f64::from(x))),
            Self::Integers(values) => room.extend(values[rows].iter().map(|&x| x as f64)),
        }
        room
    }

    /// The class that a linear model gives each of some rows, from each list's bias and its weight for
    /// every column. It is `None` for a close call, and for a row with a value that is not finite or
    /// is past 2⁵³; [`Model::predict`](crate::Model::predict) settles those. About a thousand rows at a
    /// time is quickest. Panics if a column or a list is too short.
    pub fn classes(
        columns: &[Self],
        rows: Range<usize>,
        lists: &[(f64, &[f64])],
    ) -> Vec<Option<u32>> {
        let count = rows.len().max(1);
        let mut scores =
            Vec::from_iter(lists.iter().flat_map(|&(bias, _)| std::iter::repeat_n(bias, count)));
        let (mut sizes, mut rooms) =
            (vec![columns.len() as f64 * f64::MIN_POSITIVE; count], [const { Vec::new() }; 4]);
        let zeros = vec![0.0; count];
        // Four columns at once spare three in four trips to the sums.
        vectorised!(_ => for (first, four) in (0..).step_by(4).zip(columns.chunks(4)) {
            let mut values = [&zeros[..]; 4];
            for ((values, column), room) in values.iter_mut().zip(four).zip(&mut rooms) {
                *values = column.doubles(rows.clone(), room);
            }
            let [a, b, c, d] = values;
            let quads = || a.iter().zip(b).zip(c.iter().zip(d));
            for (size, ((a, b), (c, d))) in sizes.iter_mut().zip(quads()) {
                *size += (a.abs() + b.abs()) + (c.abs() + d.abs());
            }
            for (scores, (_, slopes)) in scores.chunks_mut(count).zip(lists) {
                let mut w = [0.0; 4];
                w[..four.len()].copy_from_slice(&slopes[first..][..four.len()]);
                for (score, ((a, b), (c, d))) in scores.iter_mut().zip(quads()) {
                    *score += (w[0] * a + w[1] * b) + (w[2] * c + w[3] * d);
                }
            }
        });
        let bounds = Vec::from_iter(lists.iter().map(|&(bias, slopes)| [bias, largest(slopes)]));
        let lines = Vec::from_iter(bounds.iter().map(|bound| Line::new(bound, true)));
        let class = |(row, &size): (usize, &f64)| {
            let score = |at: usize| Estimate {
                value: scores[at * count + row],
                error: lines[at].rounding(columns.len(), size),
            };
            settled_class(lines.len(), score).filter(|_| size < LONG)
        };
        sizes[..rows.len()].iter().enumerate().map(class).collect()
    }
}
