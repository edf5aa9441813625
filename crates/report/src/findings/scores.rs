//! Claims about how well the weights of a contest's runs classify.

use itertools::Itertools;
use rosenblatt_runner::Trial;
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::{ERRORS, counted, percent};
use rosenblatt_text::say;

use super::outcome::{Ending, is_solvers};
use super::{Runs, extremes};

impl Runs<'_> {
    /// Runs that did not separate the data left different errors, which the outcome of `all` has
    /// not given already.
    pub(super) fn errors(&self, all: &Self) -> Option<String> {
        let (lang, open) = (self.lang, self.such_that(|it| Ending::of(it).has_errors()));
        let uneven = all.uneven_endings();
        open.iter().find(|it| uneven.contains(&Ending::of(it)))?;
        let [best, worst] = extremes(&open, |trial| trial.run.errors)?;
        let least = best[0].run.errors as u64;
        let (fewest, least) = (counted(least, ERRORS, lang), count(least));
        let (most, best, worst) =
            (count(worst[0].run.errors as u64), self.names(&best), self.names(&worst));
        let rest = lang.pick("of those that left errors, ", "在未能分开数据的训练中，");
        let rest = if open.len() < self.trials.len() { rest } else { "" };
        let claim = match open.len() {
            2 => say!(
                lang,
                "{best} left {fewest}, and {worst} left {most}.",
                "{best}留下 {fewest}，{worst}留下 {most} 个。"
            ),
            _ => say!(
                lang,
                "{rest}{best} left the fewest errors ({least}), and {worst} the most ({most}).",
                "{rest}{best}最好，留下 {fewest}；{worst}最差，留下 {most} 个。"
            ),
        };
        let helped = open.iter().copied().filter(|it| is_solvers(it)).collect_vec();
        let credit = (!helped.is_empty()).then(|| {
            let is_all = helped.len() == self.trials.len();
            let names =
                if is_all { say!(lang, "every run", "各次训练") } else { self.names(&helped) };
            say!(lang, "The solver gave the weights for {names}.", "{names}的权向量来自求解器。")
        });
        Some(lang.paragraph(&[claim].into_iter().chain(credit).collect_vec()))
    }

    /// Every run was tested.
    pub(super) fn accuracy(&self) -> Option<String> {
        let share = |trial: &Trial| Some(trial.test.as_ref()?.accuracy());
        let (lang, first) = (self.lang, percent(share(self.trials[0])?));
        // Runs rank by their accuracy as a table shows it; the longer of two such texts is the larger.
        let shown = |trial: &Trial| share(trial).map(percent).map(|it| (it.len(), it));
        let Some([worst, best]) = extremes(&self.trials, shown) else {
            return Some(match self.trials.len() {
                1 => say!(lang, "test accuracy was {first}.", "测试正确率为 {first}。"),
                _ => say!(lang, "test accuracy was {first} in each.", "测试正确率都是 {first}。"),
            });
        };
        let (low, high) = (percent(share(worst[0])?), percent(share(best[0])?));
        let (worst, best) = (self.names(&worst), self.names(&best));
        Some(say!(
            lang,
            "test accuracy ran from {low} with {worst} to {high} with {best}.",
            "测试正确率最低为 {low}（{worst}），最高为 {high}（{best}）。"
        ))
    }
}
