//! What many runs come to: each setting's mean and spread over its seeds, and the best setting.

use std::collections::HashMap;

use itertools::Itertools;
use rosenblatt::{Options, Outcome};
use rosenblatt_text::number::count;
use rosenblatt_text::phrase::percent;
use rosenblatt_text::{Lang, say};
use serde::Serialize;

use crate::{Data, Histogram, Setting, Trial, Words, command_words};

/// Means that are equal as fractions may differ by this share once they have been rounded.
const ROUNDING: f64 = 1e-12;

/// A number that a run has.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Measure {
    Updates,
    Passes,
    Errors,
    TestAccuracy,
    CvAccuracy,
}

impl Measure {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Its value in a trial, if that has one.
    pub fn of(self, trial: &Trial) -> Option<f64> {
        match self {
            Self::Updates => Some(trial.run.counts.updates as f64),
            Self::Passes => Some(trial.run.counts.passes as f64),
            Self::Errors => Some(trial.run.errors as f64),
            Self::TestAccuracy => trial.test.as_ref().map(|test| test.accuracy()),
            Self::CvAccuracy => trial.cv.as_ref().map(|cv| cv.spread().mean),
        }
    }

    /// Whether it is a share of which more is better, and not a count of which less is.
    pub fn is_accuracy(self) -> bool {
        matches!(self, Self::TestAccuracy | Self::CvAccuracy)
    }

    /// The heading of its column.
    pub fn label(self) -> Words {
        match self {
            Self::Updates => ["Updates", "修正次数"],
            Self::Passes => ["Passes", "轮数"],
            Self::Errors => ["Errors", "错误数"],
            Self::TestAccuracy => ["Test accuracy", "测试正确率"],
            Self::CvAccuracy => ["CV accuracy", "交叉验证正确率"],
        }
    }

    /// The heading of a column of its means.
    pub fn mean_label(self) -> Words {
        match self {
            Self::Updates => ["Mean updates", "平均修正次数"],
            Self::Passes => ["Mean passes", "平均轮数"],
            Self::Errors => ["Mean errors", "平均错误数"],
            Self::TestAccuracy => ["Mean test accuracy", "平均测试正确率"],
            Self::CvAccuracy => ["Mean CV accuracy", "平均交叉验证正确率"],
        }
    }

    /// A mean or a deviation of it, to one decimal place.
    pub fn text(self, value: f64) -> String {
        let tenths = (10.0 * value).round() as u64;
        if self.is_accuracy() {
            percent(value)
        } else {
            format!("{}.{}", count(tenths / 10), tenths % 10)
        }
    }

    /// Its name in JSON and CSV.
    pub fn key(self) -> String {
        self.to_string().replace('-', "_")
    }
}

impl rosenblatt::VariantNames for Measure {
    const VARIANTS: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

/// Where some numbers lie.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    /// The sample standard deviation, with n − 1; of one number, 0.
    pub sd: f64,
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

impl Spread {
    /// Of at least one number.
    pub fn of(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let (count, min, max) = (values.len(), values[0], values[values.len() - 1]);
        // Rounding would otherwise give equal numbers a spread.
        let mean = (values.iter().sum::<f64>() / count as f64).clamp(min, max);
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let sd = (squares / (count - 1).max(1) as f64).sqrt();
        Self { mean, sd, min, median: values[(count - 1) / 2].midpoint(values[count / 2]), max }
    }
}

/// As much of a trial as statistics need.
#[derive(Debug, Clone)]
pub struct Reading {
    data: String,
    pub options: Options,
    is_cut_short: bool,
    separated: bool,
    converged: bool,
    values: Vec<Option<f64>>,
}

impl Reading {
    pub fn new(data: &Data, trial: &Trial) -> Self {
        Self {
            data: data.name.clone(),
            options: trial.options.clone(),
            is_cut_short: trial.is_cut_short(data),
            separated: trial.run.outcome == Outcome::Separated,
            converged: trial.converged(),
            values: Measure::ALL.iter().map(|measure| measure.of(trial)).collect(),
        }
    }
}

/// The runs that differ in nothing but their seeds.
#[derive(Debug, Clone)]
pub struct Group {
    /// The name of their data.
    pub data: String,
    /// Their options, with the default seed.
    pub options: Options,
    pub seeds: Vec<u64>,
    /// How many of them separated the training rows.
    pub separated: usize,
    converged: usize,
    values: Vec<Vec<f64>>,
}

impl Group {
    /// The measure's value in each run that has one.
    pub fn values(&self, measure: Measure) -> &[f64] {
        &self.values[measure as usize]
    }

