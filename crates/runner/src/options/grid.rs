//! Several values for some settings, and every combination of them.

use itertools::Itertools;
use rosenblatt::Options;
use rosenblatt_text::{Message, refuse};

use super::value::{plain, whole};
use super::{Setting, Shape, command_words, leave_out_untaken, with_settings};
use crate::Result;

/// The most runs in one sweep.
pub const MOST_RUNS: usize = 100_000;

/// The values that a sweep tries. The setting added first varies slowest.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid {
    axes: Vec<(&'static Setting, Vec<String>)>,
}

impl Grid {
    /// Adds values to try: one, or `single,batch`, or a range of whole numbers such as `1..20`.
    /// The commas in a start or a step make one value.
    pub fn add(&mut self, setting: &'static Setting, text: &str) -> Result<()> {
        let values = spell_out(setting, text)?;
        values.iter().try_for_each(|value| setting.apply(&mut Options::default(), value))?;
        match self.axes.iter_mut().find(|(known, _)| *known == setting) {
            Some((_, known)) => known.extend(values),
            None => self.axes.push((setting, values)),
        }
        require_few_runs(self.runs())
    }

    /// How many combinations there are.
    pub fn runs(&self) -> usize {
        self.axes.iter().fold(1, |runs, (_, values)| runs.saturating_mul(values.len()))
    }

    /// The settings that have values.
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> {
        self.axes.iter().map(|(setting, _)| *setting)
    }

    /// This grid with another's values added, in place of any that it has for the same settings.
    pub(crate) fn overlaid(&self, other: Self) -> Self {
        let kept = self.axes.iter().filter(|(setting, _)| !other.settings().contains(setting));
        Self { axes: [kept.cloned().collect(), other.axes].concat() }
    }

    /// Every combination, each laid over `base` and within its ranges.
    pub fn combinations(&self, base: &Options) -> Result<Vec<Options>> {
        Self::combinations_of(std::slice::from_ref(self), base)
    }

    /// The combinations of several grids. Each run leaves out what only other runs' methods take,
    /// and is then made only once; a setting that no run takes is refused.
    pub(crate) fn combinations_of(grids: &[Self], base: &Options) -> Result<Vec<Options>> {
        let mut runs = Vec::new();
        for grid in grids {
            for values in grid.axes.iter().map(|(_, values)| values).multi_cartesian_product() {
                let given = grid.settings().zip(values.into_iter().map(String::as_str));
                runs.push(with_settings(base, &given.collect_vec())?);
            }
        }
        let given = grids.iter().flat_map(Self::settings);
        let unused = given.filter(|it| !runs.iter().any(|run| it.is_taken(run))).collect_vec();
        for run in &mut runs {
            leave_out_untaken(run, &unused);
            run.validate()?;
        }
        if runs.iter().map(|run| (run.method, run.kernel)).all_equal() {
            return Ok(runs);
        }
        Ok(runs.into_iter().unique_by(command_words).collect())
    }
}

fn spell_out(setting: &Setting, text: &str) -> Result<Vec<String>> {
    if setting.shape == Shape::Numbers {
        return Ok(vec![text.into()]);
    }
    let list = plain(text);
    // 1,500 may be one number or two, and so may 0,5.
    let thousands = list.split(',').skip(1).all(|group| group.len() == 3 && whole(group).is_some());
    if list.contains(',') && (thousands || setting.shape == Shape::Number) {
        refuse!(
            "{} is `{text}`, which may be one number or several; write each with no comma, and \
             repeat the option for several",
            "{} 为 `{text}`，分不清是一个数还是几个数；每个数里不要写逗号，\
             有几个数就把这个选项写几次",
            Message::flag(setting.name)
        );
    }
    let mut values = Vec::new();
    for value in list.split(',') {
        match value.split_once("..").filter(|_| setting.shape == Shape::Whole) {
            None => values.push(value.into()),
            Some((first, last)) => {
                let ends = whole(first).zip(whole(last)).filter(|(first, last)| first <= last);
                let (first, last) = ends.ok_or_else(|| setting.refusal(text))?;
                let length = usize::try_from(last - first).unwrap_or(usize::MAX);
                require_few_runs(length.saturating_add(values.len() + 1))?;
                values.extend((first..=last).map(|value| value.to_string()));
            }
        }
    }
    Ok(values)
}

pub(crate) fn require_few_runs(runs: usize) -> Result<()> {
    if runs <= MOST_RUNS {
        return Ok(());
    }
    refuse!(
        "that makes {runs} runs, past the limit of {MOST_RUNS}; try fewer values",
        "这样共要训练 {runs} 次，超过上限 {MOST_RUNS}；请少试几个取值"
    )
}
