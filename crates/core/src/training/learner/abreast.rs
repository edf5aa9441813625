//! Advancing several learners over the same sparse rows in one loop.

use super::{Learner, Until};
use crate::Result;
use crate::accelerator::abreast::{Member, single_sample};
use crate::accelerator::{Stretch, suits_panel};
use crate::fast::Panel;

/// While it lasts, its learners must not be advanced in any other way.
pub(crate) struct Abreast {
    /// With the unit of each learner's weights in it, which changes if they stop being exact.
    panel: Option<(Panel, Vec<f64>)>,
}

impl Abreast {
    /// `None` unless these learners gain by it on their way to the pause.
    pub fn new(learners: &mut [Learner], pause: Until) -> Option<Self> {
        let first = learners.first()?;
        let ahead = first.last_check(first.limit.or(pause)).saturating_sub(first.checks);
        let suits = suits_panel(first.plan, learners.len(), ahead) && !first.plan.goes_one_by_one();
        (suits && learners[0].engine.lone_line().is_some()).then_some(Self { panel: None })
    }

    /// As [`Learner::advance`], for each of them.
    pub fn advance(&mut self, learners: &mut [Learner], pause: Until) -> Result<()> {
        let clock = |learner: &Learner| learner.can_advance(pause).then_some(learner.checks);
        while let Some(slowest) = learners.iter().filter_map(clock).min() {
            // For each of those that are furthest behind, how many updates it may make.
            let mut rooms = vec![0; learners.len()];
            for (learner, room) in learners.iter_mut().zip(&mut rooms) {
                if clock(learner) == Some(slowest) {
                    learner.has_begun = true;
                    let until = learner.limit.or(pause);
                    *room = learner.prepare()?.min(until.updates - learner.updates);
                }
            }
            self.visit_rows(learners, &rooms, pause);
        }
        Ok(())
    }

    fn visit_rows(&mut self, learners: &mut [Learner], rooms: &[u64], pause: Until) {
        let panel = self.panel_of(learners);
        let leader = &mut learners[rooms.iter().position(|&room| room > 0).expect("a learner")];
        let (plan, clock) = (leader.plan, leader.checks);
        let wanted = leader.checks_wanted(leader.limit.or(pause));
        let Stretch { rows, most_updates, scattered, .. } =
            leader.schedule.stretch(leader.place, wanted, u64::MAX);
        // The leader is needed below, as one of the members.
        let rows = &Vec::from(rows);
        let stretch = Stretch { rows, most_updates, scattered, places: None };

        let lines = learners.iter_mut().filter_map(|learner| learner.engine.lone_line());
        let moving = lines.zip(rooms).enumerate().filter(|(_, (_, room))| **room > 0);
        let mut members =
            Vec::from_iter(moving.map(|(at, (line, &room))| Member::new(line, at, room)));
        let visited = single_sample(plan, panel, &mut members, stretch, clock);

        let visits = Vec::from_iter(members.into_iter().map(|member| member.visits));
        let moved = learners.iter_mut().zip(rooms).filter(|(_, room)| **room > 0);
        for ((learner, _), visits) in moved.zip(visits) {
            let row = stretch.last_row(&visits);
            learner.count_visits(visited, visits, row, None);
            learner.look_back(false);
        }
    }

    fn panel_of(&mut self, learners: &mut [Learner]) -> &mut Panel {
        let lines = learners.iter_mut().filter_map(|learner| learner.engine.lone_line());
        let held = Vec::from_iter(lines.map(|line| (*line).weights().held()));
        let units = Vec::from_iter(held.iter().map(|held| held.unit));
        self.panel.take_if(|(_, known)| *known != units);
        let slopes = || Vec::from_iter(held.iter().map(|held| &held.values[1..]));
        &mut self.panel.get_or_insert_with(|| (Panel::new(&slopes()), units)).0
    }
}
