//! The perceptron for several classes at once: a row's own class must score highest. At a mistake,
//! (1, x) is added to the weights of that class, and taken from those of others.

use std::cmp::Ordering;

use super::{Bar, Corrects, Scores};
use crate::{Multiclass, Options};

pub(crate) struct OneScoreAClass {
    lowers: Multiclass,
    /// Whether the first of two equal scores counts as the higher, as it does in prediction.
    first_wins_tie: bool,
}

impl OneScoreAClass {
    pub fn new(options: &Options) -> Self {
        let lowers = options.multiclass;
        Self { lowers, first_wins_tie: lowers == Multiclass::Top && options.margin == 0.0 }
    }

    pub fn gives_ties(&self) -> bool {
        self.first_wins_tie
    }
}

impl<W: Scores> Corrects<W> for OneScoreAClass {
    type Correction = Vec<(usize, f64)>;

    #[inline(always)]
    fn correction(&self, weights: &W, row: usize) -> Option<Self::Correction> {
        let (own, gap) = (weights.class_of(row), weights.gaps(row));
        let others = (0..weights.classes()).filter(|&other| other != own);
        let mut rivals = others.clone().filter(|&other| match gap(own, other, Bar::Margin) {
            Ordering::Greater => false,
            Ordering::Equal => !(self.first_wins_tie && own < other),
            Ordering::Less => true,
        });
        let first = rivals.next()?;
        let mut correction = vec![(own, 1.0)];
        let lowered = |class| (class, -1.0);
        match self.lowers {
            Multiclass::Top => {
                let higher = |top, next| if gap(next, top, Bar::Zero).is_gt() { next } else { top };
                correction.push(lowered(rivals.fold(first, higher)));
            }
            Multiclass::All => correction.extend(others.map(lowered)),
            Multiclass::Rivals | Multiclass::Rest => {
                correction.extend([first].into_iter().chain(rivals).map(lowered));
            }
        }
        Some(correction)
    }
}