    pub fn spread(&self, measure: Measure) -> Option<Spread> {
        let values = self.values(measure);
        (!values.is_empty()).then(|| Spread::of(values.to_vec()))
    }
}

/// The settings that did best.
#[derive(Debug, Clone, PartialEq)]
pub struct Best {
    pub measure: Measure,
    pub mean: f64,
    /// Places among the groups; several are a tie.
    pub groups: Vec<usize>,
}

/// Runs, gathered by their settings.
#[derive(Debug, Clone, Default)]
pub struct Statistics {
    /// In the order of their first runs.
    pub groups: Vec<Group>,
    places: HashMap<(String, Vec<String>), usize>,
    /// Whether some run was cut short. It is in no group.
    pub is_partial: bool,
}

impl FromIterator<Reading> for Statistics {
    fn from_iter<I: IntoIterator<Item = Reading>>(readings: I) -> Self {
        let mut statistics = Self::default();
        readings.into_iter().for_each(|reading| statistics.add(reading));
        statistics
    }
}

impl Statistics {
    pub fn add(&mut self, reading: Reading) {
        let Reading { data, mut options, is_cut_short, separated, converged, values } = reading;
        if is_cut_short {
            self.is_partial = true;
            return;
        }
        let seed = std::mem::take(&mut options.seed);
        let key = (data.clone(), command_words(&options));
        let place = *self.places.entry(key).or_insert(self.groups.len());
        if place == self.groups.len() {
            let (seeds, values) = (Vec::new(), vec![Vec::new(); values.len()]);
            self.groups.push(Group { data, options, seeds, separated: 0, converged: 0, values });
        }
        let group = &mut self.groups[place];
        group.seeds.push(seed);
        group.separated += usize::from(separated);
        group.converged += usize::from(converged);
        group.values.iter_mut().zip(values).for_each(|(all, value)| all.extend(value));
    }

    /// Whether some setting was run with several seeds.
    pub fn is_over_seeds(&self) -> bool {
        self.groups.iter().any(|group| !group.seeds.iter().all_equal())
    }

    pub fn runs(&self) -> usize {
        self.groups.iter().map(|group| group.seeds.len()).sum()
    }

    /// The measures that some run has.
    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        let is_known =
            |measure: &Measure| self.groups.iter().any(|it| !it.values(*measure).is_empty());
        Measure::ALL.iter().copied().filter(is_known)
    }

    /// The measure that says most about the seeds: the first of these that they change.
    pub fn telling_measure(&self) -> Option<Measure> {
        use Measure::*;
        let varies = |measure: &Measure| {
            self.groups.iter().any(|it| !it.values(*measure).iter().all_equal())
        };
        [CvAccuracy, TestAccuracy, Errors, Updates].into_iter().find(varies)
    }

    /// `None` if no run has the measure.
    pub fn histogram(&self, measure: Measure) -> Option<Histogram> {
        let series = self.groups.iter().map(|group| group.values(measure)).collect_vec();
        Histogram::new(measure, &series)
    }

    /// The settings on which the groups differ.
    pub fn varying(&self) -> Vec<&'static Setting> {
        Setting::varying(self.groups.iter().map(|group| &group.options))
    }

    /// Whether the runs are on more than one set of data.
    pub fn has_several_sets(&self) -> bool {
        !self.groups.iter().map(|group| &group.data).all_equal()
    }

    /// The settings that set each group apart from the others, in words.
    pub fn settings(&self, lang: Lang) -> Vec<String> {
        let varying = self.varying();
        let phrases = |Group { options, .. }: &Group| {
            let taken = varying.iter().copied().filter(|it| it.is_taken(options));
            Setting::phrases(&taken.collect_vec(), options, lang)
        };
        self.groups.iter().map(phrases).collect()
    }

    /// The same, with the data if that differs too. A single group's name is empty.
    pub fn names(&self, lang: Lang) -> Vec<String> {
        let several_sets = self.has_several_sets();
        let name = |(Group { data, .. }, settings): (&Group, String)| match several_sets {
            false => settings,
            true if settings.is_empty() => data.clone(),
            true => say!(lang, "{data}: {settings}", "{data}：{settings}"),
        };
        self.groups.iter().zip(self.settings(lang)).map(name).collect()
    }

    /// For each set of data on which settings were compared, the best of them.
    pub fn best(&self) -> Vec<Best> {
        let sets = self.groups.iter().map(|group| &group.data).unique();
        let on =
            |data: &String| self.groups.iter().positions(|group| group.data == *data).collect_vec();
        let compared = sets.map(on).filter(|places| places.len() > 1 && !self.is_partial);
        compared.filter_map(|places| self.best_among(places)).collect()
    }

    /// By the fairest measure that they have. Test rows never choose while folds can, and updates
    /// decide only among runs of one method that all separated the data.
    fn best_among(&self, places: Vec<usize>) -> Option<Best> {
        let groups = || places.iter().map(|&place| &self.groups[place]);
        let is_race = groups().all(|it| it.converged == it.seeds.len())
            && groups().map(|it| (it.options.method, it.options.kernel)).all_equal();
        let accuracy = self.measures().filter(|&it| it.is_accuracy());
        let accuracy = accuracy.filter(|&it| groups().any(|group| !group.values(it).is_empty()));
        let measure =
            accuracy.last().unwrap_or(if is_race { Measure::Updates } else { Measure::Errors });
        let means: Vec<_> =
            groups().map(|group| Some(group.spread(measure)?.mean)).collect::<Option<_>>()?;
        let better = if measure.is_accuracy() { f64::max } else { f64::min };
        let mean = means.iter().copied().reduce(better)?;
        let tied = means.iter().positions(|other| (other - mean).abs() <= ROUNDING * mean);
        Some(Best { measure, mean, groups: tied.map(|at| places[at]).collect() })
    }
}
