//! Showing updates from inside the fast loops, which spares leaving them at every one.

use super::Learner;
use crate::rule::weights::Held;
use crate::training::observer::Observer;
use crate::{Counts, Outcome};

impl Learner<'_> {
    /// Visits at most `wanted` rows. It returns false, having done nothing, if the engine cannot.
    pub(super) fn visit_watched(
        &mut self,
        wanted: u64,
        most_updates: u64,
        observer: &mut Observer,
    ) -> bool {
        let (plan, part, length, (pass, position)) =
            (self.plan, self.part, self.rows(), self.place);
        let stretch = self.schedule.stretch(self.place, wanted, most_updates);

        let (clock, mut pass_ends, mut goes_on) = (self.checks, length - position, true);
        let (mut updates, mut passes) = (self.updates, pass + 1);
        let tell = &mut |place: usize, held: Held| {
            while place as u64 >= pass_ends {
                (passes, pass_ends) = (passes + 1, pass_ends + length);
            }
            updates += 1;
            let counts = Counts { updates, passes, checks: clock + place as u64 + 1 };
            goes_on = observer
                .show_update(plan, part, counts, stretch.rows[place] as usize, held)
                .is_continue();
            goes_on
        };
        let Some(visits) = self.engine.visit_telling(stretch, clock, tell) else { return false };

        let visited = if goes_on { stretch.visited(&visits) } else { visits.at_last_update };
        let row = stretch.last_row(&visits);
        self.count_visits(visited, visits, row, None);
        if !goes_on {
            self.outcome = Some(Outcome::Stopped);
        }
        true
    }
}
